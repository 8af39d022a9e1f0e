/* hqlc run: the rows that Hive would give. */
#include <unistd.h>

#include "backends/explain/plan_record.h"
#include "backends/report/row_printer.h"
#include "backends/session/record.h"
#include "cmd/runner.h"

enum { FLUSH_BYTES = 64 << 10 };

typedef struct Run {
    Runner runner;
    int format;
    /* Of the statement at work. */
    bool has_result;
    RowPrinter printer;
    Buf json_rows;
} Run;

static void begin_result(void *data, Session *session, ResultColumns columns)
{
    Run *run = data;
    Ctx *cx = &session->cx;
    bool *is_number = NEW_ARRAY(cx, bool, columns.count);
    run->json_rows = buf_new(cx->arena);
    run->printer = (RowPrinter){
        .format = (RowFormat)run->format,
        .out = run->format == ROWS_JSON ? &run->json_rows : &session->out,
        .arena = cx->arena,
        .is_number = is_number,
        .with_header = setting_bool(cx, SETTING_HIVE_CLI_PRINT_HEADER),
        .escapes_line_ends = setting_bool(cx, SETTING_HIVE_CLI_PRINT_ESCAPE_CRLF),
        .for_terminal = run->runner.flags.out_is_terminal,
    };
    VEC_FOREACH (column, columns) {
        is_number[run->printer.labels.count] = type_is_numeric(column->type);
        vec_push(cx->arena, &run->printer.labels, column->label);
    }
    run->has_result = true;
    row_printer_begin(&run->printer);
}

static bool print_row(void *data, Session *session, const Str *cells)
{
    Run *run = data;
    row_printer_add(&run->printer, cells);
    if (session->out.length >= FLUSH_BYTES) {
        runner_write(run, buf_view(&session->out), STR(""));
        session->out.length = 0;
    }
    return !*run->runner.executor.cancelled;
}

static void write_record(Run *run, Session *session, const Outcome *outcome, bool has_rows)
{
    Ctx *cx = &session->cx;
    json_t *record = record_new(cx, outcome);
    record_add_plan(cx, record, outcome);
    if (outcome->ok && outcome->bound)
        json_object_set_new(record, "join_rows",
                            json_integer((json_int_t)run->runner.executor.join_rows));
    if (has_rows && !outcome->bound) {
        json_t *columns = json_array();
        json_object_set_new(record, "columns", columns);
        VEC_FOREACH (label, run->printer.labels)
            json_array_append_new(columns,
                                  json_pack("{s:s%,s:s%,s:s}", "name", label->data, label->length,
                                            "label", label->data, label->length, "type", "string"));
    }
    record_write(&session->out, record);
    if (!has_rows)
        return;
    session->out.length -= strlen("}\n");
    buf_text(&session->out, ", \"rows\": [");
    buf_str(&session->out, buf_view(&run->json_rows));
    buf_text(&session->out, "]}\n");
}

static void end_statement(void *data, Session *session, const Outcome *outcome)
{
    Run *run = data;
    /* When memory runs out, the statement's arena goes, and the printer with it. */
    bool has_rows = run->has_result && outcome->statement;
    run->has_result = false;
    runner_end_statement(&run->runner, session);
    if (run->format == ROWS_JSON) {
        if (!session->is_preparing || !outcome->ok)
            write_record(run, session, outcome, has_rows && outcome->ok);
        return;
    }
    if (has_rows && (outcome->ok || run->printer.rows))
        row_printer_end(&run->printer);
    script_write_diagnostics(&run->runner.flags, session);
    if (!run->runner.is_interactive || session->is_preparing || run->runner.flags.silent ||
        !outcome->ok)
        return;
    if (has_rows)
        buf_format(&session->err, "%llu row%s, ", (unsigned long long)run->printer.rows,
                   run->printer.rows == 1 ? "" : "s");
    buf_format(&session->err, "%s%.3f s\n", has_rows ? "" : "done, ", outcome->ms / 1e3);
}

int command_run(Cli *cli)
{
    static Run run;
    Runner *runner = &run.runner;
    bool force = false;
    const Option options[] = {
        OPTION_CHOICE("format", "hive|table|csv|tsv|jsonl", &run.format,
                      "how to print rows (default: hive)"),
        RUNNER_OPTIONS(runner),
        OPTION_FLAG("force", &force, "go on after a statement fails"),
        OPTION_FLAG("no-rewrites", &runner->executor.no_rewrites,
                    "run queries without optimizing them"),
        {0},
    };
    if (!script_options_read(cli, options, isatty(STDIN_FILENO) ? NULL : "-", &runner->flags))
        return cli->status;
    runner->is_interactive = !runner->flags.inputs.count;
    runner->executor.results = (ResultListener){begin_result, print_row, &run};
    runner->flags.driver.config = (SessionConfig){
        .stop_at_error = !force && !runner->is_interactive, .listen = end_statement};
    return runner_run(cli, runner);
}
