/* hqlc run: the rows that Hive would give. */
#include <stdlib.h>
#include <unistd.h>

#include "analyzer/catalog/setting_table.h"
#include "backends/execute/executor.h"
#include "backends/explain/plan_record.h"
#include "backends/report/row_printer.h"
#include "backends/session/record.h"
#include "backends/storage/transaction.h"
#include "cmd/progress.h"
#include "cmd/shell.h"

enum { FLUSH_BYTES = 64 << 10, STATUS_SIGNAL = 128 };

/* The number of the signal that asked to stop. A handler can reach nothing but a global. */
static volatile sig_atomic_t interrupted;

typedef struct Run {
    ScriptFlags flags;
    int format;
    WarehouseOptions place;
    Executor executor;
    Progress progress;
    bool is_interactive, has_warehouse;
    /* Of the statement at work. */
    bool has_result;
    RowPrinter printer;
    Buf json_rows;
} Run;

static void note_signal(int number)
{
    interrupted = number;
}

static void write_output(void *data, Str out, Str err)
{
    Run *run = data;
    progress_wipe(&run->progress);
    cli_write(NULL, out, err);
    if (run->flags.out_is_terminal)
        cli_flush();
}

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
        .for_terminal = run->flags.out_is_terminal,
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
        write_output(run, buf_view(&session->out), STR(""));
        session->out.length = 0;
    }
    return !interrupted;
}

static bool execute(void *data, Session *session, Outcome *outcome)
{
    Run *run = data;
    if (run->progress.is_open)
        progress_follow(&run->progress, span_locate(&session->cx.sources, outcome->span).line);
    return executor_execute(&run->executor, session, outcome);
}

static void write_record(Run *run, Session *session, const Outcome *outcome, bool has_rows)
{
    Ctx *cx = &session->cx;
    json_t *record = record_new(cx, outcome);
    record_add_plan(cx, record, outcome);
    if (outcome->ok && outcome->bound)
        json_object_set_new(record, "join_rows", json_integer((json_int_t)run->executor.join_rows));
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
    progress_follow(&run->progress, 0);
    session->stopped |= interrupted != 0;
    if (run->format == ROWS_JSON) {
        if (!session->is_preparing || !outcome->ok)
            write_record(run, session, outcome, has_rows && outcome->ok);
        return;
    }
    if (has_rows && (outcome->ok || run->printer.rows))
        row_printer_end(&run->printer);
    script_write_diagnostics(&run->flags, session);
    if (!run->is_interactive || session->is_preparing || run->flags.silent || !outcome->ok)
        return;
    if (has_rows)
        buf_format(&session->err, "%llu row%s, ", (unsigned long long)run->printer.rows,
                   run->printer.rows == 1 ? "" : "s");
    buf_format(&session->err, "%s%.3f s\n", has_rows ? "" : "done, ", outcome->ms / 1e3);
}

/* So that tables made in the database of --database are not kept without it. */
static bool keep_database(Run *run, Ctx *cx, const char *name)
{
    Database database = {.name = name_make(cx->arena, str_from(name)), .presumed = true};
    CatalogChange change = {0};
    if (!catalog_find_database(cx, database.name))
        change_database(cx, &change, NULL, &database);
    return transaction_commit(transaction_begin(cx, &run->executor.warehouse, (Span){0}), change);
}

static bool open_warehouse(void *data, Session *first)
{
    Run *run = data;
    const char *database = run->flags.driver.setup.database;
    run->has_warehouse = true;
    const char *problem = warehouse_open(&run->executor.warehouse, &first->cx, run->place);
    if (!problem && database && !keep_database(run, &first->cx, database))
        problem = diag_first_error(&first->cx, 0)->message;
    if (problem)
        buf_format(&first->err, "hqlc: %s\n", problem);
    return !problem;
}

static bool set_size(Cli *cli, const Option *option, const char *text)
{
    int64_t bytes;
    if ((!setting_parse_size(str_from(text), &bytes) &&
         !setting_parse_size(str_format(cli->arena, "%sb", text), &bytes)) ||
        bytes <= 0)
        return cli_misuse(cli, "--%s takes a size such as 512M or 4G, not `%s`", option->name,
                          text);
    *(size_t *)option->target = (size_t)bytes;
    return true;
}

/* Also when the program ends early, as it does if its output is closed. */
static void close_warehouse(int status, void *data)
{
    (void)status;
    Run *run = data;
    if (run->has_warehouse) {
        ctx_begin_statement(&run->flags.driver.first.cx);
        warehouse_close(&run->executor.warehouse);
    }
    run->has_warehouse = false;
}

static int run_inputs(Cli *cli, Run *run)
{
    Driver *driver = &run->flags.driver;
    struct sigaction action = {.sa_handler = note_signal};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
    if (!run->flags.silent && isatty(STDERR_FILENO))
        progress_open(&run->progress);
    on_exit(close_warehouse, run);
    if (driver_open(driver)) {
        if (run->is_interactive)
            shell_run(cli, driver, &interrupted);
        else
            driver_run(driver, run->flags.inputs);
    }
    progress_close(&run->progress);
    close_warehouse(0, run);
    driver_close(driver);
    if (interrupted)
        return STATUS_SIGNAL + interrupted;
    return run->is_interactive && !driver->had_trouble ? cli->status : driver_status(driver);
}

int command_run(Cli *cli)
{
    static Run run; /* the exit handler looks at it last */
    bool force = false;
    Executor *executor = &run.executor;
    const Option options[] = {
        OPTION_CHOICE("format", "hive|table|csv|tsv|jsonl", &run.format,
                      "how to print rows (default: hive)"),
        OPTION_TEXT("warehouse", "DIR", &run.place.folder,
                    "keep the tables here (default: until the end)"),
        OPTION_TEXT("fs-root", "DIR", &run.place.fs_root,
                    "the folder that stands for the cluster's /"),
        OPTION_FLAG("force", &force, "go on after a statement fails"),
        OPTION_FLAG("allow-exec", &executor->allow_exec, "let `!` and TRANSFORM start programs"),
        {0, "memory-limit", "SIZE", set_size, &executor->memory_limit,
         "stop a query that needs more"},
        OPTION_FLAG("no-rewrites", &executor->no_rewrites, "run queries without optimizing them"),
        {0},
    };
    if (!script_options_read(cli, options, isatty(STDIN_FILENO) ? NULL : "-", &run.flags))
        return cli->status;
    Driver *driver = &run.flags.driver;
    run.is_interactive = !run.flags.inputs.count;
    executor->threads = driver->jobs;
    executor->cancelled = &interrupted;
    executor->results = (ResultListener){begin_result, print_row, &run};
    driver->config = (SessionConfig){.mode = SESSION_RUN,
                                     .stop_at_error = !force && !run.is_interactive,
                                     .listen = end_statement,
                                     .execute = execute,
                                     .warehouse = &executor->warehouse,
                                     .data = &run};
    driver->write = write_output;
    driver->prepare = open_warehouse;
    return run_inputs(cli, &run);
}
