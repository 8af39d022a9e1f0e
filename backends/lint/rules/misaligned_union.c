/* misaligned-union. Tests: tests/cases/lint/column_order.test */
#include "backends/lint/misplaced.h"
#include "backends/lint/plans.h"

static const AstSelect *select_of(const Ast *branch)
{
    while (branch->kind == AST_QUERY)
        branch = AST_TO(AstQuery, branch)->body;
    return AST_AS(AstSelect, branch);
}

static Name name_of(const AstSelectItem *item)
{
    if (item->alias)
        return item->alias->name;
    if (item->value->kind == AST_DOT)
        return AST_TO(AstDot, item->value)->field->name;
    return item->value->kind == AST_IDENTIFIER ? AST_TO(AstIdentifier, item->value)->name
                                               : (Name){0};
}

typedef struct Search {
    Span span;
    const PlanSetOperation *found;
} Search;

static WalkAction find_operation(void *data, const Plan *plan)
{
    Search *search = data;
    if (plan->kind != PLAN_SET_OPERATION || memcmp(&plan->span, &search->span, sizeof(Span)) != 0)
        return WALK_CONTINUE;
    search->found = plan_as_set_operation(plan);
    return WALK_STOP;
}

/* Only the plan knows what a lone `*` stands for. */
static NameVec names_behind_star(Lint *lint, const AstSetOperation *operation, uint32_t branch)
{
    Search search = {.span = operation->span};
    NameVec names = {0};
    if (lint->bound)
        statement_walk(lint->cx, lint->bound, find_operation, &search);
    const PlanSetOperation *plan = search.found;
    for (uint32_t i = 0;
         plan && plan->base.input_count == operation->inputs.count && i < plan->columns.count; i++)
        vec_push(lint->cx->arena, &names,
                 column_info(lint->cx, plan->sources[branch * plan->columns.count + i])->name);
    return names;
}

static NameVec names_of(Lint *lint, const AstSetOperation *operation, uint32_t branch)
{
    const AstSelect *select = select_of(operation->inputs.items[branch]);
    NameVec names = {0};
    for (uint32_t i = 0; select && i < select->items.count; i++) {
        const AstSelectItem *item = AST_AT(AstSelectItem, select->items, i);
        if (item->value->kind == AST_STAR)
            return select->items.count == 1 && AST_AS(AstTable, select->from)
                       ? names_behind_star(lint, operation, branch)
                       : (NameVec){0};
        vec_push(lint->cx->arena, &names, name_of(item));
    }
    return names;
}

/* The same rows twice, with two columns exchanged, are meant to be pairs in both directions. */
static bool read_same_rows(Ctx *cx, const AstSelect *a, const AstSelect *b)
{
    return a->from && ast_equal(cx, a->from, b->from) && ast_equal(cx, a->where, b->where);
}

static void check(Lint *lint, const Ast *node)
{
    const AstSetOperation *operation = AST_TO(AstSetOperation, node);
    NameVec first = names_of(lint, operation, 0);
    for (uint32_t i = 1; first.count && i < operation->inputs.count; i++) {
        NameVec names = names_of(lint, operation, i);
        const AstSelect *select = select_of(operation->inputs.items[i]);
        Misplacements found = names.count == first.count ? find_misplaced(lint->cx, names, first)
                                                         : (Misplacements){0};
        if (found.count < 2 ||
            read_same_rows(lint->cx, select, select_of(operation->inputs.items[0])))
            continue;
        Misplaced item = found.items[0];
        Diag *diag = lint_report(
            lint, select->items.items[item.at < select->items.count ? item.at : 0]->span,
            "`%s` is column %u here, but column %u in the first branch", names.items[item.at].text,
            item.at + 1, item.belongs + 1);
        diag_hint(lint->cx, diag,
                  "the branches are paired by position: select the columns in one order, or say "
                  "with AS that this is meant");
    }
}

const LintRule LINT_misaligned_union = {
    .name = "misaligned-union",
    .severity = SEVERITY_WARNING,
    .finds = "A branch of a UNION, INTERSECT or EXCEPT with two or more of the first branch's "
             "column names in other positions.",
    .why =
        "Branches are paired by position and not by name, so one column holds the values of two.",
    .example = "SELECT name, city FROM users UNION ALL SELECT city, name FROM bucketed_users",
    .instead = "SELECT name, city FROM users UNION ALL SELECT name, city FROM bucketed_users",
    .node_kinds = {AST_SET_OPERATION},
    .check_node = check,
};
