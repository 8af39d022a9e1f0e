/* A plan as people read it: a tree of short descriptions. The text, picture and JSON formats all
 * draw this one tree. */
#pragma once

#include "optimizer/physical/physical.h"

typedef enum { ROLE_SOURCE, ROLE_STEP, ROLE_JOIN, ROLE_EXCHANGE, ROLE_SINK } ViewRole;

typedef struct ViewNode {
    ViewRole role;
    const char *title; /* "Map join" */
    Str detail;        /* "a.id = b.id": holds users' text */
    Str note;          /* what it reads, or why it is not faster; or absent */
    Span span;
    const Operator *op; /* NULL before the physical stage; has the estimates and the vertex */
    bool is_costliest;
    VEC(struct ViewNode *) children;
} ViewNode;

typedef struct PlanView {
    VEC(ViewNode *) roots;
    const Physical *physical; /* or NULL */
} PlanView;

PlanView view_of_statement(Ctx *cx, const Statement *statement);
PlanView view_of_physical(Ctx *cx, const Physical *physical);

/* Adds a line for each node. */
void view_write_tree(Ctx *cx, Buf *out, const PlanView *view, bool color);
