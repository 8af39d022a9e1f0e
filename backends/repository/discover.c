/* Finds the root of the repository and walks it. Hidden folders, what .gitignore and the excludes
 * name, and symbolic links are passed over. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ast/base/file.h"
#include "backends/repository/glob.h"
#include "backends/repository/parts.h"

/* With its final slash; absent above the top. */
static Str parent_of(Str path)
{
    const char *slash = path.length > 1 ? memrchr(path.data, '/', path.length - 1) : NULL;
    return slash ? str_slice(path, 0, (size_t)(slash + 1 - path.data)) : (Str){0};
}

static Str path_from(Str folder, Str path)
{
    return str_starts_with(path, folder) ? str_slice(path, folder.length, path.length) : path;
}

static const char *path_in(Repository *r, Str folder, const char *name)
{
    return str_format(r->arena, "%.*s%s", STR_ARG(folder), name).data;
}

static bool has(Repository *r, Str folder, const char *name)
{
    return access(path_in(r, folder, name), F_OK) == 0;
}

/* A folder's ends in a slash. Absent, with errno set, if there is no such path. */
static Str canonical(Repository *r, const char *path)
{
    char real[PATH_MAX];
    struct stat status;
    if (!realpath(path, real) || stat(real, &status) != 0)
        return (Str){0};
    return str_format(r->arena, "%s%s", real, S_ISDIR(status.st_mode) && real[1] ? "/" : "");
}

static bool is_folder(Str path)
{
    return str_ends_with(path, STR("/"));
}

/* The top, a home and /tmp hold many people's or projects' files. */
static bool could_be_project(Repository *r, Str folder)
{
    struct stat status;
    const char *home = getenv("HOME");
    return folder.length > 1 && stat(folder.data, &status) == 0 && !(status.st_mode & S_ISVTX) &&
           !(home && str_equal(canonical(r, home), folder));
}

/* Absent if nothing shows that the path is part of a larger whole. */
static Str find_root(Repository *r, Str path)
{
    Str configured = {0};
    for (Str folder = is_folder(path) ? path : parent_of(path); folder.data;
         folder = parent_of(folder)) {
        if (has(r, folder, ".git"))
            return str_copy(r->arena, folder);
        configured = has(r, folder, CONFIG_NAME) ? folder : configured;
    }
    if (configured.data)
        return str_copy(r->arena, configured);
    return str_starts_with(path, r->working_folder) && could_be_project(r, r->working_folder)
               ? r->working_folder
               : (Str){0};
}

static const Config *read_config(Repository *r, const char *path, Str folder)
{
    const char *problem;
    const Config *config = config_read(r->arena, path, folder, r->options.keys, &problem);
    if (!config)
        repository_problem(r, "%s", problem);
    return config;
}

static StrVec read_ignored(Repository *r, Str folder)
{
    StrVec patterns = {0};
    Str text;
    if (file_read(r->arena, path_in(r, folder, ".gitignore"), &text) != 0)
        return patterns;
    str_take_prefix(&text, STR("\xEF\xBB\xBF"));
    for (size_t at = 0, length; at < text.length; at += length + 1) {
        length = strcspn(text.data + at, "\n");
        Str line = {text.data + at, length};
        while (line.length && strchr(" \r", line.data[line.length - 1]) &&
               !str_ends_with(line, STR("\\ ")))
            line.length--;
        if (line.length && line.data[0] != '#')
            vec_push(r->arena, &patterns, line);
    }
    return patterns;
}

static RepoFolder *folder_at(Repository *r, Str path)
{
    RepoFolder *folder = path.data ? map_get(&r->folders, path) : NULL;
    if (folder || !path.data)
        return folder;
    folder = ARENA_NEW(r->arena, RepoFolder);
    folder->parent = folder_at(r, parent_of(path));
    folder->path = str_copy(r->arena, path);
    map_put(r->arena, &r->folders, folder->path, folder);
    if (r->root.data && path.length < r->root.length && str_starts_with(r->root, path))
        return folder; /* what lies above the root has no say */

    folder->ignored = read_ignored(r, path);
    if (r->named_config)
        folder->config = r->named_config;
    else if (has(r, path, CONFIG_NAME))
        folder->config = read_config(r, path_in(r, path_from(r->working_folder, path), CONFIG_NAME),
                                     folder->path);
    else if (folder->parent)
        folder->config = folder->parent->config;
    return folder;
}

/* The nearest .gitignore decides, and in it the last line that matches. */
static bool is_ignored(const RepoFolder *folder, Str path, bool is_a_folder)
{
    for (; folder; folder = folder->parent) {
        for (uint32_t i = folder->ignored.count; i-- > 0;) {
            Str pattern = folder->ignored.items[i];
            bool keeps = str_take_prefix(&pattern, STR("!"));
            if (glob_matches(pattern, path_from(folder->path, path), is_a_folder))
                return !keeps;
        }
    }
    return false;
}

static bool is_among(StrVec patterns, Str path, bool is_a_folder)
{
    VEC_FOREACH (pattern, patterns)
        if (is_a_folder ? glob_matches(*pattern, path, true) : glob_covers(*pattern, path))
            return true;
    return false;
}

static bool is_excluded(const Repository *r, const RepoFolder *folder, Str path, bool is_a_folder)
{
    const Config *config = folder->config;
    return is_among(r->options.excludes, path_from(r->working_folder, path), is_a_folder) ||
           (config && is_among(config->excludes, path_from(config->folder, path), is_a_folder));
}

static RepoFile *add_file(Repository *r, RepoFolder *folder, Str real, const char *shown)
{
    RepoFile *file = real.data ? map_get(&r->files_by_path, real) : NULL;
    if (file)
        return file;
    file = ARENA_NEW(r->arena, RepoFile);
    bool is_inside = real.data && r->root.data && str_starts_with(real, r->root);
    *file = (RepoFile){r,
                       shown,
                       real.data,
                       is_inside ? real.data + r->root.length : shown,
                       file_kind(shown),
                       .folder = folder};
    vec_push(r->arena, &r->files, file);
    if (real.data)
        map_put(r->arena, &r->files_by_path, real, file);
    return file;
}

static bool is_passed_over(const char *name)
{
    return name[0] == '.' || strcmp(name, "node_modules") == 0 ||
           strcmp(name, "site-packages") == 0;
}

typedef struct Entry {
    Str path;
    bool is_folder;
} Entry;
typedef VEC(Entry) Entries;

static void close_folder(void *stream)
{
    if (*(DIR **)stream)
        closedir(*(DIR **)stream);
    *(DIR **)stream = NULL;
}

static Entries list_folder(Repository *r, const RepoFolder *folder, Str shown, bool must_open)
{
    Entries entries = {0};
    DIR **stream = ARENA_NEW(r->arena, DIR *);
    arena_defer(r->arena, close_folder, stream);
    *stream = opendir(folder->path.data);
    if (!*stream && must_open)
        repository_problem(r, "%s: %s", shown.length ? shown.data : ".", strerror(errno));
    for (const struct dirent *entry; *stream && (entry = readdir(*stream));) {
        struct stat status;
        unsigned type = entry->d_type;
        if (type == DT_UNKNOWN &&
            fstatat(dirfd(*stream), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            type = IFTODT(status.st_mode);
        if (!is_passed_over(entry->d_name) &&
            (type == DT_DIR || (type == DT_REG && file_kind(entry->d_name))))
            vec_push(r->arena, &entries,
                     (Entry){str_from(path_in(r, folder->path, entry->d_name)), type == DT_DIR});
    }
    close_folder(stream);
    return entries;
}

/* `shown` is empty or ends in a slash. */
static void walk(Repository *r, RepoFolder *folder, Str shown, bool selects)
{
    if (folder->is_walked && !selects)
        return;
    folder->is_walked = true;
    folder->shown = selects ? shown : folder->shown;
    Entries entries = list_folder(r, folder, shown, selects);
    VEC_FOREACH (entry, entries) {
        if (is_ignored(folder, entry->path, entry->is_folder) ||
            is_excluded(r, folder, entry->path, entry->is_folder))
            continue;
        const char *name = entry->path.data + folder->path.length;
        if (entry->is_folder)
            walk(r, folder_at(r, str_format(r->arena, "%s/", entry->path.data)),
                 str_format(r->arena, "%.*s%s/", STR_ARG(shown), name), selects);
        else
            add_file(r, folder, entry->path, path_in(r, shown, name))->is_selected |= selects;
    }
}

static bool is_stream(const DriverInput *input)
{
    struct stat status;
    return input->text.data || strcmp(input->path, "-") == 0 ||
           (stat(input->path, &status) == 0 && !S_ISREG(status.st_mode) &&
            !S_ISDIR(status.st_mode));
}

/* A text that stands for a file belongs where that is; any other, to the working folder. */
static Str folder_of_stream(Repository *r, const DriverInput *input)
{
    Str real = input->text.data ? canonical(r, input->path) : (Str){0};
    return real.data ? str_copy(r->arena, parent_of(real)) : r->working_folder;
}

static void add_stream(Repository *r, const DriverInput *input)
{
    bool is_input = strcmp(input->path, "-") == 0;
    RepoFile *file = add_file(r, folder_at(r, folder_of_stream(r, input)), (Str){0},
                              is_input ? "<stdin>" : input->path);
    r->names_files = file->is_selected = file->is_named = true;
    file->text = input->text;
    if (!file->text.data)
        file->error = is_input ? file_read_descriptor(r->arena, STDIN_FILENO, &file->text)
                               : file_read(r->arena, input->path, &file->text);
}

static void add_input(Repository *r, const DriverInput *input)
{
    if (is_stream(input)) {
        add_stream(r, input);
        return;
    }
    Str real = canonical(r, input->path), shown = str_from(input->path);
    if (!real.data) {
        repository_problem(r, "%s: %s", input->path, strerror(errno));
        return;
    }
    while (shown.length > 2 && str_take_prefix(&shown, STR("./")))
        continue;
    if (is_folder(real)) {
        bool is_here = str_equal(shown, STR(".")) || str_equal(shown, STR("./"));
        walk(r, folder_at(r, real),
             is_here ? STR("")
                     : str_format(r->arena, "%s%s", shown.data, is_folder(shown) ? "" : "/"),
             true);
        return;
    }
    RepoFolder *folder = folder_at(r, parent_of(real));
    r->names_files = true;
    if (is_excluded(r, folder, real, false))
        return;
    RepoFile *file = add_file(r, folder, real, shown.data);
    file->is_selected = file->is_named = true;
}

static int compare_paths(const void *a, const void *b)
{
    const RepoFile *first = *(RepoFile *const *)a, *second = *(RepoFile *const *)b;
    int order = strcmp(first->path, second->path);
    return order ? order : (first > second) - (first < second);
}

static bool settle_root(Repository *r)
{
    const RepositoryOptions *options = &r->options;
    r->working_folder = canonical(r, ".");
    if (!r->working_folder.data) {
        repository_problem(r, "the working folder: %s", strerror(errno));
        return false;
    }
    r->first_input = is_stream(options->inputs.items) ? folder_of_stream(r, options->inputs.items)
                                                      : canonical(r, options->inputs.items->path);
    if (options->root) {
        r->root = canonical(r, options->root);
        if (!is_folder(r->root))
            repository_problem(r, "%s: %s", options->root,
                               strerror(r->root.data ? ENOTDIR : errno));
    } else {
        r->root = r->first_input.data ? find_root(r, r->first_input) : r->first_input;
    }
    if (options->config) {
        Str real = canonical(r, options->config);
        r->named_config =
            read_config(r, options->config, real.data ? parent_of(real) : r->working_folder);
    }
    return !r->problems.length;
}

void discover_files(Repository *r)
{
    if (!settle_root(r))
        return;
    VEC_FOREACH (input, r->options.inputs)
        add_input(r, input);
    if (r->root.data) {
        walk(r, folder_at(r, r->root), path_from(r->working_folder, r->root), false);
    } else {
        Str first = r->first_input;
        r->root = !first.data        ? r->working_folder
                  : is_folder(first) ? first
                                     : str_copy(r->arena, parent_of(first));
        VEC_FOREACH (file, r->files)
            if ((*file)->real && str_starts_with(str_from((*file)->real), r->root))
                (*file)->relative = (*file)->real + r->root.length;
    }
    r->root_config = folder_at(r, r->root)->config;
}

RepoFile *discover_former_file(Repository *r, Str real)
{
    RepoFolder *folder = folder_at(r, parent_of(real));
    if (is_excluded(r, folder, real, false) || strstr(real.data + r->root.length - 1, "/."))
        return NULL;
    const RepoFolder *walked = folder;
    while (walked && !walked->shown.data)
        walked = walked->parent;
    Str shown =
        walked ? str_format(r->arena, "%s%s", walked->shown.data, real.data + walked->path.length)
               : path_from(r->working_folder, real);
    RepoFile *file = add_file(r, folder, real, shown.data);
    file->is_selected = walked;
    return file;
}

void sort_files(Repository *r)
{
    if (r->files.count)
        qsort(r->files.items, r->files.count, sizeof *r->files.items, compare_paths);
}
