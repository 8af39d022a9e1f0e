/* Listens for HiveServer2's clients, and gives each connection a thread. */
#pragma once

#include "backends/server/engine.h"
#include "backends/server/passwords.h"

typedef struct Server {
    Passwords passwords;
    int listener;
    unsigned port; /* 0 takes any that is free, and is then replaced */
} Server;

/* Returns NULL, or what is wrong. Without passwords, it refuses any address but loopback. */
const char *server_listen(Server *server, Arena *arena, const char *host);
/* Serves until `stop` is set. Then it stops the statements at work, waits for them,
 * and closes the listener. */
void server_run(Server *server, Engine *engine, const atomic_int *stop);
