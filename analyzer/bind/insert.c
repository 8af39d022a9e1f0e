/* INSERT: its destination, its partitions and its column list. */
#include "analyzer/bind/binder.h"
#include "analyzer/catalog/partition_spec.h"

static void check_table(Binder *binder, const Sink *sink)
{
    Ctx *cx = binder->cx;
    const Table *table = sink->table;
    Span span = sink->destination->table->span;
    if (table->kind == TABLE_VIEW || table->kind == TABLE_MATERIALIZED_VIEW)
        bind_error(binder, DIAG_INSERT_INTO_VIEW, span, "`%s` is a view, and cannot be written to",
                   table->full_name.text);
    if (table->kind == TABLE_EXTERNAL &&
        !setting_bool(cx, SETTING_HIVE_INSERT_INTO_EXTERNAL_TABLES))
        bind_error(binder, DIAG_INSERT_INTO_EXTERNAL, span,
                   "`%s` is external, and hive.insert.into.external.tables is false",
                   table->full_name.text);
}

static void check_dynamic_partitions(Binder *binder, const Sink *sink, Span span)
{
    Ctx *cx = binder->cx;
    if (!setting_bool(cx, SETTING_HIVE_EXEC_DYNAMIC_PARTITION))
        bind_error(binder, DIAG_DYNAMIC_PARTITIONS_OFF, span,
                   "a partition column without a value needs hive.exec.dynamic.partition=true");
    else if (!sink->static_partition.count &&
             setting_is(cx, SETTING_HIVE_EXEC_DYNAMIC_PARTITION_MODE, "strict"))
        diag_hint(cx,
                  diag_report(
                      cx, DIAG_DYNAMIC_PARTITION_STRICT, span,
                      "in strict dynamic partition mode, the first partition column needs a value"),
                  "give it one, or SET hive.exec.dynamic.partition.mode=nonstrict");
    if (sink->if_not_exists)
        bind_error(binder, DIAG_DYNAMIC_IF_NOT_EXISTS, span,
                   "IF NOT EXISTS needs a value for every partition column");
}

static void refuse_partition_order(Binder *binder, const Table *table, const PartitionSpec *spec)
{
    Buf names = buf_new(binder->cx->arena);
    VEC_FOREACH (column, table->partition_columns)
        buf_format(&names, "%s%s", names.length ? ", " : "", column->name.text);
    if (spec->named < table->partition_columns.count)
        bind_error(binder,
                   spec->named > spec->given ? DIAG_DYNAMIC_BEFORE_STATIC
                                             : DIAG_INCOMPLETE_INSERT_PARTITION,
                   spec->span, "PARTITION must name every partition column: %s",
                   buf_view(&names).data);
    else
        bind_error(binder, DIAG_DYNAMIC_BEFORE_STATIC, spec->span,
                   "the partition columns with a value must come before those without: %s",
                   buf_view(&names).data);
}

/* False if the number of columns to write cannot be told. */
static bool bind_partitions(Binder *binder, Sink *sink)
{
    Ctx *cx = binder->cx;
    const Table *table = sink->table;
    const AstPartition *partition = sink->destination->partition;
    uint32_t count = table->partition_columns.count;
    if (!partition && count && !ctx_has(cx, BEHAVIOUR_IMPLICIT_DYNAMIC_PARTITIONS)) {
        diag_hint(cx,
                  bind_error(binder, DIAG_INVALID_QUERY, sink->destination->span,
                             "`%s` is partitioned, so the INSERT needs a PARTITION clause",
                             table->full_name.text),
                  "add PARTITION (%s = ...)", table->partition_columns.items[0].name.text);
        return false;
    }
    PartitionSpec spec;
    if (!partition_spec_bind(cx, table, partition, &spec)) {
        binder->failed = true;
        return false;
    }
    if (table->undefined)
        return false;
    if (partition && (spec.named < count || !partition_spec_is_prefix(&spec))) {
        refuse_partition_order(binder, table, &spec);
        return false;
    }
    sink->static_partition = (StrVec){spec.values.items, spec.given, 0};
    VEC_FOREACH (value, sink->static_partition)
        if (!value->length)
            bind_error(binder, DIAG_INVALID_QUERY, partition->span,
                       "a partition's value cannot be empty")
                ->hive_code = 10006;
    sink->dynamic_count = count - spec.given;
    if (sink->dynamic_count)
        check_dynamic_partitions(binder, sink,
                                 partition ? partition->span : sink->destination->span);
    return true;
}

/* For each column that the query gives, the index of the sink's column that it fills. */
typedef VEC(uint32_t) Targets;

static bool bind_targets(Binder *binder, const Sink *sink, Targets *targets)
{
    Ctx *cx = binder->cx;
    const Table *table = sink->table;
    uint32_t width = table->columns.count + sink->dynamic_count,
             statics = sink->static_partition.count;
    for (uint32_t i = 0; !sink->destination->columns.count && i < width; i++)
        vec_push(cx->arena, targets, i);
    bool *taken = NEW_ARRAY(cx, bool, width), is_valid = true;
    AST_FOREACH (AstName, name, sink->destination->columns) {
        int32_t position = table_find_column(table, name->name);
        if (position < 0 || (position >= (int32_t)table->columns.count &&
                             position < (int32_t)(table->columns.count + statics))) {
            if (!name_has_placeholder(name->name))
                hint_table_column(cx,
                                  bind_error(binder, DIAG_INVALID_QUERY, name->span,
                                             position < 0
                                                 ? "the table has no column `%s`"
                                                 : "`%s` has its value from the PARTITION clause",
                                             name->name.text),
                                  table, name->name);
            is_valid = false;
            continue;
        }
        uint32_t index = (uint32_t)position < table->columns.count ? (uint32_t)position
                                                                   : (uint32_t)position - statics;
        if (taken[index])
            bind_error(binder, DIAG_INVALID_QUERY, name->span, "`%s` is listed twice",
                       name->name.text);
        taken[index] = true;
        vec_push(cx->arena, targets, index);
    }
    return is_valid;
}

static const Expr *default_of(Binder *binder, const Sink *sink, uint32_t index)
{
    if (index < sink->table->columns.count)
        return column_default(binder, sink->table, index, sink->span);
    return expr_null(binder->cx, T_VOID, sink->span);
}

typedef struct {
    Sink sink;
    Targets targets;
    Exprs defaults; /* for each target */
    bool is_known;  /* whether the targets are */
} Destination;

static Destination bind_destination(Binder *binder, const AstDestination *node)
{
    Ctx *cx = binder->cx;
    Destination destination = {.sink = {.kind = node->table ? SINK_INSERT : SINK_DIRECTORY,
                                        .span = node->span,
                                        .overwrite = node->overwrite,
                                        .if_not_exists = node->if_not_exists,
                                        .destination = node}};
    Sink *sink = &destination.sink;
    if (!node->table)
        return destination;
    sink->table = resolve_table(binder, node->table);
    check_table(binder, sink);
    destination.is_known = !table_is_view(sink->table) && bind_partitions(binder, sink) &&
                           !sink->table->open && !sink->table->undefined &&
                           bind_targets(binder, sink, &destination.targets);
    VEC_FOREACH (index, destination.targets)
        vec_push(cx->arena, &destination.defaults, default_of(binder, sink, *index));
    return destination;
}

static void refuse_width(Binder *binder, const Destination *destination, uint32_t width)
{
    Ctx *cx = binder->cx;
    const Sink *sink = &destination->sink;
    bool is_listed = sink->destination->columns.count;
    Diag *diag = bind_error(binder, is_listed ? DIAG_INVALID_QUERY : DIAG_INSERT_COLUMN_MISMATCH,
                            sink->destination->table->span,
                            "%s `%s` takes %u columns here, but the query gives %u",
                            is_listed ? "the column list of" : "the table",
                            sink->table->full_name.text, destination->targets.count, width);
    if (!is_listed && sink->static_partition.count &&
        width == destination->targets.count + sink->static_partition.count)
        diag_hint(cx, diag,
                  "a partition column with a value in PARTITION (...) must not be selected too");
    else if (!is_listed && sink->dynamic_count && width == sink->table->columns.count)
        diag_hint(cx, diag, "select the dynamic partition column `%s` too, after the others",
                  sink->table->partition_columns.items[sink->static_partition.count].name.text);
}

static bool writes_same_place(const Sink *a, const Sink *b)
{
    if (a->kind != b->kind || !(a->overwrite || b->overwrite || a->kind == SINK_DIRECTORY))
        return false;
    if (a->kind == SINK_DIRECTORY)
        return str_equal(a->destination->directory->text, b->destination->directory->text) &&
               a->destination->local == b->destination->local;
    if (a->kind != SINK_INSERT || !name_equal(a->table->full_name, b->table->full_name) ||
        a->static_partition.count != b->static_partition.count)
        return false;
    for (uint32_t i = 0; i < a->static_partition.count; i++)
        if (!str_equal(a->static_partition.items[i], b->static_partition.items[i]))
            return false;
    return !a->table->undefined && !a->dynamic_count;
}

static void write_rows(Binder *binder, Destination destination, Rows rows)
{
    Ctx *cx = binder->cx;
    Sink sink = destination.sink;
    VEC_FOREACH (earlier, binder->statement->sinks)
        if (writes_same_place(earlier, &sink))
            bind_error(binder, DIAG_REPEATED_OUTPUT, sink.span, "this statement writes here twice");
    sink.selected = rows.columns;
    if (sink.kind == SINK_DIRECTORY) {
        sink.plan = rows.plan;
        sink.columns = rows.columns;
        vec_push(cx->arena, &binder->statement->sinks, sink);
        return;
    }
    Exprs values = {0};
    VEC_FOREACH (column, rows.columns)
        vec_push(cx->arena, &values, expr_column(cx, column->id, column->span));
    if (destination.is_known && !outputs_are_open(cx, rows.columns)) {
        if (values.count != destination.targets.count) {
            refuse_width(binder, &destination, values.count);
            return;
        }
        uint32_t width = sink.table->columns.count + sink.dynamic_count;
        Exprs placed = {NEW_ARRAY(cx, const Expr *, width), width, width};
        for (uint32_t i = 0; i < values.count; i++)
            placed.items[destination.targets.items[i]] = values.items[i];
        for (uint32_t i = 0; i < width; i++)
            placed.items[i] = placed.items[i] ? placed.items[i] : default_of(binder, &sink, i);
        values = placed;
    }
    if (!binder->failed || destination.is_known)
        add_insert_sink(binder, sink, rows.plan, values);
}

void bind_insert(Binder *binder, const AstInsert *insert)
{
    enter_ctes(binder, insert->with);
    Destination destination = bind_destination(binder, insert->destination);
    binder->defaults = insert->destination->table ? &destination.defaults : NULL;
    write_rows(binder, destination, bind_any_query(binder, insert->query, NULL));
}

static void check_grouping_sets(Binder *binder, AstList branches)
{
    if (!setting_bool(binder->cx, SETTING_HIVE_MULTIGROUPBY_SINGLEREDUCER) ||
        setting_bool(binder->cx, SETTING_HIVE_GROUPBY_SKEWINDATA))
        return;
    const AstGroupBy *first = NULL;
    AST_FOREACH (AstInsert, branch, branches) {
        const AstGroupBy *group_by = AST_TO(AstSelect, branch->query->body)->group_by;
        if (!group_by || (group_by->grouping == GROUPING_PLAIN && !group_by->sets.count))
            continue;
        bool shares_keys = first && first->keys.count == group_by->keys.count;
        for (uint32_t i = 0; shares_keys && i < first->keys.count; i++)
            shares_keys = ast_equal(binder->cx, first->keys.items[i], group_by->keys.items[i]);
        if (shares_keys)
            diag_hint(binder->cx,
                      bind_error(binder, DIAG_GROUPING_SETS_IN_MULTI_INSERT, group_by->span,
                                 "inserts that group by the same keys share a reducer, which "
                                 "cannot do grouping sets"),
                      "SET hive.multigroupby.singlereducer=false");
        first = first ? first : group_by;
    }
}

void bind_multi_insert(Binder *binder, const AstMultiInsert *insert)
{
    enter_ctes(binder, insert->with);
    Block from = block_new(binder, NULL);
    bool is_several = insert->branches.count > 1;
    binder->cbo.is_in_multi_insert =
        is_several && insert->from->kind != AST_SUBQUERY && insert->from->kind != AST_JOIN;
    SharedPlan *source = share_source(binder, bind_from(&from, insert->from));
    binder->cbo.is_in_multi_insert = is_several;
    check_grouping_sets(binder, insert->branches);
    AST_FOREACH (AstInsert, branch, insert->branches) {
        Destination destination =
            branch->destination ? bind_destination(binder, branch->destination) : (Destination){0};
        Block block = block_new(binder, NULL);
        block.scope = from.scope;
        block.scope.relations.capacity = 0;
        block.select = AST_TO(AstSelect, branch->query->body);
        block.defaults = &destination.defaults;
        Rows rows = bind_select(&block, branch->query, read_source(binder, source));
        if (branch->destination)
            write_rows(binder, destination, rows);
        else
            add_result_sink(binder, rows, branch->span);
    }
    binder->cbo.is_in_multi_insert = false;
}
