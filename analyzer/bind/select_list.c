/* The select list: `*`, patterns, the names of items, and where later clauses can use them. */
#include "analyzer/bind/binder.h"
#include "ast/base/suggest.h"

OutputColumns expand_star(Block *block, const AstQualifiedName *qualifier, Span span)
{
    Name alias = qualifier ? qualifier->name->name : (Name){0};
    if (!qualifier && !block->scope.relations.count)
        bind_error(block->binder, DIAG_INVALID_QUERY, span, "`*` needs a FROM clause");
    if (qualifier && !name_has_placeholder(alias) && !scope_find_relation(&block->scope, alias)) {
        Suggestion suggestion = suggestion_for(name_str(alias));
        VEC_FOREACH (relation, block->scope.relations)
            if (relation->alias.text)
                suggestion_consider(&suggestion, name_str(relation->alias));
        suggestion_hint(block->cx, &suggestion,
                        bind_error(block->binder, DIAG_UNKNOWN_ALIAS, qualifier->span,
                                   "there is no table `%s` in FROM", alias.text));
    }
    return scope_list(block->cx, &block->scope, alias, span);
}

Name generated_column_name(Ctx *cx, uint32_t position)
{
    Buf name = buf_new(cx->arena);
    buf_str(&name, setting_text(cx, SETTING_HIVE_AUTOGEN_COLUMNALIAS_PREFIX_LABEL));
    buf_int(&name, position);
    return name_make(cx->arena, buf_view(&name));
}

void add_select_item(Block *block, const Expr *value, OutputColumn output, bool has_alias)
{
    vec_push(block->cx->arena, &block->items, (SelectItem){output, value, has_alias});
}

static void add_columns(Block *block, OutputColumns columns)
{
    VEC_FOREACH (column, columns)
        add_select_item(block, expr_column(block->cx, column->id, column->span), *column, false);
}

/* Stands for any number of columns: a variable that is a whole item, or what an error left. */
static void add_unknown_columns(Block *block, const Expr *value)
{
    add_select_item(block, value, (OutputColumn){.name = name_from("*"), .span = value->span},
                    false);
}

static bool is_pattern(const Ctx *cx, Name name)
{
    return name.text[strspn(name.text, "abcdefghijklmnopqrstuvwxyz0123456789_")] &&
           !name_has_placeholder(name) && bind_parse_options(cx).quoting == QUOTING_NONE;
}

/* With hive.support.quoted.identifiers=none, `(dt|hr)?+.+` selects the columns that it matches. */
static void add_matching_columns(Block *block, const AstQualifiedName *qualifier, Name pattern,
                                 Span span)
{
    Ctx *cx = block->cx;
    Str regex = str_format(cx->arena, "(?i)^(?:%s)$", pattern.text);
    OutputColumns matching = {0}, columns = expand_star(block, qualifier, span);
    VEC_FOREACH (column, columns) {
        const Expr *match = expr_call(
            cx, FN_RLIKE,
            EXPRS(expr_string(cx, name_str(column->name), span), expr_string(cx, regex, span)),
            span);
        if (!match || match->kind != EXPR_CONSTANT) {
            bind_error(block->binder, DIAG_INVALID_QUERY, span, "`%s` is not a regular expression",
                       pattern.text);
            break;
        }
        if (expr_is_true(match) || column_is_rest(cx, column->id))
            vec_push(cx->arena, &matching, *column);
    }
    if (!matching.count && !block->binder->failed)
        bind_error(block->binder, DIAG_INVALID_COLUMN_REFERENCE, span, "no column matches `%s`",
                   pattern.text);
    if (!matching.count)
        add_unknown_columns(block, bind_failure(block->binder, span));
    add_columns(block, matching);
}

static bool add_many_columns(Block *block, const AstSelectItem *item)
{
    const AstStar *star = AST_AS(AstStar, item->value);
    const AstIdentifier *identifier = AST_AS(AstIdentifier, item->value);
    const AstDot *dot = AST_AS(AstDot, item->value);
    const AstIdentifier *table = dot ? AST_AS(AstIdentifier, dot->value) : NULL;
    if (star) {
        OutputColumns columns = expand_star(block, star->qualifier, star->span);
        add_columns(block, columns);
        if (!columns.count && !(star->qualifier && block->items.count &&
                                scope_find_relation(&block->scope, star->qualifier->name->name)))
            add_unknown_columns(block, expr_variable(block->cx, T_UNKNOWN, STR("*"), star->span));
    } else if (identifier && is_pattern(block->cx, identifier->name)) {
        add_matching_columns(block, NULL, identifier->name, item->span);
    } else if (table && is_pattern(block->cx, dot->field->name)) {
        const AstName *alias = AST_NEW(block->cx, AstName, table->span, .name = table->name);
        add_matching_columns(block,
                             AST_NEW(block->cx, AstQualifiedName, table->span, .name = alias),
                             dot->field->name, item->span);
    } else if (item->value->kind == AST_PLACEHOLDER && !item->alias) {
        add_unknown_columns(block, bind_expr(block, item->value));
    } else {
        return false;
    }
    return true;
}

/* With hive.autogen.columnalias.prefix.includefuncname, count(x) is named count_x_0. */
static Name name_after_function(Ctx *cx, const AstCall *call, uint32_t position)
{
    enum { LONGEST_PREFIX = 20 };
    Str text = span_text(&cx->sources, call->span);
    Buf name = buf_new(cx->arena);
    bool follows_gap = false;
    for (size_t i = 0; i < text.length && name.length < LONGEST_PREFIX; i++) {
        char c = ascii_lower(text.data[i]);
        bool is_word = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
        if (is_word && follows_gap)
            buf_char(&name, '_');
        if (is_word && name.length < LONGEST_PREFIX)
            buf_char(&name, c);
        follows_gap = !is_word;
    }
    buf_format(&name, "_%u", position);
    return name_make(cx->arena, buf_view(&name));
}

/* CAST(x AS INT) keeps the name x while x is still a column of the one table that is read. */
static Name cast_column_name(const Block *block, const AstSelectItem *item, const Expr *value)
{
    const AstCast *cast = AST_AS(AstCast, item->value);
    if (!cast || cast->type->parameters.count || block->scope.relations.count != 1 ||
        block->select->group_by || block->select->distinct)
        return (Name){0};
    if (value->kind == EXPR_CAST)
        value = value->args[0];
    const TableColumn *origin =
        value->kind == EXPR_COLUMN ? column_origin(block->cx, value->column) : NULL;
    Name name = origin ? origin->name : value->kind == EXPR_UNLISTED ? value->unlisted : (Name){0};
    VEC_FOREACH (earlier, block->items)
        if (name_equal(earlier->output.name, name))
            return (Name){0};
    return name;
}

static OutputColumn name_item(Block *block, const AstSelectItem *item, const Expr *value,
                              uint32_t position, uint32_t windows_before)
{
    Ctx *cx = block->cx;
    OutputColumn output = {.span = item->span, .named = true};
    const AstDot *dot = AST_AS(AstDot, item->value);
    const AstCall *call = AST_AS(AstCall, item->value);
    if (item->alias) {
        output.name = item->alias->name;
    } else if (item->value->kind == AST_IDENTIFIER) {
        output.name = AST_TO(AstIdentifier, item->value)->name;
    } else if (dot) {
        const AstIdentifier *first = AST_AS(AstIdentifier, dot->value);
        output.name = dot->field->name;
        if (first && scope_find_relation(&block->scope, first->name))
            output.qualifier = first->name;
    } else if (cast_column_name(block, item, value).text) {
        output.name = cast_column_name(block, item, value);
    } else {
        output.named = false;
        if (call && call->over && !block->select->distinct)
            output.name = name_from(
                str_format(cx->arena, "%s_window_%u", call->name.text, windows_before).data);
        else if (call && setting_bool(cx, SETTING_HIVE_AUTOGEN_COLUMNALIAS_PREFIX_INCLUDEFUNCNAME))
            output.name = name_after_function(cx, call, position);
        else
            output.name = generated_column_name(cx, position);
    }
    return output;
}

static bool is_default(const Block *block, const Ast *value)
{
    const AstIdentifier *identifier = AST_AS(AstIdentifier, value);
    return identifier && block->defaults && block->items.count < block->defaults->count &&
           name_is(identifier->name, "default") &&
           span_text(&block->cx->sources, value->span).data[0] != '`';
}

void bind_select_list(Block *block)
{
    for (uint32_t position = 0; position < block->select->items.count; position++) {
        const AstSelectItem *item = AST_AT(AstSelectItem, block->select->items, position);
        block->clause = CLAUSE_SELECT;
        if (item->aliases.count && !(item->value->kind == AST_CALL &&
                                     table_function_of(block->cx, AST_TO(AstCall, item->value))))
            bind_error(
                block->binder, DIAG_INVALID_QUERY, item->span,
                "only a table function that is the whole select list takes a list of aliases");
        if (add_many_columns(block, item))
            continue;
        block->whole_conjunct = item->value;
        uint32_t windows_before = block->window_count;
        const Expr *value = is_default(block, item->value)
                                ? block->defaults->items[block->items.count]
                                : bind_expr(block, item->value);
        add_select_item(block, value, name_item(block, item, value, position, windows_before),
                        item->alias);
    }
}

/* The first of that name, or NULL. */
static const SelectItem *item_named(Block *block, Name name)
{
    for (uint32_t i = block->items_by_name.entries.count ? 0 : block->items.count; i-- > 0;)
        map_put_name(block->cx->arena, &block->items_by_name, block->items.items[i].output.name,
                     &block->items.items[i]);
    return map_get_name(&block->items_by_name, name);
}

static WalkAction stop_at_aggregate_alias(void *data, const Ast *node)
{
    Block *block = data;
    const AstIdentifier *identifier = AST_AS(AstIdentifier, node);
    const SelectItem *item = identifier ? item_named(block, identifier->name) : NULL;
    if (!item || !item->has_alias || item->value->kind != EXPR_COLUMN)
        return WALK_CONTINUE;
    VEC_FOREACH (call, block->grouping.node.calls)
        if (call->id == item->value->column)
            return WALK_STOP;
    return WALK_CONTINUE;
}

bool names_aggregate_item(Block *block, const Ast *node)
{
    return !ast_walk(block->cx, node, stop_at_aggregate_alias, block);
}

Assignments assign_item_columns(Block *block)
{
    Ctx *cx = block->cx;
    Assignments computed = {0};
    VEC_FOREACH (item, block->items) {
        if (item->value->kind == EXPR_COLUMN) {
            item->output.id = item->value->column;
            ColumnInfo *info = column_info(cx, item->output.id);
            if (!info->name.text && item->output.named)
                info->name = item->output.name;
            continue;
        }
        bool is_rest = name_is(item->output.name, "*");
        item->output.id = column_new(
            cx, item->output.named || is_rest ? item->output.name : (Name){0}, item->value->type);
        vec_push(cx->arena, &computed, (Assignment){item->output.id, item->value});
    }
    return computed;
}

/* HAVING comes before the select list is computed, so it sees only what grouping itself gives. */
static const Expr *alias_in_having(Block *block, const SelectItem *item)
{
    bool is_given = item->value->kind == EXPR_COLUMN || item->value->kind == EXPR_CONSTANT ||
                    type_is_unknown(item->value->type) ||
                    expr_set_find(block->cx, &block->grouping.keys, item->value) >= 0;
    return item->has_alias && is_given &&
                   !colset_overlaps(item->value->columns, block->window_columns)
               ? item->value
               : NULL;
}

/* The aliases that HAVING sees are visible to windows too, if the query has a HAVING. */
static const Expr *alias_in_window(Block *block, Name name)
{
    VEC_FOREACH (item, block->items)
        if (name_equal(item->output.name, name))
            return alias_in_having(block, item);
    return NULL;
}

static bool is_ambiguous(const Block *block, const SelectItem *first)
{
    for (const SelectItem *other = first + 1; other < block->items.items + block->items.count;
         other++)
        if (other->output.qualifier.text && first->output.qualifier.text &&
            other->output.id != first->output.id &&
            name_equal(other->output.name, first->output.name) &&
            !name_equal(other->output.qualifier, first->output.qualifier))
            return true;
    return false;
}

const Expr *find_select_alias(Block *block, Name name, Span span)
{
    if (block->in_window && !block->in_aggregate && block->select && block->select->having)
        return alias_in_window(block, name);
    if (block->clause < CLAUSE_HAVING || block->in_aggregate || block->in_window)
        return NULL;
    const SelectItem *item = item_named(block, name);
    if (!item)
        return NULL;
    if (block->clause == CLAUSE_HAVING)
        return alias_in_having(block, item);
    if (is_ambiguous(block, item)) {
        bind_error(block->binder, DIAG_AMBIGUOUS_COLUMN, span,
                   "the select list has more than one column named `%s`", name.text);
        return bind_failure(block->binder, span);
    }
    return expr_column(block->cx, item->output.id, span);
}
