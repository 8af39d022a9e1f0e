/* Reads options with getopt, and writes the help from the same tables. */
#include "cmd/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ast/base/suggest.h"
#include "backends/report/finding.h"

enum { FIRST_LONG_CODE = 256, HELP_COLUMN = 30 };

typedef VEC(const Option *) Options;

static struct {
    void (*run)(void *data);
    void *data;
} last_task;

void cli_on_abrupt_end(void (*task)(void *data), void *data)
{
    last_task.run = task;
    last_task.data = data;
}

void cli_end_abruptly(void)
{
    if (last_task.run)
        last_task.run(last_task.data);
    _exit(STATUS_MISUSE);
}

static _Noreturn void stop_writing(void)
{
    if (errno != EPIPE) /* the reader has left, and wants no message */
        perror("hqlc: cannot write the output");
    cli_end_abruptly();
}

void cli_flush(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        stop_writing();
}

void cli_write(void *unused, Str out, Str err)
{
    (void)unused;
    if (out.length && fwrite(out.data, 1, out.length, stdout) != out.length)
        stop_writing();
    if (err.length) {
        cli_flush();
        fwrite(err.data, 1, err.length, stderr);
    }
}

bool cli_misuse(Cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(cli->arena, format, arguments);
    va_end(arguments);
    Buf line = buf_new(cli->arena);
    buf_format(&line, "hqlc%s%s: ", cli->name ? " " : "", cli->name ? cli->name : "");
    terminal_write(&line, message, true);
    buf_char(&line, '\n');
    cli_write(NULL, STR(""), buf_view(&line));
    cli->status = STATUS_MISUSE;
    return false;
}

bool option_set_flag(Cli *cli, const Option *option, const char *argument)
{
    (void)cli;
    (void)argument;
    *(bool *)option->target = true;
    return true;
}

bool option_set_text(Cli *cli, const Option *option, const char *argument)
{
    (void)cli;
    *(const char **)option->target = argument;
    return true;
}

bool option_add_text(Cli *cli, const Option *option, const char *argument)
{
    vec_push(cli->arena, (StrVec *)option->target, str_from(argument));
    return true;
}

bool option_set_count(Cli *cli, const Option *option, const char *argument)
{
    char *end;
    long long count = strtoll(argument, &end, 10);
    if (*end || count < 1 || count > INT32_MAX)
        return cli_misuse(cli, "--%s needs a whole number above 0, not `%s`", option->name,
                          argument);
    *(unsigned *)option->target = (unsigned)count;
    return true;
}

bool option_set_choice(Cli *cli, const Option *option, const char *argument)
{
    const char *choices = option->argument;
    for (int index = 0; *choices; index++) {
        Str choice = {choices, strcspn(choices, "|")};
        if (str_equal_nocase(choice, str_from(argument))) {
            *(int *)option->target = index;
            return true;
        }
        choices += choice.length + (choices[choice.length] == '|');
    }
    return cli_misuse(cli, "--%s is one of %s, not `%s`", option->name, option->argument, argument);
}

static void print_help(Cli *cli, const char *operands, Options options)
{
    Buf out = buf_new(cli->arena);
    buf_format(&out, "%s.\n\nUsage: hqlc %s [OPTION...] %s\n\n", cli->summary, cli->name, operands);
    VEC_FOREACH (entry, options) {
        const Option *option = *entry;
        size_t start = out.length;
        if (option->letter)
            buf_format(&out, "  -%c%s", option->letter, option->name ? ", " : "");
        else
            buf_text(&out, "      ");
        if (option->name)
            buf_format(&out, "--%s", option->name);
        if (option->argument)
            buf_format(&out, " %s", option->argument);
        if (out.length - start + 2 > HELP_COLUMN) {
            buf_char(&out, '\n');
            start = out.length;
        }
        buf_repeat(&out, ' ', HELP_COLUMN - (out.length - start));
        buf_format(&out, "%s\n", option->help);
    }
    cli_write(NULL, buf_view(&out), STR(""));
}

static bool refuse_option(Cli *cli, const char *word, Options options)
{
    const char *name = word + strspn(word, "-");
    Suggestion near = suggestion_for((Str){name, strcspn(name, "=")});
    VEC_FOREACH (option, options)
        if ((*option)->name)
            suggestion_consider(&near, str_from((*option)->name));
    if (near.best.data && near.distance == 0)
        return cli_misuse(cli, "--%s takes no value", near.best.data);
    if (near.best.data)
        return cli_misuse(cli, "unknown option `%s`; did you mean --%s?", word, near.best.data);
    return cli_misuse(cli, "unknown option `%s`; see hqlc %s --help", word, cli->name);
}

static int code_of(Options options, uint32_t index)
{
    return options.items[index]->letter ? options.items[index]->letter
                                        : FIRST_LONG_CODE + (int)index;
}

bool options_read(Cli *cli, const char *operands, const Option *own, const Option *shared)
{
    bool wants_help = false;
    const Option help = {'h', "help", NULL, option_set_flag, &wants_help, "show this"};
    Options options = {0};
    for (const Option *option = own; option && option->set; option++)
        vec_push(cli->arena, &options, option);
    for (const Option *option = shared; option && option->set; option++)
        vec_push(cli->arena, &options, option);
    vec_push(cli->arena, &options, &help);

    Buf letters = buf_new(cli->arena);
    buf_text(&letters, "-:"); /* operands come in their turn; a missing argument is told apart */
    struct option *names = ARENA_ARRAY(cli->arena, struct option, options.count + 1), *name = names;
    for (uint32_t i = 0; i < options.count; i++) {
        const Option *option = options.items[i];
        if (option->letter)
            buf_format(&letters, "%c%s", option->letter, option->argument ? ":" : "");
        if (option->name)
            *name++ =
                (struct option){option->name, option->argument != NULL, NULL, code_of(options, i)};
    }

    for (int word = optind, code;
         (code = getopt_long_only(cli->argc, cli->argv, buf_view(&letters).data, names, NULL)) !=
         -1;
         word = optind) {
        if (code == '?')
            return refuse_option(cli, cli->argv[word], options);
        if (code == ':')
            return cli_misuse(cli, "%s needs a value", cli->argv[word]);
        if (code == 1)
            vec_push(cli->arena, &cli->operands, str_from(optarg));
        for (uint32_t i = 0; i < options.count; i++)
            if (code == code_of(options, i) &&
                !options.items[i]->set(cli, options.items[i], optarg))
                return false;
    }
    for (int i = optind; i < cli->argc; i++)
        vec_push(cli->arena, &cli->operands, str_from(cli->argv[i]));
    if (wants_help)
        print_help(cli, operands, options);
    return !wants_help;
}
