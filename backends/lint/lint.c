/* Checks each file on its own thread, then lets the rules that span files see what all of them
 * showed. */
#include <stdlib.h>

#include "ast/base/limits.h"
#include "backends/lint/fix.h"
#include "backends/lint/parts.h"
#include "grammar/dialect.h"

typedef struct Run {
    Repository *repository;
    const LintRequest *request;
    LintedFile *files;
} Run;

LintFinding finding_like(const Finding *other, LintRuleId rule, const char *message,
                         const char *hint)
{
    Finding finding = {NULL,         LINT_RULES[rule]->severity, 0, message, hint,
                       other->place, other->column_offset};
    return (LintFinding){.finding = finding, .rule = rule};
}

void add_finding(LintedFile *file, LintFinding finding, Arena *arena)
{
    const LintPolicy *policy = file->policy;
    if (!policy->is_on[finding.rule] || is_ignored(file, &finding))
        return;
    Finding *shown = &finding.finding;
    shown->rule = LINT_RULES[finding.rule]->name;
    shown->severity =
        policy->has_severity[finding.rule] ? policy->severity[finding.rule] : shown->severity;
    shown->message = str_copy(arena, str_from(shown->message)).data;
    shown->hint = str_copy(arena, str_from(shown->hint)).data;
    finding.fix_text = str_copy(arena, str_from(finding.fix_text)).data;
    finding.file = file->file;
    vec_push(arena, &file->findings, finding);
}

void lint_report_fact(LintSurvey *survey, const LintFact *fact, const char *message,
                      const char *hint)
{
    LintRuleId rule = lint_rule_find(str_from(survey->rule->name));
    add_finding(fact->file, finding_like(&fact->at, rule, message, hint), survey->arena);
}

static int compare_findings(const void *a, const void *b)
{
    const LintFinding *x = a, *y = b;
    uint32_t first = x->finding.place.span.start, second = y->finding.place.span.start;
    if (first != second)
        return first < second ? -1 : 1;
    return x->rule != y->rule ? (int)x->rule - (int)y->rule
                              : strcmp(x->finding.message, y->finding.message);
}

/* One text may be compiled more than once; and a note need be made only once a file. */
static void sort_and_merge(LintFindings *findings, Arena *arena)
{
    if (!findings->count)
        return;
    qsort(findings->items, findings->count, sizeof(LintFinding), compare_findings);
    Map notes = {0};
    uint32_t kept = 0;
    VEC_FOREACH (finding, *findings) {
        Str message = str_from(finding->finding.message);
        bool is_about_name =
            finding->finding.severity == SEVERITY_NOTE && strchr(message.data, '`');
        if ((kept && compare_findings(finding, &findings->items[kept - 1]) == 0) ||
            (is_about_name && map_get(&notes, message)))
            continue;
        if (is_about_name)
            map_put(arena, &notes, message, finding);
        findings->items[kept++] = *finding;
    }
    findings->count = kept;
}

static Verdicts judge(const Run *run, LintedFile *file, Arena *arena)
{
    HiveVersions stated = file->file->setup->stated_version;
    if (run->request->upgrade_from)
        return judge_upgrade(file, run->request->upgrade_from, run->request->upgrade_to, arena);
    return stated ? judge_statements(file, stated, false, arena)
                  : judge_on_any_version(file, arena);
}

/* Too many syntax errors to be mistakes. */
static bool is_no_sql(Verdicts verdicts)
{
    uint32_t strange = 0;
    VEC_FOREACH (verdict, verdicts)
        strange += !verdict->is_parsed;
    return verdicts.count >= 5 && strange * 4 > verdicts.count * 3;
}

static bool note_other_dialect(LintedFile *file, Verdicts verdicts, RepoWorker *worker)
{
    bool is_silent = true;
    VEC_FOREACH (verdict, verdicts)
        is_silent &=
            !verdict->findings.count && !verdict->facts.count && !verdict->undefined_tables.count;
    RepoFile *source = file->file;
    const char *dialect = is_silent ? NULL : repository_dialect(source, &worker->scratch);
    if (!dialect && !(source->kind == FILE_SQL && repository_may_be_foreign(source) &&
                      is_no_sql(verdicts) && !dialect_shows_hive(&worker->scratch, source->text)))
        return false;
    Sources sources = {.arena = &worker->scratch};
    Span start = {source_add_file(&sources, source->path, source->text), 0, 0};
    Str message =
        dialect ? str_format(&worker->scratch, "not checked: this looks like SQL for %s", dialect)
                : STR("not checked: hardly any of this file is HiveQL");
    add_finding(
        file,
        finding_like(&(Finding){.place = span_locate(&sources, start)}, LINT_ID_other_dialect,
                     message.data,
                     "if it is for Hive, name it .hql or set `dialect = hive` in " CONFIG_NAME),
        &worker->lasting);
    return true;
}

static void keep_verdicts(LintedFile *file, Verdicts verdicts, Arena *arena)
{
    file->statements = verdicts.count;
    VEC_FOREACH (verdict, verdicts) {
        VEC_FOREACH (name, verdict->undefined_tables)
            vec_push(arena, &file->undefined_tables, str_copy(arena, *name));
        VEC_FOREACH (item, verdict->facts) {
            RuleFact kept = *item;
            kept.fact.subject = str_copy(arena, kept.fact.subject);
            kept.fact.value = str_copy(arena, kept.fact.value);
            vec_push(arena, &file->facts, kept);
        }
    }
}

static void check_file(void *data, RepoFile *source, size_t index, RepoWorker *worker)
{
    const Run *run = data;
    LintedFile *file = &run->files[index];
    *file = (LintedFile){.file = source, .original = source->text, .policy = source->setup->client};
    if (!source->is_selected || !source->text.data)
        return;
    file->is_checked = true;
    /* A fix of a syntax error can uncover the next. */
    for (int round = 0;; round++) {
        arena_reset(&worker->scratch);
        Verdicts verdicts = judge(run, file, &worker->scratch);
        file->findings.count = 0;
        if (round == 0 && note_other_dialect(file, verdicts, worker))
            return;
        read_ignore_comments(file, verdicts, &worker->lasting);
        VEC_FOREACH (verdict, verdicts)
            VEC_FOREACH (finding, verdict->findings)
                add_finding(file, *finding, &worker->lasting);
        sort_and_merge(&file->findings, &worker->scratch);
        if (!run->request->fixes || round == LIMIT_FIX_ROUNDS ||
            !fix_text(file, &worker->lasting)) {
            keep_verdicts(file, verdicts, &worker->lasting);
            return;
        }
    }
}

static void check_together(const Run *run)
{
    Repository *repository = run->repository;
    LintFacts facts[LINT_RULE_COUNT] = {0};
    for (uint32_t i = 0; i < repository->files.count; i++)
        VEC_FOREACH (item, run->files[i].facts)
            vec_push(repository->arena, &facts[item->rule], &item->fact);
    for (LintRuleId id = 0; id < LINT_RULE_COUNT; id++)
        if (facts[id].count)
            LINT_RULES[id]->check_repository(
                &(LintSurvey){repository->arena, facts[id], LINT_RULES[id]});
}

LintResult lint_repository(Repository *repository, const LintRequest *request)
{
    Arena *arena = repository->arena;
    Run run = {repository, request, ARENA_ARRAY(arena, LintedFile, repository->files.count)};
    VEC_FOREACH (setup, repository->setups)
        (*setup)->client = (void *)policy_new(arena, (*setup)->entries, request);
    repository_each(repository, check_file, &run);
    check_together(&run);

    LintResult result = {0};
    for (LintedFile *file = run.files; file < run.files + repository->files.count; file++) {
        if (!file->is_checked || (repository->options.changed_since && !file->file->is_affected))
            continue;
        report_unused_ignores(file, arena);
        sort_and_merge(&file->findings, arena);
        vec_push(arena, &result.files, file);
        VEC_FOREACH (finding, file->findings)
            vec_push(arena, &result.findings, *finding);
    }
    return result;
}
