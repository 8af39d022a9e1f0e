/* Reads the answers about tables, and writes them as HiveQL. */
#include "backends/metadata/pulled_table.h"

#include "backends/metadata/statistics_text.h"

/* The cell after the key, in the first row that has it; or the one beneath it, as Hive 2 lays out
 * a column's statistics. */
static Str described_value(const Question *question, const char *key, uint32_t key_column)
{
    const StrVec *header = NULL;
    VEC_FOREACH (row, question->rows) {
        for (uint32_t i = 0; header && row->items[0].length && i < header->count && i < row->count;
             i++)
            if (str_equal(header->items[i], str_from(key)))
                return row->items[i];
        if (row->count > key_column + 1 && str_equal(row->items[key_column], str_from(key)) &&
            (!key_column || !row->items[0].length))
            return row->items[key_column + 1];
        if (row->count > 3 && str_ends_with(row->items[0], STR("col_name")))
            header = row;
    }
    return (Str){0};
}

bool pulled_is_view(const PulledTable *entry)
{
    return str_ends_with(described_value(entry->describe, "Table Type:", 0), STR("VIEW"));
}

static void cut(Buf *text, const char *from, const char *to)
{
    size_t length = (size_t)(to - from);
    memmove(text->data + (from - text->data), to, strlen(to) + 1);
    text->length -= length;
}

/* The time of the last DDL changes with every load, and would fill each diff. */
static void drop_time(Buf *text)
{
    const char *start = strstr(buf_view(text).data, "\n  'transient_lastDdlTime'='");
    const char *end = start ? start + 1 + strcspn(start + 1, ",)") : NULL;
    if (!start || start == text->data)
        return;
    Str before = {text->data, (size_t)(start - text->data)};
    if (*end == ',' || start[-1] == ',')
        cut(text, start - (*end != ','), end + (*end == ','));
    else if (*end && str_ends_with(before, STR("\nTBLPROPERTIES (")))
        cut(text, start - strlen("\nTBLPROPERTIES ("), end + 1);
}

static Str definition_of(Arena *arena, const PulledTable *entry)
{
    Buf text = buf_new(arena);
    VEC_FOREACH (row, entry->create->rows) {
        Str line = row->items[0];
        while (line.length && line.data[line.length - 1] == ' ')
            line.length--;
        /* Hive 4 adds constraints so, but does not end the statement before. */
        if (!pulled_is_view(entry) && str_starts_with(line, STR("ALTER TABLE ")) &&
            !str_ends_with(str_trim(buf_view(&text)), STR(";")))
            buf_char(&text, ';');
        buf_format(&text, text.length ? "\n%.*s" : "%.*s", STR_ARG(line));
    }
    drop_time(&text);
    Str trimmed = str_trim(buf_view(&text));
    trimmed.length -= str_ends_with(trimmed, STR(";"));
    return pulled_is_view(entry) ? str_copy(arena, trimmed) : without_secrets(arena, trimmed);
}

/* SHOW CREATE TABLE leaves it out, and estimates use it. */
static void print_primary_key(Buf *out, const PulledTable *entry)
{
    unsigned count = 0;
    bool is_in_section = false;
    VEC_FOREACH (row, entry->describe->rows) {
        if (str_starts_with(row->items[0], STR("# ")))
            is_in_section = str_equal(row->items[0], STR("# Primary Key")) &&
                            !strstr(entry->text.data, "PRIMARY KEY");
        if (!is_in_section || row->count < 2 || !str_equal(row->items[0], STR("Column Name:")))
            continue;
        if (!count++)
            buf_format(
                out, "ALTER TABLE %s ADD CONSTRAINT %s PRIMARY KEY (", entry->quoted.data,
                quoted_name(out->arena, described_value(entry->describe, "Constraint Name:", 0))
                    .data);
        buf_format(out, count > 1 ? ", %s" : "%s", quoted_name(out->arena, row->items[1]).data);
    }
    if (count)
        buf_text(out, ") DISABLE NOVALIDATE;\n");
}

/* A view comes after the views that it names, which Hive has put in backticks. */
static void print_definition(Arena *arena, const Map *views, PulledTable *entry)
{
    guard_check_depth(arena->guard);
    if (entry->is_written || !entry->text.length)
        return;
    entry->is_written = true;
    for (const char *at = pulled_is_view(entry) ? entry->text.data : "";
         (at = strstr(at, "`.`"));) {
        at += strlen("`.`");
        PulledTable *other = map_get(views, (Str){at, strcspn(at, "`")});
        if (other)
            print_definition(arena, views, other);
    }
    const char *last_line = strrchr(entry->text.data, '\n');
    buf_format(&entry->database->definitions, "\n%s%s;\n", entry->text.data,
               strstr(last_line ? last_line : entry->text.data, "--") ? "\n" : "");
    print_primary_key(&entry->database->definitions, entry);
    entry->database->table_count++;
}

static void print_sizes(Buf *out, Str target, const Question *description)
{
    Property values[] = {{.key = STR("numRows")}, {.key = STR("rawDataSize")}};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        Str value = described_value(description, values[i].key.data, 1);
        values[i].value = str_starts_with(value, STR("-")) ? (Str){0} : value;
    }
    Str bytes = described_value(description, "totalSize", 1);
    bool has_bytes = bytes.length && !str_equal(bytes, STR("0"));
    /* Files that nobody counted are not empty. */
    if (!has_bytes || !str_equal(values[0].value, STR("0")))
        print_statistics(out, target, (Str){0}, values, COUNT_OF(values));
    if (has_bytes && strspn(bytes.data, "0123456789") == bytes.length &&
        !memchr(target.data, '(', target.length))
        buf_format(out, "ALTER TABLE %.*s SET TBLPROPERTIES ('totalSize'='%.*s');\n",
                   STR_ARG(target), STR_ARG(bytes));
}

static void print_details(const PulledTable *entry)
{
    static const char *const KEYS[][2] = {
        {"numDVs", "distinct_count"}, {"numNulls", "num_nulls"},    {"lowValue", "min"},
        {"highValue", "max"},         {"avgColLen", "avg_col_len"}, {"maxColLen", "max_col_len"},
        {"numTrues", "num_trues"},    {"numFalses", "num_falses"}};
    Buf *out = &entry->database->statistics;
    if (pulled_is_view(entry) || !entry->text.length)
        return;
    buf_char(out, '\n');
    print_partitions(out, entry->quoted, entry->partition_names);
    VEC_FOREACH (size, entry->sizes)
        print_sizes(out, size->name, size->question);
    print_sizes(out, entry->quoted, entry->describe);
    VEC_FOREACH (column, entry->columns) {
        Property values[COUNT_OF(KEYS)];
        for (size_t i = 0; i < COUNT_OF(KEYS); i++)
            values[i] =
                (Property){str_from(KEYS[i][0]), described_value(column->question, KEYS[i][1], 0)};
        print_statistics(out, entry->quoted, column->name, values, COUNT_OF(KEYS));
    }
}

/* Each file leaves the session in `default`, as it found it. */
void write_database(Arena *arena, PulledDatabase *database, PulledTable *entries, uint32_t count)
{
    const char *name = quoted_name(arena, database->name).data;
    Map views = {0};
    bool is_transactional = false;
    for (PulledTable *entry = entries; entry < entries + count; entry++) {
        entry->text = definition_of(arena, entry);
        is_transactional |= strcasestr(entry->text.data, "'transactional'='true'") != NULL;
        if (pulled_is_view(entry))
            map_put(arena, &views, entry->name, entry);
    }
    buf_format(&database->definitions, PULL_HEADER "%sCREATE DATABASE IF NOT EXISTS %s;\nUSE %s;\n",
               is_transactional
                   ? "SET hive.support.concurrency=true;\n"
                     "SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;\n"
                   : "",
               name, name);
    buf_format(&database->statistics, PULL_HEADER "USE %s;\n", name);
    for (uint32_t i = 0; i < count; i++) {
        if (!pulled_is_view(&entries[i]))
            print_definition(arena, &views, &entries[i]);
        print_details(&entries[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        print_definition(arena, &views, &entries[i]);
    buf_text(&database->definitions, "\nUSE default;\n");
    buf_text(&database->statistics, "\nUSE default;\n");
}
