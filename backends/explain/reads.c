/* Collects scans by table. */
#include "backends/explain/reads.h"

typedef struct {
    Ctx *cx;
    Map by_name;
    TableReads reads;
} Collector;

static TableRead *read_of(Collector *collector, const Table *table)
{
    Arena *arena = collector->cx->arena;
    TableRead *read = map_get_name(&collector->by_name, table->full_name);
    if (!read) {
        read = ARENA_NEW(arena, TableRead);
        read->table = table;
        map_put_name(arena, &collector->by_name, table->full_name, read);
        vec_push(arena, &collector->reads, read);
    }
    return read;
}

static WalkAction collect(void *data, const Plan *plan)
{
    Collector *collector = data;
    const PlanScan *scan = plan_as_scan(plan);
    TableRead *read = scan ? read_of(collector, scan->table) : NULL;
    if (!scan || !scan->partitions)
        return WALK_CONTINUE;
    read->is_partly_known |= scan->partitions->uncertain || scan->table->partitions_open;
    VEC_FOREACH (partition, scan->partitions->known)
        map_put(collector->cx->arena, &read->partitions, (*partition)->name, *partition);
    return WALK_CONTINUE;
}

TableReads statement_table_reads(Ctx *cx, const Statement *bound, const Statement *optimized)
{
    Collector collector = {.cx = cx};
    for (uint32_t i = bound->shared.count; i-- > 0;)
        if (bound->shared.items[i]->view)
            read_of(&collector, bound->shared.items[i]->view);
    statement_walk(cx, bound, collect, &collector);
    if (optimized)
        statement_walk(cx, optimized, collect, &collector);
    return collector.reads;
}
