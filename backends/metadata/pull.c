/* Five rounds of questions at most, each built from the answers before: the databases; their
 * tables; each table's definition and description; its partitions and columns; its partitions'
 * sizes. */
#include "backends/metadata/pull.h"

#include <fnmatch.h>

#include "analyzer/types/type.h"
#include "backends/metadata/pulled_table.h"
#include "backends/metadata/statistics_text.h"

typedef struct Subject {
    PulledDatabase *database;
    StrVec patterns;
    Question *tables;
} Subject;

typedef struct Pull {
    Client *client;
    Arena *arena;
    PullRequest request;
    Pulled *pulled;
    Map subjects; /* by database */
    VEC(PulledTable) entries;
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
        PulledTable entry = {database, *name, .quoted = quoted_name(arena, *name)};
        entry.create =
            ask(pull, database->name, str_format(arena, "SHOW CREATE TABLE %s", entry.quoted.data));
        entry.create->is_text = true;
        entry.describe = ask(pull, database->name,
                             str_format(arena, "DESCRIBE FORMATTED %s", entry.quoted.data));
        vec_push(arena, &pull->entries, entry);
    }
}

static bool has_section(const Question *question, const char *title)
{
    VEC_FOREACH (row, question->rows)
        if (str_equal(row->items[0], str_from(title)))
            return true;
    return false;
}

static void ask_for_details(Pull *pull, PulledTable *entry)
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
    if (pulled_is_view(entry) || !create->rows.count)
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

static void ask_for_sizes(Pull *pull, PulledTable *entry)
{
    if (entry->partitions)
        entry->partition_names = first_cells(pull, entry->partitions);
    uint32_t count = entry->partition_names.count, most = pull->request.measured_partitions;
    for (uint32_t i = count > most ? count - most : 0; i < count; i++) {
        if (!partition_can_be_named(entry->partition_names.items[i]))
            continue;
        Str target =
            str_format(pull->arena, "%s %s", entry->quoted.data,
                       partition_clause(pull->arena, entry->partition_names.items[i]).data);
        vec_push(
            pull->arena, &entry->sizes,
            (Detail){target, ask(pull, entry->database->name,
                                 str_format(pull->arena, "DESCRIBE FORMATTED %s", target.data))});
    }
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
        write_database(pull.arena, *database,
                       next > first ? pull.entries.items + first : &(PulledTable){0}, next - first);
    }
    return true;
}
