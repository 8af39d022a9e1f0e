/* HiveServer2's calls (TCLIService), and the sessions and operations that they open. */
#pragma once

#include "backends/server/engine.h"
#include "backends/server/passwords.h"
#include "backends/server/wire.h"

typedef struct Connection {
    Engine *engine;
    const Passwords *passwords;
    Guard guard;
    Arena arena; /* for one call */
    MemoryBudget results;
    struct Handle *handles;
    uint64_t handles_made;
    unsigned handle_count;
    bool is_trusted, is_over;
    int64_t login_deadline;
    char user[256]; /* from SASL */
    Wire wire;

    const Thrift *request;
    ThriftOut response;
} Connection;

/* Writes the fields of the response to the request. False if no call has that name. */
bool calls_answer(Connection *c, Str name);
void calls_close_handles(Connection *c);
