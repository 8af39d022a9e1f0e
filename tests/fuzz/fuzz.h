/* What the libFuzzer targets share. tests/README.md says how to run them. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "ast/base/ctx.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define FUZZ_SCHEMA                                                                                \
    "CREATE TABLE t (a INT, b STRING, c DECIMAL(9,2), d DATE, e ARRAY<STRUCT<x:DOUBLE>>, m "       \
    "MAP<STRING,BIGINT>) "                                                                         \
    "PARTITIONED BY (p STRING); ALTER TABLE t ADD PARTITION (p='1');"                              \
    "CREATE TABLE u (a BIGINT, k TIMESTAMP) CLUSTERED BY (a) INTO 2 BUCKETS; CREATE VIEW v AS "    \
    "SELECT a, p FROM t"

/* The last byte makes a target's choices, so that any text is a seed. */
static inline unsigned fuzz_choice(const uint8_t *data, size_t size, unsigned count)
{
    return size ? data[size - 1] % count : 0;
}

static inline Str fuzz_text(const uint8_t *data, size_t size)
{
    return (Str){size ? (const char *)data : "", size - (size > 0)};
}

static inline HiveVersions fuzz_version(const uint8_t *data, size_t size)
{
    return HIVE_DEFAULT >> fuzz_choice(data, size, 3);
}

/* The validator, which looks at the plan after each rewrite, must have found nothing. */
static inline void fuzz_check_plans(const Ctx *cx)
{
    VEC_FOREACH (diag, cx->diags) {
        if ((*diag)->code == DIAG_INTERNAL) {
            fprintf(stderr, "%s\n", (*diag)->message);
            abort();
        }
    }
}

static inline void fuzz_write(const char *path, Str content)
{
    FILE *file = fopen(path, "w");
    if (!file || fwrite(content.data, 1, content.length, file) != content.length ||
        fclose(file) != 0)
        abort();
}
