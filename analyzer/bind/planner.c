/* Which of Hive's two planners gets a statement. Some syntax needs the cost-based optimizer, and
 * some makes Hive use its old planner instead; a statement with both is refused. */
#include "analyzer/bind/binder.h"

bool uses_cbo(const Binder *binder)
{
    return setting_bool(binder->cx, SETTING_HIVE_CBO_ENABLE);
}

bool uses_old_planner(const Binder *binder)
{
    return binder->statement->bypasses_cbo || binder->cbo.is_in_multi_insert;
}

void note_beyond_cbo(Binder *binder, const char *what, bool only_for_older_cbo)
{
    if (binder->statement->bypasses_cbo ||
        (only_for_older_cbo && ctx_has(binder->cx, BEHAVIOUR_CBO_PLANS_LATERAL_VIEWS)))
        return;
    binder->statement->bypasses_cbo = true;
    binder->cbo.prevented_by = what;
}

void note_ordering(Binder *binder, const AstQuery *query)
{
    binder->cbo.has_sort_by |= query->sort_by.count;
    binder->cbo.has_limit |= query->limit != NULL;
    if (query->sort_by.count || query->distribute_by.count || query->cluster_by.count)
        note_beyond_cbo(binder, "SORT BY, DISTRIBUTE BY or CLUSTER BY", true);
    if (binder->cbo.has_sort_by && binder->cbo.has_limit)
        note_beyond_cbo(binder, "both a SORT BY and a LIMIT", false);
}

static void refuse_without_cbo(Binder *binder, CboNeed need)
{
    Ctx *cx = binder->cx;
    Diag *diag =
        bind_error(binder, need.code, need.span, "%s needs Hive's cost-based optimizer", need.what);
    if (!uses_cbo(binder))
        diag_hint(cx, diag, "%s%sSET hive.cbo.enable=true", need.remedy ? need.remedy : "",
                  need.remedy ? ", or " : "");
    else if (binder->cbo.is_in_multi_insert)
        diag_hint(
            cx, diag,
            "of a statement with several INSERTs it plans only a subquery or a join in FROM; %s",
            need.remedy ? need.remedy : "move this there, or write one statement for each INSERT");
    else
        diag_hint(cx, diag, "Hive %d does not use it for a statement with %s; %s",
                  hive_version_number(cx->version), binder->cbo.prevented_by,
                  need.remedy ? need.remedy : "split the statement in two");
}

void add_cbo_need(Binder *binder, CboNeed need)
{
    if (binder->cbo.is_in_multi_insert)
        refuse_without_cbo(binder, need);
    else if (!binder->cbo.need.what)
        binder->cbo.need = need;
}

void note_needs_cbo(Binder *binder, DiagCode code, Span span, const char *what)
{
    add_cbo_need(binder, (CboNeed){what, span, code, NULL});
}

void check_planner(Binder *binder)
{
    if (binder->cbo.need.what && binder->statement->bypasses_cbo)
        refuse_without_cbo(binder, binder->cbo.need);
}
