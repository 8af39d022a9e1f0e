/* hqlc lint: the check of a repository, or of some of its files. */
#include "backends/lint/baseline.h"
#include "backends/lint/fix.h"
#include "backends/lint/output.h"
#include "cmd/script_options.h"

typedef struct LintFlags {
    ScriptFlags script;
    RepositoryOptions repository;
    LintRequest request;
    int format;
    const char *baseline;
    bool fix, diff, write_baseline;
} LintFlags;

/* A flag that is also a key of hqlc.ini. */
static bool add_entry(Cli *cli, const Option *option, const char *value)
{
    ConfigEntries *entries = option->target;
    const char *problem = LINT_KEYS.check(cli->arena, option->name, str_from(value));
    bool continues = config_value(*entries, option->name).data;
    vec_push(cli->arena, entries, (ConfigEntry){option->name, str_from(value), continues});
    return !problem || cli_misuse(cli, "--%s: %s", option->name, problem);
}

static bool read_flags(Cli *cli, LintFlags *flags)
{
    ConfigEntries *entries = &flags->request.flags;
    RepositoryOptions *repository = &flags->repository;
    const Option options[] = {
        OPTION_CHOICE("format", LINT_FORMAT_NAMES, &flags->format,
                      "how to print findings (default: text)"),
        {0, "select", "RULES", add_entry, entries, "run only these; `default` and `all` name many"},
        {0, "extend-select", "RULES", add_entry, entries, "run these too"},
        {0, "ignore", "RULES", add_entry, entries, "do not run these"},
        {0, "error", "RULES", add_entry, entries, "report these as errors"},
        {0, "warning", "RULES", add_entry, entries, "report these as warnings"},
        {0, "note", "RULES", add_entry, entries,
         "report these as notes, which do not fail the run"},
        OPTION_FLAG("fix", &flags->fix, "make the fixes that are certain"),
        OPTION_FLAG("diff", &flags->diff, "print those fixes instead of the findings"),
        OPTION_TEXT("baseline", "FILE", &flags->baseline,
                    "report only findings that it does not list"),
        OPTION_FLAG("write-baseline", &flags->write_baseline,
                    "list the present findings in the baseline"),
        OPTION_TEXT("changed-since", "REV", &repository->changed_since,
                    "report on changed files and on readers of changed tables"),
        {0, "upgrade-from", "2|3", option_set_version, &flags->request.upgrade_from,
         "report what changes on the way to --hive-version"},
        REPOSITORY_OPTIONS(repository),
        {0},
    };
    if (!script_options_read(cli, options, ".", &flags->script))
        return false;
    script_options_for_repository(&flags->script, repository);
    repository->keys = &LINT_KEYS;
    repository->setup.assume_strict = true;
    flags->request.upgrade_to = flags->script.driver.setup.version;
    flags->request.fixes = flags->fix || flags->diff;
    if (flags->request.upgrade_from >= flags->request.upgrade_to)
        return cli_misuse(cli, "--upgrade-from must be older than --hive-version");
    if (flags->request.upgrade_from) /* the definitions are written for it */
        repository->setup.version = flags->request.upgrade_from;
    return true;
}

static void use_baseline(Repository *repository, const LintFlags *flags, LintResult *result)
{
    const char *path =
        flags->baseline ? flags->baseline : repository_configured_path(repository, "baseline");
    if (flags->write_baseline && !path)
        repository_problem(repository,
                           "--write-baseline needs --baseline FILE, or `baseline` in " CONFIG_NAME);
    else if (flags->write_baseline && !repository->problems.length)
        baseline_write(repository, path, result);
    else if (path && !flags->write_baseline)
        baseline_apply(repository, path, result);
}

static void drop_notes(LintResult *result)
{
    uint32_t kept = 0;
    VEC_FOREACH (finding, result->findings)
        if (finding->finding.severity != SEVERITY_NOTE)
            result->findings.items[kept++] = *finding;
    result->findings.count = kept;
}

static int check(Repository *repository, const LintFlags *flags)
{
    LintResult result = lint_repository(repository, &flags->request);
    Buf out = buf_new(repository->arena), err = buf_new(repository->arena);
    VEC_FOREACH (file, result.files) {
        if ((*file)->fixes && flags->diff)
            fix_diff(&out, *file);
        else if ((*file)->fixes)
            fix_write(*file);
    }
    use_baseline(repository, flags, &result);
    if (flags->script.silent)
        drop_notes(&result);
    else
        lint_write_summary(&err, &result, !flags->diff);

    bool fails = out.length;
    VEC_FOREACH (finding, result.findings)
        fails |= finding->finding.severity != SEVERITY_NOTE;
    if (!flags->diff) {
        lint_write(&out, &result, flags->format, flags->script.color_out);
    } else if (flags->script.out_is_terminal) {
        Str diff = buf_view(&out);
        out = buf_new(repository->arena);
        terminal_write(&out, diff, true);
    }
    cli_write(NULL, buf_view(&out), buf_view(&err));
    return fails ? STATUS_FINDINGS : STATUS_CLEAN;
}

int command_lint(Cli *cli)
{
    LintFlags flags = {0};
    if (!read_flags(cli, &flags))
        return cli->status;
    Repository *repository = repository_new(cli->arena, flags.repository);
    return script_report_problems(
        repository, repository_open(repository) ? check(repository, &flags) : STATUS_MISUSE);
}
