/* A client's conversation with `serve`, over a pair of sockets and a temporary warehouse.
 *
 * A session is opened first. Then a line is a statement, whose results are fetched, or it is
 *
 *   .CALL<tab>FIELD<tab>...   a call. A field is a digit for its number, a letter and a text:
 *                             1h2 the third newest handle, 2i7 an integer, 2sTEXT a string,
 *                             5lA,B a list, 3mA,B a map
 *
 * What follows a form feed is sent as it is. */
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "ast/base/workers.h"
#include "backends/server/service.h"
#include "backends/server/wire.h"
#include "fuzz.h"

enum { TICK_MS = 50, TIMEOUT_SECONDS = 1, MEMORY_LIMIT = 64 << 20 };

typedef struct Talk {
    Session first;
    Executor executor;
    Engine engine;
    int server_socket;
    Wire wire;
    Arena arena;
    StrVec handles;
} Talk;

static Str take_until(Str *text, char separator)
{
    const char *end = memchr(text->data, separator, text->length);
    Str part = {text->data, end ? (size_t)(end - text->data) : text->length};
    *text = str_slice(*text, part.length + (end != NULL), text->length);
    return part;
}

static void put_handle(Talk *t, ThriftOut *request, int32_t id, uint64_t age)
{
    uint32_t count = t->handles.count;
    ThriftOut handle = thrift_put_struct(request, id), identifier = thrift_put_struct(&handle, 1);
    thrift_put_string(&identifier, 1, count ? t->handles.items[count - 1 - age % count] : STR(""));
    thrift_end(&identifier);
    thrift_end(&handle);
}

static void put_strings(Talk *t, ThriftOut *request, int32_t id, bool is_map, Str text)
{
    StrVec items = {0};
    while (text.length || (is_map && items.count % 2))
        vec_push(&t->arena, &items, take_until(&text, ','));
    if (is_map)
        thrift_put_map(request, id, THRIFT_STRING, THRIFT_STRING, items.count / 2);
    else
        thrift_put_list(request, id, THRIFT_STRING, items.count);
    VEC_FOREACH (item, items)
        thrift_put_string(request, THRIFT_ITEM, *item);
}

static void put_field(Talk *t, ThriftOut *request, Str field)
{
    if (field.length < 2)
        return;
    int32_t id = field.data[0] & 15;
    char kind = field.data[1];
    Str text = str_copy(&t->arena, str_slice(field, 2, field.length));
    if (kind == 'h')
        put_handle(t, request, id, strtoull(text.data, NULL, 10));
    else if (kind == 'i')
        thrift_put_i64(request, id, strtoll(text.data, NULL, 10));
    else if (kind == 'l' || kind == 'm')
        put_strings(t, request, id, kind == 'm', text);
    else
        thrift_put_string(request, id, text);
}

/* Does the work of the server's main thread meanwhile. */
static void await_server(Talk *t)
{
    while (poll(&(struct pollfd){t->wire.socket, POLLIN, 0}, 1, TICK_MS) == 0)
        engine_check_time(&t->engine);
}

/* Whether the reply brought a handle. */
static bool call(Talk *t, Str line)
{
    Buf out = buf_new(&t->arena);
    Str name = take_until(&line, '\t');
    ThriftOut body = wire_begin(&out, MESSAGE_CALL, name, 1), request = thrift_put_struct(&body, 1);
    if (str_equal(name, STR("ExecuteStatement")))
        thrift_put_i64(&request, 5, TIMEOUT_SECONDS);
    while (line.length)
        put_field(t, &request, take_until(&line, '\t'));
    thrift_end(&request);
    if (!wire_send(&t->wire, &body))
        return false;
    await_server(t);
    Message reply;
    if (wire_peek(&t->wire) < 0)
        return false;
    if (!wire_read(&t->wire, &t->arena, SIZE_MAX, &reply))
        abort(); /* a malformed reply */
    const Thrift *holder =
        thrift_field(thrift_field(&reply.body, 0), str_equal(name, STR("OpenSession")) ? 3 : 2);
    Str handle = thrift_string(thrift_field(holder, 1), 1);
    if (handle.length)
        vec_push(&t->arena, &t->handles, handle);
    return handle.length;
}

/* In the first session, whose handle is the oldest. */
static void query(Talk *t, Str statement)
{
    if (!call(t, str_format(&t->arena, "ExecuteStatement\t1h%u\t2s%.*s", t->handles.count - 1,
                            STR_ARG(statement))))
        return;
    call(t, STR("GetResultSetMetadata\t1h0"));
    call(t, STR("FetchResults\t1h0\t3i100"));
    call(t, STR("FetchResults\t1h0\t3i100\t4i1"));
}

static void log_in(Talk *t)
{
    SaslStatus status;
    Str refusal;
    wire_write_sasl(&t->wire, &t->arena, SASL_START, STR("PLAIN"));
    wire_write_sasl(&t->wire, &t->arena, SASL_COMPLETE, STR("\0ann\0word"));
    t->wire.is_framed = wire_read_sasl(&t->wire, &t->arena, &status, &refusal);
}

static void converse(Talk *t, Str text, bool with_sasl)
{
    Str lines = take_until(&text, '\f');
    if (with_sasl)
        log_in(t);
    if (lines.length && !call(t, STR("OpenSession\t1i9")))
        abort();
    while (lines.length) {
        Str line = take_until(&lines, '\n');
        if (str_take_prefix(&line, STR(".")))
            call(t, line);
        else
            query(t, line);
    }
    send(t->wire.socket, text.data, text.length, MSG_NOSIGNAL | MSG_DONTWAIT);
    shutdown(t->wire.socket, SHUT_WR);
    do
        await_server(t);
    while (recv(t->wire.socket, t->wire.received, sizeof t->wire.received, 0) > 0);
}

static void *serve(void *data)
{
    Talk *t = data;
    service_run(&t->engine, &(Passwords){0}, t->server_socket);
    close(t->server_socket);
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Talk t = {.executor = {.threads = 1, .memory_limit = MEMORY_LIMIT}};
    arena_init(&t.arena, NULL);
    SessionConfig config = {.mode = SESSION_DEFINE};
    int ends[2];
    if (!session_open(&t.first, fuzz_version(data, size), NULL, &config) ||
        warehouse_open(&t.executor.warehouse, &t.first.cx, (WarehouseOptions){0}) ||
        session_run_text(&t.first, "schema", STR(FUZZ_SCHEMA)) ||
        engine_open(&t.engine, &t.first, &t.executor, NULL) ||
        socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        abort();
    t.server_socket = ends[0];
    t.wire.socket = ends[1];
    pthread_t server;
    if (!workers_start(&server, serve, &t))
        abort();
    converse(&t, fuzz_text(data, size), fuzz_choice(data, size, 2));
    pthread_join(server, NULL);
    close(t.wire.socket);
    engine_close(&t.engine);
    ctx_begin_statement(&t.first.cx);
    warehouse_close(&t.executor.warehouse);
    session_close(&t.first);
    arena_release(&t.arena);
    return 0;
}
