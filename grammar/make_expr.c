/* Builds the expressions that take more than filling in a node. */
#include "ast/precedence.h"
#include "grammar/actions.h"

/* Whether a word is nothing but variables and digits, as TOKEN_PLACEHOLDER is. */
static bool is_placeholder(Str word)
{
    int depth = 0;
    for (size_t i = 0; i < word.length; i++) {
        char c = word.data[i];
        depth += (c == '{') - (c == '}');
        if (depth == 0 && c != '}' && c != '$' && (c < '0' || c > '9'))
            return false;
    }
    return true;
}

void *make_identifier(Parser *p, Span span)
{
    if (is_placeholder(parser_text(p, span)))
        return make_placeholder(p, span);
    return AST_NEW(p->cx, AstIdentifier, span, .name = name_at(p, span));
}

/* An identifier or a placeholder as a name; NULL for anything else. */
static AstName *as_name(Parser *p, const Ast *node)
{
    bool is_word = node->kind == AST_IDENTIFIER || node->kind == AST_PLACEHOLDER;
    return is_word ? make_name(p, node->span) : NULL;
}

void *make_dot(Parser *p, Span span, const Ast *value, const AstName *field)
{
    if (value->kind == AST_PLACEHOLDER)
        value = &AST_NEW(p->cx, AstIdentifier, value->span, .name = name_at(p, value->span))->base;
    return AST_NEW(p->cx, AstDot, span, .value = value, .field = field);
}

AstStar *make_star(Parser *p, Span span, const Ast *qualifier)
{
    const AstName *parts[3];
    size_t count = 0;
    const Ast *node = qualifier;
    for (const AstDot *dot; count < 2 && (dot = AST_AS(AstDot, node)); node = dot->value)
        parts[count++] = dot->field;
    parts[count] = as_name(p, node);
    if (!parts[count]) {
        parser_refuse(p, span, "only a table's name or alias may stand before `.*`",
                      "to spread a struct, write LATERAL VIEW inline(array(x))");
        return NULL;
    }
    AstQualifiedName *name = AST_NEW(p->cx, AstQualifiedName, qualifier->span, .name = parts[0]);
    if (count)
        name->database = parts[count];
    if (count == 2) {
        if (!parser_require(p, SYNTAX_THREE_PART_NAME, span))
            return NULL;
        name->name = parts[1];
        name->suffix = parts[0];
    }
    return AST_NEW(p->cx, AstStar, span, .qualifier = name);
}

void *make_binary(Parser *p, Span span, AstOperator op, Span op_span, const Ast *left,
                  const Ast *right)
{
    return AST_NEW(p->cx, AstBinary, span, .op = op, .left = left, .right = right,
                   .op_span = op_span);
}

AstLogical *make_logical(Parser *p, AstOperator op, Span left_place, Ast *left, Span right_place,
                         const Ast *right)
{
    AstLogical *run = (AstLogical *)left;
    if (left->kind != AST_LOGICAL || run->op != op || left->span.start != left_place.start)
        run = AST_NEW(p->cx, AstLogical, left_place, .op = op,
                      .operands = list_append(p, (AstList){0}, left));
    run->operands = list_append(p, run->operands, right);
    run->span.end = right_place.end;
    return run;
}

static const Ast *default_or(Parser *p, const Ast *value)
{
    if (value->kind == AST_IDENTIFIER &&
        str_equal_nocase(parser_text(p, value->span), STR("default")))
        return &AST_NEW(p->cx, AstDefault, value->span, )->base;
    return value;
}

AstTuple *make_tuple(Parser *p, Span span, AstList items)
{
    VEC_FOREACH (item, items)
        *item = default_or(p, *item);
    return AST_NEW(p->cx, AstTuple, span, .items = items);
}

AstList untuple(AstList items)
{
    const AstTuple *tuple = items.count == 1 ? AST_AS(AstTuple, items.items[0]) : NULL;
    return tuple ? tuple->items : items;
}

AstList as_order(Parser *p, AstList values)
{
    AstList order = {0};
    AST_FOREACH (Ast, value, values)
        order = list_append(p, order, AST_NEW(p->cx, AstOrderItem, value->span, .value = value));
    return order;
}

AstCall *make_call(Parser *p, Span span, Span name_span, const char *name, AstList args)
{
    return AST_NEW(p->cx, AstCall, span, .name = name_from(name), .name_span = name_span,
                   .args = args);
}

AstCall *make_arguments(Parser *p, Span span, AstList args)
{
    const AstStar *star = AST_AS(AstStar, args.items[0]);
    if (!star || star->qualifier)
        return AST_NEW(p->cx, AstCall, span, .args = args);
    if (args.count == 1)
        return AST_NEW(p->cx, AstCall, span, .star = true);
    parser_refuse(p, star->span, "`*` as the first argument must be the only one",
                  "qualify it with the table, as in t.*");
    return NULL;
}

AstCall *name_call(Parser *p, Span span, Span name_span, AstCall *call)
{
    call->span = span;
    call->name = name_at(p, name_span);
    call->name_span = name_span;
    return call;
}

AstCall *qualify_call(Parser *p, Span span, const Ast *database, const AstName *name, AstCall *call)
{
    call->database = as_name(p, database);
    if (call->database)
        return name_call(p, span, name->span, call);
    parser_refuse(p, span_join(database->span, name->span),
                  "a function's name has at most a database before it", NULL);
    return NULL;
}

AstCall *treat_nulls(Parser *p, AstCall *call, const Token *treatment, const AstWindow *over)
{
    call->nulls = treatment->value;
    call->over = over;
    return parser_require(p, SYNTAX_NULL_TREATMENT, token_span(p, treatment)) ? call : NULL;
}

static const struct Unit {
    const char *name, *plural, *extract, *floor;
} UNITS[] = {
    {"year", "years", "year", "floor_year"},
    {"quarter", NULL, "quarter", "floor_quarter"},
    {"month", "months", "month", "floor_month"},
    {"week", "weeks", "weekofyear", "floor_week"},
    {"day", "days", "day", "floor_day"},
    {"dayofweek", NULL, "dayofweek", NULL},
    {"hour", "hours", "hour", "floor_hour"},
    {"minute", "minutes", "minute", "floor_minute"},
    {"second", "seconds", "second", "floor_second"},
};

static const struct Unit *find_unit(Str word)
{
    for (const struct Unit *unit = UNITS; unit < UNITS + COUNT_OF(UNITS); unit++)
        if (str_equal_nocase(word, str_from(unit->name)) ||
            str_equal_nocase(word, str_from(unit->plural)))
            return unit;
    return NULL;
}

AstCall *make_extract(Parser *p, Span span, Span name_span, Span unit, const Ast *value)
{
    const struct Unit *found = find_unit(parser_text(p, unit));
    if (found)
        return make_call(p, span, name_span, found->extract, list_append(p, (AstList){0}, value));
    parser_refuse(p, unit, "EXTRACT has no such field",
                  "it has YEAR, QUARTER, MONTH, WEEK, DAY, DAYOFWEEK, HOUR, MINUTE and SECOND");
    return NULL;
}

AstCall *make_floor(Parser *p, Span span, Span name_span, Span unit, const Ast *value)
{
    const struct Unit *found = find_unit(parser_text(p, unit));
    if (found && found->floor)
        return make_call(p, span, name_span, found->floor, list_append(p, (AstList){0}, value));
    parser_refuse(p, unit, "FLOOR has no such unit",
                  "it has YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE and SECOND");
    return NULL;
}

AstCall *make_trim(Parser *p, Span span, Span name_span, const char *name, const Ast *characters,
                   const Ast *value)
{
    if (!str_equal_nocase(parser_text(p, name_span), STR("trim"))) {
        parser_refuse(p, span, "only TRIM and EXTRACT have FROM among their arguments",
                      "separate the arguments with commas, as in substr(s, 2, 3)");
        return NULL;
    }
    if (!parser_require(p, SYNTAX_TRIM_FROM, span))
        return NULL;
    AstList args = append_present(p, list_append(p, (AstList){0}, value), characters);
    return make_call(p, span, name_span, name, args);
}

AstAssignment *make_assignment(Parser *p, Span span, const AstName *column, Span value_place,
                               const Ast *value)
{
    bool is_bare = value->span.start == value_place.start;
    bool is_tight_test = value->kind == AST_IS && p->version & BEHAVIOUR_IS_BINDS_TIGHTLY;
    if (is_bare && ast_level(value) < LEVEL_SUM && !is_tight_test) {
        parser_refuse(p, value_place, "an assigned value of this kind must be in parentheses",
                      "separate assignments with commas; only arithmetic may stand bare");
        return NULL;
    }
    return AST_NEW(p->cx, AstAssignment, span, .column = column, .value = default_or(p, value));
}

bool is_complex_type(const AstType *type)
{
    return type->elements.count || type->fields.count;
}
