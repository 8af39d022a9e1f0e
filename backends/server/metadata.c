/* The columns and their order are JDBC's. Hive has no catalogs, and its schemas are databases. */
#include "backends/server/metadata.h"

#include "analyzer/ddl/patterns.h"
#include "analyzer/functions/function.h"
#include "backends/execute/work.h"

#define ADD_ROW(operation, ...) row_store_add(&(operation)->rows, (Str[]){__VA_ARGS__})
#define NO_VALUE ((Str){0})

/* Fields that most requests share. */
enum { FIELD_SCHEMA = 3, FIELD_TABLE = 4 };

static Str number(Ctx *cx, int64_t value)
{
    return str_format(cx->arena, "%lld", (long long)value);
}

static Str number_unless_zero(Ctx *cx, int64_t value)
{
    return value ? number(cx, value) : NO_VALUE;
}

static Str lower_field(Ctx *cx, const Operation *operation, int32_t field)
{
    Str text = thrift_string(operation->data, field);
    return text.length ? name_str(name_make(cx->arena, text)) : NO_VALUE;
}

/* Some clients ask for everything with Hive's own wildcard. */
static bool matches(Ctx *cx, Str pattern, Str name)
{
    return !pattern.length || str_equal(pattern, STR("*")) || like_matches(cx, pattern, name);
}

static Tables matching_tables(Ctx *cx, const Operation *operation)
{
    Str schema = lower_field(cx, operation, FIELD_SCHEMA);
    Str name = lower_field(cx, operation, FIELD_TABLE);
    Tables all = catalog_list_tables(cx, (Name){0}), found = {0};
    VEC_FOREACH (table, all)
        if (matches(cx, schema, name_str((*table)->database)) &&
            matches(cx, name, name_str((*table)->name)))
            vec_push(cx->arena, &found, *table);
    return found;
}

static void list_catalogs(Operation *operation, Ctx *cx)
{
    (void)cx;
    row_store_begin_as(&operation->rows, "TABLE_CAT");
}

static void list_schemas(Operation *operation, Ctx *cx)
{
    row_store_begin_as(&operation->rows, "TABLE_SCHEM,TABLE_CATALOG");
    Str pattern = lower_field(cx, operation, FIELD_SCHEMA);
    OverlayEntries databases = overlay_list(cx->arena, &cx->catalog->databases);
    VEC_FOREACH (entry, databases)
        if (matches(cx, pattern, entry->key))
            ADD_ROW(operation, entry->key, STR(""));
}

static const char *const TABLE_TYPES[] = {[TABLE_MANAGED] = "TABLE",
                                          [TABLE_EXTERNAL] = "TABLE",
                                          [TABLE_VIEW] = "VIEW",
                                          [TABLE_MATERIALIZED_VIEW] = "MATERIALIZED_VIEW"};

static void list_table_types(Operation *operation, Ctx *cx)
{
    (void)cx;
    row_store_begin_as(&operation->rows, "TABLE_TYPE");
    for (size_t kind = TABLE_EXTERNAL; kind < COUNT_OF(TABLE_TYPES); kind++)
        ADD_ROW(operation, str_from(TABLE_TYPES[kind]));
}

static void list_tables(Operation *operation, Ctx *cx)
{
    row_store_begin_as(&operation->rows,
                       "TABLE_CAT,TABLE_SCHEM,TABLE_NAME,TABLE_TYPE,REMARKS,TYPE_CAT,TYPE_SCHEM,"
                       "TYPE_NAME,SELF_REFERENCING_COL_NAME,REF_GENERATION");
    const Thrift *types = thrift_field(operation->data, 5);
    Tables tables = matching_tables(cx, operation);
    VEC_FOREACH (item, tables) {
        const Table *table = *item;
        Str type = str_from(TABLE_TYPES[table->kind]);
        bool is_wanted = !types->parts.count;
        VEC_FOREACH (wanted, types->parts)
            is_wanted |= str_equal_nocase(wanted->string, type) ||
                         str_equal_nocase(wanted->string, str_from(table_type_name(table)));
        if (is_wanted)
            ADD_ROW(operation, STR(""), name_str(table->database), name_str(table->name), type,
                    properties_get(table->properties, "comment"), [9] = NO_VALUE);
    }
}

static int64_t column_size(const Type *type)
{
    switch (type->kind) {
    case TYPE_DECIMAL:
        return type->precision;
    case TYPE_CHAR:
    case TYPE_VARCHAR:
        return type->length;
    case TYPE_STRING:
    case TYPE_BINARY:
        return INT32_MAX;
    case TYPE_DATE:
        return sizeof "2024-01-31" - 1;
    case TYPE_TIMESTAMP:
        return sizeof "2024-01-31 23:59:59.123456789" - 1;
    default:
        return client_type(type->kind)->precision;
    }
}

static Str decimal_digits(Ctx *cx, const Type *type)
{
    if (type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE)
        return number(cx, client_type(type->kind)->precision);
    if (type->kind == TYPE_TIMESTAMP)
        return STR("9");
    return type->kind >= TYPE_BOOLEAN && type->kind <= TYPE_DECIMAL ? number(cx, type->scale)
                                                                    : NO_VALUE;
}

static Str radix(TypeKind kind)
{
    return client_type(kind)->precision ? STR("10") : NO_VALUE;
}

static void add_column(Operation *operation, Ctx *cx, const Table *table, uint32_t position)
{
    const TableColumn *column = table_column(table, position);
    const Type *type = column->type;
    /* As in Hive, the names of fields stay as they are. */
    char *name = (char *)str_copy(cx->arena, str_from(type_name(cx->arena, type))).data;
    for (char *c = name; *c && !type->field_count; c++)
        *c = (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
    bool is_required = table_column_constraint(table, column->name, CONSTRAINT_NOT_NULL) ||
                       table_column_constraint(table, column->name, CONSTRAINT_PRIMARY_KEY);
    const Constraint *fallback = table_column_constraint(table, column->name, CONSTRAINT_DEFAULT);
    ADD_ROW(operation, NO_VALUE, name_str(table->database), name_str(table->name),
            name_str(column->name), number(cx, client_type(type->kind)->jdbc_id), str_from(name),
            number_unless_zero(cx, column_size(type)), NO_VALUE, decimal_digits(cx, type),
            radix(type->kind), number(cx, !is_required), column->comment,
            fallback ? fallback->expression : NO_VALUE, [16] = number(cx, position + 1),
            is_required ? STR("NO") : STR("YES"), [22] = STR("NO"));
}

static void list_columns(Operation *operation, Ctx *cx)
{
    row_store_begin_as(
        &operation->rows,
        "TABLE_CAT,TABLE_SCHEM,TABLE_NAME,COLUMN_NAME,DATA_TYPE int,TYPE_NAME,COLUMN_SIZE int,"
        "BUFFER_LENGTH tinyint,DECIMAL_DIGITS int,NUM_PREC_RADIX int,NULLABLE int,REMARKS,"
        "COLUMN_DEF,SQL_DATA_TYPE int,SQL_DATETIME_SUB int,CHAR_OCTET_LENGTH int,"
        "ORDINAL_POSITION int,IS_NULLABLE,SCOPE_CATALOG,SCOPE_SCHEMA,SCOPE_TABLE,"
        "SOURCE_DATA_TYPE smallint,IS_AUTO_INCREMENT");
    Str pattern = lower_field(cx, operation, 5);
    Tables tables = matching_tables(cx, operation);
    VEC_FOREACH (table, tables)
        for (uint32_t i = 0; i < table_column_count(*table); i++)
            if (matches(cx, pattern, name_str(table_column(*table, i)->name)))
                add_column(operation, cx, *table, i);
}

static void list_types(Operation *operation, Ctx *cx)
{
    row_store_begin_as(
        &operation->rows,
        "TYPE_NAME,DATA_TYPE int,PRECISION int,LITERAL_PREFIX,LITERAL_SUFFIX,CREATE_PARAMS,"
        "NULLABLE smallint,CASE_SENSITIVE boolean,SEARCHABLE smallint,UNSIGNED_ATTRIBUTE boolean,"
        "FIXED_PREC_SCALE boolean,AUTO_INCREMENT boolean,LOCAL_TYPE_NAME,MINIMUM_SCALE smallint,"
        "MAXIMUM_SCALE smallint,SQL_DATA_TYPE int,SQL_DATETIME_SUB int,NUM_PREC_RADIX int");
    for (TypeKind kind = TYPE_VOID; kind <= TYPE_UNION; kind++) {
        const ClientType *type = client_type(kind);
        bool is_text = kind >= TYPE_STRING && kind <= TYPE_CHAR;
        ADD_ROW(operation, str_from(type->name), number(cx, type->jdbc_id),
                number_unless_zero(cx, type->precision), [6] = STR("1"),
                is_text ? STR("true") : STR("false"), kind < TYPE_ARRAY ? STR("3") : STR("0"),
                type->precision ? STR("false") : STR("true"), STR("false"), STR("false"), NO_VALUE,
                STR("0"),
                number(cx, kind == TYPE_DECIMAL ? DECIMAL_MAX_PRECISION : 0), [17] = radix(kind));
    }
}

static void list_functions(Operation *operation, Ctx *cx)
{
    row_store_begin_as(&operation->rows, "FUNCTION_CAT,FUNCTION_SCHEM,FUNCTION_NAME,REMARKS,"
                                         "FUNCTION_TYPE int,SPECIFIC_NAME");
    Str pattern = lower_field(cx, operation, 4);
    Overlay found = {0};
    for (const Function *row = function_next(NULL); row; row = function_next(row))
        if (matches(cx, pattern, row->name))
            overlay_put(cx->arena, &found, row->name,
                        function_find(name_from(row->name.data), cx->version));
    OverlayEntries sorted = overlay_list(cx->arena, &found);
    VEC_FOREACH (entry, sorted) {
        const Function *function = entry->value;
        ADD_ROW(operation, NO_VALUE, NO_VALUE, entry->key, str_from(function->description),
                function->kind == FUNCTION_TABLE ? STR("2") : STR("1"), function->name);
    }
}

/* These requests have names, not patterns. */
static bool is_named(Str name, Name actual)
{
    return !name.length || str_equal(name, name_str(actual));
}

static void list_primary_keys(Operation *operation, Ctx *cx)
{
    row_store_begin_as(&operation->rows,
                       "TABLE_CAT,TABLE_SCHEM,TABLE_NAME,COLUMN_NAME,KEY_SEQ int,PK_NAME");
    Str schema = lower_field(cx, operation, FIELD_SCHEMA);
    Str name = lower_field(cx, operation, FIELD_TABLE);
    Tables tables = catalog_list_tables(cx, (Name){0});
    VEC_FOREACH (table, tables) {
        if (!is_named(schema, (*table)->database) || !is_named(name, (*table)->name))
            continue;
        VEC_FOREACH (key, (*table)->constraints)
            for (uint32_t i = 0; key->kind == CONSTRAINT_PRIMARY_KEY && i < key->columns.count; i++)
                ADD_ROW(operation, NO_VALUE, name_str((*table)->database), name_str((*table)->name),
                        name_str(key->columns.items[i]), number(cx, i + 1), name_str(key->name));
    }
}

static void add_foreign_key(Operation *operation, Ctx *cx, const Table *table,
                            const Constraint *key)
{
    const Table *parent = catalog_find_table(cx, key->parent_database, key->parent_table);
    for (uint32_t i = 0; parent && i < key->columns.count; i++) {
        Name column = key->parent_columns.items[i];
        const Constraint *primary = table_column_constraint(parent, column, CONSTRAINT_PRIMARY_KEY);
        ADD_ROW(operation, NO_VALUE, name_str(parent->database), name_str(parent->name),
                name_str(column), NO_VALUE, name_str(table->database), name_str(table->name),
                name_str(key->columns.items[i]), number(cx, i + 1), STR("0"), STR("0"),
                name_str(key->name), primary ? name_str(primary->name) : NO_VALUE, STR("0"));
    }
}

static void list_foreign_keys(Operation *operation, Ctx *cx)
{
    row_store_begin_as(&operation->rows,
                       "PKTABLE_CAT,PKTABLE_SCHEM,PKTABLE_NAME,PKCOLUMN_NAME,FKTABLE_CAT,"
                       "FKTABLE_SCHEM,FKTABLE_NAME,FKCOLUMN_NAME,KEY_SEQ int,UPDATE_RULE int,"
                       "DELETE_RULE int,FK_NAME,PK_NAME,DEFERRABILITY int");
    Str parent_schema = lower_field(cx, operation, FIELD_SCHEMA);
    Str parent_name = lower_field(cx, operation, FIELD_TABLE);
    Str schema = lower_field(cx, operation, 6), name = lower_field(cx, operation, 7);
    Tables tables = catalog_list_tables(cx, (Name){0});
    VEC_FOREACH (table, tables) {
        if (!is_named(schema, (*table)->database) || !is_named(name, (*table)->name))
            continue;
        VEC_FOREACH (key, (*table)->constraints)
            if (key->kind == CONSTRAINT_FOREIGN_KEY &&
                is_named(parent_schema, key->parent_database) &&
                is_named(parent_name, key->parent_table))
                add_foreign_key(operation, cx, *table, key);
    }
}

const MetadataCall *metadata_call(Str name)
{
    static const MetadataCall CALLS[] = {
        {"GetTypeInfo", 1, list_types},
        {"GetCatalogs", 2, list_catalogs},
        {"GetSchemas", 3, list_schemas},
        {"GetTables", 4, list_tables},
        {"GetTableTypes", 5, list_table_types},
        {"GetColumns", 6, list_columns},
        {"GetFunctions", 7, list_functions},
        {"GetPrimaryKeys", 7, list_primary_keys},
        {"GetCrossReference", 7, list_foreign_keys},
    };
    for (size_t i = 0; i < COUNT_OF(CALLS); i++)
        if (str_equal(name, str_from(CALLS[i].name)))
            return &CALLS[i];
    return NULL;
}
