/* Writing rows: the shuffle that fills buckets or sorts dynamic partitions, the statistics that are
 * gathered on the way, and the merging of small files. */
#include "optimizer/physical/planner.h"

static const Expr *column_at(Ctx *cx, const Sink *sink, uint32_t index)
{
    return expr_column(cx, sink->columns.items[index].id, sink->span);
}

static bool sorts_dynamic_partitions(const Ctx *cx)
{
    if (!setting_exists(cx, SETTING_HIVE_OPTIMIZE_SORT_DYNAMIC_PARTITION_THRESHOLD))
        return setting_bool(cx, SETTING_HIVE_OPTIMIZE_SORT_DYNAMIC_PARTITION);
    return setting_int(cx, SETTING_HIVE_OPTIMIZE_SORT_DYNAMIC_PARTITION_THRESHOLD) == 1;
}

static Operator *shuffle_for_writing(Planner *planner, const Sink *sink, Operator *input)
{
    Ctx *cx = planner->cx;
    Exprs keys = {0};
    if (sink->kind == SINK_DELETE)
        vec_push(cx->arena, &keys, column_at(cx, sink, 0));
    bool inserts = sink->kind == SINK_INSERT && sink->is_fitted,
         sorts = inserts && sink->dynamic_count && sorts_dynamic_partitions(cx);
    for (uint32_t i = 0; sorts && i < sink->dynamic_count; i++)
        vec_push(cx->arena, &keys, column_at(cx, sink, sink->table->columns.count + i));
    for (uint32_t i = 0; inserts && i < sink->table->buckets.columns.count; i++) {
        /* Before Hive 4, ALTER TABLE can take a bucket column away. */
        int32_t position =
            table_find_data_column(sink->table, sink->table->buckets.columns.items[i]);
        if (position >= 0)
            vec_push(cx->arena, &keys, column_at(cx, sink, (uint32_t)position));
    }
    if (!keys.count || reusable_shuffle(planner, input, keys, false))
        return input;
    return with_note(cx, new_exchange(planner, input, EDGE_SHUFFLE, keys, ascending_keys(cx, keys)),
                     "%s",
                     sorts     ? "so that each task writes one partition at a time"
                     : inserts ? "to fill the table's buckets"
                               : "to write the deletions in order");
}

Operator *lower_sink(Planner *planner, const Sink *sink)
{
    planner->sink = sink;
    return shuffle_for_writing(planner, sink,
                               lower(planner, sink->plan, sink_reads(planner->cx, sink)));
}

bool gathers_column_statistics(const Ctx *cx, const Sink *sink)
{
    if (!sink || sink->kind != SINK_INSERT || !sink->is_fitted ||
        !setting_bool(cx, SETTING_HIVE_STATS_COLUMN_AUTOGATHER) ||
        !setting_bool(cx, SETTING_HIVE_STATS_AUTOGATHER) || sink->table->storage_handler.data)
        return false;
    VEC_FOREACH (column, sink->table->columns)
        if (!type_is_primitive(column->type))
            return false;
    return true;
}

static SettingId merge_setting(const Ctx *cx, const Operator *root)
{
    if (engine_of(cx) != ENGINE_MR)
        return engine_of(cx) == ENGINE_TEZ ? SETTING_HIVE_MERGE_TEZFILES
                                           : SETTING_HIVE_MERGE_SPARKFILES;
    return root->vertex->kind == VERTEX_REDUCER ? SETTING_HIVE_MERGE_MAPREDFILES
                                                : SETTING_HIVE_MERGE_MAPFILES;
}

bool merges_small_files(const Ctx *cx, const Operator *root)
{
    const Sink *sink = root->sink;
    bool writes = sink && root->vertex &&
                  (sink->kind == SINK_DIRECTORY ||
                   (sink->kind == SINK_INSERT && !sink->table->buckets.count &&
                    sink->table->acid != ACID_FULL));
    return writes && setting_bool(cx, merge_setting(cx, root));
}

void note_files_written(Ctx *cx, Operator *root)
{
    if (merges_small_files(cx, root))
        with_note(cx, root, "small files are merged afterwards, by %s",
                  setting_name(merge_setting(cx, root)));
    else if (root->vertex && root->sink && root->sink->kind == SINK_INSERT &&
             root->vertex->tasks > 1)
        with_note(cx, root, "%.0f files%s", root->vertex->tasks,
                  root->sink->dynamic_count ? " for each partition, at most" : "");
}
