/* A recursive-descent reader of JSON, and its printer. */
#include "analyzer/functions/json_tree.h"

#include "analyzer/types/number_text.h"
#include "analyzer/types/value_text.h"
#include "ast/base/limits.h"
#include "ast/base/map.h"
#include "ast/base/scanner.h"
#include "ast/base/utf8.h"

/* After the backslash. Half of a surrogate pair becomes a question mark, as in Java. */
static bool read_escape(Scanner *s, Buf *out)
{
    static const char letters[] = "btnfr", meanings[] = "\b\t\n\f\r";
    uint32_t unit;
    if (scan_done(s))
        return false;
    if (!scan_char(s, 'u')) {
        const char *known = memchr(letters, *s->at, sizeof letters - 1);
        buf_char(out, known ? meanings[known - letters] : *s->at);
        s->at++;
        return true;
    }
    if (!scan_utf16_escape(s, &unit))
        return false;
    utf8_append(out, is_surrogate(unit) ? '?' : unit);
    return true;
}

/* After the opening quote. */
static bool read_string(Arena *arena, Scanner *s, Str *text)
{
    Buf out = buf_new(arena);
    for (;;) {
        const char *start = s->at;
        while (!scan_done(s) && *s->at != '"' && *s->at != '\\')
            s->at++;
        *text = (Str){start, (size_t)(s->at - start)};
        if (!out.length && scan_char(s, '"'))
            return true;
        buf_str(&out, *text);
        *text = buf_view(&out);
        if (!scan_char(s, '\\'))
            return scan_char(s, '"');
        if (!read_escape(s, &out))
            return false;
    }
}

static bool read_number(Scanner *s, JsonNode *node)
{
    scan_char(s, '-');
    Str whole = scan_digits(s);
    const char *whole_end = s->at;
    if (!whole.length || (whole.length > 1 && whole.data[0] == '0') ||
        (scan_char(s, '.') && !scan_digits(s).length))
        return false;
    if (scan_word(s, STR("e")) && (scan_minus(s), !scan_digits(s).length))
        return false;
    node->kind = s->at == whole_end ? NODE_INTEGER : NODE_REAL;
    return true;
}

static bool read_word(Scanner *s, Str word)
{
    return str_starts_with(scan_rest(s), word) && scan_word(s, word);
}

static JsonNode *read_value(Arena *arena, Scanner *s, int depth);

static bool read_children(Arena *arena, Scanner *s, JsonNode *node, int depth)
{
    char close = node->kind == NODE_ARRAY ? ']' : '}';
    if (scan_symbol(s, close))
        return true;
    do {
        Str key = {0};
        if (node->kind == NODE_OBJECT &&
            !(scan_symbol(s, '"') && read_string(arena, s, &key) && scan_symbol(s, ':')))
            return false;
        JsonNode *child = read_value(arena, s, depth + 1);
        if (!child)
            return false;
        child->key = key;
        vec_push(arena, &node->children, child);
    } while (scan_symbol(s, ','));
    return scan_symbol(s, close);
}

static JsonNode *read_value(Arena *arena, Scanner *s, int depth)
{
    JsonNode *node = ARENA_NEW(arena, JsonNode);
    if (scan_symbol(s, '"')) {
        node->kind = NODE_STRING;
        return read_string(arena, s, &node->text) ? node : NULL;
    }
    if (scan_peek(s) == '[' || scan_peek(s) == '{') {
        node->kind = *s->at++ == '[' ? NODE_ARRAY : NODE_OBJECT;
        return depth < LIMIT_JSON_DEPTH && read_children(arena, s, node, depth) ? node : NULL;
    }
    const char *start = s->at;
    if (read_word(s, STR("true")) || read_word(s, STR("false")))
        node->kind = NODE_BOOLEAN;
    else if (!read_word(s, STR("null")) && !read_number(s, node))
        return NULL;
    node->text = (Str){start, (size_t)(s->at - start)};
    return node;
}

const JsonNode *json_tree_parse(Arena *arena, Str text)
{
    Scanner s = scanner_on(text);
    return read_value(arena, &s, 0);
}

const JsonNode *json_tree_member(const JsonNode *object, Str key)
{
    for (uint32_t i = object->kind == NODE_OBJECT ? object->children.count : 0; i; i--)
        if (str_equal(object->children.items[i - 1]->key, key))
            return object->children.items[i - 1];
    return NULL;
}

/* A repeated key keeps its first place and its last value. */
static void print_object(Buf *out, const JsonNode *object)
{
    Map members = {0};
    VEC_FOREACH (child, object->children)
        map_put(out->arena, &members, (*child)->key, *child);
    VEC_FOREACH (member, members.entries) {
        buf_text(out, member == members.entries.items ? "" : ",");
        value_print_json(out, T_STRING, value_string(member->key), NULL);
        buf_char(out, ':');
        json_tree_print(out, member->value);
    }
}

void json_tree_print(Buf *out, const JsonNode *node)
{
    double real;
    if (node->kind == NODE_STRING) {
        value_print_json(out, T_STRING, value_string(node->text), NULL);
    } else if (node->kind == NODE_REAL && real_parse(node->text, false, &real)) {
        real_print(out, real, false);
    } else if (node->kind == NODE_OBJECT) {
        buf_char(out, '{');
        print_object(out, node);
        buf_char(out, '}');
    } else if (node->kind == NODE_ARRAY) {
        buf_char(out, '[');
        for (uint32_t i = 0; i < node->children.count; i++) {
            buf_text(out, i ? "," : "");
            json_tree_print(out, node->children.items[i]);
        }
        buf_char(out, ']');
    } else {
        buf_str(out, node->text);
    }
}
