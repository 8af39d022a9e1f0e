/* The typed logical plan. Plans are immutable; their constructors derive `output` and `outer`.
 *
 * Columns are ids, so no operator orders or renames them: a node passes on every column of its
 * input unless it says otherwise, and only a statement's sinks give columns names and positions. */
#pragma once

#include "analyzer/plan/expr.h"
#include "ast/ast.h"

typedef enum {
#define PLAN_NODE(KIND, Struct, accessor) PLAN_##KIND,
#include "analyzer/plan/plans.def"
#undef PLAN_NODE
} PlanKind;

struct Plan {
    PlanKind kind;
    Span span;
    const Plan *const *inputs;
    uint32_t input_count;
    bool has_subquery; /* in an expression here or beneath */
    ColSet output;
    ColSet outer;                    /* what it reads from an enclosing query */
    const struct Estimate *estimate; /* the optimizer's memo, and the one mutable field */
};
typedef VEC(const Plan *) Plans;

/* A column and the expression that fills it. */
typedef struct Assignment {
    ColumnId id;
    const Expr *value;
} Assignment;
typedef VEC(Assignment) Assignments;

typedef struct SortKey {
    const Expr *value;
    bool descending, nulls_first;
} SortKey;
typedef VEC(SortKey) SortKeys;

/* TABLESAMPLE by percent, rows or bytes. A bucket sample is a filter above the scan. */
typedef struct ScanSample {
    AstSampleKind kind;
    double amount;
} ScanSample;

/* The partitions that a scan reads. */
typedef struct ScanPartitions {
    Partitions known;
    const Expr *filter; /* on partition columns alone, or NULL; the plan still applies it to rows */
    const Expr *predicate; /* the whole filter above the scan, or NULL */
    bool uncertain; /* the filter holds a value that is not known yet, and so kept too many */
} ScanPartitions;

/* The column at position p (see ColumnInfo) has the id first_column + p. */
typedef struct PlanScan {
    Plan base;
    const Table *table;
    Name alias;
    ColumnId first_column;
    ColSet columns; /* those that are read */
    const ScanSample *sample;
    const ScanPartitions *partitions; /* NULL until pruned, and for a table without partitions */
} PlanScan;

/* No rows: an empty relation. One row of no columns: a SELECT without FROM. */
typedef struct PlanValues {
    Plan base;
    ColumnIds columns;
    uint32_t row_count;
    const Expr *const *cells; /* row by row */
} PlanValues;

/* A column as a select list shows it. */
typedef struct OutputColumn {
    ColumnId id;
    Name name;      /* "*" for the unlisted columns of an open table: see column_is_rest */
    Name qualifier; /* Hive's header is "qualifier.name" if there is one */
    Span span;
    bool named; /* the user chose the name, or it is a column's; otherwise it is like _c0 */
    bool from_star;
} OutputColumn;
typedef VEC(OutputColumn) OutputColumns;

typedef enum { SHARED_CTE, SHARED_VIEW, SHARED_SOURCE } SharedKind;

/* A plan with several consumers: a CTE, a view, or the FROM of a multi-insert or a MERGE. */
typedef struct SharedPlan {
    SharedKind kind;
    Name name;
    Span span;
    const Plan *plan;
    ColumnIds columns;
    OutputColumns outputs; /* of a CTE or a view: its columns in order, with their names */
    const Table *view;
    uint32_t index; /* in Statement.shared */
    uint32_t reference_count;
    bool in_view;    /* it is a CTE of a view's body */
    bool must_share; /* every consumer has to see the same rows */
} SharedPlan;
typedef VEC(SharedPlan *) SharedPlans;

/* columns[i] carries sources[i], a column of the shared plan; the two may be one id. */
typedef struct PlanReference {
    Plan base;
    SharedPlan *shared;
    ColumnIds columns, sources;
} PlanReference;

typedef enum { FILTER_WHERE, FILTER_HAVING, FILTER_QUALIFY, FILTER_OTHER } FilterClause;

typedef struct PlanFilter {
    Plan base;
    const Expr *predicate;
    FilterClause clause; /* where a user wrote it; meaningful in the bound plan only */
} PlanFilter;

/* Adds computed columns to those of its input. */
typedef struct PlanProject {
    Plan base;
    Assignments items;
} PlanProject;

typedef enum {
    JOIN_INNER,
    JOIN_LEFT,
    JOIN_RIGHT,
    JOIN_FULL,
    JOIN_SEMI,   /* the left rows that have a match */
    JOIN_ANTI,   /* the left rows that have none */
    JOIN_SINGLE, /* a left join that fails on a second match: a scalar subquery */
} JoinKind;

typedef enum {
    JOIN_WRITTEN,
    JOIN_OF_CONSTANT_KEYS, /* written with keys, which turned out to be constants */
    JOIN_FOR_SCALAR_SUBQUERY,
    JOIN_FOR_NOT_IN,
    JOIN_FOR_SUBQUERY,
} JoinCause;

typedef struct PlanJoin {
    Plan base;
    JoinKind kind;
    JoinCause cause;
    const Expr *condition; /* never NULL */
} PlanJoin;

/* `call` is an EXPR_CALL of an aggregate function, or EXPR_OPAQUE for one from a jar. The key of
 * WITHIN GROUP is its last argument. */
typedef struct AggregateCall {
    ColumnId id;
    const Expr *call;
    bool distinct;
} AggregateCall;
typedef VEC(AggregateCall) AggregateCalls;

/* Puts out only its keys, its aggregates and the grouping id. Without sets, a key that is a bare
 * column may keep that column's id. */
typedef struct PlanAggregate {
    Plan base;
    Assignments keys;
    AggregateCalls calls;
    /* Each grouping set as its grouping id: bit (keys.count - 1 - k) is set if key k is left out.
     */
    VEC(uint64_t) sets;
    ColumnId grouping_id; /* with sets only */
} PlanAggregate;

#define FRAME_UNBOUNDED INT64_MAX

/* Offsets from the current row: negative is PRECEDING, and either sign may be FRAME_UNBOUNDED. */
typedef struct WindowFrame {
    bool range;
    int64_t start, end;
} WindowFrame;

typedef struct WindowCall {
    AggregateCall function;
    WindowFrame frame;
    bool ignore_nulls;
} WindowCall;

/* Adds one column for each call. */
typedef struct PlanWindow {
    Plan base;
    Exprs partition_by;
    SortKeys order_by;
    VEC(WindowCall) calls;
} PlanWindow;

#define NO_LIMIT (-1)

/* ORDER BY if `global`; otherwise DISTRIBUTE BY and SORT BY, either of which may be empty. */
typedef struct PlanSort {
    Plan base;
    bool global;
    Exprs distribute_by;
    SortKeys keys;
    int64_t top; /* no more rows than this are wanted from each reducer, or NO_LIMIT */
} PlanSort;

typedef struct PlanLimit {
    Plan base;
    int64_t count, offset;
    bool unknown; /* a variable with no value stands for the count */
} PlanLimit;

/* Puts out only `columns`. Column c of input i is sources[i * columns.count + c]. */
typedef struct PlanSetOperation {
    Plan base;
    AstSetOperator op;
    bool all;
    ColumnIds columns;
    const ColumnId *sources;
} PlanSetOperation;

/* A table function: joins each input row with the rows that the call makes of it. */
typedef struct PlanGenerate {
    Plan base;
    const Expr *call;
    ColumnIds columns;
    bool outer;
} PlanGenerate;

/* Pipes `args` through a script and puts out only `columns`. A partitioned table function that
 * matches patterns has no `syntax`, and its name as the `script`. */
typedef struct PlanTransform {
    Plan base;
    Str script;
    const AstTransform *syntax;
    Exprs args;
    ColumnIds columns;
} PlanTransform;

/* plan_as_join(plan) is the node as a PlanJoin, or NULL if it is of another kind. */
#define PLAN_NODE(KIND, Struct, accessor)                                                          \
    static inline const Struct *plan_as_##accessor(const Plan *plan)                               \
    {                                                                                              \
        return plan->kind == PLAN_##KIND ? (const Struct *)plan : NULL;                            \
    }
#include "analyzer/plan/plans.def"
#undef PLAN_NODE

/* Copies a node that is filled in but for its derived fields, and derives them. */
const Plan *plan_build(Ctx *cx, const Plan *node, const Plan *const *inputs, uint32_t input_count);

#define PLAN_BASE(KIND, place) .base = {.kind = PLAN_##KIND, .span = (place)}

static inline const Plan *plan_leaf(Ctx *cx, const void *node)
{
    return plan_build(cx, node, NULL, 0);
}

/* plan_over(cx, &(PlanLimit){PLAN_BASE(LIMIT, span), .count = 1}, input) */
static inline const Plan *plan_over(Ctx *cx, const void *node, const Plan *input)
{
    return plan_build(cx, node, &input, 1);
}

/* These two return the input itself for a true predicate and for no items. */
const Plan *plan_filter(Ctx *cx, const Plan *input, const Expr *predicate);
const Plan *plan_project(Ctx *cx, const Plan *input, Assignments items);
const Plan *plan_join(Ctx *cx, JoinKind kind, const Plan *left, const Plan *right,
                      const Expr *condition, Span span);
/* Another join of the same cause and place. */
const Plan *plan_join_like(Ctx *cx, const PlanJoin *join, JoinKind kind, const Plan *left,
                           const Plan *right, const Expr *condition);
/* Groups by columns that keep their ids. */
const Plan *plan_group(Ctx *cx, const Plan *input, ColSet keys, AggregateCalls calls, Span span);
const Plan *plan_empty(Ctx *cx, ColSet columns, Span span);
const Plan *plan_one_row(Ctx *cx, Span span);
const Plan *plan_scan(Ctx *cx, const Table *table, Name alias, Span span);
bool plan_is_empty(const Plan *plan);
/* Whether it can be seen, with no statistics, to give no more than one row. */
bool plan_has_at_most_one_row(const Plan *plan);

static inline const Plan *plan_input(const Plan *plan)
{
    return plan->inputs[0];
}

static inline ColumnId scan_virtual_column(const PlanScan *scan, VirtualColumn column)
{
    return scan->first_column + table_column_count(scan->table) + column;
}

ColSet scan_partition_columns(Ctx *cx, const PlanScan *scan);

/* Whether rows of that side can come out as NULLs. */
static inline bool join_pads_left(JoinKind kind)
{
    return kind == JOIN_RIGHT || kind == JOIN_FULL;
}

static inline bool join_pads_right(JoinKind kind)
{
    return kind == JOIN_LEFT || kind == JOIN_FULL || kind == JOIN_SINGLE;
}

static inline bool join_outputs_right(JoinKind kind)
{
    return kind != JOIN_SEMI && kind != JOIN_ANTI;
}

/* An equality of a join's condition, with one operand from each side. */
typedef struct JoinKey {
    const Expr *left, *right;
    bool null_safe;
} JoinKey;
typedef VEC(JoinKey) JoinKeys;

bool join_key_of(const Expr *conjunct, ColSet left, ColSet right, JoinKey *key);
/* Splits the condition. `rest`, if given, receives the other conjuncts. */
JoinKeys join_keys(Ctx *cx, const PlanJoin *join, Exprs *rest);

/* Whether the columns of its inputs come out of it too. */
static inline bool plan_passes_input(const Plan *plan)
{
    return plan->kind != PLAN_AGGREGATE && plan->kind != PLAN_SET_OPERATION &&
           plan->kind != PLAN_TRANSFORM;
}
