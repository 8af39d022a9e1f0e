/* Paths as text, and the system calls behind them. */
#include "backends/storage/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

const char *path_join(Arena *arena, const char *folder, const char *name)
{
    return str_format(arena, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name).data;
}

const char *path_parent(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash != path ? str_copy(arena, (Str){path, (size_t)(slash - path)}).data : "/";
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

const char *path_normalize(Arena *arena, const char *absolute)
{
    Buf path = buf_new(arena);
    for (const char *at = absolute; *(at += strspn(at, "/"));) {
        Str part = {at, strcspn(at, "/")};
        at += part.length;
        if (str_equal(part, STR(".."))) {
            while (path.length && path.data[--path.length] != '/')
                ;
        } else if (!str_equal(part, STR("."))) {
            buf_char(&path, '/');
            buf_str(&path, part);
        }
    }
    return path.length ? buf_view(&path).data : "/";
}

const char *path_resolve(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    const char *existing = path;
    while (!disk_exists(existing))
        existing = path_parent(arena, existing);
    if (!realpath(existing, real))
        return NULL;
    return path_normalize(arena, path_join(arena, real, path + strlen(existing)));
}

bool disk_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool disk_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool name_is_hidden(const char *name)
{
    return name[0] == '.' || name[0] == '_';
}

/* A pipe, a device or a broken link is listed as an empty file, so that nothing waits on it. */
static void add_entry(Arena *arena, const char *path, DiskEntries *entries)
{
    struct stat status = {0};
    stat(path, &status);
    vec_push(arena, entries,
             (DiskEntry){path, path_base(path),
                         S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0,
                         status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec,
                         S_ISDIR(status.st_mode)});
}

typedef struct Listing {
    Arena *arena;
    DIR *stream;
    const char *folder;
    bool with_hidden;
    DiskEntries *entries;
} Listing;

static void read_entries(void *data)
{
    const Listing *listing = data;
    for (const struct dirent *item; (item = readdir(listing->stream));) {
        const char *name = item->d_name;
        if (listing->with_hidden ? strcmp(name, ".") != 0 && strcmp(name, "..") != 0
                                 : !name_is_hidden(name))
            add_entry(listing->arena, path_join(listing->arena, listing->folder, name),
                      listing->entries);
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const DiskEntry *)a)->name, ((const DiskEntry *)b)->name);
}

int disk_list(Arena *arena, const char *folder, bool with_hidden, DiskEntries *entries)
{
    uint32_t first = entries->count;
    Listing listing = {arena, opendir(folder), folder, with_hidden, entries};
    if (!listing.stream)
        return errno == ENOENT ? 0 : errno;
    GuardResult result = guard_run(arena->guard, read_entries, &listing);
    closedir(listing.stream);
    if (result != GUARD_OK)
        guard_fail(arena->guard, result);
    if (entries->count > first)
        qsort(entries->items + first, entries->count - first, sizeof(DiskEntry), compare_names);
    return 0;
}

bool disk_is_empty(const char *folder)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return errno == ENOENT;
    const struct dirent *entry;
    while ((entry = readdir(stream)) &&
           (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0))
        continue;
    closedir(stream);
    return !entry;
}

/* A link that leads back up would otherwise be followed for ever. */
typedef struct Ancestor {
    struct stat status;
    const struct Ancestor *parent;
} Ancestor;

static int enter_folder(const char *path, Ancestor *self)
{
    if (stat(path, &self->status) != 0)
        return errno;
    for (const Ancestor *other = self->parent; other; other = other->parent)
        if (other->status.st_ino == self->status.st_ino &&
            other->status.st_dev == self->status.st_dev)
            return ELOOP;
    return 0;
}

static int list_beneath(Arena *arena, const char *folder, const Ancestor *parent,
                        DiskEntries *files)
{
    Ancestor self = {.parent = parent};
    DiskEntries entries = {0};
    int error = enter_folder(folder, &self);
    if (!error)
        error = disk_list(arena, folder, false, &entries);
    VEC_FOREACH (entry, entries) {
        if (!entry->is_folder)
            vec_push(arena, files, *entry);
        else if (!error)
            error = list_beneath(arena, entry->path, &self, files);
    }
    return error;
}

int disk_list_files(Arena *arena, const char *path, DiskEntries *files)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? 0 : errno;
    if (S_ISDIR(status.st_mode))
        return list_beneath(arena, path, NULL, files);
    add_entry(arena, path, files);
    return 0;
}

static void free_matches(void *matches)
{
    globfree(matches);
}

void disk_glob(Arena *arena, const char *pattern, DiskEntries *entries)
{
    if (disk_exists(pattern)) {
        add_entry(arena, pattern, entries);
        return;
    }
    glob_t *matches = ARENA_NEW(arena, glob_t);
    if (glob(pattern, GLOB_BRACE, NULL, matches) != 0)
        return;
    arena_defer(arena, free_matches, matches);
    for (size_t i = 0; i < matches->gl_pathc; i++)
        add_entry(arena, matches->gl_pathv[i], entries);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int disk_remove_tree(const char *path)
{
    enum { OPEN_FOLDERS = 16 };
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT
               ? 0
               : errno;
}

static int finish_file(int descriptor, int error, bool durable)
{
    if (!error && durable && fsync(descriptor) != 0)
        error = errno;
    if (close(descriptor) != 0 && !error)
        error = errno;
    return error;
}

static int copy_file(const char *from, const char *to, bool durable)
{
    enum { STEP_BYTES = 1 << 30 };
    int source = open(from, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (source < 0)
        return errno;
    struct stat status;
    int error = fstat(source, &status) != 0 ? errno : S_ISREG(status.st_mode) ? 0 : EINVAL;
    int target = error ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (target >= 0) {
        ssize_t copied;
        while ((copied = sendfile(target, source, NULL, STEP_BYTES)) > 0)
            ;
        error = finish_file(target, copied < 0 ? errno : 0, durable);
    } else if (!error) {
        error = errno;
    }
    close(source);
    return error;
}

static int copy_beneath(Arena *arena, const char *from, const char *to, const Ancestor *parent,
                        const CopyOptions *options)
{
    if (options->may_read && !options->may_read(options->data, from))
        return EACCES;
    if (!disk_is_folder(from))
        return copy_file(from, to, options->durable);
    Ancestor self = {.parent = parent};
    DiskEntries entries = {0};
    int error = enter_folder(from, &self);
    if (!error)
        error = disk_list(arena, from, true, &entries);
    if (!error && mkdir(to, 0777) != 0)
        error = errno;
    VEC_FOREACH (entry, entries)
        if (!error)
            error =
                copy_beneath(arena, entry->path, path_join(arena, to, entry->name), &self, options);
    return error;
}

int disk_copy_tree(Arena *arena, const char *from, const char *to, CopyOptions options)
{
    return path_is_within(to, from) ? ELOOP : copy_beneath(arena, from, to, NULL, &options);
}

static int write_all(int descriptor, Str bytes)
{
    for (size_t done = 0; done < bytes.length;) {
        ssize_t written = write(descriptor, bytes.data + done, bytes.length - done);
        if (written < 0 && errno != EINTR)
            return errno;
        done += written < 0 ? 0 : (size_t)written;
    }
    return 0;
}

int disk_append(const char *path, Str bytes, bool durable)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0)
        return errno;
    return finish_file(descriptor, write_all(descriptor, bytes), durable);
}

int64_t disk_read_at(int descriptor, void *buffer, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size) {
        ssize_t count =
            pread(descriptor, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return -1;
        done += count < 0 ? 0 : (size_t)count;
    }
    return (int64_t)done;
}
