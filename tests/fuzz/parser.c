/* The script reader, templates, host files and the parser. A statement must print as SQL that
 * parses to an equal tree, and an error must lie in the file. */
#include "ast/print.h"
#include "fuzz.h"
#include "grammar/units.h"

typedef struct Input {
    Ctx cx;
    Str text;
    FileKind kind;
} Input;

static void check_statement(Input *input, Span span)
{
    Ctx *cx = &input->cx;
    const Ast *tree = script_parse(cx, span, &(ScriptOptions){0});
    Location place = span_locate(&cx->sources, tree ? span : cx->diags.items[0]->span);
    if (!place.path || place.span.end > input->text.length)
        abort();
    if (!tree || tree->kind >= AST_SET) /* a command's words cannot always be quoted */
        return;
    Buf sql = buf_new(cx->script_arena);
    ast_print_sql(cx, &sql, tree);
    Span printed = {source_add_file(&cx->sources, "printed", buf_view(&sql)), 0, sql.length};
    if (!ast_equal(cx, tree, parse_statement(cx, printed, (ParseOptions){0}))) {
        fprintf(stderr, "printed as: %s\n", sql.data);
        abort();
    }
}

static void read_input(void *data)
{
    Input *input = data;
    Ctx *cx = &input->cx;
    SourceId file = source_add_file(&cx->sources, "input", str_copy(cx->script_arena, input->text));
    ScriptUnits units = script_units(cx, file, input->kind, &(TemplateOptions){.guesses = true});
    VEC_FOREACH (unit, units) {
        ScriptReader reader = script_open(cx, unit->source);
        for (Span span; script_next(&reader, &span); ctx_begin_statement(cx))
            check_statement(input, span);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {.text = fuzz_text(data, size),
                   .kind = fuzz_choice(data, size, FILE_AZKABAN + 1)};
    ctx_init(&input.cx, fuzz_version(data, size));
    guard_run(&input.cx.guard, read_input, &input);
    ctx_release(&input.cx);
    return 0;
}
