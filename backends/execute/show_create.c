/* SHOW CREATE TABLE and SHOW CREATE DATABASE, in Hive's layout. */
#include "analyzer/catalog/type_syntax.h"
#include "backends/execute/work.h"

static void append_escaped(Buf *out, Str text, char quote)
{
    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c == '\\' || text.data[i] == quote || (c == ';' && quote == '\''))
            buf_format(out, "\\%c", c);
        else if (c == '\t' || c == '\n' || c == '\r')
            buf_text(out, c == '\t' ? "\\t" : c == '\n' ? "\\n" : "\\r");
        else if (c < ' ')
            buf_format(out, "\\u%04X", c);
        else
            buf_char(out, (char)c);
    }
}

Str java_escaped(Ctx *cx, Str text)
{
    Buf out = buf_new(cx->arena);
    append_escaped(&out, text, '"');
    return buf_view(&out);
}

static void append_string(Buf *out, const char *before, Str text)
{
    buf_format(out, "%s'", before);
    append_escaped(out, text, '\'');
    buf_char(out, '\'');
}

static void append_names(Buf *out, NameVec names, const char *separator)
{
    VEC_FOREACH (name, names) {
        buf_text(out, name == names.items ? "" : separator);
        name_print_quoted(out, *name);
    }
}

static void append_table_name(Buf *out, Name database, Name name)
{
    if (database.text) {
        name_print_quoted(out, database);
        buf_char(out, '.');
    }
    name_print_quoted(out, name);
}

static void append_columns(Buf *out, TableColumns columns)
{
    VEC_FOREACH (column, columns) {
        buf_text(out, column == columns.items ? "\n  " : ", \n  ");
        name_print_quoted(out, column->name);
        buf_char(out, ' ');
        type_print_quoted(out, column->type);
        if (column->comment.length)
            append_string(out, " COMMENT ", column->comment);
    }
    buf_char(out, ')');
}

static void append_properties(Ctx *cx, Buf *out, const char *heading, Properties properties)
{
    properties = shown_properties(cx, properties, NULL);
    VEC_FOREACH (property, properties) {
        buf_text(out, property == properties.items ? heading : ", ");
        append_string(out, "\n  ", property->key);
        append_string(out, "=", property->value);
    }
    buf_repeat(out, ')', properties.count > 0);
}

static void append_layout(Buf *out, const Table *table)
{
    if (table->buckets.count) {
        buf_text(out, "\nCLUSTERED BY (\n  ");
        append_names(out, table->buckets.columns, ",\n  ");
        buf_char(out, ')');
        VEC_FOREACH (key, table->buckets.sorted_by) {
            buf_text(out, key == table->buckets.sorted_by.items ? "\nSORTED BY ( \n  " : ", \n  ");
            name_print_quoted(out, key->name);
            buf_text(out, key->descending ? " DESC" : " ASC");
        }
        buf_format(out, "%s\nINTO %d BUCKETS", table->buckets.sorted_by.count ? ") " : "",
                   table->buckets.count);
    }
    if (!table->skew.columns.count)
        return;
    buf_text(out, "\nSKEWED BY (");
    append_names(out, table->skew.columns, ",");
    VEC_FOREACH (value, table->skew.values) {
        buf_text(out, value == table->skew.values.items ? ")\n  ON (" : ",");
        VEC_FOREACH (part, *value)
            append_string(out, part == value->items ? "(" : ",", *part);
        buf_char(out, ')');
    }
    buf_text(out, table->skew.as_directories ? ")\n  STORED AS DIRECTORIES" : ")");
}

static void append_storage(Ctx *cx, Buf *out, const Table *table)
{
    const TableStorage *storage = table->storage;
    Properties properties = storage->serde_properties;
    if (str_equal(properties_get(properties, "serialization.format"), STR("1")))
        properties = properties_without(out->arena, properties, STR("serialization.format"));
    if (table->storage_handler.data)
        append_string(out, "\nSTORED BY \n  ", table->storage_handler);
    else
        append_string(out, "\nROW FORMAT SERDE \n  ", storage->serde);
    append_properties(cx, out, " \nWITH SERDEPROPERTIES ( ", properties);
    if (table->storage_handler.data)
        return;
    append_string(out, " \nSTORED AS INPUTFORMAT \n  ", storage->input_format);
    append_string(out, " \nOUTPUTFORMAT \n  ", storage->output_format);
    if (!table->temporary)
        append_string(out, "\nLOCATION\n  ", storage->location);
}

static void append_constraint(Buf *out, const Table *table, const Constraint *constraint)
{
    static const char *const WORDS[] = {"PRIMARY KEY", "FOREIGN KEY", "UNIQUE",
                                        "NOT NULL",    "DEFAULT",     "CHECK"};
    bool is_on_column =
        constraint->kind == CONSTRAINT_NOT_NULL || constraint->kind == CONSTRAINT_DEFAULT;
    int32_t position = is_on_column && constraint->columns.count
                           ? table_find_column(table, constraint->columns.items[0])
                           : -1;
    buf_text(out, "\nALTER TABLE ");
    append_table_name(out, table->database, table->name);
    if (position >= 0) {
        const TableColumn *column = table_column(table, (uint32_t)position);
        buf_text(out, " CHANGE COLUMN ");
        append_names(out, (NameVec){(Name[]){column->name, column->name}, 2, 2}, " ");
        buf_char(out, ' ');
        type_print_quoted(out, column->type);
    }
    buf_text(out, position >= 0 ? " CONSTRAINT " : " ADD CONSTRAINT ");
    name_print_quoted(out, constraint->name);
    buf_format(out, " %s", WORDS[constraint->kind]);
    if (constraint->expression.data) {
        buf_format(out, is_on_column ? " %s" : " (%s)", constraint->expression.data);
    } else if (!is_on_column) {
        buf_text(out, " (");
        append_names(out, constraint->columns, ", ");
        if (constraint->kind == CONSTRAINT_FOREIGN_KEY) {
            buf_text(out, ") REFERENCES ");
            append_table_name(out, constraint->parent_database, constraint->parent_table);
            buf_char(out, '(');
            append_names(out, constraint->parent_columns, ", ");
        }
        buf_char(out, ')');
    }
    buf_format(out, " %s NOVALIDATE %s;", constraint->enabled ? "ENABLE" : "DISABLE",
               constraint->rely ? "RELY" : "NORELY");
}

static void append_view(Buf *out, const Table *view)
{
    NameVec names = {0};
    for (uint32_t i = 0; i < table_column_count(view); i++)
        vec_push(out->arena, &names, table_column(view, i)->name);
    if (table_is_view(view) && names.count) {
        buf_text(out, " (");
        append_names(out, names, ", ");
        buf_char(out, ')');
    }
    if (view->partition_columns.count) {
        buf_text(out, " PARTITIONED ON (");
        append_names(out,
                     (NameVec){names.items + view->columns.count, view->partition_columns.count, 0},
                     ", ");
        buf_char(out, ')');
    }
    buf_format(out, " AS %s", view->view_text.data);
}

Str table_definition(Ctx *cx, const Table *table)
{
    static const char *const KINDS[] = {"TABLE", "EXTERNAL TABLE", "VIEW", "MATERIALIZED VIEW"};
    static const char *const IMPLIED[] = {"comment", "EXTERNAL", "storage_handler"};
    Buf out = buf_new(cx->arena);
    buf_format(&out, "CREATE %s%s ", table->temporary ? "TEMPORARY " : "", KINDS[table->kind]);
    bool is_at_home = name_equal(table->database, cx->catalog->current_database);
    append_table_name(&out, is_at_home ? (Name){0} : table->database, table->name);
    if (table->view_text.data) {
        append_view(&out, table);
    } else {
        buf_char(&out, '(');
        append_columns(&out, table->columns);
        if (properties_get(table->properties, "comment").data)
            append_string(&out, "\nCOMMENT ", properties_get(table->properties, "comment"));
        if (table->partition_columns.count) {
            buf_text(&out, "\nPARTITIONED BY ( ");
            append_columns(&out, table->partition_columns);
        }
        append_layout(&out, table);
        append_storage(cx, &out, table);
        Properties properties = table->properties;
        for (size_t i = 0; i < COUNT_OF(IMPLIED); i++)
            properties = properties_without(cx->arena, properties, str_from(IMPLIED[i]));
        append_properties(cx, &out, "\nTBLPROPERTIES (", properties);
        VEC_FOREACH (constraint, table->constraints)
            append_constraint(&out, table, constraint);
    }
    return buf_view(&out);
}

void show_create_table(Work *work, const Table *table)
{
    result_begin_text(work, "createtab_stmt");
    result_lines(work, table_definition(work->cx, table));
}

void show_create_database(Work *work, const Database *database)
{
    Buf out = buf_new(work->cx->arena);
    buf_text(&out, "CREATE DATABASE ");
    name_print_quoted(&out, database->name);
    if (database->comment.data)
        append_string(&out, "\nCOMMENT\n  ", database->comment);
    append_string(&out, "\nLOCATION\n  ", database_location(work->cx, database));
    if (database->managed_location.data)
        append_string(&out, "\nMANAGEDLOCATION\n  ", database->managed_location);
    append_properties(work->cx, &out, "\nWITH DBPROPERTIES (", database->properties);
    result_begin_text(work, "createdb_stmt");
    result_lines(work, buf_view(&out));
}
