/* The session's hooks, and what a client is told of diagnostics. */
#include "backends/server/statement.h"

#include "ast/base/limits.h"
#include "backends/lint/lint.h"
#include "backends/session/commands.h"
#include "backends/session/compile.h"
#include "grammar/script.h"

static const char SOURCE_NAME[] = "statement";

/* Hive's numbers for an error that has none of its own. */
enum { GENERIC_ERROR = 40000, TASK_FAILED = 2 };

static void begin_rows(void *data, Session *session, ResultColumns columns)
{
    (void)session;
    row_store_begin(&((Operation *)data)->rows, columns);
}

static bool keep_row(void *data, Session *session, const Str *cells)
{
    Operation *operation = data;
    row_store_add(&operation->rows, cells);
    if (operation->memory.budget->used <= LIMIT_RESULT_BYTES)
        return !operation->is_stopped;
    Ctx *cx = &session->cx;
    Diag *diag = diag_report(cx, DIAG_LIMIT_EXCEEDED, (Span){0},
                             "the open results of this connection take more than %u MB",
                             LIMIT_RESULT_BYTES >> 20);
    diag_hint(cx, diag, "add a LIMIT, or close the statements that have been read");
    return false;
}

static Str finding_text(Ctx *cx, const Finding *finding)
{
    Buf text = buf_new(cx->arena);
    finding_write(&text, finding, false);
    return str_trim(buf_view(&text));
}

static void log_finding(Operation *operation, const Finding *finding)
{
    Str text = finding_text(&operation->client->session.cx, finding);
    row_store_add(&operation->log, &text);
}

static bool only_reads(const Outcome *outcome)
{
    const Ast *node = outcome->explain ? outcome->explain->statement : outcome->statement;
    if (!outcome_takes_effect(outcome) || node->kind == AST_SET || node->kind == AST_RESET)
        return true;
    VEC_FOREACH (edit, outcome->change)
        if (edit->kind != EDIT_USE)
            return false;
    if (outcome->ddl)
        return node->kind == AST_SHOW || node->kind == AST_DESCRIBE || node->kind == AST_USE;
    if (!outcome->bound)
        return false;
    VEC_FOREACH (sink, outcome->bound->sinks)
        if (sink->kind != SINK_RESULT)
            return false;
    return true;
}

static bool is_for_the_cli(const Ast *node)
{
    return node->kind == AST_SOURCE || node->kind == AST_SHELL || node->kind == AST_QUIT;
}

static bool execute(void *data, Session *session, Outcome *outcome)
{
    Client *client = data;
    Operation *operation = client->at_work;
    Ctx *cx = &session->cx;
    if (is_for_the_cli(outcome->statement)) {
        diag_report(cx, DIAG_UNSUPPORTED, outcome->span,
                    "this is a command of Hive's CLI, which a server does not take");
        return false;
    }
    if (!operation->is_alone && !only_reads(outcome)) {
        operation->needs_to_be_alone = true;
        return false;
    }
    /* What rules keep for the rest of a file is not needed after the statement. */
    cx->script_arena = cx->arena;
    LintFindings findings = lint_statement(session, outcome, client->engine->policy);
    VEC_FOREACH (item, findings)
        log_finding(operation, &item->finding);
    operation->logged_diagnostics = cx->diags.count;
    operation->was_executed = true;

    /* What a writer adds to the catalog outlives its client. */
    cx->script_arena =
        operation->is_alone ? client->engine->first->cx.script_arena : &cx->script_memory;
    Executor *executor = &client->executor;
    executor->cancelled = &operation->is_stopped;
    executor->results = (ResultListener){begin_rows, keep_row, operation};
    bool succeeded = executor_execute(executor, session, outcome);
    if (outcome->bound && !operation->rows.columns.count)
        operation->changed_rows = (int64_t)executor->changed_rows;
    return succeeded;
}

static const char *compile_state(int hive_code)
{
    switch (hive_code) {
    case 10001:
    case 10073:
    case 10074:
        return "42S02";
    case 10015:
        return "21000";
    default:
        return "42000";
    }
}

static void report(void *data)
{
    Operation *operation = data;
    Ctx *cx = &operation->client->session.cx;
    for (uint32_t i = operation->logged_diagnostics; i < cx->diags.count; i++) {
        Finding finding = finding_of(cx, cx->diags.items[i]);
        log_finding(operation, &finding);
    }
    const Diag *error = diag_first_error(cx, 0);
    operation->failure = (Failure){0};
    if (!error)
        return;
    bool ran = operation->was_executed;
    Finding finding = finding_of(cx, error);
    operation->failure =
        (Failure){str_format(&operation->memory, "Error while %s statement: %.*s",
                             ran ? "processing" : "compiling", STR_ARG(finding_text(cx, &finding)))
                      .data,
                  ran ? "08S01" : compile_state(error->hive_code),
                  error->hive_code ? error->hive_code
                  : ran            ? TASK_FAILED
                                   : GENERIC_ERROR};
}

static void end_statement(void *data, Session *session, const Outcome *outcome)
{
    (void)data;
    (void)outcome;
    session->cx.script_arena = &session->cx.script_memory;
    session->stopped = true;
}

SessionConfig statement_config(Client *client)
{
    return (SessionConfig){.mode = SESSION_RUN,
                           .confined_to = "/dev/null", /* so that `source` reads nothing */
                           .listen = end_statement,
                           .execute = execute,
                           .warehouse = &client->executor.warehouse,
                           .data = client};
}

/* Exchanges the value of one of the statement's own settings with the session's. */
static void exchange_setting(Operation *operation, uint32_t index)
{
    Ctx *cx = &operation->client->session.cx;
    Str name = operation->settings.items[index], *value = &operation->settings.items[index + 1];
    Str old = settings_get(cx, name);
    if (value->data)
        settings_put(cx, name, *value);
    else
        settings_reset(cx, name, true);
    *value = old;
}

static bool apply_settings(Operation *operation)
{
    Ctx *cx = &operation->client->session.cx;
    const Str *pairs = operation->settings.items;
    for (uint32_t i = 0; i < operation->settings.count; i += 2) {
        if (!settings_check(cx, pairs[i], (Span){0}, pairs[i + 1], (Span){0}))
            return false;
        exchange_setting(operation, i);
        operation->exchanged_settings = i + 2;
    }
    return true;
}

/* Backwards, as two names may mean one setting. */
static void restore_settings(void *data)
{
    Operation *operation = data;
    while (operation->exchanged_settings)
        exchange_setting(operation, operation->exchanged_settings -= 2);
}

static void run(void *data)
{
    Operation *operation = data;
    Session *session = &operation->client->session;
    Ctx *cx = &session->cx;
    if (operation->work) {
        operation->work(operation, cx);
        return;
    }
    if (!apply_settings(operation))
        return;
    SourceId source = source_add_file(&cx->sources, SOURCE_NAME, operation->statement);
    ScriptReader reader = script_open(cx, source);
    Span span;
    if (!script_next(&reader, &span))
        diag_report(cx, DIAG_UNSUPPORTED, (Span){0}, "the statement is empty");
    else if (script_next(&reader, &span))
        diag_report(cx, DIAG_UNSUPPORTED, span, "a server takes one statement at a time");
    else
        session_run_source(session, source);
}

void statement_run(Operation *operation)
{
    Session *session = &operation->client->session;
    Ctx *cx = &session->cx;
    session->stopped = false;
    cx->sources = (Sources){.arena = &operation->memory};
    operation->failure = (Failure){"the server ran out of memory", "HY001", 0};
    ctx_protect(cx, (Span){0}, run, operation);
    guard_run(&cx->guard, restore_settings, operation);
    if (operation->is_alone || !operation->needs_to_be_alone)
        guard_run(&cx->guard, report, operation);
    /* This also undoes a transaction that did not end, so it must come within the turn. */
    ctx_begin_statement(cx);
}

void statement_configure(Operation *operation, Ctx *cx)
{
    const StrVec *pairs = operation->data;
    for (uint32_t i = 0; i < pairs->count; i += 2) {
        Str name = pairs->items[i], value = pairs->items[i + 1];
        if (str_equal(name, STR("use:database"))) {
            Name database = name_make(cx->script_arena, value);
            if (catalog_find_database(cx, database))
                cx->catalog->current_database = database;
            else if (value.length)
                diag_report(cx, DIAG_COMMAND_FAILED, (Span){0}, "no database `%s`", database.text)
                    ->hive_code = 10072;
            continue;
        }
        str_take_prefix(&name, STR("set:"));
        str_take_prefix(&name, STR("hiveconf:"));
        if (str_take_prefix(&name, STR("hivevar:")))
            variable_put(cx, VARIABLE_HIVEVAR, name, value);
        else if (str_take_prefix(&name, STR("system:")))
            variable_put(cx, VARIABLE_SYSTEM, name, value);
        else if (settings_check(cx, name, (Span){0}, value, (Span){0}))
            settings_put(cx, name, value);
    }
}

bool statement_seems_a_query(Str statement)
{
    static const char *const STARTS[] = {"select", "with", "values", "(",
                                         "show",   "desc", "explain"};
    statement = str_trim(statement);
    for (const char *end; str_starts_with(statement, STR("--")) &&
                          (end = memchr(statement.data, '\n', statement.length));)
        statement =
            str_trim(str_slice(statement, (size_t)(end - statement.data), statement.length));
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (str_starts_with_nocase(statement, str_from(STARTS[i])))
            return true;
    return false;
}
