/* Thrift messages on a socket, in the binary protocol: bare, or in SASL's frames. */
#pragma once

#include "backends/formats/thrift.h"

typedef enum { MESSAGE_CALL = 1, MESSAGE_REPLY, MESSAGE_EXCEPTION } MessageKind;
typedef enum { SASL_START = 1, SASL_OK, SASL_BAD, SASL_ERROR, SASL_COMPLETE } SaslStatus;

/* Start it as {.socket = …}. After a failure nothing more can be read. */
typedef struct Wire {
    int socket;
    bool is_framed, has_failed;
    int64_t deadline; /* by clock_in_ms, for all that is read; 0 is none */
    uint64_t frame_left;
    size_t start, end;
    char received[16 << 10];
} Wire;

typedef struct Message {
    MessageKind kind;
    Str name;
    uint32_t sequence;
    Thrift body;
} Message;

int64_t clock_in_ms(void);

/* Waits for the next byte and leaves it there. -1 at the end. */
int wire_peek(Wire *wire);
/* Whether the other side has closed the connection. Does not wait. */
bool wire_is_closed(const Wire *wire);

/* One step of SASL's negotiation. */
bool wire_read_sasl(Wire *wire, Arena *arena, SaslStatus *status, Str *payload);
bool wire_write_sasl(Wire *wire, Arena *arena, SaslStatus status, Str payload);

/* False if the message is malformed, late, or longer than `most_bytes`. */
bool wire_read(Wire *wire, Arena *arena, size_t most_bytes, Message *message);
/* Begins a message in an empty buffer. The body's fields go to the result, until wire_send. */
ThriftOut wire_begin(Buf *out, MessageKind kind, Str name, uint32_t sequence);
bool wire_send(Wire *wire, ThriftOut *body);
