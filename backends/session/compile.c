/* Sends a statement to the binder or to the DDL compiler, and its plans to the optimizer. */
#include "backends/session/compile.h"

#include "analyzer/bind/bind.h"
#include "backends/storage/schema_files.h"

ParseOptions session_parse_options(const Session *session)
{
    ParseOptions options = bind_parse_options(&session->cx);
    options.no_placeholders = session->config.mode == SESSION_RUN;
    return options;
}

bool outcome_takes_effect(const Outcome *outcome)
{
    if (!outcome->explain)
        return true;
    AST_FOREACH (AstExplainOption, option, outcome->explain->options)
        if (option->option == EXPLAIN_OPTION_ANALYZE ||
            option->option == EXPLAIN_OPTION_REOPTIMIZATION)
            return true;
    return false;
}

static void optimize(Session *session, Outcome *outcome, const Statement *bound)
{
    OptimizerOptions options = session->config.optimizer;
    bool runs = session->config.mode == SESSION_RUN;
    options.will_run = runs && outcome_takes_effect(outcome);
    options.verdict_only |= runs && !outcome->explain && !session->config.plans_every_statement;
    outcome->bound = bound;
    outcome->optimized = bound ? optimize_statement(&session->cx, bound, options) : NULL;
}

static void compile_rows(Session *session, Outcome *outcome, const Ast *node, AstList arguments)
{
    optimize(session, outcome, bind_statement(&session->cx, node, arguments));
    if (outcome->bound && session->config.mode != SESSION_RUN)
        outcome->change = ddl_insert_effects(&session->cx, outcome->bound);
}

static void compile_ddl(Session *session, Outcome *outcome, const Ast *node)
{
    bool runs = session->config.mode == SESSION_RUN;
    DdlOptions options = {.explained = !outcome_takes_effect(outcome),
                          .skips_queries = session->config.mode == SESSION_DEFINE,
                          .has_data = runs,
                          .files = runs ? &warehouse_files : NULL,
                          .data = session->config.warehouse};
    outcome->ddl = ddl_compile(&session->cx, node, options);
    if (!outcome->ddl)
        return;
    outcome->change = outcome->ddl->change;
    optimize(session, outcome, outcome->ddl->query);
    /* Hive plans a view when it is made, so strict mode may refuse it. */
    if (outcome->ddl->view_query && !outcome->ddl->query)
        optimize_statement(&session->cx, outcome->ddl->view_query,
                           (OptimizerOptions){.verdict_only = true, .defines_view = true});
}

static void prepare(Session *session, Outcome *outcome, const AstPrepare *statement)
{
    Ctx *cx = &session->cx;
    CatalogObject *prepared = NEW(cx, CatalogObject);
    *prepared =
        (CatalogObject){CATALOG_PREPARED_STATEMENT, name_str(statement->name->name),
                        span_text(&cx->sources, statement->statement->span), .temporary = true};
    if (catalog_find_object(cx, prepared->kind, prepared->name))
        diag_report(cx, DIAG_OBJECT_EXISTS, statement->name->span,
                    "a statement `%s` is prepared already", statement->name->name.text);
    const Statement *bound = bind_prepared(cx, statement->statement);
    if (outcome->explain)
        optimize(session, outcome, bound);
    change_object(cx, &outcome->change, NULL, prepared);
}

static void execute(Session *session, Outcome *outcome, const AstExecute *statement)
{
    Ctx *cx = &session->cx;
    const CatalogObject *prepared =
        catalog_find_object(cx, CATALOG_PREPARED_STATEMENT, name_str(statement->name->name));
    if (!prepared) {
        diag_report(cx, DIAG_UNKNOWN_OBJECT, statement->name->span, "no statement `%s` is prepared",
                    statement->name->name.text);
        return;
    }
    Span text = source_add_stored(&cx->sources, prepared->text, statement->name->span);
    const Ast *node = parse_statement(cx, text, session_parse_options(session));
    if (node)
        compile_rows(session, outcome, node, statement->args);
}

void compile_statement(Session *session, Outcome *outcome)
{
    const Ast *node = outcome->statement;
    outcome->explain = AST_AS(AstExplain, node);
    if (outcome->explain)
        node = outcome->explain->statement;
    if (node->kind == AST_PREPARE)
        prepare(session, outcome, AST_TO(AstPrepare, node));
    else if (node->kind == AST_EXECUTE)
        execute(session, outcome, AST_TO(AstExecute, node));
    else if (bind_accepts(node))
        compile_rows(session, outcome, node, (AstList){0});
    else
        compile_ddl(session, outcome, node);
    /* Hive remembers a prepared statement even when it only explains it. */
    if (!outcome_takes_effect(outcome) && node->kind != AST_PREPARE)
        outcome->change = (CatalogChange){0};
}
