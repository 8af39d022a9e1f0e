/* Runs scripts against a warehouse: what `run`, `serve` and `explain --analyze` share. */
#pragma once

#include "backends/execute/executor.h"
#include "cmd/progress.h"
#include "cmd/script_options.h"

/* It is the first member of a subcommand's state, which all of the driver's callbacks receive. It
 * is closed last of all, so that state is static. */
typedef struct Runner {
    ScriptFlags flags;
    WarehouseOptions place;
    Executor executor;
    Progress progress;
    bool is_interactive, has_warehouse;
    /* If given, it takes the place of the inputs, goes on until `stop` is set, and gives the exit
     * status. */
    int (*serve)(Cli *cli, struct Runner *runner, const atomic_int *stop);
} Runner;

OptionSetter option_set_size; /* size_t */

#define WAREHOUSE_OPTIONS(runner)                                                                  \
    OPTION_TEXT("warehouse", "DIR", &(runner)->place.folder,                                       \
                "keep the tables here (default: until the end)"),                                  \
        OPTION_TEXT("fs-root", "DIR", &(runner)->place.fs_root,                                    \
                    "the folder that stands for the cluster's /"),                                 \
    {                                                                                              \
        0, "memory-limit", "SIZE", option_set_size, &(runner)->executor.memory_limit,              \
            "stop a query that needs more"                                                         \
    }
#define RUNNER_OPTIONS(runner)                                                                     \
    WAREHOUSE_OPTIONS(runner), OPTION_FLAG("allow-exec", &(runner)->executor.allow_exec,           \
                                           "let `!` and TRANSFORM start programs")

/* Has the type of Driver.write. */
void runner_write(void *data, Str out, Str err);
/* For the listener to call first. */
void runner_end_statement(Runner *runner, Session *session);
/* The driver's config has its listener, and the executor its results. Returns the exit status. */
int runner_run(Cli *cli, Runner *runner);
