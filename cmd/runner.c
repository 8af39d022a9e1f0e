/* A driver whose statements run, with a warehouse, a progress line and Ctrl-C. */
#include "cmd/runner.h"

#include <stdlib.h>
#include <unistd.h>

#include "analyzer/catalog/setting_table.h"
#include "backends/storage/transaction.h"
#include "cmd/interrupt.h"
#include "cmd/shell.h"

void runner_end_statement(Runner *runner, Session *session)
{
    progress_follow(&runner->progress, 0);
    session->stopped |= *runner->executor.cancelled != 0;
}

void runner_write(void *data, Str out, Str err)
{
    Runner *runner = data;
    progress_wipe(&runner->progress);
    cli_write(NULL, out, err);
    if (runner->flags.out_is_terminal)
        cli_flush();
}

static bool execute(void *data, Session *session, Outcome *outcome)
{
    Runner *runner = data;
    if (runner->progress.is_open)
        progress_follow(&runner->progress, span_locate(&session->cx.sources, outcome->span).line);
    return executor_execute(&runner->executor, session, outcome);
}

/* So that tables made in the database of --database are not kept without it. */
static bool keep_database(Runner *runner, Ctx *cx, const char *name)
{
    CatalogChange change = change_to_database(cx, name);
    return transaction_commit(transaction_begin(cx, &runner->executor.warehouse, (Span){0}),
                              change);
}

static bool open_warehouse(void *data, Session *first)
{
    Runner *runner = data;
    const char *database = runner->flags.driver.setup.database;
    runner->has_warehouse = true;
    const char *problem = warehouse_open(&runner->executor.warehouse, &first->cx, runner->place);
    if (!problem && database && !keep_database(runner, &first->cx, database))
        problem = diag_first_error(&first->cx, 0)->message;
    if (problem)
        buf_format(&first->err, "hqlc: %s\n", problem);
    return !problem;
}

bool option_set_size(Cli *cli, const Option *option, const char *text)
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

static void remove_temporary(void *warehouse)
{
    warehouse_remove_temporary(warehouse);
}

static void close_runner(void *data)
{
    Runner *runner = data;
    progress_close(&runner->progress);
    cli_on_abrupt_end(NULL, NULL);
    if (runner->has_warehouse) {
        ctx_begin_statement(&runner->flags.driver.first.cx);
        warehouse_close(&runner->executor.warehouse);
    }
    driver_close(&runner->flags.driver);
}

int runner_run(Cli *cli, Runner *runner)
{
    Driver *driver = &runner->flags.driver;
    runner->executor.threads = driver->jobs;
    atomic_int *interrupted = interrupt_catch();
    runner->executor.cancelled = interrupted;
    driver->config.mode = SESSION_RUN;
    driver->config.execute = execute;
    driver->config.warehouse = &runner->executor.warehouse;
    driver->config.data = runner;
    if (driver->write == cli_write)
        driver->write = runner_write;
    driver->prepare = open_warehouse;
    if (!runner->flags.silent && isatty(STDERR_FILENO))
        progress_open(&runner->progress);
    arena_defer(cli->arena, close_runner, runner);
    cli_on_abrupt_end(remove_temporary, &runner->executor.warehouse);
    bool is_open = driver_open(driver);
    if (is_open) {
        if (runner->serve)
            cli->status = runner->serve(cli, runner, interrupted);
        else if (runner->is_interactive)
            shell_run(cli, driver, interrupted);
        else
            driver_run(driver, runner->flags.inputs);
    }
    if (runner->serve && is_open)
        return cli->status;
    if (*interrupted)
        return STATUS_SIGNAL + *interrupted;
    return runner->is_interactive && !driver->had_trouble ? cli->status : driver_status(driver);
}
