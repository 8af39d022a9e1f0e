/* A .hqltest file and, after the first form feed, the file rows.csv that it may name. Each cell is
 * read as several types, and rows that are printed must read back. The files go in the working
 * folder. */
#include "backends/test/test_file.h"
#include "backends/test/cell.h"

#include "analyzer/types/type.h"
#include "fuzz.h"

static void read_cells(Arena *arena, const FixtureRow *row)
{
    static const char *const TYPES[] = {"int", "decimal(9,2)", "timestamp", "binary",
                                        "map<string,array<struct<a:double,b:date>>>"};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        const Type *type = type_parse(arena, str_from(TYPES[i]));
        VEC_FOREACH (cell, row->cells)
            if (cell->data)
                cell_value(arena, type, *cell, NULL, &(Value){0});
    }
}

static void check_rows(Arena *arena, const Fixture *rows)
{
    VEC_FOREACH (row, rows->rows)
        read_cells(arena, row);
    if (!rows->separator || !rows->header.count)
        return;
    Buf text = buf_new(arena), problems = buf_new(arena);
    fixture_print(&text, rows, STR(""), NULL, STR("\n"));
    Fixture again = {.path = rows->path, .separator = rows->separator};
    fixture_read(arena, &again, buf_view(&text), &problems);
    if (problems.length || again.header.count != rows->header.count)
        abort();
}

static void read_file(void *arena)
{
    Buf problems = buf_new(arena);
    const TestFile *file = test_file_read(arena, "input" TEST_SUFFIX, NULL, false, &problems);
    if (!file && !problems.length)
        abort();
    for (uint32_t i = 0; file && i < file->cases.count; i++)
        VEC_FOREACH (step, file->cases.items[i].steps)
            check_rows(arena, &(*step)->rows);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Str text = fuzz_text(data, size);
    const char *feed = memchr(text.data, '\f', text.length);
    size_t length = feed ? (size_t)(feed - text.data) : text.length;
    fuzz_write("input" TEST_SUFFIX, str_slice(text, 0, length));
    fuzz_write("rows.csv", str_slice(text, length + (feed != NULL), text.length));
    Guard guard = {0};
    Arena arena;
    arena_init(&arena, &guard);
    guard_run(&guard, read_file, &arena);
    arena_release(&arena);
    return 0;
}
