/* What Hive refuses in a subquery that reads the row of the query around it. Its checks go by the
 * syntax: they see only a column that is named with its table, in the subquery's WHERE. */
#include "analyzer/bind/binder.h"

/* The conjuncts of WHERE that read the outer row. Each is the first of its kind, or NULL. */
typedef struct {
    const Expr *equality, *other, *disjunction;
    const Expr *outer_only; /* that reads nothing else */
} Correlations;

static Correlations correlations_in(Block *block, const Expr *where)
{
    Correlations found = {0};
    Exprs conjuncts = expr_conjuncts(block->cx, where);
    for (uint32_t i = conjuncts.count; i-- > 0;) {
        const Expr *conjunct = conjuncts.items[i];
        if (colset_is_subset(conjunct->columns, block->grouping.input))
            continue;
        if (expr_is_call(conjunct, FN_EQ))
            found.equality = conjunct;
        else if (colset_overlaps(conjunct->columns, block->grouping.input))
            found.other = conjunct;
        if (!colset_overlaps(conjunct->columns, block->grouping.input) && !conjunct->has_opaque)
            found.outer_only = conjunct;
        if (expr_is_call(conjunct, FN_OR))
            found.disjunction = conjunct;
    }
    return found;
}

static void check_window(Block *block, const Ast *subquery)
{
    Span span = block->windows.items[0].base.span;
    if (subquery->kind == AST_EXISTS && ctx_has(block->cx, BEHAVIOUR_EXISTS_IGNORES_SELECT_LIST))
        note_needs_cbo(block->binder, DIAG_SUBQUERY_MISPLACED, span,
                       "a window function in a correlated subquery");
    else
        bind_error(block->binder, DIAG_SUBQUERY_MISPLACED, span,
                   "a correlated subquery cannot select a window function")
            ->hint = "compute it in a subquery in FROM, partitioned by the correlated column";
}

static void check_aggregate_in_exists(Block *block)
{
    const Expr *call = block->grouping.node.calls.items[0].call;
    if (block->select->group_by &&
        (uses_old_planner(block->binder) || !ctx_has(block->cx, BEHAVIOUR_NARROW_SUBQUERY_CHECKS)))
        return;
    if (!ctx_has(block->cx, BEHAVIOUR_EXISTS_IGNORES_SELECT_LIST))
        bind_error(block->binder, DIAG_INVALID_SUBQUERY, call->span,
                   "in Hive %d, a correlated EXISTS cannot select this aggregate",
                   hive_version_number(block->cx->version))
            ->hint = "EXISTS asks only whether there is a row; select a constant or a column";
    else if (!expr_is_call(call, FN_COUNT))
        note_needs_cbo(block->binder, DIAG_INVALID_SUBQUERY, call->span,
                       "a correlated EXISTS over an aggregate without GROUP BY");
}

/* The old planner adds the correlated columns to GROUP BY only beside an aggregate other than
 * count. */
static void check_grouped(Block *block, const Expr *equality)
{
    VEC_FOREACH (item, block->grouping.node.calls)
        if (!expr_is_call(item->call, FN_COUNT))
            return;
    for (uint32_t i = 0; i < equality->arg_count; i++) {
        const Expr *side = expr_without_implicit_cast(equality->args[i]);
        if (side->kind == EXPR_COLUMN && colset_has(block->grouping.input, side->column) &&
            expr_set_find(block->cx, &block->grouping.keys, side) < 0)
            add_cbo_need(block->binder,
                         (CboNeed){"a correlated column that is no key of the subquery's GROUP BY",
                                   side->span, DIAG_NOT_IN_GROUP_BY, "add it to GROUP BY"});
    }
}

void check_correlation(Block *block, const Expr *where)
{
    Binder *binder = block->binder;
    const Ast *subquery = block->outer->subquery;
    Correlations found = correlations_in(block, where);
    bool is_narrow = ctx_has(block->cx, BEHAVIOUR_NARROW_SUBQUERY_CHECKS);
    bool is_seen = found.equality || (found.other && !is_narrow),
         aggregates = block->grouping.node.calls.count;
    if (is_seen && block->windows.count)
        check_window(block, subquery);
    if (is_seen && aggregates && subquery->kind == AST_EXISTS)
        check_aggregate_in_exists(block);
    if (block->select->having && !ctx_has(block->cx, BEHAVIOUR_CORRELATES_OUTSIDE_WHERE))
        note_beyond_cbo(binder, "HAVING in a correlated subquery", false);
    if (found.equality && block->grouping.is_explicit)
        check_grouped(block, found.equality);
    if (is_narrow && found.other && aggregates && subquery->kind == AST_SCALAR_SUBQUERY)
        bind_error(binder, DIAG_INVALID_SUBQUERY, found.other->span,
                   "in Hive 2, a subquery that gives an aggregate as a value can be correlated "
                   "only by `=`");
    else if (is_narrow && found.other)
        note_needs_cbo(binder, DIAG_INVALID_SUBQUERY, found.other->span,
                       "a correlation that is not `=`");
    else if (found.disjunction)
        note_needs_cbo(binder, DIAG_UNRESOLVED_NAME, found.disjunction->span,
                       "a correlation under OR");
    else if (found.outer_only)
        add_cbo_need(binder, (CboNeed){"a subquery's condition on the outer row alone",
                                       found.outer_only->span, DIAG_SUBQUERY_MISPLACED,
                                       "move it to the outer query"});
}
