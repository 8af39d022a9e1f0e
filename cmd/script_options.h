/* The options of every subcommand that reads scripts: Hive's own, and a few of ours. */
#pragma once

#include <jansson.h>

#include "backends/session/driver.h"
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

/* For --format json, which is one array of records: the listener calls json_array_item, the driver
 * writes through json_array_write, and json_array_end follows the run. `begun` starts as false. */
void json_array_item(Buf *out, const json_t *record);
void json_array_write(bool *begun, Str out, Str err);
void json_array_end(bool begun);
