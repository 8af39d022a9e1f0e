/* hqlc explain: what Hive will read, shuffle and join. */
#include "backends/explain/page.h"
#include "backends/explain/picture.h"
#include "backends/explain/plan_record.h"
#include "backends/explain/statement.h"
#include "backends/report/finding.h"
#include "backends/session/record.h"
#include "cmd/script_options.h"

enum { FORMAT_TREE, FORMAT_HIVE, FORMAT_HTML, FORMAT_DOT, FORMAT_SVG, FORMAT_PNG, FORMAT_JSON, FORMAT_JSONL };
enum { STAGE_LOGICAL, STAGE_OPTIMIZED, STAGE_PHYSICAL };

typedef struct Explain {
    ScriptFlags flags;
    int format, stage;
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
    buf_text(&session->out, explain->flags.color_out ? "\033[1m" : "");
    terminal_write(&session->out, str_from(place.path), false);
    buf_format(&session->out, ":%u%s\n", place.line, explain->flags.color_out ? "\033[0m" : "");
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
    page_add(cx, &session->out, outcome->span, outcome->optimized ? &view : NULL, explain->pictures);
}

static void write_plan(Explain *explain, Session *session, const Outcome *outcome)
{
    Ctx *cx = &session->cx;
    if (explain->format >= FORMAT_DOT) {
        if (outcome->optimized)
            write_graph(explain, session, outcome);
        return;
    }
    write_heading(explain, session, outcome);
    if (outcome->explain || explain->format == FORMAT_HIVE) {
        explain_statement(cx, &session->out, outcome);
        return;
    }
    PlanView view = view_of(explain, cx, outcome);
    view_write_tree(cx, &session->out, &view, explain->flags.color_out);
    buf_char(&session->out, '\n');
}

static void print_statement(void *data, Session *session, const Outcome *outcome)
{
    Explain *explain = data;
    if (session->is_preparing && outcome->ok)
        return;
    if (explain->format >= FORMAT_JSON) {
        write_record(explain, session, outcome);
        return;
    }
    /* A plan that only strict mode refuses is still worth seeing. */
    if (explain->format == FORMAT_HTML)
        write_section(explain, session, outcome);
    else if (!session->is_preparing && (outcome->optimized || (outcome->ok && outcome->explain)))
        write_plan(explain, session, outcome);
    script_write_diagnostics(&explain->flags, session);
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

int command_explain(Cli *cli)
{
    Explain explain = {.stage = STAGE_PHYSICAL};
    OptimizerOptions optimizer = {0};
    const Option options[] = {
        OPTION_CHOICE("format", "tree|hive|html|dot|svg|png|json|jsonl", &explain.format,
                      "what to print (default: tree)"),
        OPTION_CHOICE("stage", "logical|optimized|physical", &explain.stage,
                      "which plan (default: physical)"),
        {0, "disable-rule", "NAME", disable_rule, &optimizer.disabled_rules,
         "plan without this rewrite"},
        {0},
    };
    if (!script_options_read(cli, options, "-", &explain.flags))
        return cli->status;
    bool is_picture = explain.format == FORMAT_HTML || explain.format == FORMAT_SVG || explain.format == FORMAT_PNG;
    if (explain.format == FORMAT_HIVE && explain.stage != STAGE_PHYSICAL)
        cli_misuse(cli, "--format hive shows the physical plan only");
    if (explain.format == FORMAT_PNG && explain.flags.out_is_terminal)
        cli_misuse(cli, "a PNG is not for a terminal; add `> plan.png`");
    if (cli->status)
        return cli->status;

    Driver *driver = &explain.flags.driver;
    driver->config = (SessionConfig){.mode = SESSION_COMPILE,
                                     .optimizer = optimizer,
                                     .listen = print_statement,
                                     .data = &explain};
    if (explain.format == FORMAT_JSON)
        driver->write = write_json;
    if (is_picture)
        driver->jobs = 1;
    int status = script_run(&explain.flags);
    if (explain.format == FORMAT_JSON)
        json_array_end(explain.json_begun);
    if (explain.format == FORMAT_HTML && explain.pictures)
        cli_write(NULL, STR(PAGE_END), STR(""));
    if (is_picture && !explain.pictures && status == STATUS_CLEAN)
        cli_misuse(cli, "there is no query to draw");
    return status != STATUS_CLEAN ? status : explain.failed ? STATUS_FINDINGS : cli->status;
}
