/* The list has a line for each file: its size, when it was written, and its name. */
#include "backends/storage/local_output.h"

#include "ast/base/file.h"

#define LIST_NAME ".hqlc-output"
#define LIST_HEADER "hqlc output 1\n"

static Str line_for(Ctx *cx, const DiskEntry *file)
{
    return str_format(cx->arena, "\n%llu %lld %s\n", (unsigned long long)file->size,
                      (long long)file->modified, file->name);
}

bool local_output_check(Ctx *cx, const char *folder, Span span)
{
    DiskEntries entries = {0};
    int error = disk_list(cx->arena, folder, true, &entries);
    if (error) {
        diag_report(cx, DIAG_FILE_ERROR, span, "cannot write into `%s`: %s", folder,
                    strerror(error));
        return false;
    }
    Str list;
    if (file_read(cx->arena, path_join(cx->arena, folder, LIST_NAME), &list) != 0 ||
        !str_starts_with(list, STR(LIST_HEADER)))
        list = STR("");
    VEC_FOREACH (entry, entries) {
        if (strcmp(entry->name, LIST_NAME) == 0
                ? list.length > 0
                : strstr(list.data, line_for(cx, entry).data) != NULL)
            continue;
        Diag *diag = diag_report(cx, DIAG_FORBIDDEN_PATH, span,
                                 "overwriting `%s` would delete `%s`, which hqlc did not write",
                                 folder, entry->name);
        diag_hint(cx, diag, "name a new or an empty folder");
        return false;
    }
    return true;
}

bool local_output_mark(Ctx *cx, Transaction *transaction, const char *folder)
{
    DiskEntries entries = {0};
    disk_list(cx->arena, folder, false, &entries);
    Buf list = buf_new(cx->arena);
    buf_text(&list, LIST_HEADER);
    VEC_FOREACH (entry, entries)
        buf_text(&list, line_for(cx, entry).data + 1);
    const char *path = path_join(cx->arena, folder, LIST_NAME);
    return transaction_remove(transaction, path) &&
           transaction_write(transaction, path, buf_view(&list));
}
