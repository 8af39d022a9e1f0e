/* Encodings read back what they wrote, and no damage to a file crashes its reader. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

#include "ast/base/file.h"
#include "backends/formats/orc/orc.h"
#include "backends/formats/parquet/encodings.h"
#include "backends/session/session.h"
#include "backends/storage/scan.h"

static Guard guard;
static Arena arena;
static uint64_t state;

static void begin(void)
{
    arena_init(&arena, &guard);
    state = 88172645463325252;
}

static void end(void)
{
    arena_release(&arena);
}

TestSuite(formats, .init = begin, .fini = end);

static uint64_t draw(void)
{
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

/* Stretches of equal steps among numbers of one width. */
static int64_t *draw_numbers(size_t count, unsigned width, bool steps)
{
    int64_t *numbers = ARENA_ARRAY(&arena, int64_t, count);
    for (size_t i = 0; i < count;) {
        uint64_t number = draw() >> (64 - width), step = steps ? draw() % 3 : 0;
        for (size_t run = draw() % 4 ? 1 : draw() % 700; run && i < count; run--, number += step)
            numbers[i++] = (int64_t)number;
    }
    return numbers;
}

static Input padded(Buf *buf)
{
    memset(buf_reserve(buf, 8), 0, 8);
    return input_of(buf_view(buf));
}

Test(formats, orc_integers)
{
    enum { COUNT = 3000 };
    for (unsigned width = 1; width <= 64; width++) {
        const int64_t *numbers = draw_numbers(COUNT, width, true);
        int64_t back[COUNT];
        Buf out = buf_new(&arena);
        integer_runs_put(&out, numbers, COUNT, width % 2 == 0);
        IntegerRuns runs = {padded(&out), width % 2 == 0, .is_version_2 = true};
        integer_runs_read(&runs, back, 7);
        integer_runs_read(&runs, back + 7, COUNT - 7);
        cr_assert(!runs.in.failed && !input_left(&runs.in) && !memcmp(numbers, back, sizeof back),
                  "%u", width);
    }
}

Test(formats, parquet_levels)
{
    enum { COUNT = 3001 };
    for (unsigned width = 1; width <= 32; width++) {
        const int64_t *numbers = draw_numbers(COUNT, width, false);
        uint32_t back[COUNT];
        Buf out = buf_new(&arena);
        runs_put(&out, numbers, COUNT, width);
        Runs runs = {padded(&out), .width = width};
        runs_read(&runs, back, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            if (back[i] != numbers[i])
                cr_assert_fail("entry %zu of width %u", i, width);
    }
}

Test(formats, hadoop_numbers)
{
    for (unsigned i = 0; i < 2000; i++) {
        int64_t number = (int64_t)draw() >> i % 64;
        Int128 wide = (Int128)number * (int64_t)(draw() >> 1), back;
        Buf out = buf_new(&arena);
        put_vlong(&out, number);
        put_big_integer(&out, wide, big_integer_size(wide));
        Input in = padded(&out);
        cr_assert(take_vlong(&in) == number);
        cr_assert(big_integer_read(take_bytes(&in, input_left(&in)), &back) && back == wide);
    }
}

Test(formats, julian_calendar)
{
    cr_assert_eq(days_from_hybrid(days_of_date(1582, 10, 14)), days_of_date(1582, 10, 4));
    cr_assert_eq(days_to_hybrid(days_of_date(1, 1, 1)), days_of_date(0, 12, 30));
    for (int64_t day = days_of_date(-5, 1, 1); day < days_of_date(1582, 10, 5); day += 11)
        if (days_from_hybrid(days_to_hybrid(day)) != day)
            cr_assert_fail("day %lld", (long long)day);
}

Test(formats, thrift)
{
    for (ThriftProtocol protocol = THRIFT_BINARY; protocol <= THRIFT_COMPACT; protocol++) {
        Buf out = buf_new(&arena);
        ThriftOut outer = {&out, protocol, 0};
        thrift_put_integer(&outer, 1, THRIFT_BOOL, false);
        thrift_put_i64(&outer, 300, INT64_MIN);
        thrift_put_list(&outer, 2, THRIFT_BOOL, 20);
        for (int i = 0; i < 20; i++)
            thrift_put_integer(&outer, THRIFT_ITEM, THRIFT_BOOL, i % 2);
        ThriftOut inner = thrift_put_struct(&outer, 3);
        thrift_put_map(&inner, 1, THRIFT_STRING, THRIFT_DOUBLE, 1);
        thrift_put_string(&inner, THRIFT_ITEM, STR("key"));
        thrift_put_double(&inner, THRIFT_ITEM, 1.5);
        thrift_end(&inner);
        thrift_end(&outer);

        Input in = padded(&out);
        Thrift tree = thrift_take_struct(&arena, &in, protocol);
        const Thrift *pair = thrift_field(thrift_field(&tree, 3), 1)->parts.items;
        cr_assert(!in.failed && !input_left(&in));
        cr_assert(thrift_has(&tree, 1) && !thrift_integer(&tree, 1) &&
                  thrift_integer(&tree, 300) == INT64_MIN);
        cr_assert(thrift_field(&tree, 2)->parts.items[19].integer &&
                  !thrift_field(&tree, 2)->parts.items[18].integer);
        cr_assert(str_equal(pair[0].string, STR("key")) &&
                  real_of_bits((uint64_t)pair[1].integer, 8) == 1.5);
        for (size_t length = 0; length < out.length; length++) {
            in = input_of((Str){out.data, length});
            thrift_take_struct(&arena, &in, protocol);
            cr_assert(in.failed);
        }
    }
}

typedef struct Reading {
    Session session;
    DiskEntry file;
    size_t rows;
    bool succeeded;
} Reading;

static bool print_batch(void *data, const Batch *batch)
{
    Reading *reading = data;
    Ctx *cx = &reading->session.cx;
    TableColumns columns = catalog_find_table(cx, (Name){0}, name_from("t"))->columns;
    Buf out = buf_new(cx->arena);
    for (uint32_t i = 0; i < columns.count; i++)
        for (size_t row = 0; row < batch->rows; row++, out.length = 0)
            value_print(&out, columns.items[i].type,
                        vector_get(&batch->columns[i], columns.items[i].type->storage, row), NULL);
    reading->rows += batch->rows;
    return true;
}

static void read_file(void *data)
{
    Reading *reading = data;
    Ctx *cx = &reading->session.cx;
    ScanRequest request =
        scan_request_for(cx, catalog_find_table(cx, (Name){0}, name_from("t")), (Span){0});
    reading->succeeded = scan_each_batch(
        cx, scan_plan_files(cx, &request, NULL, (DiskEntries){&reading->file, 1, 1}), print_batch,
        reading);
}

/* The rows, or -1 after an error. */
static int64_t rows_in(Reading *reading, int descriptor, Str content)
{
    cr_assert(pwrite(descriptor, content.data, content.length, 0) == (ssize_t)content.length &&
              ftruncate(descriptor, (off_t)content.length) == 0);
    reading->file.size = content.length;
    reading->rows = 0;
    ctx_begin_statement(&reading->session.cx);
    cr_assert(ctx_protect(&reading->session.cx, (Span){0}, read_file, reading));
    return reading->succeeded ? (int64_t)reading->rows : -1;
}

static void damage(const char *name, const char *columns, const char *storage)
{
    const char *rounds = getenv("HQLC_DAMAGE_ROUNDS");
    char path[] = "/tmp/hqlc-damage-XXXXXX";
    int descriptor = mkstemp(path);
    Str sound;
    cr_assert(descriptor >= 0 &&
              !file_read(
                  &arena,
                  str_format(&arena, "%s/tests/cases/formats/files/%s", HQLC_SOURCE_DIR, name).data,
                  &sound));
    Reading reading = {.file = {path, path, .size = 0}};
    cr_assert(session_open(&reading.session, HIVE_DEFAULT, NULL,
                           &(SessionConfig){.mode = SESSION_COMPILE}));
    session_run_text(&reading.session, "schema",
                     str_format(&arena, "CREATE TABLE t (%s) %s", columns, storage));
    int64_t rows = rows_in(&reading, descriptor, sound);
    cr_assert(rows > 0, "%s", name);
    cr_assert(rows_in(&reading, descriptor, str_slice(sound, 0, sound.length - 1 - draw() % 9)) < 0,
              "%s", name);
    char *copy = arena_alloc_raw(&arena, sound.length);
    for (long round = rounds ? strtol(rounds, NULL, 10) : 150; round > 0; round--) {
        memcpy(copy, sound.data, sound.length);
        for (uint64_t changes = 1 + draw() % 3; changes; changes--)
            copy[draw() % sound.length] = (char)(draw() % 4 ? draw() : 0xFF);
        rows_in(&reading, descriptor, (Str){copy, sound.length});
    }
    session_close(&reading.session);
    close(descriptor);
    unlink(path);
}

Test(formats, damaged_files)
{
    Str all;
    cr_assert(!file_read(&arena, HQLC_SOURCE_DIR "/tests/cases/formats/all_types.columns", &all));
    const char *arrow =
        "id INT, big BIGINT, word STRING, tag STRING, price DECIMAL(9,2), ratio DOUBLE, "
        "flag BOOLEAN, `at` TIMESTAMP, items ARRAY<BIGINT>";
    damage("hqlc-plain.orc", all.data, "STORED AS ORC");
    damage("hqlc-plain.parquet", all.data, "STORED AS PARQUET");
    damage("hqlc-plain.avro", all.data, "STORED AS AVRO");
    damage("hqlc-plain.rc", all.data, "STORED AS RCFILE");
    damage("arrow-plain.parquet", arrow, "STORED AS PARQUET");
    damage("hive-snappy.orc", all.data, "STORED AS ORC");
    damage("hive-runs.orc", "a BIGINT, b INT, c STRING", "STORED AS ORC");
    damage("hive-union.orc", "u UNIONTYPE<INT,STRING>", "STORED AS ORC");
    damage("arrow-0.11.orc", arrow, "STORED AS ORC");
    damage("hive-snappy.parquet", all.data, "STORED AS PARQUET");
    damage("arrow-delta.parquet", arrow, "STORED AS PARQUET");
    damage("arrow-groups.parquet", arrow, "STORED AS PARQUET");
    damage("hive-snappy.avro", all.data, "STORED AS AVRO");
    damage("hive-gzip.rc", all.data, "STORED AS RCFILE");
    damage("hive-blocks.seq", all.data, "STORED AS SEQUENCEFILE");
    damage("hive-binary.seq", all.data,
           "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe' STORED AS "
           "SEQUENCEFILE");
}
