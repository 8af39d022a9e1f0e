/* UPDATE, DELETE and MERGE. As in Hive, an update deletes the old row and inserts the new one. */
#include "analyzer/bind/binder.h"

typedef struct {
    Block block;
    const PlanScan *scan;
    const Table *table;
    Span span;
} Target;

static void check_updatable(Binder *binder, const Table *table, Span span)
{
    Ctx *cx = binder->cx;
    const char *name = table->full_name.text;
    if (table->undefined || table->storage_handler.data)
        return;
    if (!catalog_supports_acid(cx))
        diag_hint(cx,
                  bind_error(binder, DIAG_NO_TRANSACTION_MANAGER, span,
                             "changing rows needs transactions, and this session has none"),
                  "SET hive.support.concurrency=true and "
                  "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager");
    else if (table->kind == TABLE_VIEW || table->kind == TABLE_MATERIALIZED_VIEW)
        bind_error(binder, DIAG_UPDATE_OF_VIEW, span,
                   "`%s` is a view, so its rows cannot be changed", name);
    else if (table->acid == ACID_INSERT_ONLY)
        bind_error(binder, DIAG_UPDATE_OF_INSERT_ONLY, span,
                   "`%s` is insert-only, so its rows cannot be changed", name);
    else if (table->acid == ACID_NONE &&
             !(table->presumed && table->storage->format == FORMAT_ORC &&
               table->kind == TABLE_MANAGED))
        diag_hint(cx,
                  bind_error(binder, DIAG_UPDATE_OF_PLAIN_TABLE, span,
                             "`%s` is not transactional, so its rows cannot be changed", name),
                  "use INSERT OVERWRITE, or create it as ORC with TBLPROPERTIES "
                  "('transactional'='true')");
}

static void open_target(Binder *binder, Target *target, const AstQualifiedName *name,
                        const AstName *alias, bool changes_rows)
{
    target->table = resolve_table(binder, name);
    target->span = name->span;
    target->block = block_new(binder, NULL);
    if (changes_rows)
        check_updatable(binder, target->table, name->span);
    target->scan = plan_as_scan(
        scan_table(&target->block, target->table, (alias ? alias : name->name)->name, name->span));
}

static OutputColumn output_of(const Ctx *cx, ColumnId id, Span span)
{
    return (OutputColumn){.id = id, .name = column_info(cx, id)->name, .span = span, .named = true};
}

static void add_delete(Target *target, const Plan *rows, bool is_reinserted)
{
    Ctx *cx = target->block.cx;
    Sink sink = {.kind = SINK_DELETE,
                 .span = target->span,
                 .plan = rows,
                 .table = target->table,
                 .is_fitted = true,
                 .is_reinserted = is_reinserted,
                 .dynamic_count = target->table->partition_columns.count};
    vec_push(cx->arena, &sink.columns,
             output_of(cx, scan_virtual_column(target->scan, VIRTUAL_ROW_ID), target->span));
    ColSet partition_columns = scan_partition_columns(cx, target->scan);
    COLSET_FOREACH (id, partition_columns)
        vec_push(cx->arena, &sink.columns, output_of(cx, id, target->span));
    vec_push(cx->arena, &target->block.binder->statement->sinks, sink);
}

static void add_insert(Target *target, const Plan *rows, Exprs values)
{
    Sink sink = {.kind = SINK_INSERT,
                 .span = target->span,
                 .table = target->table,
                 .dynamic_count = target->table->partition_columns.count};
    add_insert_sink(target->block.binder, sink, rows, values);
}

/* The position of a column that may be written, or -1. */
static int32_t find_target_column(Target *target, const AstName *name, bool is_update)
{
    Binder *binder = target->block.binder;
    const Table *table = target->table;
    int32_t position = table_find_column(table, name->name);
    if (position < 0 && !table->open && !table->undefined)
        hint_table_column(binder->cx,
                          bind_error(binder,
                                     is_update ? DIAG_UPDATE_OF_UNKNOWN_COLUMN : DIAG_INVALID_QUERY,
                                     name->span, "`%s` has no column `%s`", table->full_name.text,
                                     name->name.text),
                          table, name->name);
    if (!is_update || table->storage_handler.data)
        return position;
    if (position >= (int32_t)table->columns.count)
        bind_error(binder, DIAG_UPDATE_OF_PARTITION_COLUMN, name->span,
                   "`%s` is a partition column, and cannot be updated", name->name.text);
    VEC_FOREACH (bucket_column, table->buckets.columns)
        if (name_equal(*bucket_column, name->name))
            bind_error(binder, DIAG_UPDATE_OF_BUCKET_COLUMN, name->span,
                       "`%s` decides the bucket, and cannot be updated", name->name.text);
    return position;
}

static void set_value(Target *target, Exprs values, int32_t position, const Ast *node)
{
    const AstIdentifier *identifier = AST_AS(AstIdentifier, node);
    bool is_default =
        node->kind == AST_DEFAULT || (identifier && name_is(identifier->name, "default") &&
                                      table_find_column(target->table, identifier->name) < 0);
    if (is_default && position >= 0)
        values.items[position] =
            column_default(target->block.binder, target->table, (uint32_t)position, node->span);
    const Expr *value = is_default ? NULL : bind_in_clause(&target->block, CLAUSE_SELECT, node);
    if (value && position >= 0)
        values.items[position] = value;
    if (block_aggregates(&target->block))
        bind_error(target->block.binder, DIAG_AGGREGATE_MISPLACED, node->span,
                   "an aggregate cannot stand here");
}

static Exprs updated_row(Target *target, AstList assignments)
{
    Ctx *cx = target->block.cx;
    Exprs values = {0};
    for (uint32_t i = 0; i < table_column_count(target->table); i++)
        vec_push(cx->arena, &values, expr_column(cx, target->scan->first_column + i, target->span));
    AST_FOREACH (AstAssignment, assignment, assignments)
        set_value(target, values, find_target_column(target, assignment->column, true),
                  assignment->value);
    return values;
}

static const Plan *rows_where(Target *target, const Ast *where)
{
    const Plan *scan = &target->scan->base;
    if (!where)
        return scan;
    const Expr *predicate = bind_predicate(&target->block, CLAUSE_WHERE, where);
    return plan_over(target->block.cx,
                     &(PlanFilter){PLAN_BASE(FILTER, where->span), predicate, FILTER_WHERE}, scan);
}

void bind_delete(Binder *binder, const AstDelete *delete)
{
    Target target;
    open_target(binder, &target, delete->table, NULL, true);
    add_delete(&target, rows_where(&target, delete->where), false);
}

void bind_update(Binder *binder, const AstUpdate *update)
{
    Target target;
    open_target(binder, &target, update->table, NULL, true);
    SharedPlan *source = share_source(binder, rows_where(&target, update->where));
    add_delete(&target, read_source(binder, source), true);
    add_insert(&target, read_source(binder, source), updated_row(&target, update->assignments));
}

static Exprs inserted_row(Target *target, const AstMergeClause *clause)
{
    Binder *binder = target->block.binder;
    const Table *table = target->table;
    Exprs values = {0};
    for (uint32_t i = 0; i < table_column_count(table); i++)
        vec_push(binder->cx->arena, &values, column_default(binder, table, i, clause->span));
    uint32_t wanted = clause->columns.count ? clause->columns.count : values.count,
             given = clause->row->items.count;
    if (wanted != given && (clause->columns.count || !(table->open || table->undefined)))
        bind_error(binder, clause->columns.count ? DIAG_INVALID_QUERY : DIAG_INSERT_COLUMN_MISMATCH,
                   clause->row->span, "this INSERT takes %u values, not %u", wanted, given);
    for (uint32_t i = 0; i < given; i++) {
        int32_t position = i < values.count ? (int32_t)i : -1;
        if (clause->columns.count)
            position = i < wanted
                           ? find_target_column(target, AST_AT(AstName, clause->columns, i), false)
                           : -1;
        set_value(target, values, position, clause->row->items.items[i]);
    }
    return values;
}

static void check_clauses(Binder *binder, AstList clauses)
{
    const AstMergeClause *seen[MERGE_INSERT + 1] = {0}, *previous = NULL;
    AST_FOREACH (AstMergeClause, clause, clauses) {
        if (seen[clause->action])
            bind_error(binder,
                       clause->action == MERGE_DELETE ? DIAG_MERGE_DELETES_TWICE
                                                      : DIAG_MERGE_UPDATES_TWICE,
                       clause->span, "a MERGE can have only one %s",
                       AST_ENUM_TEXT(AstMergeAction, clause->action));
        else if (previous && !previous->condition && clause->action != MERGE_INSERT)
            bind_error(binder, DIAG_MERGE_NEEDS_CONDITION, previous->span,
                       "the first of two WHEN MATCHED clauses needs AND and a condition");
        seen[clause->action] = previous = clause;
    }
}

/* Fails at run time if two source rows match one row of the target. */
static void add_cardinality_check(Target *target, const Plan *matched)
{
    Ctx *cx = target->block.cx;
    Span span = target->span;
    ColSet keys =
        colset_union(cx->arena, colset_of(scan_virtual_column(target->scan, VIRTUAL_ROW_ID)),
                     scan_partition_columns(cx, target->scan));
    AggregateCalls calls = {0};
    const Expr *count = expr_call(cx, FN_COUNT, (Exprs){0}, span);
    vec_push(cx->arena, &calls,
             (AggregateCall){.id = column_new(cx, (Name){0}, count->type), .call = count});
    const Expr *repeats = expr_call(
        cx, FN_GT,
        EXPRS(expr_column(cx, calls.items[0].id, span), expr_integer(cx, count->type, 1, span)),
        span);
    Sink sink = {.kind = SINK_CHECK,
                 .span = span,
                 .table = target->table,
                 .plan = plan_filter(cx, plan_group(cx, matched, keys, calls, span), repeats)};
    vec_push(cx->arena, &target->block.binder->statement->sinks, sink);
}

/* The rows that a clause acts on: those that no earlier WHEN MATCHED took. */
static const Expr *clause_predicate(Target *target, const AstMergeClause *clause,
                                    const Expr *matched, Exprs *not_taken)
{
    Ctx *cx = target->block.cx;
    Exprs tests = {0};
    vec_push(cx->arena, &tests, clause->action == MERGE_INSERT ? expr_not(cx, matched) : matched);
    for (uint32_t i = 0; clause->action != MERGE_INSERT && i < not_taken->count; i++)
        vec_push(cx->arena, &tests, not_taken->items[i]);
    if (clause->condition) {
        const Expr *condition = bind_predicate(&target->block, CLAUSE_WHERE, clause->condition);
        vec_push(cx->arena, &tests, condition);
        vec_push(cx->arena, not_taken,
                 expr_call(cx, FN_IS_NOT_TRUE, EXPRS(condition), condition->span));
    }
    return expr_and(cx, tests);
}

void bind_merge(Binder *binder, const AstMerge *merge)
{
    Ctx *cx = binder->cx;
    bool inserts = false, changes_rows = false;
    AST_FOREACH (AstMergeClause, clause, merge->clauses) {
        inserts |= clause->action == MERGE_INSERT;
        changes_rows |= clause->action != MERGE_INSERT;
    }
    Target target;
    open_target(binder, &target, merge->table, merge->alias, changes_rows);
    check_clauses(binder, merge->clauses);
    const Plan *source = bind_from(&target.block, merge->source);
    const Expr *on = bind_predicate(&target.block, CLAUSE_ON, merge->on);
    SharedPlan *joined =
        share_source(binder, plan_join(cx, inserts ? JOIN_RIGHT : JOIN_INNER, &target.scan->base,
                                       source, on, merge->source->span));
    joined->must_share = true;

    const Expr *matched = expr_is_not_null(
        cx, expr_column(cx, scan_virtual_column(target.scan, VIRTUAL_ROW_ID), merge->span));
    Exprs not_taken = {0};
    AST_FOREACH (AstMergeClause, clause, merge->clauses) {
        const Expr *predicate = clause_predicate(&target, clause, matched, &not_taken);
        if (clause->action != MERGE_INSERT)
            add_delete(&target, plan_filter(cx, read_source(binder, joined), predicate),
                       clause->action == MERGE_UPDATE);
        if (clause->action != MERGE_DELETE)
            add_insert(&target, plan_filter(cx, read_source(binder, joined), predicate),
                       clause->action == MERGE_UPDATE ? updated_row(&target, clause->assignments)
                                                      : inserted_row(&target, clause));
    }
    if (changes_rows && setting_bool(cx, SETTING_HIVE_MERGE_CARDINALITY_CHECK))
        add_cardinality_check(&target, plan_filter(cx, read_source(binder, joined), matched));
}
