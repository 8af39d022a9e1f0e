/* The client's commands. */
#include "backends/session/commands.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "ast/base/limits.h"

bool is_command(const Ast *statement)
{
    return statement->kind >= AST_SET && statement->kind <= AST_UNKNOWN_STATEMENT;
}

static void set_setting(Ctx *cx, const AstSet *set, Str name)
{
    /* Of a value that is partly unknown, a setting of Hive's keeps the one that it had. */
    bool is_known = !text_has_placeholder(set->value);
    if (!text_has_placeholder(name) &&
        !settings_check(cx, name, set->name_span, is_known ? set->value : (Str){0},
                        set->value_span))
        return;
    if (is_known || !str_starts_with(name, STR("hive.")))
        settings_put(cx, name, set->value);
}

static bool is_time_zone_clause(Str text, Str *zone)
{
    if (!str_starts_with_nocase(text, STR("time")))
        return false;
    Str rest = str_trim(str_slice(text, 4, text.length));
    if (rest.data == text.data + 4 || rest.length < 6 || rest.data[4] > ' ' ||
        !str_starts_with_nocase(rest, STR("zone")))
        return false;
    *zone = str_trim(str_slice(rest, 4, rest.length));
    return true;
}

static void set_or_show(Ctx *cx, const AstSet *set)
{
    Str name = set->name, zone;
    if (!set->value.data) {
        if (is_time_zone_clause(name, &zone))
            settings_put(cx, STR("hive.local.time.zone"), zone);
    } else if (str_take_prefix(&name, STR("env:"))) {
        diag_report(cx, DIAG_INVALID_SETTING, set->name_span,
                    "a script cannot set the environment variable `%.*s`", STR_ARG(name));
    } else if (str_take_prefix(&name, STR("hivevar:"))) {
        variable_put(cx, VARIABLE_HIVEVAR, name, set->value);
    } else if (str_take_prefix(&name, STR("system:"))) {
        variable_put(cx, VARIABLE_SYSTEM, name, set->value);
    } else if (str_take_prefix(&name, STR("metaconf:"))) {
        settings_put(cx, name, set->value);
    } else {
        str_take_prefix(&name, STR("hiveconf:"));
        set_setting(cx, set, name);
    }
}

static void reset(Ctx *cx, const AstReset *command)
{
    if (!command->names.count && command->to_default)
        diag_report(cx, DIAG_INVALID_SETTING, command->span, "RESET -d needs a setting's name");
    else if (!command->names.count)
        settings_reset(cx, (Str){0}, false);
    AST_FOREACH (AstWord, word, command->names) {
        Str name = word->text;
        if (!str_take_prefix(&name, STR("hiveconf:")))
            str_take_prefix(&name, STR("metaconf:"));
        if (!command->to_default || settings_check(cx, name, word->span, (Str){0}, word->span))
            settings_reset(cx, name, command->to_default);
    }
}

static void change_resources(Ctx *cx, const AstResourceCommand *command, CatalogChange *change)
{
    Str type = str_from(AST_ENUM_TEXT(AstResourceKind, command->type));
    if (command->action == RESOURCE_DELETE && !command->paths.count) {
        OverlayEntries all = overlay_list(cx->arena, &cx->catalog->objects[CATALOG_RESOURCE]);
        VEC_FOREACH (entry, all)
            if (str_equal(((const CatalogObject *)entry->value)->text, type))
                change_object(cx, change, entry->value, NULL);
    }
    AST_FOREACH (AstWord, path, command->paths) {
        CatalogObject *resource = NEW(cx, CatalogObject);
        *resource = (CatalogObject){CATALOG_RESOURCE, path->text, type, .temporary = true};
        if (command->action == RESOURCE_ADD)
            change_object(cx, change, NULL, resource);
        else if (command->action == RESOURCE_DELETE)
            change_object(cx, change, resource, NULL);
    }
}

static bool lies_within(const char *folder, const char *path)
{
    char real[PATH_MAX];
    size_t length = strlen(folder);
    return realpath(path, real) && strncmp(real, folder, length) == 0 &&
           (real[length] == '/' || folder[length - 1] == '/');
}

/* Hive looks in the working folder. Scripts in a repository are often started from their own. */
static const char *locate_source(Session *session, const AstWord *word)
{
    Ctx *cx = &session->cx;
    const char *path = str_copy(cx->script_arena, word->text).data;
    const char *script = span_locate(&cx->sources, word->span).path;
    const char *slash = script ? strrchr(script, '/') : NULL;
    if (!session->config.confined_to || !slash || path[0] == '/' || access(path, F_OK) == 0)
        return path;
    return str_format(cx->script_arena, "%.*s/%s", (int)(slash - script), script, path).data;
}

/* What a file that cannot be read might define is unknown from here on. */
static void skip_source(Ctx *cx, const AstWord *path, const char *reason)
{
    diag_report(cx, DIAG_NOT_CHECKED, path->span, "`%.*s` was not read: %s", STR_ARG(path->text),
                reason);
    cx->catalog->open_world = true;
}

static SourceId read_source(Session *session, const AstSource *command)
{
    Ctx *cx = &session->cx;
    if (session->source_depth >= LIMIT_SOURCE_DEPTH) {
        Diag *diag = diag_report(cx, DIAG_LIMIT_EXCEEDED, command->span,
                                 "`source` is nested more than %d deep", LIMIT_SOURCE_DEPTH);
        diag_hint(cx, diag, "does a file read itself?");
        session->leaves_sources = true;
        return 0;
    }
    if (text_has_placeholder(command->path->text) && session->config.mode != SESSION_RUN) {
        skip_source(cx, command->path, "a variable in its path has no value");
        return 0;
    }
    const char *path = locate_source(session, command->path);
    if (session->config.confined_to && !lies_within(session->config.confined_to, path)) {
        skip_source(cx, command->path, "it is not in the repository");
        return 0;
    }
    Str text;
    int error = session_read_file(session, path, &text);
    if (!error)
        return source_add_file(&cx->sources, path, text);
    diag_report(cx, DIAG_UNREADABLE_FILE, command->path->span, "cannot read `%s`: %s", path,
                strerror(error));
    return 0;
}

void command_compile(Session *session, Outcome *outcome, SourceId *sourced)
{
    Ctx *cx = &session->cx;
    const Ast *command = outcome->statement;
    if (command->kind == AST_SET)
        set_or_show(cx, AST_TO(AstSet, command));
    else if (command->kind == AST_RESET)
        reset(cx, AST_TO(AstReset, command));
    else if (command->kind == AST_RESOURCE_COMMAND)
        change_resources(cx, AST_TO(AstResourceCommand, command), &outcome->change);
    else if (command->kind == AST_SOURCE)
        *sourced = read_source(session, AST_TO(AstSource, command));
    else if (command->kind == AST_QUIT)
        session->stopped = true;
}
