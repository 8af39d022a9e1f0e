/* The command line of a subcommand, from tables of options:
 *
 *   int format = 0;
 *   const Option own[] = {OPTION_CHOICE("format", "text|json", &format, "what to print"), {0}};
 *   if (!options_read(cli, "[FILE...]", own, NULL))
 *       return cli->status;
 */
#pragma once

#include "ast/base/buffer.h"

enum { STATUS_CLEAN, STATUS_FINDINGS, STATUS_MISUSE };

/* One run of a subcommand. */
typedef struct Cli {
    const char *name, *summary;
    int argc;
    char **argv;  /* from the subcommand's name on */
    Arena *arena; /* lasts until the program ends; for the main thread only */
    StrVec operands;
    int status; /* to exit with once a function here has returned false */
} Cli;

#define COMMAND(name, summary) int command_##name(Cli *cli);
#include "cmd/commands.def"
#undef COMMAND

typedef struct Option Option;
/* Stores the argument, which is NULL for a flag; or calls cli_misuse and returns false. */
typedef bool OptionSetter(Cli *cli, const Option *option, const char *argument);

struct Option {
    char letter;          /* or 0 */
    const char *name;     /* or NULL */
    const char *argument; /* its name in the help; NULL for a flag */
    OptionSetter *set;    /* NULL ends a table */
    void *target;
    const char *help;
};

OptionSetter option_set_flag;   /* bool */
OptionSetter option_set_text;   /* const char * */
OptionSetter option_add_text;   /* StrVec */
OptionSetter option_set_count;  /* unsigned, at least 1 */
OptionSetter option_set_choice; /* int: an index into `argument`, which is like "text|json" */

#define OPTION_FLAG(name, target, help)                                                            \
    {                                                                                              \
        0, name, NULL, option_set_flag, target, help                                               \
    }
#define OPTION_TEXT(name, argument, target, help)                                                  \
    {                                                                                              \
        0, name, argument, option_set_text, target, help                                           \
    }
#define OPTION_LIST(name, argument, target, help)                                                  \
    {                                                                                              \
        0, name, argument, option_add_text, target, help                                           \
    }
#define OPTION_COUNT(name, target, help)                                                           \
    {                                                                                              \
        0, name, "N", option_set_count, target, help                                               \
    }
#define OPTION_CHOICE(name, choices, target, help)                                                 \
    {                                                                                              \
        0, name, choices, option_set_choice, target, help                                          \
    }

/* Reads the options of both tables, of which `shared` may be NULL, and fills cli->operands. Returns
 * false after --help or misuse. As in Hive, a long option may have a single dash. */
bool options_read(Cli *cli, const char *operands, const Option *own, const Option *shared);

/* Prints the message, sets STATUS_MISUSE and returns false. */
bool cli_misuse(Cli *cli, const char *format, ...) PRINTF_LIKE(2, 3);

/* Writes to standard output and standard error, in that order; it has the type of Driver.write. If
 * the output cannot be written, ends the program with STATUS_MISUSE. */
void cli_write(void *unused, Str out, Str err);
/* Flushes standard output in the same way. */
void cli_flush(void);
/* Ends the program with STATUS_MISUSE while other threads may be at work, after the one task that
 * was asked for; NULL asks for none. */
_Noreturn void cli_end_abruptly(void);
void cli_on_abrupt_end(void (*task)(void *data), void *data);
