/* Boolean algebra under three-valued logic. */
#include "optimizer/rules/simplify.h"

#include "optimizer/rules/ranges.h"

static const Expr *simplify(Ctx *cx, const Expr *expr, bool null_is_false);

static const Expr *map_value(void *data, const Expr *expr)
{
    return simplify(data, expr, false);
}

static const Expr *map_predicate(void *data, const Expr *expr)
{
    return simplify(data, expr, true);
}

static const Expr *negate(Ctx *cx, const Expr *expr)
{
    ctx_check_depth(cx);
    if (expr->kind != EXPR_CALL)
        return expr_not(cx, expr);
    FunctionId id = expr->call->function->id, opposite = comparison_negated(id);
    if (id == FN_NOT)
        return expr->args[0];
    if (id == FN_IS_NULL || id == FN_IS_NOT_NULL)
        opposite = id == FN_IS_NULL ? FN_IS_NOT_NULL : FN_IS_NULL;
    const Expr *negated =
        opposite == FN_OTHER ? NULL : expr_call(cx, opposite, expr_args(expr), expr->span);
    if (negated)
        return negated;
    if (id != FN_AND && id != FN_OR)
        return expr_not(cx, expr);
    Exprs operands = {0};
    for (uint32_t i = 0; i < expr->arg_count; i++)
        vec_push(cx->arena, &operands, negate(cx, expr->args[i]));
    return id == FN_AND ? expr_or(cx, operands) : expr_and(cx, operands);
}

static ExprSet set_of(Ctx *cx, Exprs exprs)
{
    ExprSet set = {0};
    VEC_FOREACH (expr, exprs)
        expr_set_add(cx, &set, *expr);
    return set;
}

/* (a AND b) OR (a AND c)  =>  a AND (b OR c). A join's key often hides in every arm. */
static const Expr *factor_arms(Ctx *cx, Exprs arms)
{
    ExprSet common = set_of(cx, expr_conjuncts(cx, arms.items[0]));
    for (uint32_t i = 1; i < arms.count && common.list.count; i++) {
        ExprSet shared = {0};
        Exprs conjuncts = expr_conjuncts(cx, arms.items[i]);
        VEC_FOREACH (conjunct, conjuncts)
            if (expr_set_find(cx, &common, *conjunct) >= 0)
                expr_set_add(cx, &shared, *conjunct);
        common = shared;
    }
    if (!common.list.count)
        return NULL;
    Exprs rests = {0};
    VEC_FOREACH (arm, arms) {
        Exprs rest = {0}, conjuncts = expr_conjuncts(cx, *arm);
        VEC_FOREACH (conjunct, conjuncts)
            if (expr_set_find(cx, &common, *conjunct) < 0)
                vec_push(cx->arena, &rest, *conjunct);
        if (!rest.count)
            return expr_and(cx, common.list);
        vec_push(cx->arena, &rests, expr_and(cx, rest));
    }
    vec_push(cx->arena, &common.list, expr_or(cx, rests));
    return expr_and(cx, common.list);
}

static bool has_args(const Expr *expr, Exprs args)
{
    return args.count == expr->arg_count &&
           !memcmp(args.items, expr->args, args.count * sizeof(Expr *));
}

static const Expr *simplify_logic(Ctx *cx, const Expr *expr, bool null_is_false)
{
    bool is_and = expr_is_call(expr, FN_AND);
    Exprs flat = is_and ? expr_conjuncts(cx, expr) : expr_disjuncts(cx, expr);
    ExprSet kept = {0};
    VEC_FOREACH (operand, flat) {
        if (expr_is_boolean(*operand, !is_and))
            return *operand;
        if (!expr_is_boolean(*operand, is_and))
            expr_set_add(cx, &kept, *operand);
    }
    Exprs operands = is_and && null_is_false ? simplify_conjuncts(cx, kept.list) : kept.list;
    const Expr *factored = !is_and && operands.count > 1 ? factor_arms(cx, operands) : NULL;
    if (factored)
        return factored;
    if (has_args(expr, operands))
        return expr;
    return is_and ? expr_and(cx, operands) : expr_or(cx, operands);
}

/* The arguments of both WHEN and IF are conditions and results in turn, then perhaps an ELSE. */
static bool is_conditional(const Expr *expr)
{
    return expr_is_call(expr, FN_WHEN) || expr_is_call(expr, FN_IF);
}

static const Expr *simplify_conditional(Ctx *cx, const Expr *expr)
{
    Exprs args = {0};
    const Expr *otherwise = NULL;
    for (uint32_t i = 0; i < expr->arg_count && !otherwise; i += 2) {
        if (i + 1 == expr->arg_count || expr_is_true(expr->args[i])) {
            otherwise = expr->args[i + 1 == expr->arg_count ? i : i + 1];
        } else if (expr->args[i]->kind != EXPR_CONSTANT) {
            vec_push(cx->arena, &args, expr->args[i]);
            vec_push(cx->arena, &args, expr->args[i + 1]);
        }
    }
    if (args.count == (expr->arg_count & ~1U))
        return expr;
    if (!otherwise)
        otherwise = expr_null(cx, expr->type, expr->span);
    vec_push(cx->arena, &args, otherwise);
    const Expr *shorter = args.count == 1 ? otherwise : expr_call(cx, FN_WHEN, args, expr->span);
    return shorter && type_equal(shorter->type, expr->type) ? shorter : expr;
}

/* CASE WHEN c THEN 1 ELSE 0 END = 1  =>  c, in a filter. */
static const Expr *compare_conditional(Ctx *cx, const Expr *comparison)
{
    const Expr *choice = comparison->args[0], *constant = comparison->args[1];
    bool is_understood = expr_is_call(choice, FN_WHEN) ||
                         (expr_is_call(choice, FN_IF) && ctx_has(cx, BEHAVIOUR_SIMPLIFIES_IF));
    if (!is_understood || choice->arg_count > 3 || constant->kind != EXPR_CONSTANT)
        return comparison;
    const Expr *otherwise =
        choice->arg_count == 3 ? choice->args[2] : expr_null(cx, choice->type, choice->span);
    otherwise = expr_with_args(cx, comparison, (const Expr *[]){otherwise, constant});
    if (!expr_is_null(otherwise) && !expr_is_boolean(otherwise, false))
        return comparison;
    const Expr *then = expr_with_args(cx, comparison, (const Expr *[]){choice->args[1], constant});
    return simplify(cx, expr_and(cx, EXPRS(choice->args[0], then)), true);
}

static const Expr *simplify_comparison(Ctx *cx, const Expr *expr, bool null_is_false)
{
    FunctionId id = expr->call->function->id;
    const Expr *left = expr->args[0], *right = expr->args[1];
    if (left->kind == EXPR_CONSTANT && right->kind != EXPR_CONSTANT) {
        const Expr *reversed =
            expr_call(cx, comparison_reversed(id), EXPRS(right, left), expr->span);
        return reversed ? simplify_comparison(cx, reversed, null_is_false) : expr;
    }
    if (!null_is_false)
        return expr;
    if (!left->varies && !type_is_floating(left->type) && expr_equal(cx, left, right))
        return id == FN_EQ || id == FN_LE || id == FN_GE ? expr_is_not_null(cx, left)
                                                         : expr_boolean(cx, false, expr->span);
    return compare_conditional(cx, expr);
}

static bool has_null_argument(const Expr *expr)
{
    for (uint32_t i = 0; i < expr->arg_count; i++)
        if (expr_is_null(expr->args[i]))
            return true;
    return false;
}

static const Expr *simplify_call(Ctx *cx, const Expr *expr, bool null_is_false)
{
    const Function *function = expr->call->function;
    if (function->id == FN_AND || function->id == FN_OR)
        return simplify_logic(cx, expr, null_is_false);
    if (function->kind == FUNCTION_SCALAR && expr->call->strict && has_null_argument(expr))
        return expr_null(cx, expr->type, expr->span);
    if (comparison_negated(function->id) != FN_OTHER)
        return simplify_comparison(cx, expr, null_is_false);
    if (is_conditional(expr))
        return simplify_conditional(cx, expr);
    if (function->id == FN_IN && expr->arg_count == 2) {
        const Expr *equality = expr_call(cx, FN_EQ, expr_args(expr), expr->span);
        return equality && type_is_primitive(expr->args[0]->type) ? equality : expr;
    }
    return function->id == FN_IS_TRUE && null_is_false ? expr->args[0] : expr;
}

static const Expr *simplify(Ctx *cx, const Expr *expr, bool null_is_false)
{
    if (expr_is_call(expr, FN_NOT)) {
        const Expr *pushed = negate(cx, expr->args[0]);
        expr = expr_equal(cx, pushed, expr) ? expr : pushed;
    }
    bool is_logic = expr_is_call(expr, FN_AND) || expr_is_call(expr, FN_OR);
    expr = expr_map_args(cx, expr, is_logic && null_is_false ? map_predicate : map_value, cx);
    if (expr->kind == EXPR_CALL)
        expr = simplify_call(cx, expr, null_is_false);
    return null_is_false && expr_is_null(expr) ? expr_boolean(cx, false, expr->span) : expr;
}

const Expr *simplify_value(Ctx *cx, const Expr *expr)
{
    return simplify(cx, expr, false);
}

const Expr *simplify_predicate(Ctx *cx, const Expr *expr)
{
    return simplify(cx, expr, true);
}

bool note_constant_column(Ctx *cx, const Expr *predicate, ColumnMap *constants)
{
    if (!expr_is_call(predicate, FN_EQ))
        return false;
    const Expr *column = predicate->args[0], *constant = predicate->args[1];
    if (column->kind != EXPR_COLUMN || constant->kind != EXPR_CONSTANT ||
        !type_equal(column->type, constant->type) || type_is_floating(column->type) ||
        column_map_get(constants, column->column))
        return false;
    column_map_put(cx, constants, column->column, constant);
    return true;
}

/* a AND (a OR b)  =>  a */
static Exprs without_absorbed(Ctx *cx, const ExprSet *conjuncts)
{
    Exprs kept = {0};
    VEC_FOREACH (conjunct, conjuncts->list) {
        bool is_absorbed = false;
        for (uint32_t i = 0; expr_is_call(*conjunct, FN_OR) && i < (*conjunct)->arg_count; i++)
            is_absorbed |=
                !(*conjunct)->varies && expr_set_find(cx, conjuncts, (*conjunct)->args[i]) >= 0;
        if (!is_absorbed)
            vec_push(cx->arena, &kept, *conjunct);
    }
    return kept;
}

/* `x IS NOT NULL` adds nothing to a comparison of x. */
static Exprs without_implied_null_tests(Ctx *cx, Exprs conjuncts)
{
    ColSet compared = {0};
    VEC_FOREACH (conjunct, conjuncts) {
        const Expr *test = *conjunct;
        bool compares =
            test->kind == EXPR_CALL && comparison_negated(test->call->function->id) != FN_OTHER;
        for (uint32_t i = 0; compares && i < 2; i++)
            if (test->args[i]->kind == EXPR_COLUMN)
                compared = colset_union(cx->arena, compared, test->args[i]->columns);
    }
    uint32_t kept = 0;
    VEC_FOREACH (conjunct, conjuncts) {
        const Expr *tested = expr_is_call(*conjunct, FN_IS_NOT_NULL) ? (*conjunct)->args[0] : NULL;
        if (!tested || tested->kind != EXPR_COLUMN || !colset_has(compared, tested->column))
            conjuncts.items[kept++] = *conjunct;
    }
    conjuncts.count = kept;
    return conjuncts;
}

Exprs simplify_conjuncts(Ctx *cx, Exprs conjuncts)
{
    if (conjuncts.count < 2)
        return conjuncts;
    ColumnMap constants = {0};
    bool *defines = NEW_ARRAY(cx, bool, conjuncts.count);
    for (uint32_t i = 0; i < conjuncts.count; i++)
        defines[i] = note_constant_column(cx, conjuncts.items[i], &constants);

    ExprSet kept = {0};
    for (uint32_t i = 0; i < conjuncts.count; i++) {
        const Expr *conjunct = conjuncts.items[i];
        const Expr *applied = defines[i] ? conjunct : expr_substitute(cx, conjunct, &constants);
        if (applied == conjunct) {
            expr_set_add(cx, &kept, conjunct);
            continue;
        }
        Exprs parts = expr_conjuncts(cx, simplify(cx, applied, true));
        VEC_FOREACH (part, parts)
            expr_set_add(cx, &kept, conjunct->implied ? expr_as_implied(cx, *part) : *part);
    }
    if (conjuncts_are_false(kept.list) || ranges_contradict(cx, kept.list))
        return expr_conjuncts(cx, expr_boolean(cx, false, conjuncts.items[0]->span));
    return without_implied_null_tests(cx, without_absorbed(cx, &kept));
}

bool conjuncts_are_false(Exprs conjuncts)
{
    VEC_FOREACH (conjunct, conjuncts)
        if (expr_is_boolean(*conjunct, false))
            return true;
    return false;
}

const Expr *implied_for(Ctx *cx, const Expr *predicate, ColSet columns, bool known_only)
{
    ctx_check_depth(cx);
    if (colset_is_subset(predicate->columns, columns) && !predicate->varies &&
        !(known_only && (predicate->has_opaque || predicate->is_late)))
        return predicate;
    bool is_or = expr_is_call(predicate, FN_OR);
    if (!is_or && !expr_is_call(predicate, FN_AND))
        return NULL;
    ExprSet parts = {0};
    for (uint32_t i = 0; i < predicate->arg_count; i++) {
        const Expr *part = implied_for(cx, predicate->args[i], columns, known_only);
        if (part)
            expr_set_add(cx, &parts, part);
        else if (is_or)
            return NULL;
    }
    if (!parts.list.count)
        return NULL;
    return is_or ? expr_or(cx, parts.list) : expr_and(cx, parts.list);
}
