/* RegexSerDe: each group of input.regex is a column, and a line that does not match is all NULL.
 * Only the SerDe in Hive's contrib package writes, through output.format.string. */
#include <stdlib.h>

#include "analyzer/catalog/formats.h"
#include "analyzer/functions/regex.h"
#include "ast/base/utf8.h"
#include "backends/storage/line_codec.h"

typedef struct RegexTable {
    const FileLayout *layout;
    Regex *regex; /* NULL without input.regex */
    Str output_format;
} RegexTable;

static void *prepare(Arena *arena, const FileLayout *layout, const char **error)
{
    RegexTable *table = ARENA_NEW(arena, RegexTable);
    table->layout = layout;
    table->output_format = serde_property(layout->table, layout->storage, "output.format.string");
    Str pattern = serde_property(layout->table, layout->storage, "input.regex");
    Str any_case = serde_property(layout->table, layout->storage, "input.regex.case.insensitive");
    if (!pattern.data)
        return table;
    table->regex = regex_new(arena);
    const char *fault = regex_compile(
        table->regex, arena,
        str_format(arena, "(?s%s)%.*s", flag_or(any_case, false) ? "i" : "", STR_ARG(pattern)));
    if (fault)
        *error = fault;
    return table;
}

static void parse(void *state, FileRead *read, Arena *arena, const Str *lines, size_t rows,
                  Vector *columns)
{
    const RegexTable *table = state;
    const FileLayout *layout = table->layout;
    uint32_t groups = table->regex ? regex_group_count(table->regex) : 0;
    if (!table->regex ||
        (groups != layout->columns.count && serde_kind(layout->storage->serde) == SERDE_REGEX))
        file_fail(read, "input.regex has %u groups for %u columns", groups, layout->columns.count);
    for (size_t row = 0; row < rows && !read->error; row++) {
        RegexResult result = regex_match_whole(table->regex, utf8_repair(arena, lines[row]));
        if (result == REGEX_GAVE_UP)
            file_fail(read, "input.regex takes too long on a line");
        for (uint32_t i = 0; i < read->count; i++) {
            uint32_t position = read->positions[i];
            const Type *type = layout->columns.items[position].type;
            Str text = result == REGEX_MATCH && position < groups
                           ? regex_group(table->regex, position + 1)
                           : (Str){0};
            Value value = !text.data ? NULL_VALUE
                          : type->kind == TYPE_BOOLEAN
                              ? value_boolean(str_equal_nocase(text, STR("true")))
                              : value_parse(type, text, layout->zone);
            vector_set(arena, &columns[i], type->storage, rows, row, value);
        }
    }
}

/* Knows %s, %2$s and %%. */
static const char *print(void *state, Buf *out, Arena *scratch, const Value *row)
{
    const RegexTable *table = state;
    TableColumns columns = table->layout->columns;
    if (!table->output_format.data || serde_kind(table->layout->storage->serde) == SERDE_REGEX)
        return "its RegexSerDe can only read";
    size_t next = 0;
    for (const char *at = str_copy(scratch, table->output_format).data; *at; at++) {
        if (*at != '%' || *++at == '%') {
            buf_char(out, *at);
            continue;
        }
        size_t digits = strspn(at, "0123456789");
        size_t column = digits && at[digits] == '$' ? strtoul(at, NULL, 10) - 1 : next++;
        at += digits && at[digits] == '$' ? digits + 1 : 0;
        if (*at != 's' || column >= columns.count)
            return "hqlc knows only %s and %N$s in output.format.string";
        Str text =
            value_as_text(scratch, columns.items[column].type, row[column], table->layout->zone);
        buf_str(out, text.data ? text : STR("null"));
    }
    return NULL;
}

const LineCodec regex_codec = {prepare, parse, print, NULL, NULL};
