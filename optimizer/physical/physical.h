/* The physical plan: operators, grouped into the vertices of a DAG, and on MapReduce into jobs.
 *
 * Most operators are steps, which carry out one node of the optimized plan. An exchange ends a
 * vertex. Exchanges and partial steps never change which rows come out, so an interpreter may skip
 * them; what a user can observe of a shuffle (DISTRIBUTE BY, SORT BY) is in the PlanSort. */
#pragma once

#include "optimizer/optimizer.h"

typedef enum { OPERATOR_STEP, OPERATOR_EXCHANGE, OPERATOR_SINK } OperatorKind;

/* An aggregate or a limit may run twice: on each task's rows, and after a shuffle. */
typedef enum { PHASE_WHOLE, PHASE_PARTIAL, PHASE_FINAL } Phase;

typedef enum {
    EDGE_SHUFFLE,   /* partitioned and sorted */
    EDGE_GATHER,    /* unsorted, to one reducer */
    EDGE_BROADCAST, /* all rows to every task */
    EDGE_BUCKET,    /* each bucket to the task that reads its partner */
    EDGE_CROSS,     /* every part with every part of the other side */
    EDGE_CONTAINS,  /* a union's input */
} EdgeKind;

typedef enum {
    STRATEGY_SHUFFLE, /* both sides are shuffled on the keys, and merged */
    STRATEGY_MAP,     /* one side is broadcast, and held in a hash table */
    STRATEGY_BUCKET_MAP,
    STRATEGY_SORT_MERGE_BUCKET,
} JoinStrategy;

typedef enum { VERTEX_MAP, VERTEX_REDUCER, VERTEX_UNION } VertexKind;

typedef enum { ENGINE_TEZ, ENGINE_MR, ENGINE_SPARK } Engine;

/* A MapReduce job. */
typedef struct Job {
    uint32_t number;
    VEC(struct Job *) waits_for;
    const char *purpose; /* of one that has no vertices */
    bool is_conditional; /* Hive decides at run time whether it runs */
} Job;

/* What a run counted. */
typedef struct Actual {
    bool is_known;
    bool is_whole; /* no LIMIT stopped it early */
    double rows, ms;
} Actual;

typedef struct Operator Operator;
typedef VEC(Operator *) Operators;

typedef struct Vertex {
    VertexKind kind;
    uint32_t number;
    const char *name; /* "Map 1" */
    Operator *last;   /* the exchange or the sink that ends it, or the last step before a union */
    struct Vertex *next; /* where its rows go; NULL after a sink */
    double tasks;
    Job *job;            /* on MapReduce */
    const char *purpose; /* of one that has no operators, and so no `last` */
} Vertex;

struct Operator {
    OperatorKind kind;
    Phase phase;
    const Plan *plan;         /* a step's node; its inputs are the operator's, not the node's own */
    const Sink *sink;         /* NULL for a sink that stores a shared plan */
    const SharedPlan *shared; /* then that plan */
    Operators inputs;
    Vertex *vertex;
    const Vertex *consumer; /* of an exchange */
    ColSet output;          /* the columns that anything above reads */
    double rows, bytes, cost;
    bool assumed; /* the estimates rest on a table without statistics */

    const char *note;                 /* what is special about it, or NULL */
    Actual actual;                    /* like Physical.has_run, the interpreter fills it in later */
    const Operator *same_input_as;    /* an earlier exchange whose input serves this one too */
    const Operator *shares_scan_with; /* an earlier scan of the same files */

    struct {
        EdgeKind kind;
        Exprs partition_by;
        SortKeys order_by;
        bool to_one_reducer;
        int64_t top; /* or NO_LIMIT */
    } exchange;
    struct {
        JoinStrategy strategy;
        JoinKeys keys;
        Exprs residual;
        uint32_t build,
            smaller; /* the input that a map join holds in memory; the one with fewer bytes */
        double hash_table_bytes;
        uint32_t conditional_jobs;
        const char *reason; /* why it is no map join, or NULL */
    } join;
};

typedef struct Edge {
    const Vertex *from, *to;
    EdgeKind kind;
    double rows, bytes;
} Edge;

typedef struct Physical {
    const Statement *statement;
    Operators roots; /* the sinks: those of shared plans first, in the order of Statement.shared */
    VEC(Vertex *) vertices; /* by number; none if it is fetch-only */
    VEC(Edge) edges;
    Engine engine;
    VEC(Job *) jobs; /* on MapReduce; each after those that it waits for */
    StrVec notes;    /* on the plan as a whole */
    bool has_run;
    bool is_fetch_only; /* the client reads the files itself, and no job runs */
    const Operator *costliest;
    double cost;
} Physical;

const Physical *plan_stages(Ctx *cx, const Statement *statement, Profile profile);

/* The input that does the work: exchanges and partial steps are skipped. */
const Operator *operator_input(const Operator *op, uint32_t index);
/* How many times too low or, if negative, too high its estimate was; 0 if it was near enough. */
double operator_misestimate(const Operator *op);

/* Hive's name for it: "SIMPLE_EDGE". */
const char *edge_kind_name(EdgeKind kind);

/* "950", "12.3K", "4.5M"; "950 B", "12.3 KB". */
void print_count(Buf *out, double count);
void print_bytes(Buf *out, double bytes);
