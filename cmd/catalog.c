/* hqlc catalog: a cluster's tables, or a file's, as HiveQL. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "ast/base/file.h"
#include "backends/metadata/infer.h"
#include "backends/metadata/pull.h"
#include "backends/report/finding.h"
#include "backends/session/session.h"
#include "cmd/options.h"

enum { USUAL_MEASURED_PARTITIONS = 100 };

static void say(Cli *cli, Str message)
{
    Buf line = buf_new(cli->arena);
    buf_text(&line, "hqlc: ");
    terminal_write(&line, message, true);
    buf_char(&line, '\n');
    cli_write(NULL, STR(""), buf_view(&line));
}

static bool save(Cli *cli, const char *folder, Str database, const char *suffix, Buf *text)
{
    const char *path = str_format(cli->arena, "%s/%.*s%s", folder, STR_ARG(database), suffix).data;
    const char *why = NULL;
    Str old;
    int error = file_read(cli->arena, path, &old);
    if (memchr(database.data, '/', database.length))
        why = "the database's name is no file's";
    else if (!error && !memmem(old.data, old.length, PULL_HEADER, strlen(PULL_HEADER) - 1))
        why = "it was not pulled, so it is left alone";
    else if ((error && error != ENOENT) || (error = file_replace(cli->arena, path, buf_view(text))))
        why = strerror(error);
    if (why)
        say(cli, str_format(cli->arena, "cannot write %s: %s", path, why));
    return !why;
}

static bool set_number(Cli *cli, const Option *option, const char *text)
{
    *(unsigned *)option->target = 0;
    return strcmp(text, "0") == 0 || option_set_count(cli, option, text);
}

static int pull(Cli *cli)
{
    Client client = {.arena = cli->arena};
    PullRequest request = {.measured_partitions = USUAL_MEASURED_PARTITIONS};
    const char *folder = "catalog";
    const Option options[] = {
        OPTION_TEXT("via", "COMMAND", &client.command,
                    "your client, such as 'beeline -u URL'; it is given -f FILE"),
        OPTION_TEXT("out", "DIR", &folder,
                    "where to write two files for each database (default: catalog)"),
        {0, "partition-sizes", "N", set_number, &request.measured_partitions,
         "ask for those of each table's last N partitions (default: 100)"},
        OPTION_FLAG("no-column-stats", &request.skips_columns,
                    "do not ask for each column's statistics"),
        {0},
    };
    if (!options_read(cli, "[DATABASE | DATABASE.PATTERN]...", options, NULL) ||
        (!client.command &&
         !cli_misuse(cli, "--via must name your client, as in --via 'beeline -u URL'")))
        return cli->status;
    request.subjects = cli->operands;
    Pulled pulled = {0};
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        client.trouble = str_format(cli->arena, "cannot make %s: %s", folder, strerror(errno));
    if (client.trouble.data || !catalog_pull(&client, request, &pulled)) {
        say(cli, client.trouble);
        return STATUS_MISUSE;
    }
    VEC_FOREACH (item, pulled.failures)
        say(cli, str_format(cli->arena, "left out, since it failed%s%.*s: %.*s\n%.*s",
                            (*item)->database.data ? " in " : "", STR_ARG((*item)->database),
                            STR_ARG((*item)->statement), STR_ARG((*item)->failure)));
    bool is_saved = true;
    VEC_FOREACH (item, pulled.databases) {
        PulledDatabase *database = *item;
        bool is_whole = save(cli, folder, database->name, ".hql", &database->definitions) &&
                        save(cli, folder, database->name, ".stats.hql", &database->statistics);
        if (is_whole)
            say(cli, str_format(cli->arena, "%s/%.*s.hql has %u table%s", folder,
                                STR_ARG(database->name), database->table_count,
                                database->table_count == 1 ? "" : "s"));
        is_saved &= is_whole;
    }
    return !is_saved ? STATUS_MISUSE : pulled.failures.count ? STATUS_FINDINGS : STATUS_CLEAN;
}

typedef struct Inferring {
    Session session;
    const char *path, *name;
    bool skips_statistics, has_succeeded;
} Inferring;

static void infer_one(void *data)
{
    Inferring *work = data;
    Ctx *cx = &work->session.cx;
    Buf out = buf_new(cx->arena);
    work->has_succeeded = catalog_infer(cx, work->path, work->name, !work->skips_statistics, &out);
    if (work->has_succeeded)
        cli_write(NULL, buf_view(&out), STR(""));
}

static int infer(Cli *cli)
{
    Inferring work = {0};
    const Option options[] = {
        OPTION_TEXT("name", "TABLE", &work.name, "the table's name (default: the file's)"),
        OPTION_FLAG("no-stats", &work.skips_statistics, "read only the schema, and not the rows"),
        {0},
    };
    if (!options_read(cli, "(FILE | FOLDER)...", options, NULL))
        return cli->status;
    if (!cli->operands.count || (work.name && cli->operands.count > 1)) {
        cli_misuse(cli, work.name ? "--name is for one table; give its folder"
                                  : "name an ORC, Parquet or Avro file, or a folder of them");
        return cli->status;
    }
    Ctx *cx = &work.session.cx;
    bool is_open =
        session_open(&work.session, HIVE_DEFAULT, NULL, &(SessionConfig){.mode = SESSION_COMPILE});
    int status = is_open ? STATUS_CLEAN : STATUS_MISUSE;
    if (!is_open)
        say(cli, STR("out of memory"));
    for (uint32_t i = 0; is_open && i < cli->operands.count; i++) {
        work.path = cli->operands.items[i].data;
        work.has_succeeded = false;
        ctx_begin_statement(cx);
        ctx_protect(cx, (Span){0}, infer_one, &work);
        if (!work.has_succeeded) {
            say(cli, str_from(diag_first_error(cx, 0)->message));
            status = STATUS_FINDINGS;
        }
    }
    session_close(&work.session);
    return status;
}

int command_catalog(Cli *cli)
{
    const char *verb = cli->argc > 1 ? cli->argv[1] : "";
    bool pulls = strcmp(verb, "pull") == 0;
    if (!pulls && strcmp(verb, "infer") != 0) {
        const Option none[] = {{0}};
        if (options_read(cli, "pull --via COMMAND [DATABASE]... | infer FILE...", none, NULL))
            cli_misuse(cli, "say `catalog pull` or `catalog infer`");
        return cli->status;
    }
    cli->name = pulls ? "catalog pull" : "catalog infer";
    cli->summary = pulls ? "Write a cluster's tables, partitions and statistics as HiveQL"
                         : "Print the CREATE TABLE and statistics of ORC, Parquet or Avro files";
    cli->argc--;
    cli->argv++;
    return pulls ? pull(cli) : infer(cli);
}
