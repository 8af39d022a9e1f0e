/* Reading, appending to and compacting the catalog file. */
#include "backends/storage/catalog_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "ast/base/file.h"
#include "backends/storage/catalog_json.h"

#define HEADER "{\"format\": \"hqlc catalog\", \"version\": 1}\n"

/* The file is written anew, as one line, once it has more than this many. */
enum { LINES_BEFORE_COMPACTING = 100 };

static const char *catalog_path(Ctx *cx, const Warehouse *warehouse)
{
    return path_join(cx->arena, warehouse->own_folder, "catalog.jsonl");
}

int64_t catalog_file_size(Ctx *cx, const Warehouse *warehouse)
{
    int descriptor = open(catalog_path(cx, warehouse), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    int64_t size = lseek(descriptor, 0, SEEK_END);
    char last;
    while (size > 0 && disk_read_at(descriptor, &last, 1, (uint64_t)size - 1) == 1 && last != '\n')
        size--;
    close(descriptor);
    return size;
}

int catalog_file_append(Ctx *cx, const Warehouse *warehouse, CatalogChange change, bool always)
{
    json_t *edits = change_to_json(cx, change, false);
    if (!json_array_size(edits) && !always)
        return 0;
    Buf line = buf_new(cx->arena);
    json_append(&line, edits, JSON_COMPACT);
    buf_char(&line, '\n');
    const char *path = catalog_path(cx, warehouse);
    int64_t size = catalog_file_size(cx, warehouse);
    int error = disk_append(path, buf_view(&line), true);
    return error && truncate(path, size) != 0 ? errno : error;
}

static void add_statistics(Ctx *cx, CatalogChange *all, const Table *table,
                           const Partition *partition)
{
    OverlayEntries entries =
        overlay_list(cx->arena, partition ? &partition->column_stats : &table->column_stats);
    VEC_FOREACH (entry, entries)
        change_column_stats(cx, all, table, partition, name_from(entry->key.data), entry->value);
}

static CatalogChange whole_catalog(Ctx *cx)
{
    CatalogChange all = {0};
    OverlayEntries entries = overlay_list(cx->arena, &cx->catalog->databases);
    VEC_FOREACH (entry, entries)
        change_database(cx, &all, NULL, entry->value);
    entries = overlay_list(cx->arena, &cx->catalog->tables);
    VEC_FOREACH (entry, entries) {
        const Table *table = entry->value;
        change_table(cx, &all, NULL, table);
        add_statistics(cx, &all, table, NULL);
        Partitions partitions = table_partitions(cx->arena, table);
        VEC_FOREACH (partition, partitions) {
            change_partition(cx, &all, table, NULL, *partition);
            add_statistics(cx, &all, table, *partition);
        }
    }
    for (int kind = 0; kind < CATALOG_KIND_COUNT; kind++) {
        entries = overlay_list(cx->arena, &cx->catalog->objects[kind]);
        VEC_FOREACH (entry, entries)
            change_object(cx, &all, NULL, entry->value);
    }
    return all;
}

static int write_anew(Ctx *cx, const char *path)
{
    Buf text = buf_new(cx->arena);
    buf_text(&text, HEADER);
    json_append(&text, change_to_json(cx, whole_catalog(cx), false), JSON_COMPACT);
    buf_char(&text, '\n');
    const char *draft = str_format(cx->arena, "%s.new", path).data;
    unlink(draft);
    int error = disk_append(draft, buf_view(&text), true);
    if (!error && rename(draft, path) != 0)
        error = errno;
    unlink(draft);
    return error;
}

static bool apply_line(Ctx *cx, Str line)
{
    json_t *edits = json_parse(cx->arena, line, JSON_ALLOW_NUL, NULL);
    if (!json_is_array(edits))
        return false;
    for (size_t i = 0; i < json_array_size(edits); i++) {
        Edit edit;
        if (!edit_from_json(cx, json_array_get(edits, i), NULL, &edit))
            return false;
        catalog_apply(cx, (CatalogChange){&edit, 1, 1});
    }
    return true;
}

const char *catalog_file_load(Ctx *cx, const Warehouse *warehouse)
{
    const char *path = catalog_path(cx, warehouse);
    Str text = {0};
    int error = file_read(cx->arena, path, &text);
    if (!error && !str_take_prefix(&text, STR(HEADER)))
        return str_format(cx->arena, "%s: not a catalog that this version of hqlc can read", path)
            .data;
    unsigned line = 1;
    for (const char *end; !error && (end = memchr(text.data, '\n', text.length));) {
        size_t length = (size_t)(end - text.data);
        line++;
        if (!apply_line(cx, str_slice(text, 0, length)))
            return str_format(cx->arena, "%s:%u: the catalog is damaged", path, line).data;
        text = str_slice(text, length + 1, text.length);
    }
    if (error == ENOENT || (!error && (text.length || line > LINES_BEFORE_COMPACTING)))
        error = write_anew(cx, path);
    return error ? str_format(cx->arena, "%s: %s", path, strerror(error)).data : NULL;
}
