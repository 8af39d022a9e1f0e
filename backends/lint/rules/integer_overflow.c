/* integer-overflow. Tests: tests/cases/lint/literals.test */
#include "analyzer/types/decimal.h"
#include "backends/lint/plans.h"

/* Keeps the check linear on a long chain of operators. */
enum { MAX_DEPTH = 12 };

typedef struct Number {
    Int128 value;
    bool is_bigint;
} Number;

static bool fits(Number number)
{
    return number.is_bigint ? number.value == (int64_t)number.value
                            : number.value == (int32_t)number.value;
}

/* The true value of integer literals joined by + - *, if no operand has overflowed. */
static bool evaluate(const Ast *node, int depth, Number *result)
{
    const AstLiteral *literal = AST_AS(AstLiteral, node);
    const AstUnary *unary = AST_AS(AstUnary, node);
    const AstBinary *binary = AST_AS(AstBinary, node);
    int64_t value;
    Number left, right;
    if (literal && (literal->type == LITERAL_NUMBER || literal->type == LITERAL_BIGINT) &&
        ast_integer(node, &value)) {
        *result = (Number){value, literal->type == LITERAL_BIGINT || value > INT32_MAX};
        return true;
    }
    if (unary && unary->op == OP_NEGATE && depth < MAX_DEPTH &&
        evaluate(unary->operand, depth + 1, &left) && fits(left)) {
        *result = (Number){-left.value, left.is_bigint};
        return true;
    }
    if (!binary || depth == MAX_DEPTH ||
        (binary->op != OP_ADD && binary->op != OP_SUBTRACT && binary->op != OP_MULTIPLY) ||
        !evaluate(binary->right, depth + 1, &right) || !evaluate(binary->left, depth + 1, &left) ||
        !fits(left) || !fits(right))
        return false;
    result->is_bigint = left.is_bigint || right.is_bigint;
    result->value = binary->op == OP_MULTIPLY
                        ? left.value * right.value
                        : left.value + (binary->op == OP_ADD ? right.value : -right.value);
    return true;
}

static void check(Lint *lint, const Ast *node)
{
    Number number;
    if (!evaluate(node, 0, &number) || fits(number))
        return;
    Buf exact = buf_new(lint->cx->arena);
    decimal_print(&exact, (Decimal){number.value, 0});
    Diag *diag = lint_report(lint, node->span, "%s is %s, which %s cannot hold: Hive makes it %ld",
                             quoted_text(lint, node->span), buf_view(&exact).data,
                             number.is_bigint ? "a bigint" : "an int",
                             number.is_bigint ? (long)number.value : (int32_t)number.value);
    diag_hint(lint->cx, diag, "add %s to the first number", number.is_bigint ? "BD" : "L");
}

const LintRule LINT_integer_overflow = {
    .name = "integer-overflow",
    .severity = SEVERITY_WARNING,
    .finds = "Arithmetic on integer literals whose result does not fit their type.",
    .why = "Hive's integers wrap round without an error, so 30 days in milliseconds is a negative "
           "number.",
    .example = "SELECT id FROM users WHERE id > 30 * 86400 * 1000",
    .instead = "SELECT id FROM users WHERE id > 30L * 86400 * 1000",
    .node_kinds = {AST_BINARY},
    .check_node = check,
};
