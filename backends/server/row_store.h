/* A result that waits to be fetched, and its pages in the columnar form of HiveServer2. */
#pragma once

#include "backends/execute/executor.h"
#include "backends/formats/thrift.h"

/* Start it as {arena}. */
typedef struct RowStore {
    Arena *arena;
    ResultColumns columns; /* none until it has begun */
    struct StoredRow *first, *last;
    const struct StoredRow *fetched; /* the last that was */
    uint64_t fetched_count;
} RowStore;

/* Both copy their arguments. A cell is the text that Hive's CLI prints, or absent for NULL. */
void row_store_begin(RowStore *store, ResultColumns columns);
void row_store_add(RowStore *store, const Str *cells);
/* Begins a result whose columns are given like "NAME,SIZE int". A string needs no type. */
void row_store_begin_as(RowStore *store, const char *columns);

void row_store_rewind(RowStore *store);
bool row_store_has_more(const RowStore *store);
/* The fields of a TTableSchema. */
void row_store_write_schema(const RowStore *store, ThriftOut *schema);
/* The fields of a TRowSet with the next rows. Fewer come if they are large. */
void row_store_write_page(RowStore *store, ThriftOut *page, uint64_t most_rows);

/* How the protocol and JDBC know a kind of type. */
typedef struct ClientType {
    const char *name;
    int thrift_id, jdbc_id;
    int precision; /* of a number; otherwise 0 */
} ClientType;

const ClientType *client_type(TypeKind kind);
