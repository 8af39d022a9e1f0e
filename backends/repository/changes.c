/* Asks git what differs from a revision. */
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ast/base/file.h"
#include "backends/repository/parts.h"

/* What git prints, or absent if it fails. It writes its own complaints to standard error. */
static Str run_git(Repository *r, const char *const *arguments)
{
    const char *argv[16] = {"git", "-C", r->root.data};
    for (size_t i = 0; arguments[i]; i++)
        argv[3 + i] = arguments[i];
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (Str){0};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child;
    int error = posix_spawnp(&child, "git", &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    Str output = {0};
    int read_error = error ? 0 : file_read_descriptor(r->arena, ends[0], &output), status = -1;
    close(ends[0]);
    if (error)
        repository_problem(r, "cannot start git: %s", strerror(error));
    else
        waitpid(child, &status, 0);
    return status == 0 && !read_error ? output : (Str){0};
}

#define GIT(r, ...) run_git(r, (const char *const[]){__VA_ARGS__, NULL})

typedef struct Change {
    const char *path; /* from the root */
    Str real;
    Str old_text; /* absent if it is new, or is no script */
} Change;
typedef VEC(Change) Changes;

static void add_change(Repository *r, Changes *changes, const char *path, const char *base)
{
    Change change = {path, str_format(r->arena, "%s%s", r->root.data, path), {0}};
    if (base && (file_kind(path) || map_get(&r->files_by_path, change.real))) {
        change.old_text =
            GIT(r, "cat-file", "blob", str_format(r->arena, "%s:./%s", base, path).data);
        if (!change.old_text.data)
            repository_problem(r, "%s: git cannot give its earlier text", path);
    }
    vec_push(r->arena, changes, change);
}

/* Between the working tree and the commit where it parted from the revision. */
static Changes list_changes(Repository *r, const char *revision)
{
    Changes changes = {0};
    Str base = GIT(r, "merge-base", "--end-of-options", revision, "HEAD"), changed = {0},
        untracked = {0};
    if (base.data) {
        base = str_copy(r->arena, str_trim(base));
        changed =
            GIT(r, "diff", "--name-status", "--no-renames", "--relative", "-z", base.data, "--");
        untracked = GIT(r, "ls-files", "--others", "--exclude-standard", "-z");
    }
    if (!changed.data || !untracked.data) {
        repository_problem(
            r, "cannot find what changed since `%s`; a shallow clone must have fetched it",
            revision);
        return changes;
    }
    for (const char *status = changed.data; status < changed.data + changed.length;) {
        const char *path = status + strlen(status) + 1;
        add_change(r, &changes, path, status[0] == 'A' ? NULL : base.data);
        status = path + strlen(path) + 1;
    }
    for (const char *path = untracked.data; path < untracked.data + untracked.length;
         path += strlen(path) + 1)
        add_change(r, &changes, path, NULL);
    return changes;
}

static void note_change(Repository *r, const Change *change)
{
    RepoFile *file = map_get(&r->files_by_path, change->real);
    if (str_ends_with(change->real, STR("/" CONFIG_NAME)))
        VEC_FOREACH (other, r->files)
            (*other)->is_affected = true;
    Str text;
    if (file) {
        file->is_affected = true;
        if (file_read(r->arena, change->real.data, &text) == 0)
            define_names_in(file, text, &r->changed_tables);
    }
    if (!change->old_text.data || !r->files.count)
        return;
    /* A file that is gone is read as another is. */
    RepoFile former = file ? *file : *r->files.items[0];
    former.path = change->path;
    define_names_in(&former, change->old_text, &r->changed_tables);
}

void find_changes(Repository *r)
{
    Changes changes = list_changes(r, r->options.changed_since);
    VEC_FOREACH (change, changes)
        note_change(r, change);
}

void go_back_to_revision(Repository *r)
{
    Changes changes = list_changes(r, r->options.at_revision);
    VEC_FOREACH (change, changes) {
        RepoFile *file = map_get(&r->files_by_path, change->real);
        if (!file && change->old_text.data && access(change->real.data, F_OK) != 0)
            file = discover_former_file(r, change->real);
        if (file) {
            file->text = change->old_text;
            file->has_text_of_revision = true;
        }
    }
}
