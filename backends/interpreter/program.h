/* Expressions, made ready to run on batches. */
#pragma once

#include "backends/interpreter/pipeline.h"

typedef struct Program Program;
typedef VEC(Program *) Programs;

/* What cannot run, such as a function from a jar, fails the run. */
Program *program_new(Run *run, const Expr *expr, const Layout *input);
Programs programs_new(Run *run, Exprs exprs, const Layout *input);
Types types_of(Ctx *cx, Exprs exprs);

/* A value for each selected row, in the lane's current arena. */
Vector program_run(Program *program, Lane *lane, const Batch *batch, Selection selection);
/* The values of each program on every row; with `flat`, none of the vectors is constant. */
Vector *programs_run(Programs programs, Lane *lane, const Batch *batch, bool flat);
/* Those of the selected rows for which a predicate is true. */
Selection program_select(Program *program, Lane *lane, const Batch *batch, Selection selection);

/* A call site for each lane. */
CallSite *call_sites_new(Run *run, const Expr *call);
