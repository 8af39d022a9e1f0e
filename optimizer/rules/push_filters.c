/* Discard rows as early as possible, in one pass that carries the predicates down.
 *
 *   Filter(p, Project(A))  =>  Project(Filter(p with the columns spelt out, A))
 *   Filter(p, Group(A))    =>  Group(Filter(p, A))    if p reads only keys of every grouping set
 *   Filter(p, Window(A))   =>  Window(Filter(p, A))   if p reads only PARTITION BY columns
 *   Filter(p, A UNION B)   =>  Filter(p, A) UNION Filter(p, B)
 *
 * Nothing passes a LIMIT, which would then choose other rows, and a predicate that varies, such as
 * rand() < 0.5, stays where it was written. */
#include "optimizer/rules/push_filters.h"

#include "optimizer/rules/simplify.h"

/* Spelling out columns that are defined by one another can double a predicate at each step. */
enum { LARGEST_SUBSTITUTED_VALUE = 256 };

void add_all(Ctx *cx, Exprs *list, Exprs more)
{
    VEC_FOREACH (expr, more)
        vec_push(cx->arena, list, *expr);
}

const Plan *filter_here(Ctx *cx, const Plan *plan, Exprs predicates, Exprs *facts)
{
    predicates = simplify_conjuncts(cx, predicates);
    VEC_FOREACH (predicate, predicates)
        if (facts && !(*predicate)->varies)
            vec_push(cx->arena, facts, *predicate);
    return predicates.count ? plan_filter(cx, plan, expr_and(cx, predicates)) : plan;
}

const Expr *inferred_from_or(const Optimizer *optimizer, const Expr *predicate, ColSet columns)
{
    if (!expr_is_call(predicate, FN_OR) || !rule_is_on(optimizer, RULE_INFER_PREDICATES) ||
        predicts_old_planner(optimizer))
        return NULL;
    return implied_for(optimizer->cx, predicate, columns, false);
}

/* Whether a predicate has grown large by doubling, as opposed to being a long OR or IN. */
static bool is_running_away(const Expr *predicate, const Expr *substituted)
{
    return substituted->size / (substituted->arg_count + 1) > LARGEST_SUBSTITUTED_VALUE &&
           substituted->size > predicate->size + predicate->size / 4 + LARGEST_SUBSTITUTED_VALUE;
}

static void add_substituted(Ctx *cx, Exprs *list, const Expr *predicate, const Expr *substituted)
{
    if (substituted == predicate) {
        vec_push(cx->arena, list, predicate);
        return;
    }
    Exprs parts = expr_conjuncts(cx, simplify_predicate(cx, substituted));
    VEC_FOREACH (part, parts)
        vec_push(cx->arena, list, predicate->implied ? expr_as_implied(cx, *part) : *part);
}

/* What a node with one input lets through: columns, and how some of them are computed. */
typedef struct {
    bool is_open;
    ColSet columns;
    Assignments definitions;
} Passage;

static bool can_be_spelt_out(const Expr *value)
{
    return !value->varies && value->size <= LARGEST_SUBSTITUTED_VALUE;
}

static Passage passage_of_project(Ctx *cx, const PlanProject *project)
{
    Passage passage = {true, project->base.output, project->items};
    VEC_FOREACH (item, project->items)
        if (!can_be_spelt_out(item->value))
            passage.columns = colset_minus(cx->arena, passage.columns, colset_of(item->id));
    return passage;
}

static Passage passage_of_aggregate(Ctx *cx, const PlanAggregate *aggregate)
{
    uint64_t sometimes_null = 0;
    VEC_FOREACH (set, aggregate->sets)
        sometimes_null |= *set;
    ColSetBuilder columns = {0};
    Passage passage = {.definitions = aggregate->keys};
    for (uint32_t k = 0; k < aggregate->keys.count; k++) {
        const Assignment *key = &aggregate->keys.items[k];
        if (can_be_spelt_out(key->value) &&
            !(sometimes_null && sometimes_null >> (aggregate->keys.count - 1 - k) & 1)) {
            colset_add_all(cx->arena, &columns, colset_of(key->id));
            passage.is_open = true;
        }
    }
    passage.columns = colset_finish(&columns);
    return passage;
}

static Passage passage_of_window(Ctx *cx, const PlanWindow *window)
{
    Passage passage = {.is_open = true};
    VEC_FOREACH (key, window->partition_by)
        if ((*key)->kind == EXPR_COLUMN)
            passage.columns = colset_union(cx->arena, passage.columns, (*key)->columns);
    return passage;
}

static Passage passage_of(Ctx *cx, const Plan *plan)
{
    switch (plan->kind) {
    case PLAN_PROJECT:
        return passage_of_project(cx, plan_as_project(plan));
    case PLAN_AGGREGATE:
        return passage_of_aggregate(cx, plan_as_aggregate(plan));
    case PLAN_WINDOW:
        return passage_of_window(cx, plan_as_window(plan));
    case PLAN_SORT:
    case PLAN_GENERATE:
        return (Passage){true, plan_input(plan)->output, {0}};
    default:
        return (Passage){0};
    }
}

/* Keeps the input's facts that still hold, and adds those of constant and renamed columns. */
static void lift_facts(Ctx *cx, const Plan *plan, Exprs below, Exprs *facts)
{
    const PlanProject *project = plan_as_project(plan);
    ColumnMap renamed = {0};
    for (uint32_t i = 0; project && i < project->items.count; i++) {
        const Assignment *item = &project->items.items[i];
        const Expr *value = item->value;
        if (value->kind == EXPR_COLUMN && below.count) {
            column_map_put(cx, &renamed, value->column, expr_column(cx, item->id, value->span));
        } else if (value->kind == EXPR_CONSTANT && !value->value->is_null &&
                   type_is_primitive(value->type)) {
            const Expr *fact = expr_call(
                cx, FN_EQ, EXPRS(expr_column(cx, item->id, value->span), value), value->span);
            if (fact)
                vec_push(cx->arena, facts, fact);
        }
    }
    VEC_FOREACH (fact, below)
        if (!colset_is_empty((*fact)->columns) && colset_is_subset((*fact)->columns, plan->output))
            vec_push(cx->arena, facts, expr_substitute(cx, *fact, &renamed));
}

static const Plan *push_through(Optimizer *optimizer, const Plan *plan, Exprs predicates,
                                Exprs *facts)
{
    Ctx *cx = optimizer->cx;
    Exprs passed = {0}, stopped = {0}, below = {0};
    bool is_barrier = plan->kind == PLAN_WINDOW && predicts_old_planner(optimizer);
    Passage passage = predicates.count && !is_barrier ? passage_of(cx, plan) : (Passage){0};
    ColumnMap values = {0};
    VEC_FOREACH (definition, passage.definitions)
        if (definition->value->kind != EXPR_COLUMN || definition->value->column != definition->id)
            column_map_put(cx, &values, definition->id, definition->value);
    VEC_FOREACH (predicate, predicates) {
        bool passes = passage.is_open && colset_is_subset((*predicate)->columns, passage.columns);
        const Expr *part = passes ? *predicate
                           : passage.is_open
                               ? inferred_from_or(optimizer, *predicate, passage.columns)
                               : NULL;
        const Expr *substituted = part ? expr_substitute(cx, part, &values) : NULL;
        if (part && is_running_away(part, substituted))
            passes = false;
        else if (part)
            add_substituted(cx, &passed, part, substituted);
        if (!passes)
            vec_push(cx->arena, &stopped, *predicate);
    }
    plan = plan_with_input(cx, plan,
                           push_down(optimizer, plan_input(plan), passed, facts ? &below : NULL));
    if (facts && !(plan->kind == PLAN_GENERATE && predicts_hive(optimizer)))
        lift_facts(cx, plan, below, facts);
    return filter_here(cx, plan, stopped, facts);
}

static const Plan *push_into_union(Optimizer *optimizer, const PlanSetOperation *set,
                                   Exprs predicates, Exprs *facts)
{
    Ctx *cx = optimizer->cx;
    const Plan **inputs = NEW_ARRAY(cx, const Plan *, set->base.input_count);
    for (uint32_t i = 0; i < set->base.input_count; i++) {
        ColumnMap sources = {0};
        for (uint32_t c = 0; predicates.count && c < set->columns.count; c++)
            column_map_put(
                cx, &sources, set->columns.items[c],
                expr_column(cx, set->sources[i * set->columns.count + c], set->base.span));
        Exprs own = {0}, unused = {0};
        VEC_FOREACH (predicate, predicates)
            add_substituted(cx, &own, *predicate, expr_substitute(cx, *predicate, &sources));
        inputs[i] = push_down(optimizer, set->base.inputs[i], own, facts ? &unused : NULL);
    }
    if (facts)
        add_all(cx, facts, predicates);
    return plan_with_inputs(cx, &set->base, inputs);
}

static const Plan *push_with_filter(Optimizer *optimizer, const PlanFilter *filter,
                                    Exprs predicates, Exprs *facts)
{
    Ctx *cx = optimizer->cx;
    Exprs moving = {0}, varying = {0}, own = expr_conjuncts(cx, filter->predicate);
    VEC_FOREACH (conjunct, own)
        vec_push(cx->arena, (*conjunct)->varies ? &varying : &moving, *conjunct);
    const PlanJoin *join = plan_as_join(plan_input(&filter->base));
    bool stops = varying.count && stops_at_varying_filter(optimizer);
    add_all(cx, stops ? &varying : &moving, predicates);
    if (stops && !(join && join->cause == JOIN_WRITTEN)) {
        add_all(cx, &varying, moving);
        moving = (Exprs){0};
    }
    Optimizer beneath = *optimizer;
    if (stops)
        beneath.enabled &= ~((uint64_t)1 << RULE_SIMPLIFY_OUTER_JOINS);
    const Plan *input =
        push_down(&beneath, plan_input(&filter->base), simplify_conjuncts(cx, moving), facts);
    if (varying.count && input->kind == PLAN_FILTER) {
        Exprs merged = expr_conjuncts(cx, plan_as_filter(input)->predicate);
        add_all(cx, &merged, varying);
        return plan_filter(cx, plan_input(input), expr_and(cx, merged));
    }
    return varying.count ? plan_filter(cx, input, expr_and(cx, varying)) : input;
}

static const Plan *filter_everything(Optimizer *optimizer, const Plan *plan, Exprs *facts)
{
    Ctx *cx = optimizer->cx;
    if (rule_is_on(optimizer, RULE_REMOVE_EMPTY))
        return plan_empty(cx, plan->output, plan->span);
    plan = push_down(optimizer, plan, (Exprs){0}, facts ? &(Exprs){0} : NULL);
    while (plan->kind == PLAN_FILTER)
        plan = plan_input(plan);
    return plan_filter(cx, plan, expr_boolean(cx, false, plan->span));
}

const Plan *push_down(Optimizer *optimizer, const Plan *plan, Exprs predicates, Exprs *facts)
{
    Ctx *cx = optimizer->cx;
    ctx_check_depth(cx);
    if (!predicates.count && !facts)
        return plan;
    if (conjuncts_are_false(predicates))
        return filter_everything(optimizer, plan, facts);
    if (plan->kind == PLAN_FILTER)
        return push_with_filter(optimizer, plan_as_filter(plan), predicates, facts);
    if (plan->kind == PLAN_JOIN)
        return push_into_join(optimizer, plan_as_join(plan), predicates, facts);
    if (plan->kind == PLAN_SET_OPERATION)
        return push_into_union(optimizer, plan_as_set_operation(plan), predicates, facts);
    if (plan->input_count)
        return push_through(optimizer, plan, predicates, facts);
    const Plan *filtered = filter_here(cx, plan, predicates, facts);
    bool is_false = filtered->kind == PLAN_FILTER &&
                    expr_is_boolean(plan_as_filter(filtered)->predicate, false);
    return is_false ? filter_everything(optimizer, plan, NULL) : filtered;
}

const Plan *rule_push_filters(Optimizer *optimizer, const Plan *plan)
{
    return push_down(optimizer, plan, (Exprs){0}, &(Exprs){0});
}
