/* Prints SQL from the templates of ast/print.def. */
#include "ast/fields.h"
#include "ast/printer.h"

#define INDENT_WIDTH 4
#define DEEPEST_INDENT 20 /* keeps the output's size linear */

static const char *const TEMPLATES[AST_KIND_COUNT] = {
#define PRINT(KIND, template) [AST_##KIND] = (template),
#include "ast/print.def"
};

static void break_line(Printer *p, bool or_space)
{
    if (p->breaks_lines) {
        buf_char(p->out, '\n');
        buf_repeat(p->out, ' ',
                   INDENT_WIDTH * (p->indent < DEEPEST_INDENT ? p->indent : DEEPEST_INDENT));
    } else if (or_space) {
        buf_char(p->out, ' ');
    }
}

static const AstField *take_field(const Ast *node, const char **template)
{
    Str name = {*template, strspn(*template, "abcdefghijklmnopqrstuvwxyz_")};
    *template += name.length;
    const AstField *field = ast_fields(node->kind);
    while (field->kind && !str_equal(name, str_from(field->name)))
        field++;
    assert(field->kind);
    return field;
}

static void print_list(Printer *p, AstList list, const char *separator)
{
    for (uint32_t i = 0; i < list.count; i++) {
        if (i)
            print_template(p, NULL, separator);
        print_node(p, list.items[i]);
    }
}

static void parenthesize_from(Printer *p, size_t start)
{
    buf_text(p->out, " )");
    memmove(p->out->data + start + 1, p->out->data + start, p->out->length - start - 2);
    p->out->data[start] = '(';
}

/* A command's text would end at a semicolon. */
static void print_text(Printer *p, const Ast *node, Str text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == ';' && (node->kind == AST_SET || node->kind == AST_WORD))
            buf_char(p->out, '\\');
        buf_char(p->out, text.data[i]);
    }
}

static const char *print_field(Printer *p, const Ast *node, const char *template)
{
    Str style = {template, strspn(template, "+./,(=")};
    template += style.length;
    const AstField *field = take_field(node, &template);
    size_t start = p->out->length;
    switch (field->kind) {
    case FIELD_CHILD: {
        const Ast *child = field_child(node, field);
        const AstLiteral *literal = AST_AS(AstLiteral, child);
        print_node(p, child);
        if (style.length && !(literal && !literal->charset.data &&
                              (literal->type == LITERAL_NUMBER || literal->type == LITERAL_STRING)))
            parenthesize_from(p, start);
        break;
    }
    case FIELD_CHILDREN:
        print_list(p, field_children(node, field),
                   str_equal(style, STR("+"))    ? " "
                   : str_equal(style, STR("."))  ? "."
                   : str_equal(style, STR("/"))  ? "\n"
                   : str_equal(style, STR("/,")) ? ",\n"
                                                 : ", ");
        if (str_equal(style, STR("(")) && p->out->data[start] == '(')
            parenthesize_from(p, start);
        break;
    case FIELD_NAME:
        ast_print_name(p->out, name_str(field_name(node, field)));
        break;
    case FIELD_TEXT:
        print_text(p, node, field_text(node, field));
        break;
    case FIELD_ENUM:
        buf_text(p->out, field->texts[field_enum(node, field)]);
        break;
    case FIELD_FLAG:
    case FIELD_END:
        break;
    }
    return template;
}

static bool has_text(const char *text, Str wanted)
{
    for (size_t i = 0; i < wanted.length; i++)
        if (text[i] != (wanted.data[i] == '_' ? ' ' : wanted.data[i]))
            return false;
    return !text[wanted.length];
}

/* Returns where to go on: inside the braces if the condition holds, and otherwise after them. */
static const char *test_condition(const Ast *node, const char *template)
{
    bool negated = *template == '!';
    template += negated;
    const AstField *field = take_field(node, &template);
    bool holds = field_is_set(node, field);
    if (*template == '=') {
        Str wanted = {template + 1, strcspn(template + 1, " ")};
        holds = has_text(field->texts[field_enum(node, field)], wanted);
        template += 1 + wanted.length;
    }
    if (holds != negated)
        return template + 1;
    for (int depth = 1; depth; template ++)
        depth += (*template == '{') - (*template == '}');
    return template;
}

void print_template(Printer *p, const Ast *node, const char *template)
{
    while (*template) {
        char c = *template ++;
        if (c == '$') {
            template = print_field(p, node, template);
        } else if (c == '{') {
            template = test_condition(node, template);
        } else if (c == '\n' || c == '\t' || c == '\r') {
            p->indent += (c == '\t') - (c == '\r');
            break_line(p, c == '\n');
        } else if (c != '}') {
            buf_char(p->out, c);
        }
    }
}

/* As a query's body or a set operation's input. A query that starts with FROM never has
 * parentheses. */
static void print_body(Printer *p, const Ast *body)
{
    const AstQuery *query = AST_AS(AstQuery, body);
    const AstSelect *select = query ? AST_AS(AstSelect, query->body) : NULL;
    bool is_nested = query && !(select && select->from_first);
    print_template(p, NULL, is_nested ? "(\t" : "");
    print_node(p, body);
    print_template(p, NULL, is_nested ? "\r)" : "");
}

static void print_query(Printer *p, const AstQuery *query)
{
    print_template(p, &query->base, "{with WITH $with\n}");
    print_body(p, query->body);
    print_template(p, &query->base,
                   "{order_by \nORDER BY $order_by}{cluster_by \nCLUSTER BY $(cluster_by}"
                   "{distribute_by \nDISTRIBUTE BY $(distribute_by}{sort_by \nSORT BY $(sort_by}"
                   "{limit \nLIMIT $limit}{offset  OFFSET $offset}");
}

static void print_set_operation(Printer *p, const AstSetOperation *run)
{
    for (uint32_t i = 0; i < run->inputs.count; i++) {
        if (i)
            print_template(p, &run->base, "\n$op{all  ALL}\n");
        print_body(p, run->inputs.items[i]);
    }
}

static void print_values(Printer *p, const AstValues *values)
{
    buf_text(p->out, "VALUES (");
    AstList first = AST_AT(AstTuple, values->rows, 0)->items;
    for (uint32_t i = 0; i < first.count; i++) {
        buf_text(p->out, i ? ", " : "");
        print_node(p, first.items[i]);
        if (values->names.count)
            print_template(p, values->names.items[i], "{name  AS $name}");
    }
    buf_char(p->out, ')');
    for (uint32_t i = 1; i < values->rows.count; i++) {
        buf_text(p->out, ", ");
        print_node(p, values->rows.items[i]);
    }
}

/* After LATERAL VIEW ... AS a, a comma and a name would be one more alias. */
static void print_join(Printer *p, const AstJoin *join)
{
    const AstJoin *left = AST_AS(AstJoin, join->left);
    const AstLateralView *view = AST_AS(AstLateralView, left ? left->right : join->left);
    size_t start = p->out->length;
    print_node(p, join->left);
    if (join->type == AST_JOIN_COMMA && view && view->call && view->columns.count)
        parenthesize_from(p, start);
    print_template(p, &join->base,
                   "{type=, , }{!type=, \n$type }$right{on  ON $on}{using  USING ($using)}");
}

static void print_procedure(Printer *p, const AstRunProcedure *run)
{
    print_template(p, &run->base, "EXECUTE $procedure");
    switch (run->procedure) {
    case PROCEDURE_ROLLBACK:
    case PROCEDURE_EXPIRE_SNAPSHOTS:
    case PROCEDURE_SET_CURRENT_SNAPSHOT:
        print_template(p, &run->base, "{args ($args)}");
        break;
    case PROCEDURE_EXPIRE_BETWEEN:
        buf_text(p->out, " (");
        print_list(p, run->args, ") AND (");
        buf_char(p->out, ')');
        break;
    case PROCEDURE_DELETE_ORPHAN_FILES:
        print_template(p, &run->base, "{args  OLDER THAN ($args)}");
        break;
    case PROCEDURE_EXPIRE_RETAIN_LAST:
    case PROCEDURE_FAST_FORWARD:
    case PROCEDURE_CHERRY_PICK:
        print_template(p, &run->base, " $+args");
        break;
    }
}

static void print_msck(Printer *p, const AstMsck *msck)
{
    print_template(p, &msck->base, "MSCK{repair  REPAIR}{table  TABLE $table}{mode  $mode}");
    if (msck->filter)
        print_template(p, &msck->filter->base, msck->mode ? " ($values)" : " PARTITION ($values)");
}

static void print_word(Printer *p, const AstWord *word)
{
    Str text = word->text;
    bool is_plain =
        text.length && !strpbrk(text.data, " \t\n'\"") && !str_starts_with(text, STR("--"));
    const char *quote = is_plain ? "" : strchr(text.data, '"') ? "'" : "\"";
    buf_text(p->out, quote);
    print_text(p, &word->base, text);
    buf_text(p->out, quote);
}

static void print_without_template(Printer *p, const Ast *node)
{
    switch (node->kind) {
    case AST_QUERY:
        print_query(p, AST_TO(AstQuery, node));
        break;
    case AST_SET_OPERATION:
        print_set_operation(p, AST_TO(AstSetOperation, node));
        break;
    case AST_VALUES:
        print_values(p, AST_TO(AstValues, node));
        break;
    case AST_JOIN:
        print_join(p, AST_TO(AstJoin, node));
        break;
    case AST_STRUCT_FIELD:
        ast_print_name(p->out, AST_TO(AstStructField, node)->name);
        print_template(p, node, ":$type{comment  COMMENT $comment}");
        break;
    case AST_ASSIGNMENT:
        print_template(p, node, "$column = ");
        print_assigned_value(p, AST_TO(AstAssignment, node)->value);
        break;
    case AST_SET_FILE_FORMAT: {
        const AstFileFormat *format = AST_TO(AstSetFileFormat, node)->format;
        buf_text(p->out, "SET FILEFORMAT ");
        print_node(p, format->format ? &format->format->base : &format->base);
        break;
    }
    case AST_RUN_PROCEDURE:
        print_procedure(p, AST_TO(AstRunProcedure, node));
        break;
    case AST_MSCK:
        print_msck(p, AST_TO(AstMsck, node));
        break;
    case AST_SOURCE:
        print_template(p, &AST_TO(AstSource, node)->path->base, "source $text");
        break;
    default:
        print_word(p, AST_TO(AstWord, node));
        break;
    }
}

void print_node(Printer *p, const Ast *node)
{
    if (!node)
        return;
    ctx_check_depth(p->cx);
    if (TEMPLATES[node->kind])
        print_template(p, node, TEMPLATES[node->kind]);
    else if (!print_expression(p, node))
        print_without_template(p, node);
}

void ast_print_sql(Ctx *cx, Buf *out, const Ast *node)
{
    print_node(&(Printer){.cx = cx, .out = out}, node);
}

void ast_print_sql_lines(Ctx *cx, Buf *out, const Ast *node)
{
    print_node(&(Printer){.cx = cx, .out = out, .breaks_lines = true}, node);
}
