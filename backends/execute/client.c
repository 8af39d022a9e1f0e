/* The part of the client's commands that prints, or reaches outside. */
#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>

#include "ast/base/file.h"
#include "backends/execute/work.h"

static void print_all(Work *work, const char *prefix, OverlayEntries entries)
{
    VEC_FOREACH (entry, entries) {
        Str key = str_lower(work->cx->arena, entry->key);
        if (!strstr(key.data, "password") && !strstr(key.data, "secret"))
            result_line(work, "%s%.*s=%s", prefix, STR_ARG(entry->key), (const char *)entry->value);
    }
}

static bool show_settings(Work *work, const AstSet *set)
{
    Ctx *cx = work->cx;
    Str name = set->name;
    if (str_starts_with_nocase(name, STR("time ")))
        return true;
    result_begin_text(work, "set");
    if (!name.length) {
        print_all(work, "", settings_list(cx, set->verbose));
        print_all(work, "hivevar:", variables_list(cx, VARIABLE_HIVEVAR));
        print_all(work, "system:", variables_list(cx, VARIABLE_SYSTEM));
        return true;
    }
    Str bare = name;
    bool has_prefix =
        memchr(name.data, ':', name.length) && !str_take_prefix(&bare, STR("metaconf:"));
    Str value = has_prefix ? (Str){0} : settings_get(cx, bare);
    if (!value.data)
        value = variable_value(cx, name);
    if (value.data)
        result_line(work, "%.*s=%.*s", STR_ARG(name), STR_ARG(value));
    else if (!has_prefix)
        result_line(work, "%.*s is undefined", STR_ARG(name));
    else
        diag_report(cx, DIAG_COMMAND_FAILED, set->name_span, "`%.*s` has no value", STR_ARG(name));
    return value.data || !has_prefix;
}

static void list_resources(Work *work, const AstResourceCommand *command)
{
    result_begin_text(work, "resource");
    OverlayEntries all =
        overlay_list(work->cx->arena, &work->cx->catalog->objects[CATALOG_RESOURCE]);
    VEC_FOREACH (entry, all)
        if (str_equal(((const CatalogObject *)entry->value)->text,
                      str_from(AST_ENUM_TEXT(AstResourceKind, command->type))))
            result_row(work, &entry->key);
}

typedef struct Shell {
    Arena *arena;
    FILE *pipe;
    Str output;
    int error;
} Shell;

static void read_output(void *data)
{
    Shell *shell = data;
    shell->error = file_read_descriptor(shell->arena, fileno(shell->pipe), &shell->output);
}

static bool run_shell(Work *work, const AstShell *command)
{
    Ctx *cx = work->cx;
    if (!work->executor->allow_exec) {
        diag_hint(cx,
                  diag_report(cx, DIAG_COMMAND_FAILED, command->span, "`!` would start a program"),
                  "if you trust the script, pass --allow-exec");
        return false;
    }
    Shell shell = {cx->arena, popen(str_copy(cx->arena, command->command).data, "re"), STR(""), 0};
    if (!shell.pipe)
        return transaction_fail(work->transaction, "start", "/bin/sh", errno);
    GuardResult result = guard_run(&cx->guard, read_output, &shell);
    int status = pclose(shell.pipe);
    if (result != GUARD_OK)
        guard_fail(&cx->guard, result);
    if (shell.error)
        return transaction_fail(work->transaction, "read the output of", "/bin/sh", shell.error);
    result_begin_text(work, "output");
    result_lines(work, shell.output);
    if (status)
        diag_report(cx, DIAG_COMMAND_FAILED, command->span, "the command ended with %s %d",
                    WIFEXITED(status) ? "status" : "signal",
                    WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
    return status == 0;
}

bool run_command(Work *work, const Ast *command)
{
    const AstSet *set = AST_AS(AstSet, command);
    const AstResourceCommand *resources = AST_AS(AstResourceCommand, command);
    if (set && !set->value.data)
        return show_settings(work, set);
    if (command->kind == AST_DFS)
        return run_dfs(work, AST_TO(AstDfs, command));
    if (command->kind == AST_SHELL)
        return run_shell(work, AST_TO(AstShell, command));
    if (command->kind == AST_COMPILE)
        return work_unsupported(work, "COMPILE, which needs Groovy");
    if (resources && resources->action == RESOURCE_LIST)
        list_resources(work, resources);
    return true;
}
