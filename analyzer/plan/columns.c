/* Column ids, in pages so that their information never moves. */
#include "analyzer/plan/columns.h"

#include "analyzer/types/type.h"

ColumnId column_new_range(Ctx *cx, uint32_t count)
{
    if (!cx->columns) {
        cx->columns = NEW(cx, Columns);
        cx->columns->limit = 1;
    }
    Columns *columns = cx->columns;
    ColumnId first = columns->limit;
    if (count > UINT32_MAX / 2 - first)
        guard_fail(&cx->guard, GUARD_OUT_OF_MEMORY);
    columns->limit += count;
    while (columns->pages.count * COLUMN_PAGE_SIZE < columns->limit)
        vec_push(cx->arena, &columns->pages,
                 arena_alloc_raw(cx->arena, COLUMN_PAGE_SIZE * sizeof(ColumnInfo)));
    return first;
}

ColumnId column_new(Ctx *cx, Name name, const Type *type)
{
    ColumnId id = column_new_range(cx, 1);
    *column_info(cx, id) = (ColumnInfo){.name = name, .type = type};
    return id;
}

ColumnId column_clone(Ctx *cx, ColumnId id)
{
    ColumnId clone = column_new_range(cx, 1);
    *column_info(cx, clone) = *column_info(cx, id);
    column_info(cx, clone)->estimate = NULL;
    return clone;
}

uint32_t column_limit(const Ctx *cx)
{
    return cx->columns ? cx->columns->limit : 1;
}

const TableColumn *column_origin(const Ctx *cx, ColumnId id)
{
    const ColumnInfo *info = column_info(cx, id);
    if (!info->table || info->position >= table_column_count(info->table))
        return NULL;
    return table_column(info->table, info->position);
}

bool column_is_rest(const Ctx *cx, ColumnId id)
{
    const ColumnInfo *info = column_info(cx, id);
    return type_is_unknown(info->type) && name_is(info->name, "*");
}

ColumnId column_new_rest(Ctx *cx)
{
    return column_new(cx, name_from("*"), T_UNKNOWN);
}

static struct ColumnMapSlot *find_slot(const ColumnMap *map, ColumnId id)
{
    uint32_t mask = map->capacity - 1;
    uint32_t at = (id * 0x9E3779B1U >> 8) & mask;
    while (map->slots[at].id && map->slots[at].id != id)
        at = (at + 1) & mask;
    return &map->slots[at];
}

void column_map_put(Ctx *cx, ColumnMap *map, ColumnId id, const void *value)
{
    if (map->count >= map->capacity / 2) {
        ColumnMap old = *map;
        map->capacity = old.capacity ? old.capacity * 4 : 16;
        map->slots = NEW_ARRAY(cx, struct ColumnMapSlot, map->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.slots[i].id)
                *find_slot(map, old.slots[i].id) = old.slots[i];
    }
    struct ColumnMapSlot *slot = find_slot(map, id);
    map->count += !slot->id;
    *slot = (struct ColumnMapSlot){id, value};
}

const void *column_map_get(const ColumnMap *map, ColumnId id)
{
    return map->count ? find_slot(map, id)->value : NULL;
}
