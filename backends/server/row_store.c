/* Rows are kept as text, and numbers are read back as a page is written. */
#include "backends/server/row_store.h"

#include <stdlib.h>

#include "ast/base/limits.h"

#define NULL_CELL UINT32_MAX

/* Each cell is its length, its bytes and a NUL; or only NULL_CELL. */
typedef struct StoredRow {
    struct StoredRow *next;
    size_t size;
    char cells[];
} StoredRow;

const ClientType *client_type(TypeKind kind)
{
    static const ClientType TYPES[] = {
        [TYPE_UNKNOWN] = {"STRING", 7, 12, 0},
        [TYPE_VOID] = {"VOID", 16, 0, 0},
        [TYPE_BOOLEAN] = {"BOOLEAN", 0, 16, 0},
        [TYPE_TINYINT] = {"TINYINT", 1, -6, 3},
        [TYPE_SMALLINT] = {"SMALLINT", 2, 5, 5},
        [TYPE_INT] = {"INT", 3, 4, 10},
        [TYPE_BIGINT] = {"BIGINT", 4, -5, 19},
        [TYPE_DECIMAL] = {"DECIMAL", 15, 3, DECIMAL_MAX_PRECISION},
        [TYPE_FLOAT] = {"FLOAT", 5, 6, 7},
        [TYPE_DOUBLE] = {"DOUBLE", 6, 8, 15},
        [TYPE_STRING] = {"STRING", 7, 12, 0},
        [TYPE_VARCHAR] = {"VARCHAR", 18, 12, 0},
        [TYPE_CHAR] = {"CHAR", 19, 1, 0},
        [TYPE_BINARY] = {"BINARY", 9, -2, 0},
        [TYPE_DATE] = {"DATE", 17, 91, 0},
        [TYPE_TIMESTAMP] = {"TIMESTAMP", 8, 93, 0},
        [TYPE_TIMESTAMP_LOCAL] = {"TIMESTAMP WITH LOCAL TIME ZONE", 22, 1111, 0},
        [TYPE_INTERVAL_YEAR_MONTH] = {"INTERVAL_YEAR_MONTH", 20, 1111, 0},
        [TYPE_INTERVAL_DAY_TIME] = {"INTERVAL_DAY_TIME", 21, 1111, 0},
        [TYPE_ARRAY] = {"ARRAY", 10, 2003, 0},
        [TYPE_MAP] = {"MAP", 11, 2000, 0},
        [TYPE_STRUCT] = {"STRUCT", 12, 2002, 0},
        [TYPE_UNION] = {"UNIONTYPE", 13, 1111, 0},
    };
    return &TYPES[kind];
}

void row_store_begin(RowStore *store, ResultColumns columns)
{
    Arena *arena = store->arena;
    ResultColumns kept = {0};
    VEC_FOREACH (column, columns)
        vec_push(arena, &kept,
                 (ResultColumn){.label = str_copy(arena, column->label),
                                .type = type_copy(arena, column->type)});
    *store = (RowStore){arena, kept, NULL, NULL, NULL, 0};
}

void row_store_begin_as(RowStore *store, const char *columns)
{
    ResultColumns list = {0};
    while (*columns) {
        Str whole = {columns, strcspn(columns, ",")};
        ResultColumn column = {.label = {columns, strcspn(columns, " ,")}, .type = T_STRING};
        for (TypeKind kind = TYPE_BOOLEAN; kind <= TYPE_INT; kind++)
            if (str_equal_nocase(str_trim(str_slice(whole, column.label.length, whole.length)),
                                 str_from(client_type(kind)->name)))
                column.type = &primitive_types[kind];
        vec_push(store->arena, &list, column);
        columns += whole.length + (columns[whole.length] == ',');
    }
    row_store_begin(store, list);
}

void row_store_add(RowStore *store, const Str *cells)
{
    size_t size = 0;
    for (uint32_t i = 0; i < store->columns.count; i++)
        size += sizeof(uint32_t) + (cells[i].data ? cells[i].length + 1 : 0);
    StoredRow *row = arena_alloc(store->arena, sizeof *row + size);
    row->size = size;
    char *at = row->cells;
    for (uint32_t i = 0; i < store->columns.count; i++) {
        uint32_t length = cells[i].data ? (uint32_t)cells[i].length : NULL_CELL;
        at = mempcpy(at, &length, sizeof length);
        if (cells[i].data)
            at = (char *)mempcpy(at, cells[i].data, length) + 1;
    }
    *(store->last ? &store->last->next : &store->first) = row;
    store->last = row;
}

static Str take_cell(const char **at)
{
    uint32_t length;
    memcpy(&length, *at, sizeof length);
    *at += sizeof length;
    if (length == NULL_CELL)
        return (Str){0};
    *at += length + 1;
    return (Str){*at - length - 1, length};
}

void row_store_rewind(RowStore *store)
{
    store->fetched = NULL;
    store->fetched_count = 0;
}

bool row_store_has_more(const RowStore *store)
{
    return store->fetched != store->last;
}

static void write_qualifier(ThriftOut *map, Str name, int64_t number)
{
    thrift_put_string(map, THRIFT_ITEM, name);
    ThriftOut value = thrift_put_struct(map, THRIFT_ITEM);
    thrift_put_i32(&value, 1, number);
    thrift_end(&value);
}

/* A TPrimitiveTypeEntry, which HiveServer2 gives for nested types too. */
static void write_type(ThriftOut *entry, const Type *type)
{
    thrift_put_i32(entry, 1, client_type(type->kind)->thrift_id);
    bool is_decimal = type->kind == TYPE_DECIMAL;
    if (is_decimal || type->kind == TYPE_CHAR || type->kind == TYPE_VARCHAR) {
        ThriftOut map = thrift_put_struct(entry, 2);
        thrift_put_map(&map, 1, THRIFT_STRING, THRIFT_STRUCT, 1 + is_decimal);
        if (is_decimal) {
            write_qualifier(&map, STR("precision"), type->precision);
            write_qualifier(&map, STR("scale"), type->scale);
        } else {
            write_qualifier(&map, STR("characterMaximumLength"), type->length);
        }
        thrift_end(&map);
    }
    thrift_end(entry);
}

void row_store_write_schema(const RowStore *store, ThriftOut *schema)
{
    thrift_put_list(schema, 1, THRIFT_STRUCT, store->columns.count);
    for (uint32_t i = 0; i < store->columns.count; i++) {
        ThriftOut column = thrift_put_struct(schema, THRIFT_ITEM);
        thrift_put_string(&column, 1, store->columns.items[i].label);
        ThriftOut description = thrift_put_struct(&column, 2);
        thrift_put_list(&description, 1, THRIFT_STRUCT, 1);
        ThriftOut choice = thrift_put_struct(&description, THRIFT_ITEM);
        ThriftOut primitive = thrift_put_struct(&choice, 1);
        write_type(&primitive, store->columns.items[i].type);
        thrift_end(&choice);
        thrift_end(&description);
        thrift_put_i32(&column, 3, i + 1);
        thrift_end(&column);
    }
}

/* A member of the union TColumn. */
typedef struct ColumnForm {
    int32_t field;
    ThriftType item;
} ColumnForm;

static ColumnForm column_form(TypeKind kind)
{
    static const ColumnForm FORMS[TYPE_UNION + 1] = {
        [TYPE_BOOLEAN] = {1, THRIFT_BOOL},  [TYPE_TINYINT] = {2, THRIFT_BYTE},
        [TYPE_SMALLINT] = {3, THRIFT_I16},  [TYPE_INT] = {4, THRIFT_I32},
        [TYPE_BIGINT] = {5, THRIFT_I64},    [TYPE_FLOAT] = {6, THRIFT_DOUBLE},
        [TYPE_DOUBLE] = {6, THRIFT_DOUBLE}, [TYPE_BINARY] = {8, THRIFT_STRING}};
    return FORMS[kind].field ? FORMS[kind] : (ColumnForm){7, THRIFT_STRING};
}

/* Takes the next cell of each row. */
static void write_column(ThriftOut *column, ColumnForm form, const char **rows, size_t count)
{
    size_t mask_size = (count + 7) / 8;
    uint8_t *nulls = arena_alloc(column->out->arena, mask_size);
    ThriftOut values = thrift_put_struct(column, form.field);
    thrift_put_list(&values, 1, form.item, count);
    for (size_t i = 0; i < count; i++) {
        Str cell = take_cell(&rows[i]);
        const char *text = cell.data ? cell.data : "";
        nulls[i / 8] |= (uint8_t)(!cell.data << i % 8);
        if (form.item == THRIFT_STRING)
            thrift_put_string(&values, THRIFT_ITEM, cell);
        else if (form.item == THRIFT_DOUBLE)
            thrift_put_double(&values, THRIFT_ITEM, strtod(text, NULL));
        else
            thrift_put_integer(&values, THRIFT_ITEM, form.item,
                               form.item == THRIFT_BOOL ? *text == 't' : strtoll(text, NULL, 10));
    }
    thrift_put_string(&values, 2, (Str){(const char *)nulls, mask_size});
    thrift_end(&values);
}

void row_store_write_page(RowStore *store, ThriftOut *page, uint64_t most_rows)
{
    VEC(const char *) rows = {0};
    for (size_t bytes = 0;
         rows.count < most_rows && bytes < LIMIT_PAGE_BYTES && row_store_has_more(store);) {
        store->fetched = store->fetched ? store->fetched->next : store->first;
        vec_push(page->out->arena, &rows, &store->fetched->cells[0]);
        bytes += store->fetched->size;
    }
    thrift_put_i64(page, 1, (int64_t)store->fetched_count);
    store->fetched_count += rows.count;
    thrift_put_list(page, 2, THRIFT_STRUCT, 0);
    thrift_put_list(page, 3, THRIFT_STRUCT, store->columns.count);
    VEC_FOREACH (item, store->columns) {
        ThriftOut column = thrift_put_struct(page, THRIFT_ITEM);
        write_column(&column, column_form(item->type->kind), rows.items, rows.count);
        thrift_end(&column);
    }
}
