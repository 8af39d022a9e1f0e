/* Resource plans and their pools, triggers and mappings, which are named "plan.name". */
#include "analyzer/ddl/internal.h"

static const CatalogKind PARTS[] = {CATALOG_POOL, CATALOG_TRIGGER, CATALOG_MAPPING};

static Str part_name(Ddl *ddl, Name plan, Str name)
{
    return str_format(ddl->cx->arena, "%s.%.*s", plan.text, STR_ARG(name));
}

static const CatalogObject *need_plan(Ddl *ddl, const AstName *name)
{
    return ddl_need_object(ddl, CATALOG_RESOURCE_PLAN, name_str(name->name), name->span);
}

static void need_part(Ddl *ddl, CatalogKind kind, const AstName *plan, const AstName *name)
{
    if (name)
        ddl_need_object(ddl, kind, part_name(ddl, plan->name, name_str(name->name)), name->span);
}

/* Copies a plan's parts to another, unless `to` is absent, and may take them from the first. */
static void carry_parts(Ddl *ddl, Name from, Name to, bool removes)
{
    Ctx *cx = ddl->cx;
    Str prefix = part_name(ddl, from, STR(""));
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        OverlayEntries parts = overlay_list(cx->arena, &cx->catalog->objects[PARTS[i]]);
        VEC_FOREACH (entry, parts) {
            Str name = entry->key;
            if (!str_take_prefix(&name, prefix))
                continue;
            CatalogObject *copy =
                to.text ? arena_copy(cx->arena, entry->value, sizeof *copy) : NULL;
            if (copy)
                copy->name = part_name(ddl, to, name);
            change_object(cx, ddl->change, removes ? entry->value : NULL, copy);
        }
    }
}

static void create_plan(Ddl *ddl, const AstResourcePlan *statement)
{
    const AstName *name = statement->name;
    bool is_new = !catalog_find_object(ddl->cx, CATALOG_RESOURCE_PLAN, name_str(name->name));
    ddl_create_object(ddl,
                      ddl_new_object(ddl, CATALOG_RESOURCE_PLAN, name_str(name->name), name->span),
                      name->span, statement->if_not_exists);
    if (!is_new)
        return;
    if (!statement->other)
        change_object(ddl->cx, ddl->change, NULL,
                      ddl_new_object(ddl, CATALOG_POOL, part_name(ddl, name->name, STR("default")),
                                     name->span));
    else if (need_plan(ddl, statement->other))
        carry_parts(ddl, statement->other->name, name->name, false);
}

static void alter_plan(Ddl *ddl, const AstResourcePlan *statement)
{
    const CatalogObject *plan = statement->name ? need_plan(ddl, statement->name) : NULL;
    const AstName *other = statement->other;
    if (statement->action == PLAN_ACTION_REPLACE) {
        const CatalogObject *replacement = need_plan(ddl, other);
        if (!plan || !replacement)
            return;
        carry_parts(ddl, statement->name->name, (Name){0}, true);
        carry_parts(ddl, other->name, statement->name->name, true);
        change_object(ddl->cx, ddl->change, replacement, NULL);
    } else if (plan && statement->action == PLAN_ACTION_RENAME) {
        change_object(ddl->cx, ddl->change, plan, NULL);
        ddl_create_object(
            ddl, ddl_new_object(ddl, CATALOG_RESOURCE_PLAN, name_str(other->name), other->span),
            other->span, false);
        carry_parts(ddl, statement->name->name, other->name, true);
    }
}

static void act_on_part(Ddl *ddl, CatalogKind kind, AstWorkloadAction action, Str name, Span span)
{
    if (action == WORKLOAD_CREATE)
        ddl_create_object(ddl, ddl_new_object(ddl, kind, name, span), span, false);
    else if (action == WORKLOAD_DROP)
        ddl_drop_object(ddl, kind, name, span, false);
    else
        ddl_need_object(ddl, kind, name, span);
}

/* A pool's path names its parents, so those beneath it move with it. */
static void move_pool(Ddl *ddl, Str from, Str to)
{
    OverlayEntries pools = overlay_list(ddl->cx->arena, &ddl->cx->catalog->objects[CATALOG_POOL]);
    VEC_FOREACH (entry, pools) {
        Str rest = entry->key;
        if (str_take_prefix(&rest, from) && (!rest.length || rest.data[0] == '.'))
            ddl_alter_object(ddl, entry->value)->name =
                str_format(ddl->cx->arena, "%s%.*s", to.data, STR_ARG(rest));
    }
}

static void act_on_pool(Ddl *ddl, const AstPool *pool)
{
    if (!need_plan(ddl, pool->plan))
        return;
    Str name = part_name(ddl, pool->plan->name, name_str(pool->name->name));
    act_on_part(ddl, CATALOG_POOL, pool->action, name, pool->name->span);
    need_part(ddl, CATALOG_TRIGGER, pool->plan, pool->trigger);
    const char *dot = strrchr(name.data + pool->plan->name.length + 1, '.');
    if (dot && pool->action == WORKLOAD_CREATE)
        ddl_need_object(ddl, CATALOG_POOL, str_slice(name, 0, (size_t)(dot - name.data)),
                        pool->name->span);
    AST_FOREACH (AstWorkloadSetting, setting, pool->settings) {
        const AstName *path =
            setting->key == WORKLOAD_PATH ? AST_AS(AstName, setting->value) : NULL;
        if (path && pool->action == WORKLOAD_ALTER)
            move_pool(ddl, name, part_name(ddl, pool->plan->name, name_str(path->name)));
    }
}

static void act_on_trigger(Ddl *ddl, const AstTrigger *trigger)
{
    if (!need_plan(ddl, trigger->plan))
        return;
    act_on_part(ddl, CATALOG_TRIGGER, trigger->action,
                part_name(ddl, trigger->plan->name, name_str(trigger->name->name)),
                trigger->name->span);
    if (trigger->action == WORKLOAD_ATTACH || trigger->action == WORKLOAD_DETACH)
        need_part(ddl, CATALOG_POOL, trigger->plan, trigger->pool);
}

static void act_on_mapping(Ddl *ddl, const AstMapping *mapping)
{
    if (!need_plan(ddl, mapping->plan))
        return;
    Str name = str_format(ddl->cx->arena, "%s %s", AST_ENUM_TEXT(AstPrincipalKind, mapping->type),
                          mapping->name->text.data);
    act_on_part(ddl, CATALOG_MAPPING, mapping->action, part_name(ddl, mapping->plan->name, name),
                mapping->name->span);
    need_part(ddl, CATALOG_POOL, mapping->plan, mapping->pool);
}

bool ddl_workload(Ddl *ddl, const Ast *statement)
{
    const AstDrop *drop = AST_AS(AstDrop, statement);
    const AstResourcePlan *plan = AST_AS(AstResourcePlan, statement);
    if (plan && plan->action == PLAN_ACTION_CREATE) {
        create_plan(ddl, plan);
    } else if (plan) {
        alter_plan(ddl, plan);
    } else if (drop && drop->object == OBJECT_RESOURCE_PLAN) {
        const AstName *name = drop->name->name;
        ddl_drop_object(ddl, CATALOG_RESOURCE_PLAN, name_str(name->name), name->span,
                        drop->if_exists);
        carry_parts(ddl, name->name, (Name){0}, true);
    } else if (statement->kind == AST_POOL) {
        act_on_pool(ddl, AST_TO(AstPool, statement));
    } else if (statement->kind == AST_TRIGGER) {
        act_on_trigger(ddl, AST_TO(AstTrigger, statement));
    } else if (statement->kind == AST_MAPPING) {
        act_on_mapping(ddl, AST_TO(AstMapping, statement));
    } else {
        return statement->kind == AST_WORKLOAD_MANAGEMENT;
    }
    return true;
}
