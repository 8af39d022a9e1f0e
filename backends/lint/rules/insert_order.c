/* swapped-insert-columns and misplaced-dynamic-partition, which share their evidence.
 * Tests: tests/cases/lint/column_order.test */
#include "backends/lint/misplaced.h"
#include "backends/lint/plans.h"

typedef struct Pairing {
    const Sink *sink;
    TableColumns targets;
    Misplacements misplaced;
} Pairing;

static Pairing pair_columns(Ctx *cx, const Sink *sink)
{
    Pairing pairing = {sink, .targets = insert_targets(cx, sink)};
    NameVec given = {0}, expected = {0};
    for (uint32_t i = 0; i < pairing.targets.count; i++) {
        vec_push(cx->arena, &given,
                 sink->selected.items[i].named ? sink->selected.items[i].name : (Name){0});
        vec_push(cx->arena, &expected, pairing.targets.items[i].name);
    }
    pairing.misplaced = find_misplaced(cx, given, expected);
    return pairing;
}

/* A partition's name may also suit a data column, so something else must be out of place too: a
 * second name, or a number where the partition's text should be. */
static const Misplaced *misplaced_partition(Ctx *cx, const Pairing *pairing)
{
    const Sink *sink = pairing->sink;
    VEC_FOREACH (item, pairing->misplaced) {
        int32_t position =
            table_find_column(sink->table, pairing->targets.items[item->belongs].name);
        if (position < (int32_t)sink->table->columns.count)
            continue;
        bool number_for_text =
            type_is_numeric(column_type(cx, sink->selected.items[item->belongs].id)) &&
            !type_is_numeric(column_type(cx, sink->selected.items[item->at].id)) &&
            !type_is_numeric(pairing->targets.items[item->belongs].type);
        if (pairing->misplaced.count > 1 || number_for_text)
            return item;
    }
    return NULL;
}

static void check_partitions(Lint *lint, const Statement *statement)
{
    VEC_FOREACH (sink, statement->sinks) {
        Pairing pairing =
            sink->dynamic_count ? pair_columns(lint->cx, sink) : (Pairing){sink, .targets = {0}};
        const Misplaced *item = misplaced_partition(lint->cx, &pairing);
        if (!item)
            continue;
        const OutputColumn *column = &sink->selected.items[item->at];
        Diag *diag = lint_report(
            lint, column->span,
            "`%s` is selected as column %u, but the partition takes its value from column %u",
            column->name.text, item->at + 1, item->belongs + 1);
        diag_hint(lint->cx, diag,
                  "select the dynamic partition columns last, in the order of the table");
    }
}

/* As when a table of edges gets each one the other way round. */
static bool adds_mirror_image(Lint *lint, const Pairing *pairing)
{
    ColumnId id =
        scanned_column(lint, pairing->sink->selected.items[pairing->misplaced.items[0].at].id);
    return id && !pairing->sink->overwrite && !pairing->sink->table->partition_columns.count &&
           name_equal(column_info(lint->cx, id)->table->full_name, pairing->sink->table->full_name);
}

static void check_columns(Lint *lint, const Statement *statement)
{
    VEC_FOREACH (sink, statement->sinks) {
        Pairing pairing = pair_columns(lint->cx, sink);
        if (pairing.misplaced.count < 2 || misplaced_partition(lint->cx, &pairing) ||
            adds_mirror_image(lint, &pairing))
            continue;
        const Misplaced *items = pairing.misplaced.items;
        const OutputColumn *selected = sink->selected.items;
        Diag *diag = lint_report(
            lint, selected[items[0].at].span,
            "`%s` is inserted into the column `%s`, and `%s` into `%s`",
            selected[items[0].at].name.text, pairing.targets.items[items[0].at].name.text,
            selected[items[1].at].name.text, pairing.targets.items[items[1].at].name.text);
        diag_hint(lint->cx, diag,
                  "INSERT goes by position: select them in the order of `%s`, or say with AS that "
                  "this is meant",
                  sink->table->full_name.text);
    }
}

const LintRule LINT_swapped_insert_columns = {
    .name = "swapped-insert-columns",
    .severity = SEVERITY_WARNING,
    .finds = "An insert in which two or more selected columns have the names of other columns of "
             "the target.",
    .why = "INSERT pairs columns by position and ignores their names, so the values land in the "
           "wrong columns.",
    .example = "INSERT INTO users SELECT id, city, name FROM bucketed_users",
    .instead = "INSERT INTO users SELECT id, name, city FROM bucketed_users",
    .check_bound = check_columns,
};

const LintRule LINT_misplaced_dynamic_partition = {
    .name = "misplaced-dynamic-partition",
    .severity = SEVERITY_WARNING,
    .finds = "A dynamic partition column that is selected, but not last.",
    .why = "The partition takes its value from the last column whatever its name, which makes a "
           "partition of each value of that.",
    .example =
        "INSERT INTO logs PARTITION (dt) SELECT dt, id, uid FROM logs WHERE dt = '2024-01-31'",
    .instead =
        "INSERT INTO logs PARTITION (dt) SELECT id, uid, dt FROM logs WHERE dt = '2024-01-31'",
    .check_bound = check_partitions,
};
