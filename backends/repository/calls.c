/* Follows `hive -f FILE` from host files to the scripts that they run, which then start with the
 * caller's database and settings. A script that only other engines' clients run is theirs. */
#include "backends/repository/parts.h"

typedef struct Linker {
    Repository *repository;
    Map scripts;   /* by each ending of their paths; the linker itself where several share one */
    Map databases; /* that hold a table */
} Linker;

static const char *past_folder(const char *path)
{
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : NULL;
}

static void index_repository(Linker *linker)
{
    Arena *arena = linker->repository->arena;
    const RepoFolder *top = NULL;
    VEC_FOREACH (item, linker->repository->files) {
        RepoFile *file = *item;
        if (file->kind != FILE_SQL || !file->text.data)
            continue;
        for (const char *end = file->relative; end; end = past_folder(end))
            map_put(arena, &linker->scripts, str_from(end),
                    map_get(&linker->scripts, str_from(end)) ? (void *)linker : file);
        for (const RepoFolder *folder = file->folder; folder; folder = folder->parent)
            top = folder;
    }
    if (!top)
        return;
    VEC_FOREACH (entry, top->definitions[DEFINED_TABLE].entries) {
        const char *dot = memchr(entry->key.data, '.', entry->key.length);
        map_put(arena, &linker->databases, (Str){entry->key.data, (size_t)(dot - entry->key.data)},
                linker);
    }
}

/* Scripts are deployed elsewhere, so the longest ending of the path counts: first beside the
 * caller, then anywhere. */
static RepoFile *find_script(Linker *linker, const RepoFile *caller, const char *path)
{
    const char *slash = strrchr(caller->relative, '/');
    Str folder = {caller->relative, slash ? (size_t)(slash + 1 - caller->relative) : 0};
    for (const char *end = path; end; end = past_folder(end)) {
        void *found = map_get(&linker->scripts, str_format(linker->repository->arena, "%.*s%s",
                                                           STR_ARG(folder), end));
        if (!found)
            found = map_get(&linker->scripts, str_from(end));
        if (found)
            return found == linker ? NULL : found;
    }
    return NULL;
}

static void add_caller(Linker *linker, RepoFile *script, const ScriptUnit *call)
{
    Arena *arena = linker->repository->arena;
    Str database = call->database.length ? str_lower(arena, call->database) : STR("");
    /* DDL that names no database was filed under `default`, and must stay in reach. */
    if (!map_get(&linker->databases, database))
        database = STR("");
    ScriptUnit *start = script->start;
    if (start && call->engine)
        return;
    if (!start || start->engine) {
        start = script->start = ARENA_NEW(arena, ScriptUnit);
        *start = (ScriptUnit){.database = database, .engine = call->engine};
    }
    if (!str_equal(start->database, database))
        start->database = STR("");
    VEC_FOREACH (assignment, call->hiveconf)
        vec_push(arena, &start->hiveconf, *assignment);
}

void follow_calls(Repository *repository)
{
    Linker linker = {.repository = repository};
    VEC_FOREACH (file, repository->files) {
        if ((*file)->calls.count && !linker.scripts.entries.count)
            index_repository(&linker);
        VEC_FOREACH (call, (*file)->calls) {
            RepoFile *script = find_script(&linker, *file, call->file.data);
            if (script)
                add_caller(&linker, script, call);
        }
    }
}

void keep_call(RepoFile *file, const ScriptUnit *call, Arena *arena)
{
    ScriptUnit kept = {.file = str_copy(arena, call->file),
                       .engine = call->engine,
                       .database = str_copy(arena, call->database)};
    VEC_FOREACH (assignment, call->hiveconf)
        vec_push(arena, &kept.hiveconf, str_copy(arena, *assignment));
    vec_push(arena, &file->calls, kept);
}
