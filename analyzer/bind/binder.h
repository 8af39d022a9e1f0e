/* What the parts of the binder share.
 *
 * Binding never stops at an error. A name that does not resolve becomes a value of unknown type and
 * a missing table an open one, so each independent error is reported and none that follows from it.
 */
#pragma once

#include "analyzer/bind/bind.h"
#include "analyzer/bind/scope.h"
#include "analyzer/catalog/catalog.h"
#include "analyzer/catalog/settings.h"
#include "analyzer/plan/calls.h"
#include "grammar/parser.h"

/* A CTE or a view, bound when it is first read. */
typedef struct Definition {
    const AstCte *cte;
    const struct CteScope *scope; /* where its own names are looked up */
    bool is_being_bound;
    SharedPlan *shared;
} Definition;

typedef struct CteScope {
    const struct CteScope *parent;
    Map definitions;
} CteScope;

/* Something that only the cost-based optimizer can plan. */
typedef struct CboNeed {
    const char *what;
    Span span;
    DiagCode code;
    const char *remedy; /* other than getting it to that optimizer, or NULL */
} CboNeed;

typedef struct Binder {
    Ctx *cx;
    Statement *statement;
    bool failed; /* so there is no plan to give; strict mode's refusals do not count */
    const CteScope *ctes;
    Map views;             /* Definition by full name */
    const Table *view;     /* the one whose body is being bound */
    uint32_t nesting;      /* 0 in the outermost query, 1 in the subqueries and CTEs of its FROM */
    const Exprs *defaults; /* for the next query's block */
    uint32_t set_operation_count;
    struct {
        CboNeed need;             /* the first, if any */
        const char *prevented_by; /* the first thing that it cannot plan, or NULL */
        bool has_sort_by, has_limit;
        bool is_in_multi_insert; /* in a part of one that it leaves to the old planner */
    } cbo;
    bool renames_results;
    bool passes_on_columns; /* see only_passes_on_columns */
    bool allows_parameters;
    AstList parameters, arguments;
} Binder;

typedef enum {
    CLAUSE_OTHER,
    CLAUSE_ON,
    CLAUSE_WHERE,
    CLAUSE_GROUP_BY,
    CLAUSE_SELECT,
    CLAUSE_HAVING,
    CLAUSE_QUALIFY,
    CLAUSE_ORDER_BY,
    CLAUSE_SORT_BY, /* also DISTRIBUTE BY and CLUSTER BY, which see only the select list */
} Clause;

typedef struct Grouping {
    PlanAggregate node;
    ExprSet keys;     /* in step with node.keys */
    ExprSet calls[2]; /* without and with DISTINCT */
    ColumnIds call_ids[2];
    ColSet input;          /* the columns that must be keys or inside an aggregate */
    Exprs in_window_calls; /* the aggregates among the arguments of window functions */
    ColSet elsewhere;      /* and those that stand anywhere else */
    bool is_explicit;
} Grouping;

typedef struct SelectItem {
    OutputColumn output;
    const Expr *value;
    bool has_alias;
} SelectItem;

typedef struct WindowUse {
    const AstWindow *over;
    const PlanWindow *spec; /* NULL until its keys are bound */
} WindowUse;

/* One SELECT, or any other place where expressions are bound. */
typedef struct Block {
    Binder *binder;
    Ctx *cx;
    Scope scope;
    struct Block *outer; /* the block that a subquery may be correlated to */
    Clause clause;
    const AstSelect *select;

    Grouping grouping;
    VEC(PlanWindow) windows;
    ColSet window_columns;
    uint32_t window_count;
    VEC(SelectItem) items;
    Map items_by_name;     /* the first of each name; filled on first use */
    const Exprs *defaults; /* in an INSERT, what DEFAULT means in each position */

    bool in_aggregate;
    const WindowUse *in_window;      /* whose keys or arguments are being bound */
    const struct MacroFrame *macro;  /* whose body is being bound */
    const PlanJoin *named_semi_join; /* whose key the ON at hand has named */
    uint32_t subquery_counts[2];     /* outside WHERE, and in it */
    const Ast *subquery;             /* whose query is being bound */
    bool names_outer_table;          /* its WHERE has `alias.column` of the outer block */
    Name not_in_column;              /* what a NOT IN (subquery) of its WHERE selects */
    const Ast *whole_conjunct; /* the predicate's conjunct, or the item, that is being bound */
} Block;

/* A plan, and names for some of its columns. */
typedef struct Rows {
    const Plan *plan;
    OutputColumns columns;
} Rows;

/* bind.c */
Diag *bind_error(Binder *binder, DiagCode code, Span span, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* What stands for an expression that has an error. */
const Expr *bind_failure(Binder *binder, Span span);
/* Passes a result through; NULL, which has been reported, becomes a failure. */
const Expr *bind_checked(Binder *binder, const Expr *expr, Span span);
Block block_new(Binder *binder, Block *outer);

/* planner.c */
/* Whether the settings allow the cost-based optimizer. */
bool uses_cbo(const Binder *binder);
/* Whether what is being bound is already known to do without it. */
bool uses_old_planner(const Binder *binder);
/* For syntax that makes Hive fall back to its old planner. */
void note_beyond_cbo(Binder *binder, const char *what, bool only_for_older_cbo);
void note_ordering(Binder *binder, const AstQuery *query);
/* For syntax that the old planner refuses; it is reported once the whole statement is known. */
void note_needs_cbo(Binder *binder, DiagCode code, Span span, const char *what);
void add_cbo_need(Binder *binder, CboNeed need);
void check_planner(Binder *binder);

/* expression.c, names.c, literal.c, call.c, macro.c, subquery.c, correlation.c */
const Expr *bind_expr(Block *block, const Ast *node);
const Expr *bind_in_clause(Block *block, Clause clause, const Ast *node);
const Expr *bind_predicate(Block *block, Clause clause, const Ast *node);
const Expr *bind_operator(Block *block, FunctionId id, Exprs args, Span span);
FunctionId operator_function(AstOperator op);
const Expr *bind_identifier(Block *block, Name name, Span span);
const Expr *bind_dot(Block *block, const AstDot *dot);
const Expr *bind_literal(Block *block, const AstLiteral *node, bool negated, Span span);
const Expr *bind_interval(Block *block, const AstInterval *interval);
const Expr *bind_parameter(Block *block, const Ast *parameter);
const Expr *bind_call(Block *block, const AstCall *call);
/* Just the call, whatever kind of function it is of. No `function` is an unknown one. */
const Expr *bind_plain_call(Block *block, const AstCall *call, const Function *function,
                            bool windowed);
/* Expands `*` among them. */
Exprs bind_arguments(Block *block, AstList args);
/* NULL if the call is not of a built-in table function. */
const Function *table_function_of(Ctx *cx, const AstCall *call);
/* Whether the call is of a function from a jar, or of one that the catalog cannot know. */
bool is_unknown_function(Block *block, const AstCall *call);
const Expr *bind_macro(Block *block, const CatalogObject *macro, const AstCall *call);
const Expr *macro_parameter(const Block *block, Name name);
const Expr *bind_subquery(Block *block, const Ast *node);
/* For a block with `names_outer_table`, once its select list is bound. */
void check_correlation(Block *block, const Expr *where);
/* Binds the SQL of a DEFAULT or a CHECK. */
const Expr *bind_stored_expr(Block *block, Str text, Span use);

/* grouping.c */
void bind_group_by(Block *block, const AstGroupBy *group_by);
const Expr *add_aggregate_call(Block *block, const Expr *call, bool distinct);
const Expr *bind_grouping_function(Block *block, const AstCall *call);
bool block_aggregates(const Block *block);
/* Rewrites an expression over the input into one over the keys and aggregates. */
const Expr *after_grouping(Block *block, const Expr *expr);
const Plan *build_aggregate(Block *block, const Plan *input);

/* spelling.c */
void refuse_spelling(Block *block, DiagCode code, Span use, const Expr *key);
/* Refuses a use of a key that Hive would not know for it. */
void check_spelling(Block *block, const Expr *use, const Expr *key);

/* window.c */
const Expr *bind_window_call(Block *block, const AstCall *call, const Function *function,
                             const AstWindow *over);
void check_named_windows(Block *block);
/* Records whether an aggregate stands among the arguments of a window function. */
void note_aggregate_place(Block *block, const Expr *column);
/* Applies after_grouping to what the windows read. */
void regroup_windows(Block *block);
const Plan *build_windows(Block *block, const Plan *input);

/* select_list.c */
OutputColumns expand_star(Block *block, const AstQualifiedName *qualifier, Span span);
void bind_select_list(Block *block);
void add_select_item(Block *block, const Expr *value, OutputColumn output, bool has_alias);
/* Gives each item its column, and returns those that must be computed. */
Assignments assign_item_columns(Block *block);
/* The item that a bare name means in the clause at hand, or NULL. */
const Expr *find_select_alias(Block *block, Name name, Span span);
/* Whether a bare name in it, whatever it means there, is the alias of an aggregate. */
bool names_aggregate_item(Block *block, const Ast *node);
Name generated_column_name(Ctx *cx, uint32_t position);

/* repeated_names.c */
void note_repeated_items(Block *block);
/* The first that has the name of an earlier one, or NULL. */
const OutputColumn *first_repeated_column(Ctx *cx, OutputColumns columns);
/* For the columns of a subquery, a CTE, a view or an input of a set operation. */
void note_repeated_columns(Binder *binder, OutputColumns columns);
/* Whether it is a plain SELECT *, or a set operation that may be read as one. As a statement, that
 * lets its subquery repeat a name. */
bool only_passes_on_columns(const AstQuery *query);
/* Makes `a, a` the columns a and a_1. */
void number_repeated_results(Ctx *cx, OutputColumns columns);

/* order.c */
SortKey bind_sort_key(Block *block, const AstOrderItem *item);
/* Whether ORDER BY may use aggregates, and columns that are not selected. */
bool order_by_reads_input(const Block *block);
/* Binds ORDER BY and its kin. The result has no keys and no distribution if the query has none. */
PlanSort bind_ordering(Block *block, const AstQuery *query);
const Plan *build_ordering(Binder *binder, const AstQuery *query, PlanSort sort, const Plan *input);

/* query.c, select.c, set_operation.c, values.c, generate.c */
/* Rows of unknown columns, which stand for a query that has an error. */
Rows failed_rows(Binder *binder, Span span);
Rows bind_nested_query(Binder *binder, const AstQuery *query, Block *outer);
Rows bind_any_query(Binder *binder, const AstQuery *query, Block *outer);
Rows bind_query_body(Binder *binder, const Ast *body);
/* The block's scope holds what `input` gives. */
Rows bind_select(Block *block, const AstQuery *query, const Plan *input);
Rows bind_set_operation(Binder *binder, const AstSetOperation *operation);
Rows bind_values(Block *block, const AstValues *values);
const Plan *bind_lateral_view(Block *block, const AstLateralView *view, const Plan *input);
/* Applies a query's ordering and LIMIT to rows that are complete. */
Rows order_rows(Binder *binder, const AstQuery *query, Rows rows);
/* Whether the select list is one table function. Its arguments are then the block's items. */
bool selects_table_function(Block *block);
Rows bind_selected_function(Block *block, const AstQuery *query, const Plan *input);
Rows bind_transform(Block *block, const AstTransform *transform, Exprs args, const Plan *input);

/* from.c, join.c, table.c, definitions.c, table_function.c */
const Plan *bind_from(Block *block, const Ast *node);
const Plan *bind_join(Block *block, const AstJoin *join);
/* What `alias.column` means in an ON if the alias is of an earlier semi join, or NULL. */
const Expr *find_semi_join_key(Block *block, Name alias, const AstDot *dot);
const Plan *bind_table(Block *block, const AstTable *node);
/* Never NULL: a missing table is reported, and an open one stands in. */
const Table *resolve_table(Binder *binder, const AstQualifiedName *name);
/* Hints at the column of the table that the name may be meant for. */
void hint_table_column(Ctx *cx, Diag *diag, const Table *table, Name name);
const Plan *scan_table(Block *block, const Table *table, Name alias, Span span);
void add_relation(Block *block, Relation relation);
void enter_ctes(Binder *binder, AstList with);
Definition *find_cte(const Binder *binder, Name name);
Rows read_cte(Binder *binder, Definition *definition, Span use);
/* The query itself, where read_view gives a reference to it. */
Rows bind_view_body(Binder *binder, const Table *view, Span use);
Rows read_view(Binder *binder, const Table *view, Span use);
/* Makes a plan one that several sinks can read, under its own ids. */
SharedPlan *share_source(Binder *binder, const Plan *plan);
const Plan *read_source(Binder *binder, SharedPlan *source);
const Plan *bind_table_function(Block *block, const AstTableFunction *function);
const Plan *bind_unique_join(Block *block, const AstUniqueJoin *join);

/* insert.c, target.c, update.c */
void bind_insert(Binder *binder, const AstInsert *insert);
void bind_multi_insert(Binder *binder, const AstMultiInsert *insert);
void bind_update(Binder *binder, const AstUpdate *update);
void bind_delete(Binder *binder, const AstDelete *delete);
void bind_merge(Binder *binder, const AstMerge *merge);
/* A column's DEFAULT, or NULL. */
const Expr *column_default(Binder *binder, const Table *table, uint32_t position, Span span);
/* Completes an insert from one value for each column and dynamic partition column: converts them,
 * enforces the table's constraints, and adds the sink to the statement. */
void add_insert_sink(Binder *binder, Sink sink, const Plan *input, Exprs values);
void add_result_sink(Binder *binder, Rows rows, Span span);
