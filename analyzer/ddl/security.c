/* Roles and grants. Who may do what is the cluster's secret; only the names can be checked. */
#include "analyzer/ddl/internal.h"

static bool is_built_in_role(Name name)
{
    return name_is(name, "admin") || name_is(name, "public");
}

static bool is_role_keyword(Name name)
{
    return name_is(name, "all") || name_is(name, "none") || name_is(name, "default");
}

static void need_role(Ddl *ddl, const AstName *role)
{
    if (!is_built_in_role(role->name))
        ddl_need_object(ddl, CATALOG_ROLE, name_str(role->name), role->span);
}

static void check_principals(Ddl *ddl, AstList principals)
{
    AST_FOREACH (AstPrincipal, principal, principals)
        if (principal->type == PRINCIPAL_ROLE)
            need_role(ddl, principal->name);
}

static void check_columns(Ddl *ddl, const Table *table, AstList columns)
{
    AST_FOREACH (AstName, column, columns)
        if (!table->open && table_find_column(table, column->name) < 0)
            ddl_report_column(ddl, ddl_fail, DIAG_INVALID_DDL, table, column);
}

static void check_grant(Ddl *ddl, const AstGrant *grant)
{
    const AstSecurable *on = grant->on;
    check_principals(ddl, grant->principals);
    if (on && on->object == OBJECT_DATABASE)
        ddl_resolve_database(ddl, on->name->name, false);
    if (!on || on->object != OBJECT_TABLE)
        return;
    const Table *table = ddl->result->table = ddl_resolve_table(ddl, on->name);
    if (!table)
        return;
    if (on->partition && ddl_bind_spec(ddl, table, on->partition))
        ddl_find_partitions(ddl, table, DIAG_UNKNOWN_PARTITION, true);
    AST_FOREACH (AstPrivilege, privilege, grant->privileges)
        check_columns(ddl, table, privilege->columns);
}

static void create_role(Ddl *ddl, const AstName *name)
{
    if (is_built_in_role(name->name))
        ddl_fail(ddl, DIAG_OBJECT_EXISTS, name->span, "the role `%s` is built in", name->name.text);
    else
        ddl_create_object(ddl, ddl_new_object(ddl, CATALOG_ROLE, name_str(name->name), name->span),
                          name->span, false);
}

static void drop_role(Ddl *ddl, const AstName *name)
{
    if (is_built_in_role(name->name))
        ddl_fail(ddl, DIAG_INVALID_DDL, name->span, "the role `%s` is built in", name->name.text);
    else
        ddl_drop_object(ddl, CATALOG_ROLE, name_str(name->name), name->span, false);
}

bool ddl_security(Ddl *ddl, const Ast *statement)
{
    const AstDrop *drop = AST_AS(AstDrop, statement);
    const AstGrantRoles *roles = AST_AS(AstGrantRoles, statement);
    const AstSetRole *set = AST_AS(AstSetRole, statement);
    if (statement->kind == AST_CREATE_ROLE) {
        create_role(ddl, AST_TO(AstCreateRole, statement)->name);
    } else if (drop && drop->object == OBJECT_ROLE) {
        drop_role(ddl, drop->name->name);
    } else if (statement->kind == AST_GRANT) {
        check_grant(ddl, AST_TO(AstGrant, statement));
    } else if (roles) {
        AST_FOREACH (AstName, role, roles->roles)
            need_role(ddl, role);
        check_principals(ddl, roles->principals);
    } else if (set) {
        if (!is_role_keyword(set->name->name))
            need_role(ddl, set->name);
    } else {
        return statement->kind == AST_SHOW_GRANTS;
    }
    return true;
}
