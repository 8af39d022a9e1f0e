/* Joins. The left side's FROM clause grows by one table; any other right side becomes a CTE. */
#include "backends/sql/joins.h"

static bool is_plain(const SqlBlock *block)
{
    return block->last == AT_FROM && !block->has_lateral_view && colset_is_empty(block->computed);
}

/* A column of the right side that is NULL only in the rows that found no partner. */
static ColumnId match_marker(Emitter *emitter, const Operator *op, SqlBlock *right)
{
    VEC_FOREACH (key, op->join.keys)
        if (!key->null_safe && key->right->kind == EXPR_COLUMN)
            return key->right->column;
    return block_add_helper(emitter, right, "found", STR("1"));
}

static ColumnId count_matches(Emitter *emitter, const Operator *op, SqlBlock *right)
{
    if (op->join.residual.count)
        emitter->obstacle = "a scalar subquery has a condition that is no equality";
    if (!is_plain(right))
        block_nest(emitter, right);
    Buf text = buf_new(emitter->cx->arena);
    buf_text(&text, "count(*) OVER (");
    VEC_FOREACH (key, op->join.keys)
        buf_format(&text, "%s%.*s", key == op->join.keys.items ? "PARTITION BY " : ", ",
                   STR_ARG(expr_sql(emitter, key->right)));
    buf_char(&text, ')');
    return block_add_helper(emitter, right, "matches", buf_view(&text));
}

SqlBlock block_of_join(Emitter *emitter, const Operator *op)
{
    static const char *const WORDS[] = {
        [JOIN_INNER] = "",      [JOIN_LEFT] = "LEFT ",      [JOIN_RIGHT] = "RIGHT ",
        [JOIN_FULL] = "FULL ",  [JOIN_SEMI] = "LEFT SEMI ", [JOIN_ANTI] = "LEFT ",
        [JOIN_SINGLE] = "LEFT "};
    Ctx *cx = emitter->cx;
    const PlanJoin *join = plan_as_join(op->plan);
    JoinKind kind = join->kind;
    SqlBlock left = block_of_operator(emitter, operator_input(op, 0)),
             right = block_of_operator(emitter, operator_input(op, 1));
    if (kind == JOIN_INNER && left.is_one_table && !right.is_one_table) {
        SqlBlock longer = right;
        right = left;
        left = longer;
    }
    ColumnId marker = kind == JOIN_ANTI     ? match_marker(emitter, op, &right)
                      : kind == JOIN_SINGLE ? count_matches(emitter, op, &right)
                                            : 0;
    if (!is_plain(&left) || (join_pads_left(kind) && left.where.count))
        block_nest(emitter, &left);
    if (!is_plain(&right) || !right.is_one_table || (join_pads_left(kind) && right.where.count))
        block_nest(emitter, &right);

    StrVec on = {0};
    add_conditions(emitter, &on, join->condition);
    VEC_FOREACH (condition, right.where)
        vec_push(cx->arena, kind == JOIN_INNER ? &left.where : &on, *condition);
    if (!on.count && kind != JOIN_INNER)
        vec_push(cx->arena, &on, STR("TRUE"));
    buf_format(&left.from, "\n%sJOIN %.*s", on.count ? WORDS[kind] : "CROSS ",
               STR_ARG(buf_view(&right.from)));
    write_conditions(&left.from, " ON ", on);
    if (marker)
        vec_push(cx->arena, &left.where,
                 str_format(cx->arena,
                            kind == JOIN_ANTI ? "%.*s IS NULL"
                                              : "assert_true(coalesce(%.*s, 1) = 1) IS NULL",
                            STR_ARG(column_text(emitter, marker))));
    left.is_one_table = false;
    emitter->joins++;
    return left;
}
