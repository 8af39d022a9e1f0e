/* scan-limit. Tests: tests/cases/lint/team.test */
#include <math.h>

#include "analyzer/catalog/setting_table.h"
#include "analyzer/plan/calls.h"
#include "analyzer/types/calendar.h"
#include "backends/lint/plans.h"
#include "optimizer/cost/estimate.h"

static const char *check_size(Arena *arena, Str value)
{
    int64_t size;
    (void)arena;
    return setting_parse_size(value, &size) && size > 0
               ? NULL
               : "write a number above 0, such as 400 or 2Tb";
}

static int64_t limit_of(Lint *lint, const char *key)
{
    StrVec values = lint_option(lint, key);
    int64_t limit;
    return values.count && setting_parse_size(values.items[values.count - 1], &limit) ? limit : 0;
}

/* '2024-01-31', '20240131' or a date, as days; else NaN. */
static double day_of(const Expr *expr)
{
    if (expr->kind != EXPR_CONSTANT || expr->value->is_null)
        return NAN;
    if (!type_is_text(expr->type))
        return expr->type->kind == TYPE_DATE ? (double)expr->value->integer : NAN;
    Scanner s = scanner_on(expr->value->string);
    int64_t parts[3];
    for (int i = 0; i < 3; i++, scan_char(&s, '-'))
        if (!scan_number(&s, i ? 2 : 4, i ? 2 : 4, &parts[i]))
            return NAN;
    return (double)days_of_date(parts[0], parts[1], parts[2]);
}

/* A repository seldom lists its partitions, so a range of days counts as one partition a day. */
static double days_in_range(Ctx *cx, const Expr *filter)
{
    double first = NAN, last = NAN;
    Exprs conjuncts = filter ? expr_conjuncts(cx, filter) : (Exprs){0};
    VEC_FOREACH (item, conjuncts) {
        const Expr *test = *item;
        FunctionId id = test->kind == EXPR_CALL ? test->call->function->id : FN_OTHER;
        bool reversed = function_is_comparison(id) && test->args[0]->kind == EXPR_CONSTANT;
        id = reversed ? comparison_reversed(id) : id;
        if (id == FN_BETWEEN || id == FN_GE || id == FN_GT)
            first = fmax(first, day_of(test->args[!reversed]) + (id == FN_GT));
        if (id == FN_BETWEEN || id == FN_LE || id == FN_LT)
            last = fmin(last, day_of(test->args[id == FN_BETWEEN ? 2 : !reversed]) - (id == FN_LT));
    }
    return last >= first ? last - first + 1 : 0;
}

typedef struct Totals {
    Ctx *cx;
    double partitions, bytes;
} Totals;

static WalkAction add_scan(void *data, const Plan *plan)
{
    Totals *totals = data;
    const PlanScan *scan = plan_as_scan(plan);
    const ScanPartitions *partitions = scan ? scan->partitions : NULL;
    if (!scan || (partitions && partitions->uncertain))
        return WALK_CONTINUE;
    if (partitions)
        totals->partitions +=
            fmax(partitions->known.count, days_in_range(totals->cx, partitions->filter));
    if (!estimate_scan(totals->cx, scan).assumed)
        totals->bytes += estimate_scan_bytes(totals->cx, scan);
    return WALK_CONTINUE;
}

static void check(Lint *lint, const Optimized *optimized)
{
    int64_t partitions = limit_of(lint, "max-partitions"), bytes = limit_of(lint, "max-scan-bytes");
    Totals totals = {lint->cx, 0, 0};
    if (partitions || bytes)
        statement_walk(lint->cx, optimized->statement, add_scan, &totals);
    const char *hint = "narrow the condition on the partition columns";
    if (partitions && totals.partitions > (double)partitions)
        lint_report(lint, lint->outcome->span,
                    "this reads %.0f partitions, and `max-partitions` allows %ld",
                    totals.partitions, (long)partitions)
            ->hint = hint;
    if (bytes && totals.bytes > (double)bytes)
        lint_report(lint, lint->outcome->span,
                    "this reads %.1f GB, and `max-scan-bytes` allows %.1f",
                    totals.bytes / (1 << 30), (double)bytes / (1 << 30))
            ->hint = hint;
}

const LintRule LINT_scan_limit = {
    .name = "scan-limit",
    .severity = SEVERITY_ERROR,
    .finds = "A statement that reads more partitions or bytes than hqlc.ini allows. Partitions are "
             "those that the catalog lists, or else the days in a range of dates; "
             "bytes need statistics. A table that is filtered by a variable with no value is not "
             "counted.",
    .why = "One such statement can hold up the cluster for everyone else.",
    .example = "SELECT id FROM logs WHERE dt BETWEEN '2014-01-01' AND '2024-01-31'",
    .instead = "SELECT id FROM logs WHERE dt BETWEEN '2024-01-01' AND '2024-01-31'",
    .options = {{"max-partitions", "400", "The most partitions that one statement may read.",
                 check_size},
                {"max-scan-bytes", "2Tb", "The most bytes that one statement may read.",
                 check_size}},
    .check_optimized = check,
};
