/* Subqueries in expressions, and where Hive allows them. */
#include "analyzer/bind/binder.h"

static const char *placement_problem(const Block *block, const Ast *node)
{
    if (block->in_aggregate || block->in_window)
        return "inside an aggregate or a window function";
    if (block->clause == CLAUSE_SELECT && block->select && block->select->distinct)
        return "in a SELECT DISTINCT list";
    if (block->clause == CLAUSE_SELECT && block->select && block->whole_conjunct != node &&
        !ctx_has(block->cx, BEHAVIOUR_SUBQUERIES_WITHIN_ITEMS))
        return "inside a larger item of a select list before Hive 3";
    if (block->clause != CLAUSE_WHERE && block->clause != CLAUSE_HAVING &&
        block->clause != CLAUSE_SELECT && block->clause != CLAUSE_QUALIFY)
        return "here: only WHERE, HAVING and a select list can have one";
    return NULL;
}

static bool has_bare_operand(const Block *block, const Ast *node)
{
    const AstInSubquery *in = AST_AS(AstInSubquery, node);
    return in && in->value->kind == AST_IDENTIFIER && block->clause == CLAUSE_WHERE &&
           block->scope.relations.count > 1;
}

/* The old planner takes one IN or EXISTS in a condition, as a whole conjunct. */
static void note_form(Block *block, const Ast *node)
{
    const char *what =
        block->clause == CLAUSE_SELECT      ? "a subquery in a select list"
        : node->kind == AST_SCALAR_SUBQUERY ? "a subquery as a value"
        : block->whole_conjunct != node     ? "a subquery inside a larger condition"
        : block->outer                      ? "a subquery in the condition of another"
        : has_bare_operand(block, node)
            ? "IN (subquery) on a column without its table's name, among several tables,"
        : block->subquery_counts[block->clause == CLAUSE_WHERE]++
            ? "a second subquery in one condition"
            : NULL;
    if (what)
        note_needs_cbo(block->binder, DIAG_SUBQUERY_MISPLACED, node->span, what);
}

static bool is_misplaced(Block *block, const Ast *node)
{
    const char *problem = placement_problem(block, node);
    if (!problem) {
        note_form(block, node);
        return false;
    }
    Diag *diag = bind_error(block->binder, DIAG_SUBQUERY_MISPLACED, node->span,
                            "a subquery cannot stand %s", problem);
    diag_hint(block->cx, diag, "join with it in FROM instead");
    if (block->clause == CLAUSE_ON)
        diag->hive_code = 0;
    return true;
}

/* Fills in the plan and its one column. */
static bool bind_one_column(Block *block, const AstQuery *query, Subquery *subquery)
{
    Ctx *cx = block->cx;
    Rows rows = bind_nested_query(block->binder, query, block);
    subquery->plan = rows.plan;
    subquery->column = rows.columns.count ? rows.columns.items[0].id : 0;
    if (rows.columns.count == 1 || (rows.columns.count && outputs_are_open(cx, rows.columns)))
        return true;
    if (!rows.columns.count)
        return false;
    Diag *diag = bind_error(block->binder, DIAG_INVALID_SUBQUERY, query->span,
                            "this subquery must select one column, not %u", rows.columns.count);
    if (subquery->kind != SUBQUERY_SCALAR)
        diag_hint(cx, diag, "to match several columns, use EXISTS or LEFT SEMI JOIN");
    const AstSelect *select = AST_AS(AstSelect, query->body);
    if (select && select->items.count > 1)
        diag->hive_code = 0;
    return false;
}

static const Expr *bind_comparison(Block *block, Subquery subquery, const Ast *value,
                                   const AstQuery *query, Span span)
{
    Ctx *cx = block->cx;
    const Expr *operand = bind_expr(block, value);
    if (operand->has_subquery) {
        bind_error(block->binder, DIAG_SUBQUERY_MISPLACED, value->span,
                   "a subquery cannot be compared with another's rows");
        return bind_failure(block->binder, span);
    }
    if (!bind_one_column(block, query, &subquery))
        return bind_failure(block->binder, span);
    const Expr *column = expr_column(cx, subquery.column, query->span);
    if (expr_call(cx, subquery.comparison, EXPRS(operand, column), span) &&
        (subquery.comparison == FN_EQ || subquery.comparison == FN_NE ||
         expr_call(cx, FN_MAX, EXPRS(column), span)))
        return expr_subquery(cx, subquery, operand, span);
    bind_error(block->binder, DIAG_INVALID_QUERY, span,
               "%s cannot be compared with the subquery's %s", type_name(cx->arena, operand->type),
               type_name(cx->arena, column->type));
    return bind_failure(block->binder, span);
}

static const Expr *bind_quantified(Block *block, const AstQuantified *node)
{
    FunctionId comparison = operator_function(node->op);
    if (comparison_negated(comparison) == FN_OTHER || comparison == (node->all ? FN_EQ : FN_NE)) {
        bind_error(block->binder, DIAG_INVALID_SUBQUERY, node->span, "Hive has no %s %s (subquery)",
                   AST_ENUM_TEXT(AstOperator, node->op), node->all ? "ALL" : "ANY");
        return bind_failure(block->binder, node->span);
    }
    Subquery subquery = {.kind = node->all ? SUBQUERY_ALL : SUBQUERY_ANY, .comparison = comparison};
    const Expr *test = bind_comparison(block, subquery, node->value, node->query, node->span);
    return node->negated ? expr_not(block->cx, test) : test;
}

/* The name of a query's first column, if the text gives it one. */
static Name selected_name(const AstQuery *query)
{
    const AstSelect *select = AST_AS(AstSelect, query->body);
    if (!select || !select->items.count)
        return (Name){0};
    const AstSelectItem *item = AST_AT(AstSelectItem, select->items, 0);
    const AstIdentifier *identifier = AST_AS(AstIdentifier, item->value);
    const AstDot *dot = AST_AS(AstDot, item->value);
    return item->alias  ? item->alias->name
           : identifier ? identifier->name
           : dot        ? dot->field->name
                        : (Name){0};
}

static const Expr *bind_in(Block *block, const AstInSubquery *node)
{
    Subquery subquery = {.kind = SUBQUERY_ANY, .comparison = FN_EQ};
    const Expr *test = bind_comparison(block, subquery, node->value, node->query, node->span);
    if (node->negated && block->clause == CLAUSE_WHERE)
        block->not_in_column = selected_name(node->query);
    return node->negated ? expr_not(block->cx, test) : test;
}

static const Expr *bind_exists(Block *block, const AstExists *node)
{
    Subquery subquery = {.kind = SUBQUERY_EXISTS,
                         .plan = bind_nested_query(block->binder, node->query, block).plan};
    if (node->query->offset && !colset_is_empty(subquery.plan->outer))
        bind_error(block->binder, DIAG_OFFSET_IN_EXISTS, node->query->offset->span,
                   "a correlated EXISTS cannot have an OFFSET");
    if (colset_is_empty(subquery.plan->outer) && !block->binder->statement->has_unknowns &&
        !block->binder->failed)
        note_needs_cbo(block->binder, DIAG_INVALID_SUBQUERY, node->span,
                       "an EXISTS that is not correlated");
    return expr_subquery(block->cx, subquery, NULL, node->span);
}

const Expr *bind_subquery(Block *block, const Ast *node)
{
    if (is_misplaced(block, node))
        return bind_failure(block->binder, node->span);
    block->subquery = node;
    if (node->kind == AST_EXISTS)
        return bind_exists(block, AST_TO(AstExists, node));
    if (node->kind == AST_IN_SUBQUERY)
        return bind_in(block, AST_TO(AstInSubquery, node));
    if (node->kind == AST_QUANTIFIED)
        return bind_quantified(block, AST_TO(AstQuantified, node));
    Subquery subquery = {.kind = SUBQUERY_SCALAR};
    if (!bind_one_column(block, AST_TO(AstScalarSubquery, node)->query, &subquery))
        return bind_failure(block->binder, node->span);
    return expr_subquery(block->cx, subquery, NULL, node->span);
}
