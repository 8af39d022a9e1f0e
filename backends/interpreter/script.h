/* Pipes rows through the script of a TRANSFORM. Runs on the session's thread. */
#pragma once

#include "backends/interpreter/interpreter.h"
#include "backends/interpreter/vectors.h"

/* `input` has a column for each of the node's `args`, and `output` receives batches of at most
 * BATCH_ROWS rows with one for each of its `columns`, in cx->arena. False after a report. */
bool run_script(Ctx *cx, const Interpretation *how, const PlanTransform *transform, Batches input,
                Batches *output);
