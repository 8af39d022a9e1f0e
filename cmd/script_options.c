/* Turns the shared options into a driver. */
#include "cmd/script_options.h"

#include <stdlib.h>
#include <unistd.h>

#include "backends/report/finding.h"
#include "backends/session/encoding.h"

enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

static bool add_file(Cli *cli, const Option *option, const char *path)
{
    vec_push(cli->arena, (DriverInputs *)option->target, (DriverInput){.path = path});
    return true;
}

static bool add_text(Cli *cli, const Option *option, const char *text)
{
    vec_push(cli->arena, (DriverInputs *)option->target,
             (DriverInput){.path = "<-e>", .text = str_from(text)});
    return true;
}

bool option_set_version(Cli *cli, const Option *option, const char *text)
{
    *(HiveVersions *)option->target = hive_version_from_text(text);
    return *(HiveVersions *)option->target ||
           cli_misuse(cli, "--%s is 2, 3 or 4, not `%s`; for Hive 1, use 2", option->name, text);
}

static bool uses_color(int choice, int descriptor)
{
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    if (choice != COLOR_AUTO)
        return choice == COLOR_ALWAYS;
    return !(no_color && *no_color) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           isatty(descriptor);
}

bool script_options_read(Cli *cli, const Option *own, const char *default_path, ScriptFlags *flags)
{
    DriverSetup *setup = &flags->driver.setup;
    int color = COLOR_AUTO;
    const Option shared[] = {
        {'e', NULL, "SQL", add_text, &flags->inputs, "read this text"},
        {'f', NULL, "FILE", add_file, &flags->inputs, "read this file; - is standard input"},
        {'i', NULL, "FILE", add_file, &setup->init_files,
         "start each input from what this file leaves"},
        {'d', "define", "NAME=VALUE", option_add_text, &setup->hivevar, "the same as --hivevar"},
        OPTION_LIST("hivevar", "NAME=VALUE", &setup->hivevar, "give ${NAME} a value"),
        OPTION_LIST("hiveconf", "NAME=VALUE", &setup->hiveconf, "start with this setting"),
        OPTION_TEXT("hive-site", "FILE", &setup->hive_site,
                    "start with the settings of a hive-site.xml"),
        OPTION_TEXT("database", "NAME", &setup->database, "start in this database"),
        {0, "hive-version", "2|3|4", option_set_version, &setup->version,
         "follow Hive 2.3, 3.1 or 4.1"},
        OPTION_TEXT("encoding", "NAME", &setup->encoding,
                    "read files in this encoding, such as GBK"),
        {'j', "jobs", "N", option_set_count, &flags->driver.jobs,
         "use N threads (default: one a core)"},
        OPTION_CHOICE("color", "auto|always|never", &color, "colour the output"),
        {'S', "silent", NULL, option_set_flag, &flags->silent, "print only results and errors"},
        {0},
    };
    if (!options_read(cli, "[FILE...]", own, shared))
        return false;

    if (setup->encoding && !encoding_exists(setup->encoding))
        return cli_misuse(cli, "unknown encoding `%s`", setup->encoding);
    VEC_FOREACH (operand, cli->operands)
        vec_push(cli->arena, &flags->inputs, (DriverInput){.path = operand->data});
    if (!flags->inputs.count && default_path)
        vec_push(cli->arena, &flags->inputs, (DriverInput){.path = default_path});
    flags->states_version = setup->version;
    if (!setup->version)
        setup->version = HIVE_DEFAULT;
    flags->color_out = uses_color(color, STDOUT_FILENO);
    flags->color_err = uses_color(color, STDERR_FILENO);
    flags->out_is_terminal = isatty(STDOUT_FILENO);
    flags->driver.write = cli_write;
    return true;
}

int script_run(ScriptFlags *flags)
{
    if (driver_open(&flags->driver))
        driver_run(&flags->driver, flags->inputs);
    driver_close(&flags->driver);
    return driver_status(&flags->driver);
}

void script_write_diagnostics(const ScriptFlags *flags, Session *session)
{
    VEC_FOREACH (diag, session->cx.diags) {
        if (flags->silent && (*diag)->severity != SEVERITY_ERROR)
            continue;
        Finding finding = finding_of(&session->cx, *diag);
        finding_write(&session->err, &finding, flags->color_err);
    }
}

void script_options_for_repository(const ScriptFlags *flags, RepositoryOptions *options)
{
    options->inputs = flags->inputs;
    options->jobs = flags->driver.jobs;
    options->setup = flags->driver.setup;
    options->setup.open_world = options->setup.hide_environment = true;
    if (!flags->states_version)
        options->setup.version = 0;
}

int script_report_problems(Repository *repository, int status)
{
    cli_write(NULL, STR(""), (Str){repository->problems.data, repository->problems.length});
    return repository->problems.length ? STATUS_MISUSE : status;
}
