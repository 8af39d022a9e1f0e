/* hqlc serve: a HiveServer2 for JDBC clients. */
#include <errno.h>
#include <stdlib.h>

#include "backends/server/server.h"
#include "cmd/runner.h"

enum { DEFAULT_PORT = 10000, LAST_PORT = 65535 };

typedef struct Serve {
    Runner runner;
    const char *host, *password_file, *local_folder;
    Server server;
    Engine engine;
    int error;
} Serve;

static bool set_port(Cli *cli, const Option *option, const char *text)
{
    char *end;
    unsigned long port = strtoul(text, &end, 10);
    if (*end || end == text || port > LAST_PORT)
        return cli_misuse(cli, "--port is a number up to %d, not `%s`", LAST_PORT, text);
    *(unsigned *)option->target = (unsigned)port;
    return true;
}

static void end_statement(void *data, Session *session, const Outcome *outcome)
{
    (void)outcome;
    Runner *runner = data;
    runner_end_statement(runner, session);
    script_write_diagnostics(&runner->flags, session);
}

static bool open_socket(Cli *cli, Serve *serve)
{
    Server *server = &serve->server;
    const char *problem = serve->password_file
                              ? passwords_read(&server->passwords, cli->arena, serve->password_file)
                              : NULL;
    if (problem)
        return cli_misuse(cli, "%s: %s", serve->password_file, problem);
    problem = server_listen(server, cli->arena, serve->host);
    return !problem ||
           cli_misuse(cli, "cannot listen on %s, port %u: %s", serve->host, server->port, problem);
}

static void open_engine(void *data)
{
    Serve *serve = data;
    serve->error = engine_open(&serve->engine, &serve->runner.flags.driver.first,
                               &serve->runner.executor, serve->local_folder);
}

static int serve_clients(Cli *cli, Runner *runner, const atomic_int *stop)
{
    Serve *serve = (Serve *)runner;
    Ctx *cx = &runner->flags.driver.first.cx;
    if (guard_run(&cx->guard, open_engine, serve) != GUARD_OK || serve->error) {
        cli_misuse(cli, "%s: %s", serve->error ? "--local" : "stopped",
                   strerror(serve->error ? serve->error : ENOMEM));
        return cli->status;
    }
    bool is_ipv6 = strchr(serve->host, ':');
    Str url =
        str_format(cli->arena, is_ipv6 ? "jdbc:hive2://[%s]:%u/%s\n" : "jdbc:hive2://%s:%u/%s\n",
                   serve->host, serve->server.port, cx->catalog->current_database.text);
    cli_write(NULL, url, STR(""));
    cli_flush();
    server_run(&serve->server, &serve->engine, stop);
    engine_close(&serve->engine);
    return STATUS_CLEAN;
}

int command_serve(Cli *cli)
{
    static Serve serve = {.host = "127.0.0.1", .server.port = DEFAULT_PORT};
    Runner *runner = &serve.runner;
    const Option options[] = {
        {0, "port", "N", set_port, &serve.server.port, "listen here (default: 10000; 0: any)"},
        OPTION_TEXT("host", "ADDRESS", &serve.host, "listen here (default: 127.0.0.1)"),
        OPTION_TEXT("password-file", "FILE", &serve.password_file,
                    "admit only its user:password lines"),
        OPTION_TEXT("local", "DIR", &serve.local_folder, "the folder in which LOCAL paths may lie"),
        WAREHOUSE_OPTIONS(runner),
        {0},
    };
    if (!script_options_read(cli, options, NULL, &runner->flags) || !open_socket(cli, &serve))
        return cli->status;
    Driver *driver = &runner->flags.driver;
    VEC_FOREACH (input, runner->flags.inputs)
        vec_push(cli->arena, &driver->setup.init_files, *input);
    /* The scripts that run at start-up print only their diagnostics. */
    runner->executor.results = RESULTS_IGNORED;
    runner->serve = serve_clients;
    driver->config = (SessionConfig){.stop_at_error = true, .listen = end_statement};
    return runner_run(cli, runner);
}
