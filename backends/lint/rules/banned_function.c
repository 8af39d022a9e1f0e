/* banned-function. Tests: tests/cases/lint/team.test */
#include "backends/lint/rule.h"
#include "backends/repository/config.h"

/* A ban on a built-in function holds for its other names too. */
static bool is_same(Ctx *cx, Name called, Name banned)
{
    const Function *function = function_find(banned, cx->version);
    return name_equal(called, banned) ||
           (function && function == function_find(called, cx->version));
}

static void check(Lint *lint, const Ast *node)
{
    const AstCall *call = AST_TO(AstCall, node);
    Arena *arena = lint->cx->arena;
    StrVec values = lint_option(lint, "ban-functions");
    VEC_FOREACH (value, values) {
        const char *colon = strchr(value->data, ':');
        StrVec names = config_list(
            arena, colon ? str_slice(*value, 0, (size_t)(colon - value->data)) : *value);
        VEC_FOREACH (name, names)
            if (is_same(lint->cx, call->name, name_make(arena, *name)))
                lint_report(lint, call->name_span, "`%s` is banned in this repository",
                            call->name.text)
                    ->hint = colon ? str_trim(str_from(colon + 1)).data : NULL;
    }
}

const LintRule LINT_banned_function = {
    .name = "banned-function",
    .severity = SEVERITY_ERROR,
    .finds = "A call of a function that hqlc.ini bans, by any of its names.",
    .why = "A team may rule out functions that run arbitrary Java, or that make a rerun give other "
           "rows.",
    .example = "SELECT id FROM logs WHERE dt = current_date",
    .instead = "SELECT id FROM logs WHERE dt = '${day}'",
    .options = {{"ban-functions",
                 "current_date, current_timestamp: take the day from the scheduler",
                 "Functions and, after a colon, what to tell whoever uses one.", NULL}},
    .node_kinds = {AST_CALL},
    .check_node = check,
};
