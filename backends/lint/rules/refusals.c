/* What Hive refuses whatever its settings. The compiler reports these. */
#include "backends/lint/rule.h"

const LintRule LINT_syntax_error = {
    .name = "syntax-error",
    .severity = SEVERITY_ERROR,
    .finds = "A statement that Hive cannot parse.",
    .why = "The script stops there, after the statements before it have already run.",
    .example = "SELECT id, FROM users",
    .instead = "SELECT id FROM users",
};

const LintRule LINT_compile_error = {
    .name = "compile-error",
    .severity = SEVERITY_ERROR,
    .finds = "A statement that parses but that Hive refuses: an unknown column, a wrong number of "
             "arguments or "
             "of inserted columns, a column outside GROUP BY. The finding has Hive's error number.",
    .why = "The script stops there, after the statements before it have already run.",
    .example = "SELECT city, name, count(*) FROM users GROUP BY city",
    .instead = "SELECT city, max(name), count(*) FROM users GROUP BY city",
};

const LintRule LINT_invalid_setting = {
    .name = "invalid-setting",
    .severity = SEVERITY_ERROR,
    .finds = "SET of a `hive.` setting that does not exist, or to a value that it cannot have.",
    .why = "Hive either stops the script or, where it does not check, carries on as if the line "
           "were not there; "
           "the second is a warning.",
    .example = "SET hive.exec.paralel=true",
    .instead = "SET hive.exec.parallel=true",
};
