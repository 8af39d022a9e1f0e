/* The listening socket, and the life of connections. */
#include "backends/server/server.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "ast/base/limits.h"
#include "backends/server/service.h"

enum { TICK_MS = 100 };

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

static void turn_on(int socket, int level, int option)
{
    setsockopt(socket, level, option, &(int){1}, sizeof(int));
}

static const char *listen_at(Server *server, const struct addrinfo *address)
{
    if (!server->passwords.are_required && !is_loopback(address->ai_addr))
        return "other machines could connect there, so it needs --password-file";
    server->listener = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (server->listener < 0)
        return strerror(errno);
    turn_on(server->listener, SOL_SOCKET, SO_REUSEADDR);
    struct sockaddr_in6 bound = {0}; /* the port lies alike in both families */
    if (bind(server->listener, address->ai_addr, address->ai_addrlen) != 0 ||
        listen(server->listener, SOMAXCONN) != 0 ||
        getsockname(server->listener, (struct sockaddr *)&bound, &(socklen_t){sizeof bound}) != 0) {
        const char *problem = strerror(errno);
        close(server->listener);
        return problem;
    }
    server->port = ntohs(bound.sin6_port);
    return NULL;
}

const char *server_listen(Server *server, Arena *arena, const char *host)
{
    struct addrinfo *address;
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    if (getaddrinfo(host, str_format(arena, "%u", server->port).data, &hints, &address) != 0)
        return "it is not an IP address";
    const char *problem = listen_at(server, address);
    freeaddrinfo(address);
    return problem;
}

typedef struct Seat {
    Engine *engine; /* NULL if the seat is free */
    const Passwords *passwords;
    int socket;
    pthread_t thread;
    _Atomic bool has_ended;
} Seat;

static void *serve(void *data)
{
    Seat *seat = data;
    service_run(seat->engine, seat->passwords, seat->socket);
    shutdown(seat->socket, SHUT_RDWR);
    seat->has_ended = true;
    return NULL;
}

static void vacate(Seat *seat)
{
    pthread_join(seat->thread, NULL);
    close(seat->socket);
    seat->engine = NULL;
}

/* Without a free seat, the connection is closed at once. */
static void admit(Server *server, Engine *engine, Seat *seat)
{
    int socket = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
    if (socket < 0) {
        poll(NULL, 0, TICK_MS); /* descriptors may have run out, and trying at once would spin */
        return;
    }
    turn_on(socket, IPPROTO_TCP, TCP_NODELAY);
    turn_on(socket, SOL_SOCKET, SO_KEEPALIVE);
    if (seat) {
        *seat = (Seat){engine, &server->passwords, .socket = socket};
        if (pthread_create(&seat->thread, NULL, serve, seat) == 0)
            return;
        seat->engine = NULL;
    }
    close(socket);
}

void server_run(Server *server, Engine *engine, const atomic_int *stop)
{
    Seat seats[LIMIT_CONNECTIONS] = {0}, *end = seats + LIMIT_CONNECTIONS;
    while (!*stop) {
        bool is_called = poll(&(struct pollfd){server->listener, POLLIN, 0}, 1, TICK_MS) > 0;
        Seat *vacant = NULL;
        for (Seat *seat = seats; seat < end; seat++) {
            if (seat->engine && seat->has_ended)
                vacate(seat);
            if (!seat->engine)
                vacant = seat;
        }
        if (is_called)
            admit(server, engine, vacant);
        engine_check_time(engine);
    }
    close(server->listener);
    for (Seat *seat = seats; seat < end; seat++)
        if (seat->engine)
            shutdown(seat->socket, SHUT_RDWR);
    for (Seat *seat = seats; seat < end; seat++)
        if (seat->engine)
            vacate(seat);
}
