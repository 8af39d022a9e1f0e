/* JsonSerDe: one object on each line. Keys match columns in any letter case, keys that match none
 * are ignored, and a line that is not an object of the right shape is an error. */
#include "analyzer/catalog/formats.h"
#include "analyzer/catalog/setting_table.h"
#include "analyzer/functions/json_tree.h"
#include "ast/base/json.h"
#include "ast/base/utf8.h"
#include "backends/storage/base64.h"
#include "backends/storage/line_codec.h"
#include "backends/storage/timestamp_formats.h"

typedef struct JsonTable {
    const FileLayout *layout;
    const TimestampFormats *timestamp_formats;
    bool binary_as_base64;
} JsonTable;

static void *prepare(Arena *arena, const FileLayout *layout, const char **error)
{
    (void)error;
    JsonTable *table = ARENA_NEW(arena, JsonTable);
    Str binary = serde_property(layout->table, layout->storage, "json.binary.format");
    *table = (JsonTable){layout, timestamp_formats_of(arena, layout),
                         serde_kind(layout->storage->serde) == SERDE_JSON &&
                             !str_equal_nocase(binary, STR("rawstring"))};
    return table;
}

typedef struct JsonReader {
    const JsonTable *table;
    FileRead *read;
    Arena *arena;
} JsonReader;

typedef struct Members {
    Map by_name;
    const JsonNode **by_position; /* which a key such as _col2 stands for */
} Members;

/* Of equal names the last counts, and of equal positions the first. */
static Members members_of(Arena *arena, const JsonNode *object, uint32_t width)
{
    Members members = {.by_position = ARENA_ARRAY(arena, const JsonNode *, width)};
    VEC_FOREACH (child, object->children) {
        Str key = (*child)->key;
        int64_t position;
        map_put(arena, &members.by_name, str_lower(arena, key), *child);
        if (str_take_prefix(&key, STR("_col")) && setting_parse_long(key, &position) &&
            (uint64_t)position < width && !members.by_position[position])
            members.by_position[position] = *child;
    }
    return members;
}

static const JsonNode *member(const Members *members, Name name, uint32_t position)
{
    const JsonNode *found = map_get_name(&members->by_name, name);
    return found ? found : members->by_position[position];
}

static Value from_text(const JsonReader *reader, const Type *type, Str text)
{
    const JsonTable *table = reader->table;
    if (type->kind == TYPE_BINARY)
        return value_string(table->binary_as_base64 ? base64_or_plain(reader->arena, text) : text);
    if (type->kind == TYPE_TIMESTAMP && table->timestamp_formats)
        return timestamp_formats_parse(table->timestamp_formats, reader->arena, text);
    return value_parse(type, text, table->layout->zone);
}

static bool is_truth(Str text)
{
    static const char *const FALSEHOODS[] = {"false", "off", "no", "0", ""};
    for (size_t i = 0; i < COUNT_OF(FALSEHOODS); i++)
        if (str_equal_nocase(text, str_from(FALSEHOODS[i])))
            return false;
    return true;
}

static Value read_primitive(const JsonReader *reader, const Type *type, const JsonNode *json)
{
    Buf nested = buf_new(reader->arena);
    bool is_reprinted =
        json->kind >= NODE_ARRAY || (json->kind == NODE_REAL && type->storage == STORAGE_STRING);
    if (is_reprinted)
        json_tree_print(&nested, json);
    Str text = is_reprinted ? buf_view(&nested) : json->text;
    if (type->kind == TYPE_BOOLEAN)
        return value_boolean(is_truth(text));
    if (type->kind == TYPE_BINARY && json->kind != NODE_STRING)
        return value_string(text);
    Value value = from_text(reader, type, text);
    if (value.is_null && type_is_numeric(type) && type->kind != TYPE_DECIMAL)
        file_fail(reader->read, "`%.*s` is no %s", STR_ARG(text), type_kind_name(type->kind));
    return value;
}

static Value read_value(const JsonReader *reader, const Type *type, const JsonNode *json)
{
    Arena *arena = reader->arena;
    if (!json || json->kind == NODE_NULL)
        return NULL_VALUE;
    if (type_is_primitive(type))
        return read_primitive(reader, type, json);
    guard_check_depth(arena->guard);
    VEC(Value) items = {0};
    if (type->kind == TYPE_UNION ||
        json->kind != (type->kind == TYPE_ARRAY ? NODE_ARRAY : NODE_OBJECT)) {
        file_fail(reader->read, "a JSON value does not have the shape of %s",
                  type_name(arena, type));
        return NULL_VALUE;
    }
    Members members =
        type->kind == TYPE_STRUCT ? members_of(arena, json, type->field_count) : (Members){0};
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->field_count; i++)
        vec_push(
            arena, &items,
            read_value(reader, type->fields[i].type, member(&members, type->fields[i].name, i)));
    for (uint32_t i = 0; type->kind != TYPE_STRUCT && i < json->children.count; i++) {
        const JsonNode *child = json->children.items[i];
        if (type->kind == TYPE_MAP)
            vec_push(arena, &items, from_text(reader, type_key(type), child->key));
        vec_push(arena, &items,
                 read_value(reader, type->fields[type->field_count - 1].type, child));
    }
    return value_list(items.items, items.count);
}

static void parse(void *state, FileRead *read, Arena *arena, const Str *lines, size_t rows,
                  Vector *columns)
{
    static const JsonNode EMPTY = {.kind = NODE_OBJECT};
    JsonReader reader = {state, read, arena};
    bool takes_blanks = flag_or(
        serde_property(read->layout->table, read->layout->storage, "text.null.empty.line"), false);
    for (size_t row = 0; row < rows; row++) {
        const JsonNode *object =
            takes_blanks && !lines[row].length ? &EMPTY : json_tree_parse(arena, lines[row]);
        if (!object || object->kind != NODE_OBJECT) {
            file_fail(read, "a line is not a JSON object: %.*s",
                      STR_ARG(utf8_prefix(lines[row], 80)));
            return;
        }
        Members members = members_of(arena, object, read->layout->columns.count);
        for (uint32_t i = 0; i < read->count; i++) {
            const TableColumn *column = &read->layout->columns.items[read->positions[i]];
            vector_set(arena, &columns[i], column->type->storage, rows, row,
                       read_value(&reader, column->type,
                                  member(&members, column->name, read->positions[i])));
        }
    }
}

typedef struct JsonWriter {
    const JsonTable *table;
    Buf *out;
    Arena *scratch;
} JsonWriter;

static void print_string(const JsonWriter *writer, Str text)
{
    json_append(writer->out, json_owned(writer->scratch, json_text(writer->scratch, text)), 0);
}

static void print_primitive(const JsonWriter *writer, const Type *type, Value value, bool is_key)
{
    Buf text = buf_new(writer->scratch);
    if (type->kind == TYPE_BINARY && writer->table->binary_as_base64)
        base64_append(&text, value.string);
    else
        value_print(&text, type, value, writer->table->layout->zone);
    bool is_finite = !type_is_floating(type) || __builtin_isfinite(value.real);
    if (!is_key && is_finite && (type_is_numeric(type) || type->kind == TYPE_BOOLEAN))
        buf_str(writer->out, buf_view(&text));
    else
        print_string(writer, buf_view(&text));
}

static void print_value(const JsonWriter *writer, const Type *type, Value value)
{
    Buf *out = writer->out;
    guard_check_depth(writer->scratch->guard);
    if (value.is_null) {
        buf_text(out, "null");
        return;
    }
    if (type_is_primitive(type)) {
        print_primitive(writer, type, value, false);
        return;
    }
    bool has_pairs = type->kind == TYPE_MAP || type->kind == TYPE_UNION;
    buf_char(out, type->kind == TYPE_ARRAY ? '[' : '{');
    for (size_t i = 0; i < value.list.count; i += 1 + has_pairs) {
        const Value *item = &value.list.items[i];
        buf_repeat(out, ',', i > 0);
        size_t field =
            type->kind == TYPE_UNION ? (size_t)item->integer : (i + has_pairs) % type->field_count;
        if (type->kind == TYPE_STRUCT)
            print_string(writer, name_str(type->fields[i].name));
        else if (has_pairs)
            print_primitive(writer, type->kind == TYPE_MAP ? type_key(type) : T_INT, *item, true);
        buf_repeat(out, ':', type->kind != TYPE_ARRAY);
        print_value(writer, type->fields[field].type, item[has_pairs]);
    }
    buf_char(out, type->kind == TYPE_ARRAY ? ']' : '}');
}

static const char *print(void *state, Buf *out, Arena *scratch, const Value *row)
{
    JsonWriter writer = {state, out, scratch};
    TableColumns columns = writer.table->layout->columns;
    for (uint32_t i = 0; i < columns.count; i++) {
        buf_char(out, i ? ',' : '{');
        print_string(&writer, name_str(columns.items[i].name));
        buf_char(out, ':');
        print_value(&writer, columns.items[i].type, row[i]);
    }
    buf_char(out, '}');
    return NULL;
}

const LineCodec json_codec = {prepare, parse, print, NULL, NULL};
