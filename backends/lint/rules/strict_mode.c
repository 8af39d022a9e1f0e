/* What Hive's strict checks refuse. The compiler reports these, where Hive does. */
#include "backends/lint/rule.h"

const LintRule LINT_no_partition_filter = {
    .name = "no-partition-filter",
    .severity = SEVERITY_ERROR,
    .finds = "A partitioned table that is read with no condition on a partition column. A "
             "condition counts if "
             "Hive can push it down to the table, through views, subqueries and joins.",
    .why = "Every partition is read, and `hive.strict.checks.no.partition.filter` refuses it.",
    .example = "SELECT id FROM logs WHERE dt = '2024-01-31' OR uid = 1",
    .instead = "SELECT id FROM logs WHERE dt = '2024-01-31' AND uid = 1",
};

const LintRule LINT_order_by_without_limit = {
    .name = "order-by-without-limit",
    .severity = SEVERITY_ERROR,
    .finds = "ORDER BY with no LIMIT. Hive 4 treats an outermost SORT BY in the same way.",
    .why = "One reducer sorts every row, and `hive.strict.checks.orderby.no.limit` refuses it.",
    .example = "SELECT id FROM users ORDER BY id",
    .instead = "SELECT id FROM users ORDER BY id LIMIT 1000",
};

const LintRule LINT_cartesian_product = {
    .name = "cartesian-product",
    .severity = SEVERITY_ERROR,
    .finds = "A join with no equality between its sides. Hive 4 also counts a join to a single "
             "row, and NOT IN "
             "with a subquery.",
    .why = "Every row meets every other, and `hive.strict.checks.cartesian.product` refuses it.",
    .example = "SELECT a.id FROM users a JOIN users b ON a.name = b.name OR a.city = b.city",
    .instead = "SELECT a.id FROM users a JOIN users b ON a.name = b.name\n"
               "UNION\n"
               "SELECT a.id FROM users a JOIN users b ON a.city = b.city",
};

const LintRule LINT_unsafe_comparison = {
    .name = "unsafe-comparison",
    .severity = SEVERITY_ERROR,
    .finds = "A BIGINT compared with a string or a DOUBLE and, on Hive 4, a DECIMAL compared with "
             "a string.",
    .why = "Both sides become DOUBLE, so different ids above 2^53 match. "
           "`hive.strict.checks.type.safety` refuses it.",
    .example = "SELECT id FROM users WHERE id = name",
    .instead = "SELECT id FROM users WHERE id = CAST(name AS BIGINT)",
};

const LintRule LINT_load_into_bucketed = {
    .name = "load-into-bucketed",
    .severity = SEVERITY_ERROR,
    .finds = "LOAD DATA into a bucketed table, on Hive 2. Later versions turn it into an insert.",
    .why = "The files are not hashed into buckets, so bucket joins and samples lose rows. "
           "`hive.strict.checks.bucketing` refuses it.",
    .example = "LOAD DATA INPATH '/landing/users' INTO TABLE bucketed_users",
    .instead = "LOAD DATA INPATH '/landing/users' INTO TABLE users;\n"
               "INSERT INTO bucketed_users SELECT * FROM users",
};

const LintRule LINT_offset_without_order = {
    .name = "offset-without-order",
    .severity = SEVERITY_ERROR,
    .finds = "OFFSET with no ORDER BY, on Hive 4.",
    .why = "Which rows are skipped is arbitrary, so pages overlap. "
           "`hive.strict.checks.offset.no.orderby` refuses it.",
    .example = "SELECT id FROM users LIMIT 5 OFFSET 10",
    .instead = "SELECT id FROM users ORDER BY id LIMIT 5 OFFSET 10",
};

const LintRule LINT_timestamp_conversion = {
    .name = "timestamp-conversion",
    .severity = SEVERITY_ERROR,
    .finds = "A cast between a number and a date or timestamp, on Hive 4.",
    .why = "Hive reads an integer as milliseconds and writes one as seconds. Only "
           "`hive.strict.timestamp.conversion=false` lifts the check; `hive.mapred.mode` does not.",
    .example = "SELECT CAST(id AS TIMESTAMP) FROM users",
    .instead = "SELECT CAST(from_unixtime(id) AS TIMESTAMP) FROM users",
};

const LintRule LINT_dynamic_partition_strict = {
    .name = "dynamic-partition-strict",
    .severity = SEVERITY_ERROR,
    .finds = "An insert whose partition columns are all dynamic, while "
             "`hive.exec.dynamic.partition.mode` is "
             "`strict`, as it is by default up to Hive 3.",
    .why = "Hive refuses it, to keep a mistake from overwriting every partition.",
    .example = "SET hive.exec.dynamic.partition.mode=strict;\n"
               "INSERT INTO logs PARTITION (dt) SELECT id, id, '2024-01-31' FROM users",
    .instead = "SET hive.exec.dynamic.partition.mode=nonstrict;\n"
               "INSERT INTO logs PARTITION (dt) SELECT id, id, '2024-01-31' FROM users",
};
