/* DESCRIBE, as Hive prints it: cells padded to twenty characters. */
#include <stdlib.h>
#include <time.h>

#include "analyzer/catalog/formats.h"
#include "analyzer/functions/function.h"
#include "analyzer/types/value_text.h"
#include "backends/execute/work.h"

#define FROM_SERDE "from deserializer"

static void print_column(Work *work, Name name, const Type *type, Str comment)
{
    const char *first = name.text, *second = type_name(work->cx->arena, type);
    const char *rest = comment.data ? str_copy(work->cx->arena, comment).data : "";
    do {
        int length = (int)strcspn(rest, "\n");
        result_line(work, "%-20s\t%-20s\t%-20.*s", first, second, length, rest);
        rest += length + (rest[length] != '\0');
        first = second = "";
    } while (*rest);
}

static void print_columns(Work *work, TableColumns columns, bool from_serde)
{
    VEC_FOREACH (column, columns)
        print_column(work, column->name, column->type,
                     from_serde ? STR(FROM_SERDE) : column->comment);
}

static void print_heading(Work *work, const char *heading)
{
    result_line(work, "%s", "");
    result_line(work, "# %s", heading);
}

static void print_column_heads(Work *work)
{
    result_line(work, "%-22s\t%-20s\t%-20s", "# col_name", "data_type", "comment");
}

static void print_field(Work *work, const char *label, Str value)
{
    result_line(work, "%-20s\t%-20.*s", label, (int)value.length, value.data ? value.data : "");
}

static bool has_serde_comments(const Work *work, const Table *table)
{
    SerdeKind serde = serde_kind(table->storage->serde);
    return !table_is_view(table) && serde != SERDE_AVRO && serde != SERDE_REGEX &&
           !schema_is_in_metastore(work->cx, table->storage);
}

static void print_properties(Work *work, const char *heading, Properties properties)
{
    result_line(work, "%s:", heading);
    VEC_FOREACH (property, properties)
        result_line(work, "\t%-20s\t%-20s", java_escaped(work->cx, property->key).data,
                    java_escaped(work->cx, property->value).data);
}

static Str creation_time(Work *work, const Table *table)
{
    Str seconds = properties_get(table->properties, "transient_lastDdlTime");
    char text[64] = "UNKNOWN";
    struct tm parts;
    if (seconds.data && localtime_r(&(time_t){strtoll(seconds.data, NULL, 10)}, &parts))
        strftime(text, sizeof text, "%a %b %d %H:%M:%S %Z %Y", &parts);
    return str_copy(work->cx->arena, str_from(text));
}

static Str bracketed(Work *work, StrVec items)
{
    Buf text = buf_new(work->cx->arena);
    buf_char(&text, '[');
    VEC_FOREACH (item, items)
        buf_format(&text, "%s%.*s", item == items.items ? "" : ", ", STR_ARG(*item));
    buf_char(&text, ']');
    return buf_view(&text);
}

static Str bracketed_names(Work *work, NameVec names)
{
    StrVec items = {0};
    VEC_FOREACH (name, names)
        vec_push(work->cx->arena, &items, name_str(*name));
    return bracketed(work, items);
}

static void print_details(Work *work, const Table *table, const Partition *partition)
{
    Arena *arena = work->cx->arena;
    print_heading(work,
                  partition ? "Detailed Partition Information" : "Detailed Table Information");
    if (partition)
        print_field(work, "Partition Value:", bracketed(work, partition->values));
    print_field(work, "Database:", name_str(table->database));
    if (partition) {
        print_field(work, "Table:", name_str(table->name));
    } else {
        print_field(work, "OwnerType:", STR("USER"));
        print_field(work, "Owner:", table->owner);
        print_field(work, "CreateTime:", creation_time(work, table));
    }
    print_field(work, "LastAccessTime:", STR("UNKNOWN"));
    if (!partition)
        print_field(work, "Retention:", STR("0"));
    if (!table_is_view(table))
        print_field(work,
                    "Location:", work_uri(work, partition_location(work->cx, table, partition)));
    if (partition) {
        print_properties(work, "Partition Parameters",
                         shown_properties(work->cx, partition->properties, &partition->stats));
        return;
    }
    print_field(work, "Table Type:", str_from(table_type_name(table)));
    Properties properties = table->properties;
    if (table->partition_columns.count)
        properties = properties_with(arena, properties, "numPartitions",
                                     str_format(arena, "%u", table_partition_count(table)));
    print_properties(work, "Table Parameters",
                     shown_properties(work->cx, properties, &table->stats));
}

static void print_storage(Work *work, const Table *table, const TableStorage *storage)
{
    Arena *arena = work->cx->arena;
    print_heading(work, "Storage Information");
    print_field(work, "SerDe Library:", storage->serde.data ? storage->serde : STR("null"));
    print_field(work,
                "InputFormat:", storage->input_format.data ? storage->input_format : STR("null"));
    print_field(
        work, "OutputFormat:", storage->output_format.data ? storage->output_format : STR("null"));
    print_field(work, "Compressed:", STR("No"));
    print_field(work, "Num Buckets:",
                str_format(arena, "%d", table->buckets.count ? table->buckets.count : -1));
    print_field(work, "Bucket Columns:", bracketed_names(work, table->buckets.columns));
    StrVec items = {0};
    VEC_FOREACH (key, table->buckets.sorted_by)
        vec_push(arena, &items,
                 str_format(arena, "Order(col:%s, order:%d)", key->name.text, !key->descending));
    print_field(work, "Sort Columns:", bracketed(work, items));
    if (table->skew.columns.count) {
        items = (StrVec){0};
        VEC_FOREACH (value, table->skew.values)
            vec_push(arena, &items, bracketed(work, *value));
        print_field(work, "Skewed Columns:", bracketed_names(work, table->skew.columns));
        print_field(work, "Skewed Values:", bracketed(work, items));
    }
    if (storage->serde_properties.count)
        print_properties(work, "Storage Desc Params",
                         shown_properties(work->cx, storage->serde_properties, NULL));
}

static void print_constraint(Work *work, const Constraint *constraint)
{
    print_field(work, "Constraint Name:", name_str(constraint->name));
    for (uint32_t i = 0; i < constraint->columns.count; i++) {
        Name column = constraint->columns.items[i];
        if (constraint->kind == CONSTRAINT_FOREIGN_KEY && i < constraint->parent_columns.count)
            result_line(work, "Parent Column Name:%s.%s.%s\tColumn Name:%s\tKey Sequence:%u",
                        constraint->parent_database.text, constraint->parent_table.text,
                        constraint->parent_columns.items[i].text, column.text, i + 1);
        else if (constraint->expression.data)
            result_line(work, "Column Name:%-8s\t%s Value:%s", column.text,
                        constraint->kind == CONSTRAINT_CHECK ? "Check" : "Default",
                        constraint->expression.data);
        else
            print_field(work, "Column Name:", name_str(column));
    }
    if (!constraint->columns.count)
        result_line(work, "Column Name:null\tCheck Value:%.*s", STR_ARG(constraint->expression));
}

static void print_constraints(Work *work, const Table *table)
{
    static const char *const HEADINGS[] = {"Primary Key",         "Foreign Keys",
                                           "Unique Constraints",  "Not Null Constraints",
                                           "Default Constraints", "Check Constraints"};
    if (table->constraints.count)
        print_heading(work, "Constraints");
    for (ConstraintKind kind = 0; kind < COUNT_OF(HEADINGS); kind++) {
        bool has_heading = false;
        VEC_FOREACH (constraint, table->constraints) {
            if (constraint->kind != kind)
                continue;
            if (!has_heading) {
                print_heading(work, HEADINGS[kind]);
                print_field(work, "Table:", name_str(table->full_name));
            }
            has_heading = true;
            print_constraint(work, constraint);
        }
    }
}

static void print_formatted(Work *work, const Table *table, const Partition *partition)
{
    print_details(work, table, partition);
    print_storage(work, table, partition ? partition->storage : table->storage);
    if (table->view_text.data) {
        print_heading(work,
                      table_is_view(table) ? "View Information" : "Materialized View Information");
        print_field(work, "Original Query:", table->view_text);
        if (!table_is_view(table))
            print_field(work, "Rewrite Enabled:", table->rewrite_enabled ? STR("Yes") : STR("No"));
    }
    print_constraints(work, table);
}

static void print_extended(Work *work, const Table *table, const Partition *partition)
{
    const TableStorage *storage = partition ? partition->storage : table->storage;
    Buf parameters = buf_new(work->cx->arena);
    Properties properties =
        partition ? shown_properties(work->cx, partition->properties, &partition->stats)
                  : shown_properties(work->cx, table->properties, &table->stats);
    VEC_FOREACH (property, properties)
        buf_format(&parameters, "%s%s=%s", parameters.length ? ", " : "", property->key.data,
                   java_escaped(work->cx, property->value).data);
    const char *noun = partition ? "Partition" : "Table";
    result_line(work, "%s", "");
    result_line(work,
                "Detailed %s Information\t%s(tableName:%s, dbName:%s, owner:%.*s, "
                "sd:StorageDescriptor(location:%s, inputFormat:%.*s, outputFormat:%.*s, "
                "serdeInfo:SerDeInfo(serializationLib:%.*s)), parameters:{%s}, tableType:%s)",
                noun, noun, table->name.text, table->database.text, STR_ARG(table->owner),
                table_is_view(table)
                    ? "null"
                    : work_uri(work, partition_location(work->cx, table, partition)).data,
                STR_ARG(storage->input_format), STR_ARG(storage->output_format),
                STR_ARG(storage->serde), buf_view(&parameters).data, table_type_name(table));
}

static Str count_text(Work *work, int64_t count)
{
    return count < 0 ? STR("") : str_format(work->cx->arena, "%lld", (long long)count);
}

static void print_statistics(Work *work, Name name, const Type *type, const ColumnStats *known)
{
    ColumnStats stats = known ? *known : COLUMN_STATS_UNKNOWN;
    Buf average = buf_new(work->cx->arena);
    if (stats.average_length >= 0)
        value_print(&average, T_DOUBLE, value_real(stats.average_length), NULL);
    result_begin_text(work, "column_property value");
    print_field(work, "col_name", name_str(name));
    print_field(work, "data_type", str_from(type_name(work->cx->arena, type)));
    print_field(work, "min", stats.low_text);
    print_field(work, "max", stats.high_text);
    print_field(work, "num_nulls", count_text(work, stats.nulls));
    print_field(work, "distinct_count", count_text(work, stats.distinct));
    print_field(work, "avg_col_len", buf_view(&average));
    print_field(work, "max_col_len", count_text(work, stats.max_length));
    print_field(work, "num_trues", count_text(work, stats.trues));
    print_field(work, "num_falses", count_text(work, stats.falses));
    print_field(work, "bit_vector", STR(""));
    print_field(work, "comment", STR(FROM_SERDE));
}

/* The table's property of that name, which says what statistics are up to date. */
static void print_accuracy(Work *work, const Table *table)
{
    if (table->partition_columns.count || table->stats.rows < 0 || table_is_view(table))
        return;
    Overlay accurate = overlay_on(&table->column_stats);
    /* Of no rows, all is known. */
    for (uint32_t i = 0; !table->stats.rows && i < table->columns.count; i++)
        overlay_put(work->cx->arena, &accurate, name_str(table->columns.items[i].name), table);
    OverlayEntries measured = overlay_list(work->cx->arena, &accurate);
    Buf text = buf_new(work->cx->arena);
    buf_text(&text, "{\"BASIC_STATS\":\"true\"");
    VEC_FOREACH (column, measured)
        buf_format(&text, "%s\"%.*s\":\"true\"",
                   column == measured.items ? ",\"COLUMN_STATS\":{" : ",", STR_ARG(column->key));
    buf_text(&text, measured.count ? "}}" : "}");
    result_line(work, "COLUMN_STATS_ACCURATE\t%s", java_escaped(work->cx, buf_view(&text)).data);
}

static void describe_column(Work *work, const AstDescribe *describe, const Partition *partition)
{
    const Type *type = work->ddl->described;
    Name name = AST_AT(AstName, describe->column, describe->column.count - 1)->name;
    if (describe->formatted) {
        print_statistics(work, name, type,
                         partition ? partition_column_stats(partition, name)
                                   : table_column_stats(work->ddl->table, name));
        print_accuracy(work, work->ddl->table);
        return;
    }
    result_begin_text(work, "col_name data_type comment");
    if (type->kind != TYPE_STRUCT)
        print_column(work, name, type, STR(FROM_SERDE));
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->field_count; i++)
        print_column(work, type->fields[i].name, type->fields[i].type, STR(FROM_SERDE));
    print_accuracy(work, work->ddl->table);
}

static bool describe_table(Work *work, const AstDescribe *describe)
{
    const Table *table = work->ddl->table;
    const Partition *partition =
        work->ddl->partitions.count ? work->ddl->partitions.items[0] : NULL;
    if (table->open)
        return work_unsupported(work, "DESCRIBE on a table whose columns it cannot know");
    if (describe->column.count) {
        describe_column(work, describe, partition);
        return true;
    }
    if (wants_json(work)) {
        describe_as_json(work, table);
        return true;
    }
    result_begin_text(work, "col_name data_type comment");
    if (describe->formatted)
        print_column_heads(work);
    print_columns(work, partition ? partition->columns : table->columns,
                  has_serde_comments(work, table));
    if (!describe->formatted)
        print_columns(work, table->partition_columns, false);
    if (table->partition_columns.count &&
        setting_bool(work->cx, SETTING_HIVE_DISPLAY_PARTITION_COLS_SEPARATELY)) {
        print_heading(work, "Partition Information");
        print_column_heads(work);
        print_columns(work, table->partition_columns, false);
    }
    if (describe->formatted)
        print_formatted(work, table, partition);
    else if (describe->extended)
        print_extended(work, table, partition);
    return true;
}

static void describe_database(Work *work, const Database *database, bool is_extended)
{
    Buf parameters = buf_new(work->cx->arena);
    Properties properties = shown_properties(work->cx, database->properties, NULL);
    VEC_FOREACH (property, properties)
        buf_format(&parameters, "%s%s=%.*s%s", parameters.length ? ", " : "{", property->key.data,
                   STR_ARG(property->value),
                   property == properties.items + properties.count - 1 ? "}" : "");
    result_begin_text(work, is_extended ? "db_name comment location managedlocation owner_name "
                                          "owner_type connector_name remote_dbname parameters"
                                        : "db_name comment location managedlocation owner_name "
                                          "owner_type connector_name remote_dbname");
    Str location = database_location(work->cx, database);
    Str cells[] = {
        name_str(database->name),
        database->comment,
        work_uri(work, location),
        work_uri(work, database->managed_location.data ? database->managed_location : location),
        database->owner,
        database->owner_kind,
        name_str(database->connector),
        STR(""),
        buf_view(&parameters)};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        cells[i] = cells[i].data ? cells[i] : STR("");
    result_row(work, cells);
}

static void describe_function(Work *work, const AstQualifiedName *written)
{
    Ctx *cx = work->cx;
    Name name = written->name->name;
    if (written->database)
        name = table_full_name(cx->arena, written->database->name, name);
    const Function *function = function_find(name, cx->version);
    result_begin_text(work, "tab_name");
    if (function && function->description)
        result_line(work, "%s", function->description);
    else if (function || catalog_find_function(cx, name) || catalog_find_macro(cx, name))
        result_line(work, "There is no documentation for function '%s'", name.text);
    else
        result_line(work, "Function '%s' does not exist.", name.text);
}

bool run_describe(Work *work, const AstDescribe *describe)
{
    if (describe->object == OBJECT_DATABASE)
        describe_database(work, catalog_find_database(work->cx, describe->name->name->name),
                          describe->extended);
    else if (describe->object == OBJECT_FUNCTION)
        describe_function(work, describe->name);
    else
        return work->ddl->table ? describe_table(work, describe)
                                : work_unsupported(work, "DESCRIBE of a catalog or a connector");
    return true;
}
