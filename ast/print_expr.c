/* Prints names, literals and operators, with only the parentheses that they need. */
#include <ctype.h>

#include "ast/keywords.h"
#include "ast/precedence.h"
#include "ast/printer.h"

static void print_quoted_name(Buf *out, Str name)
{
    buf_char(out, '`');
    for (size_t i = 0; i < name.length; i++)
        buf_repeat(out, name.data[i], name.data[i] == '`' ? 2 : 1);
    buf_char(out, '`');
}

void ast_print_name(Buf *out, Str name)
{
    bool is_word = name.length && isalpha((unsigned char)name.data[0]);
    for (size_t i = 1; is_word && i < name.length; i++)
        is_word = isalnum((unsigned char)name.data[i]) || name.data[i] == '_';
    const Keyword *keyword = is_word ? keyword_find(name) : NULL;
    if (is_word && !(keyword && keyword->reserved))
        buf_str(out, name);
    else
        print_quoted_name(out, name);
}

static void print_string(Buf *out, Str value, bool has_placeholder)
{
    static const char SPECIAL[] = "\n\r\t\\'", LETTERS[] = "nrt\\'";
    buf_char(out, '\'');
    for (size_t i = 0; i < value.length; i++) {
        unsigned char c = value.data[i];
        const char *special = memchr(SPECIAL, c, sizeof SPECIAL - 1);
        if (special)
            buf_format(out, "\\%c", LETTERS[special - SPECIAL]);
        else if (c < ' ' || c == 0x7F)
            buf_format(out, "\\%03o", c);
        else if (c == '{' && i && value.data[i - 1] == '$' && !has_placeholder)
            buf_text(out, "\\{");
        else
            buf_char(out, (char)c);
    }
    buf_char(out, '\'');
}

void ast_print_string(Buf *out, Str value)
{
    print_string(out, value, false);
}

static void print_literal(Printer *p, const AstLiteral *literal)
{
    static const char *const SUFFIXES[LITERAL_BYTES + 1] = {[LITERAL_TINYINT] = "Y",
                                                            [LITERAL_SMALLINT] = "S",
                                                            [LITERAL_BIGINT] = "L",
                                                            [LITERAL_DOUBLE] = "D",
                                                            [LITERAL_DECIMAL] = "BD"};
    static const char *const PREFIXES[LITERAL_BYTES + 1] = {[LITERAL_STRING] = "",
                                                            [LITERAL_DATE] = "DATE ",
                                                            [LITERAL_TIMESTAMP] = "TIMESTAMP ",
                                                            [LITERAL_TIMESTAMP_LOCAL] =
                                                                "TIMESTAMPLOCALTZ "};
    if (literal->charset.data) {
        print_template(p, &literal->base, "_$charset $text");
    } else if (PREFIXES[literal->type]) {
        buf_text(p->out, PREFIXES[literal->type]);
        print_string(p->out, literal->text, literal->has_placeholder);
    } else {
        buf_str(p->out, literal->text);
        buf_text(p->out, SUFFIXES[literal->type]);
    }
}

static void print_enclosed(Printer *p, const Ast *node, bool in_parentheses)
{
    buf_text(p->out, in_parentheses ? "(" : "");
    print_node(p, node);
    buf_text(p->out, in_parentheses ? ")" : "");
}

static void print_operand(Printer *p, const Ast *node, Level loosest)
{
    print_enclosed(p, node, ast_level(node) < loosest);
}

void print_assigned_value(Printer *p, const Ast *value)
{
    print_operand(p, value, LEVEL_SUM);
}

static void print_unary(Printer *p, const AstUnary *unary)
{
    print_template(p, &unary->base, "$op{op=NOT  }");
    /* Two minus signs would start a comment. */
    print_operand(p, unary->operand, unary->op == OP_NOT ? LEVEL_NOT : LEVEL_PRIMARY);
}

static void print_binary(Printer *p, const AstBinary *binary)
{
    Level level = ast_level(&binary->base);
    print_operand(p, binary->left, level + (level == LEVEL_COMPARISON));
    print_template(p, &binary->base, " {negated NOT }$op ");
    print_operand(p, binary->right, level + 1);
}

static void print_logical(Printer *p, const AstLogical *run)
{
    for (uint32_t i = 0; i < run->operands.count; i++) {
        if (i)
            print_template(p, &run->base, " $op ");
        print_operand(p, run->operands.items[i], ast_level(&run->base) + 1);
    }
}

static void print_test(Printer *p, const Ast *node, const Ast *value, const char *template)
{
    print_operand(p, value, LEVEL_BIT_OR);
    print_template(p, node, "{negated  NOT} ");
    print_template(p, node, template);
}

static void print_between(Printer *p, const AstBetween *between)
{
    print_test(p, &between->base, between->value, "BETWEEN ");
    print_operand(p, between->low, LEVEL_BIT_OR);
    buf_text(p->out, " AND ");
    print_operand(p, between->high, LEVEL_BIT_OR);
}

static bool is_callable_keyword(const AstCall *call)
{
    static const char WORDS[][18] = {"if",
                                     "array",
                                     "map",
                                     "bigint",
                                     "binary",
                                     "boolean",
                                     "date",
                                     "double",
                                     "float",
                                     "real",
                                     "int",
                                     "integer",
                                     "smallint",
                                     "grouping",
                                     "timestamp",
                                     "current_date",
                                     "current_timestamp"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (name_is(call->name, WORDS[i]))
            return !call->database;
    return name_is(call->name, "floor") && !call->database && call->args.count == 1 &&
           call->args.items[0]->kind != AST_STAR && !call->distinct && !call->over &&
           !call->within_group.count;
}

static void print_call(Printer *p, const AstCall *call)
{
    bool is_bare = !call->database && !call->args.count && !call->star && !call->distinct &&
                   !call->over && !call->within_group.count;
    if (is_callable_keyword(call))
        buf_name(p->out, call->name);
    else
        print_template(p, &call->base, "{database $database.}$name");
    if (is_bare &&
        (name_is(call->name, "current_date") || name_is(call->name, "current_timestamp")))
        return;
    const AstStar *star = call->args.count ? AST_AS(AstStar, call->args.items[0]) : NULL;
    buf_text(p->out, star && !star->qualifier && !call->distinct ? "(ALL " : "(");
    print_template(p, &call->base,
                   "{star *}{distinct DISTINCT }$args){nulls  $nulls}{over  OVER $over}"
                   "{within_group  WITHIN GROUP (ORDER BY $within_group)}");
}

bool print_expression(Printer *p, const Ast *node)
{
    switch (node->kind) {
    case AST_LITERAL:
        print_literal(p, AST_TO(AstLiteral, node));
        return true;
    case AST_IDENTIFIER:
        print_template(p, node,
                       name_is(AST_TO(AstIdentifier, node)->name, "default") ? "`$name`" : "$name");
        return true;
    case AST_DOT: {
        const Ast *value = AST_TO(AstDot, node)->value;
        print_enclosed(p, value, value->kind == AST_LITERAL || ast_level(value) < LEVEL_PRIMARY);
        print_template(p, node, ".$field");
        return true;
    }
    case AST_SUBSCRIPT:
        print_operand(p, AST_TO(AstSubscript, node)->value, LEVEL_PRIMARY);
        print_template(p, node, "[$index]");
        return true;
    case AST_UNARY:
        print_unary(p, AST_TO(AstUnary, node));
        return true;
    case AST_BINARY:
        print_binary(p, AST_TO(AstBinary, node));
        return true;
    case AST_LOGICAL:
        print_logical(p, AST_TO(AstLogical, node));
        return true;
    case AST_CALL:
        print_call(p, AST_TO(AstCall, node));
        return true;
    case AST_BETWEEN:
        print_between(p, AST_TO(AstBetween, node));
        return true;
    case AST_IN_LIST:
        print_test(p, node, AST_TO(AstInList, node)->value, "IN ($items)");
        return true;
    case AST_IN_SUBQUERY:
        print_test(p, node, AST_TO(AstInSubquery, node)->value, "IN (\t$query\r)");
        return true;
    case AST_QUANTIFIED:
        print_test(p, node, AST_TO(AstQuantified, node)->value,
                   "$op {all ALL}{!all ANY} (\t$query\r)");
        return true;
    case AST_LIKE_LIST:
        print_test(p, node, AST_TO(AstLikeList, node)->value,
                   "LIKE {all ALL}{!all ANY} ($patterns)");
        return true;
    case AST_IS:
        print_operand(p, AST_TO(AstIs, node)->value, LEVEL_PRIMARY);
        print_template(p, node, " IS {negated NOT }$test");
        return true;
    default:
        return false;
    }
}
