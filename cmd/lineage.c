/* hqlc lineage: where a table or a column comes from, and who reads it. */
#include "backends/lineage/output.h"
#include "backends/lint/lint.h"
#include "cmd/script_options.h"

enum { AS_TEXT, AS_JSON, AS_OPENLINEAGE, AS_DOT, AS_SVG, AS_PNG };
enum { LEVEL_TABLE, LEVEL_COLUMN, LEVEL_UNSTATED };

typedef struct LineageFlags {
    ScriptFlags script;
    int format, level;
    const char *upstream, *downstream, *name_space;
} LineageFlags;

static bool write_lineage(Cli *cli, Buf *out, Lineage *lineage, const LineageFlags *flags)
{
    if (flags->format == AS_TEXT && lineage->focus_tree.length) {
        buf_str(out, buf_view(&lineage->focus_tree));
    } else if (flags->format == AS_TEXT) {
        lineage_write_text(out, lineage);
    } else if (flags->format == AS_JSON) {
        lineage_write_json(out, lineage);
    } else if (flags->format == AS_OPENLINEAGE) {
        lineage_write_openlineage(out, lineage, flags->name_space);
    } else {
        Graph graph = lineage_as_graph(lineage);
        const char *problem = graph_write(out, &graph, (GraphFormat)(flags->format - AS_DOT));
        return !problem || cli_misuse(cli, "%s", problem);
    }
    return true;
}

static bool focus_on(Cli *cli, Lineage *lineage, const char *name, LineageDirection direction)
{
    ColumnPath start;
    const char *problem = name ? lineage_find(lineage, name, &start) : NULL;
    if (name && !problem)
        lineage_focus(lineage, start, direction);
    return !problem || cli_misuse(cli, "%s", problem);
}

static int trace(Cli *cli, Repository *repository, const LineageFlags *flags)
{
    Str focus = str_format(cli->arena, "%s %s", flags->upstream ? flags->upstream : "",
                           flags->downstream ? flags->downstream : "");
    Lineage lineage = lineage_gather(repository, focus.data, flags->script.color_err);
    cli_write(NULL, STR(""), buf_view(&lineage.errors));
    if (!flags->upstream && !flags->downstream)
        lineage_show_all(&lineage, flags->level == LEVEL_UNSTATED ? flags->format < AS_DOT
                                                                  : flags->level == LEVEL_COLUMN);
    Buf out = buf_new(cli->arena);
    if (!focus_on(cli, &lineage, flags->upstream, LINEAGE_UPSTREAM) ||
        !focus_on(cli, &lineage, flags->downstream, LINEAGE_DOWNSTREAM) ||
        !write_lineage(cli, &out, &lineage, flags))
        return cli->status;
    cli_write(NULL, buf_view(&out), STR(""));
    return lineage.errors.length ? STATUS_FINDINGS : STATUS_CLEAN;
}

int command_lineage(Cli *cli)
{
    LineageFlags flags = {.level = LEVEL_UNSTATED, .name_space = "hive"};
    Repository *repository = repository_new(cli->arena, (RepositoryOptions){.keys = &LINT_KEYS});
    const Option options[] = {
        OPTION_CHOICE("format", "text|json|openlineage|dot|svg|png", &flags.format,
                      "what to print (default: text)"),
        OPTION_TEXT("upstream", "NAME", &flags.upstream, "only what feeds this table or column"),
        OPTION_TEXT("downstream", "NAME", &flags.downstream,
                    "only what depends on this table or column"),
        OPTION_CHOICE("level", "table|column", &flags.level,
                      "how fine (default: column; table in pictures)"),
        OPTION_TEXT("namespace", "NAME", &flags.name_space,
                    "of OpenLineage's jobs and data sets (default: hive)"),
        REPOSITORY_OPTIONS(&repository->options),
        {0},
    };
    if (!script_options_read(cli, options, ".", &flags.script))
        return cli->status;
    if (flags.format == AS_PNG && flags.script.out_is_terminal) {
        cli_misuse(cli, "a PNG is not for a terminal; add `> lineage.png`");
        return cli->status;
    }
    script_options_for_repository(&flags.script, &repository->options);
    return script_report_problems(
        repository, repository_open(repository) ? trace(cli, repository, &flags) : STATUS_MISUSE);
}
