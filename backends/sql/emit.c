/* Puts a plan's query into its statement. */
#include "backends/sql/emit.h"

#include "ast/print.h"
#include "backends/sql/block.h"

static const char *obstacle_of(Ctx *cx, const Outcome *outcome)
{
    const Statement *statement = outcome->optimized->statement;
    if (statement->has_unknowns)
        return "it has an unknown table, function or variable";
    if (statement->sinks.count > 1)
        return "it writes in several places";
    if (!statement_walk(cx, statement, plan_stop_at_kind, &(PlanKind){PLAN_TRANSFORM}))
        return "it uses TRANSFORM";
    const Sink *sink = statement->sinks.items;
    const AstCreateTable *create = AST_AS(AstCreateTable, outcome->statement);
    if (create ? sink->dynamic_count : sink->kind != SINK_RESULT && !sink->destination)
        return "only a query, an INSERT or a plain CREATE TABLE AS is rewritten";
    return NULL;
}

static void write_partition(Buf *out, const Sink *sink)
{
    for (uint32_t i = 0; i < sink->static_partition.count + sink->dynamic_count; i++) {
        buf_text(out, i ? ", " : " PARTITION (");
        ast_print_name(out, name_str(sink->table->partition_columns.items[i].name));
        if (i < sink->static_partition.count) {
            buf_text(out, " = ");
            ast_print_string(out, sink->static_partition.items[i]);
        }
    }
    buf_text(out, sink->static_partition.count + sink->dynamic_count ? ")" : "");
}

/* The plan gives every column of the table, so the INSERT lists none. */
static void write_destination(Ctx *cx, Buf *out, const Sink *sink)
{
    if (sink->kind == SINK_DIRECTORY) {
        ast_print_sql(cx, out, (const Ast *)sink->destination);
    } else {
        buf_text(out, sink->overwrite ? "INSERT OVERWRITE TABLE " : "INSERT INTO TABLE ");
        write_table_name(cx, out, sink->table);
        write_partition(out, sink);
        buf_text(out, sink->if_not_exists ? " IF NOT EXISTS" : "");
    }
    buf_char(out, '\n');
}

/* Says whether the rows are sorted by a column that is not selected. */
static bool write_result(Emitter *emitter, Buf *out, const Operator *root, bool makes_table)
{
    Ctx *cx = emitter->cx;
    const Sink *sink = root->sink;
    SqlBlock block = block_of_operator(emitter, operator_input(root, 0));
    ColumnIds columns = {0};
    StrVec names = {0};
    VEC_FOREACH (column, sink->columns) {
        Buf name = buf_new(cx->arena);
        if (makes_table)
            ast_print_name(&name, name_str(sink->table->columns.items[columns.count].name));
        else if ((column->named || block.sort) && sink->kind == SINK_RESULT)
            ast_print_name(&name, name_str(column->name));
        else if (block.sort)
            buf_str(&name, column_name(emitter, column->id));
        vec_push(cx->arena, &columns, column->id);
        vec_push(cx->arena, &names, name.length ? buf_view(&name) : (Str){0});
    }
    buf_format(out, "%.*s%s", STR_ARG(buf_view(&emitter->ctes)), emitter->ctes.length ? "\n" : "");
    if (sink->destination)
        write_destination(cx, out, sink);
    return !block_write(emitter, out, &block, columns, names);
}

/* Hive would order the joins anew. Before Hive 4, only turning its optimizer off prevents that. */
static void write_in_order(Ctx *cx, Buf *out, Str statement, bool needs_cbo)
{
    bool can_exclude = setting_exists(cx, SETTING_HIVE_CBO_RULE_EXCLUSION_REGEX);
    if (!setting_bool(cx, SETTING_HIVE_CBO_ENABLE) || (needs_cbo && !can_exclude))
        buf_format(out, "%.*s;\n", STR_ARG(statement));
    else if (can_exclude)
        buf_format(
            out,
            "SET hive.cbo.rule.exclusion.regex=JoinToMultiJoinRule.*|LoptOptimizeJoinRule.*;\n"
            "%.*s;\nSET hive.cbo.rule.exclusion.regex=%.*s;\n",
            STR_ARG(statement), STR_ARG(setting_text(cx, SETTING_HIVE_CBO_RULE_EXCLUSION_REGEX)));
    else
        buf_format(out, "SET hive.cbo.enable=false;\n%.*s;\nSET hive.cbo.enable=true;\n",
                   STR_ARG(statement));
}

static const char *write_rewritten(Ctx *cx, Buf *out, const Outcome *outcome)
{
    const AstCreateTable *create = AST_AS(AstCreateTable, outcome->statement);
    Emitter emitter = {.cx = cx, .ctes = buf_new(cx->arena)};
    Buf text = buf_new(cx->arena);
    bool needs_cbo = false;
    if (create) {
        AstCreateTable head = *create;
        head.query = NULL;
        ast_print_sql(cx, &text, (const Ast *)&head);
        buf_text(&text, " AS\n");
    }
    VEC_FOREACH (root, outcome->optimized->physical->roots) {
        const SharedPlan *shared = (*root)->shared;
        if (!shared) {
            needs_cbo = write_result(&emitter, &text, *root, create != NULL);
            continue;
        }
        SqlBlock block = block_of_operator(&emitter, operator_input(*root, 0));
        Str name = block_as_cte(&emitter, &block, STR("shared"));
        column_map_put(cx, &emitter.shared_names, shared->index + 1,
                       arena_copy(cx->arena, &name, sizeof name));
    }
    if (needs_cbo && emitter.has_lateral_view && !ctx_has(cx, BEHAVIOUR_CBO_PLANS_LATERAL_VIEWS))
        return "with a lateral view, this Hive sorts only by columns that are selected";
    if (emitter.obstacle)
        return emitter.obstacle;
    if (emitter.joins > 1)
        write_in_order(cx, out, buf_view(&text), needs_cbo);
    else
        buf_format(out, "%.*s;\n", STR_ARG(buf_view(&text)));
    return NULL;
}

void emit_statement(Ctx *cx, Buf *out, const Outcome *outcome)
{
    if (outcome->optimized && !outcome->explain &&
        !statement_walk(cx, outcome->bound, plan_stop_at_kind, &(PlanKind){PLAN_SCAN})) {
        const char *obstacle = obstacle_of(cx, outcome);
        if (!obstacle && !(obstacle = write_rewritten(cx, out, outcome)))
            return;
        buf_format(out, "-- As written, since %s.\n", obstacle);
    }
    if (outcome->statement)
        ast_print_sql_lines(cx, out, outcome->statement);
    else
        buf_str(out, span_text(&cx->sources, outcome->span));
    buf_text(out, ";\n");
}
