/* SHOW and DESCRIBE: what they name must exist. */
#include "analyzer/bind/bind.h"
#include "analyzer/catalog/setting_table.h"
#include "analyzer/ddl/internal.h"

/* The default partition's name is no date or number. As one of those it is NULL, so comparing such
 * a column with the name asks for NULL. */
static const Ast *with_default_as_null(Ctx *cx, const Table *table, const Ast *condition)
{
    ctx_check_depth(cx);
    const AstLogical *logical = AST_AS(AstLogical, condition);
    if (logical) {
        AstList operands = {0};
        for (uint32_t i = 0; i < logical->operands.count; i++)
            vec_push(cx->arena, &operands,
                     with_default_as_null(cx, table, logical->operands.items[i]));
        return (const Ast *)AST_NEW(cx, AstLogical, condition->span, .op = logical->op,
                                    .operands = operands);
    }
    const AstBinary *test = AST_AS(AstBinary, condition);
    const AstIdentifier *column = test ? AST_AS(AstIdentifier, test->left) : NULL;
    const AstLiteral *value = column ? AST_AS(AstLiteral, test->right) : NULL;
    int32_t position = value ? table_find_column(table, column->name) : -1;
    if (position < 0 || (test->op != OP_EQ && test->op != OP_NE) ||
        type_is_text(table_column(table, (uint32_t)position)->type) ||
        !str_equal(value->text, default_partition_name(cx)))
        return condition;
    return (const Ast *)AST_NEW(cx, AstIs, condition->span, .value = test->left, .test = IS_NULL,
                                .negated = test->op == OP_NE);
}

static void check_partition_filter(Ddl *ddl, const Table *table, const AstShow *show)
{
    if (ddl->options.skips_queries)
        return;
    const Expr *filter = ddl->result->filter =
        show->where ? bind_standalone(ddl->cx, with_default_as_null(ddl->cx, table, show->where),
                                      table->partition_columns, &ddl->result->first_filter_column)
                    : NULL;
    if (filter && filter->type->kind != TYPE_BOOLEAN && !type_is_unknown(filter->type))
        ddl_refuse(ddl, DIAG_INVALID_DDL, show->where->span, "WHERE takes a condition");
    AST_FOREACH (AstOrderItem, item, show->order_by) {
        const AstIdentifier *column = AST_AS(AstIdentifier, item->value);
        if (column)
            partition_column_resolve(ddl->cx, table,
                                     AST_NEW(ddl->cx, AstName, column->span, .name = column->name));
        else
            ddl_refuse(ddl, DIAG_INVALID_DDL, item->span,
                       "partitions are ordered by their columns alone");
    }
}

static void show_partitions(Ddl *ddl, const Table *table, const AstShow *show)
{
    if (table->storage_handler.data || !ddl_bind_spec(ddl, table, show->partition))
        return;
    if (table->partition_columns.count)
        check_partition_filter(ddl, table, show);
    else
        ddl_fail(ddl, DIAG_NOT_PARTITIONED, show->name->span, "`%s` is not partitioned",
                 table->full_name.text);
}

static const Table *shown_table(Ddl *ddl, const AstShow *show)
{
    const AstQualifiedName *name = show->name;
    if (show->database && name->database) {
        ddl_refuse(ddl, DIAG_INVALID_DDL, show->database->span, "the database is named twice");
        return NULL;
    }
    if (show->database)
        name = AST_NEW(ddl->cx, AstQualifiedName, name->span, .database = show->database,
                       .name = name->name);
    const Table *table = ddl->result->table = ddl_resolve_table(ddl, name);
    return table && !table->undefined ? table : NULL;
}

static void check_table_type_filter(Ddl *ddl, const Ast *where)
{
    static const char *const TYPES[] = {"MANAGED_TABLE", "EXTERNAL_TABLE", "VIRTUAL_VIEW",
                                        "MATERIALIZED_VIEW"};
    const AstBinary *test = AST_AS(AstBinary, where);
    const AstIdentifier *column = test ? AST_AS(AstIdentifier, test->left) : NULL;
    const AstLiteral *value = test ? AST_AS(AstLiteral, test->right) : NULL;
    bool is_valid = value && value->has_placeholder;
    for (size_t i = 0; value && i < COUNT_OF(TYPES); i++)
        is_valid |= str_equal(value->text, str_from(TYPES[i]));
    if (!is_valid || !column || !name_is(column->name, "table_type"))
        ddl_refuse(ddl, DIAG_INVALID_DDL, where->span,
                   "SHOW TABLES filters by table_type = 'MANAGED_TABLE', 'EXTERNAL_TABLE', "
                   "'VIRTUAL_VIEW' or 'MATERIALIZED_VIEW'");
}

static void show_partition_status(Ddl *ddl, const AstShow *show)
{
    TableName name = {show->database ? show->database->name : (Name){0},
                      name_make(ddl->cx->arena, show->pattern->text), show->pattern->span,
                      show->pattern->has_placeholder};
    const Table *table = ddl->result->table = catalog_resolve_table(ddl->cx, name);
    if (table && ddl_bind_spec(ddl, table, show->partition) &&
        ddl_need_full_spec(ddl, table, DIAG_UNKNOWN_PARTITION))
        ddl_find_partitions(ddl, table, DIAG_UNKNOWN_PARTITION, true);
}

static void show_locks(Ddl *ddl, const AstShow *show)
{
    /* The transaction manager's own list may hold locks on what is gone. */
    if (!show->name || (catalog_supports_acid(ddl->cx) && !show->partition))
        return;
    const Table *table = show->partition ? ddl_resolve_table(ddl, show->name)
                                         : catalog_lookup_table(ddl->cx, table_name_of(show->name));
    if (!table && !show->partition)
        ddl_fail(ddl, DIAG_UNKNOWN_OBJECT, show->name->span, "no table `%s`",
                 show->name->name->name.text);
    if (table && show->partition && ddl_bind_spec(ddl, table, show->partition) &&
        !catalog_supports_acid(ddl->cx))
        ddl_find_partitions(ddl, table, DIAG_UNKNOWN_OBJECT, false);
}

static void show_setting(Ddl *ddl, const AstLiteral *name)
{
    SettingId id = setting_find(name->text);
    if (!name->has_placeholder && (id == SETTING_COUNT || !setting_exists(ddl->cx, id)))
        ddl_fail(ddl, DIAG_INVALID_SETTING, name->span, "Hive has no setting `%s`",
                 name->text.data);
}

void ddl_show(Ddl *ddl, const AstShow *show)
{
    const Table *table;
    switch (show->what) {
    case SHOW_TABLES:
    case SHOW_VIEWS:
    case SHOW_MATERIALIZED_VIEWS:
        if (show->database)
            ddl_resolve_database(ddl, show->database, true);
        if (show->where)
            check_table_type_filter(ddl, show->where);
        break;
    case SHOW_COLUMNS:
    case SHOW_CREATE_TABLE:
    case SHOW_TBLPROPERTIES:
    case SHOW_INDEXES:
        shown_table(ddl, show);
        break;
    case SHOW_PARTITIONS:
        if ((table = shown_table(ddl, show)))
            show_partitions(ddl, table, show);
        break;
    case SHOW_TABLE_EXTENDED:
        if (show->partition)
            show_partition_status(ddl, show);
        break;
    case SHOW_CREATE_DATABASE:
        ddl_resolve_database(ddl, show->name->name, true);
        break;
    case SHOW_LOCKS:
        show_locks(ddl, show);
        break;
    case SHOW_CONF:
        show_setting(ddl, show->pattern);
        break;
    case SHOW_RESOURCE_PLAN:
        ddl_need_object(ddl, CATALOG_RESOURCE_PLAN, name_str(show->name->name->name),
                        show->name->span);
        break;
    default:
        break;
    }
}

static const Type *step_into(const Type *type, Name step)
{
    if (type->kind == TYPE_ARRAY && name_is(step, "$elem$"))
        return type_element(type);
    if (type->kind == TYPE_MAP && (name_is(step, "$key$") || name_is(step, "$value$")))
        return name_is(step, "$key$") ? type_key(type) : type_value(type);
    int index = type->kind == TYPE_STRUCT ? type_field_index(type, step) : -1;
    return index >= 0 ? type->fields[index].type : type_is_unknown(type) ? type : NULL;
}

static void follow_column_path(Ddl *ddl, const Table *table, AstList path)
{
    const AstName *first = AST_AT(AstName, path, 0);
    int32_t position = table_find_column(table, first->name);
    if (position < 0) {
        if (!table->open)
            ddl_report_column(ddl, ddl_fail, DIAG_INVALID_DDL, table, first);
        return;
    }
    const Type *type = table_column(table, (uint32_t)position)->type;
    for (uint32_t i = 1; i < path.count && type; i++) {
        const AstName *step = AST_AT(AstName, path, i);
        const Type *inner = step_into(type, step->name);
        if (!inner)
            ddl_fail(ddl, DIAG_INVALID_DDL, step->span, "%s has no part `%s`",
                     type_name(ddl->cx->arena, type), step->name.text);
        type = inner;
    }
    ddl->result->described = type;
}

static void describe_table(Ddl *ddl, const AstDescribe *describe)
{
    const AstQualifiedName *name = describe->name;
    if (name->database && !ddl_resolve_database(ddl, name->database, true) && ddl_is_refused(ddl))
        return;
    const Table *table = ddl->result->table = ddl_resolve_table(ddl, name);
    if (!table || table->undefined)
        return;
    if (describe->partition && ddl_bind_spec(ddl, table, describe->partition) &&
        ddl->result->spec.named == ddl->result->spec.given &&
        ddl_need_full_spec(ddl, table, DIAG_UNKNOWN_PARTITION))
        ddl_find_partitions(ddl, table, DIAG_UNKNOWN_PARTITION, true);
    if (describe->column.count)
        follow_column_path(ddl, table, describe->column);
}

void ddl_describe(Ddl *ddl, const AstDescribe *describe)
{
    const AstName *name = describe->name->name;
    if (describe->object == OBJECT_DATABASE)
        ddl_resolve_database(ddl, name, false);
    else if (describe->object == OBJECT_CONNECTOR)
        ddl_need_object(ddl, CATALOG_CONNECTOR, name_str(name->name), name->span);
    else if (describe->object == OBJECT_CATALOG && !name_is(name->name, "hive"))
        ddl_need_object(ddl, CATALOG_CATALOG, name_str(name->name), name->span);
    else if (describe->object != OBJECT_FUNCTION && describe->object != OBJECT_CATALOG)
        describe_table(ddl, describe);
}
