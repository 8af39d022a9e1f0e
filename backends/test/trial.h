/* Runs one test, in a session and a warehouse of its own. */
#pragma once

#include <stdatomic.h>

#include "backends/repository/repository.h"
#include "backends/test/test_file.h"

typedef struct TrialOptions {
    bool updates; /* rows that differ are no failure, but a correction */
    bool allow_exec;
    const atomic_int *cancelled;
} TrialOptions;

typedef struct Correction {
    const TestStep *step;
    Fixture rows;
} Correction;

typedef struct Trial {
    const TestFile *file;
    const TestCase *test;
    RepoFile *home; /* whose configuration and view of the repository the test has */

    Str failure; /* lines that are safe on a terminal; empty if it passed */
    VEC(Correction) corrections;
    double seconds;
} Trial;

/* The results are in the arena. */
void trial_run(Trial *trial, TrialOptions options, Arena *arena);

/* Writes the corrections of one file's trials, or adds to `problems`. */
void trials_correct(Arena *arena, const Trial *trials, size_t count, const char *encoding,
                    Buf *problems);
void trials_write_junit(Buf *out, const Trial *trials, size_t count);
