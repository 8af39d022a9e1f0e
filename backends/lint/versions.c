/* With no version stated, a file that the newest Hive refuses is compiled on the older ones too.
 * Each statement then gets the verdict of the newest version that takes it, and a note. */
#include "backends/lint/parts.h"

enum { VERSION_COUNT = __builtin_popcount(HIVE_ALL) };

typedef struct Pass {
    HiveVersions version;
    Verdicts verdicts;
    bool is_blind; /* it refused a definition that another version took, so it knows less from there
                      on */
} Pass;

/* Strict mode's findings are not among these: they stand on any version that has the check. */
static const LintFinding *refusal_in(const Verdict *verdict)
{
    VEC_FOREACH (finding, verdict->findings)
        if (finding->rule == LINT_ID_syntax_error || finding->rule == LINT_ID_compile_error ||
            finding->rule == LINT_ID_invalid_setting)
            return finding;
    return NULL;
}

static const char *list_versions(Arena *arena, HiveVersions versions)
{
    Buf out = buf_new(arena);
    for (; versions; versions &= versions - 1)
        buf_format(&out, "%s%d",
                   !out.length                 ? "Hive "
                   : versions & (versions - 1) ? ", "
                                               : " and ",
                   hive_version_number(versions));
    return buf_view(&out).data;
}

static int merit(const Pass *pass, uint32_t index)
{
    const Verdict *verdict = &pass->verdicts.items[index];
    return 4 * verdict->is_parsed + 2 * !pass->is_blind + !refusal_in(verdict);
}

static void add_note(Verdict *verdict, const LintFinding *refusal, HiveVersions refusing,
                     Arena *arena)
{
    Str message = str_format(arena, "refused by %s, but not by every version: %s",
                             list_versions(arena, refusing), refusal->finding.message);
    vec_push(arena, &verdict->findings,
             finding_like(&refusal->finding, LINT_ID_version_dependent, message.data,
                          "state the cluster's version with `hive-version` in " CONFIG_NAME));
}

static Verdict settle(Pass *passes, uint32_t index, Arena *arena)
{
    const Pass *best = passes;
    HiveVersions refusing = 0;
    bool is_retired = true; /* a setting of a version older than those that hqlc follows */
    for (const Pass *pass = passes; pass < passes + VERSION_COUNT; pass++) {
        best = merit(pass, index) > merit(best, index) ? pass : best;
        const LintFinding *refusal = refusal_in(&pass->verdicts.items[index]);
        refusing |= refusal ? pass->version : 0;
        is_retired &= refusal && refusal->code == DIAG_SETTING_OF_OTHER_VERSION;
    }
    Verdict verdict = best->verdicts.items[index];
    const LintFinding *newest = refusal_in(&passes->verdicts.items[index]);
    if (is_retired)
        verdict.findings = (LintFindings){0};
    else if (refusal_in(&verdict))
        return verdict;
    for (Pass *pass = passes; pass < passes + VERSION_COUNT; pass++)
        pass->is_blind |= verdict.defines && (pass->version & refusing);
    if (newest)
        add_note(&verdict, newest, refusing, arena);
    return verdict;
}

Verdicts judge_on_any_version(LintedFile *file, Arena *arena)
{
    Pass passes[VERSION_COUNT] = {
        {HIVE_DEFAULT, judge_statements(file, HIVE_DEFAULT, false, arena), false}};
    Verdicts newest = passes[0].verdicts, settled = {0};
    bool is_refused = false;
    VEC_FOREACH (verdict, newest)
        is_refused |= refusal_in(verdict) != NULL;
    for (int i = 1; i < VERSION_COUNT; i++) {
        passes[i].version = passes[i - 1].version >> 1;
        if (is_refused)
            passes[i].verdicts = judge_statements(file, passes[i].version, false, arena);
        if (passes[i].verdicts.count != newest.count)
            return newest;
    }
    for (uint32_t i = 0; i < newest.count; i++)
        vec_push(arena, &settled, settle(passes, i, arena));
    return settled;
}
