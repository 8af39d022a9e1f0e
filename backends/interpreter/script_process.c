/* The arguments, the environment and the folder of a script, and waiting for it. */
#include "backends/interpreter/script_process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analyzer/catalog/settings.h"
#include "backends/storage/warehouse.h"

typedef VEC(char *) Words;

/* Spaces separate words, and so does the start or the end of a quoted part. */
static Words split_command(Arena *arena, Str command)
{
    Words words = {0};
    char quote = '\0';
    for (size_t start = 0, i = 0; i <= command.length; i++) {
        char c = (char)(i < command.length ? command.data[i] : '\0');
        bool is_quote = (c == '\'' || c == '"') && (!quote || c == quote);
        if (i < command.length && !is_quote && (c != ' ' || quote))
            continue;
        if (i > start)
            vec_push(arena, &words, (char *)str_copy(arena, str_slice(command, start, i)).data);
        quote = (char)(!is_quote ? quote : quote ? '\0' : c);
        start = i + 1;
    }
    return words;
}

/* Copies them into a folder, which it returns; NULL if there are none or after a report. */
static const char *bring_added_files(Ctx *cx, const Warehouse *warehouse,
                                     const ScriptProcess *process)
{
    const char *folder = NULL;
    OverlayEntries resources = overlay_list(cx->arena, &cx->catalog->objects[CATALOG_RESOURCE]);
    VEC_FOREACH (entry, resources) {
        if (!str_equal(((const CatalogObject *)entry->value)->text, STR("FILE")))
            continue;
        if (!folder)
            mkdir(folder = path_join(cx->arena, process->folder, "files"), 0777);
        bool is_remote =
            strstr(entry->key.data, "://") && !str_starts_with(entry->key, STR("file:"));
        const char *from = (is_remote ? warehouse_cluster_path
                                      : warehouse_local_path)(warehouse, cx->arena, entry->key);
        const char *to = path_join(cx->arena, folder, path_base(from));
        int error = disk_exists(to) ? 0 : disk_copy_tree(cx->arena, from, to, (CopyOptions){0});
        if (!error && chmod(to, 0755) != 0)
            error = errno;
        if (error) {
            diag_report(cx, DIAG_FILE_ERROR, process->span, "cannot read the added file `%s`: %s",
                        from, strerror(error));
            return NULL;
        }
    }
    return folder;
}

static Words environment_for(Ctx *cx)
{
    Words variables = {0};
    OverlayEntries settings = settings_list(cx, false);
    VEC_FOREACH (setting, settings) {
        char *variable =
            (char *)str_format(cx->arena, "%s=%s", setting->key.data, (const char *)setting->value)
                .data;
        for (size_t i = 0; i < setting->key.length; i++)
            variable[i] = (char)(isalnum((unsigned char)variable[i]) ? variable[i] : '_');
        vec_push(cx->arena, &variables, variable);
    }
    for (char **inherited = environ; *inherited; inherited++)
        vec_push(cx->arena, &variables, *inherited);
    vec_push(cx->arena, &variables, NULL);
    return variables;
}

static int start(const ScriptProcess *process, const char *folder, Words words, Words variables,
                 pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, process->input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, process->output, O_WRONLY | O_CREAT,
                                     0666);
    if (folder)
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    int error =
        posix_spawnp(child, words.items[0], &actions, &attributes, words.items, variables.items);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static int wait_for(pid_t child, const atomic_int *cancelled)
{
    enum { LONGEST_NAP_MS = 50 };
    int status = 0;
    for (int nap = 1; waitpid(child, &status, WNOHANG) == 0; nap += nap < LONGEST_NAP_MS) {
        if (cancelled && *cancelled)
            kill(child, SIGKILL);
        poll(NULL, 0, nap);
    }
    return status;
}

bool script_process_run(Ctx *cx, const Interpretation *how, const ScriptProcess *process)
{
    Words words = split_command(cx->arena, process->command);
    const char *folder = bring_added_files(cx, how->warehouse, process);
    if (diag_first_error(cx, 0))
        return false;
    if (!words.count)
        vec_push(cx->arena, &words, "");
    /* The program is one of the added files, or else found from hqlc's own working folder. */
    const char *added = folder ? path_join(cx->arena, folder, words.items[0]) : "";
    if (disk_exists(added))
        words.items[0] = (char *)added;
    else if (strchr(words.items[0], '/'))
        words.items[0] =
            (char *)warehouse_local_path(how->warehouse, cx->arena, str_from(words.items[0]));
    vec_push(cx->arena, &words, NULL);
    pid_t child;
    int error = start(process, folder, words, environment_for(cx), &child);
    int status = error ? 0 : wait_for(child, how->cancelled);
    if (how->cancelled && *how->cancelled)
        return false;
    if (error)
        diag_report(cx, DIAG_SCRIPT_NOT_STARTED, process->span, "cannot start `%s`: %s",
                    words.items[0], strerror(error));
    else if (status)
        diag_report(cx, DIAG_SCRIPT_FAILED, process->span, "`%.*s` ended with %s %d",
                    STR_ARG(process->command), WIFEXITED(status) ? "status" : "signal",
                    WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
    return !error && !status;
}
