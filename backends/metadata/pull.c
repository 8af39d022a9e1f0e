/* Five rounds of questions at most, each built from the answers before: the databases; their
 * tables; each table's definition and description; its partitions and columns; its partitions'
 * sizes. */
#include "backends/metadata/pull.h"

#include <fnmatch.h>

#include "analyzer/types/type.h"
#include "backends/metadata/statistics_text.h"

typedef struct Subject {
    PulledDatabase *database;
    StrVec patterns;
    Question *tables;
} Subject;

typedef struct Detail {
    Str name; /* of a column or a partition */
    Question *question;
} Detail;

typedef struct Entry {
    PulledDatabase *database;
    Str name, quoted, text;
    Question *create, *describe, *partitions;
    VEC(Detail) columns, sizes;
    StrVec partition_names;
    bool is_written;
} Entry;

typedef struct Pull {
    Client *client;
    Arena *arena;
    PullRequest request;
    Pulled *pulled;
    Map subjects; /* by database */
    VEC(Entry) entries;
    Questions round;
} Pull;

static Question *ask(Pull *pull, Str database, Str statement)
{
    Question *question = ARENA_NEW(pull->arena, Question);
    *question = (Question){database, .statement = statement};
    vec_push(pull->arena, &pull->round, question);
    return question;
}

static bool end_round(Pull *pull)
{
    Questions round = pull->round;
    pull->round = (Questions){0};
    if (!client_ask(pull->client, round))
        return false;
    VEC_FOREACH (question, round)
        if ((*question)->failure.data)
            vec_push(pull->arena, &pull->pulled->failures, *question);
    return true;
}

static StrVec first_cells(Pull *pull, const Question *question)
{
    StrVec cells = {0};
    VEC_FOREACH (row, question->rows)
        if (str_trim(row->items[0]).length)
            vec_push(pull->arena, &cells, str_copy(pull->arena, str_trim(row->items[0])));
    return cells;
}

static void add_subject(Pull *pull, Str text)
{
    const char *lower = str_lower(pull->arena, text).data, *dot = strchr(lower, '.');
    Str name = {lower, strcspn(lower, ".")};
    Subject *subject = map_get(&pull->subjects, name);
    if (!subject) {
        subject = ARENA_NEW(pull->arena, Subject);
        subject->database = ARENA_NEW(pull->arena, PulledDatabase);
        *subject->database = (PulledDatabase){name, buf_new(pull->arena), buf_new(pull->arena), 0};
        subject->tables = ask(pull, name, STR("SHOW TABLES"));
        map_put(pull->arena, &pull->subjects, name, subject);
    }
    vec_push(pull->arena, &subject->patterns, dot ? str_from(dot + 1) : STR("*"));
}

static bool find_databases(Pull *pull)
{
    VEC_FOREACH (subject, pull->request.subjects)
        add_subject(pull, *subject);
    if (pull->request.subjects.count)
        return true;
    const Question *question = ask(pull, (Str){0}, STR("SHOW DATABASES"));
    if (!end_round(pull))
        return false;
    StrVec names = first_cells(pull, question);
    VEC_FOREACH (name, names)
        if (!str_equal(*name, STR("sys")) && !str_equal(*name, STR("information_schema")))
            add_subject(pull, *name);
    return true;
}

static void ask_for_tables(Pull *pull, const Subject *subject)
{
    Arena *arena = pull->arena;
    PulledDatabase *database = subject->database;
    StrVec names = first_cells(pull, subject->tables);
    if (!subject->tables->failure.data)
        vec_push(arena, &pull->pulled->databases, database);
    VEC_FOREACH (name, names) {
        bool is_wanted = false;
        VEC_FOREACH (pattern, subject->patterns)
            is_wanted |= fnmatch(pattern->data, name->data, 0) == 0;
        if (!is_wanted)
            continue;
        Entry entry = {database, *name, .quoted = quoted_name(arena, *name)};
        entry.create =
            ask(pull, database->name, str_format(arena, "SHOW CREATE TABLE %s", entry.quoted.data));
        entry.create->is_text = true;
        entry.describe = ask(pull, database->name,
                             str_format(arena, "DESCRIBE FORMATTED %s", entry.quoted.data));
        vec_push(arena, &pull->entries, entry);
    }
}

/* The cell after the key, in the first row that has it; or the one beneath it, as Hive 2 lays out
 * a column's statistics. */
static Str value_of(const Question *question, const char *key, uint32_t key_column)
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

static bool has_section(const Question *question, const char *title)
{
    VEC_FOREACH (row, question->rows)
        if (str_equal(row->items[0], str_from(title)))
            return true;
    return false;
}

static bool is_view(const Entry *entry)
{
    return str_ends_with(value_of(entry->describe, "Table Type:", 0), STR("VIEW"));
}

static void ask_for_details(Pull *pull, Entry *entry)
{
    Arena *arena = pull->arena;
    Str database = entry->database->name;
    /* A client that goes on after an error leaves an answer that is none. */
    Question *create = entry->create;
    if (!create->failure.data &&
        (!create->rows.count ||
         !str_starts_with_nocase(str_trim(create->rows.items[0].items[0]), STR("CREATE ")))) {
        create->failure = STR("the client printed no definition");
        create->rows.count = 0;
        vec_push(arena, &pull->pulled->failures, create);
    }
    if (is_view(entry) || !create->rows.count)
        return;
    if (has_section(entry->describe, "# Partition Information")) {
        entry->partitions =
            ask(pull, database, str_format(arena, "SHOW PARTITIONS %s", entry->quoted.data));
        entry->partitions->is_text = true;
    }
    VEC_FOREACH (row, entry->describe->rows) {
        Str name = row->items[0];
        if (pull->request.skips_columns || str_ends_with(name, STR(" Information")))
            break;
        const Type *type = row->count > 1 && name.length ? type_parse(arena, row->items[1]) : NULL;
        if (type && type_is_primitive(type))
            vec_push(
                arena, &entry->columns,
                (Detail){name, ask(pull, database,
                                   str_format(arena, "DESCRIBE FORMATTED %s %s", entry->quoted.data,
                                              quoted_name(arena, name).data))});
    }
}

static void ask_for_sizes(Pull *pull, Entry *entry)
{
    if (entry->partitions)
        entry->partition_names = first_cells(pull, entry->partitions);
    uint32_t count = entry->partition_names.count, most = pull->request.measured_partitions;
    for (uint32_t i = count > most ? count - most : 0; i < count; i++) {
        Str target =
            str_format(pull->arena, "%s %s", entry->quoted.data,
                       partition_clause(pull->arena, entry->partition_names.items[i]).data);
        vec_push(
            pull->arena, &entry->sizes,
            (Detail){target, ask(pull, entry->database->name,
                                 str_format(pull->arena, "DESCRIBE FORMATTED %s", target.data))});
    }
}

/* Writing. */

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

static Str definition_of(Pull *pull, const Entry *entry)
{
    Buf text = buf_new(pull->arena);
    VEC_FOREACH (row, entry->create->rows) {
        Str line = row->items[0];
        while (line.length && line.data[line.length - 1] == ' ')
            line.length--;
        /* Hive 4 adds constraints so, but does not end the statement before. */
        if (!is_view(entry) && str_starts_with(line, STR("ALTER TABLE ")) &&
            !str_ends_with(str_trim(buf_view(&text)), STR(";")))
            buf_char(&text, ';');
        buf_format(&text, text.length ? "\n%.*s" : "%.*s", STR_ARG(line));
    }
    drop_time(&text);
    Str trimmed = str_trim(buf_view(&text));
    trimmed.length -= str_ends_with(trimmed, STR(";"));
    return is_view(entry) ? str_copy(pull->arena, trimmed) : without_secrets(pull->arena, trimmed);
}

/* SHOW CREATE TABLE leaves it out, and estimates use it. */
static void print_primary_key(Buf *out, const Entry *entry)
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
                quoted_name(out->arena, value_of(entry->describe, "Constraint Name:", 0)).data);
        buf_format(out, count > 1 ? ", %s" : "%s", quoted_name(out->arena, row->items[1]).data);
    }
    if (count)
        buf_text(out, ") DISABLE NOVALIDATE;\n");
}

/* A view comes after the views that it names, which Hive has put in backticks. */
static void print_definition(Pull *pull, const Map *views, Entry *entry)
{
    guard_check_depth(pull->arena->guard);
    if (entry->is_written || !entry->text.length)
        return;
    entry->is_written = true;
    for (const char *at = is_view(entry) ? entry->text.data : ""; (at = strstr(at, "`.`"));) {
        at += strlen("`.`");
        Entry *other = map_get(views, (Str){at, strcspn(at, "`")});
        if (other)
            print_definition(pull, views, other);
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
        Str value = value_of(description, values[i].key.data, 1);
        values[i].value = str_starts_with(value, STR("-")) ? (Str){0} : value;
    }
    Str bytes = value_of(description, "totalSize", 1);
    bool has_bytes = bytes.length && !str_equal(bytes, STR("0"));
    /* Files that nobody counted are not empty. */
    if (!has_bytes || !str_equal(values[0].value, STR("0")))
        print_statistics(out, target, (Str){0}, values, COUNT_OF(values));
    if (has_bytes && strspn(bytes.data, "0123456789") == bytes.length &&
        !memchr(target.data, '(', target.length))
        buf_format(out, "ALTER TABLE %.*s SET TBLPROPERTIES ('totalSize'='%.*s');\n",
                   STR_ARG(target), STR_ARG(bytes));
}

static void print_details(const Entry *entry)
{
    static const char *const KEYS[][2] = {
        {"numDVs", "distinct_count"}, {"numNulls", "num_nulls"},    {"lowValue", "min"},
        {"highValue", "max"},         {"avgColLen", "avg_col_len"}, {"maxColLen", "max_col_len"},
        {"numTrues", "num_trues"},    {"numFalses", "num_falses"}};
    Buf *out = &entry->database->statistics;
    if (is_view(entry) || !entry->text.length)
        return;
    buf_char(out, '\n');
    print_partitions(out, entry->quoted, entry->partition_names);
    VEC_FOREACH (size, entry->sizes)
        print_sizes(out, size->name, size->question);
    print_sizes(out, entry->quoted, entry->describe);
    VEC_FOREACH (column, entry->columns) {
        Property values[COUNT_OF(KEYS)];
        for (size_t i = 0; i < COUNT_OF(KEYS); i++)
            values[i] = (Property){str_from(KEYS[i][0]), value_of(column->question, KEYS[i][1], 0)};
        print_statistics(out, entry->quoted, column->name, values, COUNT_OF(KEYS));
    }
}

/* Its entries stand together. Each file leaves the session in `default`, as it found it. */
static void print_database(Pull *pull, PulledDatabase *database, Entry *entries, uint32_t count)
{
    const char *name = quoted_name(pull->arena, database->name).data;
    Map views = {0};
    bool is_transactional = false;
    for (Entry *entry = entries; entry < entries + count; entry++) {
        entry->text = definition_of(pull, entry);
        is_transactional |= strcasestr(entry->text.data, "'transactional'='true'") != NULL;
        if (is_view(entry))
            map_put(pull->arena, &views, entry->name, entry);
    }
    buf_format(&database->definitions, PULL_HEADER "%sCREATE DATABASE IF NOT EXISTS %s;\nUSE %s;\n",
               is_transactional
                   ? "SET hive.support.concurrency=true;\n"
                     "SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;\n"
                   : "",
               name, name);
    buf_format(&database->statistics, PULL_HEADER "USE %s;\n", name);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_view(&entries[i]))
            print_definition(pull, &views, &entries[i]);
        print_details(&entries[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        print_definition(pull, &views, &entries[i]);
    buf_text(&database->definitions, "\nUSE default;\n");
    buf_text(&database->statistics, "\nUSE default;\n");
}

bool catalog_pull(Client *client, PullRequest request, Pulled *pulled)
{
    Pull pull = {client, client->arena, request, .pulled = pulled};
    if (!find_databases(&pull) || !end_round(&pull))
        return false;
    VEC_FOREACH (entry, pull.subjects.entries)
        ask_for_tables(&pull, entry->value);
    if (!end_round(&pull))
        return false;
    VEC_FOREACH (entry, pull.entries)
        ask_for_details(&pull, entry);
    if (!end_round(&pull))
        return false;
    VEC_FOREACH (entry, pull.entries)
        ask_for_sizes(&pull, entry);
    if (!end_round(&pull))
        return false;
    uint32_t next = 0;
    VEC_FOREACH (database, pulled->databases) {
        uint32_t first = next;
        while (next < pull.entries.count && pull.entries.items[next].database == *database)
            next++;
        print_database(&pull, *database, next > first ? pull.entries.items + first : &(Entry){0},
                       next - first);
    }
    return true;
}
