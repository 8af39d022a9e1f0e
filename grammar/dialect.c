/* Reduces a text to its tokens, and looks for the signs of grammar/dialects.def among them. */
#include "grammar/dialect.h"

#include <ctype.h>

#include "grammar/template.h"

/* A dialect shows early, and a dump of rows can be huge. */
enum { EXAMINED_BYTES = 256 << 10, STATEMENT_START_BYTES = 16 << 10 };

typedef enum { SIGN_HIVE, SIGN_KIN, SIGN_OTHER, SIGN_PATH, SIGN_KIN_PATH } SignKind;

static const struct Sign {
    SignKind kind;
    char dialect[12], tokens[28];
} SIGNS[] = {
#define HIVE(tokens) {SIGN_HIVE, "Hive", " " tokens " "},
#define KIN(dialect, tokens) {SIGN_KIN, dialect, " " tokens " "},
#define OTHER(dialect, tokens) {SIGN_OTHER, dialect, " " tokens " "},
#define PATH(dialect, word) {SIGN_PATH, dialect, " " word " "},
#define KIN_PATH(dialect, word) {SIGN_KIN_PATH, dialect, " " word " "},
#include "grammar/dialects.def"
};

static size_t past_string(Str text, size_t at)
{
    char quote = text.data[at];
    for (at++; at < text.length && text.data[at] != quote && text.data[at] != '\n'; at++)
        at += text.data[at] == '\\';
    return at + 1;
}

/* " ; select a , '' from t limit 0 ": every number is 0, and every statement follows a semicolon.
 */
static Str tokens_of(Arena *arena, Str text, size_t most_bytes)
{
    text.length = text.length < most_bytes ? text.length : most_bytes;
    Buf out = buf_new(arena);
    buf_text(&out, " ; ");
    for (size_t at = 0; at < text.length;) {
        unsigned char c = text.data[at];
        Str word = word_at(text, at);
        if (c <= ' ' || c >= 0x80) {
            at++;
        } else if (word.length) {
            for (size_t i = 0; i < (isdigit(c) ? 1 : word.length); i++)
                buf_char(&out, (char)(isdigit(c) ? '0' : ascii_lower(word.data[i])));
            buf_char(&out, ' ');
            at += word.length;
        } else if (text_at(text, at, "--") || text_at(text, at, "# ")) {
            at = find_from(text, at, "\n");
        } else if (text_at(text, at, "/*")) {
            at = find_from(text, at + 2, "*/") + 2;
        } else if (c == '\'' || c == '"' || c == '`') {
            buf_text(&out, c == '`' ? "name " : "'' ");
            at = past_string(text, at);
        } else {
            buf_char(&out, text.data[at++]);
            buf_char(&out, ' ');
        }
    }
    return buf_view(&out);
}

static const char *find_sign(Str tokens, SignKind kind)
{
    for (const struct Sign *sign = SIGNS; sign < SIGNS + COUNT_OF(SIGNS); sign++)
        if (sign->kind == kind && find_from(tokens, 0, sign->tokens) < tokens.length)
            return sign->dialect;
    return NULL;
}

/* Empty if the path also names Hive. */
static Str words_of_path(Arena *arena, const char *path)
{
    Buf words = buf_new(arena);
    buf_char(&words, ' ');
    for (const char *c = path ? path : ""; *c; c++)
        buf_char(&words, (char)(isalpha((unsigned char)*c) ? ascii_lower(*c) : ' '));
    buf_char(&words, ' ');
    return strstr(buf_view(&words).data, " hive ") ? STR("") : buf_view(&words);
}

const char *dialect_of(Arena *scratch, Str text, const char *path)
{
    Str tokens = tokens_of(scratch, text, EXAMINED_BYTES), words = words_of_path(scratch, path);
    const char *dialect = find_sign(tokens, SIGN_KIN);
    if (!dialect)
        dialect = find_sign(words, SIGN_KIN_PATH);
    if (dialect || find_sign(tokens, SIGN_HIVE))
        return dialect;
    dialect = find_sign(words, SIGN_PATH);
    return dialect ? dialect : find_sign(tokens, SIGN_OTHER);
}

bool dialect_shows_hive(Arena *scratch, Str text)
{
    return find_sign(tokens_of(scratch, text, EXAMINED_BYTES), SIGN_HIVE);
}

bool dialect_starts_statement(Arena *scratch, Str text)
{
    /* The first tokens, and others that must come later. */
    static const char STARTS[][2][20] = {
        {"select ", " from "},
        {"with ", " as ( "},
        {"from ", " insert "},
        {"insert into ", " ( "},
        {"insert into ", " select "},
        {"insert overwrite ", ""},
        {"create table ", " ( "},
        {"create table ", " as "},
        {"create table ", " like "},
        {"create external ", ""},
        {"create temporary ", ""},
        {"create view ", " as "},
        {"create or replace ", ""},
        {"create database ", ""},
        {"drop table ", ""},
        {"drop view ", ""},
        {"alter table ", ""},
        {"load data ", " inpath "},
        {"msck ", ""},
        {"truncate table ", ""},
        {"analyze table ", ""},
        {"merge into ", " using "},
        {"use ", " ; "},
        {"set ", " = "},
        {"add jar ", ""},
        {"add file ", ""},
    };
    Str tokens = tokens_of(scratch, text, STATEMENT_START_BYTES);
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (text_at(tokens, sizeof " ; " - 1, STARTS[i][0]) &&
            find_from(tokens, 3, STARTS[i][1]) < tokens.length)
            return true;
    return false;
}

bool dialect_breaks_off(Arena *scratch, Str text)
{
    static const char ENDS[][12] = {" ( ",  " , ",    " = ",      " where ",     " and ",
                                    " or ", " from ", " select ", " union all ", " values ",
                                    " as ", " by ",   " in "};
    Str tokens = tokens_of(scratch, text, text.length);
    for (size_t i = 0; i < COUNT_OF(ENDS); i++)
        if (str_ends_with(tokens, str_from(ENDS[i])))
            return true;
    return false;
}
