/* A .hqltest file: see docs/test.md. */
#pragma once

#include "backends/test/fixture.h"

#define TEST_SUFFIX ".hqltest"

typedef enum {
    STEP_HIVEVAR,
    STEP_HIVECONF,
    STEP_NOW,
    STEP_SETUP,
    STEP_GIVEN,
    STEP_SCRIPT,
    STEP_EXPECT_ERROR,
    STEP_EXPECT,
    STEP_KIND_COUNT /* also the order in which they run */
} StepKind;

typedef struct TestStep {
    StepKind kind;
    uint32_t line;
    Str value;
    const char *file; /* a script's, unless the value is the statements; or that of the rows */
    bool is_ordered;
    Fixture rows;
    size_t rows_start, rows_end; /* where in the test file its rows are, or would be */
} TestStep;
typedef VEC(TestStep *) TestSteps;

typedef struct TestCase {
    Str name;
    uint32_t line;
    TestSteps steps; /* those before the file's first test, and its own */
} TestCase;

typedef struct TestFile {
    const char *path;
    Str text;
    VEC(TestCase) cases;
} TestFile;

/* NULL after adding to `problems`. With `may_lack_rows`, a file of expected rows need not exist. */
TestFile *test_file_read(Arena *arena, const char *path, const char *encoding, bool may_lack_rows,
                         Buf *problems);
