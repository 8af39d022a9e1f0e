/* Macros, and functions from jars. The class of a function is never looked into. */
#include "analyzer/bind/bind.h"
#include "analyzer/ddl/internal.h"
#include "analyzer/functions/function.h"

static Name qualified_name(Ddl *ddl, const AstQualifiedName *name)
{
    Name database = name->database ? name->database->name : ddl->cx->catalog->current_database;
    return table_full_name(ddl->cx->arena, database, name->name->name);
}

void ddl_create_function(Ddl *ddl, const AstCreateFunction *create)
{
    const AstQualifiedName *name = create->name;
    Name key = create->temporary ? name->name->name : qualified_name(ddl, name);
    CatalogObject *function = ddl_new_object(ddl, CATALOG_FUNCTION, name_str(key), name->span);
    function->text = create->class_name->text;
    function->temporary = create->temporary;
    if (create->temporary && name->database)
        ddl_refuse(ddl, DIAG_INVALID_DDL, name->span, "a temporary function is in no database");
    else if (name->database)
        ddl_resolve_database(ddl, name->database, true);
    if (str_starts_with(function->text, STR("java.")) || !function->text.length)
        ddl_fail(ddl, DIAG_INVALID_DDL, create->class_name->span, "`%s` is not a Hive function",
                 function->text.data);
    if (create->temporary)
        change_object(ddl->cx, ddl->change, NULL, function);
    else
        ddl_create_object(ddl, function, name->span, false);
}

typedef struct Uses {
    Ddl *ddl;
    Map names;
} Uses;

static WalkAction note_use(void *data, const Ast *node)
{
    Uses *uses = data;
    if (node->kind == AST_IDENTIFIER)
        map_put_name(uses->ddl->cx->arena, &uses->names, AST_TO(AstIdentifier, node)->name, node);
    return WALK_CONTINUE;
}

static void check_parameters(Ddl *ddl, const AstCreateMacro *create)
{
    Uses uses = {.ddl = ddl};
    ast_walk(ddl->cx, create->body, note_use, &uses);
    Map seen = {0};
    AST_FOREACH (AstColumn, parameter, create->parameters) {
        Name name = parameter->name->name;
        if (map_get_name(&seen, name))
            ddl_refuse(ddl, DIAG_INVALID_DDL, parameter->span, "two parameters are named `%s`",
                       name.text);
        else if (!map_get_name(&uses.names, name))
            ddl_refuse(ddl, DIAG_INVALID_DDL, parameter->span,
                       "the macro never uses `%s`, and Hive wants every parameter used", name.text);
        map_put_name(ddl->cx->arena, &seen, name, parameter);
    }
}

void ddl_create_macro(Ddl *ddl, const AstCreateMacro *create)
{
    Ctx *cx = ddl->cx;
    CatalogObject *macro =
        ddl_new_object(ddl, CATALOG_MACRO, name_str(create->name->name), create->name->span);
    macro->temporary = true;
    macro->text = span_text(&cx->sources, create->body->span);
    AST_FOREACH (AstColumn, parameter, create->parameters)
        vec_push(cx->arena, &macro->parameters, ddl_column(ddl, parameter));
    check_parameters(ddl, create);
    if (!ddl->options.skips_queries)
        bind_standalone(cx, create->body, macro->parameters, NULL);
    change_object(cx, ddl->change, NULL, macro);
}

void ddl_drop_function(Ddl *ddl, const AstDrop *drop)
{
    Ctx *cx = ddl->cx;
    const AstQualifiedName *name = drop->name;
    bool is_temporary = drop->temporary || drop->object == OBJECT_MACRO;
    Str key = name_str(is_temporary ? name->name->name : qualified_name(ddl, name));
    const CatalogObject *object = catalog_find_object(cx, CATALOG_FUNCTION, key);
    if (!object)
        object = catalog_find_object(cx, CATALOG_MACRO, key);
    if (object)
        change_object(cx, ddl->change, object, NULL);
    else if (!name->database && function_find(name->name->name, cx->version))
        (drop->object == OBJECT_MACRO ? ddl_fail : ddl_refuse)(
            ddl, DIAG_DROP_BUILTIN_FUNCTION, name->span, "`%s` is built in and cannot be dropped",
            name->name->name.text);
    else if (!ddl_ignores_missing(ddl, drop->if_exists) && !cx->catalog->open_world)
        ddl_refuse(ddl, DIAG_NO_FUNCTION_TO_DROP, name->span, "no function or macro `%.*s`",
                   STR_ARG(key));
}
