/* CREATE, ALTER, DROP and USE of a database. */
#include "analyzer/ddl/internal.h"

static void check_locations(Ddl *ddl, const Database *database, Span span)
{
    if (database->location.data && str_equal_nocase(database->location, database->managed_location))
        ddl_fail(ddl, DIAG_INVALID_DDL, span, "LOCATION and MANAGEDLOCATION must differ");
}

void ddl_create_database(Ddl *ddl, const AstCreateDatabase *create)
{
    Ctx *cx = ddl->cx;
    Database *database = NEW(cx, Database);
    *database = (Database){.name = create->name->name,
                           .comment = ddl_text(create->comment),
                           .location = ddl_text(create->location),
                           .managed_location = ddl_text(create->managed_location),
                           .properties = ddl_properties(ddl, create->properties)};
    ddl_check_name(ddl, create->name, "database");
    ddl_check_location(ddl, create->location, false);
    ddl_check_location(ddl, create->managed_location, false);
    check_locations(ddl, database, create->name->span);
    if (create->connector) {
        database->connector = create->connector->name;
        database->open = true;
        if (!catalog_find_object(cx, CATALOG_CONNECTOR, name_str(database->connector)) &&
            !cx->catalog->open_world)
            ddl_refuse(ddl, DIAG_UNKNOWN_CONNECTOR, create->connector->span, "no connector `%s`",
                       database->connector.text);
    }
    const Database *existing = catalog_find_database(cx, database->name);
    if (!existing || existing->presumed)
        change_database(cx, ddl->change, NULL, database);
    else if (!create->if_not_exists)
        diag_hint(cx,
                  ddl_fail(ddl, DIAG_DATABASE_EXISTS, create->name->span,
                           "the database `%s` exists already", database->name.text),
                  "write IF NOT EXISTS");
}

void ddl_alter_database(Ddl *ddl, const AstAlter *alter)
{
    Ctx *cx = ddl->cx;
    const Database *before = ddl_resolve_database(ddl, alter->name->name, true);
    if (!before)
        return;
    Database *database = arena_copy(cx->arena, before, sizeof *before);
    const AstSetProperties *properties = AST_AS(AstSetProperties, alter->action);
    const AstSetOwner *owner = AST_AS(AstSetOwner, alter->action);
    const AstSetLocation *location = AST_AS(AstSetLocation, alter->action);
    if (properties) {
        database->properties = properties_merge(cx->arena, database->properties,
                                                ddl_properties(ddl, properties->properties));
    } else if (owner) {
        database->owner = ast_spelling(cx, owner->owner->name->name, owner->owner->name->span);
        database->owner_kind = str_from(AST_ENUM_TEXT(AstPrincipalKind, owner->owner->type));
    } else if (location) {
        ddl_check_location(ddl, location->location, false);
        *(location->type == LOCATION_MANAGED ? &database->managed_location : &database->location) =
            location->location->text;
        check_locations(ddl, database, location->span);
    }
    change_database(cx, ddl->change, before, database);
}

/* Says what kind of thing it dropped, if anything. */
static const char *drop_contents(Ddl *ddl, const Database *database)
{
    Ctx *cx = ddl->cx;
    const char *held = NULL;
    Str prefix = str_format(cx->arena, "%s.", database->name.text);
    OverlayEntries functions = overlay_list(cx->arena, &cx->catalog->objects[CATALOG_FUNCTION]);
    VEC_FOREACH (function, functions) {
        if (str_starts_with(function->key, prefix)) {
            change_object(cx, ddl->change, function->value, NULL);
            held = "functions";
        }
    }
    Tables tables = catalog_list_tables(cx, database->name);
    VEC_FOREACH (table, tables) {
        change_table(cx, ddl->change, *table, NULL);
        if (!(*table)->presumed && !(*table)->temporary)
            held = "tables";
    }
    return held;
}

void ddl_drop_database(Ddl *ddl, const AstDrop *drop)
{
    const AstName *name = drop->name->name;
    const Database *database = drop->if_exists ? catalog_find_database(ddl->cx, name->name)
                                               : ddl_resolve_database(ddl, name, true);
    if (!database)
        return;
    if (name_is(database->name, "default")) {
        ddl_fail(ddl, DIAG_INVALID_DDL, name->span, "the database `default` cannot be dropped");
        return;
    }
    const char *held = drop_contents(ddl, database);
    if (held && !drop->cascade)
        diag_hint(ddl->cx,
                  ddl_fail(ddl, DIAG_INVALID_DDL, name->span, "the database `%s` still holds %s",
                           database->name.text, held),
                  "drop them first, or write CASCADE");
    change_database(ddl->cx, ddl->change, database, NULL);
}

void ddl_use(Ddl *ddl, const AstUse *use)
{
    if (!ddl_resolve_database(ddl, use->database, true) &&
        name_has_placeholder(use->database->name)) {
        Database *unknown = NEW(ddl->cx, Database);
        *unknown = (Database){.name = use->database->name, .open = true, .presumed = true};
        change_database(ddl->cx, ddl->change, NULL, unknown);
    }
    change_use(ddl->cx, ddl->change, use->database->name);
}
