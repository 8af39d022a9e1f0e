/* Opening and closing a warehouse, and mapping paths into it. */
#include "backends/storage/warehouse.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "backends/storage/catalog_file.h"
#include "backends/storage/transaction.h"

static const char *trouble(Ctx *cx, const char *path)
{
    return str_format(cx->arena, "%s: %s", path, strerror(errno)).data;
}

static const char *canonical(Warehouse *warehouse, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? str_copy(&warehouse->memory, str_from(real)).data : NULL;
}

static const char *make_folder(Warehouse *warehouse, const char *path)
{
    return mkdir(path, 0777) == 0 || (errno == EEXIST && disk_is_folder(path))
               ? canonical(warehouse, path)
               : NULL;
}

static const char *make_temporary_folder(Warehouse *warehouse, char **pattern)
{
    const char *base = getenv("TMPDIR");
    *pattern = (char *)path_join(&warehouse->memory, base && *base ? base : "/tmp", "hqlc-XXXXXX");
    return mkdtemp(*pattern) ? canonical(warehouse, *pattern) : NULL;
}

static const char *own_path(Warehouse *warehouse, const char *name)
{
    return path_join(&warehouse->memory, warehouse->own_folder, name);
}

static const char *take_over(Warehouse *warehouse, Ctx *cx)
{
    const char *lock = own_path(warehouse, "lock");
    warehouse->lock = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (warehouse->lock < 0)
        return trouble(cx, lock);
    if (flock(warehouse->lock, LOCK_EX | LOCK_NB) != 0)
        return errno != EWOULDBLOCK
                   ? trouble(cx, lock)
                   : str_format(cx->arena, "%s: another hqlc is using this warehouse",
                                warehouse->folder)
                         .data;
    warehouse->journal = own_path(warehouse, "journal");
    const char *problem = transaction_recover(cx, warehouse);
    if (problem)
        return problem;
    warehouse->scratch_folder = own_path(warehouse, "scratch");
    disk_remove_tree(warehouse->scratch_folder);
    return catalog_file_load(cx, warehouse);
}

const char *warehouse_open(Warehouse *warehouse, Ctx *cx, WarehouseOptions options)
{
    *warehouse = (Warehouse){.is_kept = options.folder != NULL, .lock = -1};
    arena_init(&warehouse->memory, &cx->guard);
    if (!(warehouse->working_folder = canonical(warehouse, ".")))
        return trouble(cx, "the working folder");
    char *named = (char *)options.folder;
    warehouse->folder =
        options.folder ? make_folder(warehouse, named) : make_temporary_folder(warehouse, &named);
    if (!warehouse->folder)
        return trouble(cx, named);
    const char *own = path_join(&warehouse->memory, warehouse->folder, ".hqlc");
    if (!(warehouse->own_folder = make_folder(warehouse, own)))
        return trouble(cx, own);
    warehouse->root = path_join(&warehouse->memory, warehouse->folder, ".root");
    warehouse->root_is_users = options.fs_root != NULL;
    if (options.fs_root && !(warehouse->root = make_folder(warehouse, options.fs_root)))
        return trouble(cx, options.fs_root);
    if (warehouse->is_kept)
        return take_over(warehouse, cx);
    warehouse->scratch_folder = own_path(warehouse, "scratch");
    return NULL;
}

void warehouse_remove_temporary(const Warehouse *warehouse)
{
    if (warehouse->folder && !warehouse->is_kept)
        disk_remove_tree(warehouse->folder);
    else if (warehouse->scratch_folder && !disk_exists(warehouse->journal))
        disk_remove_tree(warehouse->scratch_folder);
}

void warehouse_close(Warehouse *warehouse)
{
    warehouse_remove_temporary(warehouse);
    if (warehouse->folder && warehouse->lock >= 0)
        close(warehouse->lock);
    arena_release(&warehouse->memory);
}

/* "hdfs://host:8020/a", "s3a://bucket/a" and "file:/a" are "/a", "/bucket/a" and "/a". */
static const char *without_scheme(Arena *arena, Str uri)
{
    const char *path = str_copy(arena, uri).data;
    size_t length = 0;
    while (isalnum((unsigned char)path[length]) || (path[length] && strchr("+-.", path[length])))
        length++;
    if (!length || path[length] != ':')
        return path;
    const char *rest = path + length + 1;
    if (strncmp(rest, "//", 2) != 0)
        return rest;
    bool names_a_host = str_starts_with_nocase(uri, STR("hdfs:")) ||
                        str_starts_with_nocase(uri, STR("viewfs:")) ||
                        str_starts_with_nocase(uri, STR("file:"));
    const char *slash = strchr(rest + 2, '/');
    return !names_a_host ? rest + 1 : slash ? slash : "/";
}

const char *warehouse_local_path(const Warehouse *warehouse, Arena *arena, Str path)
{
    const char *plain = without_scheme(arena, path);
    return path_normalize(
        arena, plain[0] == '/' ? plain : path_join(arena, warehouse->working_folder, plain));
}

const char *warehouse_cluster_path(const Warehouse *warehouse, Arena *arena, Str path)
{
    const char *plain = without_scheme(arena, path);
    const char *as_local = warehouse_local_path(warehouse, arena, path);
    if (plain[0] != '/' && path_is_within(warehouse->working_folder, warehouse->root) &&
        path_is_within(as_local, warehouse->root))
        return as_local;
    plain = path_normalize(arena, plain[0] == '/' ? plain : path_join(arena, "/user/hive", plain));
    if (path_is_within(plain, WAREHOUSE_PATH))
        return str_format(arena, "%s%s", warehouse->folder, plain + strlen(WAREHOUSE_PATH)).data;
    if (path_is_within(plain, warehouse->root) || path_is_within(plain, warehouse->folder))
        return plain;
    return path_normalize(arena, path_join(arena, warehouse->root, plain));
}

bool warehouse_may_change(const Warehouse *warehouse, Arena *arena, const char *path, bool is_local)
{
    const char *real = path_resolve(arena, path);
    if (!real || path_is_within(warehouse->folder, real) || path_is_within(warehouse->root, real) ||
        path_is_within(warehouse->working_folder, real))
        return false;
    if (path_is_within(real, warehouse->own_folder))
        return path_is_within(real, warehouse->scratch_folder);
    return path_is_within(real, warehouse->root) || path_is_within(real, warehouse->folder) ||
           (is_local && path_is_within(real, warehouse->working_folder));
}

int warehouse_confine(Warehouse *warehouse, const char *local_folder)
{
    warehouse->is_confined = true;
    warehouse->working_folder = local_folder
                                    ? canonical(warehouse, local_folder)
                                    : path_join(&warehouse->memory, warehouse->folder, ".local");
    if (!warehouse->working_folder)
        return errno;
    return !local_folder || disk_is_folder(warehouse->working_folder) ? 0 : ENOTDIR;
}

bool warehouse_may_read(const Warehouse *warehouse, Arena *arena, const char *path)
{
    if (!warehouse->is_confined)
        return true;
    const char *real = path_resolve(arena, path);
    return real &&
           (path_is_within(real, warehouse->folder) || path_is_within(real, warehouse->root) ||
            path_is_within(real, warehouse->working_folder));
}

/* As the metastore does: "a/b" lies in "a-47-b". */
static void append_encoded(Buf *path, Name name)
{
    for (uint32_t i = 0; i < name.length; i++) {
        unsigned char c = (unsigned char)name.text[i];
        if (isalnum(c) || c == '_')
            buf_char(path, (char)c);
        else
            buf_format(path, "-%d-", c);
    }
}

Str database_location(Ctx *cx, const Database *database)
{
    if (database->location.data)
        return database->location;
    Buf path = buf_new(cx->arena);
    buf_text(&path, WAREHOUSE_PATH);
    if (!name_is(database->name, "default")) {
        buf_char(&path, '/');
        append_encoded(&path, database->name);
        buf_text(&path, ".db");
    }
    return buf_view(&path);
}

Str default_table_location(Ctx *cx, const Table *table)
{
    const Database *database = catalog_find_database(cx, table->database);
    Buf path = buf_new(cx->arena);
    if (database && database->managed_location.data && table->kind != TABLE_EXTERNAL)
        buf_str(&path, database->managed_location);
    else
        buf_str(&path,
                database_location(cx, database ? database : &(Database){.name = table->database}));
    buf_char(&path, '/');
    append_encoded(&path, table->name);
    return buf_view(&path);
}

Str partition_location(Ctx *cx, const Table *table, const Partition *partition)
{
    if (partition && partition->location.data)
        return partition->location;
    Str location = table->storage->location.data ? table->storage->location
                                                 : default_table_location(cx, table);
    return partition ? str_format(cx->arena, "%.*s/%s", STR_ARG(location), partition->name.data)
                     : location;
}

const char *table_folder(Ctx *cx, const Warehouse *warehouse, const Table *table,
                         const Partition *partition)
{
    return warehouse_cluster_path(warehouse, cx->arena, partition_location(cx, table, partition));
}

const char *warehouse_scratch_path(Warehouse *warehouse, Arena *arena)
{
    return str_format(arena, "%s/%u", warehouse->scratch_folder, ++warehouse->serial).data;
}

bool warehouse_found_there(const Warehouse *warehouse, Arena *arena, const char *path)
{
    if (path_is_within(path, warehouse->folder))
        return false;
    for (; strcmp(path, "/") != 0; path = path_parent(arena, path))
        if (map_get(&warehouse->made, str_from(path)))
            return false;
    return true;
}

void warehouse_note_made(Warehouse *warehouse, const char *path)
{
    if (!path_is_within(path, warehouse->folder))
        map_put(&warehouse->memory, &warehouse->made, str_copy(&warehouse->memory, str_from(path)),
                warehouse);
}
