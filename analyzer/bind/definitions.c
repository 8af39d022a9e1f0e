/* CTEs and views. Each is bound once, when first read, into a plan that its readers share. As in
 * Hive, a CTE that nothing reads is never checked. */
#include "analyzer/bind/binder.h"

void enter_ctes(Binder *binder, AstList with)
{
    Ctx *cx = binder->cx;
    if (!with.count)
        return;
    CteScope *scope = NEW(cx, CteScope);
    scope->parent = binder->ctes;
    AST_FOREACH (AstCte, cte, with) {
        Name name = cte->name->name;
        if (map_get_name(&scope->definitions, name))
            bind_error(binder, DIAG_DUPLICATE_ALIAS, cte->name->span,
                       "this WITH defines `%s` twice", name.text);
        Definition *definition = NEW(cx, Definition);
        *definition = (Definition){.cte = cte, .scope = scope};
        map_put_name(cx->arena, &scope->definitions, name, definition);
    }
    binder->ctes = scope;
}

Definition *find_cte(const Binder *binder, Name name)
{
    for (const CteScope *scope = binder->ctes; scope; scope = scope->parent) {
        Definition *definition = map_get_name(&scope->definitions, name);
        if (definition)
            return definition;
    }
    return NULL;
}

static SharedPlan *share(Binder *binder, SharedPlan shared, ColSet columns)
{
    Ctx *cx = binder->cx;
    COLSET_FOREACH (id, columns)
        vec_push(cx->arena, &shared.columns, id);
    shared.index = binder->statement->shared.count;
    SharedPlan *kept = arena_copy(cx->arena, &shared, sizeof shared);
    vec_push(cx->arena, &binder->statement->shared, kept);
    return kept;
}

static void define(Binder *binder, Definition *definition, SharedPlan shared, Rows rows)
{
    shared.plan = rows.plan;
    shared.outputs = rows.columns;
    definition->shared =
        share(binder, shared, sink_reads(binder->cx, &(Sink){.columns = rows.columns}));
}

/* The first reader takes the plan's own ids, and each other one fresh ids. */
static Rows read_definition(Binder *binder, const Definition *definition, Span use)
{
    Ctx *cx = binder->cx;
    SharedPlan *shared = definition->shared;
    PlanReference reference = {PLAN_BASE(REFERENCE, use), shared, shared->columns, shared->columns};
    Rows rows = {NULL, shared->outputs};
    if (shared->reference_count++) {
        ColumnMap renamed = {0};
        reference.columns = (ColumnIds){0};
        VEC_FOREACH (source, shared->columns) {
            ColumnId id = column_new(cx, column_info(cx, *source)->name, column_type(cx, *source));
            vec_push(cx->arena, &reference.columns, id);
            column_map_put(cx, &renamed, *source, expr_column(cx, id, use));
        }
        rows.columns.items =
            arena_copy(cx->arena, rows.columns.items, rows.columns.count * sizeof(OutputColumn));
        VEC_FOREACH (column, rows.columns)
            column->id = column_renamed(&renamed, column->id);
    }
    rows.plan = plan_leaf(cx, &reference);
    return rows;
}

static void apply_column_list(Binder *binder, const AstCte *cte, OutputColumns columns)
{
    if (cte->columns.count > columns.count && !outputs_are_open(binder->cx, columns))
        bind_error(binder, DIAG_CTE_COLUMN_COUNT, cte->name->span,
                   "`%s` names %u columns, but its query has %u", cte->name->name.text,
                   cte->columns.count, columns.count);
    for (uint32_t i = 0; i < cte->columns.count && i < columns.count &&
                         !column_is_rest(binder->cx, columns.items[i].id);
         i++) {
        columns.items[i].name = AST_AT(AstName, cte->columns, i)->name;
        columns.items[i].named = true;
    }
}

Rows read_cte(Binder *binder, Definition *definition, Span use)
{
    const AstCte *cte = definition->cte;
    if (definition->is_being_bound) {
        Diag *diag = bind_error(binder, DIAG_INVALID_QUERY, use,
                                "`%s` is defined by itself, and Hive has no recursive CTEs",
                                cte->name->name.text);
        diag_hint(binder->cx, diag,
                  "if a table of that name is meant, rename the CTE or write the table's database");
        return failed_rows(binder, use);
    }
    if (!definition->shared) {
        const CteScope *ctes = binder->ctes;
        binder->ctes = definition->scope;
        definition->is_being_bound = true;

        Rows rows = bind_nested_query(binder, cte->query, NULL);

        definition->is_being_bound = false;
        binder->ctes = ctes;
        apply_column_list(binder, cte, rows.columns);
        define(binder, definition,
               (SharedPlan){.kind = SHARED_CTE,
                            .name = cte->name->name,
                            .span = cte->name->span,
                            .in_view = binder->view},
               rows);
    }
    return read_definition(binder, definition, use);
}

typedef struct Namesakes {
    ColumnIds ids;
    uint32_t taken;
} Namesakes;

/* Hive spells out a view's `*` when the view is made. So it does not grow with its table, its
 * columns are found by name, and it breaks if one is renamed. */
static Rows as_view_columns(Binder *binder, const Table *view, Rows rows, Span use)
{
    Ctx *cx = binder->cx;
    if (view->open || outputs_are_open(cx, rows.columns))
        return rows;
    uint32_t count = table_column_count(view);
    bool has_stars = view->view_stars.count == count;
    Map offered = {0};
    VEC_FOREACH (output, rows.columns) {
        Str key = has_stars && output->from_star ? name_str(output->name) : STR("");
        Namesakes *namesakes = MAP_ENSURE(cx->arena, &offered, key, Namesakes);
        vec_push(cx->arena, &namesakes->ids, output->id);
    }
    OutputColumns columns = {0};
    for (uint32_t i = 0; i < count; i++) {
        Name name = table_column(view, i)->name;
        Str key = has_stars ? name_str(view->view_stars.items[i]) : STR("");
        Namesakes *namesakes = map_get(&offered, key);
        if (!namesakes || namesakes->taken == namesakes->ids.count) {
            Diag *diag =
                bind_error(binder, DIAG_INVALID_COLUMN_REFERENCE, use,
                           "its column `%s` no longer exists", key.length ? key.data : name.text);
            diag_hint(cx, diag,
                      "its `*` stands for the columns of that time; create the view again");
            return failed_rows(binder, use);
        }
        vec_push(cx->arena, &columns,
                 (OutputColumn){.id = namesakes->ids.items[namesakes->taken++],
                                .name = name,
                                .span = use,
                                .named = true});
    }
    return (Rows){rows.plan, columns};
}

Rows bind_view_body(Binder *binder, const Table *view, Span use)
{
    Ctx *cx = binder->cx;
    ParseOptions options = bind_parse_options(cx);
    const AstQuery *query =
        parse_query(cx, source_add_stored(&cx->sources, view->view_text, use), options);
    if (!query)
        return failed_rows(binder, use);
    const CteScope *ctes = binder->ctes;
    const Table *enclosing = binder->view;
    binder->ctes = NULL;
    binder->view = view;
    Rows rows = as_view_columns(binder, view, bind_nested_query(binder, query, NULL), use);
    binder->ctes = ctes;
    binder->view = enclosing;
    return rows;
}

Rows read_view(Binder *binder, const Table *view, Span use)
{
    Ctx *cx = binder->cx;
    Definition *definition = map_get_name(&binder->views, view->full_name);
    if (definition && definition->is_being_bound) {
        bind_error(binder, DIAG_INVALID_QUERY, use, "the view `%s` is defined by itself",
                   view->full_name.text);
        return failed_rows(binder, use);
    }
    if (!definition) {
        definition = NEW(cx, Definition);
        map_put_name(cx->arena, &binder->views, view->full_name, definition);
        definition->is_being_bound = true;
        Rows rows = bind_view_body(binder, view, use);
        definition->is_being_bound = false;
        define(
            binder, definition,
            (SharedPlan){.kind = SHARED_VIEW, .name = view->full_name, .span = use, .view = view},
            rows);
    }
    return read_definition(binder, definition, use);
}

static void note_variation(void *data, const Expr *expr)
{
    *(bool *)data |= expr->varies;
}

static WalkAction find_variation(void *data, const Plan *plan)
{
    bool *varies = data;
    *varies |= plan->kind == PLAN_TRANSFORM || plan->kind == PLAN_LIMIT;
    plan_each_expr(plan, note_variation, varies);
    return *varies ? WALK_STOP : WALK_CONTINUE;
}

SharedPlan *share_source(Binder *binder, const Plan *plan)
{
    SharedPlan shared = {
        .kind = SHARED_SOURCE, .name = name_from("source"), .span = plan->span, .plan = plan};
    plan_walk(binder->cx, plan, find_variation, &shared.must_share);
    return share(binder, shared, plan->output);
}

const Plan *read_source(Binder *binder, SharedPlan *source)
{
    source->reference_count++;
    return plan_leaf(binder->cx, &(PlanReference){PLAN_BASE(REFERENCE, source->span), source,
                                                  source->columns, source->columns});
}
