/* --upgrade-from: compiles a file on both versions, and reports what is refused on the new one
 * only, and the traits (types, and behaviours that a statement relies on) that differ. */
#include "backends/lint/parts.h"

typedef struct Change {
    Behaviour behaviour;
    const char *subject, *with, *without;
} Change;

static const struct {
    const char *function;
    Change change;
} FUNCTION_CHANGES[] = {
#define UNIX_TIME                                                                                  \
    {                                                                                              \
        BEHAVIOUR_UNIX_TIME_IS_UTC, "Unix time is converted", "in UTC", "in the local zone"        \
    }
#define ONE_SAMPLE                                                                                 \
    {                                                                                              \
        BEHAVIOUR_SAMPLE_OF_ONE_HAS_NO_SPREAD, "over a single value this is", "0", "NULL"          \
    }
    {"from_unixtime", UNIX_TIME},
    {"unix_timestamp", UNIX_TIME},
    {"to_unix_timestamp", UNIX_TIME},
    {"var_samp", ONE_SAMPLE},
    {"stddev_samp", ONE_SAMPLE},
    {"mask_hash", {BEHAVIOUR_MASK_HASH_IS_MD5, "the hash is", "MD5", "SHA-2"}},
};

static const struct {
    TypeKind from, to;
    Change change;
} CAST_CHANGES[] = {
    {TYPE_DECIMAL,
     TYPE_STRING,
     {BEHAVIOUR_PADDED_DECIMAL_STRINGS, "this decimal becomes a string", "with trailing zeros",
      "without trailing zeros"}},
    {TYPE_STRING,
     TYPE_BOOLEAN,
     {BEHAVIOUR_FALSE_WORDS, "'false', 'no', 'off' and '0' are", "false", "true"}},
    {TYPE_STRING,
     TYPE_DATE,
     {BEHAVIOUR_DAYS_ROLL_OVER, "a day such as February 30 is", "a day of the next month", "NULL"}},
};

typedef struct Survey {
    Ctx *cx;
    const char *path;
    Verdict *verdict;
    Arena *arena;
} Survey;

static void add_trait(const Survey *s, Span span, LintRuleId rule, const char *subject,
                      const char *value)
{
    Trait trait = {rule, str_copy(s->arena, str_from(subject)).data,
                   str_copy(s->arena, str_from(value)).data,
                   finding_of(s->cx, &(Diag){.span = span})};
    if (trait.at.place.path == s->path)
        vec_push(s->arena, &s->verdict->traits, trait);
}

static void add_change(const Survey *s, Span span, const Change *change)
{
    add_trait(s, span, LINT_ID_upgrade_result, change->subject,
              ctx_has(s->cx, change->behaviour) ? change->with : change->without);
}

static void note_order(const Survey *s, AstList items)
{
    bool nulls_are_largest = setting_bool(s->cx, SETTING_HIVE_DEFAULT_NULLS_LAST);
    AST_FOREACH (AstOrderItem, item, items)
        if (item->nulls == NULLS_UNSTATED)
            add_trait(s, item->span, LINT_ID_upgrade_result,
                      "without NULLS FIRST or NULLS LAST, NULLs come",
                      nulls_are_largest == (item->direction == DIRECTION_DESC) ? "first" : "last");
}

static void note_call(const Survey *s, const AstCall *call)
{
    for (size_t i = 0; i < COUNT_OF(FUNCTION_CHANGES); i++)
        if (name_is(call->name, FUNCTION_CHANGES[i].function) && call->args.count)
            add_change(s, call->span, &FUNCTION_CHANGES[i].change);
    if (call->args.count == 2 &&
        (name_is(call->name, "unix_timestamp") || name_is(call->name, "to_unix_timestamp")))
        add_trait(s, call->span, LINT_ID_upgrade_result,
                  "a text that only starts with the pattern is",
                  setting_is(s->cx, SETTING_HIVE_DATETIME_FORMATTER, "datetime") ? "NULL" : "read");
}

static WalkAction note_node(void *data, const Ast *node)
{
    const Survey *s = data;
    if (node->kind == AST_CALL) {
        note_call(s, AST_TO(AstCall, node));
    } else if (node->kind == AST_WINDOW) {
        note_order(s, AST_TO(AstWindow, node)->order_by);
    } else if (node->kind == AST_QUERY && AST_TO(AstQuery, node)->limit) {
        note_order(s, AST_TO(AstQuery, node)->order_by);
    } else if (node->kind == AST_IS) {
        Str tested = span_text(&s->cx->sources, AST_TO(AstIs, node)->value->span);
        add_trait(s, node->span, LINT_ID_upgrade_result, "IS tests",
                  str_format(s->cx->arena, "`%.*s`",
                             (int)(tested.length < 200 ? tested.length : 200), tested.data)
                      .data);
    }
    return WALK_CONTINUE;
}

static void note_expression(void *data, const Expr *expr)
{
    const Survey *s = data;
    ctx_check_depth(s->cx);
    for (size_t i = 0; expr->kind == EXPR_CAST && i < COUNT_OF(CAST_CHANGES); i++)
        if (expr->args[0]->type->kind == CAST_CHANGES[i].from &&
            expr->type->kind == CAST_CHANGES[i].to)
            add_change(s, expr->span, &CAST_CHANGES[i].change);
    for (uint32_t i = 0; i < expr->arg_count; i++)
        if (i == 0 || expr->args[i] != expr->args[i - 1])
            note_expression(data, expr->args[i]);
}

static WalkAction note_plan(void *data, const Plan *plan)
{
    plan_each_expr(plan, note_expression, data);
    return WALK_CONTINUE;
}

void note_traits(Ctx *cx, const Outcome *outcome, const char *path, Verdict *verdict, Arena *arena)
{
    Survey s = {cx, path, verdict, arena};
    ast_walk(cx, outcome->statement, note_node, &s);
    if (!outcome->bound)
        return;
    statement_walk(cx, outcome->bound, note_plan, &s);
    VEC_FOREACH (sink, outcome->bound->sinks) {
        OutputColumns columns = sink->selected.count ? sink->selected : sink->columns;
        VEC_FOREACH (column, columns)
            if (column_type(cx, column->id)->kind != TYPE_UNKNOWN)
                add_trait(&s, column->span, LINT_ID_upgrade_type,
                          str_format(cx->arena, "`%s` is", column->name.text).data,
                          type_name(cx->arena, column_type(cx, column->id)));
    }
}

/* By where it ends, since the versions may disagree on where an expression starts. */
static Str key_of(Arena *arena, const Trait *trait)
{
    return str_format(arena, "%u %s", trait->at.place.span.end, trait->subject);
}

static bool has_error(const Verdict *verdict, LintRuleId rule)
{
    VEC_FOREACH (finding, verdict->findings)
        if (finding->finding.severity == SEVERITY_ERROR &&
            (finding->rule == rule || finding->rule == LINT_ID_syntax_error))
            return true;
    return false;
}

static LintFindings compare(const Verdict *older, const Verdict *newer, int from, int to,
                            Arena *arena)
{
    LintFindings findings = {0};
    VEC_FOREACH (finding, newer->findings) {
        if (finding->finding.severity != SEVERITY_ERROR || has_error(older, finding->rule))
            continue;
        LintFinding error = *finding;
        error.rule = LINT_ID_upgrade_error;
        error.finding.message =
            str_format(arena, "Hive %d refuses this: %s", to, finding->finding.message).data;
        vec_push(arena, &findings, error);
    }
    Map before = {0};
    VEC_FOREACH (trait, older->traits)
        map_put(arena, &before, key_of(arena, trait), trait);
    VEC_FOREACH (trait, newer->traits) {
        const Trait *was = map_get(&before, key_of(arena, trait));
        if (!was || strcmp(was->value, trait->value) == 0)
            continue;
        Str message = str_format(arena, "%s %s on Hive %d, and %s on Hive %d", trait->subject,
                                 was->value, from, trait->value, to);
        vec_push(arena, &findings, finding_like(&trait->at, trait->rule, message.data, NULL));
    }
    return findings;
}

Verdicts judge_upgrade(LintedFile *file, HiveVersions from, HiveVersions to, Arena *arena)
{
    Verdicts older = judge_statements(file, from, true, arena),
             newer = judge_statements(file, to, true, arena);
    for (uint32_t i = 0; i < newer.count && i < older.count; i++) {
        Verdict *verdict = &newer.items[i];
        LintFindings changes = compare(&older.items[i], verdict, hive_version_number(from),
                                       hive_version_number(to), arena);
        VEC_FOREACH (change, changes)
            vec_push(arena, &verdict->findings, *change);
    }
    return newer;
}
