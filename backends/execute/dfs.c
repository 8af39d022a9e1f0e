/* The `dfs` command: Hadoop's file shell, on the cluster's paths. */
#include <errno.h>
#include <time.h>

#include "ast/base/file.h"
#include "backends/execute/work.h"

typedef struct Dfs {
    Work *work;
    Arena *arena;
    const char *flags; /* the letters of the options, such as "rf" */
    StrVec paths;
} Dfs;

static bool has_flag(const Dfs *dfs, const char *letters)
{
    return strpbrk(dfs->flags, letters) != NULL;
}

static const char *real_path(const Dfs *dfs, Str path, bool is_local)
{
    return (is_local ? warehouse_local_path : warehouse_cluster_path)(dfs->work->warehouse,
                                                                      dfs->arena, path);
}

static bool fail(const Dfs *dfs, const char *verb, const char *path, int error)
{
    return transaction_fail(dfs->work->transaction, verb, path, error);
}

/* What the first `count` paths match. */
static bool expand(const Dfs *dfs, uint32_t count, bool is_local, DiskEntries *entries)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t before = entries->count;
        if (!transaction_glob(dfs->work->transaction, real_path(dfs, dfs->paths.items[i], is_local),
                              entries))
            return false;
        if (entries->count == before && !has_flag(dfs, "F"))
            return fail(dfs, "find", str_copy(dfs->arena, dfs->paths.items[i]).data, ENOENT);
    }
    return true;
}

static const char *shown_path(const Dfs *dfs, const char *path)
{
    const Warehouse *warehouse = dfs->work->warehouse;
    bool in_warehouse = path_is_within(path, warehouse->folder) &&
                        !(path_is_within(path, warehouse->root) && !warehouse->root_is_users);
    if (in_warehouse)
        return str_format(dfs->arena, WAREHOUSE_PATH "%s", path + strlen(warehouse->folder)).data;
    return path_normalize(dfs->arena, path + strlen(warehouse->root));
}

static bool list_entries(const Dfs *dfs, DiskEntries entries, bool enters, unsigned depth)
{
    enum { DEEPEST = 64 };
    VEC_FOREACH (entry, entries) {
        char when[32] = "";
        struct tm parts;
        if (localtime_r(&(time_t){entry->modified / 1000000000}, &parts))
            strftime(when, sizeof when, "%Y-%m-%d %H:%M", &parts);
        if (depth || !enters || !entry->is_folder)
            result_line(dfs->work, "%s %.*s supergroup %10llu %s %s",
                        entry->is_folder ? "drwxr-xr-x   -" : "-rw-r--r--   1",
                        STR_ARG(work_user(dfs->work)), (unsigned long long)entry->size, when,
                        shown_path(dfs, entry->path));
        if (!enters || !entry->is_folder)
            continue;
        DiskEntries inside = {0};
        int error = depth < DEEPEST ? disk_list(dfs->arena, entry->path, false, &inside) : ELOOP;
        if (error)
            return fail(dfs, "read", entry->path, error);
        if (inside.count && !has_flag(dfs, "R"))
            result_line(dfs->work, "Found %u items", inside.count);
        if (!list_entries(dfs, inside, has_flag(dfs, "R"), depth + 1))
            return false;
    }
    return true;
}

static bool list(const Dfs *dfs)
{
    DiskEntries entries = {0};
    return expand(dfs, dfs->paths.count, false, &entries) &&
           list_entries(dfs, entries, !has_flag(dfs, "d"), 0);
}

static bool append_file(const Dfs *dfs, const DiskEntry *file, Buf *out)
{
    Str text = STR("");
    int error = file->is_folder ? EISDIR
                : file->size    ? file_read(dfs->arena, file->path, &text)
                                : 0;
    if (!error)
        buf_str(out, text);
    return !error || fail(dfs, "read", file->path, error);
}

static bool print_files(const Dfs *dfs)
{
    DiskEntries files = {0};
    Buf text = buf_new(dfs->arena);
    if (!expand(dfs, dfs->paths.count, false, &files))
        return false;
    VEC_FOREACH (file, files)
        if (!append_file(dfs, file, &text))
            return false;
    result_lines(dfs->work, buf_view(&text));
    return true;
}

static bool print_sizes(const Dfs *dfs)
{
    DiskEntries matches = {0}, entries = {0};
    if (!expand(dfs, dfs->paths.count, false, &matches))
        return false;
    VEC_FOREACH (match, matches)
        if (has_flag(dfs, "s") || disk_list(dfs->arena, match->path, false, &entries) != 0)
            vec_push(dfs->arena, &entries, *match);
    VEC_FOREACH (entry, entries) {
        BasicStats stats;
        count_files(dfs->work->cx, entry->path, &stats);
        result_line(dfs->work, "%lld  %lld  %s", (long long)stats.file_bytes,
                    (long long)stats.file_bytes, shown_path(dfs, entry->path));
    }
    return true;
}

static bool make_folders(const Dfs *dfs)
{
    VEC_FOREACH (path, dfs->paths) {
        const char *folder = real_path(dfs, *path, false);
        if (disk_exists(folder) && !has_flag(dfs, "p"))
            return fail(dfs, "make the folder", folder, EEXIST);
        if (!transaction_make_folder(dfs->work->transaction, folder))
            return false;
    }
    return true;
}

static bool touch_files(const Dfs *dfs)
{
    VEC_FOREACH (path, dfs->paths) {
        const char *file = real_path(dfs, *path, false);
        if (!disk_exists(file) && !transaction_write(dfs->work->transaction, file, STR("")))
            return false;
    }
    return true;
}

static bool remove_paths(const Dfs *dfs)
{
    Dfs forgiving = *dfs;
    forgiving.flags = has_flag(dfs, "f") ? "F" : "";
    DiskEntries entries = {0};
    if (!expand(&forgiving, dfs->paths.count, false, &entries))
        return false;
    VEC_FOREACH (entry, entries) {
        if (has_flag(dfs, "E") && !disk_is_empty(entry->path))
            return fail(dfs, "remove", entry->path, ENOTEMPTY);
        if (entry->is_folder && !has_flag(dfs, "rRE"))
            return fail(dfs, "remove", entry->path, EISDIR);
        if (!transaction_remove(dfs->work->transaction, entry->path))
            return false;
    }
    return true;
}

/* The flags L, W and M say: from this machine, to this machine, and move. */
static bool transfer(const Dfs *dfs)
{
    Transaction *transaction = dfs->work->transaction;
    bool to_local = has_flag(dfs, "W");
    DiskEntries sources = {0};
    if (!expand(dfs, dfs->paths.count - 1, has_flag(dfs, "L"), &sources))
        return false;
    if (to_local)
        transaction_allow_local(transaction);
    const char *target = real_path(dfs, dfs->paths.items[dfs->paths.count - 1], to_local);
    bool into_folder = disk_is_folder(target);
    if (sources.count > 1 && !into_folder)
        return fail(dfs, "put several files into", target, ENOTDIR);
    VEC_FOREACH (source, sources) {
        const char *to = into_folder ? path_join(dfs->arena, target, source->name) : target;
        if (has_flag(dfs, "f") && !to_local && !disk_is_folder(to) &&
            strcmp(to, source->path) != 0 && !transaction_remove(transaction, to))
            return false;
        if (!(has_flag(dfs, "M") ? take_from_cluster(dfs->work, source->path, to)
                                 : transaction_copy(transaction, source->path, to)))
            return false;
    }
    return true;
}

/* The flags n and k say: add a line feed after each file, and pass over empty ones. */
static bool merge_to_local(const Dfs *dfs)
{
    DiskEntries sources = {0}, files = {0};
    Buf text = buf_new(dfs->arena);
    if (!expand(dfs, dfs->paths.count - 1, false, &sources))
        return false;
    VEC_FOREACH (source, sources) {
        int error = disk_list_files(dfs->arena, source->path, &files);
        if (error)
            return fail(dfs, "read", source->path, error);
    }
    VEC_FOREACH (file, files) {
        if (!append_file(dfs, file, &text))
            return false;
        buf_repeat(&text, '\n', has_flag(dfs, "n") && (file->size || !has_flag(dfs, "k")));
    }
    transaction_allow_local(dfs->work->transaction);
    return transaction_write(dfs->work->transaction,
                             real_path(dfs, dfs->paths.items[dfs->paths.count - 1], true),
                             buf_view(&text));
}

static bool test_path(const Dfs *dfs)
{
    DiskEntries entries = {0};
    if (!expand(dfs, 1, false, &entries) || !entries.count)
        return false;
    const DiskEntry *entry = entries.items;
    if (has_flag(dfs, entry->is_folder ? "f" : "d") || has_flag(dfs, entry->size ? "z" : "s"))
        diag_report(dfs->work->cx, DIAG_COMMAND_FAILED, dfs->work->span, "`%s` fails the test",
                    shown_path(dfs, entry->path));
    return !diag_first_error(dfs->work->cx, 0);
}

/* The files have no owners, modes or replicas to change. */
static bool change_attributes(const Dfs *dfs)
{
    Dfs paths_only = *dfs;
    paths_only.paths.items++;
    return expand(&paths_only, dfs->paths.count - 1, false, &(DiskEntries){0});
}

static const struct {
    const char *name, *flags;
    uint32_t fewest_paths;
    bool (*run)(const Dfs *dfs);
} COMMANDS[] = {
    {"-ls", "", 1, list},
    {"-lsr", "R", 1, list},
    {"-cat", "", 1, print_files},
    {"-du", "", 1, print_sizes},
    {"-mkdir", "", 1, make_folders},
    {"-touchz", "", 1, touch_files},
    {"-touch", "", 1, touch_files},
    {"-rm", "", 1, remove_paths},
    {"-rmr", "r", 1, remove_paths},
    {"-rmdir", "E", 1, remove_paths},
    {"-cp", "", 2, transfer},
    {"-mv", "M", 2, transfer},
    {"-put", "L", 2, transfer},
    {"-copyFromLocal", "L", 2, transfer},
    {"-get", "W", 2, transfer},
    {"-copyToLocal", "W", 2, transfer},
    {"-getmerge", "", 2, merge_to_local},
    {"-test", "", 1, test_path},
    {"-chmod", "", 2, change_attributes},
    {"-chown", "", 2, change_attributes},
    {"-chgrp", "", 2, change_attributes},
    {"-setrep", "", 2, change_attributes},
};

bool run_dfs(Work *work, const AstDfs *command)
{
    Ctx *cx = work->cx;
    Str name = command->args.count ? AST_AT(AstWord, command->args, 0)->text : STR("");
    size_t which = 0;
    while (which < COUNT_OF(COMMANDS) && !str_equal(name, str_from(COMMANDS[which].name)))
        which++;
    if (which == COUNT_OF(COMMANDS))
        return work_unsupported(work, str_format(cx->arena, "`dfs %.*s`", STR_ARG(name)).data);
    Buf flags = buf_new(cx->arena);
    buf_text(&flags, COMMANDS[which].flags);
    Dfs dfs = {.work = work, .arena = cx->arena};
    for (uint32_t i = 1; i < command->args.count; i++) {
        Str word = AST_AT(AstWord, command->args, i)->text;
        if (dfs.paths.count || !str_starts_with(word, STR("-")))
            vec_push(cx->arena, &dfs.paths, word);
        else if (word.length == 2 && strchr("dfprRsz", word.data[1]))
            buf_char(&flags, word.data[1]);
        else if (str_equal(word, STR("-nl")))
            buf_char(&flags, 'n');
        else if (str_equal(word, STR("-skip-empty-file")))
            buf_char(&flags, 'k');
    }
    dfs.flags = buf_view(&flags).data;
    if (dfs.paths.count < COMMANDS[which].fewest_paths) {
        diag_report(cx, DIAG_COMMAND_FAILED, command->span, "`dfs %s` needs %s",
                    COMMANDS[which].name,
                    COMMANDS[which].fewest_paths > 1 ? "two arguments" : "a path");
        return false;
    }
    result_begin_text(work, "dfs_output");
    return COMMANDS[which].run(&dfs);
}
