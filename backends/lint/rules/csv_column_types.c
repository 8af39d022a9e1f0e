/* csv-column-types. Tests: tests/cases/lint/tables.test */
#include "backends/lint/rule.h"

static bool is_text(const AstType *type)
{
    return !type || type->placeholder.data || type->type == AST_TYPE_STRING ||
           type->type == AST_TYPE_VARCHAR || type->type == AST_TYPE_CHAR;
}

static void check(Lint *lint, const Ast *node)
{
    const AstCreateTable *create = AST_TO(AstCreateTable, node);
    const AstRowFormat *format = create->storage ? create->storage->row_format : NULL;
    if (!format || !format->serde || !str_ends_with(format->serde->text, STR(".OpenCSVSerde")))
        return;
    const AstColumn *first = NULL;
    uint32_t count = 0;
    AST_FOREACH (AstColumn, column, create->columns)
        if (!is_text(column->type) && !count++)
            first = column;
    if (!first)
        return;
    const char *others =
        count > 1 ? str_format(lint->cx->arena, " and %u more", count - 1).data : "";
    Diag *diag = lint_report(lint, first->span,
                             "OpenCSVSerde reads `%s`%s as STRING, whatever the declared type",
                             first->name->name.text, others);
    diag_hint(lint->cx, diag, "declare every column STRING, and cast in a view");
}

const LintRule LINT_csv_column_types = {
    .name = "csv-column-types",
    .severity = SEVERITY_WARNING,
    .finds = "A table with OpenCSVSerde that declares a column of another type than a string.",
    .why = "The SerDe makes every column a STRING, so numbers sort as text and an empty field is "
           "not NULL.",
    .example = "CREATE TABLE stock (qty INT) ROW FORMAT SERDE "
               "'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
    .instead = "CREATE TABLE stock (qty STRING) ROW FORMAT SERDE "
               "'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
    .node_kinds = {AST_CREATE_TABLE},
    .check_node = check,
};
