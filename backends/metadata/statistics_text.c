/* One line for each thing, so that a diff of the file says what changed. */
#include "backends/metadata/statistics_text.h"

#include "analyzer/catalog/partition_spec.h"
#include "ast/print.h"

Str quoted_name(Arena *arena, Str name)
{
    Buf out = buf_new(arena);
    ast_print_name(&out, name);
    return buf_view(&out);
}

Str partition_clause(Arena *arena, Str partition_name)
{
    Buf out = buf_new(arena);
    buf_text(&out, "PARTITION (");
    for (const char *at = str_copy(arena, partition_name).data; *at;) {
        size_t length = strcspn(at, "/"), key = strcspn(at, "=/"), gap = key + (key < length);
        ast_print_name(&out, partition_unescape(arena, (Str){at, key}));
        buf_char(&out, '=');
        ast_print_string(&out, partition_unescape(arena, (Str){at + gap, length - gap}));
        at += length + (at[length] == '/');
        buf_text(&out, *at ? ", " : ")");
    }
    return buf_view(&out);
}

void print_statistics(Buf *out, Str target, Str column, const Property *values, size_t count)
{
    size_t start = out->length, written = 0;
    buf_format(out, "ALTER TABLE %.*s UPDATE STATISTICS", STR_ARG(target));
    if (column.data)
        buf_format(out, " FOR COLUMN %s", quoted_name(out->arena, column).data);
    for (const Property *item = values; item < values + count; item++) {
        if (!item->value.length)
            continue;
        buf_format(out, "%s'%.*s'=", written++ ? ", " : " SET (", STR_ARG(item->key));
        ast_print_string(out, item->value);
    }
    buf_text(out, ");\n");
    out->length = written ? out->length : start;
}

bool partition_can_be_named(Str partition_name)
{
    return !memmem(partition_name.data, partition_name.length, DEFAULT_PARTITION,
                   strlen(DEFAULT_PARTITION));
}

void print_partitions(Buf *out, Str table, StrVec partition_names)
{
    uint32_t written = 0;
    VEC_FOREACH (name, partition_names) {
        if (!partition_can_be_named(*name))
            continue;
        if (!written++)
            buf_format(out, "ALTER TABLE %.*s ADD IF NOT EXISTS", STR_ARG(table));
        buf_format(out, "\n  %s", partition_clause(out->arena, *name).data);
    }
    buf_text(out, written ? ";\n" : "");
    if (written < partition_names.count)
        buf_format(out, "-- Left out, since no statement can add a partition for NULL: %u more.\n",
                   partition_names.count - written);
}
