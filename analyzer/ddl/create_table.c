/* CREATE TABLE: from a list of columns, LIKE another table, or AS a query. */
#include "analyzer/catalog/formats.h"
#include "analyzer/ddl/internal.h"

static bool has_typed_partitions(const AstCreateTable *create)
{
    return create->partition_columns.count && AST_AT(AstColumn, create->partition_columns, 0)->type;
}

static void check_query_form(Ddl *ddl, const AstCreateTable *create)
{
    Ctx *cx = ddl->cx;
    bool is_modern = ctx_has(cx, BEHAVIOUR_PARTITIONED_CTAS);
    if (create->like)
        ddl_refuse(ddl, DIAG_CTAS_WITH_LIKE, create->like->span,
                   "a table is made LIKE another or AS a query, not both");
    else if (create->columns.count)
        diag_hint(cx,
                  ddl_refuse(ddl, DIAG_CTAS_WITH_COLUMNS, create->columns.items[0]->span,
                             "CREATE TABLE AS takes its columns from the query"),
                  "remove the list, or create the table and INSERT into it");
    else if (create->buckets)
        ddl_refuse(ddl, DIAG_CTAS_WITH_PARTITIONS, create->buckets->span,
                   "CREATE TABLE AS cannot make a bucketed table");
    else if (has_typed_partitions(create) || (create->partition_columns.count && !is_modern))
        diag_hint(cx,
                  ddl_refuse(ddl, DIAG_CTAS_WITH_PARTITIONS,
                             create->partition_columns.items[0]->span,
                             "CREATE TABLE AS cannot define partition columns"),
                  "Hive 4 takes PARTITIONED BY (name), without types");
    else if (create->external && !setting_bool(cx, SETTING_HIVE_CTAS_EXTERNAL_TABLES))
        ddl_refuse(ddl, DIAG_CTAS_EXTERNAL, create->name->span,
                   "CREATE TABLE AS cannot make an external table%s",
                   is_modern ? " while hive.ctas.external.tables is false" : " before Hive 4");
}

static void check_form(Ddl *ddl, const AstCreateTable *create, const Table *table)
{
    if (create->query)
        check_query_form(ddl, create);
    else if ((create->like || create->like_file) && create->columns.count)
        ddl_refuse(ddl, DIAG_LIKE_WITH_COLUMNS, create->columns.items[0]->span,
                   "a table made LIKE another cannot list columns");
    else if (create->partition_columns.count && !has_typed_partitions(create) &&
             !name_has_placeholder(AST_AT(AstColumn, create->partition_columns, 0)->name->name))
        ddl_refuse(ddl, DIAG_INVALID_DDL, create->partition_columns.items[0]->span,
                   "a partition column needs a type, except in CREATE TABLE AS");
    if (create->partition_spec.count && !table->storage_handler.data)
        ddl_refuse(ddl, DIAG_PARTITION_SPEC_NEEDS_HANDLER, create->partition_spec.items[0]->span,
                   "PARTITIONED BY SPEC needs STORED BY ICEBERG");
    if (create->external && create->transactional)
        ddl_refuse(ddl, DIAG_INVALID_DDL, create->name->span,
                   "an external table cannot be transactional");
}

static void check_repeated_columns(Ddl *ddl, const AstCreateTable *create, const Table *table)
{
    if (table->column_index->entries.count == table_column_count(table))
        return;
    Map seen = {0};
    for (uint32_t i = 0; i < table_column_count(table); i++) {
        Name name = table_column(table, i)->name;
        bool is_partition = i >= table->columns.count;
        const Ast *written = is_partition
                                 ? create->partition_columns.items[i - table->columns.count]
                                 : create->columns.items[i];
        if (map_get_name(&seen, name) && is_partition)
            diag_hint(ddl->cx,
                      ddl_refuse(ddl, DIAG_PARTITION_COLUMN_REPEATED, written->span,
                                 "the partition column `%s` is defined twice", name.text),
                      "a partition column stands in PARTITIONED BY alone");
        else if (map_get_name(&seen, name))
            ddl_refuse(ddl, DIAG_COLUMN_DEFINED_TWICE, written->span,
                       "the column `%s` is defined twice", name.text);
        map_put_name(ddl->cx->arena, &seen, name, written);
    }
}

static void check_like_file(Ddl *ddl, const AstCreateTable *create, Table *table)
{
    TableStorage format = {0};
    storage_set_format(ddl->cx, &format, name_str(create->like_format->name));
    if (format.format != FORMAT_ORC && format.format != FORMAT_PARQUET)
        ddl_refuse(ddl, DIAG_LIKE_FILE_FORMAT, create->like_format->span,
                   "LIKE FILE reads the schema of ORC and PARQUET files only");
    const DdlFiles *files =
        ddl->options.explained || ddl_is_refused(ddl) ? NULL : ddl->options.files;
    const Type *row = files ? files->row_type(ddl->options.data, ddl->cx, create->like_file->text,
                                              create->like_file->span, format.format)
                            : NULL;
    table->open = !row;
    for (uint32_t i = 0; row && i < row->field_count; i++)
        vec_push(ddl->cx->arena, &table->columns,
                 (TableColumn){row->fields[i].name, .type = row->fields[i].type});
    table_index_columns(ddl->cx->arena, table);
}

static void define_columns(Ddl *ddl, const AstCreateTable *create, Table *table)
{
    table->columns = ddl_columns(ddl, create->columns, table);
    table->partition_columns = ddl_columns(ddl, create->partition_columns, table);
    table_index_columns(ddl->cx->arena, table);
    if (create->like_file)
        check_like_file(ddl, create, table);
    else if (!table->columns.count && !table->storage_handler.data &&
             schema_is_in_metastore(ddl->cx, table->storage))
        ddl_refuse(ddl, DIAG_NO_COLUMNS, create->name->span,
                   "a table needs columns, or a SerDe that defines them");
    check_repeated_columns(ddl, create, table);
    for (uint32_t i = 0; i < table->partition_columns.count; i++)
        ddl_check_partition_type(ddl, &table->partition_columns.items[i],
                                 create->partition_columns.items[i]->span);
    ddl_apply_serde(ddl, table, create->name->span);
    ddl_create_constraints(ddl, table, create);
    if (create->buckets)
        table->buckets = ddl_buckets(ddl, create->buckets, table, true);
}

/* Iceberg partitions by hidden transforms; the columns that it is given are ordinary ones. */
static void merge_partition_columns(Ddl *ddl, Table *table)
{
    TableColumns columns = {0};
    for (uint32_t i = 0; i < table_column_count(table); i++)
        vec_push(ddl->cx->arena, &columns, *table_column(table, i));
    table->columns = columns;
    table->partition_columns = (TableColumns){0};
}

static void inherit_property(Ddl *ddl, Table *table, const Table *model, const char *key)
{
    Str value = properties_get(model->properties, key);
    if (value.data && !properties_get(table->properties, key).data)
        table->properties = properties_with(ddl->cx->arena, table->properties, key, value);
}

static void inherit_properties(Ddl *ddl, Table *table, const Table *model)
{
    inherit_property(ddl, table, model, "bucketing_version");
    if (table->kind == TABLE_MANAGED && !table->temporary && !table->storage_handler.data &&
        ctx_has(ddl->cx, BEHAVIOUR_LIKE_INHERITS_ACID)) {
        inherit_property(ddl, table, model, "transactional");
        inherit_property(ddl, table, model, "transactional_properties");
    }
    if (serde_kind(table->storage->serde) == SERDE_AVRO) {
        inherit_property(ddl, table, model, "avro.schema.literal");
        inherit_property(ddl, table, model, "avro.schema.url");
    }
    Str list = setting_text(ddl->cx, SETTING_HIVE_DDL_CREATETABLELIKE_PROPERTIES_WHITELIST);
    char *rest = (char *)str_copy(ddl->cx->arena, list).data;
    for (const char *key; (key = strsep(&rest, ","));)
        inherit_property(ddl, table, model, key);
}

static bool copy_definition(Ddl *ddl, const AstCreateTable *create, Table *table)
{
    const Table *model = ddl->result->source = ddl_resolve_table(ddl, create->like);
    if (!model)
        return false;
    table->open = model->open;
    table->undefined = model->undefined;
    table->columns = model->columns;
    table->partition_columns = model->partition_columns;
    table->column_index = model->column_index;
    table->buckets = model->buckets;
    table->skew = model->skew;
    if (model->kind == TABLE_VIEW || model->kind == TABLE_MATERIALIZED_VIEW)
        return true;
    if (!create->storage->file_format && !create->storage->row_format) {
        TableStorage *storage = storage_draft(ddl->cx, model->storage);
        storage->location = table->storage->location;
        table->storage = storage;
        table->storage_handler = model->storage_handler;
    }
    inherit_properties(ddl, table, model);
    return true;
}

static bool define_from_query(Ddl *ddl, const AstCreateTable *create, Table *table,
                              Statement **bound)
{
    QuerySchema schema;
    if (!ddl_query_schema(ddl, create->query, true, &schema))
        return false;
    AstList partition_names = {0};
    AST_FOREACH (AstColumn, column, create->partition_columns)
        vec_push(ddl->cx->arena, &partition_names, &column->name->base);
    ddl_fill_from_query(ddl, table, &schema, partition_names);
    ddl_apply_serde(ddl, table, create->name->span);
    *bound = schema.bound;
    return true;
}

static Table *begin_table(Ddl *ddl, const AstCreateTable *create)
{
    Table *table = ddl_new_table(ddl, create->name);
    table->temporary = create->temporary;
    table->kind = create->external ? TABLE_EXTERNAL : TABLE_MANAGED;
    ddl_storage(ddl, create->storage, table);
    Properties properties = ddl_properties(ddl, create->storage->properties);
    if (create->comment)
        vec_push(ddl->cx->arena, &properties, (Property){STR("comment"), create->comment->text});
    if (create->external)
        vec_push(ddl->cx->arena, &properties, (Property){STR("EXTERNAL"), STR("TRUE")});
    ddl_set_table_properties(ddl, table, properties);
    return table;
}

static void report_existing(Ddl *ddl, const AstCreateTable *create, const Table *existing)
{
    bool at_compile_time = create->query && !ddl->options.explained;
    Diag *diag = (at_compile_time ? ddl_refuse : ddl_fail)(
        ddl, create->query && !create->temporary ? DIAG_TABLE_EXISTS : DIAG_OBJECT_EXISTS,
        create->name->span, "the %s `%s` exists already", ddl_noun(existing),
        existing->full_name.text);
    if (existing->origin.path)
        diag_hint(ddl->cx, diag, "it is made at %s:%u; drop it first, or write IF NOT EXISTS",
                  existing->origin.path, existing->origin.line);
}

void ddl_create_table(Ddl *ddl, const AstCreateTable *create)
{
    Table *table = begin_table(ddl, create);
    check_form(ddl, create, table);
    const Table *visible = catalog_find_table(ddl->cx, table->database, table->name);
    if (create->if_not_exists && visible && !visible->presumed)
        return;
    const Table *existing = ddl_existing_table(ddl, table);
    if (existing)
        report_existing(ddl, create, existing);

    Statement *bound = NULL;
    if (create->query) {
        if (!define_from_query(ddl, create, table, &bound))
            return;
    } else if (create->like) {
        if (!copy_definition(ddl, create, table))
            return;
    } else {
        define_columns(ddl, create, table);
    }
    if (table_is_iceberg(table))
        merge_partition_columns(ddl, table);
    if (create->skew)
        table->skew = ddl_skew(ddl, create->skew, table);
    ddl_add_default_properties(ddl, table, create->transactional || create->managed);
    ddl_check_transactional(ddl, NULL, table, create->name->span);
    if (table->temporary && table->partition_columns.count &&
        !ctx_has(ddl->cx, BEHAVIOUR_PARTITIONED_TEMPORARY_TABLES))
        ddl_refuse(ddl, DIAG_INVALID_DDL, create->name->span,
                   "a temporary table cannot have partitions before Hive 4");
    ddl_write_query(ddl, table, bound);
    ddl_add_table(ddl, table);
}
