/*   0: jdbc:hive2://host> SHOW CREATE TABLE t;
 *   +--------------------+
 *   |   createtab_stmt   |
 *   +--------------------+
 *   | CREATE TABLE `t`(  |
 *   |   `a` int)         |
 *   +--------------------+
 *   2 rows selected (0.1 seconds) */
#include "backends/session/pasted.h"

#define HEADER "createtab_stmt"

Str pasted_take_line(Str *text)
{
    const char *end = memchr(text->data, '\n', text->length);
    Str line = {text->data, end ? (size_t)(end - text->data) : text->length};
    *text = str_slice(*text, line.length + (end != NULL), text->length);
    line.length -= str_ends_with(line, STR("\r"));
    return line;
}

bool pasted_is_rule(Str line)
{
    line = str_trim(line);
    for (size_t i = 0; i < line.length; i++)
        if (line.data[i] != '+' && line.data[i] != '-')
            return false;
    return str_starts_with(line, STR("+--")) && str_ends_with(line, STR("+"));
}

bool pasted_unframe(Str *line)
{
    Str inside = str_trim(*line);
    if (inside.length < 2 || !str_ends_with(inside, STR("|")) ||
        !str_take_prefix(&inside, STR("|")))
        return false;
    inside.length--;
    str_take_prefix(&inside, STR(" "));
    *line = inside;
    return true;
}

bool pasted_is_chatter(Str line)
{
    static const char *const STARTS[] = {"Time taken: ", "INFO  : ", "WARN  : ", "No rows ",
                                         ". . . .",      "hive> ",   "beeline> "};
    static const char *const AFTER_NUMBER[] = {": jdbc:", " rows selected", " row selected"};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (str_starts_with(line, str_from(STARTS[i])))
            return true;
    size_t digits = 0;
    while (digits < line.length && line.data[digits] && strchr("0123456789,", line.data[digits]))
        digits++;
    for (size_t i = 0; digits && i < COUNT_OF(AFTER_NUMBER); i++)
        if (str_starts_with(str_slice(line, digits, line.length), str_from(AFTER_NUMBER[i])))
            return true;
    return str_equal(line, STR("OK"));
}

static void blank(Str part)
{
    memset((char *)part.data, ' ', part.length);
}

/* Whether a frame's top is next: a rule, the header, a rule. */
static bool begins_frame(Str rest)
{
    Str top = pasted_take_line(&rest), header = pasted_take_line(&rest);
    return pasted_is_rule(top) && pasted_unframe(&header) &&
           str_equal(str_trim(header), STR(HEADER)) && pasted_is_rule(pasted_take_line(&rest));
}

static void unframe(Str *rest)
{
    for (int i = 0; i < 3; i++)
        blank(pasted_take_line(rest));
    while (rest->length) {
        Str line = pasted_take_line(rest), inside = line;
        if (pasted_is_rule(line)) {
            blank(line);
            *(char *)line.data = ';';
            return;
        }
        if (pasted_unframe(&inside)) {
            blank(str_slice(line, 0, (size_t)(inside.data - line.data)));
            blank((Str){inside.data + inside.length, 1});
            /* Hive 4 adds constraints so, but does not end the statement before. */
            if (str_starts_with(inside, STR("ALTER TABLE ")))
                *(char *)line.data = ';';
        }
    }
}

Str pasted_to_script(Arena *arena, Str text)
{
    if (!text.length || !memmem(text.data, text.length, HEADER, strlen(HEADER)))
        return text;
    Str copy = str_copy(arena, text), rest = copy;
    bool has_frame = false;
    str_take_prefix(&rest, STR("\xEF\xBB\xBF"));
    while (rest.length) {
        if (begins_frame(rest)) {
            has_frame = true;
            unframe(&rest);
            continue;
        }
        Str line = pasted_take_line(&rest);
        if (pasted_is_chatter(line))
            blank(line);
    }
    return has_frame ? copy : text;
}
