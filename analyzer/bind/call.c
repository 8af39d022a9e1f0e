/* Calls by name: of built-in functions, macros, and functions from jars. */
#include <ctype.h>

#include "analyzer/bind/binder.h"
#include "ast/base/suggest.h"

static Name full_name_of(Ctx *cx, const AstCall *call)
{
    return call->database ? table_full_name(cx->arena, call->database->name, call->name)
                          : call->name;
}

/* One of Hive's own classes, if it is named after its function: GenericUDFUpper,
 * GenericUDAFLastValue. */
static const Function *builtin_of_class(Ctx *cx, Str class_name)
{
    static const char *const PREFIXES[] = {"generic.GenericUDF", "generic.GenericUDAF",
                                           "generic.GenericUDTF", "UDF"};
    for (size_t p = 0; p < COUNT_OF(PREFIXES); p++) {
        Str prefix = str_format(cx->arena, "org.apache.hadoop.hive.ql.udf.%s", PREFIXES[p]);
        if (!str_starts_with(class_name, prefix))
            continue;
        Buf name = buf_new(cx->arena);
        for (size_t i = prefix.length; i < class_name.length; i++) {
            buf_text(&name, name.length && isupper((unsigned char)class_name.data[i]) ? "_" : "");
            buf_char(&name, class_name.data[i]);
        }
        const Function *function =
            function_find(name_make(cx->arena, buf_view(&name)), cx->version);
        return function && function->id != FN_CAST ? function
                                                   : NULL; /* GenericUDFDate is to_date */
    }
    return NULL;
}

static const Function *builtin_of(Ctx *cx, const AstCall *call)
{
    const CatalogObject *created = catalog_find_function(cx, full_name_of(cx, call));
    if (created)
        return builtin_of_class(cx, created->text);
    return call->database ? NULL : function_find(call->name, cx->version);
}

const Function *table_function_of(Ctx *cx, const AstCall *call)
{
    const Function *function = builtin_of(cx, call);
    return function && function->kind == FUNCTION_TABLE && !call->over ? function : NULL;
}

static Suggestion nearest_function(const Ctx *cx, Name name)
{
    Suggestion suggestion = suggestion_for(name_str(name));
    for (const Function *function = function_next(NULL); function;
         function = function_next(function))
        if (function->versions & cx->version && !(function->flags & FUNCTION_HIDDEN))
            suggestion_consider(&suggestion, function->name);
    return suggestion;
}

/* A cluster may have permanent functions that no script in sight creates. */
bool is_unknown_function(Block *block, const AstCall *call)
{
    Ctx *cx = block->cx;
    Name name = full_name_of(cx, call);
    if (catalog_find_function(cx, name) || name_has_placeholder(name))
        return !builtin_of(cx, call);
    return cx->catalog->open_world && !builtin_of(cx, call) && !catalog_find_macro(cx, name) &&
           (call->database || !function_find(name, HIVE_ALL));
}

static const Expr *refuse_function(Block *block, const AstCall *call)
{
    Ctx *cx = block->cx;
    Name name = full_name_of(cx, call);
    const Function *elsewhere = function_find(name, HIVE_ALL);
    Diag *diag =
        bind_error(block->binder, DIAG_UNRESOLVED_FUNCTION, call->name_span,
                   "Hive %d has no function `%s`", hive_version_number(cx->version), name.text);
    Suggestion suggestion = nearest_function(cx, name);
    if (elsewhere)
        diag_hint(cx, diag, "Hive %1$d has it; if the cluster runs that, pass --hive-version %1$d",
                  hive_version_number(elsewhere->versions));
    else if (!suggestion_hint(cx, &suggestion, diag))
        diag_hint(cx, diag,
                  "a function from a jar needs CREATE FUNCTION, here or in a file given with -i");
    return bind_failure(block->binder, call->span);
}

static void add_star(Block *block, const AstStar *star, Span span, Exprs *args)
{
    Ctx *cx = block->cx;
    OutputColumns columns = expand_star(block, star ? star->qualifier : NULL, span);
    VEC_FOREACH (column, columns)
        vec_push(cx->arena, args, expr_column(cx, column->id, span));
}

Exprs bind_arguments(Block *block, AstList args)
{
    Exprs bound = {0};
    AST_FOREACH (Ast, arg, args) {
        if (arg->kind == AST_STAR)
            add_star(block, AST_TO(AstStar, arg), arg->span, &bound);
        else
            vec_push(block->cx->arena, &bound, bind_expr(block, arg));
    }
    return bound;
}

static bool has_rest(const Ctx *cx, Exprs args)
{
    VEC_FOREACH (arg, args)
        if ((*arg)->kind == EXPR_COLUMN && column_is_rest(cx, (*arg)->column))
            return true;
    return false;
}

static void add_order_keys(Block *block, const AstCall *call, Exprs *args, CallSyntax *syntax)
{
    Ctx *cx = block->cx;
    bool *descending = NEW_ARRAY(cx, bool, call->within_group.count);
    bool *nulls_first = NEW_ARRAY(cx, bool, call->within_group.count);
    AST_FOREACH (AstOrderItem, item, call->within_group) {
        SortKey key = bind_sort_key(block, item);
        vec_push(cx->arena, args, key.value);
        descending[syntax->order_count] = key.descending;
        nulls_first[syntax->order_count++] = key.nulls_first;
    }
    syntax->descending = descending;
    syntax->nulls_first = nulls_first;
}

const Expr *bind_plain_call(Block *block, const AstCall *call, const Function *function,
                            bool windowed)
{
    Ctx *cx = block->cx;
    CallSyntax syntax = {.distinct = call->distinct, .star = call->star, .windowed = windowed};
    Exprs args = bind_arguments(block, call->args);
    if (call->distinct &&
        (call->star || (call->args.count && call->args.items[0]->kind == AST_STAR)))
        bind_error(block->binder, DIAG_INVALID_QUERY, call->span,
                   "DISTINCT needs columns here, not `*`");
    if (call->star &&
        (!function || function->kind == FUNCTION_SCALAR || function->kind == FUNCTION_TABLE)) {
        add_star(block, NULL, call->span, &args);
        syntax.star = false;
    }
    if (call->within_group.count)
        add_order_keys(block, call, &args, &syntax);
    if (!function || has_rest(cx, args)) {
        block->binder->statement->has_unknowns = true;
        return expr_unknown_call(cx, name_str(full_name_of(cx, call)), args, call->span);
    }
    if (call->nulls != NULL_TREATMENT_NONE && !(function->flags & FUNCTION_NULL_TREATMENT))
        bind_error(block->binder, DIAG_NULL_TREATMENT_MISPLACED, call->span,
                   "`%s` does not take %s", call->name.text,
                   AST_ENUM_TEXT(AstNullTreatment, call->nulls));
    return bind_checked(block->binder, expr_resolve_call(cx, function, args, syntax, call->span),
                        call->span);
}

static bool may_aggregate(const Block *block)
{
    if (block->in_aggregate || block->macro)
        return false;
    return block->clause == CLAUSE_SELECT || block->clause == CLAUSE_HAVING ||
           block->clause == CLAUSE_QUALIFY ||
           (block->clause == CLAUSE_ORDER_BY && block->select && order_by_reads_input(block));
}

static const Expr *bind_aggregate(Block *block, const AstCall *call, const Function *function)
{
    /* A subquery of HAVING may name an aggregate of the groups that it filters. */
    if (block->clause == CLAUSE_WHERE && block->outer && block->outer->clause == CLAUSE_HAVING)
        block = block->outer;
    if (!may_aggregate(block)) {
        Diag *diag = bind_error(block->binder, DIAG_AGGREGATE_MISPLACED, call->span,
                                "the aggregate `%s` cannot stand %s", call->name.text,
                                block->in_aggregate ? "inside another aggregate" : "here");
        if (block->clause == CLAUSE_WHERE)
            diag_hint(block->cx, diag, "filter groups with HAVING");
        else if (block->clause == CLAUSE_ORDER_BY)
            diag_hint(block->cx, diag, "give it an alias in the select list, and order by that");
        return bind_failure(block->binder, call->span);
    }
    const WindowUse *in_window = block->in_window;
    block->in_aggregate = true;
    block->in_window = NULL;
    const Expr *bound = bind_plain_call(block, call, function, false);
    block->in_aggregate = false;
    block->in_window = in_window;
    const Expr *column = add_aggregate_call(block, bound, call->distinct);
    if (!ctx_has(block->cx, BEHAVIOUR_FINDS_AGGREGATES_IN_WINDOWS))
        note_aggregate_place(block, column);
    return column;
}

static const Expr *refuse(Block *block, DiagCode code, const AstCall *call, const char *problem,
                          const char *hint)
{
    Diag *diag = bind_error(block->binder, code, call->span, "`%s` %s", call->name.text, problem);
    diag->hint = hint;
    return bind_failure(block->binder, call->span);
}

static const Expr *bind_builtin(Block *block, const AstCall *call, const Function *function)
{
    if (call->distinct && (function->kind == FUNCTION_SCALAR || function->kind == FUNCTION_TABLE))
        return refuse(block, DIAG_INVALID_QUERY, call,
                      "is not an aggregate, so it does not take DISTINCT", NULL);
    if (call->over && (function->kind == FUNCTION_SCALAR || function->kind == FUNCTION_TABLE))
        return refuse(block, DIAG_UNRESOLVED_FUNCTION, call,
                      "is not a window function, so it does not take OVER", NULL);
    if (call->over)
        return bind_window_call(block, call, function, call->over);
    switch (function->kind) {
    case FUNCTION_AGGREGATE:
        return bind_aggregate(block, call, function);
    case FUNCTION_WINDOW:
        if (call->within_group.count)
            return bind_aggregate(block, call, function);
        if (block->in_window && block->in_window->spec &&
            (function->id == FN_LEAD || function->id == FN_LAG))
            return bind_window_call(block, call, function, block->in_window->over);
        return refuse(block, DIAG_MISSING_OVER, call, "is a window function, and needs OVER",
                      "add OVER (PARTITION BY ... ORDER BY ...)");
    case FUNCTION_TABLE:
        return refuse(block, DIAG_UDTF_MISPLACED, call,
                      "gives rows, so it must be the whole select list",
                      "to keep other columns, use LATERAL VIEW");
    case FUNCTION_SCALAR:
        break;
    }
    if (function->flags & FUNCTION_STATEFUL && block->clause != CLAUSE_SELECT)
        return refuse(block, DIAG_STATEFUL_MISPLACED, call,
                      "keeps state between rows, so it stands only in a select list", NULL);
    return function->id == FN_GROUPING ? bind_grouping_function(block, call)
                                       : bind_plain_call(block, call, function, false);
}

static const Expr *bind_unknown(Block *block, const AstCall *call)
{
    Ctx *cx = block->cx;
    Name name = full_name_of(cx, call);
    if (!catalog_find_function(cx, name) && !name_has_placeholder(name)) {
        Diag *note = diag_report(cx, DIAG_NOT_CHECKED, call->name_span,
                                 "not checked: the function `%s` is defined nowhere", name.text);
        Suggestion suggestion = nearest_function(cx, name);
        suggestion_hint(cx, &suggestion, note);
    }
    if (call->over)
        return bind_window_call(block, call, NULL, call->over);
    return call->distinct ? bind_aggregate(block, call, NULL)
                          : bind_plain_call(block, call, NULL, false);
}

const Expr *bind_call(Block *block, const AstCall *call)
{
    const CatalogObject *macro = call->database ? NULL : catalog_find_macro(block->cx, call->name);
    if (macro && !call->over)
        return bind_macro(block, macro, call);
    if (is_unknown_function(block, call))
        return bind_unknown(block, call);
    const Function *function = builtin_of(block->cx, call);
    if (function)
        return bind_builtin(block, call, function);
    const Expr *failure = refuse_function(block, call);
    bind_arguments(block, call->args);
    return failure;
}
