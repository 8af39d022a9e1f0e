/* The numbers of fields are those of TCLIService.thrift. A handle is good only on the connection
 * that got it, so it need be no secret. */
#include "backends/server/calls.h"

#include <stdlib.h>

#include "ast/base/limits.h"
#include "backends/server/metadata.h"
#include "backends/server/statement.h"

enum { PROTOCOL_COLUMNAR = 5, PROTOCOL_NEWEST = 9 };
enum { CALL_SUCCEEDED = 0, CALL_FAILED = 3 };
enum { FETCH_NEXT = 0, FETCH_FIRST = 4, FETCH_LOG = 1 };
/* A driver sends nothing, not even a cancel, while it waits for an answer. */
enum { LONG_POLL_MS = 100 };

/* A session, or with an operation one of its operations. */
typedef struct Handle {
    struct Handle *next;
    uint64_t id[2];
    Client *client;
    Operation *operation;
    bool seems_a_query;
} Handle;

static void write_status(Connection *c, Failure failure)
{
    ThriftOut status = thrift_put_struct(&c->response, 1);
    thrift_put_i32(&status, 1, failure.message ? CALL_FAILED : CALL_SUCCEEDED);
    if (failure.message) {
        thrift_put_string(&status, 3, str_from(failure.sql_state));
        thrift_put_i32(&status, 4, failure.code);
        thrift_put_string(&status, 5, str_from(failure.message));
    }
    thrift_end(&status);
}

static void succeed(Connection *c)
{
    write_status(c, (Failure){0});
}

static void refuse(Connection *c, const char *message)
{
    write_status(c, (Failure){message, "HY000", 0});
}

static Str handle_id(const Handle *handle)
{
    return (Str){(const char *)handle->id, sizeof handle->id};
}

/* The one in the request's first field. Refuses the call if there is none. */
static Handle *find_handle(Connection *c, bool of_operation)
{
    Str id = thrift_string(thrift_field(thrift_field(c->request, 1), 1), 1);
    for (Handle *handle = c->handles; handle; handle = handle->next)
        if (str_equal(id, handle_id(handle)) && of_operation == (handle->operation != NULL))
            return handle;
    refuse(c, of_operation ? "Invalid OperationHandle: it is closed, or not of this connection"
                           : "Invalid SessionHandle: it is closed, or not of this connection");
    return NULL;
}

/* With `extra` zeroed bytes after it. */
static Handle *add_handle(Connection *c, size_t extra)
{
    Handle *handle = calloc(1, sizeof *handle + extra);
    if (!handle)
        guard_fail(&c->guard, GUARD_OUT_OF_MEMORY);
    *handle = (Handle){c->handles, {++c->handles_made, (uint64_t)clock_in_ms()}, NULL, NULL, false};
    c->handles = handle;
    c->handle_count++;
    return handle;
}

/* A session's operations are newer than it, so they come before it in the list. */
static void close_handle(Connection *c, const Handle *closed)
{
    for (Handle **link = &c->handles, *handle; (handle = *link);) {
        bool is_last = handle == closed;
        if (!is_last && (closed->operation || handle->client != closed->client)) {
            link = &handle->next;
            continue;
        }
        if (handle->operation)
            operation_close(handle->operation);
        else
            client_close(handle->client);
        *link = handle->next;
        c->handle_count--;
        free(handle);
        if (is_last)
            return;
    }
}

static bool has_room(Connection *c)
{
    if (c->handle_count >= LIMIT_OPEN_HANDLES)
        refuse(c, "too many sessions and statements are open on this connection; close some");
    return c->handle_count < LIMIT_OPEN_HANDLES;
}

static void write_identifier(ThriftOut *to, const Handle *handle)
{
    ThriftOut identifier = thrift_put_struct(to, 1);
    thrift_put_string(&identifier, 1, handle_id(handle));
    thrift_put_string(&identifier, 2, handle_id(handle));
    thrift_end(&identifier);
}

static Handle *add_operation(Connection *c, Client *client)
{
    Handle *handle = add_handle(c, sizeof(Operation));
    handle->client = client;
    handle->operation = (Operation *)(handle + 1);
    operation_init(handle->operation, client, &c->guard, &c->results);
    return handle;
}

static OperationState wait_for_end(Connection *c, Operation *operation)
{
    OperationState state;
    while ((state = operation_wait(operation, LONG_POLL_MS)) == OPERATION_RUNNING)
        if (wire_is_closed(&c->wire))
            operation_cancel(operation);
    return state;
}

static Failure failure_of(const Operation *operation, OperationState state)
{
    if (state == OPERATION_CANCELLED)
        return (Failure){"the statement was cancelled", "HY008", 0};
    if (state == OPERATION_TIMED_OUT)
        return (Failure){"the statement took longer than its time-out", "HYT00", 0};
    return state == OPERATION_FAILED ? operation->failure : (Failure){0};
}

static bool has_result(const Handle *handle, OperationState state)
{
    return state == OPERATION_FINISHED ? handle->operation->rows.columns.count > 0
                                       : handle->seems_a_query;
}

static void answer_with_operation(Connection *c, Handle *handle, OperationState state, int type)
{
    Failure failure = failure_of(handle->operation, state);
    write_status(c, failure);
    if (failure.message) {
        close_handle(c, handle);
        return;
    }
    ThriftOut out = thrift_put_struct(&c->response, 2);
    write_identifier(&out, handle);
    thrift_put_i32(&out, 2, type);
    thrift_put_integer(&out, 3, THRIFT_BOOL, has_result(handle, state));
    thrift_end(&out);
}

/* The keys and values of a map, in turn. */
static StrVec copy_pairs(Arena *arena, const Thrift *map)
{
    StrVec pairs = {0};
    for (uint32_t i = 0; map->type == THRIFT_MAP && i < map->parts.count; i++) {
        Str text = map->parts.items[i].string;
        vec_push(arena, &pairs, text.data ? str_copy(arena, text) : STR(""));
    }
    return pairs;
}

static void start_session(Connection *c, Str user)
{
    Handle *session = add_handle(c, sizeof(Client));
    session->client = (Client *)(session + 1);
    if (!client_open(session->client, c->engine))
        guard_fail(&c->guard, GUARD_OUT_OF_MEMORY);
    StrVec pairs = copy_pairs(&c->arena, thrift_field(c->request, 4));
    vec_push(&c->arena, &pairs, STR("system:user.name"));
    vec_push(&c->arena, &pairs, user.length ? user : STR("anonymous"));
    Handle *setup = add_operation(c, session->client);
    setup->operation->work = statement_configure;
    setup->operation->data = &pairs;
    operation_start(setup->operation);
    Failure failure = failure_of(setup->operation, wait_for_end(c, setup->operation));
    write_status(c, failure);
    close_handle(c, failure.message ? session : setup);
    if (failure.message)
        return;
    ThriftOut out = thrift_put_struct(&c->response, 3);
    write_identifier(&out, session);
    thrift_end(&out);
}

static void open_session(Connection *c)
{
    int64_t protocol = thrift_integer(c->request, 1);
    Str user = c->wire.is_framed ? str_from(c->user) : thrift_string(c->request, 2);
    c->is_trusted =
        c->wire.is_framed || passwords_accept(c->passwords, user, thrift_string(c->request, 3));
    c->is_over = !c->is_trusted;
    if (!c->is_trusted)
        write_status(c, (Failure){"wrong user or password", "28000", 0});
    else if (protocol < PROTOCOL_COLUMNAR)
        refuse(c, "this client is older than Hive 0.13, and its protocol is not served");
    else if (has_room(c))
        start_session(c, user);
    thrift_put_i32(&c->response, 2, protocol < PROTOCOL_NEWEST ? protocol : PROTOCOL_NEWEST);
    /* Drivers look for their fetch size here, and some fail without the map. */
    thrift_put_map(&c->response, 4, THRIFT_STRING, THRIFT_STRING, 1);
    thrift_put_string(
        &c->response, THRIFT_ITEM,
        str_from(setting_name(SETTING_HIVE_SERVER2_THRIFT_RESULTSET_DEFAULT_FETCH_SIZE)));
    thrift_put_string(&c->response, THRIFT_ITEM,
                      setting_text(&c->engine->first->cx,
                                   SETTING_HIVE_SERVER2_THRIFT_RESULTSET_DEFAULT_FETCH_SIZE));
}

static void execute_statement(Connection *c, Handle *session)
{
    if (!has_room(c))
        return;
    Handle *handle = add_operation(c, session->client);
    Operation *operation = handle->operation;
    Str statement = thrift_string(c->request, 2);
    operation->statement = str_copy(&operation->memory, statement.data ? statement : STR(""));
    operation->settings = copy_pairs(&operation->memory, thrift_field(c->request, 3));
    operation->timeout_seconds = thrift_integer(c->request, 5);
    handle->seems_a_query = statement_seems_a_query(operation->statement);
    operation_start(operation);
    bool is_asynchronous = thrift_integer(c->request, 4);
    answer_with_operation(
        c, handle,
        is_asynchronous ? operation_wait(operation, LONG_POLL_MS) : wait_for_end(c, operation), 0);
}

static void get_metadata(Connection *c, const MetadataCall *call)
{
    const Handle *session = find_handle(c, false);
    if (!session || !has_room(c))
        return;
    Handle *handle = add_operation(c, session->client);
    handle->operation->work = call->work;
    handle->operation->data = c->request;
    operation_start(handle->operation);
    answer_with_operation(c, handle, wait_for_end(c, handle->operation), call->operation_type);
}

static void get_info(Connection *c, Handle *session)
{
    enum { SERVER_NAME = 13, DBMS_NAME = 17, DBMS_VERSION = 18, KEYWORDS = 10006 };
    enum { COLUMN_NAME_LENGTH = 30, SCHEMA_NAME_LENGTH = 32, TABLE_NAME_LENGTH = 35 };
    static const char *const RELEASES[] = {[HIVE_2] = "2.3.0-hqlc-" HQLC_VERSION,
                                           [HIVE_3] = "3.1.0-hqlc-" HQLC_VERSION,
                                           [HIVE_4] = "4.1.0-hqlc-" HQLC_VERSION};
    (void)session;
    int64_t kind = thrift_integer(c->request, 2);
    const char *text = kind == SERVER_NAME    ? "Hive"
                       : kind == DBMS_NAME    ? "Apache Hive"
                       : kind == KEYWORDS     ? ""
                       : kind == DBMS_VERSION ? RELEASES[c->engine->first->cx.version]
                                              : NULL;
    bool is_length =
        kind == COLUMN_NAME_LENGTH || kind == SCHEMA_NAME_LENGTH || kind == TABLE_NAME_LENGTH;
    if (text || is_length)
        succeed(c);
    else
        refuse(c, "hqlc does not give this kind of information");
    ThriftOut value = thrift_put_struct(&c->response, 2);
    if (is_length)
        thrift_put_i64(&value, 6, 128);
    else
        thrift_put_string(&value, 1, str_from(text));
    thrift_end(&value);
}

static void get_status(Connection *c, Handle *handle)
{
    const Operation *operation = handle->operation;
    OperationState state = operation_wait(handle->operation, LONG_POLL_MS);
    succeed(c);
    thrift_put_i32(&c->response, 2, state);
    if (state == OPERATION_FAILED) {
        thrift_put_string(&c->response, 3, str_from(operation->failure.sql_state));
        thrift_put_i32(&c->response, 4, operation->failure.code);
        thrift_put_string(&c->response, 5, str_from(operation->failure.message));
    }
    thrift_put_integer(&c->response, 9, THRIFT_BOOL, has_result(handle, state));
    if (state == OPERATION_FINISHED)
        thrift_put_i64(&c->response, 11, operation->changed_rows);
}

static bool succeeds(Connection *c, Operation *operation)
{
    Failure failure = failure_of(operation, wait_for_end(c, operation));
    write_status(c, failure);
    return !failure.message;
}

static void get_schema(Connection *c, Handle *handle)
{
    if (!succeeds(c, handle->operation))
        return;
    ThriftOut schema = thrift_put_struct(&c->response, 2);
    row_store_write_schema(&handle->operation->rows, &schema);
    thrift_end(&schema);
}

static void fetch(Connection *c, Handle *handle)
{
    Operation *operation = handle->operation;
    int64_t orientation = thrift_integer(c->request, 2);
    if (orientation != FETCH_NEXT && orientation != FETCH_FIRST) {
        write_status(c,
                     (Failure){"rows can be fetched only onward, or from the first", "HY106", 0});
        return;
    }
    RowStore no_log_yet = {.arena = &c->arena}, *store = &operation->rows;
    if (thrift_integer(c->request, 4) == FETCH_LOG) {
        row_store_begin_as(&no_log_yet, "operation_log");
        store = operation_wait(operation, 0) == OPERATION_RUNNING ? &no_log_yet : &operation->log;
        succeed(c);
    } else if (!succeeds(c, operation)) {
        return;
    }
    if (orientation == FETCH_FIRST)
        row_store_rewind(store);
    ThriftOut page = thrift_put_struct(&c->response, 3);
    row_store_write_page(store, &page, (uint64_t)thrift_integer(c->request, 3));
    thrift_end(&page);
    thrift_put_integer(&c->response, 2, THRIFT_BOOL, row_store_has_more(store));
}

static void cancel(Connection *c, Handle *handle)
{
    operation_cancel(handle->operation);
    succeed(c);
}

static void close_it(Connection *c, Handle *handle)
{
    close_handle(c, handle);
    succeed(c);
}

static void ignore(Connection *c, Handle *handle)
{
    (void)handle;
    succeed(c);
}

/* The one response that has no status. */
static void get_query_id(Connection *c)
{
    Input id = input_of(thrift_string(thrift_field(thrift_field(c->request, 1), 1), 1));
    unsigned long long serial = take_little_endian(&id, 8), time = take_little_endian(&id, 8);
    thrift_put_string(&c->response, 1, str_format(&c->arena, "hqlc_%llu_%llu", time, serial));
}

bool calls_answer(Connection *c, Str name)
{
    static const struct {
        const char *name;
        bool is_on_operation;
        void (*answer)(Connection *c, Handle *handle);
    } CALLS[] = {
        {"ExecuteStatement", false, execute_statement},
        {"GetOperationStatus", true, get_status},
        {"GetResultSetMetadata", true, get_schema},
        {"FetchResults", true, fetch},
        {"CancelOperation", true, cancel},
        {"CloseOperation", true, close_it},
        {"CloseSession", false, close_it},
        {"GetInfo", false, get_info},
        {"SetClientInfo", false, ignore},
    };
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        if (!str_equal(name, str_from(CALLS[i].name)))
            continue;
        Handle *handle = find_handle(c, CALLS[i].is_on_operation);
        if (handle)
            CALLS[i].answer(c, handle);
        return true;
    }
    const MetadataCall *metadata = metadata_call(name);
    if (metadata)
        get_metadata(c, metadata);
    else if (str_equal(name, STR("OpenSession")))
        open_session(c);
    else if (str_equal(name, STR("GetQueryId")))
        get_query_id(c);
    else
        return false;
    return true;
}

void calls_close_handles(Connection *c)
{
    while (c->handles)
        close_handle(c, c->handles);
}
