/* Primitives as Hive prints them, and nested values as JSON. */
#include "backends/test/cell.h"

#include "analyzer/functions/json_tree.h"
#include "analyzer/types/calendar.h"
#include "analyzer/types/decimal.h"
#include "ast/base/utf8.h"

/* Hive's own reading is forgiving: it would cut 1.5 to 1, and turn a typing error into NULL. */
static bool read_primitive(const Type *type, Str text, const Zone *zone, Value *value)
{
    if (type->storage == STORAGE_STRING) {
        *value = value_parse(type, text, zone);
        return type->kind == TYPE_CHAR ? utf8_length(str_trim(text)) <= type->length
                                       : value->string.length == text.length;
    }
    text = str_trim(text);
    Scanner scanner = scanner_on(text);
    Decimal number;
    Int128 time;
    *value = value_parse(type, text, zone);
    if (type_is_integer(type) || type->kind == TYPE_DECIMAL)
        return !value->is_null && decimal_parse(text, &number) && number.scale <= type->scale;
    if (type->kind == TYPE_DATE || type->kind == TYPE_TIMESTAMP) {
        if (!timestamp_scan(&scanner, HIVE_4, &time) || !scan_done(&scanner))
            return false;
        *value = type->kind == TYPE_DATE ? value_integer(timestamp_days(time)) : value_wide(time);
        return type->kind == TYPE_TIMESTAMP || timestamp_of_days(value->integer) == time;
    }
    return !value->is_null;
}

static bool read_json(Arena *arena, const Type *type, const JsonNode *node, const Zone *zone,
                      Value *value)
{
    *value = NULL_VALUE;
    if (node->kind == NODE_NULL)
        return true;
    if (type_is_primitive(type))
        return node->kind < NODE_ARRAY && read_primitive(type, node->text, zone, value);
    bool is_struct = type->kind == TYPE_STRUCT, has_keys = !is_struct && type->kind != TYPE_ARRAY;
    size_t count = is_struct ? type->field_count : (size_t)node->children.count << has_keys;
    Value *items = ARENA_ARRAY(arena, Value, count);
    for (size_t i = 0; i < count; i++)
        items[i] = NULL_VALUE;
    *value = value_list(items, count);
    bool fits = node->kind == (type->kind == TYPE_ARRAY ? NODE_ARRAY : NODE_OBJECT) &&
                (type->kind != TYPE_UNION || count == 2);
    for (size_t i = 0; fits && i < node->children.count; i++) {
        const JsonNode *child = node->children.items[i];
        int64_t at = is_struct ? type_field_index(type, name_make(arena, child->key))
                               : (int64_t)(i << has_keys) + has_keys;
        if (has_keys)
            fits = read_primitive(value_item_type(type, value->list, 2 * i), child->key, zone,
                                  &items[2 * i]) &&
                   (type->kind != TYPE_UNION || (uint64_t)items[0].integer < type->field_count);
        fits = fits && at >= 0 &&
               read_json(arena, value_item_type(type, value->list, (size_t)at), child, zone,
                         &items[at]);
    }
    return fits;
}

bool cell_value(Arena *arena, const Type *type, Str cell, const Zone *zone, Value *value)
{
    *value = NULL_VALUE;
    if (!cell.data || (!cell.length && type->storage != STORAGE_STRING))
        return true;
    if (type_is_primitive(type))
        return read_primitive(type, cell, zone, value);
    const JsonNode *node = json_tree_parse(arena, cell);
    return node && read_json(arena, type, node, zone, value);
}

const char *cell_advice(const Type *type)
{
    return type_is_integer(type) ? "write a whole number that fits, in plain digits"
           : type_is_numeric(type)
               ? "write a number that fits, with a point and no separators or signs of currency"
           : type->kind == TYPE_DATE    ? "write it as 2024-01-31"
           : type_is_datetime(type)     ? "write it as 2024-01-31 12:00:00"
           : type->kind == TYPE_BOOLEAN ? "write true or false"
           : type_is_text(type)         ? "it is too long"
           : type_is_primitive(type)    ? "write it as Hive prints it"
                                        : "write it as JSON, with every key in quotes";
}
