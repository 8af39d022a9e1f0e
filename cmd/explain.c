/* hqlc explain: what Hive will read, shuffle and join. */
#include "backends/explain/page.h"
#include "backends/explain/picture.h"
#include "backends/explain/plan_record.h"
#include "backends/explain/reasons.h"
#include "backends/explain/statement.h"
#include "backends/report/finding.h"
#include "backends/session/record.h"
#include "backends/sql/emit.h"
#include "cmd/json_array.h"
#include "cmd/runner.h"

enum {
    FORMAT_TREE,
    FORMAT_HIVE,
    FORMAT_SQL,
    FORMAT_HTML,
    FORMAT_DOT,
    FORMAT_SVG,
    FORMAT_PNG,
    FORMAT_JSON,
    FORMAT_JSONL
};
enum { STAGE_LOGICAL, STAGE_OPTIMIZED, STAGE_PHYSICAL };

typedef struct Explain {
    Runner runner;
    int format, stage;
    bool traces;
    bool json_begun;
    unsigned pictures;
    _Atomic bool failed;
} Explain;

static PlanView view_of(const Explain *explain, Ctx *cx, const Outcome *outcome)
{
    if (explain->stage == STAGE_PHYSICAL)
        return view_of_physical(cx, outcome->optimized->physical);
    return view_of_statement(cx, explain->stage == STAGE_LOGICAL ? outcome->bound
                                                                 : outcome->optimized->statement);
}

static void write_record(const Explain *explain, Session *session, const Outcome *outcome)
{
    Ctx *cx = &session->cx;
    json_t *record = record_new(cx, outcome);
    record_add_plan(cx, record, outcome);
    if (explain->format == FORMAT_JSONL) {
        record_write(&session->out, record);
        return;
    }
    if (outcome->optimized) {
        PlanView view = view_of(explain, cx, outcome);
        record_add_view(cx, record, &view);
    }
    json_array_item(&session->out, record);
}

static void write_heading(const Explain *explain, Session *session, const Outcome *outcome)
{
    Location place = span_locate(&session->cx.sources, outcome->span);
    buf_text(&session->out, explain->runner.flags.color_out ? "\033[1m" : "");
    terminal_write(&session->out, str_from(place.path), false);
    buf_format(&session->out, ":%u%s\n", place.line,
               explain->runner.flags.color_out ? "\033[0m" : "");
}

static void write_graph(Explain *explain, Session *session, const Outcome *outcome)
{
    Ctx *cx = &session->cx;
    PlanView view = view_of(explain, cx, outcome);
    Graph graph = view_as_graph(cx, &view);
    const char *problem = "one picture holds one plan, and this is a second; explain it by itself, "
                          "or use --format dot";
    if (explain->format == FORMAT_DOT || !explain->pictures++)
        problem = graph_write(&session->out, &graph, (GraphFormat)(explain->format - FORMAT_DOT));
    if (problem) {
        diag_report(cx, DIAG_UNSUPPORTED, outcome->span, "%s", problem);
        explain->failed = true;
    }
}

static void write_section(Explain *explain, Session *session, const Outcome *outcome)
{
    Ctx *cx = &session->cx;
    if (!outcome->optimized && outcome->ok)
        return;
    if (!explain->pictures++)
        page_begin(&session->out);
    PlanView view = outcome->optimized ? view_of(explain, cx, outcome) : (PlanView){0};
    page_add(cx, &session->out, outcome->span, outcome->optimized ? &view : NULL,
             outcome->optimized ? ranked_advice(cx, outcome->bound, outcome->optimized)
                                : (Advices){0},
             explain->pictures);
}

static void write_plan(Explain *explain, Session *session, const Outcome *outcome)
{
    Ctx *cx = &session->cx;
    if (explain->format >= FORMAT_DOT) {
        if (outcome->optimized)
            write_graph(explain, session, outcome);
        return;
    }
    bool color = explain->runner.flags.color_out;
    write_heading(explain, session, outcome);
    if (explain->traces && outcome->optimized)
        write_trace(cx, &session->out, outcome->bound, outcome->optimized, color);
    if (outcome->explain || explain->format == FORMAT_HIVE) {
        explain_statement(cx, &session->out, outcome);
        return;
    }
    PlanView view = view_of(explain, cx, outcome);
    view_write_tree(cx, &session->out, &view, color);
    if (view.physical && !explain->runner.flags.silent)
        write_advice_lines(cx, &session->out, outcome->bound, outcome->optimized, color);
    buf_char(&session->out, '\n');
}

static void print_statement(void *data, Session *session, const Outcome *outcome)
{
    Explain *explain = data;
    if (explain->runner.executor.analyzes)
        runner_end_statement(&explain->runner, session);
    if (session->is_preparing && outcome->ok)
        return;
    if (explain->format >= FORMAT_JSON) {
        write_record(explain, session, outcome);
        return;
    }
    /* A plan that only strict mode refuses is still worth seeing. */
    if (explain->format == FORMAT_HTML)
        write_section(explain, session, outcome);
    else if (explain->format == FORMAT_SQL && !session->is_preparing)
        emit_statement(&session->cx, &session->out, outcome);
    else if (!session->is_preparing && (outcome->optimized || (outcome->ok && outcome->explain)))
        write_plan(explain, session, outcome);
    script_write_diagnostics(&explain->runner.flags, session);
}

static void write_json(void *data, Str out, Str err)
{
    json_array_write(&((Explain *)data)->json_begun, out, err);
}

static bool disable_rule(Cli *cli, const Option *option, const char *name)
{
    RuleId rule = rule_find(str_from(name));
    if (rule < RULE_COUNT && !rule_is_required(rule)) {
        *(uint64_t *)option->target |= (uint64_t)1 << rule;
        return true;
    }
    Buf names = buf_new(cli->arena);
    for (rule = 0; rule < RULE_COUNT; rule++)
        if (!rule_is_required(rule))
            buf_format(&names, "\n  %-22s %s", rule_name(rule), rule_summary(rule));
    return cli_misuse(cli, "`%s` is no rule that can be turned off; these are:%s", name,
                      buf_view(&names).data);
}

static void check_options(Cli *cli, const Explain *explain)
{
    const Runner *runner = &explain->runner;
    int format = explain->format;
    bool analyzes = runner->executor.analyzes;
    if ((format == FORMAT_HIVE || format == FORMAT_SQL || analyzes) &&
        explain->stage != STAGE_PHYSICAL)
        cli_misuse(cli, "--stage does not go with --analyze, nor with --format hive or sql");
    else if (format == FORMAT_PNG && runner->flags.out_is_terminal)
        cli_misuse(cli, "a PNG is not for a terminal; add `> plan.png`");
    else if (explain->traces && format > FORMAT_HIVE)
        cli_misuse(cli, "--trace goes with --format tree or hive");
    else if (analyzes && format > FORMAT_HIVE && format != FORMAT_JSON)
        cli_misuse(cli, "--analyze goes with --format tree, hive or json");
    else if (!analyzes && (runner->place.folder || runner->place.fs_root))
        cli_misuse(cli, "only --analyze reads data; add it");
}

static int explain_inputs(Cli *cli, Explain *explain)
{
    Runner *runner = &explain->runner;
    int format = explain->format;
    bool is_picture = format == FORMAT_HTML || format == FORMAT_SVG || format == FORMAT_PNG;
    if (format == FORMAT_JSON)
        runner->flags.driver.write = write_json;
    if (is_picture)
        runner->flags.driver.jobs = 1;
    runner->executor.results = RESULTS_IGNORED;
    int status = runner->executor.analyzes ? runner_run(cli, runner) : script_run(&runner->flags);
    if (format == FORMAT_JSON)
        json_array_end(explain->json_begun);
    if (format == FORMAT_HTML && explain->pictures)
        cli_write(NULL, STR(PAGE_END), STR(""));
    if (is_picture && !explain->pictures && status == STATUS_CLEAN)
        cli_misuse(cli, "there is no query to draw");
    return status != STATUS_CLEAN ? status : explain->failed ? STATUS_FINDINGS : cli->status;
}

int command_explain(Cli *cli)
{
    static Explain explain = {.stage = STAGE_PHYSICAL};
    Runner *runner = &explain.runner;
    OptimizerOptions optimizer = {0};
    bool best = false;
    const Option options[] = {
        OPTION_CHOICE("format", "tree|hive|sql|html|dot|svg|png|json|jsonl", &explain.format,
                      "what to print (default: tree)"),
        OPTION_CHOICE("stage", "logical|optimized|physical", &explain.stage,
                      "which plan (default: physical)"),
        OPTION_FLAG("best", &best, "show hqlc's best plan in place of Hive's"),
        OPTION_FLAG("trace", &explain.traces,
                    "show what each rewrite did, and the choices that lost"),
        {0, "disable-rule", "NAME", disable_rule, &optimizer.disabled_rules,
         "plan without this rewrite"},
        OPTION_FLAG("analyze", &runner->executor.analyzes,
                    "run the script, writes included, and show actual rows"),
        RUNNER_OPTIONS(runner),
        {0},
    };
    if (!script_options_read(cli, options, "-", &runner->flags))
        return cli->status;
    check_options(cli, &explain);
    if (cli->status)
        return cli->status;
    optimizer.traces = explain.traces;
    optimizer.profile = best || explain.format == FORMAT_SQL ? PROFILE_BEST : PROFILE_HIVE;
    runner->flags.driver.config = (SessionConfig){.mode = SESSION_COMPILE,
                                                  .stop_at_error = runner->executor.analyzes,
                                                  .optimizer = optimizer,
                                                  .plans_every_statement = true,
                                                  .listen = print_statement,
                                                  .data = &explain};
    return explain_inputs(cli, &explain);
}
