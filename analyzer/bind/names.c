/* Resolves a column's name: in the select list, the FROM clause, or the enclosing query. */
#include "analyzer/bind/binder.h"
#include "ast/base/suggest.h"

typedef struct {
    const Relation *first, *second;
    ColumnId id;
} Matches;

static Matches find_in_scope(const Ctx *cx, const Scope *scope, Name name)
{
    Matches matches = {0};
    VEC_FOREACH (relation, scope->relations) {
        ColumnId id = relation_find(cx, relation, name);
        if (id && matches.first)
            return (Matches){matches.first, relation, matches.id};
        if (id)
            matches = (Matches){relation, NULL, id};
    }
    return matches;
}

/* Only the conditions of a subquery may read the row of the query around it, and not a group's. */
static Block *correlated_block(const Block *block)
{
    bool is_other_condition =
        block->clause == CLAUSE_ON ||
        (block->clause == CLAUSE_HAVING && !block->grouping.is_explicit && !block->in_aggregate);
    bool may = block->clause == CLAUSE_WHERE ||
               (is_other_condition && ctx_has(block->cx, BEHAVIOUR_CORRELATES_OUTSIDE_WHERE));
    return may ? block->outer : NULL;
}

static const Expr *found_column(Block *block, const Relation *relation, ColumnId id, Name name,
                                Span span)
{
    bool checks = (block->clause == CLAUSE_SELECT || block->clause == CLAUSE_GROUP_BY) &&
                  !block->in_aggregate && !block->in_window &&
                  ctx_has(block->cx, BEHAVIOUR_RENAMES_REPEATED_COLUMNS);
    if (!checks || !map_get_name(&relation->repeated, name))
        return expr_column(block->cx, id, span);
    Diag *diag = bind_error(
        block->binder, DIAG_AMBIGUOUS_COLUMN, span, "`%s` has more than one column named `%s`",
        relation->alias.text ? relation->alias.text : "the subquery", name.text);
    diag_hint(block->cx, diag, "give them different aliases in its select list");
    return bind_failure(block->binder, span);
}

static const char *shown_alias(const Relation *relation)
{
    return relation->alias.text ? relation->alias.text : "a subquery";
}

static const Expr *refuse_ambiguous(Block *block, Matches matches, Name name, Span span)
{
    Diag *diag = bind_error(block->binder, DIAG_AMBIGUOUS_COLUMN, span,
                            "`%s` is a column of both `%s` and `%s`", name.text,
                            shown_alias(matches.first), shown_alias(matches.second));
    diag_hint(block->cx, diag, "write `%s.%s` or `%s.%s`", shown_alias(matches.first), name.text,
              shown_alias(matches.second), name.text);
    return bind_failure(block->binder, span);
}

/* Once rows are grouped, a name that several tables have means the one that is a key. */
static const Expr *find_among_keys(Block *block, Name name, Span span)
{
    ColumnId found = 0;
    if (block->clause <= CLAUSE_GROUP_BY || block->in_aggregate)
        return NULL;
    VEC_FOREACH (key, block->grouping.node.keys) {
        if (key->value->kind != EXPR_COLUMN)
            continue;
        VEC_FOREACH (relation, block->scope.relations) {
            if (relation_find(block->cx, relation, name) != key->value->column)
                continue;
            if (found)
                return NULL;
            found = key->value->column;
        }
    }
    return found ? expr_column(block->cx, found, span) : NULL;
}

static const Expr *find_listed(Block *block, const Scope *scope, Name name, Span span)
{
    Matches matches = find_in_scope(block->cx, scope, name);
    const Expr *key = matches.second ? find_among_keys(block, name, span) : NULL;
    if (key)
        return key;
    if (matches.second)
        return refuse_ambiguous(block, matches, name, span);
    return matches.first ? found_column(block, matches.first, matches.id, name, span) : NULL;
}

static const Expr *find_unlisted(Block *block, const Scope *scope, Name name, Span span)
{
    Exprs holders = {0};
    VEC_FOREACH (relation, scope->relations)
        relation_add_rest(block->cx, relation, span, &holders);
    return holders.count ? expr_unlisted(block->cx, name, holders, span) : NULL;
}

static void consider_columns(Ctx *cx, const Relation *relation, Suggestion *suggestion)
{
    OutputColumns columns = {0};
    relation_list(cx, relation, (Span){0}, &columns);
    VEC_FOREACH (column, columns)
        suggestion_consider(suggestion, name_str(column->name));
}

static bool is_select_alias(const Block *block, Name name)
{
    for (uint32_t i = 0; block->select && i < block->select->items.count; i++) {
        const AstName *alias = AST_AT(AstSelectItem, block->select->items, i)->alias;
        if (alias && name_equal(alias->name, name))
            return true;
    }
    return false;
}

static void explain_missing_name(Block *block, Diag *diag, Name name)
{
    Ctx *cx = block->cx;
    Suggestion suggestion = suggestion_for(name_str(name));
    VEC_FOREACH (relation, block->scope.relations) {
        consider_columns(cx, relation, &suggestion);
        if (relation->alias.text)
            suggestion_consider(&suggestion, name_str(relation->alias));
    }
    VEC_FOREACH (item, block->items)
        if (block->clause >= CLAUSE_HAVING && !name_equal(item->output.name, name))
            suggestion_consider(&suggestion, name_str(item->output.name));
    if (scope_find_semi_join(&block->scope, name))
        diag_hint(cx, diag,
                  "the right side of a LEFT SEMI JOIN is visible only in its own ON; for its "
                  "columns, use JOIN");
    else if (is_select_alias(block, name) && block->clause == CLAUSE_HAVING)
        diag_hint(cx, diag,
                  "HAVING sees an alias only of a bare aggregate or a key; repeat the expression");
    else if (is_select_alias(block, name))
        diag_hint(cx, diag,
                  "an alias of the select list is not visible here; repeat the expression, or use "
                  "a subquery");
    else if (block->outer && (find_in_scope(cx, &block->outer->scope, name).first ||
                              scope_find_relation(&block->outer->scope, name)))
        diag_hint(cx, diag, "a subquery can read the outer query's columns only in WHERE%s",
                  ctx_has(cx, BEHAVIOUR_CORRELATES_OUTSIDE_WHERE) ? " and ON" : "");
    else
        suggestion_hint(cx, &suggestion, diag);
}

/* Once rows are grouped, Hive reports any name that it cannot find as one outside GROUP BY. */
static DiagCode missing_name_code(const Block *block, DiagCode usual)
{
    bool is_grouped = block->grouping.is_explicit && !block->in_aggregate &&
                      (block->clause == CLAUSE_SELECT || block->clause == CLAUSE_HAVING);
    return is_grouped ? DIAG_NOT_IN_GROUP_BY : usual;
}

static const Expr *refuse_name(Block *block, Name name, Span span, bool is_qualifier)
{
    Binder *binder = block->binder;
    if (!is_qualifier && scope_find_relation(&block->scope, name)) {
        Diag *diag = bind_error(binder, DIAG_INVALID_COLUMN_REFERENCE, span,
                                "`%s` is a table, not a column", name.text);
        diag_hint(block->cx, diag, "write `%s.*`, or name one of its columns", name.text);
        return bind_failure(binder, span);
    }
    Diag *diag = bind_error(binder, missing_name_code(block, DIAG_UNRESOLVED_NAME), span,
                            "there is no %s `%s` here", is_qualifier ? "table or column" : "column",
                            name.text);
    explain_missing_name(block, diag, name);
    return bind_failure(binder, span);
}

static const Expr *find_grouping_id(Block *block, Name name, Span span)
{
    ColumnId id = block->grouping.node.grouping_id;
    return id && block->clause > CLAUSE_GROUP_BY && name_is(name, "grouping__id")
               ? expr_column(block->cx, id, span)
               : NULL;
}

static const Expr *find_in_outer(Block *block, const Block *outer, Name name, Span span)
{
    const Expr *found = find_listed(block, &outer->scope, name, span);
    if (found && !find_unlisted(block, &block->scope, name, span))
        add_cbo_need(block->binder,
                     (CboNeed){"a column of the outer query without its table's name", span,
                               DIAG_UNRESOLVED_NAME, "put the table's name before it"});
    return found;
}

static const Expr *resolve(Block *block, Name name, Span span, bool is_qualifier)
{
    const Block *outer = correlated_block(block);
    const Expr *found =
        block->macro ? macro_parameter(block, name) : find_select_alias(block, name, span);
    if (found && block->clause == CLAUSE_HAVING &&
        !ctx_has(block->cx, BEHAVIOUR_CBO_PLANS_ALIAS_IN_HAVING) && !type_is_unknown(found->type) &&
        !find_in_scope(block->cx, &block->scope, name).first)
        note_beyond_cbo(block->binder, "an alias in HAVING", false);
    if (found)
        return found;
    if (name_has_placeholder(name)) {
        block->binder->statement->has_unknowns = true;
        found = find_unlisted(block, &block->scope, name, span);
        return found ? found : expr_variable(block->cx, T_UNKNOWN, name_str(name), span);
    }
    if (!block->macro)
        found = find_listed(block, &block->scope, name, span);
    if (!found)
        found = find_grouping_id(block, name, span);
    if (!found && outer)
        found = find_in_outer(block, outer, name, span);
    if (!found)
        found = find_unlisted(block, &block->scope, name, span);
    if (!found && outer)
        found = find_unlisted(block, &outer->scope, name, span);
    return found ? found : refuse_name(block, name, span, is_qualifier);
}

const Expr *bind_identifier(Block *block, Name name, Span span)
{
    /* The old planner makes NOT IN an outer join, whose right side then has a column too. */
    bool reads_input = block->clause == CLAUSE_WHERE || block->clause == CLAUSE_GROUP_BY ||
                       (block->clause == CLAUSE_SELECT && !block->grouping.is_explicit);
    if (reads_input && name_equal(name, block->not_in_column))
        note_needs_cbo(
            block->binder, DIAG_AMBIGUOUS_COLUMN, span,
            "a column without its table's name, when NOT IN (subquery) selects one of that name,");
    return resolve(block, name, span, false);
}

static const Expr *refuse_column(Block *block, const Relation *relation, const AstName *column)
{
    Ctx *cx = block->cx;
    Diag *diag = bind_error(block->binder, missing_name_code(block, DIAG_INVALID_COLUMN_REFERENCE),
                            column->span, "`%s` has no column `%s`", relation->alias.text,
                            column->name.text);
    const Relation *owner = find_in_scope(cx, &block->scope, column->name).first;
    Suggestion suggestion = suggestion_for(name_str(column->name));
    consider_columns(cx, relation, &suggestion);
    if (owner && owner->alias.text)
        diag_hint(cx, diag, "did you mean `%s.%s`?", owner->alias.text, column->name.text);
    else
        suggestion_hint(cx, &suggestion, diag);
    return bind_failure(block->binder, column->span);
}

/* A lateral view may repeat its table's alias, so several relations can answer to one. */
static const Expr *find_qualified(Block *block, const Scope *scope, Name alias, const AstDot *dot)
{
    Name name = dot->field->name;
    Exprs holders = {0};
    VEC_FOREACH (relation, scope->relations) {
        if (!name_equal(relation->alias, alias))
            continue;
        ColumnId id = relation_find(block->cx, relation, name);
        if (id)
            return found_column(block, relation, id, name, dot->span);
        relation_add_rest(block->cx, relation, dot->span, &holders);
    }
    if (holders.count)
        return expr_unlisted(block->cx, name, holders, dot->span);
    if (name_has_placeholder(name) && scope_find_relation(scope, alias))
        return expr_variable(block->cx, T_UNKNOWN, name_str(name), dot->span);
    return NULL;
}

/* NULL if the qualifier is no table's alias. */
static const Expr *bind_qualified(Block *block, Name alias, const AstDot *dot)
{
    const Block *outer = correlated_block(block);
    const Relation *relation = scope_find_relation(&block->scope, alias);
    const Expr *found = relation ? find_qualified(block, &block->scope, alias, dot) : NULL;
    if (!found && outer) {
        relation = relation ? relation : scope_find_relation(&outer->scope, alias);
        found = find_qualified(block, &outer->scope, alias, dot);
        block->names_outer_table |= found && block->clause == CLAUSE_WHERE;
    }
    if (!found && !relation && block->clause == CLAUSE_ON)
        found = find_semi_join_key(block, alias, dot);
    if (found || !relation || find_in_scope(block->cx, &block->scope, alias).first)
        return found;
    return refuse_column(block, relation, dot->field);
}

const Expr *bind_dot(Block *block, const AstDot *dot)
{
    const AstIdentifier *first = AST_AS(AstIdentifier, dot->value);
    const Expr *value = first && !block->macro ? bind_qualified(block, first->name, dot) : NULL;
    if (value)
        return value;
    value = first ? resolve(block, first->name, first->span, true) : bind_expr(block, dot->value);
    const Expr *field = expr_string(block->cx, name_str(dot->field->name), dot->field->span);
    if (name_has_placeholder(dot->field->name))
        return expr_unknown_call(block->cx, name_str(dot->field->name), EXPRS(value), dot->span);
    return bind_operator(block, FN_FIELD, EXPRS(value, field), dot->span);
}
