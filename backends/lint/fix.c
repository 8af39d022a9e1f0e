/* Applies fixes, and shows them. */
#include "backends/lint/fix.h"

#include "ast/base/file.h"
#include "backends/session/encoding.h"

enum { CONTEXT_LINES = 3 };

bool fix_text(LintedFile *file, Arena *arena)
{
    Str text = file->file->text;
    Buf out = buf_new(arena);
    uint32_t done = 0, before = file->fixes;
    VEC_FOREACH (finding, file->findings) {
        if (!finding->fix_text || finding->finding.severity == SEVERITY_NOTE ||
            finding->fix_start < done ||
            (finding->fix_start == done && file->fixes > before && finding->fix_end == done))
            continue;
        buf_str(&out, str_slice(text, done, finding->fix_start));
        buf_text(&out, finding->fix_text);
        done = finding->fix_end;
        file->fixes++;
    }
    if (file->fixes == before)
        return false;
    buf_str(&out, str_slice(text, done, text.length));
    file->file->text = buf_view(&out);
    return true;
}

static Str as_saved(const RepoFile *file, Str text)
{
    const char *encoding = file->setup->encoding;
    return encoding ? encoding_convert(file->repository->arena, text, "UTF-8", encoding) : text;
}

void fix_write(const LintedFile *file)
{
    const RepoFile *source = file->file;
    Repository *repository = source->repository;
    if (!source->real) {
        repository_problem(repository, "%s: only a file can be fixed; --diff shows the fixes",
                           source->path);
        return;
    }
    Str saved;
    int error = file_read(repository->arena, source->real, &saved);
    if (!error && !str_equal(saved, as_saved(source, file->original)))
        repository_problem(repository,
                           "%s: not fixed: it has changed, or its encoding would alter other bytes",
                           source->path);
    else if (error || (error = file_replace(repository->arena, source->real,
                                            as_saved(source, source->text))))
        repository_problem(repository, "%s: not fixed: %s", source->path, strerror(error));
}

static StrVec lines_of(Arena *arena, Str text)
{
    StrVec lines = {0};
    while (text.length) {
        const char *feed = memchr(text.data, '\n', text.length);
        size_t length = feed ? (size_t)(feed + 1 - text.data) : text.length;
        vec_push(arena, &lines, str_slice(text, 0, length));
        text = str_slice(text, length, text.length);
    }
    return lines;
}

static void write_line(Buf *out, char mark, Str line)
{
    buf_char(out, mark);
    buf_str(out, line);
    if (!str_ends_with(line, STR("\n")))
        buf_text(out, "\n\\ No newline at end of file\n");
}

/* Lines `start` to `end` of the old text, against the same of the new but for `growth`. */
static void write_hunk(Buf *out, StrVec old, StrVec new, uint32_t start, uint32_t end, int growth)
{
    buf_format(out, "@@ -%u,%u +%u,%u @@\n", start + 1, end - start, start + 1,
               end - start + growth);
    for (uint32_t i = start; i < end; i++) {
        bool is_same = !growth && str_equal(old.items[i], new.items[i]);
        write_line(out, is_same ? ' ' : '-', old.items[i]);
        if (!is_same && !growth)
            write_line(out, '+', new.items[i]);
    }
    for (uint32_t i = start; growth && i < end + growth; i++)
        write_line(out, '+', new.items[i]);
}

/* Fixes almost always keep to their line, so lines are compared by their numbers. */
void fix_diff(Buf *out, const LintedFile *file)
{
    StrVec old = lines_of(out->arena, file->original), new = lines_of(out->arena, file->file->text);
    const char *end = strchr(file->file->path, ' ') ? "\t" : "";
    buf_format(out, "--- a/%1$s%2$s\n+++ b/%1$s%2$s\n", file->file->path, end);
    if (old.count != new.count) {
        write_hunk(out, old, new, 0, old.count, (int)(new.count - old.count));
        return;
    }
    for (uint32_t first = 0; first < old.count; first++) {
        if (str_equal(old.items[first], new.items[first]))
            continue;
        uint32_t last = first;
        for (uint32_t i = first + 1; i < old.count && i <= last + 2 * CONTEXT_LINES; i++)
            last = str_equal(old.items[i], new.items[i]) ? last : i;
        write_hunk(out, old, new, first > CONTEXT_LINES ? first - CONTEXT_LINES : 0,
                   last + 1 + CONTEXT_LINES < old.count ? last + 1 + CONTEXT_LINES : old.count, 0);
        first = last;
    }
}
