/* Properties of the reader, the parser and the printer, on seeded random input. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "ast/base/file.h"
#include "ast/keywords.h"
#include "ast/print.h"
#include "backends/repository/glob.h"
#include "grammar/units.h"

#define PICK(seed, array) ((array)[rand_r(seed) % COUNT_OF(array)])

static const Ast *parse_text(Ctx *cx, Str text)
{
    SourceId source = source_add_file(&cx->sources, "text", text);
    return script_parse(cx, (Span){source, 0, text.length}, &(ScriptOptions){0});
}

/* Returns whether the text parsed at all. */
static bool check_round_trip(Ctx *cx, Str text)
{
    const Ast *tree = parse_text(cx, text);
    if (!tree) {
        cr_assert_eq(cx->diags.count, 1, "one error for: %s", text.data);
        cr_assert_leq(cx->diags.items[0]->span.end, text.length);
        return false;
    }
    Buf line = buf_new(cx->arena), lines = buf_new(cx->arena);
    ast_print_sql(cx, &line, tree);
    ast_print_sql_lines(cx, &lines, tree);
    cr_assert(ast_equal(cx, tree, parse_text(cx, buf_view(&line))), "%s\nbecame %s", text.data,
              line.data);
    cr_assert(ast_equal(cx, tree, parse_text(cx, buf_view(&lines))), "%s\nbecame %s", text.data,
              lines.data);
    return true;
}

static void write_expression(Buf *out, unsigned *seed, int depth)
{
    static const char *const LEAVES[] = {
        "a",    "t.b", "1",     "2.5BD",        "'x\\''", "NULL",       "`default`",
        "${v}", "day", "1 DAY", "CURRENT_DATE", "f(*)",   "(SELECT 1)", "'\\001${v}'"};
    static const char *const FORMS[] = {"# OR #",
                                        "# AND #",
                                        "NOT #",
                                        "# IS NULL",
                                        "# IS NOT NULL",
                                        "# = #",
                                        "# <=> #",
                                        "# < #",
                                        "# NOT LIKE #",
                                        "# BETWEEN # AND #",
                                        "# IN (#, #)",
                                        "# | #",
                                        "# & #",
                                        "# || #",
                                        "# + #",
                                        "# - #",
                                        "# * #",
                                        "# DIV #",
                                        "# ^ #",
                                        "- #",
                                        "~ #",
                                        "(#)",
                                        "(#)",
                                        "(#)",
                                        "(#, #)",
                                        "(#).f",
                                        "(#)[#]",
                                        "if(#, #)",
                                        "CAST(# AS INT)",
                                        "CASE WHEN # THEN # END",
                                        "INTERVAL (#) HOUR",
                                        "sum(#) OVER (PARTITION BY 1 + # ORDER BY #)"};
    for (const char *c = depth ? PICK(seed, FORMS) : PICK(seed, LEAVES); *c; c++) {
        if (*c == '#')
            write_expression(out, seed, rand_r(seed) % depth);
        else
            buf_char(out, *c);
    }
}

Test(syntax, printed_expressions_parse_to_equal_trees)
{
    unsigned seed = 1;
    for (HiveVersions version = HIVE_2; version & HIVE_ALL; version <<= 1) {
        Ctx cx;
        ctx_init(&cx, version);
        int parsed = 0;
        for (int round = 0; round < 1500; round++) {
            ctx_begin_statement(&cx);
            Buf text = buf_new(cx.arena);
            buf_text(&text, "SELECT ");
            write_expression(&text, &seed, 5);
            parsed += check_round_trip(&cx, buf_view(&text));
        }
        cr_assert_gt(parsed, 700);
        ctx_release(&cx);
    }
}

static StrVec corpus(Ctx *cx)
{
    Str text;
    cr_assert_eq(file_read(cx->script_arena, HQLC_SOURCE_DIR "/tests/cases/parse/hive4.hql", &text),
                 0);
    StrVec statements = {0};
    ScriptReader reader = script_open(cx, source_add_file(&cx->sources, "corpus", text));
    for (Span span; script_next(&reader, &span);)
        vec_push(cx->script_arena, &statements,
                 str_copy(cx->script_arena, span_text(&cx->sources, span)));
    return statements;
}

static size_t random_gap(Str text, unsigned *seed)
{
    size_t at = (size_t)rand_r(seed) % text.length;
    return at + strcspn(text.data + at, " ");
}

Test(syntax, every_form_and_its_mutations_print_back)
{
    Ctx cx;
    ctx_init(&cx, HIVE_4);
    StrVec statements = corpus(&cx);
    VEC_FOREACH (statement, statements) {
        ctx_begin_statement(&cx);
        cr_assert(check_round_trip(&cx, *statement), "%s", statement->data);
    }
    unsigned seed = 2;
    int parsed = 0;
    for (int round = 0; round < 4000; round++) {
        ctx_begin_statement(&cx);
        Str text = statements.items[rand_r(&seed) % statements.count],
            other = statements.items[rand_r(&seed) % statements.count];
        size_t cut = random_gap(text, &seed), from = random_gap(other, &seed);
        size_t resume = cut + (cut < text.length ? 1 + strcspn(text.data + cut + 1, " ") : 0);
        Str piece = round % 2
                        ? (Str){other.data + from,
                                from < other.length ? 1 + strcspn(other.data + from + 1, " ") : 0}
                        : STR("");
        parsed += check_round_trip(&cx, str_format(cx.arena, "%.*s%.*s%s", (int)cut, text.data,
                                                   STR_ARG(piece), text.data + resume));
    }
    cr_assert_gt(parsed, 500);
    ctx_release(&cx);
}

Test(syntax, keywords_are_sorted_and_can_be_quoted_names)
{
    Ctx cx;
    ctx_init(&cx, HIVE_4);
    for (const Keyword *keyword = KEYWORDS; keyword < KEYWORDS + KEYWORD_COUNT; keyword++) {
        cr_assert_eq(keyword_find(str_from(keyword->text)), keyword, "%s", keyword->text);
        ctx_begin_statement(&cx);
        const char *form =
            "SELECT %1$s%2$s%1$s, t.%1$s%2$s%1$s AS %1$s%2$s%1$s FROM %1$s%2$s%1$s %1$s%2$s%1$s";
        cr_assert(check_round_trip(&cx, str_format(cx.arena, form, "`", keyword->text)), "%s",
                  keyword->text);
        cr_assert_eq(check_round_trip(&cx, str_format(cx.arena, form, "", keyword->text)),
                     !(keyword->reserved & HIVE_4), "%s", keyword->text);
    }
    ctx_release(&cx);
}

typedef struct Soup {
    Ctx cx;
    Str text;
    FileKind kind;
    int statements;
} Soup;

static void read_soup(void *data)
{
    Soup *soup = data;
    Ctx *cx = &soup->cx;
    ScriptUnits units = script_units(cx, source_add_file(&cx->sources, "soup", soup->text),
                                     soup->kind, &(TemplateOptions){.guesses = true});
    VEC_FOREACH (unit, units) {
        ScriptReader reader = script_open(cx, unit->source);
        for (Span span; script_next(&reader, &span); soup->statements++) {
            ctx_begin_statement(cx);
            cr_assert(script_parse(cx, span, &(ScriptOptions){0}) || cx->diags.count == 1);
            Location place =
                span_locate(&cx->sources, cx->diags.count ? cx->diags.items[0]->span : span);
            cr_assert(place.path && place.span.start <= place.span.end &&
                      place.span.end <= soup->text.length);
        }
    }
}

Test(syntax, any_file_leads_back_to_its_own_bytes)
{
    static const char *const PIECES[] = {"hive -e ",
                                         "hql=",
                                         "command=",
                                         "command: ",
                                         "hive.query=",
                                         "sql=",
                                         "$sql",
                                         "\"",
                                         "\"",
                                         "'",
                                         "\"\"\"",
                                         "f\"",
                                         "`",
                                         "\\",
                                         "\n",
                                         "\r\n",
                                         " ",
                                         ";",
                                         "select a from t ",
                                         "insert overwrite ",
                                         "set ",
                                         "${",
                                         "}",
                                         "$(",
                                         "(",
                                         ")",
                                         "<<E",
                                         "\nE\n",
                                         "|",
                                         "{{ ",
                                         " }}",
                                         "{% if ",
                                         "{% else %}",
                                         "{% endif %}",
                                         "{% set a=",
                                         " %}",
                                         "{#",
                                         "#}",
                                         "{",
                                         "###",
                                         "%(",
                                         ")s",
                                         "$",
                                         "--",
                                         "/*",
                                         "*/",
                                         "+",
                                         ".format",
                                         "f(",
                                         "\xEF\xBC\x8C",
                                         "\xFF",
                                         "!",
                                         "#",
                                         "\\u12",
                                         "cat ",
                                         "_",
                                         "add jar ",
                                         "compile ",
                                         "x"};
    static const char *const STARTS[] = {[FILE_SQL] = "",
                                         [FILE_SHELL] = "hive -e \"",
                                         [FILE_PYTHON] = "Hive(hql=\"\"\"",
                                         [FILE_AZKABAN] = "hive.query="};
    unsigned seed = 3;
    int statements = 0;
    for (int round = 0; round < 8000; round++) {
        Soup soup = {.kind = FILE_SQL + round % 4};
        ctx_init(&soup.cx, HIVE_4);
        Buf text = buf_new(soup.cx.script_arena);
        buf_text(&text, round % 8 < 4 ? STARTS[soup.kind] : "");
        for (int count = rand_r(&seed) % 25; count > 0; count--)
            buf_text(&text, PICK(&seed, PIECES));
        soup.text = str_copy(soup.cx.script_arena, buf_view(&text));
        cr_assert_eq(guard_run(&soup.cx.guard, read_soup, &soup), GUARD_OK);
        statements += soup.statements;
        ctx_release(&soup.cx);
    }
    cr_assert_gt(statements, 4000);
}

Test(syntax, patterns_match_as_in_gitignore)
{
    static const struct {
        const char *pattern, *file;
        bool covers;
    } CASES[] = {
        {"*.sql", "a/b.sql", true}, {"/*.sql", "a/b.sql", false}, {"a/*.sql", "a/b/c.sql", false},
        {"a/**", "a/b/c", true},    {"**/b/c", "a/b/b/c", true},  {"a/**/c", "a/c", true},
        {"a/**/c", "b/a/c", false}, {"b/", "a/b/c", true},        {"c/", "a/b/c", false},
        {"./a", "a/b", true},       {"t?[0-9]", "tx1", true},     {"a/b/c", "a/b", false},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        cr_expect_eq(glob_covers(str_from(CASES[i].pattern), str_from(CASES[i].file)),
                     CASES[i].covers, "%s", CASES[i].pattern);
}
