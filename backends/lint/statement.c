/* Runs the rules on each statement of a file, and gathers their findings with the compiler's. */
#include "ast/base/limits.h"
#include "backends/lint/parts.h"
#include "backends/session/compile.h"

typedef struct Report {
    LintRuleId rule;
    Diag *diag;
} Report;

typedef struct Judge {
    Lint lint; /* first, as rules are handed its address */
    LintedFile *file;
    Arena *arena;
    bool wants_lines, wants_traits;
    Verdicts verdicts;
    void *states[LINT_RULE_COUNT];

    LintRuleId running;
    Verdict verdict;
    VEC(Report) reports;
} Judge;

Diag *lint_report(Lint *lint, Span span, const char *format, ...)
{
    Judge *judge = (Judge *)lint;
    Diag *diag = NEW(lint->cx, Diag);
    va_list arguments;
    va_start(arguments, format);
    diag->message = str_vformat(lint->cx->arena, format, arguments).data;
    va_end(arguments);
    diag->span = span;
    diag->severity = LINT_RULES[judge->running]->severity;
    if (judge->reports.count < LIMIT_STATEMENT_DIAGNOSTICS)
        vec_push(lint->cx->arena, &judge->reports, (Report){judge->running, diag});
    return diag;
}

StrVec lint_option(Lint *lint, const char *key)
{
    StrVec values = {0};
    VEC_FOREACH (entry, ((Judge *)lint)->file->policy->entries)
        if (strcmp(entry->key, key) == 0)
            vec_push(lint->cx->arena, &values, entry->value);
    return values;
}

void *lint_file_state(Lint *lint, size_t size)
{
    Judge *judge = (Judge *)lint;
    if (!judge->states[judge->running])
        judge->states[judge->running] = arena_alloc(lint->cx->script_arena, size);
    return judge->states[judge->running];
}

/* What `source` reads is linted as a file of its own. */
static bool is_in_file(const Judge *judge, const Location *place)
{
    return place->path == judge->file->file->path;
}

void lint_remember(Lint *lint, Span span, int kind, Str subject, Str value)
{
    Judge *judge = (Judge *)lint;
    LintFact fact = {kind, str_copy(judge->arena, subject), str_copy(judge->arena, value),
                     finding_of(lint->cx, &(Diag){.span = span}), judge->file};
    if (is_in_file(judge, &fact.at.place))
        vec_push(judge->arena, &judge->verdict.facts, (RuleFact){judge->running, fact});
}

static WalkAction check_node(void *data, const Ast *node)
{
    Judge *judge = data;
    VEC_FOREACH (id, judge->file->policy->by_node_kind[node->kind]) {
        judge->running = *id;
        LINT_RULES[*id]->check_node(&judge->lint, node);
    }
    return WALK_CONTINUE;
}

static void run_rules(Judge *judge, const Outcome *outcome)
{
    Lint *lint = &judge->lint;
    ast_walk(lint->cx, outcome->statement, check_node, judge);
    for (LintRuleId id = 0; id < LINT_RULE_COUNT; id++) {
        const LintRule *rule = LINT_RULES[id];
        if (!judge->file->policy->is_on[id])
            continue;
        judge->running = id;
        if (rule->check_statement)
            rule->check_statement(lint, outcome->explain ? outcome->explain->statement
                                                         : outcome->statement);
        if (rule->check_bound && lint->bound)
            rule->check_bound(lint, lint->bound);
        if (rule->check_optimized && outcome->optimized)
            rule->check_optimized(lint, outcome->optimized);
    }
}

static WalkAction note_undefined_table(void *data, const Plan *plan)
{
    Judge *judge = data;
    const Table *table = plan->kind == PLAN_SCAN ? ((const PlanScan *)plan)->table : NULL;
    if (table && table->undefined)
        vec_push(judge->arena, &judge->verdict.undefined_tables,
                 str_copy(judge->arena, name_str(table->full_name)));
    return WALK_CONTINUE;
}

/* In a host file, the host would have to escape such characters. */
static bool is_safe_fix(const Judge *judge, const char *text)
{
    FileKind kind = judge->file->file->kind;
    return kind == FILE_SQL || kind == FILE_OTHER || !strpbrk(text, "'\"`$\\{}%!#\n");
}

static const char *copy_text(const Judge *judge, const char *text)
{
    return str_copy(judge->arena, str_from(text)).data;
}

static void keep(Judge *judge, LintRuleId rule, const Diag *diag)
{
    Ctx *cx = judge->lint.cx;
    LintFinding kept = {finding_of(cx, diag), rule, .file = judge->file->file, .code = diag->code};
    if (!is_in_file(judge, &kept.finding.place)) {
        Finding whole = finding_of(cx, &(Diag){.span = judge->lint.outcome->span});
        kept.finding.place = whole.place;
        kept.finding.column_offset = whole.column_offset;
    }
    kept.finding.rule = LINT_RULES[rule]->name;
    kept.finding.message = copy_text(judge, diag->message);
    kept.finding.hint = copy_text(judge, diag->hint);
    Location fix = diag->fix_text ? span_locate(&cx->sources, diag->fix_span) : (Location){0};
    if (fix.exact && is_in_file(judge, &fix) && is_safe_fix(judge, diag->fix_text)) {
        kept.fix_start = fix.span.start;
        kept.fix_end = fix.span.end;
        kept.fix_text = copy_text(judge, diag->fix_text);
    }
    vec_push(judge->arena, &judge->verdict.findings, kept);
}

static void keep_diagnostics(Judge *judge, const Location *place)
{
    Ctx *cx = judge->lint.cx;
    Doubts doubts = cx->diags.count
                        ? doubts_about(cx, judge->file->file, judge->lint.outcome, place)
                        : (Doubts){0};
    VEC_FOREACH (item, cx->diags) {
        LintRuleId rule = lint_rule_find(str_from(diag_rule((*item)->code)));
        rule = rule == LINT_RULE_COUNT ? LINT_ID_compile_error : rule;
        Diag diag = **item;
        if (doubts.reasons[rule] && diag.severity != SEVERITY_NOTE) {
            const char *message =
                str_format(cx->arena, "not certain, as %s: %s", doubts.reasons[rule], diag.message)
                    .data;
            diag = (Diag){.span = diag.span, .severity = SEVERITY_NOTE, .message = message};
            rule = LINT_ID_not_checked;
        }
        keep(judge, rule, &diag);
    }
}

static void judge_statement(void *data, Session *session, const Outcome *outcome)
{
    Judge *judge = data;
    Ctx *cx = &session->cx;
    if (session->source_depth)
        return;
    judge->lint.cx = cx;
    judge->lint.outcome = outcome;
    judge->lint.bound = outcome_query(outcome);
    judge->lint.sources = NULL;
    judge->reports = (__typeof__(judge->reports)){0};
    const Ast *statement = outcome->statement;
    judge->verdict = (Verdict){.is_parsed = statement};
    Str text = span_text(&cx->sources, outcome->span);
    judge->verdict.defines =
        str_starts_with_nocase(text, STR("create")) || str_starts_with_nocase(text, STR("alter"));
    Location place = judge->wants_lines || cx->diags.count
                         ? span_locate(&cx->sources, outcome->span)
                         : (Location){0};
    judge->verdict.first_line = place.line;
    judge->verdict.last_line = place.end_line;

    keep_diagnostics(judge, &place);
    if (statement)
        run_rules(judge, outcome);
    VEC_FOREACH (report, judge->reports)
        keep(judge, report->rule, report->diag);
    if (outcome->bound && outcome->bound->has_unknowns)
        statement_walk(cx, outcome->bound, note_undefined_table, judge);
    if (statement && judge->wants_traits)
        note_traits(cx, outcome, judge->file->file->path, &judge->verdict, judge->arena);
    vec_push(judge->arena, &judge->verdicts, judge->verdict);
}

Verdicts judge_statements(LintedFile *file, HiveVersions version, bool wants_traits, Arena *arena)
{
    Judge judge = {.lint.path = file->file->relative,
                   .file = file,
                   .arena = arena,
                   .wants_lines = has_ignore_comments(file->file->text),
                   .wants_traits = wants_traits};
    SessionConfig config = {.mode = SESSION_COMPILE,
                            .optimizer.verdict_only = !file->policy->needs_stages,
                            .listen = judge_statement,
                            .data = &judge};
    repository_run(file->file, version, &config);
    return judge.verdicts;
}

LintFindings lint_statement(Session *session, const Outcome *outcome, const LintPolicy *policy)
{
    Ctx *cx = &session->cx;
    RepoFile source = {.path = span_locate(&cx->sources, outcome->span).path, .kind = FILE_SQL};
    LintedFile file = {.file = &source, .policy = policy};
    Judge judge = {.lint.path = source.path, .file = &file, .arena = cx->arena};
    judge_statement(&judge, session, outcome);
    VEC_FOREACH (finding, judge.verdict.findings)
        add_finding(&file, *finding, cx->arena);
    VEC_FOREACH (finding, file.findings)
        finding->file = NULL;
    return file.findings;
}
