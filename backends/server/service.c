/* Logging in, and then one call after another. */
#include "backends/server/service.h"

#include "ast/base/limits.h"
#include "backends/server/calls.h"

static bool answer_call(Connection *c)
{
    Wire *wire = &c->wire;
    /* A client that has logged in may rest between calls, but not within one. */
    wire->deadline = c->is_trusted ? 0 : c->login_deadline;
    wire_peek(wire);
    if (c->is_trusted)
        wire->deadline = clock_in_ms() + LIMIT_STALL_MS;
    Message call;
    if (!wire_read(wire, &c->arena, c->is_trusted ? LIMIT_REQUEST_BYTES : LIMIT_LOGIN_BYTES,
                   &call) ||
        call.kind != MESSAGE_CALL)
        return false;
    Buf out = buf_new(&c->arena);
    ThriftOut body = wire_begin(&out, MESSAGE_REPLY, call.name, call.sequence);
    c->request = thrift_field(&call.body, 1);
    c->response = thrift_put_struct(&body, 0);
    if (calls_answer(c, call.name)) {
        thrift_end(&c->response);
    } else {
        enum { UNKNOWN_METHOD = 1 };
        out.length = 0;
        body = wire_begin(&out, MESSAGE_EXCEPTION, call.name, call.sequence);
        thrift_put_string(&body, 1,
                          str_format(&c->arena, "hqlc has no call %.*s", STR_ARG(call.name)));
        thrift_put_i32(&body, 2, UNKNOWN_METHOD);
    }
    return wire_send(wire, &body);
}

static Str take_until_nul(Str *text)
{
    Str part = {text->data, strnlen(text->data, text->length)};
    *text = str_slice(*text, part.length + (part.length < text->length), text->length);
    return part;
}

/* SASL's mechanism PLAIN: a name to act for, a user and a password, with NULs between. */
static bool log_in(Connection *c)
{
    Wire *wire = &c->wire;
    SaslStatus status;
    Str mechanism, login;
    if (!wire_read_sasl(wire, &c->arena, &status, &mechanism) ||
        !wire_read_sasl(wire, &c->arena, &status, &login))
        return false;
    take_until_nul(&login);
    Str user = take_until_nul(&login);
    Str refusal = !str_equal(mechanism, STR("PLAIN")) ? STR("hqlc takes only the mechanism PLAIN")
                  : user.length >= sizeof c->user || !passwords_accept(c->passwords, user, login)
                      ? STR("wrong user or password")
                      : STR("");
    if (!wire_write_sasl(wire, &c->arena, refusal.length ? SASL_BAD : SASL_COMPLETE, refusal) ||
        refusal.length)
        return false;
    memcpy(c->user, user.data, user.length);
    wire->is_framed = c->is_trusted = true;
    return true;
}

static void converse(void *data)
{
    Connection *c = data;
    c->wire.deadline = c->login_deadline = clock_in_ms() + LIMIT_LOGIN_MS;
    if (wire_peek(&c->wire) == SASL_START && !log_in(c))
        return;
    while (answer_call(c) && !c->is_over)
        arena_reset(&c->arena);
}

void service_run(Engine *engine, const Passwords *passwords, int socket)
{
    /* The margin lets a statement say why its rows do not fit. */
    Connection c = {engine, passwords, .results.limit = 2 * (size_t)LIMIT_RESULT_BYTES,
                    .wire.socket = socket};
    arena_init(&c.arena, &c.guard);
    guard_run(&c.guard, converse, &c);
    calls_close_handles(&c);
    arena_release(&c.arena);
}
