/* Whose turn it is, and the threads of operations. */
#include "backends/server/engine.h"

#include <time.h>

#include "analyzer/catalog/setting_table.h"
#include "ast/base/workers.h"
#include "backends/lint/lint.h"
#include "backends/server/statement.h"
#include "backends/server/wire.h"

/* For this long a reader lets writers go first. Longer, and one long query with a writer behind it
 * would hold up everybody. */
enum { READER_PATIENCE_MS = 50 };

int engine_open(Engine *engine, Session *first, Executor *executor, const char *local_folder)
{
    *engine = (Engine){first, executor, *first->cx.catalog, .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
    engine->policy = lint_default_policy(first->cx.script_arena);
    settings_confine(&first->cx);
    return warehouse_confine(&executor->warehouse, local_folder);
}

void engine_close(Engine *engine)
{
    pthread_cond_destroy(&engine->changed);
    pthread_mutex_destroy(&engine->lock);
}

static void wait_for_change(Engine *engine, int64_t until)
{
    struct timespec time = {until / 1000, until % 1000 * 1000000};
    pthread_cond_clockwait(&engine->changed, &engine->lock, CLOCK_MONOTONIC, &time);
}

static void announce_and_unlock(Engine *engine)
{
    pthread_cond_broadcast(&engine->changed);
    pthread_mutex_unlock(&engine->lock);
}

static void stop(Operation *operation, OperationState as)
{
    if (operation->is_stopped)
        return;
    operation->stopped_as = as;
    operation->is_stopped = true;
    pthread_cond_broadcast(&operation->client->engine->changed);
}

void engine_check_time(Engine *engine)
{
    pthread_mutex_lock(&engine->lock);
    int64_t now = clock_in_ms();
    for (Operation *operation = engine->running; operation; operation = operation->next_running)
        if (operation->deadline && operation->deadline <= now)
            stop(operation, OPERATION_TIMED_OUT);
    pthread_mutex_unlock(&engine->lock);
}

/* What a client has to itself. */
static void copy_own_parts(Catalog *to, const Catalog *from)
{
    static const CatalogKind KINDS[] = {CATALOG_MACRO, CATALOG_PREPARED_STATEMENT,
                                        CATALOG_RESOURCE};
    to->current_database = from->current_database;
    to->temporary_tables = from->temporary_tables;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        to->objects[KINDS[i]] = from->objects[KINDS[i]];
}

bool client_open(Client *client, Engine *engine)
{
    client->engine = engine;
    Session *session = &client->session;
    SessionConfig config = statement_config(client);
    /* The shared catalog may be changing, so the client starts from a copy of how it was. */
    Session base = {.cx = {.settings = engine->first->cx.settings, .catalog = &engine->initial}};
    if (!session_open(session, engine->first->cx.version, &base, &config))
        return false;
    session->cx.catalog->temporary_tables = (Overlay){0};
    return true;
}

/* Not those with a LOCATION of their own. */
static void remove_temporary_tables(void *data)
{
    Client *client = data;
    Ctx *cx = &client->session.cx;
    const Warehouse *warehouse = &client->executor.warehouse;
    VEC_FOREACH (entry, cx->catalog->temporary_tables.own.entries) {
        const char *folder = entry->value ? table_folder(cx, warehouse, entry->value, NULL) : NULL;
        if (folder && strcmp(path_parent(cx->arena, folder), warehouse->scratch_folder) == 0)
            disk_remove_tree(folder);
    }
}

void client_close(Client *client)
{
    Ctx *cx = &client->session.cx;
    if (cx->catalog)
        guard_run(&cx->guard, remove_temporary_tables, client);
    session_close(&client->session);
}

/* False if the operation was stopped first. */
static bool take_turn(Operation *operation)
{
    Client *client = operation->client;
    Engine *engine = client->engine;
    bool alone = operation->is_alone;
    int64_t patience = clock_in_ms() + READER_PATIENCE_MS;
    pthread_mutex_lock(&engine->lock);
    engine->waiting_writers += alone;
    while (!operation->is_stopped &&
           (engine->has_writer || (client->at_work && client->at_work != operation) ||
            (alone ? engine->readers : engine->waiting_writers && clock_in_ms() < patience)))
        wait_for_change(engine, clock_in_ms() + READER_PATIENCE_MS);
    engine->waiting_writers -= alone;
    bool has_turn = !operation->is_stopped;
    if (has_turn) {
        client->at_work = operation;
        engine->has_writer = alone;
        engine->readers += !alone;
    }
    pthread_mutex_unlock(&engine->lock);
    return has_turn;
}

static void end_turn(Operation *operation)
{
    Engine *engine = operation->client->engine;
    pthread_mutex_lock(&engine->lock);
    engine->has_writer = false;
    engine->readers -= !operation->is_alone;
    announce_and_unlock(engine);
}

static void set_deadline(Operation *operation, double seconds)
{
    if (seconds <= 0 || seconds > INT32_MAX)
        return;
    int64_t deadline = clock_in_ms() + (int64_t)(seconds * 1000);
    pthread_mutex_lock(&operation->client->engine->lock);
    if (!operation->deadline || deadline < operation->deadline)
        operation->deadline = deadline;
    pthread_mutex_unlock(&operation->client->engine->lock);
}

/* A reader works on a copy of the shared catalog's head. A writer works on the catalog itself,
 * which alone may change its tables in place, and leaves its arenas as it found them. */
static void work_in_turn(Operation *operation)
{
    Client *client = operation->client;
    Engine *engine = client->engine;
    Ctx *cx = &client->session.cx, *first = &engine->first->cx;
    Catalog *own = cx->catalog, *shared = first->catalog, before = *own;
    if (operation->is_alone)
        cx->catalog = shared;
    else
        *own = *shared;
    copy_own_parts(cx->catalog, &before);
    client->executor = *engine->executor;
    client->executor.warehouse.memory.guard = &cx->guard;
    operation->memory.guard = operation->row_memory.guard = &cx->guard;
    if (operation->is_alone)
        first->script_arena->guard = &cx->guard;

    double seconds;
    if (setting_parse_time(setting_text(cx, SETTING_HIVE_QUERY_TIMEOUT_SECONDS), &seconds))
        set_deadline(operation, seconds);
    statement_run(operation);

    if (!operation->is_alone)
        return;
    copy_own_parts(own, shared);
    cx->catalog = own;
    engine->executor->warehouse = client->executor.warehouse;
    engine->executor->warehouse.memory.guard = first->script_arena->guard = &first->guard;
}

static bool try_turn(Operation *operation)
{
    if (!take_turn(operation))
        return false;
    work_in_turn(operation);
    end_turn(operation);
    return true;
}

static void finish(Operation *operation, bool has_run)
{
    Client *client = operation->client;
    Engine *engine = client->engine;
    pthread_mutex_lock(&engine->lock);
    Operation **link = &engine->running;
    while (*link != operation)
        link = &(*link)->next_running;
    *link = operation->next_running;
    if (client->at_work == operation)
        client->at_work = NULL;
    /* One that was stopped too late has taken effect, and must say so. */
    operation->state = has_run && !operation->failure.message ? OPERATION_FINISHED
                       : operation->is_stopped                ? operation->stopped_as
                                                              : OPERATION_FAILED;
    announce_and_unlock(engine);
}

/* Only compiling tells whether a statement writes; if it does, it is compiled again, alone. */
static void *run(void *data)
{
    Operation *operation = data;
    bool has_run = try_turn(operation);
    if (has_run && operation->needs_to_be_alone) {
        operation->is_alone = true;
        has_run = try_turn(operation);
    }
    /* Drivers leave a failed statement open, and its rows would count against the next. */
    if (operation->failure.message)
        arena_release(&operation->row_memory);
    finish(operation, has_run);
    return NULL;
}

void operation_init(Operation *operation, Client *client, Guard *guard, MemoryBudget *budget)
{
    *operation = (Operation){.client = client, .state = OPERATION_RUNNING, .changed_rows = -1};
    arena_init(&operation->memory, guard);
    operation->memory.budget = budget;
    operation->row_memory = operation->memory;
    operation->rows.arena = &operation->row_memory;
    operation->log.arena = &operation->memory;
}

void operation_start(Operation *operation)
{
    Engine *engine = operation->client->engine;
    row_store_begin_as(&operation->log, "operation_log");
    set_deadline(operation, (double)operation->timeout_seconds);
    pthread_mutex_lock(&engine->lock);
    operation->next_running = engine->running;
    engine->running = operation;
    pthread_mutex_unlock(&engine->lock);
    operation->has_thread = workers_start(&operation->thread, run, operation);
    if (operation->has_thread)
        return;
    operation->failure = (Failure){"the server cannot start another thread", "HY000", 0};
    finish(operation, false);
}

OperationState operation_wait(Operation *operation, int64_t most_ms)
{
    Engine *engine = operation->client->engine;
    int64_t until = clock_in_ms() + most_ms;
    pthread_mutex_lock(&engine->lock);
    while (operation->state == OPERATION_RUNNING && clock_in_ms() < until)
        wait_for_change(engine, until);
    OperationState state = operation->state;
    pthread_mutex_unlock(&engine->lock);
    return state;
}

void operation_cancel(Operation *operation)
{
    Engine *engine = operation->client->engine;
    pthread_mutex_lock(&engine->lock);
    if (operation->state == OPERATION_RUNNING)
        stop(operation, OPERATION_CANCELLED);
    pthread_mutex_unlock(&engine->lock);
}

void operation_close(Operation *operation)
{
    operation_cancel(operation);
    if (operation->has_thread)
        pthread_join(operation->thread, NULL);
    arena_release(&operation->memory);
    arena_release(&operation->row_memory);
}
