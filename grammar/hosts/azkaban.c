/* Azkaban's jobs: Java properties in .job files, YAML in .flow files. A `command` is a line for the
 * shell, and a `hive.query` is HiveQL; both may be numbered, as in command.1. */
#include "grammar/hosts/hosts.h"

static size_t skip_blanks(Str text, size_t at)
{
    while (char_at(text, at) == ' ' || char_at(text, at) == '\t')
        at++;
    return at;
}

/* Returns where the value ends. */
static size_t read_property(Derived *value, size_t at)
{
    static const char LETTERS[] = "ntr", MEANINGS[] = "\n\t\r";
    Str text = value->origin_text;
    while (at < text.length && text.data[at] != '\n') {
        char next = char_at(text, at + 1);
        const char *letter = next ? strchr(LETTERS, next) : NULL;
        size_t end = at + 1 + (text.data[at] == '\\' && next);
        if (end == at + 1) {
            derived_copy(value, at, end);
        } else if (next == '\n' || next == '\r') {
            end = skip_blanks(text, end + text_at(text, at + 1, "\r\n"));
        } else {
            derived_replace(value, at, end,
                            (Str){letter ? &MEANINGS[letter - LETTERS] : text.data + at + 1, 1});
        }
        at = end;
    }
    return at;
}

/* The value goes on over the lines that are indented more than its key. */
static size_t read_scalar(Derived *value, size_t at, size_t key_indent)
{
    Str text = value->origin_text;
    bool keeps_lines = char_at(text, at) == '|';
    size_t end = find_from(text, at, "\n");
    if (keeps_lines || char_at(text, at) == '>')
        at = end;
    for (size_t first; end < text.length; end = find_from(text, first, "\n")) {
        first = skip_blanks(text, end + 1);
        if (first - end - 1 <= key_indent && !strchr("\r\n", char_at(text, first)))
            break;
    }
    Str scalar = str_trim(str_slice(text, at, end));
    size_t start = (size_t)(scalar.data - text.data), stop = start + scalar.length;
    char quote = char_at(scalar, 0);
    bool is_quoted =
        (quote == '"' || quote == '\'') && scalar.length > 1 && text.data[stop - 1] == quote;
    for (at = start + is_quoted; at < stop - is_quoted; at++) {
        at += is_quoted && text.data[at] == (quote == '"' ? '\\' : '\'') && at + 2 < stop &&
              strchr(quote == '"' ? "\"\\" : "'", text.data[at + 1]);
        if (text.data[at] == '\n' && !keeps_lines)
            derived_replace(value, at, at + 1, STR(" "));
        else
            derived_copy(value, at, at + 1);
    }
    return end;
}

void read_azkaban(Ctx *cx, SourceId source, ScriptUnits *units)
{
    Str text = source_get(&cx->sources, source)->text;
    Derived query = derived_new(&cx->sources, cx->script_arena, source);
    for (size_t line = 0; line < text.length; line = find_from(text, line, "\n") + 1) {
        size_t key = skip_blanks(text, line), at = key;
        while (is_word_character(char_at(text, at)) || char_at(text, at) == '.')
            at++;
        Str name = str_slice(text, key, at);
        while (name.length && strchr(".0123456789", name.data[name.length - 1]))
            name.length--;
        at = skip_blanks(text, at);
        bool is_query = str_equal(name, STR("hive.query"));
        if ((!is_query && !str_equal(name, STR("command"))) ||
            (char_at(text, at) != '=' && char_at(text, at) != ':'))
            continue;

        Derived command = derived_new(&cx->sources, cx->script_arena, source),
                *value = is_query ? &query : &command;
        line = text.data[at] == '=' ? read_property(value, skip_blanks(text, at + 1))
                                    : read_scalar(value, skip_blanks(text, at + 1), key - line);
        derived_replace(value, line, line, STR("\n"));
        if (!is_query)
            read_shell(cx, derived_finish(&command).source, units);
    }
    if (query.text.length)
        vec_push(cx->script_arena, units, (ScriptUnit){.source = derived_finish(&query).source});
}
