/* The options of every subcommand that reads scripts: Hive's own, and a few of ours. */
#pragma once

#include "backends/repository/repository.h"
#include "cmd/options.h"

typedef struct ScriptFlags {
    Driver driver;       /* with its setup, jobs and write filled in */
    DriverInputs inputs; /* -e, -f, and then the operands */
    bool silent;         /* -S: no notes, warnings or progress */
    bool states_version;
    bool color_out, color_err; /* for standard output and standard error */
    bool out_is_terminal;
} ScriptFlags;

OptionSetter option_set_version; /* HiveVersions */

/* Like options_read, for `own` and the shared options. With no input at all, the input is
 * `default_path`, which is "-" for most. */
bool script_options_read(Cli *cli, const Option *own, const char *default_path, ScriptFlags *flags);

/* Opens the driver, whose config is set, runs the inputs, closes it and returns the exit status. */
int script_run(ScriptFlags *flags);

/* Writes the statement's diagnostics to session->err: under -S, only its errors. */
void script_write_diagnostics(const ScriptFlags *flags, Session *session);

/* For a subcommand that reads a repository: rows for its own table of options, and what follows
 * script_options_read. Such a subcommand knows nothing of the environment, and leaves unknown
 * tables open. */
#define REPOSITORY_OPTIONS(options)                                                                \
    OPTION_LIST("exclude", "PATTERN", &(options)->excludes, "pass over these files or folders"),   \
        OPTION_TEXT("config", "FILE", &(options)->config,                                          \
                    "use this in place of the nearest " CONFIG_NAME),                              \
        OPTION_TEXT("root", "FOLDER", &(options)->root, "look for definitions beneath this")
void script_options_for_repository(const ScriptFlags *flags, RepositoryOptions *options);
/* Prints the repository's problems, and returns the exit status: the given one, if it
 * had none. */
int script_report_problems(Repository *repository, int status);
