/* partition-format. Each statement leaves a fact for each date that it writes as a partition's
 * value or compares with one; the survey finds the dates that are spelt unlike the rest.
 * Tests: tests/cases/lint/partition_format.test */
#include "ast/base/map.h"
#include "ast/base/scanner.h"
#include "backends/lint/plans.h"

typedef enum { DASHED, PLAIN, SLASHED, UNPADDED, DASHED_MONTH, PLAIN_MONTH, SHAPE_COUNT } Shape;
static const char *const SHAPES[] = {"yyyy-MM-dd", "yyyyMMdd", "yyyy/MM/dd",
                                     "yyyy-M-d",   "yyyy-MM",  "yyyyMM"};

/* A fact's kind is its use times SHAPE_COUNT, plus its shape. Its subject is "db.table.column". */
typedef enum { WRITTEN, EQUALLED, BOUNDED } Use;

static Shape shape_of(Str text)
{
    Scanner s = scanner_on(text);
    int64_t year, month, day = 1;
    if (!scan_number(&s, 4, 4, &year) || year < 1970 || (year > 2100 && year != 9999))
        return SHAPE_COUNT;
    char separator = scan_char(&s, '-') ? '-' : scan_char(&s, '/') ? '/' : '\0';
    int least = separator ? 1 : 2;
    if (!scan_number(&s, least, 2, &month) || month < 1 || (month > 12 && month != 99))
        return SHAPE_COUNT;
    if (scan_done(&s))
        return !separator                             ? PLAIN_MONTH
               : separator == '-' && text.length == 7 ? DASHED_MONTH
                                                      : SHAPE_COUNT;
    if ((separator && !scan_char(&s, separator)) || !scan_number(&s, least, 2, &day) ||
        !scan_done(&s) || (day > 31 && day != 99))
        return SHAPE_COUNT;
    return !separator ? PLAIN : separator == '/' ? SLASHED : text.length == 10 ? DASHED : UNPADDED;
}

static Shape shape_of_value(Lint *lint, const Expr *value)
{
    value = without_conversions(value);
    if (value->type->kind == TYPE_DATE)
        return DASHED;
    if (value->kind == EXPR_CONSTANT && !value->value->is_null) {
        if (type_is_text(value->type))
            return shape_of(value->value->string);
        return shape_of(span_text(&lint->cx->sources, value->span));
    }
    const char *function = value->kind == EXPR_CALL ? value->call->function->name.data : "";
    const Expr *pattern = value->arg_count == 2 ? value->args[1] : NULL;
    if ((strcmp(function, "date_format") != 0 && strcmp(function, "from_unixtime") != 0) ||
        !pattern || pattern->kind != EXPR_CONSTANT || pattern->value->is_null)
        return SHAPE_COUNT;
    Shape shape = DASHED;
    while (shape < SHAPE_COUNT && !str_equal(pattern->value->string, str_from(SHAPES[shape])))
        shape++;
    return shape;
}

static void remember(Lint *lint, Span span, Use use, Shape shape, const Table *table, Name column)
{
    if (shape != SHAPE_COUNT && !table->temporary)
        lint_remember(lint, span, (int)(use * SHAPE_COUNT + shape),
                      str_format(lint->cx->arena, "%s.%s", table->full_name.text, column.text),
                      (Str){0});
}

static void check_operand(Lint *lint, const Expr *comparison, ColumnId column, const Expr *operand)
{
    const ColumnInfo *info = column_info(lint->cx, column);
    Str written = span_text(&lint->cx->sources, operand->span);
    if (operand->kind == EXPR_CONSTANT && type_is_numeric(operand->type) &&
        shape_of(written) == DASHED) {
        Diag *diag = lint_report(lint, operand->span, "without quotes, `%.*s` is a subtraction",
                                 STR_ARG(written));
        diag_hint(lint->cx, diag, "write '%.*s'", STR_ARG(written));
    } else if (colset_is_empty(operand->columns) && !type_is_datetime(info->type)) {
        bool exact = expr_is_call(comparison, FN_EQ) || expr_is_call(comparison, FN_IN);
        remember(lint, operand->span, exact ? EQUALLED : BOUNDED, shape_of_value(lint, operand),
                 info->table, info->name);
    }
}

static void check_comparison(Lint *lint, const Expr *expr)
{
    if (expr->kind != EXPR_CALL)
        return;
    FunctionId id = expr->call->function->id;
    uint32_t sides = function_is_comparison(id) ? 2 : id == FN_IN || id == FN_BETWEEN;
    for (uint32_t side = 0; side < sides; side++) {
        ColumnId column = partition_column_of(lint, without_conversions(expr->args[side]));
        for (uint32_t i = 0; column && i < expr->arg_count; i++)
            if (i != side)
                check_operand(lint, expr, column, expr->args[i]);
    }
}

static void check_bound(Lint *lint, const Statement *statement)
{
    each_written_expr(lint, statement, check_comparison);
    VEC_FOREACH (sink, statement->sinks)
        for (uint32_t i = 0; sink->kind == SINK_INSERT && i < sink->static_partition.count &&
                             i < sink->table->partition_columns.count;
             i++)
            remember(lint, sink->span, WRITTEN, shape_of(sink->static_partition.items[i]),
                     sink->table, sink->table->partition_columns.items[i].name);
}

static void check_clause(Lint *lint, const AstPartition *clause, Use use)
{
    const DdlResult *ddl = lint->outcome->ddl;
    for (uint32_t i = 0; clause && ddl && ddl->table && i < clause->values.count; i++) {
        const AstPartitionValue *value = AST_AT(AstPartitionValue, clause->values, i);
        const AstLiteral *literal = AST_AS(AstLiteral, value->value);
        if (literal && value->column)
            remember(lint, literal->span, value->op == OP_EQ ? use : BOUNDED,
                     shape_of(literal->text), ddl->table, value->column->name);
    }
}

static void check_node(Lint *lint, const Ast *node)
{
    if (node->kind == AST_LOAD)
        check_clause(lint, AST_TO(AstLoad, node)->partition, WRITTEN);
    AstList clauses = node->kind == AST_ADD_PARTITIONS ? AST_TO(AstAddPartitions, node)->partitions
                      : node->kind == AST_DROP_PARTITIONS
                          ? AST_TO(AstDropPartitions, node)->partitions
                          : (AstList){0};
    AST_FOREACH (AstPartition, clause, clauses)
        check_clause(lint, clause, node->kind == AST_ADD_PARTITIONS ? WRITTEN : EQUALLED);
}

/* How many lines use each shape. */
typedef struct Tally {
    size_t writes[SHAPE_COUNT], all[SHAPE_COUNT];
    const LintFact *last;
} Tally;

static Str column_name_of(const LintFact *fact)
{
    const char *dot = memrchr(fact->subject.data, '.', fact->subject.length);
    return str_slice(fact->subject, (size_t)(dot - fact->subject.data), fact->subject.length);
}

static bool repeats(const LintFact *fact, const LintFact *last)
{
    return last && last->file == fact->file && last->at.place.line == fact->at.place.line &&
           last->kind == fact->kind;
}

static void count(Arena *arena, Map *tallies, Str key, const LintFact *fact)
{
    Tally *tally = MAP_ENSURE(arena, tallies, key, Tally);
    if (!repeats(fact, tally->last)) {
        tally->writes[fact->kind % SHAPE_COUNT] += fact->kind / SHAPE_COUNT == WRITTEN;
        tally->all[fact->kind % SHAPE_COUNT]++;
    }
    tally->last = fact;
}

static Shape commonest(const size_t *counts, size_t *total)
{
    Shape best = DASHED;
    *total = 0;
    for (Shape shape = DASHED; shape < SHAPE_COUNT; shape++) {
        *total += counts[shape];
        best = counts[shape] > counts[best] ? shape : best;
    }
    return best;
}

/* The shape that the table's partitions have, if the evidence is clear; else the fact's own. The
 * table's writes decide; without any, its other reads and the other tables must agree. */
static Shape expected_shape(const LintFact *fact, const Tally *table, const Tally *everywhere)
{
    Shape own = fact->kind % SHAPE_COUNT;
    size_t writes, uses, all_uses;
    Shape written = commonest(table->writes, &writes), used = commonest(table->all, &uses),
          usual = commonest(everywhere->all, &all_uses);
    if (fact->kind / SHAPE_COUNT == WRITTEN)
        return table->all[own] == 1 && table->writes[used] && table->all[used] >= 3 ? used : own;
    if (writes)
        return table->writes[own] ? own : written;
    bool table_agrees = table->all[usual] >= table->all[own] && everywhere->writes[usual] &&
                        !everywhere->writes[own];
    bool overwhelming = table->all[own] == 1 && everywhere->all[usual] >= 5 &&
                        everywhere->all[usual] * 10 >= all_uses * 8 && !everywhere->writes[own];
    return table_agrees || overwhelming ? usual : own;
}

/* '2024-01' is a sound bound for days such as '2024-01-31', and the other way round. */
static bool sorts_alike(Shape a, Shape b)
{
    return (a == DASHED && b == DASHED_MONTH) || (a == PLAIN && b == PLAIN_MONTH);
}

static void check_repository(LintSurvey *survey)
{
    Map tallies = {0};
    VEC_FOREACH (fact, survey->facts) {
        count(survey->arena, &tallies, (*fact)->subject, *fact);
        count(survey->arena, &tallies, column_name_of(*fact), *fact);
    }
    for (uint32_t i = 0; i < survey->facts.count; i++) {
        const LintFact *fact = survey->facts.items[i];
        Shape own = fact->kind % SHAPE_COUNT;
        Shape expected = expected_shape(fact, map_get(&tallies, fact->subject),
                                        map_get(&tallies, column_name_of(fact)));
        if (expected == own || (i && repeats(fact, survey->facts.items[i - 1])) ||
            (fact->kind / SHAPE_COUNT == BOUNDED &&
             (sorts_alike(own, expected) || sorts_alike(expected, own))))
            continue;
        lint_report_fact(
            survey, fact,
            str_format(survey->arena,
                       "this date has the form %s, but the repository writes `%.*s` as %s",
                       SHAPES[own], STR_ARG(fact->subject), SHAPES[expected])
                .data,
            str_format(survey->arena, "write it as %s: partition values are compared as text",
                       SHAPES[expected])
                .data);
    }
}

const LintRule LINT_partition_format = {
    .name = "partition-format",
    .severity = SEVERITY_WARNING,
    .finds = "A date for a partition column that is spelt unlike the dates which the rest of the "
             "repository writes there, or that lacks its quotes.",
    .why =
        "The values are compared as text, so the filter matches no partition, or the wrong ones.",
    .example = "ALTER TABLE logs ADD PARTITION (dt = '2024-01-31');\nSELECT id FROM logs WHERE dt "
               "= '20240131'",
    .instead = "ALTER TABLE logs ADD PARTITION (dt = '2024-01-31');\nSELECT id FROM logs WHERE dt "
               "= '2024-01-31'",
    .node_kinds = {AST_LOAD, AST_ADD_PARTITIONS, AST_DROP_PARTITIONS},
    .check_node = check_node,
    .check_bound = check_bound,
    .check_repository = check_repository,
};
