/* hqlc diff: what a change does to the plans. */
#include <math.h>
#include <stdlib.h>

#include "backends/diff/diff.h"
#include "backends/lint/lint.h"
#include "cmd/script_options.h"

enum { AS_TEXT, AS_MARKDOWN };

static bool set_percent(Cli *cli, const Option *option, const char *text)
{
    char *end;
    double percent = *(double *)option->target = strtod(text, &end);
    return (end > text && percent >= 0 && strcmp(end, *end ? "%" : "") == 0) ||
           cli_misuse(cli, "--%s takes a percentage such as 20, not `%s`", option->name, text);
}

int command_diff(Cli *cli)
{
    ScriptFlags flags = {0};
    int format = AS_TEXT;
    const char *base = NULL;
    double most_increase = INFINITY;
    Repository *after = repository_new(cli->arena, (RepositoryOptions){.keys = &LINT_KEYS});
    const Option options[] = {
        OPTION_TEXT("base", "REV", &base, "compare with this git revision, not OLD with NEW"),
        OPTION_CHOICE("format", "text|markdown", &format, "what to print (default: text)"),
        {0, "max-cost-increase", "PERCENT", set_percent, &most_increase,
         "fail if a statement's cost rises by more"},
        REPOSITORY_OPTIONS(&after->options),
        {0},
    };
    if (!script_options_read(cli, options, ".", &flags))
        return cli->status;
    if (!base && flags.inputs.count != 2) {
        cli_misuse(cli, "expected OLD and NEW, which are two files or two folders, or --base REV");
        return cli->status;
    }
    script_options_for_repository(&flags, &after->options);
    Repository *before = repository_new(cli->arena, after->options);
    before->options.at_revision = base;
    if (!base) {
        before->options.inputs.count = after->options.inputs.count = 1;
        after->options.inputs.items++;
    }

    int status = STATUS_MISUSE;
    if (repository_open(after) && repository_open(before)) {
        if (!base && before->names_files != after->names_files) {
            cli_misuse(cli, "cannot compare a file with a folder");
        } else {
            PlanDiff diff = diff_plans(before, after, most_increase);
            Buf out = buf_new(cli->arena);
            if (format == AS_MARKDOWN)
                diff_write_markdown(&out, &diff);
            else
                diff_write_text(&out, &diff, flags.color_out);
            cli_write(NULL, buf_view(&out), STR(""));
            status = diff.failures ? STATUS_FINDINGS : STATUS_CLEAN;
        }
    }
    return script_report_problems(before, script_report_problems(after, status));
}
