/* ROW FORMAT, STORED AS, STORED BY and LOCATION. A class that hqlc does not know may be in a jar,
 * so it is wrong only if it is plainly something else, or a slip away from one of Hive's. */
#include "analyzer/catalog/formats.h"
#include "analyzer/ddl/internal.h"

void ddl_check_class(Ddl *ddl, const AstLiteral *class_name)
{
    if (!class_name || class_name->has_placeholder)
        return;
    Str name = class_name->text;
    if (serde_kind(name) != SERDE_OTHER || format_of_input_class(name) != FORMAT_OTHER)
        return;
    Suggestion suggestion = suggestion_for(name);
    suggest_class_names(&suggestion);
    bool is_slip = suggestion.best.data && !str_equal(suggestion.best, name) &&
                   str_equal_nocase(suggestion.best, name);
    if (is_slip || !name.length)
        suggestion_hint(ddl->cx, &suggestion,
                        ddl_refuse(ddl, DIAG_INVALID_DDL, class_name->span,
                                   "Hive has no class `%s`", name.data));
}

/* Hive replaces two of Hadoop's output formats with its own, and can write through no other. */
static Str output_class(Ddl *ddl, const AstLiteral *written)
{
    Str name = written->text;
    if (str_equal(name, STR("org.apache.hadoop.mapred.SequenceFileOutputFormat")))
        return STR("org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat");
    if (str_equal(name, STR("org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat")))
        return STR("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat");
    if (str_starts_with(name, STR("java.")) ||
        str_starts_with(name, STR("org.apache.hadoop.mapred")) ||
        format_of_input_class(name) != FORMAT_OTHER || serde_kind(name) != SERDE_OTHER)
        ddl_refuse(ddl, DIAG_INVALID_OUTPUT_FORMAT, written->span,
                   "Hive cannot write through `%s`, which is no HiveOutputFormat", name.data);
    return name;
}

static void set_format_by_name(Ddl *ddl, const AstName *name, TableStorage *storage)
{
    if (storage_set_format(ddl->cx, storage, name_str(name->name)))
        return;
    storage->format = FORMAT_OTHER;
    if (name_has_placeholder(name->name))
        return;
    Suggestion suggestion = suggestion_for(name_str(name->name));
    suggest_format_names(&suggestion);
    Diag *diag = ddl_refuse(ddl, DIAG_INVALID_DDL, name->span, "Hive %d has no file format `%s`",
                            hive_version_number(ddl->cx->version), name->name.text);
    if (str_equal_nocase(suggestion.best, suggestion.word))
        diag_hint(ddl->cx, diag, "a later version has it; see --hive-version");
    else if (!suggestion_hint(ddl->cx, &suggestion, diag))
        diag_hint(ddl->cx, diag, "there are TEXTFILE, SEQUENCEFILE, RCFILE, ORC, PARQUET and AVRO");
}

void ddl_set_file_format(Ddl *ddl, const AstFileFormat *clause, TableStorage *storage)
{
    if (clause->format) {
        set_format_by_name(ddl, clause->format, storage);
        return;
    }
    ddl_check_class(ddl, clause->input_format);
    ddl_check_class(ddl, clause->output_format);
    ddl_check_class(ddl, clause->serde);
    storage->input_format = clause->input_format->text;
    storage->output_format = output_class(ddl, clause->output_format);
    storage->format = format_of_input_class(storage->input_format);
    if (str_starts_with(storage->input_format, STR("java.")) ||
        str_ends_with(storage->input_format, STR("OutputFormat")))
        ddl_fail(ddl, DIAG_INVALID_INPUT_FORMAT, clause->input_format->span,
                 "`%s` is no InputFormat", storage->input_format.data);
    if (clause->serde)
        storage->serde = clause->serde->text;
    else if (!storage->serde.data)
        storage->serde = setting_text(ddl->cx, SETTING_HIVE_DEFAULT_SERDE);
}

static void put_delimiter(Ddl *ddl, TableStorage *storage, const char *key, const AstLiteral *value)
{
    if (value)
        storage->serde_properties =
            properties_with(ddl->cx->arena, storage->serde_properties, key, value->text);
}

void ddl_set_row_format(Ddl *ddl, const AstRowFormat *clause, TableStorage *storage)
{
    if (clause->serde) {
        ddl_check_class(ddl, clause->serde);
        storage->serde = clause->serde->text;
        storage->serde_properties = properties_merge(ddl->cx->arena, storage->serde_properties,
                                                     ddl_properties(ddl, clause->serde_properties));
        return;
    }
    put_delimiter(ddl, storage, "field.delim", clause->fields);
    put_delimiter(ddl, storage, "serialization.format", clause->fields);
    put_delimiter(ddl, storage, "escape.delim", clause->escape);
    put_delimiter(ddl, storage, "collection.delim", clause->collection_items);
    put_delimiter(ddl, storage, "mapkey.delim", clause->map_keys);
    put_delimiter(ddl, storage, "line.delim", clause->lines);
    put_delimiter(ddl, storage, "serialization.null.format", clause->null_text);
    const AstLiteral *lines = clause->lines;
    if (lines && !lines->has_placeholder && !str_equal(lines->text, STR("\n")) &&
        !str_equal(lines->text, STR("10"))) {
        Diag *diag = ddl_refuse(ddl, DIAG_LINE_TERMINATOR, lines->span,
                                "LINES TERMINATED BY takes only '\\n'");
        diag_hint(ddl->cx, diag, "lines that end in CR or CR LF are read as they are");
    }
}

static Str handler_class(Ddl *ddl, const AstFileFormat *clause)
{
    if (clause->handler_class) {
        ddl_check_class(ddl, clause->handler_class);
        return clause->handler_class->text;
    }
    if (name_is(clause->handler->name, "iceberg"))
        return STR(ICEBERG_HANDLER);
    if (!name_has_placeholder(clause->handler->name))
        ddl_refuse(ddl, DIAG_INVALID_DDL, clause->handler->span,
                   "STORED BY takes ICEBERG or a class in quotes, not `%s`",
                   clause->handler->name.text);
    return name_str(clause->handler->name);
}

static void set_handler(Ddl *ddl, Table *table, TableStorage *storage, Str handler)
{
    table->storage_handler = handler;
    table->properties =
        properties_with(ddl->cx->arena, table->properties, "storage_handler", handler);
    storage->format = FORMAT_OTHER;
}

static Str default_format(const Ddl *ddl, const Table *table)
{
    if (table->kind == TABLE_MATERIALIZED_VIEW)
        return setting_text(ddl->cx, SETTING_HIVE_MATERIALIZEDVIEW_FILEFORMAT);
    if (table->kind == TABLE_MANAGED &&
        !setting_is(ddl->cx, SETTING_HIVE_DEFAULT_FILEFORMAT_MANAGED, "none"))
        return setting_text(ddl->cx, SETTING_HIVE_DEFAULT_FILEFORMAT_MANAGED);
    return setting_text(ddl->cx, SETTING_HIVE_DEFAULT_FILEFORMAT);
}

void ddl_storage(Ddl *ddl, const AstStorage *clause, Table *table)
{
    Ctx *cx = ddl->cx;
    TableStorage *storage = NEW(cx, TableStorage);
    table->storage = storage;
    vec_push(cx->arena, &storage->serde_properties,
             (Property){STR("serialization.format"), STR("1")});
    ddl_check_location(ddl, clause->location, false);
    storage->location = ddl_text(clause->location);
    if (clause->row_format)
        ddl_set_row_format(ddl, clause->row_format, storage);

    const AstFileFormat *format = clause->file_format;
    Str default_handler = setting_text(cx, SETTING_HIVE_DEFAULT_STORAGE_HANDLER_CLASS);
    if (format && (format->handler || format->handler_class)) {
        set_handler(ddl, table, storage, handler_class(ddl, format));
        storage->serde_properties = properties_merge(cx->arena, storage->serde_properties,
                                                     ddl_properties(ddl, format->serde_properties));
    } else if (default_handler.length && !table->temporary) {
        set_handler(ddl, table, storage, default_handler);
    } else if (format) {
        ddl_set_file_format(ddl, format, storage);
    } else if (!storage_set_format(cx, storage, default_format(ddl, table))) {
        storage_set_format(cx, storage, STR("textfile"));
    }
}

const TableStorage *ddl_directory_storage(Ctx *cx, const AstDestination *destination)
{
    Ddl ddl = {.cx = cx};
    TableStorage *storage = NEW(cx, TableStorage);
    if (destination->row_format)
        ddl_set_row_format(&ddl, destination->row_format, storage);
    if (destination->file_format && !destination->file_format->handler &&
        !destination->file_format->handler_class)
        ddl_set_file_format(&ddl, destination->file_format, storage);
    else
        storage_set_format(cx, storage, STR("textfile"));
    return storage;
}
