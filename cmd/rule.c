/* hqlc rule: the manual of the lint rules. */
#include "backends/lint/rules.h"
#include "cmd/options.h"

int command_rule(Cli *cli)
{
    bool all = false;
    const Option options[] = {OPTION_FLAG("all", &all, "explain every rule"), {0}};
    if (!options_read(cli, "[RULE...]", options, NULL))
        return cli->status;
    Buf out = buf_new(cli->arena);
    VEC_FOREACH (name, cli->operands) {
        LintRuleId id = lint_rule_find(*name);
        if (id == LINT_RULE_COUNT) {
            cli_misuse(cli, "%s", lint_rule_unknown(cli->arena, *name));
            return cli->status;
        }
        buf_text(&out, out.length ? "\n" : "");
        lint_rule_describe(&out, LINT_RULES[id]);
    }
    if (!out.length)
        (all ? lint_rules_manual : lint_rules_list)(&out);
    cli_write(NULL, buf_view(&out), STR(""));
    return STATUS_CLEAN;
}
