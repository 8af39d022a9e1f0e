/* A bare message does not state its length, so it is walked as it arrives, and decoded after. */
#include "backends/server/wire.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>

#include "ast/base/limits.h"

#define BINARY_VERSION 0x80010000U
enum { FRAME_HEAD = 4 };

int64_t clock_in_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool check(Wire *wire, bool condition)
{
    wire->has_failed |= !condition;
    return !wire->has_failed;
}

static bool is_ready_in_time(const Wire *wire, short events, int64_t deadline)
{
    for (;;) {
        int64_t left = deadline ? deadline - clock_in_ms() : -1;
        if (deadline && left <= 0)
            return false;
        int ready = poll(&(struct pollfd){wire->socket, events, 0}, 1, (int)left);
        if (ready >= 0 || errno != EINTR)
            return ready > 0;
    }
}

static bool fill(Wire *wire)
{
    if (wire->has_failed || wire->start < wire->end)
        return !wire->has_failed;
    ssize_t count = is_ready_in_time(wire, POLLIN, wire->deadline)
                        ? recv(wire->socket, wire->received, sizeof wire->received, 0)
                        : 0;
    wire->start = 0;
    wire->end = count > 0 ? (size_t)count : 0;
    return check(wire, count > 0);
}

int wire_peek(Wire *wire)
{
    return fill(wire) ? (unsigned char)wire->received[wire->start] : -1;
}

bool wire_is_closed(const Wire *wire)
{
    return poll(&(struct pollfd){wire->socket, POLLRDHUP, 0}, 1, 0) > 0;
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t read_frame_head(Wire *wire)
{
    uint64_t length = 0;
    for (int i = 0; i < FRAME_HEAD && fill(wire); i++)
        length = length << 8 | (unsigned char)wire->received[wire->start++];
    return length;
}

typedef struct Arrival {
    Wire *wire;
    Buf bytes;
    size_t most_bytes, values;
} Arrival;

/* The buffer grows with what comes, not with what is promised. */
static void gather(Arrival *arrival, uint64_t count)
{
    Wire *wire = arrival->wire;
    check(wire, count <= arrival->most_bytes - arrival->bytes.length);
    while (count && fill(wire)) {
        if (wire->is_framed && !wire->frame_left) {
            wire->frame_left = read_frame_head(wire);
            check(wire, wire->frame_left <= arrival->most_bytes);
            continue;
        }
        size_t part = smaller(count, wire->end - wire->start);
        if (wire->is_framed) {
            part = smaller(part, wire->frame_left);
            wire->frame_left -= part;
        }
        buf_str(&arrival->bytes, (Str){wire->received + wire->start, part});
        wire->start += part;
        count -= part;
    }
}

/* Zero after a failure. */
static uint64_t gather_number(Arrival *arrival, size_t size)
{
    gather(arrival, size);
    if (arrival->wire->has_failed)
        return 0;
    Input in = input_of((Str){arrival->bytes.data + arrival->bytes.length - size, size});
    return take_big_endian(&in, size);
}

static void gather_value(Arrival *arrival, uint64_t type, unsigned depth)
{
    static const uint8_t SIZES[THRIFT_LIST + 1] = {
        [THRIFT_BOOL] = 1, [THRIFT_BYTE] = 1, [THRIFT_DOUBLE] = 8,
        [THRIFT_I16] = 2,  [THRIFT_I32] = 4,  [THRIFT_I64] = 8};
    Wire *wire = arrival->wire;
    if (!check(wire, type <= THRIFT_LIST && depth < LIMIT_THRIFT_DEPTH &&
                         ++arrival->values <= LIMIT_REQUEST_VALUES))
        return;
    if (type == THRIFT_STRING) {
        gather(arrival, gather_number(arrival, 4));
    } else if (type == THRIFT_STRUCT) {
        for (uint64_t field; (field = gather_number(arrival, 1));) {
            gather(arrival, 2);
            gather_value(arrival, field, depth + 1);
        }
    } else if (type >= THRIFT_MAP) {
        uint64_t key = type == THRIFT_MAP ? gather_number(arrival, 1) : 0;
        uint64_t item = gather_number(arrival, 1);
        for (uint64_t left = gather_number(arrival, 4); left && !wire->has_failed; left--) {
            if (type == THRIFT_MAP)
                gather_value(arrival, key, depth + 1);
            gather_value(arrival, item, depth + 1);
        }
    } else if (check(wire, SIZES[type])) {
        gather(arrival, SIZES[type]);
    }
}

bool wire_read(Wire *wire, Arena *arena, size_t most_bytes, Message *message)
{
    Arrival arrival = {wire, buf_new(arena), most_bytes, 0};
    uint64_t head = gather_number(&arrival, 4);
    check(wire, (head & ~0xFFU) == BINARY_VERSION);
    gather_value(&arrival, THRIFT_STRING, 0);
    message->sequence = (uint32_t)gather_number(&arrival, 4);
    gather_value(&arrival, THRIFT_STRUCT, 0);
    if (wire->has_failed)
        return false;
    Input in = input_of(buf_view(&arrival.bytes));
    message->kind = (MessageKind)(take_big_endian(&in, 4) & 0xFF);
    message->name = take_bytes(&in, take_big_endian(&in, 4));
    take_bytes(&in, 4);
    message->body = thrift_take_struct(arena, &in, THRIFT_BINARY);
    return check(wire, !in.failed);
}

bool wire_read_sasl(Wire *wire, Arena *arena, SaslStatus *status, Str *payload)
{
    Arrival arrival = {wire, buf_new(arena), LIMIT_LOGIN_BYTES, 0};
    *status = (SaslStatus)gather_number(&arrival, 1);
    uint64_t length = gather_number(&arrival, 4);
    arrival.bytes.length = 0;
    gather(&arrival, length);
    *payload = buf_view(&arrival.bytes);
    return !wire->has_failed;
}

static bool send_all(Wire *wire, Str bytes)
{
    while (bytes.length && !wire->has_failed) {
        ssize_t count = send(wire->socket, bytes.data, bytes.length, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count >= 0)
            bytes = str_slice(bytes, (size_t)count, bytes.length);
        else
            check(wire, errno == EAGAIN &&
                            is_ready_in_time(wire, POLLOUT, clock_in_ms() + LIMIT_STALL_MS));
    }
    return !wire->has_failed;
}

bool wire_write_sasl(Wire *wire, Arena *arena, SaslStatus status, Str payload)
{
    Buf out = buf_new(arena);
    buf_char(&out, (char)status);
    put_big_endian(&out, payload.length, 4);
    buf_str(&out, payload);
    return send_all(wire, buf_view(&out));
}

ThriftOut wire_begin(Buf *out, MessageKind kind, Str name, uint32_t sequence)
{
    ThriftOut body = {out, THRIFT_BINARY, 0};
    put_big_endian(out, 0, FRAME_HEAD);
    put_big_endian(out, BINARY_VERSION | kind, 4);
    thrift_put_string(&body, THRIFT_ITEM, name);
    put_big_endian(out, sequence, 4);
    return body;
}

bool wire_send(Wire *wire, ThriftOut *body)
{
    thrift_end(body);
    Str all = buf_view(body->out);
    uint32_t length = htobe32((uint32_t)(all.length - FRAME_HEAD));
    memcpy(body->out->data, &length, FRAME_HEAD);
    return send_all(wire, str_slice(all, wire->is_framed ? 0 : FRAME_HEAD, all.length));
}
