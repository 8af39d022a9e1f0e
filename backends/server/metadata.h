/* The results behind JDBC's DatabaseMetaData. */
#pragma once

#include "backends/server/engine.h"

typedef struct MetadataCall {
    const char *name;
    int operation_type; /* its TOperationType */
    /* For Operation.work, with the request as the operation's data. */
    void (*work)(Operation *operation, Ctx *cx);
} MetadataCall;

/* NULL if no such call has that name. */
const MetadataCall *metadata_call(Str name);
