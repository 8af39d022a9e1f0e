/* PARTITION clauses, and the text of partition values. */
#include "analyzer/catalog/partition_spec.h"

#include "analyzer/catalog/settings.h"
#include "analyzer/functions/convert.h"
#include "analyzer/types/literal.h"
#include "analyzer/types/value_text.h"
#include "ast/base/suggest.h"

Str default_partition_name(const Ctx *cx)
{
    return setting_text(cx, SETTING_HIVE_EXEC_DEFAULT_PARTITION_NAME);
}

Str partition_value_print(Arena *arena, const Type *type, Value value)
{
    Buf text = buf_new(arena);
    value_print(&text, type, value, NULL);
    if (type->kind == TYPE_DECIMAL && type->scale) {
        while (text.data[text.length - 1] == '0')
            text.length--;
        text.length -= text.data[text.length - 1] == '.';
    }
    return buf_view(&text);
}

Str partition_constant_text(const Ast *constant)
{
    const AstLiteral *literal = AST_AS(AstLiteral, constant);
    return literal && !literal->has_placeholder ? literal->text : (Str){0};
}

Str partition_value_convert(Ctx *cx, const Type *type, Str text)
{
    if (type->kind == TYPE_STRING || type_is_unknown(type) || type->kind == TYPE_BINARY ||
        type->kind == TYPE_TIMESTAMP_LOCAL || str_equal(text, default_partition_name(cx)))
        return text;
    Value value = value_parse(type, text, NULL);
    if (type->kind == TYPE_BOOLEAN) {
        Eval eval;
        eval_init(&eval, cx);
        value = value_convert(&eval, T_STRING, type, value_string(text));
    }
    if (value.is_null && type->kind == TYPE_TIMESTAMP)
        value = value_parse(type, str_format(cx->arena, "%.*s 00:00:00", STR_ARG(text)), NULL);
    return value.is_null ? (Str){0} : partition_value_print(cx->arena, type, value);
}

int partition_value_compare(const Type *type, Str a, Str b)
{
    if (type_is_unknown(type))
        return str_compare(a, b);
    return value_compare(type, value_parse(type, a, NULL), value_parse(type, b, NULL));
}

int32_t partition_column_resolve(Ctx *cx, const Table *table, const AstName *column)
{
    int32_t position = table_find_column(table, column->name) - (int32_t)table->columns.count;
    if (position >= 0)
        return position;
    if (!table->partition_columns.count) {
        diag_report(cx, DIAG_BAD_PARTITION_SPEC, column->span, "`%s` is not partitioned",
                    table->full_name.text);
        return -1;
    }
    Diag *diag = diag_report(cx, DIAG_BAD_PARTITION_SPEC, column->span,
                             "`%s` is not a partition column of `%s`", column->name.text,
                             table->full_name.text);
    Buf names = buf_new(cx->arena);
    VEC_FOREACH (other, table->partition_columns)
        buf_format(&names, "%s%s", names.length ? ", " : "", other->name.text);
    diag_hint(cx, diag, "it is partitioned by (%s)", buf_view(&names).data);
    return -1;
}

/* A number is first a value of its own type: hr=07 is "7" even for a STRING column. */
static Str constant_as_text(Ctx *cx, const AstLiteral *literal)
{
    Literal number;
    if (literal->type == LITERAL_NUMBER &&
        literal_number(cx, TYPE_UNKNOWN, literal->text, literal->span, &number))
        return partition_value_print(cx->arena, number.type, number.value);
    return literal->text;
}

Str partition_value_bind(Ctx *cx, const TableColumn *column, const Ast *constant)
{
    const AstLiteral *literal = AST_AS(AstLiteral, constant);
    if (literal && literal->has_placeholder)
        return literal->text;
    if (!literal) {
        Str text = span_text(&cx->sources, constant->span);
        if (constant->kind == AST_CALL && setting_bool(cx, SETTING_HIVE_TYPECHECK_ON_INSERT)) {
            diag_hint(cx,
                      diag_report(cx, DIAG_INVALID_QUERY, constant->span,
                                  "a partition's value must be a literal, not `%.*s`",
                                  STR_ARG(text)),
                      "pass it in a variable, or select it into a dynamic partition");
            return (Str){0};
        }
        return text_has_placeholder(text) ? text : STR("${?}");
    }
    if (!setting_bool(cx, SETTING_HIVE_TYPECHECK_ON_INSERT))
        return literal->text;
    Str value = literal->type == LITERAL_NULL
                    ? (Str){0}
                    : partition_value_convert(cx, column->type, constant_as_text(cx, literal));
    if (!value.data)
        diag_report(cx, DIAG_PARTITION_VALUE_TYPE, constant->span,
                    "`%s` is no value for the partition column `%s`, which is %s",
                    literal->text.data, column->name.text, type_name(cx->arena, column->type));
    return value;
}

bool partition_spec_bind(Ctx *cx, const Table *table, const AstPartition *clause,
                         PartitionSpec *spec)
{
    uint32_t count = table->partition_columns.count;
    *spec = (PartitionSpec){.values = {NEW_ARRAY(cx, Str, count), count, count},
                            .has_unknown = table->undefined || table->storage_handler.data};
    if (!clause)
        return true;
    spec->span = clause->span;
    if (spec->has_unknown && !count)
        return true;
    bool is_valid = true;
    AST_FOREACH (AstPartitionValue, item, clause->values) {
        if (!item->column || name_has_placeholder(item->column->name)) {
            spec->has_unknown = true;
            continue;
        }
        if (table->open && table_find_column(table, item->column->name) < 0 && !count) {
            spec->has_unknown = true;
            continue;
        }
        int32_t position = partition_column_resolve(cx, table, item->column);
        is_valid &= position >= 0;
        spec->named++;
        if (position < 0 || !item->value)
            continue;
        Str value =
            partition_value_bind(cx, &table->partition_columns.items[position], item->value);
        is_valid &= value.data != NULL;
        spec->has_unknown |= text_has_placeholder(value);
        spec->given += !spec->values.items[position].data;
        spec->values.items[position] = value;
    }
    return is_valid;
}

bool partition_spec_is_prefix(const PartitionSpec *spec)
{
    for (uint32_t i = 0; i < spec->given; i++)
        if (!spec->values.items[i].data)
            return false;
    return true;
}

static bool matches(const PartitionSpec *spec, const Partition *partition)
{
    for (uint32_t i = 0; i < spec->values.count; i++)
        if (spec->values.items[i].data &&
            !str_equal(spec->values.items[i], partition->values.items[i]))
            return false;
    return true;
}

Partitions partition_spec_matches_near(Ctx *cx, const Table *table, const PartitionSpec *spec,
                                       ValueRange *ranges)
{
    if (partition_spec_is_full(spec)) {
        Partitions found = {0};
        const Partition *partition =
            table_find_partition(table, partition_name(cx->arena, table, spec->values));
        if (partition)
            vec_push(cx->arena, &found, partition);
        return found;
    }
    for (uint32_t i = 0; i < spec->values.count; i++)
        if (spec->values.items[i].data)
            ranges[i].low = ranges[i].high = partition_value_parse(
                table->partition_columns.items[i].type, spec->values.items[i]);
    OverlayEntries near = table_partitions_near(cx->arena, table, ranges), kept = {0};
    VEC_FOREACH (entry, near)
        if (matches(spec, entry->value))
            vec_push(cx->arena, &kept, *entry);
    overlay_sort(kept);
    return partitions_of_entries(cx->arena, kept);
}

Partitions partition_spec_matches(Ctx *cx, const Table *table, const PartitionSpec *spec)
{
    return partition_spec_matches_near(cx, table, spec, partition_ranges_new(cx->arena, table));
}
