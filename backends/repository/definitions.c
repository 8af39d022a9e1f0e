/* The catalog that all files share.
 *
 * First each file's DDL is replayed alone, on any thread. Then the files that alter or copy what
 * they do not define are replayed in the order of their paths, as migrations are. A definition is
 * filed in its own folder and in all above it, so a look-up climbs from the reader's folder and
 * takes the first that it meets. Where that folder has several that disagree, the table is open. */
#include <errno.h>

#include "backends/repository/parts.h"

#include "analyzer/types/type.h"

typedef struct Definition {
    DefinedKind kind;
    Str name;
    const void *value; /* a Table, Database or CatalogObject */
    const RepoFile *file;
    bool is_altered;
} Definition;

typedef struct RepoDefinitions {
    VEC(Definition *) all;
    HiveVersions version; /* that the file's DDL suits best */
    bool needs_others;
} RepoDefinitions;

/* What a folder knows of a name. */
typedef struct Slot {
    Definition *definition;
    bool is_direct, is_ambiguous;
} Slot;

typedef struct Replay {
    RepoFile *file;
    Arena *arena;
    RepoDefinitions found;
    Map created, altered; /* by full name; the second has only changes to others' columns */
    unsigned failures;
} Replay;

static bool agree(const Definition *a, const Definition *b)
{
    if (a->kind == DEFINED_MACRO)
        return table_columns_equal(((const CatalogObject *)a->value)->parameters,
                                   ((const CatalogObject *)b->value)->parameters);
    if (a->kind != DEFINED_TABLE)
        return true;
    const Table *x = a->value, *y = b->value;
    return x->open == y->open && table_columns_equal(x->columns, y->columns) &&
           table_columns_equal(x->partition_columns, y->partition_columns) &&
           str_equal(x->view_text, y->view_text);
}

static void file_definition(Arena *arena, Definition *definition)
{
    uint32_t hash = (uint32_t)str_hash(definition->name);
    for (RepoFolder *folder = definition->file->folder; folder; folder = folder->parent) {
        bool is_direct = folder == definition->file->folder;
        MapEntry *entry =
            map_insert(arena, &folder->definitions[definition->kind], definition->name, hash);
        Slot *slot = entry->value ? entry->value : (entry->value = ARENA_NEW(arena, Slot));
        if (!slot->definition || is_direct > slot->is_direct)
            *slot = (Slot){definition, is_direct, false};
        else if (is_direct == slot->is_direct && !slot->is_ambiguous)
            slot->is_ambiguous = !agree(slot->definition, definition);
    }
}

static const Slot *find_slot(const RepoFile *file, DefinedKind kind, Str name)
{
    uint32_t hash = (uint32_t)str_hash(name);
    for (const RepoFolder *folder = file->folder; folder; folder = folder->parent) {
        const MapEntry *entry = map_find(&folder->definitions[kind], name, hash);
        if (entry)
            return entry->value;
    }
    return NULL;
}

static const void *find_value(const RepoFile *file, DefinedKind kind, Str name)
{
    const Slot *slot = find_slot(file, kind, name);
    return slot && !slot->is_ambiguous ? slot->definition->value : NULL;
}

static const Table *find_table(void *data, Name full_name)
{
    RepoFile *file = data;
    file->is_affected |=
        map_find(&file->repository->changed_tables, name_str(full_name), full_name.hash) != NULL;
    return find_value(file, DEFINED_TABLE, name_str(full_name));
}

static const Database *find_database(void *file, Name name)
{
    return find_value(file, DEFINED_DATABASE, name_str(name));
}

static const CatalogObject *find_object(void *file, CatalogKind kind, Str name)
{
    if (kind != CATALOG_FUNCTION && kind != CATALOG_MACRO)
        return NULL;
    return find_value(file, kind == CATALOG_MACRO ? DEFINED_MACRO : DEFINED_FUNCTION, name);
}

CatalogResolver definitions_resolver(RepoFile *file)
{
    return (CatalogResolver){find_table, find_database, find_object, file};
}

static const AstQualifiedName *table_changed_by(const Ast *statement)
{
    const AstAlter *alter = AST_AS(AstAlter, statement);
    const AstDrop *drop = AST_AS(AstDrop, statement);
    if (alter || drop)
        return (alter ? alter->object : drop->object) > OBJECT_MATERIALIZED_VIEW ? NULL
               : alter                                                           ? alter->name
                                                                                 : drop->name;
    if (AST_AS(AstCreateTable, statement))
        return AST_TO(AstCreateTable, statement)->name;
    return AST_AS(AstCreateView, statement) ? AST_TO(AstCreateView, statement)->name : NULL;
}

static Name full_name_of(Arena *arena, const Ctx *cx, const AstQualifiedName *name)
{
    return table_full_name(arena,
                           name->database ? name->database->name : cx->catalog->current_database,
                           name->name->name);
}

/* Daily jobs add and drop partitions, which no reader depends on. */
static bool is_routine(const AstAlter *alter)
{
    AstKind action = alter->action->kind;
    return action != AST_UPDATE_STATISTICS &&
           (alter->partition || action == AST_ADD_PARTITIONS || action == AST_DROP_PARTITIONS ||
            action == AST_ALTER_SIMPLY || action == AST_COMPACT || action == AST_SET_LOCATION);
}

static bool changes_columns(const Ast *action)
{
    return action->kind == AST_ADD_COLUMNS || action->kind == AST_CHANGE_COLUMN ||
           action->kind == AST_DROP_COLUMN || action->kind == AST_SET_QUERY;
}

static void watch(void *data, Session *session, const Outcome *outcome)
{
    Replay *replay = data;
    replay->failures += !outcome->ok;
    const AstQualifiedName *name = table_changed_by(outcome->statement);
    if (!name || outcome->statement->kind == AST_DROP)
        return;
    Name full_name = full_name_of(replay->arena, &session->cx, name);
    const AstAlter *alter = AST_AS(AstAlter, outcome->statement);
    const AstCreateTable *create = AST_AS(AstCreateTable, outcome->statement);
    if (!alter) {
        map_put_name(replay->arena, &replay->created, full_name, replay);
        replay->found.needs_others |= create && create->like;
    } else if (!map_get_name(&replay->created, full_name) && !is_routine(alter)) {
        replay->found.needs_others = true;
        if (changes_columns(alter->action))
            map_put_name(replay->arena, &replay->altered, full_name, replay);
    }
}

/* No later session may take itself for the one that is allowed to change it in place. */
static void freeze(Table *table)
{
    table->writer = NULL;
    VEC_FOREACH (entry, table->partitions.own.entries)
        if (entry->value)
            ((Partition *)entry->value)->writer = NULL;
}

static void harvest(Replay *replay, DefinedKind kind, const Overlay *overlay)
{
    VEC_FOREACH (entry, overlay->own.entries) {
        if (!entry->value)
            continue;
        if (kind == DEFINED_TABLE) {
            Table *table = entry->value;
            freeze(table);
            if (table->undefined || name_has_placeholder(table->name))
                continue;
        }
        Definition *definition = ARENA_NEW(replay->arena, Definition);
        *definition = (Definition){kind, entry->key, entry->value, replay->file, false};
        vec_push(replay->arena, &replay->found.all, definition);
    }
}

typedef struct Replaying {
    Replay replay;
    Str text;
    bool sees_others;
    Session session;
} Replaying;

static void run_and_harvest(void *data)
{
    Replaying *replaying = data;
    Replay *replay = &replaying->replay;
    Session *session = &replaying->session;
    SessionConfig config = {.mode = SESSION_DEFINE, .listen = watch, .data = replay};
    if (!repository_open_session(replay->file, replay->found.version, &config, session))
        return;
    Catalog *catalog = session->cx.catalog;
    catalog->presumes = true;
    if (!replaying->sees_others)
        catalog->resolver = (CatalogResolver){0};
    session->cx.script_arena = replay->arena;
    session_run_text(session, replay->file->path, replaying->text);
    if (session->had_trouble)
        replay->file->error = ENOMEM;
    harvest(replay, DEFINED_TABLE, &catalog->tables);
    harvest(replay, DEFINED_DATABASE, &catalog->databases);
    harvest(replay, DEFINED_FUNCTION, &catalog->objects[CATALOG_FUNCTION]);
    harvest(replay, DEFINED_MACRO, &catalog->objects[CATALOG_MACRO]);
}

/* What the session defines goes straight into the arena, and so outlives the session. */
static Replay replay_file(RepoFile *file, Str text, HiveVersions version, Arena *arena,
                          bool sees_others)
{
    Replaying replaying = {.replay = {.file = file, .arena = arena, .found.version = version},
                           .text = text,
                           .sees_others = sees_others};
    session_use_and_close(&replaying.session, arena->guard, run_and_harvest, &replaying);
    return replaying.replay;
}

static bool may_define(Str text)
{
    for (size_t at = 0; at + 5 < text.length; at++) {
        char c = ascii_lower(text.data[at]);
        if ((c == 'c' || c == 'a') &&
            str_starts_with_nocase(str_slice(text, at, text.length),
                                   c == 'c' ? STR("create") : STR("alter")))
            return true;
    }
    return false;
}

void define_from(RepoFile *file, RepoWorker *worker)
{
    if (!may_define(file->text) || repository_dialect(file, &worker->scratch))
        return;
    Replay best = {.failures = UINT32_MAX};
    for (HiveVersions version = 0;
         best.failures && (version = repository_next_version(file, version));) {
        Replay replay = replay_file(file, file->text, version, &worker->lasting, false);
        best = replay.failures < best.failures ? replay : best;
    }
    file->definitions = arena_copy(&worker->lasting, &best.found, sizeof best.found);
}

static void replay_with_others(Repository *r, RepoFile *file, Map *altered)
{
    bool was_affected = file->is_affected;
    Replay replay = replay_file(file, file->text, file->definitions->version, r->arena, true);
    file->is_affected = was_affected;
    Map own = {0};
    VEC_FOREACH (definition, file->definitions->all)
        if ((*definition)->kind == DEFINED_TABLE)
            map_put(r->arena, &own, (*definition)->name, *definition);

    VEC_FOREACH (item, replay.found.all) {
        Definition *found = *item, *known = map_get(&own, found->name);
        if (found->kind != DEFINED_TABLE)
            continue;
        const Slot *slot = known ? NULL : find_slot(file, DEFINED_TABLE, found->name);
        if (known || slot) {
            known = known ? known : slot->definition;
            known->value = found->value;
            known->is_altered |= slot != NULL;
        } else {
            file_definition(r->arena, found);
        }
    }
    VEC_FOREACH (entry, replay.altered.entries)
        map_put(r->arena, altered, entry->key, file);
}

void define_together(Repository *r)
{
    VEC_FOREACH (file, r->files)
        for (uint32_t i = 0; (*file)->definitions && i < (*file)->definitions->all.count; i++)
            file_definition(r->arena, (*file)->definitions->all.items[i]);

    Map altered = {0};
    VEC_FOREACH (file, r->files)
        if ((*file)->definitions && (*file)->definitions->needs_others)
            replay_with_others(r, *file, &altered);

    /* A migration reached only the nearest definition, but may have been meant for any. */
    VEC_FOREACH (file, r->files) {
        for (uint32_t i = 0; (*file)->definitions && i < (*file)->definitions->all.count; i++) {
            Definition *definition = (*file)->definitions->all.items[i];
            if (definition->kind == DEFINED_TABLE && !definition->is_altered &&
                map_get(&altered, definition->name))
                ((Table *)definition->value)->open = true;
        }
    }
}

typedef struct Naming {
    Arena *arena;
    Map *names;
} Naming;

static void note_name(void *data, Session *session, const Outcome *outcome)
{
    const Naming *naming = data;
    const AstQualifiedName *name = table_changed_by(outcome->statement);
    const AstAlter *alter = AST_AS(AstAlter, outcome->statement);
    if (name && !(alter && is_routine(alter)))
        map_put_name(naming->arena, naming->names, full_name_of(naming->arena, &session->cx, name),
                     naming->names);
}

void define_names_in(RepoFile *file, Str text, Map *names)
{
    Naming naming = {file->repository->arena, names};
    RepoFile copy = *file;
    copy.text = text;
    for (HiveVersions version = HIVE_DEFAULT; version; version >>= 1)
        repository_run(
            &copy, version,
            &(SessionConfig){.mode = SESSION_DEFINE, .listen = note_name, .data = &naming});
}
