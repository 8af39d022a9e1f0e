/* The forms of EXPLAIN. */
#include "backends/explain/statement.h"

#include "analyzer/ddl/ddl.h"
#include "ast/base/json.h"
#include "ast/print.h"
#include "backends/execute/executor.h"
#include "backends/explain/hive_layout.h"
#include "backends/explain/plan_record.h"
#include "backends/explain/reads.h"
#include "backends/report/safe_text.h"
#include "backends/session/compile.h"
#include "backends/sql/emit.h"

static bool has_option(const Outcome *outcome, AstExplainOptionKind kind)
{
    for (uint32_t i = 0; outcome->explain && i < outcome->explain->options.count; i++)
        if (AST_AT(AstExplainOption, outcome->explain->options, i)->option == kind)
            return true;
    return false;
}

static const Ast *explained(const Outcome *outcome)
{
    return outcome->explain ? outcome->explain->statement : outcome->statement;
}

static Str entity_name(Ctx *cx, const Table *table, Str partition)
{
    return str_format(cx->arena, "%s@%s%s%.*s", table->database.text, table->name.text,
                      partition.length ? "@" : "", STR_ARG(partition));
}

static TableReads reads_of(Ctx *cx, const Outcome *outcome)
{
    const Statement *bound = outcome_query(outcome);
    return bound ? statement_table_reads(cx, bound,
                                         outcome->optimized ? outcome->optimized->statement : NULL)
                 : (TableReads){0};
}

static void write_json_line(Buf *out, const json_t *value)
{
    json_append(out, value, JSON_COMPACT | JSON_REAL_PRECISION(15));
    buf_char(out, '\n');
}

static void write_dependencies(Ctx *cx, Buf *out, const Outcome *outcome)
{
    static const char *const KINDS[] = {"MANAGED_TABLE", "EXTERNAL_TABLE", "VIRTUAL_VIEW",
                                        "MATERIALIZED_VIEW"};
    json_t *tables = json_array(), *partitions = json_array();
    json_t *all = json_owned(
        cx->arena, json_pack("{soso}", "input_tables", tables, "input_partitions", partitions));
    TableReads reads = reads_of(cx, outcome);
    VEC_FOREACH (read, reads) {
        const Table *table = (*read)->table;
        json_push(cx->arena, tables,
                  json_pack("{soss}", "tablename",
                            json_text(cx->arena, entity_name(cx, table, STR(""))), "tabletype",
                            KINDS[table->kind]));
        VEC_FOREACH (partition, (*read)->partitions.entries)
            json_push(cx->arena, partitions,
                      json_pack("{so}", "partitionName",
                                json_text(cx->arena, entity_name(cx, table, partition->key))));
    }
    write_json_line(out, all);
}

static const char *operation_of(Ctx *cx, const Outcome *outcome)
{
    if (!outcome->ddl)
        return "QUERY";
    if (explained(outcome)->kind == AST_CREATE_TABLE && outcome->bound)
        return "CREATETABLE_AS_SELECT";
    Buf name = buf_new(cx->arena);
    for (const char *c = ast_kind_name(explained(outcome)->kind); *c; c++)
        if (*c != '_')
            buf_char(&name, *c);
    return buf_view(&name).data;
}

static StrVec inputs_of(Ctx *cx, const Outcome *outcome)
{
    StrVec names = {0};
    TableReads reads = reads_of(cx, outcome);
    VEC_FOREACH (read, reads) {
        vec_push(cx->arena, &names, entity_name(cx, (*read)->table, STR("")));
        VEC_FOREACH (partition, (*read)->partitions.entries)
            vec_push(cx->arena, &names, entity_name(cx, (*read)->table, partition->key));
    }
    if (outcome->ddl && outcome->ddl->source)
        vec_push(cx->arena, &names, entity_name(cx, outcome->ddl->source, STR("")));
    return names;
}

static StrVec outputs_of(Ctx *cx, const Outcome *outcome)
{
    StrVec names = {0};
    if (!outcome->bound && outcome->ddl && outcome->ddl->table)
        vec_push(cx->arena, &names, entity_name(cx, outcome->ddl->table, STR("")));
    for (uint32_t i = 0; outcome->bound && i < outcome->bound->sinks.count; i++) {
        const Sink *sink = &outcome->bound->sinks.items[i];
        if (sink->kind == SINK_RESULT || sink->kind == SINK_CHECK)
            continue;
        bool names_partition = sink->static_partition.count && !sink->dynamic_count;
        Str partition = names_partition
                            ? partition_name(cx->arena, sink->table, sink->static_partition)
                            : STR("");
        Str name = sink->table ? entity_name(cx, sink->table, partition)
                               : sink->destination->directory->text;
        if (!names.count || !str_equal(name, names.items[names.count - 1]))
            vec_push(cx->arena, &names, name);
    }
    return names;
}

static void write_authorization(Ctx *cx, Buf *out, const Outcome *outcome)
{
    Str user = variable_value(cx, STR("system:user.name")),
        operation = str_from(operation_of(cx, outcome));
    const struct {
        const char *name;
        StrVec values;
        bool is_list;
    } parts[] = {
        {"INPUTS", inputs_of(cx, outcome), true},
        {"OUTPUTS", outputs_of(cx, outcome), true},
        {"CURRENT_USER", {&user, user.data != NULL, 0}, false},
        {"OPERATION", {&operation, 1, 0}, false},
    };
    json_t *object =
        has_option(outcome, EXPLAIN_OPTION_FORMATTED) ? json_owned(cx->arena, json_object()) : NULL;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        json_t *list = json_owned(cx->arena, json_array());
        if (!object)
            buf_format(out, "%s: \n", parts[i].name);
        VEC_FOREACH (value, parts[i].values) {
            json_push(cx->arena, list, json_text(cx->arena, *value));
            if (object)
                continue;
            buf_text(out, "  ");
            terminal_write(out, *value, false);
            buf_char(out, '\n');
        }
        if (object && (parts[i].is_list || parts[i].values.count))
            json_put(cx->arena, object, parts[i].name,
                     json_incref(parts[i].is_list ? list : json_array_get(list, 0)));
    }
    if (object)
        write_json_line(out, object);
}

static void write_task(Ctx *cx, Buf *out, const Outcome *outcome)
{
    Buf sql = buf_new(cx->arena);
    ast_print_sql(cx, &sql, explained(outcome));
    buf_format(out,
               "STAGE DEPENDENCIES:\n  Stage-0 is a root stage\n\nSTAGE PLANS:\n  Stage: Stage-0\n "
               "   %s\n      statement: ",
               operation_of(cx, outcome));
    terminal_write(out, buf_view(&sql), false);
    buf_text(out, "\n\n");
}

static void write_plan(Ctx *cx, Buf *out, const Outcome *outcome)
{
    const Optimized *optimized = outcome->optimized;
    bool is_cbo = has_option(outcome, EXPLAIN_OPTION_CBO);
    bool has_costs =
        has_option(outcome, EXPLAIN_OPTION_COST) || has_option(outcome, EXPLAIN_OPTION_JOINCOST);
    bool is_logical = (is_cbo && !has_costs) || has_option(outcome, EXPLAIN_OPTION_LOGICAL);
    bool is_formatted = has_option(outcome, EXPLAIN_OPTION_FORMATTED);
    if (optimized->physical->has_run && outcome->explain && !is_formatted) {
        PlanView view = view_of_physical(cx, optimized->physical);
        view_write_tree(cx, out, &view, false);
        return;
    }
    if (!is_cbo && !is_logical && !is_formatted) {
        hive_write_stages(cx, out, optimized->physical,
                          has_option(outcome, EXPLAIN_OPTION_EXTENDED));
        return;
    }
    PlanView view = is_logical ? view_of_statement(cx, optimized->statement)
                               : view_of_physical(cx, optimized->physical);
    if (is_formatted) {
        json_t *record = json_owned(cx->arena, json_object());
        record_add_plan(cx, record, outcome);
        record_add_view(cx, record, &view);
        write_json_line(out, record);
        return;
    }
    buf_text(out, is_cbo ? "CBO PLAN:\n" : "LOGICAL PLAN:\n");
    view_write_tree(cx, out, &view, false);
}

static void write_lock(Buf *out, Str entity, const char *mode)
{
    terminal_write(out, entity, false);
    buf_format(out, " -> %s\n", mode);
}

static void write_locks(Ctx *cx, Buf *out, const Outcome *outcome)
{
    StrVec inputs = inputs_of(cx, outcome), outputs = outputs_of(cx, outcome);
    const Sink *sink = outcome->bound && !outcome->ddl ? outcome->bound->sinks.items : NULL;
    const char *mode = !sink || !sink->table || !sink->table->acid ? "EXCLUSIVE"
                       : sink->overwrite && setting_bool(cx, SETTING_HIVE_TXN_XLOCK_IOW)
                           ? "EXCLUSIVE"
                       : sink->overwrite || sink->kind == SINK_DELETE ? "EXCL_WRITE"
                                                                      : "SHARED_READ";
    buf_text(out, "LOCK INFORMATION:\n");
    VEC_FOREACH (input, inputs)
        write_lock(out, *input, "SHARED_READ");
    VEC_FOREACH (output, outputs)
        write_lock(out, *output, mode);
}

static void write_definitions(Ctx *cx, Buf *out, const Outcome *outcome)
{
    TableReads reads = reads_of(cx, outcome);
    for (uint32_t i = reads.count; i-- > 0;) {
        terminal_write(out, table_definition(cx, reads.items[i]->table), true);
        buf_text(out, ";\n\n");
    }
}

static void note_ignored_options(Ctx *cx, const Outcome *outcome)
{
    bool has_run =
        outcome->optimized && outcome->optimized->physical && outcome->optimized->physical->has_run;
    for (uint32_t i = 0; outcome->explain && i < outcome->explain->options.count; i++) {
        const AstExplainOption *option = AST_AT(AstExplainOption, outcome->explain->options, i);
        const char *name = AST_ENUM_TEXT(AstExplainOptionKind, option->option);
        if ((option->option == EXPLAIN_OPTION_ANALYZE ||
             option->option == EXPLAIN_OPTION_REOPTIMIZATION) &&
            !has_run)
            diag_report(
                cx, DIAG_NOT_CHECKED, option->span,
                "EXPLAIN %s needs data, so this is the plain plan; use `hqlc run`, or --analyze",
                name);
        else if (option->option == EXPLAIN_OPTION_VECTORIZATION ||
                 option->option == EXPLAIN_OPTION_DEBUG)
            diag_report(cx, DIAG_NOT_CHECKED, option->span,
                        "what EXPLAIN %s adds is not predicted; this is the plain plan", name);
    }
}

void explain_statement(Ctx *cx, Buf *out, const Outcome *outcome)
{
    note_ignored_options(cx, outcome);
    if (has_option(outcome, EXPLAIN_OPTION_DEPENDENCY)) {
        write_dependencies(cx, out, outcome);
    } else if (has_option(outcome, EXPLAIN_OPTION_AUTHORIZATION)) {
        write_authorization(cx, out, outcome);
    } else if (has_option(outcome, EXPLAIN_OPTION_LOCKS)) {
        write_locks(cx, out, outcome);
    } else if (has_option(outcome, EXPLAIN_OPTION_REWRITE)) {
        Buf text = buf_new(cx->arena);
        Outcome plain = *outcome;
        plain.statement = explained(outcome);
        plain.explain = NULL;
        emit_statement(cx, &text, &plain);
        terminal_write(out, buf_view(&text), true);
    } else if (has_option(outcome, EXPLAIN_OPTION_AST)) {
        Buf tree = buf_new(cx->arena);
        ast_dump(cx, &tree, explained(outcome));
        buf_text(out, "ABSTRACT SYNTAX TREE:\n");
        terminal_write(out, buf_view(&tree), true);
    } else if (outcome->optimized && outcome->optimized->physical) {
        if (has_option(outcome, EXPLAIN_OPTION_DDL))
            write_definitions(cx, out, outcome);
        write_plan(cx, out, outcome);
    } else {
        write_task(cx, out, outcome);
    }
}
