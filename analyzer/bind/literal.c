/* Literals, intervals and the parameters of prepared statements. */
#include "analyzer/types/literal.h"
#include "analyzer/bind/binder.h"
#include "ast/base/scanner.h"

static const Expr *written(Block *block, bool is_valid, const Literal *literal, Span span)
{
    if (!is_valid)
        return bind_failure(block->binder, span);
    return expr_finish(
        block->cx, (Expr){.kind = EXPR_CONSTANT,
                          .written = true,
                          .type = literal->type,
                          .span = span,
                          .value = arena_copy(block->cx->arena, &literal->value, sizeof(Value))});
}

/* Hive scans a suffix in any letter case, but knows it only in capitals; Java itself reads 1d. */
static void check_suffix(Block *block, const AstLiteral *node)
{
    Ctx *cx = block->cx;
    Str text = span_text(&cx->sources, node->span);
    if (node->type == LITERAL_NUMBER || node->type == LITERAL_DOUBLE)
        return;
    Buf capitals = buf_new(cx->arena);
    for (size_t i = 0; i < text.length; i++)
        buf_char(&capitals, i < node->text.length ? text.data[i] : ascii_upper(text.data[i]));
    if (str_equal(buf_view(&capitals), text))
        return;
    Diag *diag = bind_error(block->binder, DIAG_INVALID_NUMBER, node->span,
                            "the suffix of `%.*s` must be in capitals", STR_ARG(text));
    diag_hint(cx, diag, "write `%s`", capitals.data);
    diag->fix_span = node->span;
    diag->fix_text = capitals.data;
}

static const Expr *bind_number(Block *block, const AstLiteral *node, bool negated, Span span)
{
    static const TypeKind KINDS[] = {
        [LITERAL_NUMBER] = TYPE_UNKNOWN,    [LITERAL_TINYINT] = TYPE_TINYINT,
        [LITERAL_SMALLINT] = TYPE_SMALLINT, [LITERAL_BIGINT] = TYPE_BIGINT,
        [LITERAL_DOUBLE] = TYPE_DOUBLE,     [LITERAL_DECIMAL] = TYPE_DECIMAL,
    };
    check_suffix(block, node);
    Literal literal;
    bool is_valid = literal_number(block->cx, KINDS[node->type], node->text, span, &literal);
    if (is_valid && negated)
        literal_negate(&literal);
    return written(block, is_valid, &literal, span);
}

static const Expr *valueless(Block *block, const Type *type, const AstLiteral *node)
{
    block->binder->statement->has_unknowns = true;
    return expr_variable(block->cx, type, str_format(block->cx->arena, "'%s'", node->text.data),
                         node->span);
}

static const Expr *bind_datetime(Block *block, const AstLiteral *node, TypeKind kind)
{
    if (node->has_placeholder)
        return valueless(block, &primitive_types[kind], node);
    Literal literal;
    return written(block, literal_datetime(block->cx, kind, node->text, node->span, &literal),
                   &literal, node->span);
}

static const Expr *bind_string(Block *block, const AstLiteral *node)
{
    if (node->has_placeholder)
        return valueless(block, T_STRING, node);
    const Expr *text =
        written(block, true, &(Literal){T_STRING, value_string(node->text)}, node->span);
    if (!node->charset.data || !str_starts_with_nocase(node->text, STR("0x")))
        return text;

    note_beyond_cbo(block->binder, "a string in hexadecimal", false);
    /* _UTF8 0xE4B8AD is decode(unhex('E4B8AD'), 'UTF8'). */
    Ctx *cx = block->cx;
    const Expr *digits = expr_string(cx, str_slice(node->text, 2, node->text.length), node->span);
    const Expr *bytes = expr_resolve_call(cx, function_find(name_from("unhex"), HIVE_ALL),
                                          EXPRS(digits), (CallSyntax){0}, node->span);
    const Expr *decoded = expr_resolve_call(
        cx, function_find(name_from("decode"), HIVE_ALL),
        EXPRS(bytes, expr_string(cx, node->charset, node->span)), (CallSyntax){0}, node->span);
    return bind_checked(block->binder, decoded, node->span);
}

const Expr *bind_literal(Block *block, const AstLiteral *node, bool negated, Span span)
{
    switch (node->type) {
    case LITERAL_NULL:
        return written(block, true, &(Literal){T_VOID, NULL_VALUE}, span);
    case LITERAL_BOOLEAN:
        return written(block, true, &(Literal){T_BOOLEAN, value_boolean(node->text.data[0] == 't')},
                       span);
    case LITERAL_STRING:
    case LITERAL_BYTES:
        return bind_string(block, node);
    case LITERAL_DATE:
        return bind_datetime(block, node, TYPE_DATE);
    case LITERAL_TIMESTAMP:
        return bind_datetime(block, node, TYPE_TIMESTAMP);
    case LITERAL_TIMESTAMP_LOCAL:
        return bind_datetime(block, node, TYPE_TIMESTAMP_LOCAL);
    case LITERAL_NUMBER:
    case LITERAL_TINYINT:
    case LITERAL_SMALLINT:
    case LITERAL_BIGINT:
    case LITERAL_DOUBLE:
    case LITERAL_DECIMAL:
        break;
    }
    return bind_number(block, node, negated, span);
}

const Expr *bind_interval(Block *block, const AstInterval *interval)
{
    static const IntervalOf UNITS[] = {
        [UNIT_YEAR_TO_MONTH] = INTERVAL_OF_YEAR_TO_MONTH,
        [UNIT_DAY_TO_SECOND] = INTERVAL_OF_DAY_TO_SECOND,
        [UNIT_YEAR] = INTERVAL_OF_YEARS,
        [UNIT_MONTH] = INTERVAL_OF_MONTHS,
        [UNIT_DAY] = INTERVAL_OF_DAYS,
        [UNIT_HOUR] = INTERVAL_OF_HOURS,
        [UNIT_MINUTE] = INTERVAL_OF_MINUTES,
        [UNIT_SECOND] = INTERVAL_OF_SECONDS,
    };
    Ctx *cx = block->cx;
    Span span = interval->span;
    const AstLiteral *amount = AST_AS(AstLiteral, interval->value);
    if (amount && !amount->has_placeholder && amount->type != LITERAL_NULL) {
        Literal literal;
        return written(block,
                       literal_interval(cx, UNITS[interval->unit], amount->text, span, &literal),
                       &literal, span);
    }
    const Expr *unit = expr_integer(cx, T_INT, UNITS[interval->unit], span);
    return bind_operator(block, FN_INTERVAL, EXPRS(unit, bind_expr(block, interval->value)), span);
}

const Expr *bind_parameter(Block *block, const Ast *parameter)
{
    Binder *binder = block->binder;
    if (!binder->allows_parameters) {
        bind_error(binder, DIAG_INVALID_QUERY, parameter->span,
                   "`?` stands only in a statement given to PREPARE");
        return bind_failure(binder, parameter->span);
    }
    if (!binder->arguments.count)
        return expr_variable(block->cx, T_UNKNOWN, STR("?"), parameter->span);
    uint32_t earlier = 0;
    AST_FOREACH (Ast, other, binder->parameters)
        earlier += other->span.start < parameter->span.start;
    Block constants = block_new(binder, NULL);
    return bind_expr(&constants, binder->arguments.items[earlier]);
}
