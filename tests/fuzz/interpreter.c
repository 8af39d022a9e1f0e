/* One query over a few rows, with the rewrites or without. */
#include "backends/execute/executor.h"
#include "fuzz.h"

#define ROWS                                                                                       \
    "; SET hive.exec.dynamic.partition.mode=nonstrict;"                                            \
    "INSERT INTO t PARTITION (p) SELECT a, b, a / 3, date_add('2024-02-28', a), "                  \
    "array(named_struct('x', a / 0.7D)), map('k', 1L * a), a % 2 FROM (SELECT "                    \
    "stack(4, 1, 'x', -2147483647, '', NULL, '1e9', 2, NULL) AS (a, b)) s;"                        \
    "INSERT INTO u VALUES (1, '1969-12-31 23:59:59.5'), (NULL, NULL), (1, '2024-03-31 02:30:00')"

static Executor executor = {.threads = 1, .memory_limit = 32 << 20};
static Session tables;

/* Nothing may change the tables that all inputs share. */
static bool execute(void *data, Session *session, Outcome *outcome)
{
    (void)data;
    bool only_reads = outcome->bound && !outcome->ddl && outcome->bound->sinks.count == 1 &&
                      outcome->bound->sinks.items[0].kind == SINK_RESULT;
    return (session == &tables || only_reads) && executor_execute(&executor, session, outcome);
}

static void check(void *data, Session *session, const Outcome *outcome)
{
    (void)data, (void)outcome;
    fuzz_check_plans(&session->cx);
}

static const SessionConfig CONFIG = {.mode = SESSION_RUN,
                                     .listen = check,
                                     .confined_to = "/dev/null/",
                                     .execute = execute,
                                     .warehouse = &executor.warehouse};

static void drop_tables(void)
{
    warehouse_close(&executor.warehouse);
    session_close(&tables);
}

static void make_tables(void)
{
    executor.results = RESULTS_IGNORED;
    if (!session_open(&tables, HIVE_DEFAULT, NULL, &CONFIG) ||
        warehouse_open(&executor.warehouse, &tables.cx, (WarehouseOptions){0}) ||
        atexit(drop_tables) || session_run_text(&tables, "schema", STR(FUZZ_SCHEMA ROWS)) ||
        tables.failures)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!tables.statements)
        make_tables();
    executor.no_rewrites = fuzz_choice(data, size, 4) == 0;
    Session session;
    if (session_open(&session, fuzz_version(data, size), &tables, &CONFIG))
        session_run_text(&session, "input",
                         str_copy(session.cx.script_arena, fuzz_text(data, size)));
    session_close(&session);
    return 0;
}
