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

static void note_change(Repository *r, const char *path, const char *base, bool existed)
{
    Str real = str_format(r->arena, "%s%s", r->root.data, path);
    RepoFile *file = map_get(&r->files_by_path, real);
    if (str_ends_with(real, STR("/" CONFIG_NAME)))
        VEC_FOREACH (other, r->files)
            (*other)->is_affected = true;
    if (!file_kind(path) && !file)
        return;

    /* A file that is gone is read as its neighbours are. */
    RepoFile former = file ? *file : *r->files.items[0];
    former.path = path;
    Str text;
    if (file) {
        file->is_affected = true;
        if (file_read(r->arena, real.data, &text) == 0)
            define_names_in(file, text, &r->changed_tables);
    }
    text = existed ? GIT(r, "cat-file", "blob", str_format(r->arena, "%s:./%s", base, path).data)
                   : (Str){0};
    if (text.data)
        define_names_in(&former, text, &r->changed_tables);
}

void find_changes(Repository *r)
{
    const char *revision = r->options.changed_since;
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
        return;
    }
    if (!r->files.count)
        return;
    for (const char *status = changed.data; status < changed.data + changed.length;) {
        const char *path = status + strlen(status) + 1;
        note_change(r, path, base.data, status[0] != 'A');
        status = path + strlen(path) + 1;
    }
    for (const char *path = untracked.data; path < untracked.data + untracked.length;
         path += strlen(path) + 1)
        note_change(r, path, base.data, false);
}
