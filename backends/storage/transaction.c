/* Steps on the disk, their journal, and their undoing. */
#include "backends/storage/transaction.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ast/base/file.h"
#include "backends/storage/catalog_file.h"

/* The journal is NUL-terminated fields: this, the catalog file's size, then three for each step. */
#define JOURNAL_VERSION "hqlc journal 1"

typedef enum { STEP_MOVE = 'm', STEP_FOLDER = 'f', STEP_STAGE = 's' } StepKind;

typedef struct Step {
    StepKind kind;
    const char *path, *origin;
    bool is_new; /* what is moved was made by this statement */
} Step;
typedef VEC(Step) Steps;

struct Transaction {
    Ctx *cx;
    Warehouse *warehouse;
    Span span;
    Steps steps;
    const char *journal; /* once it is written to */
    const char *trash;   /* on the warehouse's file system */
    bool allows_local, has_ended;
};

static void sweep(Steps steps)
{
    VEC_FOREACH (step, steps)
        if (step->kind == STEP_STAGE)
            disk_remove_tree(step->path);
}

/* A step is noted before it is taken, so it may not have happened. False if one cannot be undone:
 * the journal and the staging folders then stay, since they may hold the only copy. */
static bool undo(Steps steps, const char *journal)
{
    for (uint32_t i = steps.count; i-- > 0;) {
        const Step *step = &steps.items[i];
        if (step->kind == STEP_FOLDER)
            rmdir(step->path);
        else if (step->kind == STEP_MOVE && disk_exists(step->path) && !disk_exists(step->origin) &&
                 rename(step->path, step->origin) != 0)
            return false;
    }
    /* The journal goes first: read again without the staged files, it would take the restored data
     * for theirs. */
    if (journal && unlink(journal) != 0 && errno != ENOENT)
        return false;
    sweep(steps);
    return true;
}

void transaction_abort(Transaction *transaction)
{
    if (!transaction->has_ended)
        undo(transaction->steps, transaction->journal);
    transaction->has_ended = true;
}

static void abort_with_arena(void *transaction)
{
    transaction_abort(transaction);
}

Transaction *transaction_begin(Ctx *cx, Warehouse *warehouse, Span span)
{
    Transaction *transaction = NEW(cx, Transaction);
    *transaction = (Transaction){cx, warehouse, span, .has_ended = false};
    arena_defer(cx->arena, abort_with_arena, transaction);
    return transaction;
}

Warehouse *transaction_warehouse(const Transaction *transaction)
{
    return transaction->warehouse;
}

void transaction_allow_local(Transaction *transaction)
{
    transaction->allows_local = true;
}

bool transaction_fail(Transaction *transaction, const char *verb, const char *path, int error)
{
    diag_report(transaction->cx, DIAG_FILE_ERROR, transaction->span, "cannot %s `%s`: %s", verb,
                path, strerror(error));
    return false;
}

static bool note(Transaction *transaction, StepKind kind, const char *path, const char *origin)
{
    Ctx *cx = transaction->cx;
    vec_push(cx->arena, &transaction->steps, (Step){kind, path, origin, false});
    if (!transaction->warehouse->is_kept)
        return true;
    Buf entry = buf_new(cx->arena);
    if (!transaction->journal) {
        const char *journal = transaction->warehouse->journal;
        if (disk_exists(journal))
            return transaction_fail(transaction, "finish the statement in", journal, EBUSY);
        transaction->journal = journal;
        buf_format(&entry, JOURNAL_VERSION "%c%lld%c", 0,
                   (long long)catalog_file_size(cx, transaction->warehouse), 0);
    }
    buf_format(&entry, "%c%c%s%c%s%c", kind, 0, path, 0, origin, 0);
    int error = disk_append(transaction->journal, buf_view(&entry), kind == STEP_MOVE);
    return !error || transaction_fail(transaction, "write", transaction->journal, error);
}

static bool may_change(Transaction *transaction, const char *path)
{
    Ctx *cx = transaction->cx;
    if (warehouse_may_change(transaction->warehouse, cx->arena, path, transaction->allows_local))
        return true;
    Diag *diag =
        diag_report(cx, DIAG_FORBIDDEN_PATH, transaction->span, "hqlc will not change `%s`", path);
    diag_hint(cx, diag,
              "a script changes only what lies beneath the warehouse, --fs-root and, with LOCAL, "
              "the working folder; links count for where they lead");
    return false;
}

static bool make_missing(Transaction *transaction, StepKind kind, const char *path)
{
    if (disk_is_folder(path))
        return true;
    ctx_check_depth(transaction->cx);
    if (!make_missing(transaction, STEP_FOLDER, path_parent(transaction->cx->arena, path)) ||
        !note(transaction, kind, path, ""))
        return false;
    return mkdir(path, 0777) == 0 || transaction_fail(transaction, "make the folder", path, errno);
}

bool transaction_make_folder(Transaction *transaction, const char *path)
{
    return disk_is_folder(path) ||
           (may_change(transaction, path) && make_missing(transaction, STEP_FOLDER, path));
}

/* The nearest folder above the path that exists, or NULL if that is on the warehouse's device. */
static const char *foreign_parent(Transaction *transaction, const char *path)
{
    struct stat own, other;
    do
        path = path_parent(transaction->cx->arena, path);
    while (stat(path, &other) != 0);
    return stat(transaction->warehouse->own_folder, &own) == 0 && own.st_dev == other.st_dev ? NULL
                                                                                             : path;
}

const char *transaction_stage(Transaction *transaction, const char *target)
{
    if (!may_change(transaction, target))
        return NULL;
    Arena *arena = transaction->cx->arena;
    const char *parent = foreign_parent(transaction, target);
    const char *stage = warehouse_scratch_path(transaction->warehouse, arena);
    if (parent)
        stage = str_format(arena, "%s/.hqlc-%d-%s", parent, getpid(), path_base(stage)).data;
    if (disk_exists(stage)) {
        transaction_fail(transaction, "make the folder", stage, EEXIST);
        return NULL;
    }
    return make_missing(transaction, STEP_STAGE, stage) ? stage : NULL;
}

static int rename_noted(Transaction *transaction, const char *from, const char *to)
{
    if (!note(transaction, STEP_MOVE, to, from))
        return ECANCELED;
    return rename(from, to) == 0 ? 0 : errno;
}

static bool make_room(Transaction *transaction, const char *to)
{
    if (disk_exists(to))
        return transaction_fail(transaction, "create", to, EEXIST);
    return may_change(transaction, to) &&
           make_missing(transaction, STEP_FOLDER, path_parent(transaction->cx->arena, to));
}

static bool succeeded(Transaction *transaction, const char *verb, const char *path, int error)
{
    return !error || (error != ECANCELED && transaction_fail(transaction, verb, path, error));
}

bool transaction_move(Transaction *transaction, const char *from, const char *to)
{
    if (!may_change(transaction, from) || !make_room(transaction, to))
        return false;
    int error = rename_noted(transaction, from, to);
    if (error != EXDEV)
        return succeeded(transaction, "move", from, error);
    transaction->steps.count--;
    return transaction_copy(transaction, from, to) && transaction_remove(transaction, from);
}

bool transaction_publish(Transaction *transaction, const char *staged, const char *to)
{
    if (!make_room(transaction, to) ||
        !succeeded(transaction, "create", to, rename_noted(transaction, staged, to)))
        return false;
    transaction->steps.items[transaction->steps.count - 1].is_new = true;
    return true;
}

static const char *staged_name(Transaction *transaction, const char *to)
{
    const char *stage = make_room(transaction, to) ? transaction_stage(transaction, to) : NULL;
    return stage ? path_join(transaction->cx->arena, stage, "new") : NULL;
}

static bool may_read(void *data, const char *path)
{
    const Transaction *transaction = data;
    return warehouse_may_read(transaction->warehouse, transaction->cx->arena, path);
}

static bool check_readable(Transaction *transaction, const char *path)
{
    Ctx *cx = transaction->cx;
    if (may_read(transaction, path))
        return true;
    Diag *diag = diag_report(cx, DIAG_FORBIDDEN_PATH, transaction->span,
                             "`%s` is outside the folders that this server may read", path);
    diag_hint(cx, diag, "start it with a folder above that as --local");
    return false;
}

bool transaction_glob(Transaction *transaction, const char *pattern, DiskEntries *entries)
{
    if (!check_readable(transaction, pattern))
        return false;
    Arena *arena = transaction->cx->arena;
    DiskEntries matches = {0};
    disk_glob(arena, pattern, &matches);
    /* Braces and links can lead where the pattern's text does not. */
    VEC_FOREACH (match, matches)
        if (may_read(transaction, match->path))
            vec_push(arena, entries, *match);
    return true;
}

bool transaction_copy(Transaction *transaction, const char *from, const char *to)
{
    const char *staged = check_readable(transaction, from) ? staged_name(transaction, to) : NULL;
    CopyOptions options = {transaction->warehouse->is_kept, may_read, transaction};
    return staged &&
           succeeded(transaction, "copy", from,
                     disk_copy_tree(transaction->cx->arena, from, staged, options)) &&
           transaction_publish(transaction, staged, to);
}

bool transaction_write(Transaction *transaction, const char *path, Str content)
{
    const char *staged = staged_name(transaction, path);
    return staged &&
           succeeded(transaction, "write", path,
                     disk_append(staged, content, transaction->warehouse->is_kept)) &&
           transaction_publish(transaction, staged, path);
}

bool transaction_remove(Transaction *transaction, const char *path)
{
    if (!disk_exists(path))
        return true;
    if (!may_change(transaction, path))
        return false;
    bool is_foreign = foreign_parent(transaction, path);
    const char *trash = is_foreign || !transaction->trash ? transaction_stage(transaction, path)
                                                          : transaction->trash;
    if (!trash)
        return false;
    if (!is_foreign)
        transaction->trash = trash;
    Str aside = str_format(transaction->cx->arena, "%s/%u", trash, transaction->steps.count);
    return succeeded(transaction, "remove", path, rename_noted(transaction, path, aside.data));
}

bool transaction_empty(Transaction *transaction, const char *folder)
{
    DiskEntries entries = {0};
    if (!may_change(transaction, folder) ||
        !succeeded(transaction, "read", folder,
                   disk_list(transaction->cx->arena, folder, false, &entries)))
        return false;
    VEC_FOREACH (entry, entries)
        if (!transaction_remove(transaction, entry->path))
            return false;
    return true;
}

bool transaction_commit(Transaction *transaction, CatalogChange change)
{
    Ctx *cx = transaction->cx;
    if (transaction->warehouse->is_kept &&
        !succeeded(
            transaction, "write the catalog of", transaction->warehouse->folder,
            catalog_file_append(cx, transaction->warehouse, change, transaction->journal != NULL)))
        return false;
    transaction->has_ended = true;
    sweep(transaction->steps);
    if (transaction->journal)
        unlink(transaction->journal);
    catalog_apply(cx, change);
    VEC_FOREACH (step, transaction->steps)
        if (step->is_new)
            warehouse_note_made(transaction->warehouse, step->path);
    return true;
}

static const char *next_field(Str *text)
{
    const char *field = text->data, *end = memchr(text->data, '\0', text->length);
    if (!end)
        return NULL;
    *text = str_slice(*text, (size_t)(end - field) + 1, text->length);
    return field;
}

const char *transaction_recover(Ctx *cx, const Warehouse *warehouse)
{
    const char *journal = warehouse->journal;
    Str text;
    int error = file_read(cx->arena, journal, &text);
    if (error)
        return error == ENOENT ? NULL
                               : str_format(cx->arena, "%s: %s", journal, strerror(error)).data;
    const char *version = next_field(&text), *size = next_field(&text);
    if (version && strcmp(version, JOURNAL_VERSION) != 0)
        return str_format(cx->arena, "%s: written by another version of hqlc", journal).data;
    Steps steps = {0};
    for (const char *kind, *path, *origin;
         (kind = next_field(&text)) && (path = next_field(&text)) && (origin = next_field(&text));)
        vec_push(cx->arena, &steps, (Step){(StepKind)kind[0], path, origin, false});
    if (size && catalog_file_size(cx, warehouse) > strtoll(size, NULL, 10))
        sweep(steps);
    else if (!undo(steps, journal))
        return str_format(cx->arena, "%s: an interrupted statement cannot be undone", journal).data;
    unlink(journal);
    return NULL;
}
