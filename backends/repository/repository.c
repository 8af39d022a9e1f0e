/* Opens a repository: finds the files, reads them on all threads, and gathers what they define. */
#include "backends/repository/repository.h"

#include <errno.h>

#include "ast/base/file.h"
#include "ast/base/workers.h"
#include "backends/report/finding.h"
#include "backends/repository/parts.h"
#include "backends/session/encoding.h"
#include "grammar/dialect.h"

void repository_problem(Repository *repository, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(repository->arena, format, arguments);
    va_end(arguments);
    buf_text(&repository->problems, "hqlc: ");
    terminal_write(&repository->problems, message, false);
    buf_char(&repository->problems, '\n');
}

typedef struct Round {
    Repository *repository;
    RepoTask *task;
    void *data;
} Round;

typedef struct Call {
    const Round *round;
    size_t index;
    RepoWorker *worker;
} Call;

static void call_task(void *data)
{
    const Call *call = data;
    const Round *round = call->round;
    round->task(round->data, round->repository->files.items[call->index], call->index,
                call->worker);
}

static void run_task(void *data, size_t index, unsigned worker_number)
{
    const Round *round = data;
    RepoWorker *worker = &round->repository->workers[worker_number];
    worker->guard = (Guard){0};
    RepoFile *file = round->repository->files.items[index];
    file->worker_guard = &worker->guard;
    if (guard_run(&worker->guard, call_task, &(Call){round, index, worker}) != GUARD_OK)
        file->error = ENOMEM;
    file->worker_guard = NULL;
    arena_reset(&worker->scratch);
}

void repository_each(Repository *repository, RepoTask *task, void *data)
{
    workers_run(repository->worker_count, repository->files.count, run_task,
                &(Round){repository, task, data});
    VEC_FOREACH (item, repository->files) {
        RepoFile *file = *item;
        if (file->error == ENOMEM || (file->error && file->is_selected))
            repository_problem(repository, "%s: %s", file->path, strerror(file->error));
        file->error = 0;
    }
}

bool repository_may_be_foreign(const RepoFile *file)
{
    Str extension = str_from(strrchr(file->path, '.'));
    bool is_generic =
        str_equal_nocase(extension, STR(".sql")) || str_equal_nocase(extension, STR(".ddl"));
    return is_generic && !file->setup->is_all_hive;
}

const char *repository_dialect(RepoFile *file, Arena *scratch)
{
    if (file->start && file->start->engine && !file->setup->is_all_hive)
        return file->start->engine;
    if (!file->knows_dialect && repository_may_be_foreign(file))
        file->dialect = dialect_of(scratch, file->text, file->relative);
    file->knows_dialect = true;
    return file->dialect;
}

typedef struct Probe {
    Ctx cx;
    const RepoFile *file;
    ScriptUnits calls;
    bool has_units;
} Probe;

static void probe_units(void *data)
{
    Probe *probe = data;
    SourceId source = source_add_file(&probe->cx.sources, probe->file->path, probe->file->text);
    probe->has_units = script_units(&probe->cx, source, probe->file->kind,
                                    &(TemplateOptions){.calls = &probe->calls})
                           .count;
}

static bool holds_hql(RepoFile *file, Arena *lasting)
{
    if (file->kind == FILE_SQL || file->kind == FILE_OTHER)
        return true;
    Probe probe = {.file = file,
                   .has_units = true}; /* if it fails, checking the file will say why */
    ctx_init(&probe.cx, HIVE_DEFAULT);
    guard_run(&probe.cx.guard, probe_units, &probe);
    VEC_FOREACH (call, probe.calls)
        keep_call(file, call, lasting);
    ctx_release(&probe.cx);
    return probe.has_units;
}

static void load(void *data, RepoFile *file, size_t index, RepoWorker *worker)
{
    (void)data;
    (void)index;
    if (file->has_text_of_revision && !file->text.data)
        return;
    if (file->real && !file->has_text_of_revision)
        file->error = file_read(&worker->scratch, file->real, &file->text);
    if (!file->error && file->setup->encoding) {
        file->text = encoding_convert(&worker->scratch, file->text, file->setup->encoding, "UTF-8");
        file->error = file->text.data ? 0 : EFBIG;
    }
    Str text = !file->error && holds_hql(file, &worker->lasting) ? file->text : (Str){0};
    file->text = (Str){0};
    file->text = str_copy(&worker->lasting, text);
    if (file->text.data)
        define_from(file, worker);
}

bool repository_open(Repository *r)
{
    discover_files(r);
    if (r->options.at_revision && !r->problems.length)
        go_back_to_revision(r);
    sort_files(r);
    VEC_FOREACH (file, r->files) {
        RepoSetup *setup = (*file)->setup = setup_for(r, *file);
        if ((*file)->is_selected && !r->problems.length)
            buf_str(&r->problems, setup->trouble);
    }
    if (r->problems.length)
        return false;

    unsigned wanted = r->options.jobs ? r->options.jobs : workers_available();
    unsigned count = wanted < r->files.count ? wanted : r->files.count + !r->files.count;
    r->workers = ARENA_ARRAY(r->arena, RepoWorker, count);
    for (RepoWorker *worker = r->workers; r->worker_count < count; worker++, r->worker_count++) {
        arena_init(&worker->lasting, &worker->guard);
        arena_init(&worker->scratch, &worker->guard);
    }
    if (r->options.changed_since)
        find_changes(r);
    if (r->problems.length)
        return false;
    repository_each(r, load, NULL);
    define_together(r);
    follow_calls(r);

    bool has_found = r->names_files || r->options.at_revision || r->problems.length;
    VEC_FOREACH (file, r->files)
        has_found |= (*file)->is_selected && (*file)->text.data;
    if (!has_found)
        repository_problem(
            r,
            "found no file with HiveQL; they end in .hql, .sql, .q, .ddl or .hive, or are shell, "
            "Python or Azkaban files that call Hive");
    return has_found;
}

static void close_repository(void *data)
{
    const Repository *repository = data;
    VEC_FOREACH (setup, repository->setups)
        for (size_t i = 0; i < COUNT_OF((*setup)->by_version); i++)
            if ((*setup)->by_version[i])
                driver_close((*setup)->by_version[i]);
    for (unsigned i = 0; i < repository->worker_count; i++) {
        arena_release(&repository->workers[i].lasting);
        arena_release(&repository->workers[i].scratch);
    }
}

Repository *repository_new(Arena *arena, RepositoryOptions options)
{
    Repository *repository = ARENA_NEW(arena, Repository);
    *repository = (Repository){.arena = arena, .options = options, .problems = buf_new(arena)};
    arena_defer(arena, close_repository, repository);
    return repository;
}

HiveVersions repository_next_version(const RepoFile *file, HiveVersions tried)
{
    if (file->setup->stated_version)
        return tried ? 0 : file->setup->stated_version;
    return tried ? tried >> 1 : HIVE_DEFAULT;
}

bool repository_open_session(RepoFile *file, HiveVersions version, const SessionConfig *config,
                             Session *session)
{
    SessionConfig own = *config;
    own.confined_to = file->repository->root.data;
    own.guesses_variables = true;
    own.start = file->start;
    own.encoding = file->setup->encoding;
    if (!session_open(session, version, &file->setup->by_version[__builtin_ctz(version)]->first,
                      &own)) {
        file->error = ENOMEM;
        return false;
    }
    session->cx.catalog->presumes = false;
    session->cx.catalog->resolver = definitions_resolver(file);
    return true;
}

typedef struct FileRun {
    RepoFile *file;
    HiveVersions version;
    const SessionConfig *config;
    Session session;
} FileRun;

static void run_file(void *data)
{
    FileRun *run = data;
    RepoFile *file = run->file;
    if (repository_open_session(file, run->version, run->config, &run->session))
        session_run_text(&run->session, file->path, file->text);
    if (run->session.had_trouble)
        file->error = ENOMEM;
}

void repository_run(RepoFile *file, HiveVersions version, const SessionConfig *config)
{
    FileRun run = {file, version, .config = config};
    Guard *outer = file->worker_guard ? file->worker_guard : file->repository->arena->guard;
    session_use_and_close(&run.session, outer, run_file, &run);
}
