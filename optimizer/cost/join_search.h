/* Finds a cheap order for inner joins. It sees only numbers, and builds no plans. */
#pragma once

#include "ast/base/ctx.h"

/* A key between two inputs, and the share of their pairs of rows that it keeps. */
typedef struct JoinEdge {
    uint32_t a, b;
    double selectivity;
} JoinEdge;

typedef struct JoinGraph {
    uint32_t input_count;
    const double *rows; /* of each input */
    VEC(JoinEdge) edges;
} JoinGraph;

/* A leaf has no children, and is input number `input`. The right child is the smaller. */
typedef struct JoinTree {
    const struct JoinTree *left, *right;
    uint32_t input;
    double rows, cost;
} JoinTree;
typedef VEC(const JoinTree *) JoinTrees;

/* The tree whose joins put out the fewest rows, as far as the search can afford to find it. It
 * joins inputs without a key between them only when nothing else is left. `rivals`, if given,
 * receives a few trees that end in another join, the cheapest first. */
const JoinTree *search_join_order(Ctx *cx, const JoinGraph *graph, JoinTrees *rivals);
/* The tree that adds the inputs one by one. */
const JoinTree *join_in_given_order(Ctx *cx, const JoinGraph *graph);
