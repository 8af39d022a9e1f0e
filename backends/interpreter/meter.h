/* Counts each operator's rows and time, for EXPLAIN ANALYZE. */
#pragma once

#include "backends/interpreter/operators.h"

/* Calls the producer, and leaves the operator's actual rows and own time in it. */
bool produce_metered(Run *run, const Operator *op, Demand demand, Producer *producer);
/* Notes that a lane starts to work, having been idle. */
void meter_start(Lane *lane);
