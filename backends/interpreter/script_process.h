/* Starts a TRANSFORM's program as a task of Hive's would: no shell, beside the files of ADD FILE,
 * and with the settings in its environment. */
#pragma once

#include "backends/interpreter/interpreter.h"

typedef struct ScriptProcess {
    Str command;
    const char *folder;         /* an empty one, for the added files */
    const char *input, *output; /* the files of its standard input and output */
    Span span;
} ScriptProcess;

/* Waits for it. False after a report, or once the statement is cancelled. */
bool script_process_run(Ctx *cx, const Interpretation *how, const ScriptProcess *process);
