/* Sends each statement to its compiler, and settles what its task would report. */
#include "analyzer/ddl/internal.h"

static void compile_alter(Ddl *ddl, const AstAlter *alter)
{
    const AstAlterSimply *simply = AST_AS(AstAlterSimply, alter->action);
    if (alter->object == OBJECT_DATABASE)
        ddl_alter_database(ddl, alter);
    else if (alter->action->kind == AST_SET_QUERY)
        ddl_alter_view_query(ddl, alter);
    else if (alter->object == OBJECT_MATERIALIZED_VIEW && simply)
        ddl_alter_materialized_view(ddl, alter, simply->action);
    else
        ddl_alter_table(ddl, alter);
}

static void compile_drop(Ddl *ddl, const AstDrop *drop)
{
    if (drop->object == OBJECT_DATABASE)
        ddl_drop_database(ddl, drop);
    else if (drop->object == OBJECT_FUNCTION || drop->object == OBJECT_MACRO)
        ddl_drop_function(ddl, drop);
    else
        ddl_drop_table(ddl, drop);
}

static void compile(Ddl *ddl, const Ast *node)
{
    if (ddl_security(ddl, node) || ddl_workload(ddl, node) || ddl_administration(ddl, node))
        return;
    switch (node->kind) {
    case AST_CREATE_TABLE:
        ddl_create_table(ddl, AST_TO(AstCreateTable, node));
        break;
    case AST_CREATE_VIEW:
        ddl_create_view(ddl, AST_TO(AstCreateView, node));
        break;
    case AST_CREATE_DATABASE:
        ddl_create_database(ddl, AST_TO(AstCreateDatabase, node));
        break;
    case AST_CREATE_FUNCTION:
        ddl_create_function(ddl, AST_TO(AstCreateFunction, node));
        break;
    case AST_CREATE_MACRO:
        ddl_create_macro(ddl, AST_TO(AstCreateMacro, node));
        break;
    case AST_ALTER:
        compile_alter(ddl, AST_TO(AstAlter, node));
        break;
    case AST_DROP:
        compile_drop(ddl, AST_TO(AstDrop, node));
        break;
    case AST_USE:
        ddl_use(ddl, AST_TO(AstUse, node));
        break;
    case AST_LOAD:
        ddl_load(ddl, AST_TO(AstLoad, node));
        break;
    case AST_EXPORT:
        ddl_export(ddl, AST_TO(AstExport, node));
        break;
    case AST_IMPORT:
        ddl_import(ddl, AST_TO(AstImport, node));
        break;
    case AST_TRUNCATE:
        ddl_truncate(ddl, AST_TO(AstTruncate, node));
        break;
    case AST_ANALYZE:
        ddl_analyze(ddl, AST_TO(AstAnalyze, node));
        break;
    case AST_MSCK:
        ddl_msck(ddl, AST_TO(AstMsck, node));
        break;
    case AST_SHOW:
        ddl_show(ddl, AST_TO(AstShow, node));
        break;
    case AST_DESCRIBE:
        ddl_describe(ddl, AST_TO(AstDescribe, node));
        break;
    default:
        ddl_refuse(ddl, DIAG_UNSUPPORTED, node->span, "hqlc cannot compile this statement here");
    }
}

DdlResult *ddl_compile(Ctx *cx, const Ast *statement, DdlOptions options)
{
    DdlResult *result = NEW(cx, DdlResult);
    Ddl ddl = {.cx = cx,
               .options = options,
               .result = result,
               .change = &result->change,
               .first_diag = cx->diags.count};
    compile(&ddl, statement);
    if (ddl.task_failures.count)
        result->change = (CatalogChange){0};
    if (!options.explained && !ddl.lenient)
        VEC_FOREACH (failure, ddl.task_failures)
            vec_push(cx->arena, &cx->diags, *failure);
    return ddl_is_refused(&ddl) ? NULL : result;
}
