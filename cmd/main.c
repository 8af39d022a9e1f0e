/* The entry point: finds the subcommand and runs it on a large stack. */
#include "ast/base/suggest.h"
#include "ast/base/workers.h"
#include "cmd/options.h"
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>

static const struct {
    const char *name, *summary;
    int (*run)(Cli *cli);
} COMMANDS[] = {
#define COMMAND(name, summary) {#name, summary, command_##name},
#include "cmd/commands.def"
};

static Str usage(Arena *arena)
{
    Buf out = buf_new(arena);
    buf_text(&out, "hqlc tells what Hive will do with a script, offline.\n\n"
                   "Usage: hqlc COMMAND [OPTION...] [FILE...]\n\n");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        buf_format(&out, "  %-9s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
    buf_text(&out,
             "\n`hqlc COMMAND --help` lists a command's options; --version gives the version.\n"
             "The exit status is 0 if all is well, 1 after findings and 2 after misuse.\n");
    return buf_view(&out);
}

static void dispatch(void *data)
{
    Cli *cli = data;
    if (cli->argc == 0) {
        cli_write(NULL, STR(""), usage(cli->arena));
        cli->status = STATUS_MISUSE;
        return;
    }
    const char *word = cli->argv[0];
    bool is_help =
        strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
    if (is_help && cli->argc > 1) {
        word = cli->argv[1];
        cli->argv[1] = "--help";
    } else if (is_help || strcmp(word, "--version") == 0) {
        cli_write(NULL, is_help ? usage(cli->arena) : STR("hqlc " HQLC_VERSION "\n"), STR(""));
        return;
    }

    Suggestion near = suggestion_for(str_from(word));
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(word, COMMANDS[i].name) == 0) {
            cli->name = COMMANDS[i].name;
            cli->summary = COMMANDS[i].summary;
            cli->status = COMMANDS[i].run(cli);
            return;
        }
        suggestion_consider(&near, str_from(COMMANDS[i].name));
    }
    if (near.best.data)
        cli_misuse(cli, "unknown command `%s`; did you mean `%s`?", word, near.best.data);
    else
        cli_misuse(cli, "unknown command `%s`; see hqlc --help", word);
}

static void *run(void *data)
{
    Cli *cli = data;
    Guard guard = {0};
    Arena arena;
    arena_init(&arena, &guard);
    cli->arena = &arena;
    if (guard_run(&guard, dispatch, cli) != GUARD_OK) {
        cli_write(NULL, STR(""), STR("hqlc: out of memory\n"));
        cli->status = STATUS_MISUSE;
    }
    arena_release(&arena);
    return NULL;
}

/* No jump may cross jansson, and a value that it could not make would silently be missing from a
 * report or a catalog. A warehouse's journal makes it safe to stop anywhere. */
static void *allocate_or_exit(size_t size)
{
    void *memory = malloc(size);
    if (memory)
        return memory;
    cli_write(NULL, STR(""), STR("hqlc: out of memory\n"));
    cli_end_abruptly();
}

int main(int argc, char **argv)
{
    /* So that a closed pipe or a full quota is an error to report, not a sudden end. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    json_set_alloc_funcs(allocate_or_exit, free);
    Cli cli = {.argc = argc > 0 ? argc - 1 : 0, .argv = argv + 1};
    workers_on_large_stack(run, &cli);
    cli_flush();
    return cli.status;
}
