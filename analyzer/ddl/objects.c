/* Creating, finding and dropping the named things that are neither tables nor databases. */
#include "analyzer/ddl/internal.h"

static const struct {
    const char *noun;
    DiagCode exists, unknown;
} KINDS[CATALOG_KIND_COUNT] = {
    [CATALOG_MACRO] = {"macro", DIAG_OBJECT_EXISTS, DIAG_UNKNOWN_OBJECT},
    [CATALOG_FUNCTION] = {"function", DIAG_OBJECT_EXISTS, DIAG_UNKNOWN_OBJECT},
    [CATALOG_ROLE] = {"role", DIAG_OBJECT_EXISTS, DIAG_UNKNOWN_OBJECT},
    [CATALOG_INDEX] = {"index", DIAG_OBJECT_EXISTS, DIAG_UNKNOWN_OBJECT},
    [CATALOG_CATALOG] = {"catalog", DIAG_CATALOG_EXISTS, DIAG_UNKNOWN_CATALOG},
    [CATALOG_CONNECTOR] = {"connector", DIAG_CONNECTOR_EXISTS, DIAG_UNKNOWN_CONNECTOR},
    [CATALOG_RESOURCE_PLAN] = {"resource plan", DIAG_RESOURCE_PLAN_EXISTS,
                               DIAG_UNKNOWN_RESOURCE_PLAN},
    [CATALOG_POOL] = {"pool", DIAG_OBJECT_EXISTS, DIAG_UNKNOWN_OBJECT},
    [CATALOG_TRIGGER] = {"trigger", DIAG_OBJECT_EXISTS, DIAG_UNKNOWN_OBJECT},
    [CATALOG_MAPPING] = {"mapping", DIAG_OBJECT_EXISTS, DIAG_UNKNOWN_OBJECT},
    [CATALOG_SCHEDULED_QUERY] = {"scheduled query", DIAG_OBJECT_EXISTS, DIAG_UNKNOWN_OBJECT},
    [CATALOG_LOCK] = {"lock on", DIAG_OBJECT_EXISTS, DIAG_UNKNOWN_OBJECT},
};

CatalogObject *ddl_new_object(Ddl *ddl, CatalogKind kind, Str name, Span span)
{
    CatalogObject *object = NEW(ddl->cx, CatalogObject);
    object->kind = kind;
    object->name = name;
    object->origin = origin_of(ddl->cx, span);
    return object;
}

const CatalogObject *ddl_need_object(Ddl *ddl, CatalogKind kind, Str name, Span span)
{
    Ctx *cx = ddl->cx;
    const CatalogObject *object = catalog_find_object(cx, kind, name);
    if (object || cx->catalog->open_world || text_has_placeholder(name))
        return object;
    Diag *diag =
        ddl_fail(ddl, KINDS[kind].unknown, span, "no %s `%.*s`", KINDS[kind].noun, STR_ARG(name));
    Suggestion suggestion = suggestion_for(name);
    OverlayEntries others = overlay_list(cx->arena, &cx->catalog->objects[kind]);
    VEC_FOREACH (entry, others)
        suggestion_consider(&suggestion, entry->key);
    suggestion_hint(cx, &suggestion, diag);
    return NULL;
}

void ddl_create_object(Ddl *ddl, const CatalogObject *object, Span span, bool if_not_exists)
{
    const CatalogObject *existing = catalog_find_object(ddl->cx, object->kind, object->name);
    if (!existing || existing->presumed)
        change_object(ddl->cx, ddl->change, NULL, object);
    else if (!if_not_exists)
        ddl_fail(ddl, KINDS[object->kind].exists, span, "the %s `%.*s` exists already",
                 KINDS[object->kind].noun, STR_ARG(object->name));
}

void ddl_drop_object(Ddl *ddl, CatalogKind kind, Str name, Span span, bool if_exists)
{
    const CatalogObject *object = if_exists ? catalog_find_object(ddl->cx, kind, name)
                                            : ddl_need_object(ddl, kind, name, span);
    if (object)
        change_object(ddl->cx, ddl->change, object, NULL);
}

CatalogObject *ddl_alter_object(Ddl *ddl, const CatalogObject *object)
{
    CatalogObject *draft = arena_copy(ddl->cx->arena, object, sizeof *object);
    change_object(ddl->cx, ddl->change, object, draft);
    return draft;
}
