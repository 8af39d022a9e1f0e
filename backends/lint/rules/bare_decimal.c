/* bare-decimal. Tests: tests/cases/lint/literals.test */
#include "ast/base/scanner.h"
#include "backends/lint/plans.h"

#define HINT "give the digits, as in DECIMAL(16,2); write DECIMAL(10,0) if whole numbers are meant"

static bool may_have_fraction(const Expr *value)
{
    const Type *type = value->type;
    const char *function =
        value->kind == EXPR_CALL && value->arg_count == 1 ? value->call->function->name.data : "";
    if (strcmp(function, "round") == 0 || strcmp(function, "bround") == 0 ||
        strcmp(function, "trunc") == 0)
        return false;
    return type->kind == TYPE_DECIMAL
               ? type->scale > 0
               : type_is_floating(type) || type_is_text(type) || type_is_unknown(type);
}

/* The plan has the type that the cast gives; the text tells whether it was spelt out. */
static void check_cast(Lint *lint, const Expr *expr)
{
    if (expr->kind != EXPR_CAST || !expr->written || !type_equal(expr->type, type_decimal(10, 0)) ||
        !may_have_fraction(expr->args[0]))
        return;
    Str text = span_text(&lint->cx->sources, expr->span);
    while (text.length && !is_letter(text.data[text.length - 1]) &&
           !is_digit(text.data[text.length - 1]))
        text.length--;
    if (text.length && is_letter(text.data[text.length - 1]))
        lint_report(lint, expr->span,
                    "DECIMAL alone is DECIMAL(10,0), so the fraction of %s is rounded away",
                    quoted_text(lint, expr->args[0]->span))
            ->hint = HINT;
}

static void check_bound(Lint *lint, const Statement *statement)
{
    each_written_expr(lint, statement, check_cast);
}

/* A column may well hold whole numbers, so its name must speak of money or a ratio. */
static void check_column(Lint *lint, const Ast *node)
{
    static const char *const WORDS[] = {"price",   "amount",  "amt",     "cost", "fee",
                                        "tax",     "rate",    "ratio",   "pct",  "percent",
                                        "balance", "revenue", "discount"};
    const AstColumn *column = AST_TO(AstColumn, node);
    if (!column->type || column->type->type != AST_TYPE_DECIMAL || column->type->parameters.count)
        return;
    const char *last = strrchr(column->name->name.text, '_');
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (strcmp(last ? last + 1 : column->name->name.text, WORDS[i]) == 0)
            lint_report(lint, column->type->span,
                        "DECIMAL alone is DECIMAL(10,0), so `%s` holds no fraction",
                        column->name->name.text)
                ->hint = HINT;
}

const LintRule LINT_bare_decimal = {
    .name = "bare-decimal",
    .severity = SEVERITY_WARNING,
    .finds = "DECIMAL with no precision and scale: in a cast of a value that may have a fraction, "
             "or as the type of a column named like a price or a rate.",
    .why = "It means DECIMAL(10,0): fractions are rounded away, and a number of more than ten "
           "digits becomes NULL.",
    .example = "SELECT CAST(id / 100 AS DECIMAL) FROM users",
    .instead = "SELECT CAST(id / 100 AS DECIMAL(16,2)) FROM users",
    .node_kinds = {AST_COLUMN},
    .check_node = check_column,
    .check_bound = check_bound,
};
