/* Builds the parts of DDL that take more than filling in a node. */
#include "grammar/actions.h"

bool parser_allow_table_clause(Parser *p, TableClause clause, Span span)
{
    static const char *const NAMES[] = {
        NULL,        "COMMENT",    "PARTITIONED BY", "CLUSTERED BY", "WRITE LOCALLY ORDERED BY",
        "SKEWED BY", "ROW FORMAT", "STORED AS",      "LOCATION",     "TBLPROPERTIES"};
    TableClause last = p->last_table_clause;
    p->last_table_clause = clause;
    if (clause > last)
        return true;
    if (clause == last)
        return parser_refuse(p, span, str_format(p->cx->arena, "a second %s", NAMES[last]).data,
                             NULL);
    Str message = str_format(p->cx->arena, "%s must come before %s", NAMES[clause], NAMES[last]);
    return parser_refuse(
        p, span, message.data,
        "the order is COMMENT, PARTITIONED BY, CLUSTERED BY, SKEWED BY, ROW FORMAT, "
        "STORED AS, LOCATION, TBLPROPERTIES");
}

static bool allow_like(Parser *p, const AstCreateTable *table)
{
    const Ast *extra = table->comment             ? &table->comment->base
                       : table->buckets           ? &table->buckets->base
                       : table->skew              ? &table->skew->base
                       : table->query             ? &table->query->base
                       : table->write_order.count ? table->write_order.items[0]
                                                  : NULL;
    if (extra)
        return parser_refuse(p, extra->span, "CREATE TABLE ... LIKE cannot have this clause",
                             "it may have ROW FORMAT, STORED AS, LOCATION and TBLPROPERTIES");
    bool is_partitioned = table->partition_columns.count || table->partition_spec.count;
    return !is_partitioned || parser_require(p, SYNTAX_LIKE_PARTITIONED, table->span);
}

AstCreateTable *finish_table(Parser *p, Span span, AstCreateTable *table, const AstQuery *query)
{
    table->span = span;
    table->query = query;
    return (!table->like && !table->like_file) || allow_like(p, table) ? table : NULL;
}

AstCreateView *finish_view(const AstCreateView *layout, AstCreateView *view)
{
    view->partitioned_on = layout->partitioned_on;
    view->partition_spec = layout->partition_spec;
    view->clustered_on = layout->clustered_on;
    view->distributed_on = layout->distributed_on;
    view->sorted_on = layout->sorted_on;
    return view;
}

AstConstraint *finish_constraint(Span span, const AstName *name, AstConstraint *constraint,
                                 const AstConstraint *options)
{
    constraint->span = span;
    constraint->name = name;
    if (options) {
        constraint->enabling = options->enabling;
        constraint->validating = options->validating;
        constraint->relying = options->relying;
    }
    return constraint;
}

AstDefineRef *finish_ref(Span span, AstDefineRef *ref, bool create, bool replace)
{
    ref->span = span;
    ref->create = create;
    ref->replace = replace;
    return ref;
}

AstPartitionTransform *make_partition_transform(Parser *p, Span span, Span function,
                                                const Ast *width, const AstName *column)
{
    Str name = parser_text(p, function);
    if (!width && ascii_lower(name.data[name.length - 1]) == 's')
        name.length--;
    AstTransformKind last = width ? TRANSFORM_BUCKET : TRANSFORM_HOUR;
    for (AstTransformKind type = width ? TRANSFORM_TRUNCATE : TRANSFORM_YEAR; type <= last;
         type++) {
        if (!str_equal_nocase(name, str_from(AST_ENUM_TEXT(AstTransformKind, type))))
            continue;
        if (!parser_require(p, SYNTAX_PARTITION_TRANSFORM, span))
            return NULL;
        return AST_NEW(p->cx, AstPartitionTransform, span, .type = type, .width = width,
                       .column = column);
    }
    parser_refuse(p, span, "not a partition transform",
                  "they are year(c), month(c), day(c), hour(c), bucket(n, c) and truncate(n, c)");
    return NULL;
}

void *make_privilege_or_role(Parser *p, Span span, AstName *name, AstList columns)
{
    static const AstPrivilegeKind UNRESERVED[] = {PRIVILEGE_LOCK, PRIVILEGE_SHOW_DATABASE,
                                                  PRIVILEGE_INDEX};
    for (size_t i = 0; i < COUNT_OF(UNRESERVED); i++) {
        Str text = str_from(AST_ENUM_TEXT(AstPrivilegeKind, UNRESERVED[i]));
        if (!str_equal_nocase(parser_text(p, name->span), text))
            continue;
        if (UNRESERVED[i] == PRIVILEGE_INDEX && !parser_require(p, SYNTAX_INDEX, span))
            return NULL;
        return AST_NEW(p->cx, AstPrivilege, span, .type = UNRESERVED[i], .columns = columns);
    }
    if (!columns.count)
        return name;
    parser_refuse(p, name->span, "not a privilege", NULL);
    return NULL;
}

void *make_grant(Parser *p, AstGrant *grant, GrantOption option)
{
    bool of_roles = !grant->on && grant->privileges.items[0]->kind == AST_NAME;
    AST_FOREACH (Ast, granted, grant->privileges) {
        if ((granted->kind == AST_NAME) == of_roles)
            continue;
        parser_refuse(
            p, granted->span, of_roles ? "a privilege among roles" : "not a privilege",
            "the privileges are SELECT, INSERT, UPDATE, DELETE, ALTER, CREATE, DROP, LOCK, "
            "SHOW_DATABASE and ALL");
        return NULL;
    }
    if (option == (of_roles ? GRANT_OPTION_GRANT : GRANT_OPTION_ADMIN)) {
        parser_refuse(p, grant->span, "ADMIN OPTION is for roles, and GRANT OPTION for privileges",
                      NULL);
        return NULL;
    }
    grant->grant_option = option != GRANT_OPTION_NONE;
    if (!of_roles)
        return grant;
    return AST_NEW(p->cx, AstGrantRoles, grant->span, .revoke = grant->revoke,
                   .roles = grant->privileges, .principals = grant->principals,
                   .admin_option = grant->grant_option);
}
