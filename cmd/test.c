/* hqlc test: unit tests of a repository's scripts. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "ast/base/workers.h"
#include "backends/report/finding.h"
#include "backends/storage/disk.h"
#include "backends/test/trial.h"
#include "cmd/interrupt.h"
#include "cmd/script_options.h"

enum { AS_TEXT, AS_JUNIT };

typedef struct Testing {
    Cli *cli;
    ScriptFlags flags;
    Repository *repository;
    TrialOptions options;
    int format;
    const char *filter;
    bool is_verbose;
    Buf problems;
    VEC(Trial) trials;
} Testing;

static void add_file(Testing *testing, const char *path)
{
    Arena *arena = testing->cli->arena;
    const TestFile *file = test_file_read(arena, path, testing->flags.driver.setup.encoding,
                                          testing->options.updates, &testing->problems);
    for (uint32_t i = 0; file && i < file->cases.count; i++) {
        const TestCase *test = &file->cases.items[i];
        if (!testing->filter || strcasestr(str_copy(arena, test->name).data, testing->filter))
            vec_push(arena, &testing->trials, (Trial){file, .test = test});
    }
}

static void find_tests(Testing *testing)
{
    VEC_FOREACH (input, testing->flags.inputs) {
        DiskEntries files = {0};
        int error = disk_exists(input->path)
                        ? disk_list_files(testing->cli->arena, input->path, &files)
                        : ENOENT;
        if (error)
            complain(&testing->problems, input->path, 0, "%s", strerror(error));
        VEC_FOREACH (file, files)
            if (str_ends_with(str_from(file->path), STR(TEST_SUFFIX)))
                add_file(testing, file->path + (strncmp(file->path, "./", 2) == 0 ? 2 : 0));
    }
    if (!testing->trials.count && !testing->problems.length)
        buf_text(&testing->problems,
                 testing->filter ? "hqlc: no test's name has the text of --filter\n"
                                 : "hqlc: found no test; they are in files that end in " TEST_SUFFIX
                                   "\n");
}

/* A test sees the repository as its first script does, or else from its own folder. */
static DriverInput home_of(const Trial *trial)
{
    VEC_FOREACH (step, trial->test->steps)
        if ((*step)->kind == STEP_SCRIPT && (*step)->file)
            return (DriverInput){.path = (*step)->file};
    return (DriverInput){trial->file->path, STR("")};
}

static bool open_repository(Testing *testing)
{
    Arena *arena = testing->cli->arena;
    Repository *repository = testing->repository;
    script_options_for_repository(&testing->flags, &repository->options);
    DriverInputs *inputs = &repository->options.inputs;
    *inputs = (DriverInputs){0};
    VEC_FOREACH (input, testing->flags.inputs)
        if (disk_is_folder(input->path))
            vec_push(arena, inputs, *input);
    for (Trial *trial = testing->trials.items;
         trial < testing->trials.items + testing->trials.count; trial++) {
        vec_push(arena, inputs, home_of(trial));
        if (trial == testing->trials.items || trial->file != trial[-1].file)
            vec_push(arena, inputs, (DriverInput){trial->file->path, STR("")});
    }
    if (!repository_open(repository))
        return false;
    Map homes = {0};
    VEC_FOREACH (file, repository->files)
        map_put(arena, &homes, str_from((*file)->real ? (*file)->real : (*file)->path), *file);
    VEC_FOREACH (trial, testing->trials) {
        char real[PATH_MAX];
        trial->home = realpath(home_of(trial).path, real) ? map_get(&homes, str_from(real)) : NULL;
        trial->home = trial->home ? trial->home : map_get(&homes, str_from(trial->file->path));
    }
    return true;
}

static void run_trial(void *data, size_t index, unsigned worker)
{
    Testing *testing = data;
    if (!*testing->options.cancelled)
        trial_run(&testing->trials.items[index], testing->options,
                  &testing->repository->workers[worker].lasting);
}

static void correct_files(Testing *testing)
{
    const Trial *trials = testing->trials.items;
    for (uint32_t first = 0, end = 0; first < testing->trials.count; first = end) {
        while (end < testing->trials.count && trials[end].file == trials[first].file)
            end++;
        trials_correct(testing->cli->arena, trials + first, end - first,
                       testing->flags.driver.setup.encoding, &testing->problems);
    }
}

static unsigned write_text(const Testing *testing, Buf *out)
{
    unsigned failed = 0, updated = 0;
    VEC_FOREACH (trial, testing->trials) {
        failed += trial->failure.length > 0;
        updated += !trial->failure.length && trial->corrections.count;
        if (!trial->failure.length && !trial->corrections.count && !testing->is_verbose)
            continue;
        terminal_write(out,
                       str_format(out->arena, "%s %s:%u: %.*s",
                                  trial->failure.length      ? "FAILED"
                                  : trial->corrections.count ? "updated"
                                                             : "ok",
                                  trial->file->path, trial->test->line, STR_ARG(trial->test->name)),
                       false);
        buf_format(out, "\n%.*s%s", STR_ARG(trial->failure), trial->failure.length ? "\n" : "");
    }
    buf_format(out, "%u passed, %u failed", testing->trials.count - failed - updated, failed);
    buf_format(out, updated ? ", %u updated\n" : "\n", updated);
    return failed;
}

static int run_tests(Testing *testing)
{
    Arena *arena = testing->cli->arena;
    testing->options.cancelled = interrupt_catch();
    workers_run(testing->repository->worker_count, testing->trials.count, run_trial, testing);
    if (*testing->options.cancelled)
        return STATUS_SIGNAL + *testing->options.cancelled;
    correct_files(testing);
    Buf text = buf_new(arena), junit = buf_new(arena);
    unsigned failed = write_text(testing, &text);
    if (testing->format == AS_JUNIT)
        trials_write_junit(&junit, testing->trials.items, testing->trials.count);
    cli_write(NULL, buf_view(testing->format == AS_JUNIT ? &junit : &text),
              testing->format == AS_JUNIT ? buf_view(&text) : STR(""));
    return failed ? STATUS_FINDINGS : STATUS_CLEAN;
}

int command_test(Cli *cli)
{
    Testing testing = {cli,
                       .repository = repository_new(cli->arena, (RepositoryOptions){.keys = NULL}),
                       .problems = buf_new(cli->arena)};
    const Option options[] = {
        OPTION_CHOICE("format", "text|junit", &testing.format, "what to print (default: text)"),
        OPTION_TEXT("filter", "TEXT", &testing.filter, "run the tests whose names have this"),
        OPTION_FLAG("update", &testing.options.updates,
                    "write the rows that were found over those expected"),
        OPTION_FLAG("list-all", &testing.is_verbose, "also name the tests that pass"),
        OPTION_FLAG("allow-exec", &testing.options.allow_exec,
                    "let `!` and TRANSFORM start programs"),
        REPOSITORY_OPTIONS(&testing.repository->options),
        {0},
    };
    if (!script_options_read(cli, options, ".", &testing.flags))
        return cli->status;
    find_tests(&testing);
    int status = STATUS_MISUSE;
    if (!testing.problems.length)
        status = script_report_problems(testing.repository,
                                        open_repository(&testing) ? run_tests(&testing) : status);
    cli_write(NULL, STR(""), buf_view(&testing.problems));
    return testing.problems.length ? STATUS_MISUSE : status;
}
