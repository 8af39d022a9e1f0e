#pragma once

#include "optimizer/cost/join_search.h"
#include "optimizer/optimizer.h"

/* The best order of the inputs, the written one, and the best with each other last join. */
JoinChoice describe_join_choice(Ctx *cx, const JoinGraph *graph, Plans inputs, Span span);
