/* SHOW and DESCRIBE under hive.ddl.output.format=json: one row that holds one object. */
#include "ast/base/json.h"
#include "backends/execute/work.h"

static void put_text(Work *work, json_t *object, const char *key, Str value)
{
    json_put(work->cx->arena, object, key, json_text(work->cx->arena, value));
}

static json_t *new_array(Work *work)
{
    return json_owned(work->cx->arena, json_array());
}

static void show_array(Work *work, const char *key, json_t *array)
{
    Buf line = buf_new(work->cx->arena);
    json_append(&line, json_owned(work->cx->arena, json_pack("{s:O}", key, array)), JSON_COMPACT);
    result_begin_text(work, "json");
    result_lines(work, buf_view(&line));
}

bool wants_json(const Work *work)
{
    return setting_is(work->cx, SETTING_HIVE_DDL_OUTPUT_FORMAT, "json");
}

void show_names_as_json(Work *work, const char *key, StrVec names)
{
    json_t *array = new_array(work);
    VEC_FOREACH (name, names)
        json_push(work->cx->arena, array, json_text(work->cx->arena, *name));
    show_array(work, key, array);
}

void show_partitions_as_json(Work *work, const Table *table, Partitions partitions)
{
    Arena *arena = work->cx->arena;
    json_t *array = new_array(work);
    VEC_FOREACH (partition, partitions) {
        json_t *object = json_push(arena, array, json_pack("{s:n,s:[]}", "name", "values"));
        Buf name = buf_new(arena);
        for (uint32_t i = 0; i < table->partition_columns.count; i++) {
            Name column = table->partition_columns.items[i].name;
            Str value = (*partition)->values.items[i];
            buf_format(&name, "%s%s='%.*s'", i ? "," : "", column.text, STR_ARG(value));
            json_t *pair = json_push(arena, json_object_get(object, "values"), json_object());
            put_text(work, pair, "columnName", name_str(column));
            put_text(work, pair, "columnValue", value);
        }
        put_text(work, object, "name", buf_view(&name));
    }
    show_array(work, "partitions", array);
}

void describe_as_json(Work *work, const Table *table)
{
    json_t *array = new_array(work);
    for (uint32_t i = 0; i < table_column_count(table); i++) {
        const TableColumn *column = table_column(table, i);
        json_t *object = json_push(work->cx->arena, array, json_object());
        put_text(work, object, "name", name_str(column->name));
        put_text(work, object, "type", str_from(type_name(work->cx->arena, column->type)));
        if (column->comment.data)
            put_text(work, object, "comment", column->comment);
    }
    show_array(work, "columns", array);
}
