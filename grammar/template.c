/* The variables that schedulers and scripts fill in by search and replace: ###X###, {x}, $x, %(x)s,
 * #{x}, $[x], @x@, #x#, <x> and :x. */
#include "grammar/template.h"

#include <ctype.h>

enum { LONGEST_VARIABLE = 200 };

Str variable_for(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    buf_text(&out, "${");
    for (size_t i = 0; i < text.length && out.length < LONGEST_VARIABLE; i++) {
        char c = text.data[i];
        bool starts_comment = c == '-' && out.data[out.length - 1] == '-';
        if (is_word_character(c) || (c && strchr(".:,+-()[]|", c) && !starts_comment))
            buf_char(&out, c);
    }
    buf_text(&out, out.length == 2 ? "_}" : "}");
    return buf_view(&out);
}

typedef struct Variable {
    Str name;
    size_t end;
    bool is_distinctive; /* no string holds it by chance */
} Variable;

static bool enclosed(Str text, size_t at, const char *open, const char *close,
                     const char *punctuation, Variable *variable)
{
    if (!text_at(text, at, open))
        return false;
    size_t start = at + strlen(open), end = start;
    while (end < text.length && end - start < LONGEST_VARIABLE &&
           (is_word_character(text.data[end]) ||
            (text.data[end] && strchr(punctuation, text.data[end]))))
        end++;
    *variable = (Variable){str_slice(text, start, end), end + strlen(close), true};
    return text_at(text, end, close);
}

/* Some schedulers put calls in Hive's braces, with quotes that would end the string around them:
 * '${day.format('yyyy')}'. Only those need rewriting. */
static bool match_hive_variable(Str text, size_t at, Variable *variable)
{
    size_t end = at + 2, quotes = 0;
    for (; end < text.length && end - at < LONGEST_VARIABLE && !strchr("}\n", text.data[end]);
         end++)
        quotes += text.data[end] == '\'' || text.data[end] == '"';
    bool is_closed = char_at(text, end) == '}';
    bool is_call = is_closed && quotes && quotes % 2 == 0 && text.data[end - 1] == ')';
    *variable = (Variable){str_slice(text, at + 2, end),
                           is_call || (is_closed && !quotes) ? end + 1 : at + 2, true};
    return is_call;
}

/* Whether the token before that place is one of the symbols, or of the words between spaces. */
static bool follows(Str text, size_t at, const char *symbols, const char *words)
{
    while (at && isspace((unsigned char)text.data[at - 1]))
        at--;
    for (const char *word = words; *word; word += *word == ' ') {
        size_t length = strcspn(word, " ");
        if (at >= length &&
            str_equal_nocase(str_slice(text, at - length, at), (Str){word, length}) &&
            (at == length || !is_word_character(text.data[at - length - 1])))
            return true;
        word += length;
    }
    return at && text.data[at - 1] && strchr(symbols, text.data[at - 1]);
}

/* A bound parameter stands where an operand does; the colon of a struct's field follows a name. */
static bool match_parameter(Str text, size_t at, Variable *variable)
{
    Str name = word_at(text, at + 1);
    *variable = (Variable){name, at + 1 + name.length, false};
    return isalpha((unsigned char)char_at(name, 0)) &&
           follows(text, at, "=<>(,+", "and between like limit in");
}

static bool match_variable(Str text, size_t at, Variable *variable)
{
    switch (text.data[at]) {
    case ':':
        return match_parameter(text, at, variable);
    case '<': /* for the reader to fill in */
        return enclosed(text, at, "<", ">", "-", variable) &&
               isalpha((unsigned char)char_at(variable->name, 0)) &&
               follows(text, at, ".=", "from join table view exists use database into");
    case '@':
    case '#':
        if (enclosed(text, at, "###", "###", ".-:", variable) ||
            enclosed(text, at, "#{", "}", ".-", variable))
            return is_word_character(char_at(variable->name, 0));
        if (!(enclosed(text, at, "@", "@", ".", variable) ||
              enclosed(text, at, "#", "#", ".", variable)) ||
            !isalpha((unsigned char)char_at(variable->name, 0)))
            return false;
        break;
    case '%':
        return enclosed(text, at, "%(", ")s", ".", variable) ||
               enclosed(text, at, "%(", ")d", ".", variable);
    case '{':
        if (!enclosed(text, at, "{", "}", ".[]", variable))
            return false;
        break;
    default:
        if (text_at(text, at, "${"))
            return match_hive_variable(text, at, variable);
        if (enclosed(text, at, "$[", "]", "-+:/*(), ", variable) && variable->name.length > 3)
            return isalpha((unsigned char)variable->name.data[0]);
        variable->name = word_at(text, at + 1);
        variable->end = at + 1 + variable->name.length;
        Str step = str_slice(text, at, variable->end + (variable->end < text.length));
        if (!variable->name.length || str_equal_nocase(step, STR("$elem$")) ||
            str_equal_nocase(step, STR("$key$")) || str_equal_nocase(step, STR("$value$")))
            return false;
    }
    variable->is_distinctive = false;
    return true;
}

/* '$1' and '{3}' belong to regular expressions, as does '\p{Alpha}'. */
static bool counts_in_string(Str text, size_t at, const Variable *variable,
                             const TemplateOptions *options)
{
    /* These are common in plain text. */
    if (text.data[at] == ':' || text.data[at] == '<')
        return false;
    if (variable->is_distinctive)
        return true;
    if ((strchr("@#", text.data[at]) && !strchr("'\"", text.data[at - 1])))
        return false;
    if (options->lookup && options->lookup(options->lookup_data, variable->name).data)
        return true;
    bool is_class = at >= 2 && text.data[at - 2] == '\\';
    bool is_whole = strchr("'\"", text.data[at - 1]) &&
                    char_at(text, variable->end) == text.data[at - 1] && text.data[at] == '{' &&
                    variable->name.length;
    return options->guesses && !is_class &&
           (is_whole || isalpha((unsigned char)char_at(variable->name, 0)));
}

static SourceId read_plain_variables(Ctx *cx, SourceId source, bool binds,
                                     const TemplateOptions *options)
{
    static const bool IS_SPECIAL[256] = {
        ['\''] = true, ['"'] = true, ['`'] = true, ['\\'] = true, ['-'] = true,
        ['/'] = true,  ['$'] = true, ['{'] = true, ['#'] = true,  ['%'] = true,
        [';'] = true,  ['@'] = true, [':'] = true, ['<'] = true,  ['?'] = true};
    Derived out = derived_new(&cx->sources, cx->script_arena, source);
    Str text = out.origin_text;
    size_t done = 0;
    char quote = 0;
    for (size_t at = 0; at < text.length; at++) {
        char c = text.data[at];
        Variable variable;
        if (!IS_SPECIAL[(unsigned char)c])
            continue;
        if (c == '\'' || c == '"' || c == '`') {
            quote = (char)(!quote ? c : quote == c ? 0 : quote);
        } else if (c == ';') {
            quote = (char)(strchr("\r\n", char_at(text, at + 1)) ? 0 : quote);
        } else if (c == '\\') {
            at++;
        } else if (c == '-' || c == '/') {
            if (!quote && text_at(text, at, "--"))
                at = find_from(text, at, "\n");
            else if (!quote && text_at(text, at, "/*") &&
                     (at == 0 || isspace((unsigned char)text.data[at - 1])))
                at = find_from(text, at + 2, "*/");
        } else if (c == '?') {
            if (quote || !binds)
                continue;
            derived_copy(&out, done, at);
            done = at + 1;
            derived_replace(&out, at, done, str_format(cx->arena, "${parameter%zu}", at));
        } else if (text_at(text, at, "${") && !match_hive_variable(text, at, &variable)) {
            at = variable.end - 1;
        } else if (match_variable(text, at, &variable) &&
                   (!quote || counts_in_string(text, at, &variable, options))) {
            derived_copy(&out, done, at);
            derived_replace(&out, at, variable.end, variable_for(cx->arena, variable.name));
            done = variable.end;
            at = done - 1;
        } else if (c == '$' && char_at(text, at + 1 + word_at(text, at + 1).length) == '$') {
            at += 1 + word_at(text, at + 1).length; /* $elem$ */
        }
    }
    if (!done)
        return source;
    derived_copy(&out, done, text.length);
    return derived_finish(&out).source;
}

SourceId read_templates(Ctx *cx, SourceId source, bool binds, const TemplateOptions *options)
{
    return read_plain_variables(cx, read_jinja(cx, source), binds, options);
}
