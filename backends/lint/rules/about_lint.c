/* The findings that lint makes about its own work, and about moving to another version. */
#include "backends/lint/rule.h"

const LintRule LINT_not_checked = {
    .name = "not-checked",
    .severity = SEVERITY_NOTE,
    .finds = "A statement, or a part of one, that could not be judged: a variable or a template "
             "shapes its "
             "syntax, or it needs a file outside the repository.",
    .why = "Silence would look like approval. Give the variable a value with `--hivevar` or in "
           "hqlc.ini.",
    .example = "SELECT id FROM users ${filter}",
    .instead = "SELECT id FROM users WHERE city = '${city}'",
};

const LintRule LINT_other_dialect = {
    .name = "other-dialect",
    .severity = SEVERITY_NOTE,
    .finds = "A `.sql` or `.ddl` file that is written for another engine. It gets this one note, "
             "and its tables "
             "stay out of the catalog.",
    .why = "Its errors as HiveQL would mean nothing. If it is for Hive after all, name it `.hql`, "
           "or set "
           "`dialect = hive` for its path.",
    .example = "CREATE TABLE report (id INT AUTO_INCREMENT) ENGINE=InnoDB",
};

const LintRule LINT_version_dependent = {
    .name = "version-dependent",
    .severity = SEVERITY_NOTE,
    .finds = "A keyword, syntax, function or setting that the newest Hive refuses and an older one "
             "takes, while "
             "no version is stated.",
    .why = "Whether it is a defect depends on the cluster. Set `hive-version` in hqlc.ini, and it "
           "becomes an error "
           "or goes away.",
    .example = "CREATE TABLE visits (time STRING)",
    .instead = "CREATE TABLE visits (`time` STRING)",
};

const LintRule LINT_unused_ignore = {
    .name = "unused-ignore",
    .severity = SEVERITY_WARNING,
    .finds = "An `hqlc: ignore` comment that silences nothing, or that names no rule.",
    .why = "It would hide the next real finding in that statement.",
    .example = "SELECT id FROM users; -- hqlc: ignore[cartesian-product]",
    .instead = "SELECT id FROM users",
};

const LintRule LINT_upgrade_error = {
    .name = "upgrade-error",
    .severity = SEVERITY_ERROR,
    .finds =
        "Under `--upgrade-from`, a statement that the old version takes and the new one refuses.",
    .why = "The job stops on the first night after the upgrade.",
    .example = "SELECT id AS time FROM users",
    .instead = "SELECT id AS `time` FROM users",
};

const LintRule LINT_upgrade_type = {
    .name = "upgrade-type",
    .severity = SEVERITY_WARNING,
    .finds = "Under `--upgrade-from`, a selected column that has another type on the new version.",
    .why = "A table made from it changes its schema, and its values may be rounded or printed in "
           "another way.",
    .example = "SELECT grouping__id FROM users GROUP BY city WITH ROLLUP",
    .instead = "SELECT CAST(grouping__id AS INT) FROM users GROUP BY city WITH ROLLUP",
};

const LintRule LINT_upgrade_result = {
    .name = "upgrade-result",
    .severity = SEVERITY_WARNING,
    .finds = "Under `--upgrade-from`, a construct that compiles on both versions and can give "
             "other rows.",
    .why = "Nothing fails: the numbers just change.",
    .example = "SELECT id FROM users ORDER BY city LIMIT 10",
    .instead = "SELECT id FROM users ORDER BY city NULLS FIRST LIMIT 10",
};
