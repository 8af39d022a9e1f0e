/* What each kind of operator adds to a SELECT block. */
#include "ast/print.h"
#include "backends/sql/joins.h"

static SqlBlock block_of_scan(Emitter *emitter, const Operator *op)
{
    Ctx *cx = emitter->cx;
    const PlanScan *scan = plan_as_scan(op->plan);
    if (scan->sample)
        emitter->obstacle = "it samples a table";
    Str alias = unique_name(emitter, &emitter->taken_aliases,
                            name_str(scan->alias.text ? scan->alias : scan->table->name));
    Buf source = buf_new(cx->arena);
    write_table_name(cx, &source, scan->table);
    if (!str_equal(alias, buf_view(&source)))
        buf_format(&source, " %.*s", STR_ARG(alias));
    COLSET_FOREACH (id, op->output) {
        Buf text = buf_new(cx->arena);
        buf_format(&text, "%.*s.", STR_ARG(alias));
        ast_print_name(&text, name_str(column_info(cx, id)->name));
        set_column_text(emitter, id, buf_view(&text));
    }
    return block_from(emitter, buf_view(&source), op->output);
}

static SqlBlock block_of_values(Emitter *emitter, const Operator *op)
{
    Ctx *cx = emitter->cx;
    const PlanValues *values = plan_as_values(op->plan);
    uint32_t width = values->columns.count;
    Buf query = buf_new(cx->arena);
    for (size_t row = 0; row == 0 || row < values->row_count; row++) {
        buf_format(&query, "%sSELECT%s", row ? "\nUNION ALL\n" : "", width ? "" : " 1 AS one");
        for (uint32_t c = 0; c < width; c++) {
            ColumnId id = values->columns.items[c];
            const Expr *cell = values->row_count
                                   ? values->cells[row * width + c]
                                   : expr_null(cx, column_type(cx, id), op->plan->span);
            buf_format(&query, "%s %.*s AS %.*s", c ? "," : "", STR_ARG(expr_sql(emitter, cell)),
                       STR_ARG(column_name(emitter, id)));
        }
    }
    buf_text(&query, values->row_count ? "" : " LIMIT 0");
    return block_over_cte(emitter, add_cte(emitter, STR("listed"), buf_view(&query)), op->output);
}

static SqlBlock block_of_reference(Emitter *emitter, const Operator *op)
{
    Ctx *cx = emitter->cx;
    const PlanReference *reference = plan_as_reference(op->plan);
    Str name = *(const Str *)column_map_get(&emitter->shared_names, reference->shared->index + 1);
    Str alias = unique_name(emitter, &emitter->taken_aliases, STR("reader"));
    for (uint32_t i = 0; i < reference->columns.count; i++)
        set_column_text(emitter, reference->columns.items[i],
                        str_format(cx->arena, "%.*s.%.*s", STR_ARG(alias),
                                   STR_ARG(column_name(emitter, reference->sources.items[i]))));
    return block_from(emitter, str_format(cx->arena, "%.*s %.*s", STR_ARG(name), STR_ARG(alias)),
                      op->output);
}

static SqlBlock block_of_union(Emitter *emitter, const Operator *op)
{
    Ctx *cx = emitter->cx;
    const PlanSetOperation *set = plan_as_set_operation(op->plan);
    Buf query = buf_new(cx->arena);
    for (uint32_t i = 0; i < op->inputs.count; i++) {
        SqlBlock block = block_of_operator(emitter, operator_input(op, i));
        if (block.last >= AT_ORDER_BY || !set->columns.count)
            block_nest(emitter, &block);
        ColumnIds sources = {0};
        StrVec names = {0};
        for (uint32_t c = 0; c < set->columns.count; c++) {
            vec_push(cx->arena, &sources, set->sources[i * set->columns.count + c]);
            vec_push(cx->arena, &names, column_name(emitter, set->columns.items[c]));
        }
        buf_text(&query, i ? "\nUNION ALL\n" : "");
        block_write(emitter, &query, &block, sources, names);
    }
    return block_over_cte(emitter, add_cte(emitter, STR("united"), buf_view(&query)), op->output);
}

static void define(Emitter *emitter, SqlBlock *block, ColumnId id, Str text)
{
    set_column_text(emitter, id, text);
    block->computed = colset_union(emitter->cx->arena, block->computed, colset_of(id));
}

static void add_projection(Emitter *emitter, SqlBlock *block, const PlanProject *project)
{
    VEC_FOREACH (item, project->items) {
        if (item->value->kind == EXPR_COLUMN)
            set_column_text(emitter, item->id, column_text(emitter, item->value->column));
        else
            define(emitter, block, item->id, expr_sql(emitter, item->value));
    }
}

static void write_grouping_sets(Buf *out, const PlanAggregate *aggregate, StrVec keys)
{
    VEC_FOREACH (set, aggregate->sets) {
        const char *separator = "";
        buf_text(out, set == aggregate->sets.items ? "\nGROUPING SETS ((" : ", (");
        for (uint32_t k = 0; k < keys.count; k++) {
            if (!(*set >> (keys.count - 1 - k) & 1)) {
                buf_format(out, "%s%.*s", separator, STR_ARG(keys.items[k]));
                separator = ", ";
            }
        }
        buf_text(out, set + 1 == aggregate->sets.items + aggregate->sets.count ? "))" : ")");
    }
}

static Str aggregate_sql(Emitter *emitter, const AggregateCall *call)
{
    Buf text = buf_new(emitter->cx->arena);
    ExprPrinter printer = sql_printer(emitter, &text);
    print_aggregate(&printer, call);
    return buf_view(&text);
}

/* Keys that are expressions, or one column twice, get names of their own in a block beneath. */
static ColumnIds name_keys(Emitter *emitter, SqlBlock *block, const PlanAggregate *aggregate)
{
    Ctx *cx = emitter->cx;
    ColumnIds keys = {0};
    Map seen = {0};
    VEC_FOREACH (key, aggregate->keys) {
        Str text = expr_sql(emitter, key->value);
        ColumnId id =
            key->value->kind == EXPR_COLUMN && !map_get(&seen, text) ? key->value->column : 0;
        map_put(cx->arena, &seen, text, key);
        if (!id) {
            id = column_clone(cx, key->id);
            define(emitter, block, id, text);
            block->output = colset_union(cx->arena, block->output, colset_of(id));
        }
        vec_push(cx->arena, &keys, id);
    }
    if (!colset_is_empty(block->computed))
        block_nest(emitter, block);
    return keys;
}

static void add_grouping(Emitter *emitter, SqlBlock *block, const PlanAggregate *aggregate)
{
    Ctx *cx = emitter->cx;
    ColumnIds columns = name_keys(emitter, block, aggregate);
    StrVec keys = {0};
    Buf clause = buf_new(cx->arena);
    VEC_FOREACH (id, columns) {
        buf_format(&clause, "%s%.*s", keys.count ? ", " : "\nGROUP BY ",
                   STR_ARG(column_text(emitter, *id)));
        vec_push(cx->arena, &keys, column_text(emitter, *id));
    }
    write_grouping_sets(&clause, aggregate, keys);
    VEC_FOREACH (call, aggregate->calls)
        set_column_text(emitter, call->id, aggregate_sql(emitter, call));
    for (uint32_t k = 0; k < keys.count; k++)
        set_column_text(emitter, aggregate->keys.items[k].id, keys.items[k]);
    if (aggregate->grouping_id)
        set_column_text(emitter, aggregate->grouping_id, STR("GROUPING__ID"));
    block->group_by = buf_view(&clause);
    block->last = AT_GROUP_BY;
    /* Without keys, only an aggregate in the select list makes it a grouping. */
    if (!keys.count) {
        block->output = aggregate->base.output;
        block_nest(emitter, block);
    }
}

static void add_windows(Emitter *emitter, SqlBlock *block, const PlanWindow *window)
{
    VEC_FOREACH (item, window->calls) {
        Buf text = buf_new(emitter->cx->arena);
        ExprPrinter printer = sql_printer(emitter, &text);
        print_aggregate(&printer, &item->function);
        buf_format(&text, "%s OVER (%s", item->ignore_nulls ? " IGNORE NULLS" : "",
                   window->partition_by.count ? "PARTITION BY " : "");
        print_exprs(&printer, window->partition_by);
        if (window->order_by.count)
            buf_text(&text, window->partition_by.count ? " ORDER BY " : "ORDER BY ");
        print_sort_keys(&printer, window->order_by);
        if (has_own_frame(window, item)) {
            buf_char(&text, ' ');
            print_frame(&text, item->frame);
        }
        buf_char(&text, ')');
        define(emitter, block, item->function.id, buf_view(&text));
    }
    block->last = AT_WINDOW;
}

static void add_sorting(Emitter *emitter, SqlBlock *block, const PlanSort *sort)
{
    block->sort = sort;
    block->last = AT_ORDER_BY;
    block->sorted_by = plan_reads(emitter->cx, &sort->base);
}

static void add_limit(Emitter *emitter, SqlBlock *block, const PlanLimit *limit)
{
    Buf text = buf_new(emitter->cx->arena);
    buf_text(&text, "\nLIMIT ");
    if (limit->offset)
        buf_format(&text, "%lld, ", (long long)limit->offset);
    buf_int(&text, limit->count);
    block->limit = buf_view(&text);
    block->last = AT_LIMIT;
}

/* INTERSECT ALL and EXCEPT ALL only want a row repeated, which Hive's own way refuses in a query.
 * The count gets a column of its own, as Hive 4 cannot give a lateral view a bare aggregate. */
static Str repeating_call(Emitter *emitter, SqlBlock *block, const Expr *count)
{
    Arena *arena = emitter->cx->arena;
    ColumnId copies = block_add_helper(
        emitter, block, "copies",
        str_format(arena, "CAST(%.*s AS int) - 1", STR_ARG(expr_sql(emitter, count))));
    block_nest(emitter, block);
    return str_format(arena, "posexplode(split(space(%.*s), ' '))",
                      STR_ARG(column_text(emitter, copies)));
}

static void add_lateral_view(Emitter *emitter, SqlBlock *block, const PlanGenerate *generate)
{
    if (!block->is_one_table || !colset_is_empty(block->computed))
        block_nest(emitter, block);
    bool only_repeats = expr_is_call(generate->call, FN_REPLICATE_ROWS) &&
                        !column_info(emitter->cx, generate->columns.items[0])->name.text;
    Str call = only_repeats ? repeating_call(emitter, block, generate->call->args[0])
                            : expr_sql(emitter, generate->call);
    Str alias = unique_name(emitter, &emitter->taken_aliases, STR("made"));
    buf_format(&block->from, "\nLATERAL VIEW %s%.*s %.*s AS", generate->outer ? "OUTER " : "",
               STR_ARG(call), STR_ARG(alias));
    VEC_FOREACH (id, generate->columns) {
        Str name = column_name(emitter, *id);
        buf_format(&block->from, "%s %.*s", id == generate->columns.items ? "" : ",",
                   STR_ARG(name));
        set_column_text(emitter, *id,
                        str_format(emitter->cx->arena, "%.*s.%.*s", STR_ARG(alias), STR_ARG(name)));
    }
    block->has_lateral_view = emitter->has_lateral_view = true;
}

static bool needs_nesting(Ctx *cx, const SqlBlock *block, const Plan *plan)
{
    if (plan->kind == PLAN_LIMIT)
        return block->last == AT_LIMIT;
    /* Hive ignores the sorting of a subquery, so a sorted block must not need nesting later. */
    if (colset_overlaps(plan->kind == PLAN_SORT ? block->output : plan_reads(cx, plan),
                        block->computed))
        return true;
    if (plan->kind == PLAN_FILTER)
        return block->last > AT_GROUP_BY;
    /* Hive sorts by an aggregate only if the select list has it. */
    return plan->kind != PLAN_PROJECT && block->last != AT_FROM;
}

static SqlBlock block_of_step(Emitter *emitter, const Operator *op)
{
    const Plan *plan = op->plan;
    SqlBlock block = block_of_operator(emitter, operator_input(op, 0));
    if (needs_nesting(emitter->cx, &block, plan)) {
        if (block.last == AT_ORDER_BY && plan->kind == PLAN_PROJECT)
            emitter->obstacle = "its columns are computed in several steps after sorting";
        block_nest(emitter, &block);
    }
    if (plan->kind == PLAN_FILTER)
        add_conditions(emitter, block.last == AT_FROM ? &block.where : &block.having,
                       plan_as_filter(plan)->predicate);
    else if (plan->kind == PLAN_PROJECT)
        add_projection(emitter, &block, plan_as_project(plan));
    else if (plan->kind == PLAN_AGGREGATE)
        add_grouping(emitter, &block, plan_as_aggregate(plan));
    else if (plan->kind == PLAN_WINDOW)
        add_windows(emitter, &block, plan_as_window(plan));
    else if (plan->kind == PLAN_SORT)
        add_sorting(emitter, &block, plan_as_sort(plan));
    else if (plan->kind == PLAN_LIMIT)
        add_limit(emitter, &block, plan_as_limit(plan));
    else
        add_lateral_view(emitter, &block, plan_as_generate(plan));
    return block;
}

SqlBlock block_of_operator(Emitter *emitter, const Operator *op)
{
    static SqlBlock (*const MAKERS[PLAN_TRANSFORM + 1])(Emitter * emitter, const Operator *op) = {
        [PLAN_SCAN] = block_of_scan,           [PLAN_VALUES] = block_of_values,
        [PLAN_REFERENCE] = block_of_reference, [PLAN_JOIN] = block_of_join,
        [PLAN_SET_OPERATION] = block_of_union,
    };
    ctx_check_depth(emitter->cx);
    SqlBlock block = (MAKERS[op->plan->kind] ? MAKERS[op->plan->kind] : block_of_step)(emitter, op);
    block.output = op->output;
    block.computed = colset_intersect(emitter->cx->arena, block.computed, op->output);
    return block;
}
