/* Joins, with ON or USING. */
#include "analyzer/bind/binder.h"

/* A column of USING, as the last of some relations has it. That one becomes the `owner`. */
static const Expr *using_column(Block *block, uint32_t first, uint32_t end, const AstName *name,
                                const Relation **owner)
{
    Ctx *cx = block->cx;
    Exprs holders = {0};
    for (uint32_t i = end; i-- > first;) {
        const Relation *relation = &block->scope.relations.items[i];
        ColumnId id = relation_find(cx, relation, name->name);
        relation_add_rest(cx, relation, name->span, &holders);
        if (!id)
            continue;
        if (owner)
            *owner = relation;
        return expr_column(cx, id, name->span);
    }
    if (holders.count)
        return expr_unlisted(cx, name->name, holders, name->span);
    bind_error(block->binder, first ? DIAG_INVALID_COLUMN_REFERENCE : DIAG_INVALID_QUERY,
               name->span, "the %s side of the join has no column `%s`", first ? "right" : "left",
               name->name.text);
    return bind_failure(block->binder, name->span);
}

static void check_using(Block *block, const AstJoin *join)
{
    CboNeed need = {"USING", join->using.items[0]->span, DIAG_UNRESOLVED_FUNCTION,
                    "write the join with ON"};
    if (!ctx_has(block->cx, BEHAVIOUR_USING_NEEDS_CBO))
        return;
    if (join->left->kind == AST_JOIN)
        bind_error(block->binder, need.code, need.span,
                   "before Hive 4, only the first join of a FROM clause can have USING")
            ->hint = need.remedy;
    else
        add_cbo_need(block->binder, need);
}

/* Unlike standard SQL, Hive shows the column of one side, even for a FULL JOIN. */
static const Plan *join_using(Block *block, const AstJoin *join, JoinKind kind,
                              uint32_t first_right, const Plan *left, const Plan *right)
{
    Ctx *cx = block->cx;
    Scope *scope = &block->scope;
    check_using(block, join);
    Exprs equalities = {0};

    OutputColumns merged = {0};
    ColSetBuilder sources = {0};
    AST_FOREACH (AstName, name, join->using) {
        const Relation *owner = &scope->relations.items[0];
        const Expr *a = using_column(block, 0, first_right, name, &owner);
        const Expr *b = using_column(block, first_right, scope->relations.count, name,
                                     kind == JOIN_RIGHT ? &owner : NULL);
        vec_push(cx->arena, &equalities, bind_operator(block, FN_EQ, EXPRS(a, b), name->span));
        if (a->kind != EXPR_COLUMN || b->kind != EXPR_COLUMN || !join_outputs_right(kind))
            continue;
        VEC_FOREACH (relation, scope->relations) {
            ColumnId id = relation_find(cx, relation, name->name);
            if (id)
                colset_add_all(cx->arena, &sources, colset_of(id));
        }
        OutputColumn column = {kind == JOIN_RIGHT ? b->column : a->column,
                               name->name,
                               owner->alias,
                               name->span,
                               true,
                               true};
        vec_push(cx->arena, &merged, column);
    }
    scope->merged_sources = colset_finish(&sources);
    scope->merged = merged;
    const Expr *condition = bind_checked(block->binder, expr_and(cx, equalities), join->span);
    return plan_join(cx, kind, left, right, condition, join->right->span);
}

static void refuse_lateral_view(Block *block, const Ast *side)
{
    if (side->kind == AST_LATERAL_VIEW)
        diag_hint(block->cx,
                  bind_error(block->binder, DIAG_JOIN_WITH_LATERAL_VIEW, side->span,
                             "a LATERAL VIEW cannot be joined directly"),
                  "move it into a subquery, and join that");
}

/* Up to Hive 3, joins on the same keys become one operator, in which a semi-joined table's key can
 * still be named. It equals the key of the left side, which stands for it. */
const Expr *find_semi_join_key(Block *block, Name alias, const AstDot *dot)
{
    const SemiJoin *semi = scope_find_semi_join(&block->scope, alias);
    if (!semi || !ctx_has(block->cx, BEHAVIOUR_SEMI_JOIN_KEYS_STAY_VISIBLE))
        return NULL;
    ColumnId id = relation_find(block->cx, &semi->relation, dot->field->name);
    JoinKeys keys = join_keys(block->cx, semi->join, NULL);
    VEC_FOREACH (key, keys) {
        const Expr *right = expr_without_implicit_cast(key->right);
        if (right->kind == EXPR_COLUMN
                ? right->column != id
                : right->kind != EXPR_UNLISTED || !name_equal(right->unlisted, dot->field->name))
            continue;
        note_beyond_cbo(block->binder, "a semi-joined table's key in a later ON", false);
        block->named_semi_join = semi->join;
        return key->left;
    }
    return NULL;
}

static ExprSet left_keys(Ctx *cx, const PlanJoin *join)
{
    ExprSet set = {0};
    JoinKeys keys = join_keys(cx, join, NULL);
    VEC_FOREACH (key, keys)
        expr_set_add(cx, &set, expr_without_implicit_cast(key->left));
    return set;
}

static void check_same_keys(Block *block, const PlanJoin *semi, const PlanJoin *later)
{
    Ctx *cx = block->cx;
    ExprSet wanted = left_keys(cx, semi), own = left_keys(cx, later);
    bool is_same = wanted.list.count == own.list.count;
    VEC_FOREACH (key, own.list)
        is_same &= expr_set_find(cx, &wanted, *key) >= 0;
    if (!is_same && !later->condition->has_opaque)
        bind_error(block->binder, DIAG_UNKNOWN_ALIAS, later->condition->span,
                   "only a join on the same keys can name the right side of a LEFT SEMI JOIN")
            ->hint = "name the column of the left side that it equals";
}

static const Plan *join_on(Block *block, const AstJoin *join, JoinKind kind, const Plan *left,
                           const Plan *right)
{
    Ctx *cx = block->cx;
    /* Only the last join's USING shapes what `*` gives. */
    block->scope.merged = (OutputColumns){0};
    block->scope.merged_sources = (ColSet){0};
    block->named_semi_join = NULL;
    const Expr *condition = join->on ? bind_predicate(block, CLAUSE_ON, join->on)
                                     : expr_boolean(cx, true, join->keyword_span);
    const Plan *joined = plan_join(cx, kind, left, right, condition, join->right->span);
    if (block->named_semi_join)
        check_same_keys(block, block->named_semi_join, plan_as_join(joined));
    return joined;
}

const Plan *bind_join(Block *block, const AstJoin *join)
{
    static const JoinKind KINDS[] = {
        [AST_JOIN_INNER] = JOIN_INNER, [AST_JOIN_COMMA] = JOIN_INNER, [AST_JOIN_CROSS] = JOIN_INNER,
        [AST_JOIN_LEFT] = JOIN_LEFT,   [AST_JOIN_RIGHT] = JOIN_RIGHT, [AST_JOIN_FULL] = JOIN_FULL,
        [AST_JOIN_SEMI] = JOIN_SEMI,   [AST_JOIN_ANTI] = JOIN_ANTI,
    };
    JoinKind kind = KINDS[join->type];
    refuse_lateral_view(block, join->left);
    refuse_lateral_view(block, join->right);
    const Plan *left = bind_from(block, join->left);
    uint32_t first_right = block->scope.relations.count;
    const Plan *right = bind_from(block, join->right);
    const Plan *joined = join->using.count ? join_using(block, join, kind, first_right, left, right)
                                           : join_on(block, join, kind, left, right);
    if (!join_outputs_right(kind)) {
        Scope *scope = &block->scope;
        vec_push(block->cx->arena, &scope->semi_joins,
                 (SemiJoin){scope->relations.items[first_right], plan_as_join(joined)});
        scope->relations.count = first_right;
    }
    return joined;
}
