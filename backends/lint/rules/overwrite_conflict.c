/* overwrite-conflict. Tests: tests/cases/lint/guesses.test */
#include "ast/base/map.h"
#include "backends/lint/rule.h"

static void check_bound(Lint *lint, const Statement *statement)
{
    VEC_FOREACH (sink, statement->sinks) {
        if (sink->kind != SINK_INSERT || !sink->overwrite || !sink->destination ||
            sink->table->temporary || sink->dynamic_count)
            continue;
        Buf target = buf_new(lint->cx->arena);
        buf_format(&target, "`%s`", sink->table->full_name.text);
        AstList values =
            sink->destination->partition ? sink->destination->partition->values : (AstList){0};
        bool is_static = true;
        AST_FOREACH (AstPartitionValue, value, values) {
            is_static &= value->value && value->column;
            if (is_static)
                buf_format(&target, " %s=%.*s", value->column->name.text,
                           STR_ARG(span_text(&lint->cx->sources, value->value->span)));
        }
        if (is_static)
            lint_remember(lint, sink->span, 0, buf_view(&target), (Str){0});
    }
}

static void check_repository(LintSurvey *survey)
{
    Map first_writers = {0};
    VEC_FOREACH (fact, survey->facts) {
        const LintFact *first = map_get(&first_writers, (*fact)->subject);
        if (!first)
            map_put(survey->arena, &first_writers, (*fact)->subject, *fact);
        else if (first->file != (*fact)->file)
            lint_report_fact(
                survey, *fact,
                str_format(survey->arena, "%.*s is also overwritten by %s:%u",
                           STR_ARG(first->subject), first->at.place.path, first->at.place.line)
                    .data,
                "give each script a partition of its own, or join the two with UNION ALL");
    }
}

const LintRule LINT_overwrite_conflict = {
    .name = "overwrite-conflict",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .finds = "Two files that overwrite the same table or static partition.",
    .why = "Whichever runs last wins. It is off by default since a first load and a daily load "
           "often share a target on purpose.",
    .example = "INSERT OVERWRITE TABLE users SELECT * FROM bucketed_users -- in two files",
    .check_bound = check_bound,
    .check_repository = check_repository,
};
