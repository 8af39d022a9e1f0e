/* Jinja, as Airflow and dbt use it. An expression becomes a variable, a loop runs once, and of an
 * `if` the first branch is taken. */
#include <ctype.h>

#include "ast/base/map.h"
#include "grammar/template.h"

typedef struct Block {
    bool is_kept;  /* the text that is being read now */
    bool was_kept; /* an earlier branch was, or the whole block lies in dropped text */
} Block;

typedef struct Jinja {
    Ctx *cx;
    Derived out;
    VEC(Block) open;
    Map constants; /* {% set name = 'text' %}: a Str, or NULL once it is anything else */
} Jinja;

static bool is_one_of(Str word, const char *words)
{
    for (size_t at = 0, length; words[at]; at += length + (words[at + length] == ' ')) {
        length = strcspn(words + at, " ");
        if (str_equal(word, (Str){words + at, length}))
            return true;
    }
    return false;
}

static bool contains(Str text, const char *wanted)
{
    return find_from(text, 0, wanted) < text.length;
}

/* Takes a quoted string from the start of the text, after any spaces or comma. */
static bool take_string(Str *text, Str *value)
{
    Str rest = str_trim(*text);
    if (char_at(rest, 0) == ',')
        rest = str_trim(str_slice(rest, 1, rest.length));
    char quote[2] = {char_at(rest, 0), 0};
    size_t end = quote[0] == '\'' || quote[0] == '"' ? find_from(rest, 1, quote) : rest.length;
    if (end == rest.length)
        return false;
    *value = str_slice(rest, 1, end);
    *text = str_slice(rest, end + 1, rest.length);
    return true;
}

/* The loop runs once, so a separator that depends on it is left out. */
static bool is_false_in_one_round(Str condition)
{
    return contains(condition, "not loop.last") || contains(condition, "not loop.first");
}

static Str render(Jinja *j, Str expression)
{
    Arena *arena = j->cx->arena;
    Str function = word_at(expression, 0), first, second;
    Str rest = str_trim(str_slice(expression, function.length, expression.length));
    const Str *constant = map_get(&j->constants, expression);
    if (constant)
        return *constant;
    if (is_false_in_one_round(expression))
        return STR("");
    if (char_at(rest, 0) != '(')
        return variable_for(arena, expression);
    if (str_equal(function, STR("config")))
        return STR("");
    rest = str_slice(rest, 1, rest.length);
    if (!take_string(&rest, &first))
        return variable_for(arena, expression);
    bool has_second = take_string(&rest, &second), is_whole = str_equal(str_trim(rest), STR(")"));
    if (str_equal(function, STR("ref")) && is_whole)
        return str_format(arena, "`%.*s`", STR_ARG(has_second ? second : first));
    if (str_equal(function, STR("source")) && has_second && is_whole)
        return str_format(arena, "`%.*s`.`%.*s`", STR_ARG(first), STR_ARG(second));
    return variable_for(arena, str_equal(function, STR("var")) && is_whole ? first : expression);
}

static bool is_kept(const Jinja *j)
{
    return !j->open.count || j->open.items[j->open.count - 1].is_kept;
}

static void assign(Jinja *j, Str assignment)
{
    Str name = word_at(assignment, 0), *value = NEW(j->cx, Str);
    Str rest = str_slice(assignment, find_from(assignment, 0, "=") + 1, assignment.length);
    bool is_constant = !j->open.count && take_string(&rest, value) && !str_trim(rest).length;
    map_put(j->cx->arena, &j->constants, name, is_constant ? value : NULL);
}

static void follow_tag(Jinja *j, Str tag)
{
    Str word = word_at(tag, 0);
    Block *block = j->open.count ? &j->open.items[j->open.count - 1] : NULL;
    if (str_starts_with(word, STR("end"))) {
        j->open.count -= block != NULL;
    } else if (is_one_of(word, "else elif")) {
        if (block)
            *block = (Block){!block->was_kept, true};
    } else if (str_equal(word, STR("set")) && contains(tag, "=")) {
        assign(j, str_trim(str_slice(tag, word.length, tag.length)));
    } else if (is_one_of(word, "if for raw block with filter autoescape snapshot")) {
        bool keeps = is_kept(j) && !(str_equal(word, STR("if")) && is_false_in_one_round(tag));
        vec_push(j->cx->arena, &j->open, (Block){keeps, keeps || !is_kept(j)});
    } else if (is_one_of(word, "set macro call test docs materialization")) {
        vec_push(j->cx->arena, &j->open, (Block){false, true});
    }
}

/* Without the marks that control white space. */
static Str tag_content(Str text, size_t start, size_t end)
{
    start += start < end && (text.data[start] == '-' || text.data[start] == '+');
    end -= start < end && text.data[end - 1] == '-';
    return str_trim(str_slice(text, start, end));
}

/* Arrays such as '{{1,2},{3}}' and patterns such as '{%' are no tags. */
static bool starts_tag(Str text, size_t at)
{
    char kind = char_at(text, at + 1);
    if ((kind != '{' && kind != '%' && kind != '#') ||
        (at > 0 && text.data[at - 1] == '$' && kind != '{'))
        return false;
    size_t first = at + 2 + (char_at(text, at + 2) == '-');
    bool is_spaced = isspace((unsigned char)char_at(text, first));
    if (kind == '%' && !is_spaced)
        return is_one_of(word_at(text, first), "if else elif endif for endfor set macro endmacro");
    return is_spaced || kind == '#' || isalpha((unsigned char)char_at(text, first)) ||
           char_at(text, first) == '_';
}

SourceId read_jinja(Ctx *cx, SourceId source)
{
    static const char OPENERS[] = "{%#", CLOSERS[][3] = {"}}", "%}", "#}"};
    Jinja j = {.cx = cx, .out = derived_new(&cx->sources, cx->script_arena, source)};
    Str text = j.out.origin_text;
    bool is_unclosed[COUNT_OF(CLOSERS)] = {false};
    size_t done = 0;
    for (size_t at = 0; (at = find_from(text, at, "{")) < text.length; at++) {
        if (!starts_tag(text, at))
            continue;
        size_t kind = (size_t)(strchr(OPENERS, text.data[at + 1]) - OPENERS);
        size_t close = is_unclosed[kind] ? text.length : find_from(text, at + 2, CLOSERS[kind]);
        is_unclosed[kind] = close == text.length;
        if (is_unclosed[kind])
            continue;
        Str content = tag_content(text, at + 2, close);
        if (is_kept(&j)) {
            derived_copy(&j.out, done, at);
            if (OPENERS[kind] == '{')
                derived_replace(&j.out, at, close + 2, render(&j, content));
        }
        if (OPENERS[kind] == '%')
            follow_tag(&j, content);
        done = close + 2;
        at = close + 1;
    }
    if (!done)
        return source;
    derived_copy(&j.out, done, text.length);
    return derived_finish(&j.out).source;
}
