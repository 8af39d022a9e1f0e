/* Parquet's numbers, and the tree that a file's schema makes.
 *
 *   file   "PAR1", row groups, the footer in compact Thrift, its size, "PAR1"
 *   group  for each leaf of the schema, a chunk: perhaps a dictionary page, then data pages
 *   page   a header, repetition levels, definition levels, the values that are not NULL
 *
 * An entry's definition level counts the optional and repeated nodes on its path that are there.
 * Its repetition level says which repeated node it begins a new item of; 0 begins a row. */
#pragma once

#include "backends/formats/old_time.h"
#include "backends/formats/thrift.h"
#include "backends/storage/file_format.h"

#define PARQUET_MAGIC "PAR1"

/* The fields of Thrift structs. */
enum {
    FILE_VERSION = 1,
    FILE_SCHEMA,
    FILE_ROWS,
    FILE_GROUPS,
    FILE_PROPERTIES,
    FILE_CREATOR,
    FILE_ORDERS,
    FILE_ENCRYPTION
};
enum { PROPERTY_KEY = 1, PROPERTY_VALUE };
enum {
    ELEMENT_PHYSICAL = 1,
    ELEMENT_LENGTH,
    ELEMENT_REPETITION,
    ELEMENT_NAME,
    ELEMENT_CHILDREN,
    ELEMENT_MEANING,
    ELEMENT_SCALE,
    ELEMENT_PRECISION,
    ELEMENT_LOGICAL = 10
};
enum { LOGICAL_TIMESTAMP = 8, LOGICAL_NULL = 11 };
enum { TIMESTAMP_IS_INSTANT = 1, TIMESTAMP_UNIT };
enum { UNIT_MILLIS = 1, UNIT_MICROS, UNIT_NANOS };
enum { GROUP_CHUNKS = 1, GROUP_BYTES, GROUP_ROWS };
enum { CHUNK_OFFSET = 2, CHUNK_COLUMN };
enum {
    COLUMN_PHYSICAL = 1,
    COLUMN_ENCODINGS,
    COLUMN_PATH,
    COLUMN_CODEC,
    COLUMN_ENTRIES,
    COLUMN_EXPANDED_SIZE,
    COLUMN_SIZE,
    COLUMN_DATA_OFFSET = 9,
    COLUMN_DICTIONARY_OFFSET = 11,
    COLUMN_STATISTICS
};
enum {
    STATISTICS_OLD_HIGH = 1,
    STATISTICS_OLD_LOW,
    STATISTICS_NULLS,
    STATISTICS_HIGH = 5,
    STATISTICS_LOW
};
enum {
    PAGE_KIND = 1,
    PAGE_EXPANDED_SIZE,
    PAGE_SIZE,
    PAGE_CHECKSUM,
    PAGE_DATA,
    PAGE_DICTIONARY = 7,
    PAGE_DATA_2
};
enum { DATA_ENTRIES = 1, DATA_ENCODING, DATA_DEFINITION_ENCODING, DATA_REPETITION_ENCODING };
enum { DATA_2_ENCODING = 4, DATA_2_DEFINITION_SIZE, DATA_2_REPETITION_SIZE, DATA_2_IS_COMPRESSED };

/* Their values. */
enum { REQUIRED, OPTIONAL, REPEATED };
enum { DATA_PAGE, DICTIONARY_PAGE = 2, DATA_PAGE_2 };
typedef enum {
    PHYSICAL_BOOLEAN,
    PHYSICAL_INT32,
    PHYSICAL_INT64,
    PHYSICAL_INT96,
    PHYSICAL_FLOAT,
    PHYSICAL_DOUBLE,
    PHYSICAL_BYTES,
    PHYSICAL_FIXED
} Physical;
typedef enum {
    MEANS_NOTHING = -1,
    MEANS_TEXT,
    MEANS_MAP,
    MEANS_MAP_ENTRY,
    MEANS_LIST,
    MEANS_ENUM,
    MEANS_DECIMAL,
    MEANS_DATE,
    MEANS_MILLIS = 9,
    MEANS_MICROS,
    MEANS_UINT8,
    MEANS_UINT16,
    MEANS_UINT32,
    MEANS_UINT64,
    MEANS_INT8,
    MEANS_INT16,
    MEANS_JSON = 19
} Meaning;
enum {
    ENCODING_PLAIN,
    ENCODING_OLD_DICTIONARY = 2,
    ENCODING_RUNS,
    ENCODING_DELTA = 5,
    ENCODING_DELTA_LENGTHS,
    ENCODING_DELTA_PREFIXES,
    ENCODING_DICTIONARY,
    ENCODING_SPLIT_BYTES
};

enum { PARQUET_CODEC_COUNT = 8 };
extern const CodecName PARQUET_CODECS[PARQUET_CODEC_COUNT + 1];

/* INT96 counts Julian days. */
enum { JULIAN_DAY_OF_1970 = 2440588 };

/* How a leaf's values are stored. */
typedef struct LeafFormat {
    const Type *type;
    Physical physical;
    size_t size; /* of a plain value; 0 for booleans and byte arrays */
    bool is_unsigned, is_instant;
    int64_t nanos_per_unit;
    WriterClock clock;
} LeafFormat;

/* A node has the shape of its type, whatever groups the file wraps lists and maps in. */
typedef struct ParquetNode ParquetNode;
struct ParquetNode {
    Name name;
    const Type *type;
    uint32_t defined;    /* the definition level from which it is not NULL */
    uint32_t repetition; /* of a list's or map's items; of a leaf, the highest */
    uint32_t first_leaf, leaf_end;
    VEC(ParquetNode *) children;
    LeafFormat format;
};

/* The root, or NULL if the schema is malformed. Where a layout is ambiguous, or a leaf lacks its
 * annotation, the type that the table wants decides. */
ParquetNode *parquet_schema(const FileRead *read, const Thrift *elements, bool by_name);
