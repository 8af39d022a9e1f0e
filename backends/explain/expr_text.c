/* Prints typed expressions. */
#include "backends/explain/expr_text.h"

#include "analyzer/catalog/settings.h"
#include "analyzer/types/value_text.h"
#include "ast/print.h"

enum { LONGEST_SHOWN_LIST = 12 };

typedef enum {
    BIND_OR = 1,
    BIND_AND,
    BIND_NOT,
    BIND_COMPARISON,
    BIND_BITS,
    BIND_SUM,
    BIND_PRODUCT,
    BIND_SIGN,
    BIND_TIGHT
} Binding;

static Binding binding_of(const Expr *expr)
{
    if (expr->kind == EXPR_SUBQUERY && expr->arg_count)
        return BIND_COMPARISON;
    if (expr->kind != EXPR_CALL)
        return BIND_TIGHT;
    FunctionId id = expr->call->function->id;
    if (id == FN_OR || id == FN_AND || id == FN_NOT)
        return id == FN_OR ? BIND_OR : id == FN_AND ? BIND_AND : BIND_NOT;
    if (id >= FN_EQ && id <= FN_LIKE_ALL)
        return BIND_COMPARISON;
    if (id >= FN_ADD && id <= FN_MODULO)
        return id <= FN_SUBTRACT ? BIND_SUM : BIND_PRODUCT;
    if (id == FN_NEGATE || id == FN_POSITIVE || id == FN_BIT_NOT)
        return BIND_SIGN;
    return id >= FN_BIT_AND && id <= FN_BIT_XOR ? BIND_BITS : BIND_TIGHT;
}

static const Expr *shown(const ExprPrinter *printer, const Expr *expr)
{
    while (printer->shortens && expr->kind == EXPR_CAST && !expr->written)
        expr = expr->args[0];
    return expr;
}

/* In parentheses unless it binds more tightly than `around`. */
static void print_operand(const ExprPrinter *printer, const Expr *expr, Binding around)
{
    expr = shown(printer, expr);
    Binding own = binding_of(expr);
    bool is_negative =
        expr->kind == EXPR_CONSTANT && around >= BIND_SIGN && type_is_numeric(expr->type);
    bool wraps = is_negative || (!printer->brackets && own != BIND_TIGHT &&
                                 (own <= around || (own == BIND_BITS && around > BIND_COMPARISON)));
    if (wraps)
        buf_char(printer->out, '(');
    /* Decimals compare by their values, so there the exact type needs no saying. */
    if (printer->must_run && around == BIND_COMPARISON && expr->kind == EXPR_CONSTANT &&
        expr->type->kind == TYPE_DECIMAL)
        value_print_sql(printer->out, expr->type, *expr->value);
    else
        print_expr(printer, expr);
    if (wraps)
        buf_char(printer->out, ')');
}

static void print_joined(const ExprPrinter *printer, Exprs exprs, const char *separator,
                         Binding around)
{
    for (uint32_t i = 0; i < exprs.count; i++) {
        buf_text(printer->out, i ? separator : "");
        if (printer->shortens && i == LONGEST_SHOWN_LIST && i + 1 < exprs.count) {
            buf_format(printer->out, "… %u more", exprs.count - i);
            return;
        }
        print_operand(printer, exprs.items[i], around);
    }
}

void print_exprs(const ExprPrinter *printer, Exprs exprs)
{
    print_joined(printer, exprs, ", ", 0);
}

void print_conjuncts(const ExprPrinter *printer, Exprs conjuncts)
{
    print_joined(printer, conjuncts, " AND ", conjuncts.count > 1 ? BIND_OR : 0);
}

static Exprs args_between(const Expr *expr, uint32_t first, uint32_t end)
{
    return (Exprs){(const Expr **)expr->args + first, end - first, 0};
}

static void print_list(const ExprPrinter *printer, const char *opening, Exprs exprs)
{
    buf_text(printer->out, opening);
    print_exprs(printer, exprs);
    buf_char(printer->out, ')');
}

static void print_case(const ExprPrinter *printer, const Expr *expr, uint32_t first)
{
    buf_text(printer->out, first ? "CASE " : "CASE");
    if (first)
        print_expr(printer, expr->args[0]);
    for (uint32_t i = first; i < expr->arg_count; i++) {
        buf_text(printer->out, (i - first) % 2           ? " THEN "
                               : i + 1 < expr->arg_count ? " WHEN "
                                                         : " ELSE ");
        print_expr(printer, expr->args[i]);
    }
    buf_text(printer->out, " END");
}

static void print_operator(const ExprPrinter *printer, const Expr *expr)
{
    Buf *out = printer->out;
    const Function *function = expr->call->function;
    const char *spelling = function->spelling ? function->spelling : function->name.data;
    Binding binding = binding_of(expr);
    if (binding == BIND_NOT || binding == BIND_SIGN) {
        buf_text(out, binding == BIND_NOT ? "NOT " : spelling);
        print_operand(printer, expr->args[0], binding == BIND_NOT ? BIND_COMPARISON : binding);
        return;
    }
    if (binding <= BIND_AND) {
        print_joined(printer, expr_args(expr), binding == BIND_AND ? " AND " : " OR ",
                     binding == BIND_AND ? BIND_OR : BIND_AND);
        return;
    }
    bool chains_left = binding == BIND_SUM || binding == BIND_PRODUCT;
    print_operand(printer, expr->args[0],
                  binding == BIND_BITS ? BIND_PRODUCT : binding - chains_left);
    buf_char(out, ' ');
    buf_text(out, spelling);
    if (function->id == FN_IN || function->id == FN_LIKE_ANY || function->id == FN_LIKE_ALL) {
        print_list(printer, " (", args_between(expr, 1, expr->arg_count));
    } else if (expr->arg_count > 1) {
        buf_char(out, ' ');
        print_joined(printer, args_between(expr, 1, expr->arg_count), " AND ",
                     binding == BIND_BITS ? BIND_PRODUCT : binding);
    }
}

static void print_named_call(const ExprPrinter *printer, const Expr *expr, bool distinct)
{
    Buf *out = printer->out;
    const char *directions = expr->kind == EXPR_CALL ? expr->detail : NULL;
    uint32_t plain = expr->arg_count - (directions != NULL);
    for (const char *c = directions; c && *c; c++)
        plain -= *c == ',';
    buf_str(out, expr->kind == EXPR_CALL ? expr->call->function->name : expr->opaque.text);
    print_list(printer,
               distinct                                 ? "(DISTINCT "
               : expr_is_call(expr, FN_COUNT) && !plain ? "(*"
                                                        : "(",
               args_between(expr, 0, plain));
    for (uint32_t i = plain; directions && i < expr->arg_count; i++) {
        size_t length = strcspn(directions, ",");
        buf_text(out, i == plain ? " WITHIN GROUP (ORDER BY " : ", ");
        print_expr(printer, expr->args[i]);
        buf_format(out, " %.*s%s", (int)length, directions, directions[length] ? "" : ")");
        directions += length + (directions[length] != 0);
    }
}

static void print_interval(const ExprPrinter *printer, const Expr *expr)
{
    static const char *const UNITS[] = {"YEAR TO MONTH", "DAY TO SECOND", "YEAR",   "MONTH", "WEEK",
                                        "DAY",           "HOUR",          "MINUTE", "SECOND"};
    print_list(printer, "INTERVAL (", args_between(expr, 1, 2));
    buf_format(printer->out, " %s", UNITS[expr->args[0]->value->integer]);
}

/* The arguments are the grouping id and the bit of each key. */
static void print_grouping(const ExprPrinter *printer, const Expr *expr)
{
    for (uint32_t i = 1; i < expr->arg_count; i++) {
        buf_text(printer->out, i > 1 ? " + shiftright(" : "CAST(shiftright(");
        print_exprs(printer, EXPRS(expr->args[0], expr->args[i]));
        buf_format(printer->out, ") %% 2 * %llu", 1ULL << ((expr->arg_count - 1 - i) % 63));
    }
    buf_text(printer->out, " AS ");
    type_print(printer->out, expr->type);
    buf_char(printer->out, ')');
}

static void print_call(const ExprPrinter *printer, const Expr *expr)
{
    Buf *out = printer->out;
    FunctionId id = expr->call->function->id;
    if (binding_of(expr) != BIND_TIGHT) {
        buf_text(out, printer->brackets ? "(" : "");
        print_operator(printer, expr);
        buf_text(out, printer->brackets ? ")" : "");
    } else if (id == FN_WHEN || id == FN_CASE) {
        print_case(printer, expr, id == FN_CASE);
    } else if (id == FN_GROUPING && printer->must_run) {
        print_grouping(printer, expr);
    } else if (id == FN_INTERVAL) {
        print_interval(printer, expr);
    } else if (id == FN_INDEX || id == FN_FIELD) {
        print_operand(printer, expr->args[0], BIND_SIGN);
        buf_char(out, id == FN_INDEX ? '[' : '.');
        if (id == FN_FIELD) {
            ast_print_name(out, expr->args[1]->value->string);
            return;
        }
        print_expr(printer, expr->args[1]);
        buf_char(out, ']');
    } else {
        print_named_call(printer, expr, false);
    }
}

static void print_cast(const ExprPrinter *printer, const Expr *expr)
{
    buf_text(printer->out, "CAST(");
    print_expr(printer, expr->args[0]);
    buf_text(printer->out, " AS ");
    type_print(printer->out, expr->type);
    if (expr->detail) {
        buf_text(printer->out, " FORMAT ");
        ast_print_string(printer->out, str_from(expr->detail));
    }
    buf_char(printer->out, ')');
}

static void print_subquery(const ExprPrinter *printer, const Expr *expr)
{
    const Subquery *subquery = expr->subquery;
    if (expr->arg_count) {
        print_operand(printer, expr->args[0], BIND_COMPARISON);
        if (subquery->comparison == FN_EQ)
            buf_text(printer->out, " IN ");
        else
            buf_format(printer->out, " %s %s ", function_get(subquery->comparison)->spelling,
                       subquery->kind == SUBQUERY_ALL ? "ALL" : "ANY");
    }
    buf_text(printer->out, subquery->kind == SUBQUERY_EXISTS ? "EXISTS (subquery)" : "(subquery)");
}

/* Hive would take a folded `${` for a variable, so the brace is written as an escape. */
static void print_runnable_constant(const ExprPrinter *printer, const Expr *expr)
{
    Buf *out = printer->out;
    Buf text = buf_new(printer->cx->arena);
    value_print_typed_sql(&text, expr->type, *expr->value);
    for (size_t i = 0; i < text.length; i++) {
        if (i && text.data[i] == '{' && text.data[i - 1] == '$')
            buf_text(out, "\\173");
        else
            buf_char(out, text.data[i]);
    }
}

static void print_constant(const ExprPrinter *printer, const Expr *expr)
{
    if (printer->must_run)
        print_runnable_constant(printer, expr);
    else if (printer->shortens && type_is_numeric(expr->type))
        value_print(printer->out, expr->type, *expr->value, NULL);
    else
        value_print_sql(printer->out,
                        printer->shortens && type_is_text(expr->type) ? T_STRING : expr->type,
                        *expr->value);
}

void print_expr(const ExprPrinter *printer, const Expr *expr)
{
    ctx_check_depth(printer->cx);
    expr = shown(printer, expr);
    switch (expr->kind) {
    case EXPR_CONSTANT:
        print_constant(printer, expr);
        break;
    case EXPR_COLUMN:
        printer->write_column(printer, expr->column);
        break;
    case EXPR_CALL:
        print_call(printer, expr);
        break;
    case EXPR_CAST:
        print_cast(printer, expr);
        break;
    case EXPR_UNLISTED:
        ast_print_name(printer->out, name_str(expr->unlisted));
        break;
    case EXPR_SUBQUERY:
        print_subquery(printer, expr);
        break;
    case EXPR_OPAQUE:
        if (expr->opaque.is_function)
            print_named_call(printer, expr, false);
        else
            buf_str(printer->out, expr->opaque.text);
        break;
    }
}

void print_sort_keys(const ExprPrinter *printer, SortKeys keys)
{
    bool nulls_are_greatest = setting_bool(printer->cx, SETTING_HIVE_DEFAULT_NULLS_LAST);
    VEC_FOREACH (key, keys) {
        buf_text(printer->out, key == keys.items ? "" : ", ");
        print_expr(printer, key->value);
        buf_text(printer->out, key->descending ? " DESC" : "");
        if (key->nulls_first != (key->descending == nulls_are_greatest))
            buf_text(printer->out, key->nulls_first ? " NULLS FIRST" : " NULLS LAST");
    }
}

void print_aggregate(const ExprPrinter *printer, const AggregateCall *call)
{
    print_named_call(printer, call->call, call->distinct);
}

static void print_bound(Buf *out, int64_t offset)
{
    if (offset == FRAME_UNBOUNDED || offset == -FRAME_UNBOUNDED)
        buf_text(out, "UNBOUNDED");
    else if (offset)
        buf_int(out, offset < 0 ? -offset : offset);
    buf_text(out, !offset ? "CURRENT ROW" : offset < 0 ? " PRECEDING" : " FOLLOWING");
}

void print_frame(Buf *out, WindowFrame frame)
{
    buf_text(out, frame.range ? "RANGE BETWEEN " : "ROWS BETWEEN ");
    print_bound(out, frame.start);
    buf_text(out, " AND ");
    print_bound(out, frame.end);
}

bool has_own_frame(const PlanWindow *window, const WindowCall *call)
{
    const Expr *function = call->function.call;
    if (function->kind == EXPR_CALL && function->call->function->flags & FUNCTION_NO_FRAME)
        return false;
    WindowFrame frame = call->frame;
    return frame.start != -FRAME_UNBOUNDED ||
           (window->order_by.count ? !frame.range || frame.end : frame.end != FRAME_UNBOUNDED);
}
