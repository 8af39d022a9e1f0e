/* A table's SerDe has the last word on its columns. */
#include "analyzer/catalog/avro_schema.h"
#include "analyzer/catalog/formats.h"
#include "analyzer/ddl/internal.h"

/* How many separators LazySimpleSerDe has, without and with its properties for more. */
enum { SEPARATORS = 8, EXTENDED_SEPARATORS = 24, ADDITIONAL_SEPARATORS = 154 };

bool ddl_has_avro_schema(const Table *table)
{
    return serde_kind(table->storage->serde) == SERDE_AVRO &&
           (serde_property(table, table->storage, "avro.schema.literal").data ||
            serde_property(table, table->storage, "avro.schema.url").data);
}

static void map_types(Ddl *ddl, Table *table, const Type *(*map)(Ddl *ddl, const Type *type))
{
    TableColumns columns = {0};
    VEC_FOREACH (column, table->columns)
        vec_push(ddl->cx->arena, &columns,
                 (TableColumn){column->name, map(ddl, column->type), column->comment});
    table->columns = columns;
}

static const Type *as_string(Ddl *ddl, const Type *type)
{
    (void)ddl;
    (void)type;
    return T_STRING;
}

/* Avro has no integer narrower than 32 bits. */
static const Type *through_avro(Ddl *ddl, const Type *type)
{
    ctx_check_depth(ddl->cx);
    if (type->kind == TYPE_TINYINT || type->kind == TYPE_SMALLINT)
        return T_INT;
    if (type_is_primitive(type))
        return type;
    Field *fields = NEW_ARRAY(ddl->cx, Field, type->field_count);
    for (uint32_t i = 0; i < type->field_count; i++)
        fields[i] = (Field){type->fields[i].name, through_avro(ddl, type->fields[i].type)};
    return type_complex(ddl->cx->arena, type->kind, fields, type->field_count);
}

static bool has_odd_map_key(Ddl *ddl, const Type *type)
{
    ctx_check_depth(ddl->cx);
    if (type->kind == TYPE_MAP && !type_is_text(type_key(type)) &&
        type_key(type)->kind != TYPE_UNKNOWN)
        return true;
    for (uint32_t i = 0; i < type->field_count; i++)
        if (has_odd_map_key(ddl, type->fields[i].type))
            return true;
    return false;
}

static void take_avro_columns(Ddl *ddl, Table *table, Str text, Span span)
{
    const char *why;
    const AvroSchema *schema = avro_schema_parse(ddl->cx->arena, text, &why);
    table->open = !schema;
    table->columns = (TableColumns){0};
    if (!schema) {
        ddl_fail(ddl, DIAG_INVALID_DDL, span, "the Avro schema %s", why);
        return;
    }
    VEC_FOREACH (field, schema->fields)
        vec_push(ddl->cx->arena, &table->columns,
                 (TableColumn){field->name, field->schema->type, field->doc});
}

static void apply_avro(Ddl *ddl, Table *table, Span span)
{
    Str literal = serde_property(table, table->storage, "avro.schema.literal");
    Str url = serde_property(table, table->storage, "avro.schema.url");
    table->fetched_schema = (Str){0};
    if (literal.data && !str_equal(literal, STR("none"))) {
        table->open = text_has_placeholder(literal);
        if (!table->open)
            take_avro_columns(ddl, table, literal, span);
    } else if (url.data && !str_equal(url, STR("none"))) {
        const DdlFiles *files = ddl->options.explained ? NULL : ddl->options.files;
        table->open = true;
        if (files &&
            (table->fetched_schema = files->text(ddl->options.data, ddl->cx, url, span)).data)
            take_avro_columns(ddl, table, table->fetched_schema, span);
    } else if (!table->columns.count && !table->open) {
        ddl_fail(ddl, DIAG_INVALID_DDL, span,
                 "an Avro table needs columns, avro.schema.literal or avro.schema.url");
    } else {
        VEC_FOREACH (column, table->columns)
            if (has_odd_map_key(ddl, column->type))
                ddl_fail(ddl, DIAG_INVALID_DDL, span,
                         "the keys of Avro's maps are strings, and those in `%s` are not",
                         column->name.text);
        map_types(ddl, table, through_avro);
    }
}

static void check_regex(Ddl *ddl, const Table *table, bool is_contrib, Span span)
{
    Str regex = serde_property(table, table->storage, "input.regex");
    if (!regex.data && !is_contrib)
        ddl_fail(ddl, DIAG_INVALID_DDL, span, "RegexSerDe needs the property `input.regex`");
    const char *fault =
        regex.data && !text_has_placeholder(regex) ? regex_fault(ddl->cx, regex) : NULL;
    if (fault)
        ddl_fail(ddl, DIAG_INVALID_DDL, span, "`input.regex` is not a regular expression: %s",
                 fault);
    VEC_FOREACH (column, table->columns) {
        const Type *type = column->type;
        bool fits = is_contrib ? type->kind == TYPE_STRING || type->kind == TYPE_UNKNOWN
                               : type_is_primitive(type);
        if (!fits)
            ddl_fail(ddl, DIAG_INVALID_DDL, span, "this RegexSerDe cannot read `%s` as %s",
                     column->name.text, type_name(ddl->cx->arena, type));
    }
}

static unsigned separators_needed(Ddl *ddl, const Type *type)
{
    ctx_check_depth(ddl->cx);
    unsigned deepest = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        unsigned needed = separators_needed(ddl, type->fields[i].type);
        deepest = needed > deepest ? needed : deepest;
    }
    return deepest + !type_is_primitive(type) + (type->kind == TYPE_MAP);
}

static bool is_on(const Table *table, const char *key)
{
    Str value = serde_property(table, table->storage, key);
    return value.data && !str_equal_nocase(value, STR("false"));
}

static void check_nesting(Ddl *ddl, const Table *table, Span span)
{
    unsigned available =
        is_on(table, "hive.serialization.extend.additional.nesting.levels") ? ADDITIONAL_SEPARATORS
        : is_on(table, "hive.serialization.extend.nesting.levels")          ? EXTENDED_SEPARATORS
                                                                            : SEPARATORS;
    VEC_FOREACH (column, table->columns) {
        unsigned needed = 1 + separators_needed(ddl, column->type);
        if (needed <= available)
            continue;
        Diag *diag = ddl_fail(ddl, DIAG_INVALID_DDL, span,
                              "`%s` is nested so deeply that it needs %u separators, and a text "
                              "table has %u",
                              column->name.text, needed, available);
        diag_hint(ddl->cx, diag,
                  "set the SerDe property hive.serialization.extend.additional.nesting.levels");
    }
}

void ddl_apply_serde(Ddl *ddl, Table *table, Span span)
{
    SerdeKind kind = serde_kind(table->storage->serde);
    if (kind == SERDE_AVRO) {
        apply_avro(ddl, table, span);
    } else if (kind == SERDE_CSV || kind == SERDE_COLUMN_SET) {
        map_types(ddl, table, as_string);
    } else if (kind == SERDE_REGEX || kind == SERDE_CONTRIB_REGEX) {
        check_regex(ddl, table, kind == SERDE_CONTRIB_REGEX, span);
    } else if (kind == SERDE_LAZY_SIMPLE || kind == SERDE_COLUMNAR) {
        check_nesting(ddl, table, span);
    } else if (kind == SERDE_MULTI_DELIMIT || kind == SERDE_CONTRIB_MULTI_DELIMIT) {
        if (!serde_property(table, table->storage, "field.delim").length)
            ddl_fail(ddl, DIAG_INVALID_DDL, span,
                     "MultiDelimitSerDe needs the property `field.delim`");
    } else if (kind == SERDE_THRIFT || !table->columns.count) {
        table->open = true;
    }
    if (!table->column_index || kind == SERDE_AVRO)
        table_index_columns(ddl->cx->arena, table);
}
