/* Reads words, quotes, expansions and here-documents as a POSIX shell does. */
#include "grammar/hosts/shell_syntax.h"

#include <ctype.h>

typedef struct HereDocument {
    ShellCommand *command;
    Str delimiter;
    bool expands;
} HereDocument;

typedef struct Shell {
    Ctx *cx;
    Str text;
    size_t at;
    ShellCommands commands;
    VEC(HereDocument) pending; /* their text starts on the next line */
} Shell;

static void read_commands(Shell *s, char closer);

static char peek(const Shell *s, size_t ahead)
{
    return char_at(s->text, s->at + ahead);
}

static bool is_among(char c, const char *set)
{
    return c && strchr(set, c);
}

static void take_bytes(Shell *s, ShellWord *word, size_t count)
{
    size_t end = s->at + count < s->text.length ? s->at + count : s->text.length;
    ShellPart *last = word->count ? &word->items[word->count - 1] : NULL;
    if (last && !last->replacement.data && last->end == s->at)
        last->end = end;
    else
        vec_push(s->cx->arena, word, (ShellPart){.start = s->at, .end = end});
    s->at = end;
}

static void add_unknown(Shell *s, ShellWord *word, size_t start, Str name, Str variable)
{
    s->at = s->at < s->text.length ? s->at : s->text.length;
    vec_push(s->cx->arena, word,
             (ShellPart){start, s->at, variable_for(s->cx->arena, name), variable, true});
}

/* A backslash quotes the characters of `special`, or with NULL any. */
static void read_backslash(Shell *s, ShellWord *word, const char *special)
{
    if (peek(s, 1) == '\n' || (peek(s, 1) == '\r' && peek(s, 2) == '\n')) {
        s->at += peek(s, 1) == '\n' ? 2 : 3;
        return;
    }
    s->at += peek(s, 1) && (!special || is_among(peek(s, 1), special));
    take_bytes(s, word, 1);
}

/* $(cat <<EOF ... EOF) stands for its text. */
static void read_substitution(Shell *s, ShellWord *word, size_t opener_length, char closer)
{
    size_t start = s->at;
    uint32_t before = s->commands.count;
    s->at += opener_length;
    read_commands(s, closer);
    ShellCommand *only =
        s->commands.count > before ? s->commands.items[s->commands.count - 1] : NULL;
    if (only && only->input.count && only->words.count == 1 && only->words.items[0].count &&
        text_at(s->text, only->words.items[0].items[0].start, "cat")) {
        VEC_FOREACH (part, only->input)
            vec_push(s->cx->arena, word, *part);
        s->commands.count--;
        return;
    }
    add_unknown(s, word, start, str_slice(s->text, start, s->at), (Str){0});
}

static void read_dollar(Shell *s, ShellWord *word)
{
    size_t start = s->at;
    if (peek(s, 1) == '(') {
        read_substitution(s, word, 2, ')');
    } else if (peek(s, 1) == '{') {
        s->at++;
        for (int depth = 0;
             s->at < s->text.length && peek(s, 0) != '\n' && (depth || s->at == start + 1); s->at++)
            depth += (peek(s, 0) == '{') - (peek(s, 0) == '}');
        Str inside = str_slice(s->text, start + 2, s->at > start + 2 ? s->at - 1 : s->at);
        add_unknown(s, word, start, inside,
                    word_at(inside, 0).length == inside.length ? inside : (Str){0});
    } else if (is_word_character(peek(s, 1)) || is_among(peek(s, 1), "@#?")) {
        bool is_name = isalpha((unsigned char)peek(s, 1)) || peek(s, 1) == '_';
        Str name = is_name ? word_at(s->text, start + 1) : str_slice(s->text, start + 1, start + 2);
        s->at += 1 + name.length;
        add_unknown(s, word, start, name, name);
    } else {
        take_bytes(s, word, 1);
    }
}

/* Text in which only $, ` and \ are special: up to a double quote, or to `end`. */
static void read_expanded(Shell *s, ShellWord *word, char quote, size_t end)
{
    while (s->at < end && (!quote || peek(s, 0) != quote)) {
        if (peek(s, 0) == '\\')
            read_backslash(s, word, quote ? "$`\\\"" : "$`\\");
        else if (peek(s, 0) == '$')
            read_dollar(s, word);
        else if (peek(s, 0) == '`')
            read_substitution(s, word, 1, '`');
        else
            take_bytes(s, word, 1);
    }
}

static ShellWord read_word(Shell *s, char closer)
{
    ShellWord word = {0};
    while (s->at < s->text.length && !is_among(peek(s, 0), " \t\r\n;&|<>()") &&
           !(closer && peek(s, 0) == closer)) {
        char c = peek(s, 0);
        if (c == '\'' || c == '"') {
            s->at++;
            if (c == '"')
                read_expanded(s, &word, c, s->text.length);
            else
                take_bytes(s, &word, find_from(s->text, s->at, "'") - s->at);
            s->at += s->at < s->text.length;
        } else if (c == '\\') {
            read_backslash(s, &word, NULL);
        } else if (c == '$') {
            read_dollar(s, &word);
        } else if (c == '`') {
            read_substitution(s, &word, 1, '`');
        } else {
            take_bytes(s, &word, 1);
        }
    }
    return word;
}

static void skip_blanks(Shell *s)
{
    while (is_among(peek(s, 0), " \t\r"))
        s->at++;
}

static void read_redirection(Shell *s, ShellCommand *command, char closer)
{
    bool is_string = text_at(s->text, s->at, "<<<"),
         is_document = !is_string && text_at(s->text, s->at, "<<");
    while (is_among(peek(s, 0), "<>&"))
        s->at++;
    s->at += is_document && peek(s, 0) == '-';
    skip_blanks(s);
    size_t start = s->at;
    ShellWord target = read_word(s, closer);
    if (is_string)
        command->input = target;
    if (!is_document || !target.count || isdigit((unsigned char)s->text.data[start]))
        return; /* 1 << 2 is arithmetic */
    Str delimiter = str_slice(s->text, target.items[0].start, target.items[0].end);
    vec_push(s->cx->arena, &s->pending,
             (HereDocument){command, delimiter, delimiter.length == s->at - start});
}

static void read_here_document(Shell *s, const HereDocument *document)
{
    size_t end = s->at, after = s->text.length;
    while (end < s->text.length) {
        size_t line_end = find_from(s->text, end, "\n");
        Str line = str_trim(str_slice(s->text, end, line_end));
        if (str_starts_with(line, document->delimiter) &&
            (line.length == document->delimiter.length ||
             is_among(line.data[document->delimiter.length], ")`"))) {
            after = (size_t)(line.data - s->text.data) + document->delimiter.length;
            break;
        }
        end = line_end + (line_end < s->text.length);
    }
    /* A stray quote in the document must not reach past its end. */
    Shell inside = {s->cx, str_slice(s->text, 0, end), s->at, s->commands, {0}};
    if (document->expands)
        read_expanded(&inside, &document->command->input, 0, end);
    else
        take_bytes(&inside, &document->command->input, end - s->at);
    s->commands = inside.commands;
    s->at = after;
}

static void read_commands(Shell *s, char closer)
{
    ctx_check_depth(s->cx);
    ShellCommand *command = NEW(s->cx, ShellCommand);
    for (int depth = 0;;) {
        skip_blanks(s);
        char c = peek(s, 0);
        bool is_end =
            s->at >= s->text.length || (closer && c == closer && (depth == 0 || closer == '`'));
        if (is_end || is_among(c, "\n;&|()")) {
            bool is_pipe = c == '|' && peek(s, 1) != '|';
            s->at += s->at < s->text.length;
            depth += (c == '(') - (c == ')');
            if (command->words.count) {
                vec_push(s->cx->arena, &s->commands, command);
                ShellCommand *next = NEW(s->cx, ShellCommand);
                command->piped_to = is_pipe ? next : NULL;
                command = next;
            }
            if (is_end)
                return;
            for (uint32_t i = 0; c == '\n' && i < s->pending.count; i++)
                read_here_document(s, &s->pending.items[i]);
            s->pending.count = c == '\n' ? 0 : s->pending.count;
        } else if (c == '#') {
            s->at = find_from(s->text, s->at, "\n");
        } else if (c == '<' || c == '>') {
            read_redirection(s, command, closer);
        } else {
            ShellWord word = read_word(s, closer);
            vec_push(s->cx->arena, &command->words, word);
        }
    }
}

ShellCommands shell_commands(Ctx *cx, Str text)
{
    Shell shell = {.cx = cx, .text = text};
    read_commands(&shell, 0);
    return shell.commands;
}
