/* A shell script as its simple commands, in order; control structures leave only their words. */
#pragma once

#include "grammar/hosts/hosts.h"

/* Bytes of the script, and what they stand for. */
typedef struct ShellPart {
    uint32_t start, end;
    Str replacement; /* absent: the bytes themselves */
    Str variable;    /* of $name; the replacement is then for when its value is not known */
    bool is_unknown;
} ShellPart;
typedef VEC(ShellPart) ShellWord;

typedef struct ShellCommand {
    VEC(ShellWord) words; /* without redirections */
    ShellWord input;      /* a here-document or here-string */
    struct ShellCommand *piped_to;
} ShellCommand;
typedef VEC(ShellCommand *) ShellCommands;

/* In cx->arena. The commands inside $(...) come before the one that holds them. */
ShellCommands shell_commands(Ctx *cx, Str text);
