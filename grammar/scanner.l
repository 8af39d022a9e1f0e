/* Cuts a statement into tokens, all at once. CMake adds a rule for each keyword. */
%option reentrant prefix="hql_scanner_" extra-type="Scan *" 8bit full ecs case-insensitive
%option never-interactive batch nodefault nounput noinput noyywrap noyyalloc noyyrealloc noyyfree

%top{
#include "ast/keywords.h"
#include "grammar/tokens.h"

typedef struct Scan {
    Arena *arena;
    HiveVersions version;
    ParseOptions options;
    const char *buffer;
    uint32_t offset; /* of the buffer, in its source */
    Tokens tokens;
    uint32_t comment_start, comment_depth;
} Scan;
}

%{
#define YY_FATAL_ERROR(message)                                                                    \
    ((void)yy_fatal_error, guard_fail(yyget_extra(yyscanner)->arena->guard, GUARD_OUT_OF_MEMORY))

#define HERE ((uint32_t)(yytext - scan->buffer) + scan->offset)
#define ADD(kind, keyword, start)                                                                  \
    vec_push(scan->arena, &scan->tokens, (Token){kind, keyword, start, HERE + (uint32_t)yyleng, 0})
#define TOKEN(kind) ADD(TOKEN_##kind, 0, HERE)
#define KEYWORD(kind, index)                                                                       \
    ADD(KEYWORDS[index].known & scan->version ? TOKEN_##kind : TOKEN_IDENTIFIER, (index) + 1, HERE)
#define WITH_VARIABLE(kind) ADD(scan->options.no_placeholders ? TOKEN_INVALID : TOKEN_##kind, 0, HERE)
%}

/* One condition for each value of Quoting but the default. */
%s PATTERN_NAMES STANDARD_NAMES
%x IN_COMMENT

digits    [0-9]+
number    {digits}("."[0-9]*)?(e[+-]?{digits})?
word_part [a-z0-9_]
single    '([^'\\]|\\(.|\n))*'
double    \"([^"\\]|\\(.|\n))*\"
variable  "${"([^{}\n]|"{"[^{}\n]*"}")*"}"

%%
    Scan *const scan = yyextra;
    const int names = scan->options.quoting == QUOTING_NONE       ? PATTERN_NAMES
                      : scan->options.quoting == QUOTING_STANDARD ? STANDARD_NAMES
                                                                  : INITIAL;
    BEGIN(names);

[ \t\r\n]+ ;
"--"[^\r\n]* ;

"/*" { scan->comment_start = HERE; scan->comment_depth = 1; BEGIN(IN_COMMENT); }
<IN_COMMENT>"/*" scan->comment_depth++;
<IN_COMMENT>"*/" {
    if (--scan->comment_depth == 0) {
        if (scan->buffer[scan->comment_start - scan->offset + 2] == '+')
            ADD(TOKEN_HINT, 0, scan->comment_start);
        BEGIN(names);
    }
}
<IN_COMMENT>[^*/]+|. ;
<IN_COMMENT><<EOF>> {
    Token unclosed = {TOKEN_INVALID, 0, scan->comment_start, scan->comment_start + 2, 0};
    vec_push(scan->arena, &scan->tokens, unclosed);
    yyterminate();
}

    /* @keywords@ */

{number}                   TOKEN(NUMBER);
{digits}[lsy]|{number}b?d  TOKEN(SUFFIXED_NUMBER);
{digits}[bkmg]             TOKEN(BYTE_COUNT);
0x[0-9a-f]+                TOKEN(HEXADECIMAL);
[a-z0-9]{word_part}*       TOKEN(IDENTIFIER);
_[a-z0-9_.:-]+             TOKEN(CHARSET);
"$"(elem|key|value)"$"     TOKEN(IDENTIFIER);

    /* A variable among digits is a constant as likely as a name; among letters it is a name. */
[0-9]*({variable}[0-9]*)+                          WITH_VARIABLE(PLACEHOLDER);
([a-z0-9]{word_part}*)?({variable}{word_part}*)+   WITH_VARIABLE(IDENTIFIER);

<INITIAL,PATTERN_NAMES>({single}|{double})+        TOKEN(QUOTED_STRING);
<STANDARD_NAMES>{single}+                          TOKEN(QUOTED_STRING);
<STANDARD_NAMES>\"([^"]|\"\")+\"                   TOKEN(QUOTED_IDENTIFIER);
<INITIAL,STANDARD_NAMES>`([^`]|``)+`               TOKEN(QUOTED_IDENTIFIER);
<PATTERN_NAMES>`[][a-z0-9_+*?.(){}^|$!-]+`         TOKEN(QUOTED_IDENTIFIER);

"("        TOKEN(LPAREN);
")"        TOKEN(RPAREN);
"["        TOKEN(LBRACKET);
"]"        TOKEN(RBRACKET);
","        TOKEN(COMMA);
"."        TOKEN(DOT);
":"        TOKEN(COLON);
"?"        TOKEN(QUESTION);
"="|"=="   TOKEN(EQ);
"<>"|"!="  TOKEN(NE);
"<=>"      TOKEN(NULL_SAFE_EQ);
"<"        TOKEN(LT);
"<="       TOKEN(LE);
">"        TOKEN(GT);
">="       TOKEN(GE);
"+"        TOKEN(PLUS);
"-"        TOKEN(DASH);
"*"        TOKEN(STAR);
"/"        TOKEN(SLASH);
"%"        TOKEN(MODULO);
"||"       TOKEN(CONCAT);
"&"        TOKEN(AMPERSAND);
"|"        TOKEN(BAR);
"^"        TOKEN(CARET);
"~"        TOKEN(TILDE);
"!"        TOKEN(NOT);

    /* Nothing after a quote that is never closed can be read. */
['"`] { TOKEN(INVALID); yyterminate(); }
[\xC0-\xFF][\x80-\xBF]*|"${"|. { TOKEN(INVALID); if (*yytext == '$') yyterminate(); }

%%

void *yyalloc(size_t size, yyscan_t scanner)
{
    return arena_alloc_raw(yyget_extra(scanner)->arena, size);
}

/* Never called: the scanner has one buffer, which holds all of the text. */
void *yyrealloc(void *memory, size_t size, yyscan_t scanner)
{
    (void)memory;
    (void)size;
    guard_fail(yyget_extra(scanner)->arena->guard, GUARD_OUT_OF_MEMORY);
}

void yyfree(void *memory, yyscan_t scanner)
{
    (void)memory;
    (void)scanner;
}

Tokens scan_tokens(Arena *arena, Str text, Span span, TokenKind first, HiveVersions version,
                   ParseOptions options)
{
    /* flex writes to its buffer, and wants two NULs at the end. */
    size_t length = span.end - span.start;
    char *buffer = arena_alloc_raw(arena, length + 2);
    memcpy(buffer, text.data + span.start, length);
    buffer[length] = buffer[length + 1] = '\0';

    Scan scan = {arena, version, options, buffer, span.start, {0}, 0, 0};
    yyscan_t scanner;
    yylex_init_extra(&scan, &scanner);
    yy_scan_buffer(buffer, length + 2, scanner);

    scan.tokens.capacity = (uint32_t)(length / 8 + 16);
    scan.tokens.items = arena_alloc_raw(arena, scan.tokens.capacity * sizeof(Token));
    vec_push(arena, &scan.tokens, (Token){first, 0, span.start, span.start, 0});
    yylex(scanner);
    uint32_t end = scan.tokens.items[scan.tokens.count - 1].end;
    for (int i = 0; i < TOKEN_PADDING; i++)
        vec_push(arena, &scan.tokens, (Token){TOKEN_END_OF_TEXT, 0, end, end, 0});
    return scan.tokens;
}
