/* Sets up the first session, and runs the inputs from it. */
#include "backends/session/driver.h"

#include <pthread.h>
#include <stdlib.h>

#include "ast/base/workers.h"
#include "backends/session/hive_site.h"

/* Output is handed on in pieces of about this size, when nothing is ahead of it. */
enum { FLUSH_BYTES = 32 << 10 };

/* What an input wrote while an earlier one was still at work. */
typedef struct Pending {
    bool done;
    Arena memory;
    Str out, err;
} Pending;

typedef struct Batch {
    Driver *driver;
    DriverInputs inputs;
    Pending *pending;
    pthread_mutex_t lock;
    _Atomic size_t next_to_write;
} Batch;

typedef struct Task {
    Driver *driver;
    Batch *batch; /* NULL in the first session */
    size_t index;
} Task;

static void flush(Driver *driver, Session *session)
{
    if (session->out.length || session->err.length)
        driver->write(driver->config.data, (Str){session->out.data, session->out.length},
                      (Str){session->err.data, session->err.length});
    session->out.length = session->err.length = 0;
}

static void listen(void *data, Session *session, const Outcome *outcome)
{
    const Task *task = data;
    const SessionConfig *config = &task->driver->config;
    if (config->listen)
        config->listen(config->data, session, outcome);
    bool is_first_in_line = !task->batch || task->batch->next_to_write == task->index;
    if (is_first_in_line &&
        (config->mode == SESSION_RUN || session->out.length + session->err.length >= FLUSH_BYTES))
        flush(task->driver, session);
}

static bool execute(void *data, Session *session, Outcome *outcome)
{
    const SessionConfig *config = &((const Task *)data)->driver->config;
    return config->execute(config->data, session, outcome);
}

static SessionConfig config_for(Task *task)
{
    SessionConfig config = task->driver->config;
    config.listen = listen;
    config.execute = execute;
    config.encoding = task->driver->setup.encoding;
    config.data = task;
    return config;
}

typedef struct Trouble {
    Session *session;
    const char *subject, *cause;
} Trouble;

static void write_trouble(void *data)
{
    const Trouble *trouble = data;
    buf_format(&trouble->session->err, "hqlc: %s: %s\n", trouble->subject, trouble->cause);
}

static void note_trouble(Session *session, const char *subject, const char *cause)
{
    session->had_trouble = true;
    guard_run(&session->cx.guard, write_trouble, &(Trouble){session, subject, cause});
}

static void run_input(Session *session, const DriverInput *input)
{
    int error = input->text.data ? session_run_text(session, input->path, input->text)
                                 : session_run_file(session, input->path);
    if (error)
        note_trouble(session, input->path, strerror(error));
    session->stopped |= error && session->config.stop_at_error;
}

static void tally(Driver *driver, Session *session)
{
    driver->statements += session->statements;
    driver->failures += session->failures;
    driver->had_trouble |= session->had_trouble;
    session->statements = session->failures = 0;
}

static bool split_assignment(Session *session, Str assignment, Str *name, Str *value)
{
    const char *equals = memchr(assignment.data, '=', assignment.length);
    if (!equals || equals == assignment.data) {
        note_trouble(session, str_copy(session->cx.arena, assignment).data, "expected NAME=VALUE");
        return false;
    }
    *name = str_slice(assignment, 0, (size_t)(equals - assignment.data));
    *value = str_slice(assignment, name->length + 1, assignment.length);
    return true;
}

static void apply_flags(void *data)
{
    Driver *driver = data;
    const DriverSetup *setup = &driver->setup;
    Session *session = &driver->first;
    Ctx *cx = &session->cx;
    cx->catalog->open_world = setup->open_world;
    if (!setup->hide_environment)
        variables_allow_environment(cx);
    if (setup->assume_strict)
        settings_assume_strict(cx);
    const char *problem = setup->hive_site ? hive_site_load(cx, setup->hive_site) : NULL;
    if (problem)
        note_trouble(session, setup->hive_site, problem);
    Str name, value;
    VEC_FOREACH (assignment, setup->hiveconf)
        if (split_assignment(session, *assignment, &name, &value))
            settings_put(cx, name, value);
    VEC_FOREACH (assignment, setup->hivevar)
        if (split_assignment(session, *assignment, &name, &value))
            variable_put(cx, VARIABLE_HIVEVAR, name, value);
    settings_mark_initial(cx);
    if (driver->prepare && !session->had_trouble && !driver->prepare(driver->config.data, session))
        session->had_trouble = true;
}

/* As in Hive, the flag takes effect before the -i files, which may well create the database. */
static void select_database(void *data)
{
    Driver *driver = data;
    Ctx *cx = &driver->first.cx;
    catalog_apply(cx, change_to_database(cx, driver->setup.database));
}

static void protect(Session *session, void (*work)(void *data), void *data)
{
    if (guard_run(&session->cx.guard, work, data) != GUARD_OK)
        note_trouble(session, "stopped", "out of memory");
}

bool driver_open(Driver *driver)
{
    Session *session = &driver->first;
    Task task = {.driver = driver};
    SessionConfig config = config_for(&task);
    if (!session_open(session, driver->setup.version, NULL, &config))
        note_trouble(session, "stopped", "out of memory");
    else
        protect(session, apply_flags, driver);
    if (driver->setup.database && !session->had_trouble)
        protect(session, select_database, driver);
    session->is_preparing = true;
    VEC_FOREACH (input, driver->setup.init_files)
        if (!session->had_trouble && !session->stopped)
            run_input(session, input);
    session->is_preparing = false;
    session->config = driver->config;
    flush(driver, session);
    session->statements = session->failures;
    tally(driver, session);
    return !driver->had_trouble && !session->stopped;
}

typedef struct Hook {
    void (*function)(void *data, Session *session, size_t index);
    const Task *task;
    Session *session;
} Hook;

static void call_hook(void *data)
{
    const Hook *hook = data;
    if (hook->function)
        hook->function(hook->task->driver->config.data, hook->session, hook->task->index);
}

static void run_between_hooks(const Task *task, Session *session, const DriverInput *input)
{
    protect(session, call_hook, &(Hook){task->driver->begin_input, task, session});
    run_input(session, input);
    protect(session, call_hook, &(Hook){task->driver->end_input, task, session});
}

/* Keeps the session's output for its turn, and writes all whose turn has come. */
static void hand_in(Batch *batch, size_t index, Session *session)
{
    Driver *driver = batch->driver;
    Pending pending = {true,
                       session->output_memory,
                       {session->out.data, session->out.length},
                       {session->err.data, session->err.length}};
    arena_init(&session->output_memory, &session->cx.guard);
    pthread_mutex_lock(&batch->lock);
    tally(driver, session);
    batch->pending[index] = pending;
    size_t next = batch->next_to_write;
    for (; next < batch->inputs.count && batch->pending[next].done; next++) {
        Pending *ready = &batch->pending[next];
        if (ready->out.length || ready->err.length)
            driver->write(driver->config.data, ready->out, ready->err);
        arena_release(&ready->memory);
    }
    batch->next_to_write = next;
    pthread_mutex_unlock(&batch->lock);
}

static void run_task(void *data, size_t index, unsigned worker)
{
    (void)worker;
    Batch *batch = data;
    Task task = {batch->driver, batch, index};
    SessionConfig config = config_for(&task);
    Session session;
    if (session_open(&session, task.driver->setup.version, &task.driver->first, &config))
        run_between_hooks(&task, &session, &batch->inputs.items[index]);
    else
        note_trouble(&session, batch->inputs.items[index].path, "out of memory");
    hand_in(batch, index, &session);
    session_close(&session);
}

static void run_in_first_session(Driver *driver, DriverInputs inputs)
{
    Session *session = &driver->first;
    Task task = {.driver = driver};
    session->config = config_for(&task);
    for (; task.index < inputs.count && !session->stopped; task.index++)
        run_between_hooks(&task, session, &inputs.items[task.index]);
    session->config = driver->config;
    flush(driver, session);
    tally(driver, session);
}

void driver_run(Driver *driver, DriverInputs inputs)
{
    if (driver->config.mode == SESSION_RUN) {
        run_in_first_session(driver, inputs);
        return;
    }
    Batch batch = {.driver = driver,
                   .inputs = inputs,
                   .pending = calloc(inputs.count + 1, sizeof(Pending)),
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!batch.pending) {
        driver->had_trouble = true;
        driver->write(driver->config.data, STR(""), STR("hqlc: out of memory\n"));
        return;
    }
    workers_run(driver->jobs ? driver->jobs : workers_available(), inputs.count, run_task, &batch);
    free(batch.pending);
}

void driver_close(Driver *driver)
{
    session_close(&driver->first);
}

int driver_status(const Driver *driver)
{
    return driver->had_trouble ? 2 : driver->failures > 0;
}
