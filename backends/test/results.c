/* What becomes of the trials' results: corrected files, and JUnit's XML. */
#include "ast/base/file.h"
#include "backends/report/safe_text.h"
#include "backends/session/encoding.h"
#include "backends/test/trial.h"

static void save(Arena *arena, const char *path, Str text, const char *encoding, Buf *problems)
{
    int error = file_replace(arena, path,
                             encoding ? encoding_convert(arena, text, "UTF-8", encoding) : text);
    if (error)
        complain(problems, path, 0, "cannot write it: %s", strerror(error));
}

static bool has_line_break(const Fixture *fixture)
{
    VEC_FOREACH (row, fixture->rows)
        VEC_FOREACH (cell, row->cells)
            if (cell->length &&
                (memchr(cell->data, '\n', cell->length) || memchr(cell->data, '\r', cell->length)))
                return true;
    return false;
}

/* Copies the text up to the old rows, and then writes the new ones as those were indented. */
static void replace_rows(Buf *out, Str text, size_t *copied, const Correction *correction,
                         Str line_end)
{
    const TestStep *step = correction->step;
    Str indent = {text.data + step->rows_start, strspn(text.data + step->rows_start, " \t")};
    buf_str(out, str_slice(text, *copied, step->rows_start));
    if (!strchr("\r\n", out->data[out->length - 1]))
        buf_str(out, line_end);
    fixture_print(out, &correction->rows, step->rows.header.count ? indent : STR("  "), NULL,
                  line_end);
    *copied = step->rows_end;
}

void trials_correct(Arena *arena, const Trial *trials, size_t count, const char *encoding,
                    Buf *problems)
{
    const TestFile *file = trials->file;
    Str line_end = strstr(file->text.data, "\r\n") ? STR("\r\n") : STR("\n");
    Buf text = buf_new(arena);
    size_t copied = 0;
    for (const Trial *trial = trials; trial < trials + count; trial++) {
        VEC_FOREACH (correction, trial->corrections) {
            const TestStep *step = correction->step;
            Fixture rows = correction->rows;
            if (file->cases.count > 1 && step->line < file->cases.items[0].line) {
                complain(problems, file->path, step->line,
                         "cannot update rows that several tests share");
            } else if (step->file) {
                Buf own = buf_new(arena);
                if (!rows.separator)
                    rows.separator = str_ends_with(str_from(step->file), STR(".tsv")) ? '\t' : ',';
                fixture_print(&own, &rows, STR(""), NULL, line_end);
                save(arena, step->file, buf_view(&own), encoding, problems);
            } else if (has_line_break(&rows)) {
                complain(problems, file->path, step->line,
                         "a value has a line break, so the rows need a file: add `rows: NAME.csv`");
            } else {
                replace_rows(&text, file->text, &copied, correction, line_end);
            }
        }
    }
    if (!text.length)
        return;
    buf_str(&text, str_slice(file->text, copied, file->text.length));
    save(arena, file->path, buf_view(&text), encoding, problems);
}

static void write_attribute(Buf *out, const char *name, Str value)
{
    buf_format(out, " %s=\"", name);
    markup_write(out, value, false);
    buf_char(out, '"');
}

static void write_case(Buf *out, const Trial *trial)
{
    Str failure = trial->failure;
    buf_text(out, "    <testcase");
    write_attribute(out, "name", trial->test->name);
    write_attribute(out, "classname", str_from(trial->file->path));
    write_attribute(out, "file", str_from(trial->file->path));
    buf_format(out, " line=\"%u\" time=\"%.3f\"%s>\n", trial->test->line, trial->seconds,
               failure.length ? "" : "/");
    if (!failure.length)
        return;
    const char *end = memchr(failure.data, '\n', failure.length);
    buf_text(out, "      <failure");
    write_attribute(out, "message", (Str){failure.data, (size_t)(end - failure.data)});
    buf_char(out, '>');
    markup_write(out, failure, true);
    buf_text(out, "</failure>\n    </testcase>\n");
}

void trials_write_junit(Buf *out, const Trial *trials, size_t count)
{
    buf_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"hqlc\">\n");
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t failures = 0;
        for (; end < count && trials[end].file == trials[first].file; end++)
            failures += trials[end].failure.length > 0;
        buf_text(out, "  <testsuite");
        write_attribute(out, "name", str_from(trials[first].file->path));
        buf_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n", end - first, failures);
        for (size_t i = first; i < end; i++)
            write_case(out, &trials[i]);
        buf_text(out, "  </testsuite>\n");
    }
    buf_text(out, "</testsuites>\n");
}
