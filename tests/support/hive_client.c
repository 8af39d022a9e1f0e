/* A client of `hqlc serve` on this machine: hive_client PORT, with an order on each line of input.
 *
 *   SQL                      runs it, and prints its rows and its log
 *   .sasl USER [PASSWORD]    opens a connection, as does .bare, without SASL; both take
 *                            NAME=VALUE words after the password, for the session's configuration
 *   .switch N                goes on with the Nth connection
 *   .start SECONDS SQL       starts it with that time-out, or with 0 none
 *   .cancel, .finish         for the statement that was started
 *   .with NAME=VALUE,... SQL runs it with those settings
 *   .types SQL               prints the columns' labels and the protocol's numbers for their types
 *   .list CALL [N=TEXT...]   makes a metadata call with those fields
 *   .info N                  calls GetInfo
 *   .send HEX                sends these bytes, and prints whether the connection stays open
 *   .close                   closes the session
 */
#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "backends/server/wire.h"

enum { MOST_CONNECTIONS = 16, PAGE_ROWS = 3, RUNNING = 1, FINISHED = 2, PATIENCE_MS = 1000 };

typedef struct Link {
    Wire wire;
    Str session, operation;
} Link;

typedef struct Tester {
    Arena *arena;
    uint16_t port;
    Link links[MOST_CONNECTIONS], *link;
    unsigned link_count;
    Buf out;
    ThriftOut body, request;
} Tester;

static char *next_word(char **line)
{
    char *word = strsep(line, " ");
    return word ? word : "";
}

static ThriftOut *begin(Tester *t, const char *name, Str handle)
{
    t->out = buf_new(t->arena);
    t->body = wire_begin(&t->out, MESSAGE_CALL, str_from(name), 1);
    t->request = thrift_put_struct(&t->body, 1);
    if (handle.data) {
        ThriftOut outer = thrift_put_struct(&t->request, 1), id = thrift_put_struct(&outer, 1);
        thrift_put_string(&id, 1, handle);
        thrift_end(&id);
        thrift_end(&outer);
    }
    return &t->request;
}

static void print_error(const Thrift *holder)
{
    printf("error %d %.*s: %.*s\n", (int)thrift_integer(holder, 4),
           STR_ARG(thrift_string(holder, 3)), STR_ARG(thrift_string(holder, 5)));
}

/* NULL after a failure, which is printed. */
static const Thrift *call(Tester *t)
{
    thrift_end(&t->request);
    Message reply;
    if (!wire_send(&t->link->wire, &t->body) ||
        !wire_read(&t->link->wire, t->arena, SIZE_MAX, &reply)) {
        puts("closed");
        return NULL;
    }
    const Thrift *response = thrift_field(&reply.body, 0), *status = thrift_field(response, 1);
    if (reply.kind == MESSAGE_EXCEPTION)
        printf("exception: %.*s\n", STR_ARG(thrift_string(&reply.body, 1)));
    else if (thrift_integer(status, 1))
        print_error(status);
    else
        return response;
    return NULL;
}

static Str handle_in(const Thrift *response, int32_t field)
{
    return thrift_string(thrift_field(thrift_field(response, field), 1), 1);
}

static void put_pairs(Tester *t, int32_t field, char *words)
{
    StrVec pairs = {0};
    while (words && *words) {
        char *value = strsep(&words, " ,");
        vec_push(t->arena, &pairs, str_from(strsep(&value, "=")));
        vec_push(t->arena, &pairs, str_from(value));
    }
    thrift_put_map(&t->request, field, THRIFT_STRING, THRIFT_STRING, pairs.count / 2);
    VEC_FOREACH (text, pairs)
        thrift_put_string(&t->request, THRIFT_ITEM, *text);
}

static bool negotiate(Tester *t, const char *user, const char *password)
{
    Wire *wire = &t->link->wire;
    SaslStatus status = SASL_ERROR;
    Str refusal = {0};
    wire_write_sasl(wire, t->arena, SASL_START, STR("PLAIN"));
    wire_write_sasl(wire, t->arena, SASL_COMPLETE,
                    str_format(t->arena, "%c%s%c%s", 0, user, 0, password));
    wire->is_framed = wire_read_sasl(wire, t->arena, &status, &refusal) && status == SASL_COMPLETE;
    if (!wire->is_framed)
        printf("refused: %.*s\n", STR_ARG(refusal));
    return wire->is_framed;
}

static void open_link(Tester *t, bool with_sasl, char *words)
{
    t->link = &t->links[t->link_count++ % MOST_CONNECTIONS];
    *t->link = (Link){.wire.socket = socket(AF_INET, SOCK_STREAM, 0)};
    struct sockaddr_in address = {AF_INET, htons(t->port), {htonl(INADDR_LOOPBACK)}, {0}};
    if (connect(t->link->wire.socket, (struct sockaddr *)&address, sizeof address) != 0)
        perror("connect");
    const char *user = next_word(&words), *password = next_word(&words);
    if (with_sasl && !negotiate(t, user, password))
        return;
    ThriftOut *request = begin(t, "OpenSession", (Str){0});
    thrift_put_i32(request, 1, 9);
    thrift_put_string(request, 2, str_from(user));
    thrift_put_string(request, 3, str_from(password));
    put_pairs(t, 4, words);
    const Thrift *response = call(t);
    t->link->session = response ? handle_in(response, 3) : STR("");
}

static void print_cell(const Thrift *column, uint32_t row)
{
    const Thrift *value = &thrift_field(column, 1)->parts.items[row];
    if (thrift_string(column, 2).data[row / 8] >> row % 8 & 1)
        fputs("NULL", stdout);
    else if (value->type == THRIFT_STRING)
        fwrite(value->string.data, 1, value->string.length, stdout);
    else if (value->type == THRIFT_DOUBLE)
        printf("%g", real_of_bits((uint64_t)value->integer, sizeof(double)));
    else
        printf("%lld", (long long)value->integer);
}

static void print_pages(Tester *t, bool of_log)
{
    for (bool is_first = true;; is_first = false) {
        ThriftOut *request = begin(t, "FetchResults", t->link->operation);
        thrift_put_i32(request, 2, is_first ? 4 : 0);
        thrift_put_i64(request, 3, PAGE_ROWS);
        thrift_put_integer(request, 4, THRIFT_I16, of_log);
        const Thrift *response = call(t);
        const Thrift *columns = response ? thrift_field(thrift_field(response, 3), 3) : NULL;
        if (!columns || !columns->parts.count)
            return;
        uint32_t rows = thrift_field(columns->parts.items->parts.items, 1)->parts.count;
        for (uint32_t row = 0; row < rows; row++) {
            for (uint32_t i = 0; i < columns->parts.count; i++) {
                print_cell(columns->parts.items[i].parts.items, row);
                putchar(i + 1 < columns->parts.count ? '|' : '\n');
            }
        }
        if (!thrift_integer(response, 2))
            return;
    }
}

static bool submit(Tester *t)
{
    const Thrift *response = call(t);
    t->link->operation = response ? handle_in(response, 2) : STR("");
    return response;
}

static bool start(Tester *t, const char *sql, char *setting, const char *timeout)
{
    ThriftOut *request = begin(t, "ExecuteStatement", t->link->session);
    thrift_put_string(request, 2, str_from(sql));
    put_pairs(t, 3, setting);
    thrift_put_integer(request, 4, THRIFT_BOOL, timeout != NULL);
    thrift_put_i64(request, 5, timeout ? strtol(timeout, NULL, 10) : 0);
    return submit(t);
}

static void finish(Tester *t)
{
    const Thrift *status;
    do {
        begin(t, "GetOperationStatus", t->link->operation);
        if (!(status = call(t)))
            return;
    } while (thrift_integer(status, 2) == RUNNING);
    if (thrift_has(status, 5))
        print_error(status);
    else if (thrift_integer(status, 2) != FINISHED)
        printf("state %d\n", (int)thrift_integer(status, 2));
    else if (thrift_integer(status, 9))
        print_pages(t, false);
    else if (thrift_integer(status, 11) >= 0)
        printf("%d changed\n", (int)thrift_integer(status, 11));
    if (thrift_integer(status, 2) == FINISHED)
        print_pages(t, true);
    begin(t, "CloseOperation", t->link->operation);
    call(t);
}

static void print_types(Tester *t)
{
    begin(t, "GetResultSetMetadata", t->link->operation);
    const Thrift *response = call(t);
    if (!response)
        return;
    VEC_FOREACH (column, thrift_field(thrift_field(response, 2), 1)->parts) {
        const Thrift *type = thrift_field(thrift_field(thrift_field(column, 2), 1)->parts.items, 1);
        printf("%.*s %d", STR_ARG(thrift_string(column, 1)), (int)thrift_integer(type, 1));
        VEC_FOREACH (part, thrift_field(thrift_field(type, 2), 1)->parts)
            if (part->type == THRIFT_STRUCT)
                printf(" %d", (int)thrift_integer(part, 1));
        putchar('\n');
    }
}

static bool list(Tester *t, char *words)
{
    ThriftOut *request = begin(t, next_word(&words), t->link->session);
    while (words) {
        char *text;
        long field = strtol(next_word(&words), &text, 10);
        thrift_put_string(request, (int32_t)field, str_from(text + 1));
    }
    return submit(t);
}

static void print_info(Tester *t, const char *kind)
{
    thrift_put_i32(begin(t, "GetInfo", t->link->session), 2, strtol(kind, NULL, 10));
    const Thrift *response = call(t);
    if (response)
        printf("%.*s\n", STR_ARG(thrift_string(thrift_field(response, 2), 1)));
}

static void send_bytes(Tester *t, char *words)
{
    Buf bytes = buf_new(t->arena);
    while (words)
        buf_char(&bytes, (char)strtol(next_word(&words), NULL, 16));
    int socket = t->link->wire.socket;
    send(socket, bytes.data, bytes.length, MSG_NOSIGNAL);
    puts(poll(&(struct pollfd){socket, POLLIN, 0}, 1, PATIENCE_MS) ? "closed" : "open");
}

static void obey_order(Tester *t, char *line)
{
    const char *order = next_word(&line);
    bool has_started = false;
    if (strcmp(order, ".sasl") == 0 || strcmp(order, ".bare") == 0) {
        open_link(t, order[1] == 's', line);
    } else if (strcmp(order, ".switch") == 0) {
        t->link = &t->links[(strtoul(next_word(&line), NULL, 10) - 1) % MOST_CONNECTIONS];
    } else if (strcmp(order, ".start") == 0) {
        const char *timeout = next_word(&line);
        start(t, line, NULL, timeout);
    } else if (strcmp(order, ".with") == 0) {
        char *setting = next_word(&line);
        has_started = start(t, line, setting, NULL);
    } else if (strcmp(order, ".types") == 0) {
        if (start(t, line, NULL, NULL))
            print_types(t);
    } else if (strcmp(order, ".list") == 0) {
        has_started = list(t, line);
    } else if (strcmp(order, ".info") == 0) {
        print_info(t, next_word(&line));
    } else if (strcmp(order, ".send") == 0) {
        send_bytes(t, line);
    } else if (strcmp(order, ".cancel") == 0) {
        begin(t, "CancelOperation", t->link->operation);
        call(t);
    } else if (strcmp(order, ".close") == 0) {
        begin(t, "CloseSession", t->link->session);
        call(t);
    } else {
        has_started = strcmp(order, ".finish") == 0;
    }
    if (has_started)
        finish(t);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    Arena arena;
    arena_init(&arena, NULL);
    Tester *t = ARENA_NEW(&arena, Tester);
    t->arena = &arena;
    t->port = (uint16_t)strtoul(argv[1], NULL, 10);
    t->link = t->links;
    for (char line[4096]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        line[strcspn(line, "\n")] = '\0';
        if (line[0] == '.')
            obey_order(t, line);
        else if (start(t, line, NULL, NULL))
            finish(t);
    }
    arena_release(&arena);
    return 0;
}
