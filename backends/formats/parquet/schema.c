/* From the flat list of a Parquet schema to a tree of Hive's types. Lists come in several layouts:
 *
 *   repeated T name                                           a bare repeated field
 *   group name (LIST) { repeated T item }                     two levels
 *   group name (LIST) { repeated group list { T element } }   three levels, the standard */
#include "analyzer/catalog/settings.h"
#include "ast/base/limits.h"
#include "backends/formats/parquet/parquet.h"

const CodecName PARQUET_CODECS[PARQUET_CODEC_COUNT + 1] = {
    {"UNCOMPRESSED", CODEC_NONE}, {"SNAPPY", CODEC_SNAPPY}, {"GZIP", CODEC_GZIP},
    {"LZO", CODEC_LZO},           {"BROTLI", CODEC_BROTLI}, {"LZ4", CODEC_HADOOP_LZ4},
    {"ZSTD", CODEC_ZSTD},         {"LZ4_RAW", CODEC_LZ4}};

typedef struct Walk {
    Arena *arena;
    const Thrift *next, *end;
    uint32_t leaves, depth;
    bool binary_is_text, failed;
} Walk;

typedef struct Levels {
    uint32_t definition, repetition;
} Levels;

static Meaning meaning_of(const Thrift *element)
{
    int64_t meaning = thrift_integer(element, ELEMENT_MEANING);
    return thrift_has(element, ELEMENT_MEANING) && meaning >= 0 && meaning <= MEANS_JSON
               ? (Meaning)meaning
               : MEANS_NOTHING;
}

static const Type *timestamp_type(const Thrift *element, LeafFormat *format, const Type *wanted)
{
    const Thrift *logical = thrift_field(thrift_field(element, ELEMENT_LOGICAL), LOGICAL_TIMESTAMP);
    const Thrift *unit = thrift_field(logical, TIMESTAMP_UNIT);
    Meaning meaning = meaning_of(element);
    format->nanos_per_unit =
        meaning == MEANS_MILLIS || thrift_has(unit, UNIT_MILLIS)   ? NANOS_PER_MILLI
        : meaning == MEANS_MICROS || thrift_has(unit, UNIT_MICROS) ? 1000
                                                                   : thrift_has(unit, UNIT_NANOS);
    format->is_instant = !logical->type || thrift_integer(logical, TIMESTAMP_IS_INSTANT);
    return !format->nanos_per_unit || type_is_numeric(wanted) ? T_BIGINT
           : wanted->kind == TYPE_TIMESTAMP_LOCAL             ? wanted
                                                              : T_TIMESTAMP;
}

static const Type *leaf_type(const Walk *walk, const Thrift *element, LeafFormat *format,
                             const Type *wanted)
{
    Meaning meaning = meaning_of(element);
    Physical physical = format->physical;
    format->is_unsigned = meaning >= MEANS_UINT8 && meaning <= MEANS_UINT64 &&
                          (physical == PHYSICAL_INT32 || physical == PHYSICAL_INT64) &&
                          !type_is_datetime(wanted);
    if (physical == PHYSICAL_BOOLEAN)
        return T_BOOLEAN;
    if (physical == PHYSICAL_INT96)
        return wanted->kind == TYPE_TIMESTAMP_LOCAL ? wanted : T_TIMESTAMP;
    if (physical == PHYSICAL_FLOAT || physical == PHYSICAL_DOUBLE)
        return physical == PHYSICAL_FLOAT ? T_FLOAT : T_DOUBLE;
    if (meaning == MEANS_DECIMAL) {
        const Type *type =
            type_decimal((int)(thrift_integer(element, ELEMENT_PRECISION) & INT32_MAX),
                         (int)(thrift_integer(element, ELEMENT_SCALE) & INT32_MAX));
        return type ? type : T_UNKNOWN;
    }
    if (physical == PHYSICAL_INT64)
        return format->is_unsigned ? T_BIGINT : timestamp_type(element, format, wanted);
    if (physical == PHYSICAL_INT32)
        return meaning == MEANS_INT8    ? T_TINYINT
               : meaning == MEANS_INT16 ? T_SMALLINT
               : wanted->kind == TYPE_DATE || (meaning == MEANS_DATE && !type_is_numeric(wanted))
                   ? T_DATE
                   : T_INT;
    if (wanted->storage == STORAGE_STRING ||
        (wanted->kind == TYPE_DECIMAL && meaning == MEANS_NOTHING))
        return wanted;
    return meaning == MEANS_TEXT || meaning == MEANS_ENUM || meaning == MEANS_JSON ||
                   (walk->binary_is_text && physical == PHYSICAL_BYTES)
               ? T_STRING
               : T_BINARY;
}

static void make_leaf(Walk *walk, ParquetNode *node, const Thrift *element, const Type *wanted)
{
    static const size_t SIZES[] = {0, 4, 8, 12, 4, 8, 0};
    uint64_t physical = (uint64_t)thrift_integer(element, ELEMENT_PHYSICAL);
    int64_t length = thrift_integer(element, ELEMENT_LENGTH);
    walk->leaves++;
    walk->failed |= !thrift_has(element, ELEMENT_PHYSICAL) || physical > PHYSICAL_FIXED ||
                    (physical == PHYSICAL_FIXED && (length <= 0 || length > LIMIT_BLOCK_BYTES));
    if (walk->failed)
        return;
    node->format.physical = (Physical)physical;
    node->format.size = physical == PHYSICAL_FIXED ? (size_t)length : SIZES[physical];
    node->type = node->format.type = leaf_type(walk, element, &node->format, wanted);
}

static const Thrift *take_element(Walk *walk)
{
    static const Thrift NONE = {0};
    walk->failed |= walk->next == walk->end;
    return walk->failed ? &NONE : walk->next++;
}

static const Type *part_of(const Type *wanted, TypeKind kind, int index)
{
    return wanted->kind == kind && index >= 0 ? wanted->fields[index].type : T_UNKNOWN;
}

static ParquetNode *begin_node(Walk *walk, const Thrift *element, Levels levels)
{
    ParquetNode *node = ARENA_NEW(walk->arena, ParquetNode);
    *node = (ParquetNode){name_make(walk->arena, thrift_string(element, ELEMENT_NAME)), T_UNKNOWN,
                          levels.definition, levels.repetition, .first_leaf = walk->leaves};
    return node;
}

static ParquetNode *end_node(Walk *walk, ParquetNode *node, TypeKind kind)
{
    Field *fields = ARENA_ARRAY(walk->arena, Field, node->children.count);
    for (uint32_t i = 0; i < node->children.count; i++)
        fields[i] = (Field){kind == TYPE_STRUCT ? node->children.items[i]->name : (Name){0},
                            node->children.items[i]->type};
    node->type = type_complex(walk->arena, kind, fields, node->children.count);
    node->repetition += kind != TYPE_STRUCT;
    node->leaf_end = walk->leaves;
    return node;
}

static ParquetNode *take_field(Walk *walk, Levels levels, const Type *wanted);
static ParquetNode *take_body(Walk *walk, const Thrift *element, Levels levels, const Type *wanted);

static Name next_name(Walk *walk)
{
    return name_make(walk->arena,
                     walk->next < walk->end ? thrift_string(walk->next, ELEMENT_NAME) : STR(""));
}

/* Whether a list's repeated group only wraps the element. */
static bool is_wrapper(Walk *walk, const ParquetNode *list, const Thrift *group, const Type *wanted)
{
    Str name = thrift_string(group, ELEMENT_NAME);
    if (thrift_integer(group, ELEMENT_CHILDREN) != 1 || walk->next == walk->end)
        return false;
    if (!thrift_integer(walk->next, ELEMENT_CHILDREN) &&
        thrift_integer(walk->next, ELEMENT_REPETITION) != REPEATED && !type_is_unknown(wanted))
        return wanted->kind != TYPE_STRUCT;
    return !str_equal(name, STR("array")) &&
           !str_equal_nocase(name, str_format(walk->arena, "%s_tuple", list->name.text));
}

static ParquetNode *take_collection(Walk *walk, ParquetNode *node, Meaning meaning, Levels levels,
                                    const Type *wanted)
{
    const Thrift *group = take_element(walk);
    Levels inner = {levels.definition + 1, levels.repetition + 1};
    if (thrift_integer(group, ELEMENT_CHILDREN) == 2 &&
        (meaning != MEANS_LIST || wanted->kind == TYPE_MAP)) {
        for (int i = 0; i < 2; i++)
            vec_push(walk->arena, &node->children,
                     take_field(walk, inner, part_of(wanted, TYPE_MAP, i)));
        return end_node(walk, node, TYPE_MAP);
    }
    const Type *item = part_of(wanted, TYPE_ARRAY, 0);
    vec_push(walk->arena, &node->children,
             is_wrapper(walk, node, group, item) ? take_field(walk, inner, item)
                                                 : take_body(walk, group, inner, item));
    return end_node(walk, node, TYPE_ARRAY);
}

/* The element as one value, whatever its own repetition. */
static ParquetNode *take_body(Walk *walk, const Thrift *element, Levels levels, const Type *wanted)
{
    ParquetNode *node = begin_node(walk, element, levels);
    int64_t count = thrift_integer(element, ELEMENT_CHILDREN);
    Meaning meaning = meaning_of(element);
    walk->failed |= ++walk->depth > LIMIT_TYPE_DEPTH;
    bool is_collection = (meaning >= MEANS_MAP && meaning <= MEANS_LIST) ||
                         wanted->kind == TYPE_ARRAY || wanted->kind == TYPE_MAP;
    if (count <= 0 || walk->failed) {
        make_leaf(walk, node, element, wanted);
        node->leaf_end = walk->leaves;
    } else if (is_collection && count == 1 && walk->next < walk->end &&
               thrift_integer(walk->next, ELEMENT_REPETITION) == REPEATED) {
        take_collection(walk, node, meaning, levels, wanted);
    } else {
        for (int64_t i = 0; i < count && !walk->failed; i++) {
            int field =
                wanted->kind == TYPE_STRUCT ? type_field_index(wanted, next_name(walk)) : -1;
            vec_push(walk->arena, &node->children,
                     take_field(walk, levels, part_of(wanted, TYPE_STRUCT, field)));
        }
        end_node(walk, node, TYPE_STRUCT);
    }
    walk->depth--;
    return node;
}

static ParquetNode *take_field(Walk *walk, Levels levels, const Type *wanted)
{
    const Thrift *element = take_element(walk);
    int64_t repetition = thrift_integer(element, ELEMENT_REPETITION);
    Levels own = {levels.definition + (repetition != REQUIRED),
                  levels.repetition + (repetition == REPEATED)};
    if (repetition != REPEATED)
        return take_body(walk, element, own, wanted);
    ParquetNode *list = begin_node(walk, element, levels);
    vec_push(walk->arena, &list->children,
             take_body(walk, element, own, part_of(wanted, TYPE_ARRAY, 0)));
    return end_node(walk, list, TYPE_ARRAY);
}

ParquetNode *parquet_schema(const FileRead *read, const Thrift *elements, bool by_name)
{
    if (!elements->parts.count)
        return NULL;
    const Table *table = read->layout->table;
    Walk walk = {read->arena, elements->parts.items, elements->parts.items + elements->parts.count,
                 .binary_is_text =
                     setting_is(read->layout->cx, SETTING_HIVE_PARQUET_INFER_BINARY_AS, "string")};
    const Thrift *element = take_element(&walk);
    ParquetNode *root = begin_node(&walk, element, (Levels){0});
    for (int64_t i = 0; i < thrift_integer(element, ELEMENT_CHILDREN) && !walk.failed; i++) {
        int64_t position = by_name ? table_find_column(table, next_name(&walk)) : i;
        bool is_known = position >= 0 && position < table->columns.count;
        vec_push(walk.arena, &root->children,
                 take_field(&walk, (Levels){0},
                            is_known ? table->columns.items[position].type : T_UNKNOWN));
    }
    return walk.failed || walk.next != walk.end ? NULL : end_node(&walk, root, TYPE_STRUCT);
}
