/* Lines of `key: value`, with rows between bars beneath some. */
#include "backends/test/test_file.h"

#include <errno.h>

#include "analyzer/types/calendar.h"
#include "ast/base/suggest.h"
#include "backends/storage/disk.h"

enum { KEY_TEST = STEP_KIND_COUNT, KEY_ROWS, KEY_COUNT };

static const char *const KEYS[KEY_COUNT] = {"hivevar", "hiveconf",     "now",    "setup", "given",
                                            "script",  "expect-error", "expect", "test",  "rows"};

typedef struct Reader {
    Arena *arena;
    TestFile *file;
    const char *encoding;
    bool may_lack_rows;
    Buf *problems;
    size_t at;
    uint32_t line;
    TestSteps common;
    TestStep *last;
} Reader;

#define COMPLAIN(reader, ...)                                                                      \
    complain((reader)->problems, (reader)->file->path, (reader)->line, __VA_ARGS__)

static Str take_line(Reader *reader)
{
    Str text = reader->file->text;
    size_t start = reader->at, end = start;
    while (end < text.length && text.data[end] != '\n' && text.data[end] != '\r')
        end++;
    reader->at =
        end + (end < text.length) + str_starts_with(str_slice(text, end, text.length), STR("\r\n"));
    reader->line++;
    Str line = str_slice(text, start, end);
    if (!start)
        str_take_prefix(&line, STR("\xEF\xBB\xBF"));
    return line;
}

static int key_of(Str line, Str *value)
{
    const char *colon = memchr(line.data, ':', line.length);
    Str key = str_trim(str_slice(line, 0, colon ? (size_t)(colon - line.data) : line.length));
    *value =
        colon ? str_trim(str_slice(line, (size_t)(colon + 1 - line.data), line.length)) : STR("");
    for (int i = 0; colon && i < KEY_COUNT; i++)
        if (str_equal_nocase(key, str_from(KEYS[i])))
            return i;
    return -1;
}

/* Statements go on over the lines that are indented and have no key. */
static Str take_statements(Reader *reader, Str first)
{
    const char *start = first.length ? first.data : reader->file->text.data + reader->at - 1;
    const char *end = start + first.length;
    for (Reader next = *reader; next.at < next.file->text.length;) {
        Str line = take_line(&next), value, content = str_trim(line);
        if (!content.length || content.data[0] == '#')
            continue;
        if (content.data == line.data || key_of(content, &value) >= 0)
            break;
        end = content.data + content.length;
        *reader = next;
    }
    return (Str){start, (size_t)(end - start)};
}

static const char *beside(const Reader *reader, Str name)
{
    const char *path = reader->file->path, *slash = strrchr(path, '/');
    int length = slash && !str_starts_with(name, STR("/")) ? (int)(slash + 1 - path) : 0;
    return str_format(reader->arena, "%.*s%.*s", length, path, STR_ARG(name)).data;
}

static void read_value(Reader *reader, TestStep *step)
{
    Str *value = &step->value;
    Scanner scanner = scanner_on(*value);
    Int128 now;
    size_t order = strlen(" in order");
    if (step->kind == STEP_SETUP || step->kind == STEP_SCRIPT) {
        *value = take_statements(reader, *value);
        step->file = str_ends_with(*value, STR(";")) ? NULL : beside(reader, *value);
        if (step->file && !disk_exists(step->file))
            COMPLAIN(reader, "there is no file `%s`; statements in its place must end in `;`",
                     step->file);
    } else if (step->kind <= STEP_HIVECONF && !memchr(value->data, '=', value->length)) {
        COMPLAIN(reader, "`%s` takes NAME=VALUE", KEYS[step->kind]);
    } else if (step->kind == STEP_NOW &&
               (!timestamp_scan(&scanner, HIVE_4, &now) || !scan_done(&scanner))) {
        COMPLAIN(reader, "`now` takes a time such as 2024-03-01 06:00:00");
    } else if (step->kind == STEP_EXPECT && value->length > order) {
        step->is_ordered = str_equal_nocase(str_slice(*value, value->length - order, value->length),
                                            STR(" in order"));
        value->length -= step->is_ordered ? order : 0;
    }
    if (!value->length)
        COMPLAIN(reader, "`%s` needs a value", KEYS[step->kind]);
}

static TestStep *step_for_rows(Reader *reader)
{
    TestStep *step = reader->last;
    if (step && (step->kind == STEP_GIVEN || step->kind == STEP_EXPECT) && !step->file)
        return step;
    COMPLAIN(reader, "rows belong under `given` or `expect`, either between bars or in one file");
    return NULL;
}

static void read_row_file(Reader *reader, Str name)
{
    TestStep *step = step_for_rows(reader);
    if (!step)
        return;
    if (step->rows.header.count)
        COMPLAIN(reader, "there are rows here already");
    step->file = step->rows.path = beside(reader, name);
    Str text;
    int error = fixture_load(reader->arena, step->file, reader->encoding, &text);
    if (!error)
        fixture_read(reader->arena, &step->rows, text, reader->problems);
    if (!error && !step->rows.header.count && step->kind == STEP_GIVEN)
        COMPLAIN(reader, "`%s` is empty: it needs at least a header", step->file);
    else if (error && (error != ENOENT || !reader->may_lack_rows || step->kind != STEP_EXPECT))
        COMPLAIN(reader, "cannot read `%s`: %s", step->file, fixture_error(error));
}

static void read_row(Reader *reader, Str line, size_t start)
{
    TestStep *step = step_for_rows(reader);
    if (!step)
        return;
    if (!step->rows.header.count)
        step->rows_start = start;
    step->rows_end = reader->at;
    fixture_add_line(reader->arena, &step->rows, line, reader->line, reader->problems);
}

static void begin_case(Reader *reader, Str name, uint32_t line)
{
    TestCase test = {name, line, {0}};
    VEC_FOREACH (step, reader->common)
        vec_push(reader->arena, &test.steps, *step);
    vec_push(reader->arena, &reader->file->cases, test);
    reader->last = NULL;
}

static void refuse_line(Reader *reader, Str line)
{
    const char *colon = memchr(line.data, ':', line.length);
    Suggestion nearest = suggestion_for(
        str_lower(reader->arena, str_slice(line, 0, colon ? (size_t)(colon - line.data) : 0)));
    for (size_t i = 0; i < KEY_COUNT; i++)
        suggestion_consider(&nearest, str_from(KEYS[i]));
    if (colon && nearest.best.data)
        COMPLAIN(reader, "no such key; did you mean `%.*s`?", STR_ARG(nearest.best));
    else
        COMPLAIN(reader, "expected a row between bars, or one of test:, script:, given:, expect:, "
                         "expect-error:, rows:, setup:, hivevar:, hiveconf: and now:");
}

static void read_line(Reader *reader)
{
    TestFile *file = reader->file;
    size_t start = reader->at;
    Str line = str_trim(take_line(reader)), value;
    int key = key_of(line, &value);
    if (!line.length || line.data[0] == '#')
        return;
    if (line.data[0] == '|') {
        read_row(reader, line, start);
    } else if (key < 0) {
        refuse_line(reader, line);
    } else if (key == KEY_TEST) {
        begin_case(reader, value, reader->line);
    } else if (key == KEY_ROWS) {
        read_row_file(reader, value);
    } else {
        TestStep *step = reader->last = ARENA_NEW(reader->arena, TestStep);
        *step = (TestStep){(StepKind)key,
                           reader->line,
                           value,
                           .rows.path = file->path,
                           .rows_start = reader->at,
                           .rows_end = reader->at};
        read_value(reader, step);
        vec_push(reader->arena,
                 file->cases.count ? &file->cases.items[file->cases.count - 1].steps
                                   : &reader->common,
                 step);
    }
}

TestFile *test_file_read(Arena *arena, const char *path, const char *encoding, bool may_lack_rows,
                         Buf *problems)
{
    TestFile *file = ARENA_NEW(arena, TestFile);
    Reader reader = {arena, file, encoding, may_lack_rows, .problems = problems};
    size_t before = problems->length;
    int error = fixture_load(arena, file->path = path, encoding, &file->text);
    if (error)
        COMPLAIN(&reader, "%s", fixture_error(error));
    while (!error && reader.at < file->text.length)
        read_line(&reader);
    if (!file->cases.count)
        begin_case(&reader, str_from(path_base(path)), 1);
    for (uint32_t i = 0; i < file->cases.count && problems->length == before; i++) {
        bool expects = false;
        VEC_FOREACH (step, file->cases.items[i].steps)
            expects |= (*step)->kind >= STEP_EXPECT_ERROR;
        if (!expects)
            complain(problems, path, file->cases.items[i].line,
                     "the test has no `expect`, so it could not fail");
    }
    return problems->length == before ? file : NULL;
}
