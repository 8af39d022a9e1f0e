/* The fields of a statement's JSON record that describe its plan. */
#pragma once

#include <jansson.h>

#include "backends/explain/view.h"
#include "backends/session/session.h"

/* columns, reads, lineage, edges, jobs and cross_product, as far as the outcome has them. */
void record_add_plan(Ctx *cx, json_t *record, const Outcome *outcome);
/* `plan`: the view's nodes in one flat list, inputs before their consumers. */
void record_add_view(Ctx *cx, json_t *record, const PlanView *view);
