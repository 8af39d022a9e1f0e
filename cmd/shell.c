/* The shell, on libedit. */
#include "cmd/shell.h"

#include <ctype.h>
#include <histedit.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "analyzer/functions/function.h"
#include "ast/base/library.h"
#include "grammar/script.h"

#define EDIT(function) LIBRARY_FUNCTION("libedit.so.2", function)

enum { HISTORY_ENTRIES = 2000, MOST_LISTED = 100 };

typedef struct Shell {
    Ctx *cx;
    Buf statement; /* the lines of an unfinished one */
    char prompt[160];
    /* For one completion. */
    Str prefix;
    Overlay candidates;
} Shell;

static Shell *shell_of(EditLine *editor)
{
    void *shell = NULL;
    EDIT(el_get)(editor, EL_CLIENTDATA, &shell);
    return shell;
}

static char *prompt(EditLine *editor)
{
    Shell *shell = shell_of(editor);
    int length = setting_bool(shell->cx, SETTING_HIVE_CLI_PRINT_CURRENT_DB)
                     ? snprintf(shell->prompt, sizeof shell->prompt, "hqlc (%.128s)> ",
                                shell->cx->catalog->current_database.text)
                     : snprintf(shell->prompt, sizeof shell->prompt, "hqlc> ");
    if (shell->statement.length)
        memset(shell->prompt, ' ', (size_t)length - 2);
    return shell->prompt;
}

static void offer(Shell *shell, Str word)
{
    if (str_starts_with_nocase(word, shell->prefix))
        overlay_put(shell->cx->arena, &shell->candidates, word, shell);
}

static void gather_candidates(void *data)
{
    static const char KEYWORDS[] =
        "alter analyze between cluster columns create database databases delete describe distinct "
        "distribute drop exists explain external formatted from group having insert into join "
        "lateral limit load location merge order overwrite partition partitioned partitions select "
        "show stored table tables tblproperties temporary union update values view where window "
        "with";
    Shell *shell = data;
    Ctx *cx = shell->cx;
    ctx_begin_statement(cx);
    for (const char *at = KEYWORDS; *at; at += strspn(at, " ")) {
        offer(shell, (Str){at, strcspn(at, " ")});
        at += strcspn(at, " ");
    }
    for (const Function *function = NULL; (function = function_next(function));)
        if ((function->versions & cx->version) && !(function->flags & FUNCTION_HIDDEN))
            offer(shell, function->name);
    for (SettingId id = 0;
         id < SETTING_COUNT && memchr(shell->prefix.data, '.', shell->prefix.length); id++)
        if (setting_exists(cx, id))
            offer(shell, str_from(setting_name(id)));
    Tables tables = catalog_list_tables(cx, (Name){0});
    VEC_FOREACH (table, tables) {
        bool is_near = name_equal((*table)->database, cx->catalog->current_database);
        offer(shell, name_str(is_near ? (*table)->name : (*table)->full_name));
        for (uint32_t i = 0; is_near && i < table_column_count(*table); i++)
            offer(shell, name_str(table_column(*table, i)->name));
    }
}

/* Adds what all the candidates share, or lists them if that is nothing. */
static unsigned char complete(EditLine *editor, int key)
{
    (void)key;
    Shell *shell = shell_of(editor);
    const LineInfo *line = EDIT(el_line)(editor);
    const char *start = line->cursor;
    while (start > line->buffer && (isalnum((unsigned char)start[-1]) || strchr("_.", start[-1])))
        start--;
    shell->prefix = (Str){start, (size_t)(line->cursor - start)};
    shell->candidates = (Overlay){0};
    if (!shell->prefix.length)
        return EDIT(el_insertstr)(editor, "    ") == 0 ? CC_REFRESH : CC_ERROR;
    if (guard_run(&shell->cx->guard, gather_candidates, shell) != GUARD_OK ||
        !shell->candidates.count)
        return CC_ERROR;
    Str shared = shell->candidates.own.entries.items[0].key;
    VEC_FOREACH (entry, shell->candidates.own.entries)
        while (!str_starts_with(entry->key, shared))
            shared.length--;
    if (shared.length > shell->prefix.length) {
        ((char *)shared.data)[shared.length] = '\0';
        return EDIT(el_insertstr)(editor, shared.data + shell->prefix.length) == 0 ? CC_REFRESH
                                                                                   : CC_ERROR;
    }
    for (uint32_t i = 0; i < shell->candidates.count && i < MOST_LISTED; i++) {
        const char *word = shell->candidates.own.entries.items[i].key.data;
        fputs(i ? "  " : "\n", stdout);
        for (; *word; word++)
            putchar(iscntrl((unsigned char)*word) ? '?' : *word);
    }
    puts(shell->candidates.count > MOST_LISTED ? "  ..." : "");
    return CC_REDISPLAY;
}

/* Whether the last statement has its semicolon. */
static bool is_finished(Str text)
{
    ScriptReader reader = {.text = text};
    Span last = {0};
    for (Span span; script_next(&reader, &span);)
        last = span;
    return !last.end || memchr(text.data + last.end, ';', text.length - last.end);
}

static void converse(Cli *cli, Driver *driver, atomic_int *interrupted, EditLine *editor,
                     History *past)
{
    Shell *shell = shell_of(editor);
    while (!driver->first.stopped) {
        *interrupted = 0;
        int length;
        const char *line = EDIT(el_gets)(editor, &length);
        if (!line) {
            putchar('\n');
            shell->statement.length = 0;
            if (*interrupted != SIGINT)
                return;
            continue;
        }
        /* A Ctrl-C that came between two reads is for what was typed before it. */
        if (*interrupted == SIGINT) {
            *interrupted = 0;
            shell->statement.length = 0;
        }
        buf_text(&shell->statement, line);
        Str text = str_copy(cli->arena, str_trim(buf_view(&shell->statement)));
        if (!is_finished(text))
            continue;
        shell->statement.length = 0;
        if (text.length)
            EDIT(history)(past, &(HistEvent){0}, H_ENTER, text.data);
        driver_run(driver, (DriverInputs){&(DriverInput){"<shell>", text}, 1, 1});
        cli_flush();
        if (*interrupted == SIGINT)
            driver->first.stopped = false;
    }
}

bool shell_run(Cli *cli, Driver *driver, atomic_int *interrupted)
{
    if (!EDIT(el_init))
        return cli_misuse(cli, "the shell needs the library libedit.so.2; give a script instead");
    setlocale(LC_CTYPE, "");
    Shell shell = {.cx = &driver->first.cx, .statement = buf_new(cli->arena)};
    const char *home = getenv("HOME");
    const char *file = home ? str_format(cli->arena, "%s/.hqlc_history", home).data : NULL;
    EditLine *editor = EDIT(el_init)("hqlc", stdin, stdout, stderr);
    History *past = EDIT(history_init)();
    if (!editor || !past)
        return cli_misuse(cli, "cannot start the line editor");
    HistEvent event;
    EDIT(history)(past, &event, H_SETSIZE, HISTORY_ENTRIES);
    EDIT(history)(past, &event, H_SETUNIQUE, 1);
    if (file)
        EDIT(history)(past, &event, H_LOAD, file);
    EDIT(el_set)(editor, EL_CLIENTDATA, &shell);
    EDIT(el_set)(editor, EL_EDITOR, "emacs");
    EDIT(el_set)(editor, EL_PROMPT, prompt);
    EDIT(el_set)(editor, EL_HIST, EDIT(history), past);
    EDIT(el_set)(editor, EL_ADDFN, "complete", "Complete a name", complete);
    EDIT(el_set)(editor, EL_BIND, "^I", "complete", NULL);
    EDIT(el_set)(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    converse(cli, driver, interrupted, editor, past);
    if (file)
        EDIT(history)(past, &event, H_SAVE, file);
    EDIT(history_end)(past);
    EDIT(el_end)(editor);
    return true;
}
