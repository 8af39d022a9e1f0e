/* Many clients' statements over one warehouse. Each runs on a thread of its own. Those that only
 * read run side by side; one that changes anything shared runs alone. */
#pragma once

#include <pthread.h>

#include "backends/server/row_store.h"

typedef struct Operation Operation;

typedef struct Engine {
    Session *first;     /* its catalog is the shared one; clients start from its settings */
    Executor *executor; /* its warehouse is the shared one; clients copy its options */
    Catalog initial;
    const struct LintPolicy *policy;

    pthread_mutex_t lock; /* over what follows, and the clients' and operations' states */
    pthread_cond_t changed;
    unsigned readers, waiting_writers;
    bool has_writer;
    Operation *running;
} Engine;

/* What HiveServer2 calls a session. It must not move. */
typedef struct Client {
    Engine *engine;
    Session session;
    Executor executor;
    Operation *at_work;
} Client;

/* Numbered as in TOperationState. */
typedef enum {
    OPERATION_RUNNING = 1,
    OPERATION_FINISHED = 2,
    OPERATION_CANCELLED = 3,
    OPERATION_FAILED = 5,
    OPERATION_TIMED_OUT = 8,
} OperationState;

typedef struct Failure {
    const char *message, *sql_state;
    int code;
} Failure;

struct Operation {
    /* The caller fills these, from `memory`, before operation_start. */
    Str statement;
    StrVec settings; /* names and values in turn, for this statement alone */
    int64_t timeout_seconds;
    /* In place of a statement: reads the catalog, or changes the client's own state. */
    void (*work)(Operation *operation, Ctx *cx);
    const void *data;

    /* These may be read once operation_wait has given another state than running. */
    RowStore rows, log;
    Failure failure;
    int64_t changed_rows; /* or -1 */

    Client *client;
    Arena memory, row_memory;
    OperationState state, stopped_as;
    atomic_int is_stopped;
    bool is_alone, needs_to_be_alone, has_thread, was_executed;
    int64_t deadline;
    uint32_t logged_diagnostics, exchanged_settings;
    pthread_t thread;
    Operation *next_running;
};

/* From here on, statements reach no file outside the warehouse, its root and `local_folder`, which
 * may be NULL. Allocates in the first session. Returns 0, or an errno value about that folder. */
int engine_open(Engine *engine, Session *first, Executor *executor, const char *local_folder);
void engine_close(Engine *engine);
/* Stops the operations whose time is up. To be called now and then. */
void engine_check_time(Engine *engine);

/* False if memory ran out. Close it either way, after its operations. */
bool client_open(Client *client, Engine *engine);
void client_close(Client *client);

/* Its memory counts against the budget, and leaves through the guard until it starts. */
void operation_init(Operation *operation, Client *client, Guard *guard, MemoryBudget *budget);
void operation_start(Operation *operation);
OperationState operation_wait(Operation *operation, int64_t most_ms);
/* A statement that stops changes nothing. */
void operation_cancel(Operation *operation);
/* Cancels it, waits, and frees its memory. */
void operation_close(Operation *operation);
