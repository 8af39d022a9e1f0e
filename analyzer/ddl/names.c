/* Names, locations and properties as statements write them. */
#include <ctype.h>

#include "analyzer/catalog/formats.h"
#include "analyzer/ddl/internal.h"

const Table *ddl_resolve_table(Ddl *ddl, const AstQualifiedName *name)
{
    const Table *table = catalog_resolve_table(ddl->cx, table_name_of(name));
    if (!table || !name->suffix || table->undefined || table_is_iceberg(table))
        return table;
    ddl_refuse(ddl, DIAG_TABLE_NAME_SUFFIX, name->suffix->span,
               "only an Iceberg table has parts such as `%s`, and `%s` is not one",
               name->suffix->name.text, table->full_name.text);
    return NULL;
}

const Database *ddl_resolve_database(Ddl *ddl, const AstName *name, bool at_compile_time)
{
    Ctx *cx = ddl->cx;
    const Database *database = catalog_find_database(cx, name->name);
    if (database || cx->catalog->open_world || name_has_placeholder(name->name))
        return database;
    Diag *diag = (at_compile_time ? ddl_refuse : ddl_fail)(ddl, DIAG_UNKNOWN_DATABASE, name->span,
                                                           "no database `%s`", name->name.text);
    Suggestion suggestion = suggestion_for(name_str(name->name));
    OverlayEntries databases = overlay_list(cx->arena, &cx->catalog->databases);
    VEC_FOREACH (entry, databases)
        suggestion_consider(&suggestion, entry->key);
    suggestion_hint(cx, &suggestion, diag);
    return NULL;
}

void ddl_check_name(Ddl *ddl, const AstName *name, const char *noun)
{
    Ctx *cx = ddl->cx;
    if (name_has_placeholder(name->name))
        return;
    const char *allowed = "_";
    if (setting_bool(cx, SETTING_HIVE_SUPPORT_SPECIAL_CHARACTERS_TABLENAME))
        allowed = ctx_has(cx, BEHAVIOUR_PUNCTUATION_IN_TABLE_NAMES)
                      ? "_ \"%&'()*+,-./:;<=>?[]|{}$^!~#@`"
                      : "_/";
    bool is_valid = name->name.length > 0;
    for (uint32_t i = 0; i < name->name.length; i++) {
        char c = name->name.text[i];
        is_valid &= isalnum((unsigned char)c) || (c && strchr(allowed, c));
    }
    if (is_valid)
        return;
    Diag *diag = ddl_fail(ddl, DIAG_INVALID_DDL, name->span, "`%s` is not a valid name for a %s",
                          name->name.text, noun);
    diag_hint(cx, diag, "use ASCII letters, digits and `_`");
}

Table *ddl_new_table(Ddl *ddl, const AstQualifiedName *name)
{
    TableName written = table_name_of(name);
    if (strchr(written.name.text, '.') && !written.has_variable)
        ddl_refuse(ddl, DIAG_NAME_WITH_DOT, name->span, "a table's name cannot hold a dot");
    if (name->suffix)
        ddl_refuse(ddl, DIAG_TABLE_NAME_SUFFIX, name->span, "a table's name has two parts at most");
    if (written.database.text)
        ddl_resolve_database(ddl, AST_NEW(ddl->cx, AstName, name->span, .name = written.database),
                             true);
    ddl_check_name(ddl, name->name, "table");
    Table *table = table_new(ddl->cx, written.database, written.name);
    table->origin = origin_of(ddl->cx, name->span);
    return table;
}

/* Java's URI parser stops at these. */
static bool is_uri_text(Str text)
{
    for (size_t i = 0; i < text.length; i++)
        if ((unsigned char)text.data[i] <= ' ' || strchr("\"<>\\^`{|}", text.data[i]))
            return false;
    return true;
}

void ddl_check_location(Ddl *ddl, const AstLiteral *location, bool must_be_absolute)
{
    if (!location || location->has_placeholder)
        return;
    Str path = location->text;
    if (!path.length) {
        ddl_refuse(ddl, DIAG_INVALID_DDL, location->span, "the path is empty");
        return;
    }
    if (!must_be_absolute)
        return;
    if (!is_uri_text(path))
        ddl_refuse(ddl, DIAG_INVALID_DDL, location->span, "`%s` is not a valid URI", path.data);
    else if (path.data[0] != '/' && !strstr(path.data, ":/"))
        ddl_fail(ddl, DIAG_BAD_LOCATION, location->span, "the location `%s` is not absolute",
                 path.data);
}

const Table *ddl_existing_table(Ddl *ddl, const Table *table)
{
    const Table *existing = catalog_find_namesake(ddl->cx, table);
    return existing && !existing->presumed ? existing : NULL;
}

void ddl_add_table(Ddl *ddl, const Table *table)
{
    change_table(ddl->cx, ddl->change, NULL, table);
    ddl->result->table = table;
}

bool ddl_ignores_missing(const Ddl *ddl, bool if_exists)
{
    return if_exists || setting_bool(ddl->cx, SETTING_HIVE_EXEC_DROP_IGNORENONEXISTENT);
}

Str ddl_text(const AstLiteral *literal)
{
    return literal ? literal->text : (Str){0};
}

NameVec ddl_names(Ddl *ddl, AstList names)
{
    NameVec result = {0};
    AST_FOREACH (AstName, name, names)
        vec_push(ddl->cx->arena, &result, name->name);
    return result;
}

bool ddl_names_have(NameVec names, Name name)
{
    VEC_FOREACH (other, names)
        if (name_equal(*other, name))
            return true;
    return false;
}

Properties ddl_properties(Ddl *ddl, AstList properties)
{
    Properties written = {0};
    AST_FOREACH (AstProperty, property, properties)
        vec_push(ddl->cx->arena, &written,
                 (Property){property->key->text, ddl_text(property->value)});
    return properties_merge(ddl->cx->arena, (Properties){0}, written);
}

NameVec ddl_rename_in(Ddl *ddl, NameVec names, Name old_name, Name new_name)
{
    NameVec renamed = {0};
    VEC_FOREACH (name, names)
        vec_push(ddl->cx->arena, &renamed, name_equal(*name, old_name) ? new_name : *name);
    return renamed;
}
