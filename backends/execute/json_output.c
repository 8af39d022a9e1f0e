/* SHOW and DESCRIBE under hive.ddl.output.format=json: one row that holds one object. */
#include "backends/execute/work.h"
#include "backends/report/json.h"

static json_t *text(Work *work, Str value)
{
    return json_text(work->cx->arena, value);
}

static void show_array(Work *work, const char *key, json_t *array)
{
    Buf line = buf_new(work->cx->arena);
    json_append(&line, json_owned(work->cx->arena, json_pack("{s:o}", key, array)), JSON_COMPACT);
    result_begin_text(work, "json");
    result_lines(work, buf_view(&line));
}

bool wants_json(const Work *work)
{
    return setting_is(work->cx, SETTING_HIVE_DDL_OUTPUT_FORMAT, "json");
}

void show_names_as_json(Work *work, const char *key, StrVec names)
{
    json_t *array = json_array();
    VEC_FOREACH (name, names)
        json_array_append_new(array, text(work, *name));
    show_array(work, key, array);
}

void show_partitions_as_json(Work *work, const Table *table, Partitions partitions)
{
    json_t *array = json_array();
    VEC_FOREACH (partition, partitions) {
        json_t *values = json_array();
        Buf name = buf_new(work->cx->arena);
        for (uint32_t i = 0; i < table->partition_columns.count; i++) {
            Name column = table->partition_columns.items[i].name;
            Str value = (*partition)->values.items[i];
            buf_format(&name, "%s%s='%.*s'", i ? "," : "", column.text, STR_ARG(value));
            json_array_append_new(values,
                                  json_pack("{s:o,s:o}", "columnName", text(work, name_str(column)),
                                            "columnValue", text(work, value)));
        }
        json_array_append_new(
            array, json_pack("{s:o,s:o}", "name", text(work, buf_view(&name)), "values", values));
    }
    show_array(work, "partitions", array);
}

void describe_as_json(Work *work, const Table *table)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < table_column_count(table); i++) {
        const TableColumn *column = table_column(table, i);
        Str type = str_from(type_name(work->cx->arena, column->type));
        json_array_append_new(
            array, json_pack("{s:o,s:o,s:o*}", "name", text(work, name_str(column->name)), "type",
                             text(work, type), "comment",
                             column->comment.data ? text(work, column->comment) : NULL));
    }
    show_array(work, "columns", array);
}
