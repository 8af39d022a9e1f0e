/* Asks a cluster through the user's own client, which is started as `COMMAND -f FILE`. */
#pragma once

#include "ast/base/buffer.h"

typedef struct Client {
    Arena *arena;
    const char *command; /* for the shell */
    unsigned calls;
    Str trouble; /* if present, the client cannot be used; it has no password in it */
} Client;

typedef struct Question {
    Str database; /* to be in, or absent */
    Str statement;
    bool is_text; /* the answer is one column, whose lines are to be kept as they are */

    VEC(StrVec) rows;
    Str failure; /* what the client said, if the statement failed */
} Question;
typedef VEC(Question *) Questions;

/* One call answers them all, and one more follows each that fails. False after trouble. */
bool client_ask(Client *client, Questions questions);

/* Without the values of passwords and secrets in properties, URLs and options. */
Str without_secrets(Arena *arena, Str text);
