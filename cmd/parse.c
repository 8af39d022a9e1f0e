/* hqlc parse: each statement's tree, or its SQL again. */
#include "ast/print.h"
#include "backends/report/finding.h"
#include "backends/report/tree_json.h"
#include "backends/session/record.h"
#include "cmd/json_array.h"
#include "cmd/script_options.h"

enum { FORMAT_TREE, FORMAT_SQL, FORMAT_JSON, FORMAT_JSONL, FORMAT_NONE };

typedef struct Parse {
    ScriptFlags flags;
    int format;
    bool json_begun;
    _Atomic bool json_failed;
} Parse;

static void print_json(Parse *parse, Session *session, const Outcome *outcome)
{
    Ctx *cx = &session->cx;
    json_t *record = record_new(cx, outcome);
    if (outcome->statement && !tree_to_json(cx, record, "tree", outcome->statement)) {
        record = record_new(cx, &(Outcome){.span = outcome->span});
        parse->json_failed = true;
    }
    json_array_item(&session->out, record);
}

static void print_statement(void *data, Session *session, const Outcome *outcome)
{
    Parse *parse = data;
    Ctx *cx = &session->cx;
    if (session->is_preparing && outcome->ok)
        return;
    if (parse->format == FORMAT_JSONL) {
        record_write(&session->out, record_new(cx, outcome));
        return;
    }
    if (parse->format == FORMAT_JSON) {
        print_json(parse, session, outcome);
        return;
    }
    script_write_diagnostics(&parse->flags, session);
    if (!outcome->statement || parse->format == FORMAT_NONE)
        return;
    Buf text = buf_new(cx->arena);
    if (parse->format == FORMAT_TREE) {
        ast_dump(cx, &text, outcome->statement);
    } else if (outcome->statement->kind != AST_SOURCE) { /* its statements follow */
        ast_print_sql_lines(cx, &text, outcome->statement);
        buf_text(&text, ";\n");
    }
    if (parse->format == FORMAT_SQL && !parse->flags.out_is_terminal)
        buf_str(&session->out, buf_view(&text));
    else
        terminal_write(&session->out, buf_view(&text), true);
}

static void write_json(void *data, Str out, Str err)
{
    json_array_write(&((Parse *)data)->json_begun, out, err);
}

int command_parse(Cli *cli)
{
    Parse parse = {0};
    const Option options[] = {
        OPTION_CHOICE("format", "tree|sql|json|jsonl|none", &parse.format,
                      "what to print (default: tree)"),
        {0},
    };
    if (!script_options_read(cli, options, "-", &parse.flags))
        return cli->status;
    Driver *driver = &parse.flags.driver;
    driver->config =
        (SessionConfig){.mode = SESSION_PARSE, .listen = print_statement, .data = &parse};
    if (parse.format == FORMAT_JSON)
        driver->write = write_json;
    int status = script_run(&parse.flags);
    if (parse.format == FORMAT_JSON)
        json_array_end(parse.json_begun);
    return status == STATUS_CLEAN && parse.json_failed ? STATUS_FINDINGS : status;
}
