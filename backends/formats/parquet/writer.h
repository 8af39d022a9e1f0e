/* What the parts of the Parquet writer share. Failures are set on the FileWrite. */
#pragma once

#include "backends/formats/columns.h"
#include "backends/formats/parquet/encodings.h"

typedef VEC(int64_t) Levels;

/* A leaf's share of the row group. */
typedef struct Pending {
    Buf pages;
    uint64_t entries, expanded_size;
    Extremes extremes;
    bool has_dictionary;
    Map dictionary;
} Pending;

typedef struct Page {
    Levels repetitions, definitions;
    Buf values; /* as a vector holds them */
} Page;

typedef struct Leaf {
    const ParquetNode *node;
    StrVec path;
    Pending pending;
    Page page;
} Leaf;

typedef struct ParquetWriter {
    FileWrite *write;
    Codec codec;
    Arena *arena; /* reset with each row group */
    ParquetNode *root;
    VEC(Leaf) leaves;
    Buf schema, groups; /* the items of the footer's two lists */
    size_t element_count, group_count;
    uint64_t rows, group_rows;
} ParquetWriter;

/* Fills in the root, the leaves and the schema's elements. */
void parquet_make_schema(ParquetWriter *writer);
/* Adds one page to each leaf's share of the row group. */
void parquet_add_pages(ParquetWriter *writer, Arena *scratch, const Vector *columns, size_t rows);
/* Gives the size that it would have without compression. */
uint64_t parquet_put_page(ParquetWriter *writer, Buf *out, Buf *body, int kind, size_t entries,
                          int encoding);
