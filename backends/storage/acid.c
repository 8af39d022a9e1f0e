/* Only the names of folders tell their state here. Which writes were aborted, only a metastore
 * knows, so every write counts. */
#include "backends/storage/acid.h"

#include <ctype.h>
#include <stdlib.h>

#include "analyzer/types/value.h"
#include "ast/base/map.h"

AcidFolder acid_folder_of(const char *path)
{
    const char *end = strrchr(path, '/'), *start = end;
    while (start && start > path && start[-1] != '/')
        start--;
    Str name = {start, (size_t)(end - start)};
    AcidFolder folder = {.kind = str_take_prefix(&name, STR("base_"))           ? ACID_BASE
                                 : str_take_prefix(&name, STR("delta_"))        ? ACID_DELTA
                                 : str_take_prefix(&name, STR("delete_delta_")) ? ACID_DELETES
                                                                                : ACID_PLAIN};
    if (folder.kind == ACID_PLAIN || !isdigit((unsigned char)name.data[0]) ||
        strspn(name.data, "0123456789_v") < name.length)
        return (AcidFolder){ACID_PLAIN, 0, 0};
    char *rest;
    folder.first = folder.last = strtoll(name.data, &rest, 10);
    if (folder.kind != ACID_BASE && *rest == '_')
        folder.last = strtoll(rest + 1, NULL, 10);
    return folder;
}

typedef struct Dated {
    AcidFolder folder;
    uint32_t index;
} Dated;

/* Of deltas that begin together, the widest comes first. */
static int compare_dated(const void *left, const void *right)
{
    const AcidFolder *a = &((const Dated *)left)->folder, *b = &((const Dated *)right)->folder;
    return a->first != b->first ? ORDER_OF(a->first, b->first) : ORDER_OF(b->last, a->last);
}

DiskEntries acid_current_files(Arena *arena, DiskEntries files, DiskEntries *deletes)
{
    Dated *dated = ARENA_ARRAY(arena, Dated, files.count);
    bool *counts = ARENA_ARRAY(arena, bool, files.count);
    int64_t base = -1;
    for (uint32_t i = 0; i < files.count; i++) {
        dated[i] = (Dated){acid_folder_of(files.items[i].path), i};
        if (dated[i].folder.kind == ACID_BASE && dated[i].folder.last > base)
            base = dated[i].folder.last;
    }
    qsort(dated, files.count, sizeof *dated, compare_dated);
    AcidFolder widest = {ACID_BASE, -1, base};
    for (const Dated *file = dated; file < dated + files.count; file++) {
        AcidFolder own = file->folder;
        if (own.kind >= ACID_DELTA && own.last > widest.last)
            widest = own;
        counts[file->index] = own.kind == ACID_PLAIN ? base < 0
                              : own.kind == ACID_BASE
                                  ? own.last == base
                                  : own.first == widest.first && own.last == widest.last;
    }
    DiskEntries current = {0};
    for (uint32_t i = 0; i < files.count; i++) {
        DiskEntries *list =
            acid_folder_of(files.items[i].path).kind == ACID_DELETES ? deletes : &current;
        if (counts[i] && !str_ends_with(str_from(files.items[i].name), STR("_flush_length")))
            vec_push(arena, list, files.items[i]);
    }
    return current;
}

int64_t acid_last_write(DiskEntries files)
{
    int64_t last = 0;
    VEC_FOREACH (file, files) {
        int64_t own = acid_folder_of(file->path).last;
        last = own > last ? own : last;
    }
    return last;
}

static int compare_writes(const void *left, const void *right)
{
    const RowIdentity *a = left, *b = right;
    return ORDER_OF(a->write_id, b->write_id);
}

static int compare_identities(const void *left, const void *right)
{
    const RowIdentity *a = left, *b = right;
    return a->write_id != b->write_id ? compare_writes(a, b)
           : a->bucket != b->bucket   ? ORDER_OF(a->bucket, b->bucket)
                                      : ORDER_OF(a->row, b->row);
}

void deleted_rows_sort(DeletedRows *deleted)
{
    if (deleted->count)
        qsort(deleted->items, deleted->count, sizeof(RowIdentity), compare_identities);
}

bool deleted_rows_have(DeletedRows deleted, RowIdentity row)
{
    return deleted.count &&
           bsearch(&row, deleted.items, deleted.count, sizeof row, compare_identities);
}

bool deleted_rows_touch(DeletedRows deleted, int64_t write_id)
{
    RowIdentity row = {.write_id = write_id};
    return deleted.count && bsearch(&row, deleted.items, deleted.count, sizeof row, compare_writes);
}

int32_t bucket_of_file(const char *name)
{
    Str text = str_from(name);
    str_take_prefix(&text, STR("bucket_"));
    return isdigit((unsigned char)text.data[0]) ? (int32_t)(strtol(text.data, NULL, 10) & INT32_MAX)
                                                : -1;
}

RowSource *row_sources(Arena *arena, DiskEntries files)
{
    enum { FIRST_BUCKET_ID = 1 << 29, BUCKET_SHIFT = 16, BUCKET_MASK = 0xFFF };
    RowSource *sources = ARENA_ARRAY(arena, RowSource, files.count);
    Map uses = {0};
    for (uint32_t i = 0; i < files.count; i++) {
        int32_t bucket = bucket_of_file(files.items[i].name);
        RowSource *source = &sources[i];
        source->write_id = acid_folder_of(files.items[i].path).first;
        source->bucket_id = FIRST_BUCKET_ID | (bucket < 0 ? 0 : bucket & BUCKET_MASK)
                                                  << BUCKET_SHIFT;
        Str key = {arena_copy(arena, source, sizeof *source), sizeof *source};
        const RowSource *last = map_get(&uses, key);
        if (last)
            source->bucket_id = last->bucket_id + 1;
        map_put(arena, &uses, key, source);
    }
    return sources;
}
