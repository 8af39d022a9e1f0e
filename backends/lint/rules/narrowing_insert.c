/* narrowing-insert. Tests: tests/cases/lint/guesses.test */
#include "analyzer/types/type.h"
#include "backends/lint/plans.h"

/* What the conversion may do to a value, or NULL. */
static const char *loss(const Type *from, const Type *to)
{
    if (type_is_text(from) && to->length && (!from->length || from->length > to->length))
        return "long values are cut short";
    if (type_is_text(from) && (type_is_numeric(to) || type_is_datetime(to)))
        return "values that do not parse become NULL";
    if (from->kind == TYPE_TIMESTAMP && to->kind == TYPE_DATE)
        return "the time of day is lost";
    if (!type_is_numeric(from) || !type_is_numeric(to))
        return NULL;
    if (type_is_floating(to))
        return to->kind == TYPE_FLOAT && from->kind > TYPE_SMALLINT && from->kind != TYPE_FLOAT
                   ? "only seven digits are kept"
                   : NULL;
    if (type_is_integer(from) && type_is_integer(to))
        return from->kind > to->kind ? "large values wrap round" : NULL;
    return (type_is_floating(from) && !to->scale) || from->scale > to->scale
               ? "the fraction is cut or rounded"
               : NULL;
}

static void check(Lint *lint, const Statement *statement)
{
    Ctx *cx = lint->cx;
    VEC_FOREACH (sink, statement->sinks) {
        TableColumns targets = insert_targets(cx, sink);
        for (uint32_t i = 0; i < targets.count; i++) {
            const OutputColumn *column = &sink->selected.items[i];
            const Type *from = column_type(cx, column->id), *to = targets.items[i].type;
            if (!column->named || !loss(from, to))
                continue;
            Diag *diag = lint_report(lint, column->span, "`%s` is %s and goes into %s: %s",
                                     column->name.text, type_name(cx->arena, from),
                                     type_name(cx->arena, to), loss(from, to));
            diag_hint(cx, diag, "widen `%s`, or write the CAST if this is meant",
                      targets.items[i].name.text);
        }
    }
}

const LintRule LINT_narrowing_insert = {
    .name = "narrowing-insert",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .finds = "A named column that is inserted, with no CAST, into one that holds less.",
    .why = "Hive converts without a word: it wraps integers, rounds fractions, cuts strings and "
           "turns what does not parse into NULL.",
    .example = "INSERT INTO users SELECT id / 2 AS id, name, city FROM bucketed_users",
    .instead = "INSERT INTO users SELECT id DIV 2 AS id, name, city FROM bucketed_users",
    .check_bound = check,
};
