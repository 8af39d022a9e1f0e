/* The users who may connect: a file with a line `user:password` for each. */
#pragma once

#include "ast/base/map.h"

typedef struct Passwords {
    bool are_required;
    Map by_user;
} Passwords;

/* Returns NULL, or what is wrong with the file. */
const char *passwords_read(Passwords *passwords, Arena *arena, const char *path);
bool passwords_accept(const Passwords *passwords, Str user, Str password);
