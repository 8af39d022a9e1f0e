/* The rules about speed, each a kind of advice from backends/lint/advice.c.
 * Tests: tests/cases/lint/speed.test */
#include "backends/lint/advice.h"
#include "backends/lint/rule.h"

static void report_advice(Lint *lint, const Optimized *optimized, AdviceKind kind)
{
    Advices found = advise(lint->cx, lint->outcome->bound, optimized, kind);
    VEC_FOREACH (advice, found)
        lint_report(lint, advice->span, "%s", advice->message)->hint = advice->hint;
}

#define ADVICE_RULE(id, KIND, ...)                                                                 \
    static void check_##id(Lint *lint, const Optimized *optimized)                                 \
    {                                                                                              \
        report_advice(lint, optimized, ADVICE_##KIND);                                             \
    }                                                                                              \
    const LintRule LINT_##id = {.severity = SEVERITY_WARNING,                                      \
                                .off_by_default = true,                                            \
                                .check_optimized = check_##id,                                     \
                                __VA_ARGS__}

ADVICE_RULE(full_scan, FULL_SCAN, .name = "full-scan",
            .finds = "A partitioned table whose partitions are all read, or all but a few, even "
                     "where strict mode is content: the only condition is `IS NOT NULL`, `<>` or a "
                     "join on the partition column.",
            .why = "Strict mode looks for a condition, not for one that leaves anything out.",
            .example = "SELECT id FROM logs WHERE dt IS NOT NULL",
            .instead = "SELECT id FROM logs WHERE dt >= '2024-01-01'");

ADVICE_RULE(
    skewed_key, SKEWED_KEY, .name = "skewed-key",
    .finds = "A large join or window on one column that statistics show to be largely NULL or to "
             "have very few values, or that is declared SKEWED BY.",
    .why = "One reducer gets most of the rows, and the job waits for it.",
    .example = "ALTER TABLE users UPDATE STATISTICS SET ('numRows' = '50000000');\nALTER TABLE "
               "users UPDATE STATISTICS FOR COLUMN city SET ('numDVs' = '900', 'numNulls' = "
               "'20000000');\nSELECT rank() OVER (PARTITION BY city ORDER BY id) FROM users",
    .instead =
        "SELECT rank() OVER (PARTITION BY city ORDER BY id) FROM users WHERE city IS NOT NULL");

ADVICE_RULE(unpartitioned_window, UNPARTITIONED_WINDOW, .name = "unpartitioned-window",
            .finds = "A window without PARTITION BY, over rows that are not known to be few.",
            .why = "All the rows pass through one reducer.",
            .example = "SELECT row_number() OVER (ORDER BY id) FROM users",
            .instead = "SELECT row_number() OVER (PARTITION BY city ORDER BY id) FROM users");

ADVICE_RULE(
    single_reducer_distinct, SINGLE_REDUCER_DISTINCT, .name = "single-reducer-distinct",
    .finds = "A DISTINCT aggregate without GROUP BY, over rows that are not known to be few.",
    .why = "Unless Hive manages to rewrite it, one reducer sorts every value.",
    .example = "SELECT count(DISTINCT name), count(DISTINCT city) FROM users",
    .instead = "SELECT count(name) FROM (SELECT name FROM users GROUP BY name) names;\n"
               "SELECT count(city) FROM (SELECT city FROM users GROUP BY city) cities");

ADVICE_RULE(missed_map_join, MISSED_MAP_JOIN, .name = "missed-map-join",
            .finds = "A shuffle join of a large table with one that statistics show to be small, "
                     "or no more than four times the threshold for a map join.",
            .why = "The large table is sorted and sent over the network, where broadcasting the "
                   "small one would do.",
            .example = "SET hive.auto.convert.join=false;\nALTER TABLE users UPDATE STATISTICS SET "
                       "('numRows' = '1000', 'rawDataSize' = '50000');\nSELECT b.id FROM "
                       "bucketed_users b JOIN users u ON b.name = u.name",
            .instead = "SET hive.auto.convert.join=true;\nSELECT b.id FROM bucketed_users b JOIN "
                       "users u ON b.name = u.name",
            .needs_stages = true);

ADVICE_RULE(
    partition_explosion, PARTITION_EXPLOSION, .name = "partition-explosion",
    .finds = "A dynamic insert that, by the statistics, makes more partitions than "
             "`hive.exec.max.dynamic.partitions` allows.",
    .why = "The job fails when it gets there, and with the limit raised it floods the metastore.",
    .example = "ALTER TABLE users UPDATE STATISTICS FOR COLUMN name SET ('numDVs' = "
               "'80000');\nINSERT INTO logs PARTITION (dt) SELECT id, id, name FROM users",
    .instead = "INSERT INTO logs PARTITION (dt = '2024-01-31') SELECT id, id FROM users");

ADVICE_RULE(
    small_files, SMALL_FILES, .name = "small-files",
    .finds = "A dynamic insert with no DISTRIBUTE BY, while files are not merged.",
    .why = "Each task writes a file into each partition that it meets, and many small files slow "
           "every later reader.",
    .example = "INSERT INTO logs PARTITION (dt) SELECT id, id, city FROM users",
    .instead = "INSERT INTO logs PARTITION (dt) SELECT id, id, city FROM users DISTRIBUTE BY city");

ADVICE_RULE(repeated_cte, REPEATED_CTE, .name = "repeated-cte",
            .finds = "A CTE with a join, a grouping or a window that is used more than once and is "
                     "not materialized.",
            .why = "Hive expands a CTE at each use, so the work may be done each time.",
            .example = "WITH c AS (SELECT city, count(*) n FROM users GROUP BY city)\nSELECT "
                       "a.city FROM c a JOIN c b ON a.n = b.n",
            .instead = "CREATE TEMPORARY TABLE c AS SELECT city, count(*) n FROM users GROUP BY "
                       "city;\nSELECT a.city FROM c a JOIN c b ON a.n = b.n");
