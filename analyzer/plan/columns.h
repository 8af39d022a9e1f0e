/* What a statement knows about each of its column ids (cx->columns). Names serve only display. */
#pragma once

#include "analyzer/catalog/table.h"
#include "analyzer/plan/colset.h"

/* What a scan offers after the table's own columns, in this order. */
typedef enum {
    VIRTUAL_REST, /* all the unlisted columns of an open table, as one value of unknown type */
    VIRTUAL_FILE_NAME,
    VIRTUAL_BLOCK_OFFSET,
    VIRTUAL_ROW_OFFSET,
    VIRTUAL_RAW_DATA_SIZE,
    VIRTUAL_ROW_ID,
    VIRTUAL_ROW_IS_DELETED,
    VIRTUAL_COUNT
} VirtualColumn;

typedef struct ColumnInfo {
    Name name; /* absent for an unnamed intermediate result */
    const Type *type;
    Name qualifier;     /* the alias of its table, if any */
    const Table *table; /* set for a scan's column */
    uint32_t position;  /* as for table_column; from table_column_count on, a VirtualColumn */
    struct ColumnEstimate *estimate; /* the optimizer's memo */
} ColumnInfo;

typedef VEC(ColumnId) ColumnIds;

ColumnId column_new(Ctx *cx, Name name, const Type *type);
/* Mints `count` consecutive ids and returns the first. The caller fills in their information. */
ColumnId column_new_range(Ctx *cx, uint32_t count);
ColumnId column_clone(Ctx *cx, ColumnId id);
/* One more than the greatest id. */
uint32_t column_limit(const Ctx *cx);

enum { COLUMN_PAGE_SIZE = 256 };
typedef struct Columns {
    VEC(ColumnInfo *) pages;
    uint32_t limit;
    const Type *row_id_type;
} Columns;

static inline ColumnInfo *column_info(const Ctx *cx, ColumnId id)
{
    return &cx->columns->pages.items[id / COLUMN_PAGE_SIZE][id % COLUMN_PAGE_SIZE];
}

static inline const Type *column_type(const Ctx *cx, ColumnId id)
{
    return column_info(cx, id)->type;
}

/* The table's column that a scan's id stands for; NULL for a virtual or a computed one. */
const TableColumn *column_origin(const Ctx *cx, ColumnId id);
/* Whether the id stands for the unlisted columns of an open table or of a query over one. */
bool column_is_rest(const Ctx *cx, ColumnId id);
ColumnId column_new_rest(Ctx *cx);

/* From column ids to anything. Zero is an empty map. */
typedef struct ColumnMap {
    struct ColumnMapSlot {
        ColumnId id;
        const void *value;
    } * slots;
    uint32_t count, capacity;
} ColumnMap;

void column_map_put(Ctx *cx, ColumnMap *map, ColumnId id, const void *value);
/* NULL if missing. */
const void *column_map_get(const ColumnMap *map, ColumnId id);
