/* Begins a statement's transaction, sends it to its worker, and commits. */
#include "backends/execute/work.h"
#include "backends/session/commands.h"
#include "backends/session/compile.h"

static bool run_ddl(Work *work, const Ast *node)
{
    switch (node->kind) {
    case AST_LOAD:
        return run_load(work, AST_TO(AstLoad, node));
    case AST_TRUNCATE:
        return run_truncate(work, AST_TO(AstTruncate, node));
    case AST_ANALYZE:
        return run_analyze(work, AST_TO(AstAnalyze, node));
    case AST_MSCK:
        return run_msck(work, AST_TO(AstMsck, node));
    case AST_EXPORT:
        return run_export(work, AST_TO(AstExport, node));
    case AST_IMPORT:
        return run_import(work, AST_TO(AstImport, node));
    case AST_SHOW:
        return run_show(work, AST_TO(AstShow, node));
    case AST_DESCRIBE:
        return run_describe(work, AST_TO(AstDescribe, node));
    case AST_SHOW_GRANTS:
        return work_unsupported(work, "SHOW GRANT, since it keeps no privileges");
    case AST_REPL:
        return work_unsupported(work, "replication");
    default:
        return follow_edits(work, work->outcome->change) &&
               (!work->ddl->query || run_rows(work, work->ddl->query));
    }
}

static bool run(Work *work)
{
    const Outcome *outcome = work->outcome;
    const Ast *node = outcome->explain ? outcome->explain->statement : outcome->statement;
    if (!outcome->ddl)
        work->change = outcome->change;
    if (is_command(node))
        return run_command(work, node);
    if (!outcome_takes_effect(outcome))
        return true;
    if (outcome->ddl)
        return run_ddl(work, node);
    return node->kind == AST_PREPARE || run_rows(work, outcome->bound);
}

bool executor_execute(Executor *executor, Session *session, Outcome *outcome)
{
    Ctx *cx = &session->cx;
    Transaction *transaction = transaction_begin(cx, &executor->warehouse, outcome->span);
    Work work = {.executor = executor,
                 .session = session,
                 .cx = cx,
                 .warehouse = &executor->warehouse,
                 .outcome = outcome,
                 .ddl = outcome->ddl,
                 .span = outcome->span,
                 .transaction = transaction,
                 .ledger = {.cx = cx, .transaction = transaction, .span = outcome->span}};
    executor->join_rows = executor->changed_rows = 0;
    bool succeeded = run(&work) && ledger_close(&work.ledger, &work.change);
    if (succeeded && outcome->explain)
        show_explanation(&work);
    if (!diag_first_error(cx, 0) &&
        (work.is_stopped || !succeeded || (executor->cancelled && *executor->cancelled)))
        diag_report(cx, DIAG_COMMAND_FAILED, outcome->span, "the statement was interrupted");
    succeeded = !diag_first_error(cx, 0) && transaction_commit(transaction, work.change);
    transaction_abort(transaction);
    return succeeded;
}
