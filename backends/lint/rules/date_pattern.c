/* date-pattern. Tests: tests/cases/lint/dates.test */
#include "analyzer/functions/date_pattern.h"
#include "backends/lint/literals.h"

/* The pattern's letters, one for each field: "yMdHms". NULL if it is valid in neither dialect. */
static const char *letters_of(Arena *arena, Str pattern)
{
    for (int modern = 0; modern < 2; modern++) {
        Buf letters = buf_new(arena);
        DateFields fields = {.rest = scanner_on(pattern), .modern = modern};
        for (DateField field; date_field_next(&fields, &field);)
            if (is_letter(field.letter))
                buf_char(&letters, field.letter == 'M' && field.count > 2 ? 'L' : field.letter);
        if (!fields.invalid)
            return buf_view(&letters).data;
    }
    return NULL;
}

static bool has_any(const char *letters, const char *const *runs)
{
    for (; *runs; runs++)
        if (strstr(letters, *runs))
            return true;
    return false;
}

#define HAS_ANY(letters, ...) has_any(letters, (const char *const[]){__VA_ARGS__, NULL})

/* Gives what is wrong, and sets the hint; or NULL. */
static const char *problem_with(const char *letters, const char **hint)
{
    bool has_hour = strpbrk(letters, "HhkK");
    if (!strchr(letters, 'w') && strchr(letters, 'Y'))
        return *hint = "write yyyy",
               "`Y` is the year that a week belongs to, which differs around New Year";
    if (HAS_ANY(letters, "ym", "um", "md", "my", "ymD") &&
        !HAS_ANY(letters, "Hmd", "hmd", "Hmy", "hmy") && (!has_hour || !strpbrk(letters, "ML")))
        return *hint = "write MM", "`m` is the minute, not the month";
    if (strchr(letters, 'D') && strpbrk(letters, "ML") && !strchr(letters, 'd'))
        return *hint = "write dd", "`D` is the day of the year, not of the month";
    if (HAS_ANY(letters, "HM", "hM") && !strchr(letters, 'm') && !HAS_ANY(letters, "HMd", "hMd"))
        return *hint = "write mm", "`M` is the month, not the minute";
    if (strstr(letters, "mS") && !strchr(letters, 's'))
        return *hint = "write ss", "`S` is the fraction of a second, not the second";
    if (strchr(letters, 'h') && !strchr(letters, 'a'))
        return *hint = "write HH, or add `a` for AM and PM",
               "`h` counts from 1 to 12, so afternoon and morning look the same";
    return NULL;
}

static void check(Lint *lint, const Ast *node)
{
    const AstCall *call = AST_TO(AstCall, node);
    bool second = name_is(call->name, "date_format") || name_is(call->name, "from_unixtime") ||
                  name_is(call->name, "unix_timestamp") || name_is(call->name, "to_unix_timestamp");
    const AstLiteral *pattern = second                              ? string_argument(call, 1)
                                : name_is(call->name, "add_months") ? string_argument(call, 2)
                                                                    : NULL;
    if (!pattern)
        return;
    const char *letters = letters_of(lint->cx->arena, pattern->text),
               *hint = "Hive takes Java's patterns, such as 'yyyy-MM-dd HH:mm:ss'";
    bool foreign = strchr(pattern->text.data, '%') || strcasestr(pattern->text.data, "hh24");
    const char *problem = !letters || foreign ? "this is not one of Java's date patterns"
                                              : problem_with(letters, &hint);
    if (problem)
        lint_report(lint, pattern->span, "%s", problem)->hint = hint;
}

const LintRule LINT_date_pattern = {
    .name = "date-pattern",
    .severity = SEVERITY_WARNING,
    .finds = "A date pattern with a letter in the wrong case, such as `YYYY`, `DD`, `mm` for the "
             "month or `hh` without `a`, or one in another system's syntax.",
    .why = "Java gives each case its own meaning. `YYYY` is right on all but a few days of the "
           "year, so tests rarely catch it.",
    .example = "SELECT date_format(current_date, 'YYYY-mm')",
    .instead = "SELECT date_format(current_date, 'yyyy-MM')",
    .node_kinds = {AST_CALL},
    .check_node = check,
};
