/* missing-cascade. Tests: tests/cases/lint/tables.test */
#include "analyzer/catalog/catalog.h"
#include "analyzer/catalog/type_syntax.h"
#include "analyzer/types/type.h"
#include "backends/lint/rule.h"

/* A new name or comment alone leaves old partitions readable. The repository's catalog may have the
 * new type already. */
static bool changes_layout(Ctx *cx, const Table *table, const AstChangeColumn *change)
{
    int32_t position = table_find_column(table, change->old_name->name);
    const Type *type = position < 0 ? NULL : type_from_ast(cx, change->column->type);
    bool only_retypes =
        name_equal(change->old_name->name, change->column->name->name) && !change->column->comment;
    return change->first || change->after || only_retypes ||
           (type && !type_is_unknown(type) &&
            !type_equal(type, table_column(table, (uint32_t)position)->type));
}

static void check(Lint *lint, const Ast *node)
{
    const AstAlter *alter = AST_TO(AstAlter, node);
    const AstAddColumns *add = AST_AS(AstAddColumns, alter->action);
    const AstChangeColumn *change = AST_AS(AstChangeColumn, alter->action);
    if (!lint->outcome->ddl || alter->partition ||
        (add ? add->cascade : !change || change->cascade))
        return;
    TableName name = table_name_of(alter->name);
    const Table *table = catalog_find_table(lint->cx, name.database, name.name);
    if (!table || !table->partition_columns.count || table->storage_handler.data ||
        (change && !changes_layout(lint->cx, table, change)))
        return;
    /* A table that this script has just made has no partitions to miss the change. */
    Str here = str_from(span_locate(&lint->cx->sources, node->span).path);
    if (!table->presumed && !table_partition_count(table) &&
        str_equal(str_from(table->origin.path), here))
        return;
    Diag *diag =
        lint_report(lint, alter->action->span,
                    "without CASCADE, the partitions that `%s` already has keep their old columns",
                    table->full_name.text);
    diag_hint(lint->cx, diag, "add CASCADE at the end");
}

const LintRule LINT_missing_cascade = {
    .name = "missing-cascade",
    .severity = SEVERITY_WARNING,
    .finds = "ALTER TABLE that adds, replaces, moves or retypes columns of a partitioned table, "
             "without CASCADE.",
    .why = "Each partition has its own list of columns. An old one reads a new column as NULL, "
           "even after it is overwritten with values for it.",
    .example = "ALTER TABLE logs ADD COLUMNS (agent STRING)",
    .instead = "ALTER TABLE logs ADD COLUMNS (agent STRING) CASCADE",
    .node_kinds = {AST_ALTER},
    .check_node = check,
};
