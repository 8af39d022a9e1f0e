/* Comments that silence findings:
 *
 *   -- hqlc: ignore[rule, rule]    in a statement, at the end of its last line, or above it
 *   -- hqlc: ignore-file[rule]     anywhere
 *
 * In a host file the comment may be the host's, after #. */
#include <stdlib.h>

#include "ast/base/bisect.h"
#include "backends/lint/parts.h"

#define MARK "hqlc:"

bool has_ignore_comments(Str text)
{
    return memmem(text.data, text.length, MARK, sizeof MARK - 1);
}

static Str skip_spaces(Str text)
{
    while (text.length && (text.data[0] == ' ' || text.data[0] == '\t'))
        text = str_slice(text, 1, text.length);
    return text;
}

/* The statements that have the line, or if it is between statements, the next one. */
static void find_scope(IgnoreComment *comment, uint32_t line, Verdicts verdicts,
                       const uint32_t *owners)
{
    comment->first_line = comment->last_line = line;
    if (!owners[line])
        return;
    const Verdict *owner = &verdicts.items[owners[line] - 1];
    comment->first_line = owner->first_line;
    comment->last_line = owner->last_line;
}

/* For each line, the index plus one of the first statement that has it, or else of the next. */
static uint32_t *find_owners(Verdicts verdicts, uint32_t line_count, Arena *arena)
{
    uint32_t *owners = ARENA_ARRAY(arena, uint32_t, line_count + 2);
    for (uint32_t i = verdicts.count; i-- > 0;)
        for (uint32_t line = verdicts.items[i].first_line;
             line <= verdicts.items[i].last_line && line <= line_count; line++)
            owners[line] = i + 1;
    for (uint32_t line = line_count; line > 0; line--)
        owners[line] = owners[line] ? owners[line] : owners[line + 1];
    return owners;
}

/* By scope, with those for the whole file last. */
static int compare_scopes(const void *a, const void *b)
{
    const IgnoreComment *x = a, *y = b;
    return (x->last_line > y->last_line) - (x->last_line < y->last_line);
}

void read_ignore_comments(LintedFile *file, Verdicts verdicts, Arena *arena)
{
    Str text = file->file->text;
    file->ignores.count = 0;
    if (!has_ignore_comments(text))
        return;
    Sources sources = {.arena = arena};
    SourceId source = source_add_file(&sources, file->file->path, text);
    uint32_t *owners = find_owners(
        verdicts, span_locate(&sources, (Span){source, 0, text.length}).end_line, arena);
    for (const char *at = text.data, *end = at + text.length;
         (at = memmem(at, (size_t)(end - at), MARK, sizeof MARK - 1)); at++) {
        const char *opener = at;
        while (opener > text.data && (opener[-1] == ' ' || opener[-1] == '\t'))
            opener--;
        Str before = {text.data, (size_t)(opener - text.data)},
            rest = skip_spaces((Str){at + sizeof MARK - 1, (size_t)(end - at) - sizeof MARK + 1});
        if (!(str_ends_with(before, STR("--")) || str_ends_with(before, STR("#")) ||
              str_ends_with(before, STR("/*"))) ||
            !str_take_prefix(&rest, STR("ignore")))
            continue;
        bool is_for_file = str_take_prefix(&rest, STR("-file"));
        rest = skip_spaces(rest);
        rest.length = str_take_prefix(&rest, STR("[")) ? strcspn(rest.data, "]\r\n") : 0;
        Span span = {source, (uint32_t)(at - text.data),
                     (uint32_t)(rest.data + rest.length - text.data) +
                         (rest.data[rest.length] == ']')};
        IgnoreComment comment = {.last_line = UINT32_MAX, .at.place = span_locate(&sources, span)};
        comment.at.column_offset = (size_t)(at - comment.at.place.line_text.data);
        if (!is_for_file)
            find_scope(&comment, comment.at.place.line, verdicts, owners);

        StrVec names = config_list(arena, rest);
        for (uint32_t i = 0; i < names.count + !names.count; i++) {
            comment.name = names.count ? names.items[i] : STR("");
            comment.rule = lint_rule_find(comment.name);
            vec_push(arena, &file->ignores, comment);
        }
    }
    if (file->ignores.count)
        qsort(file->ignores.items, file->ignores.count, sizeof(IgnoreComment), compare_scopes);
}

/* Among the comments whose scope ends at `from` or later. */
static bool silence(LintedFile *file, const LintFinding *finding, uint32_t from)
{
    size_t low = BISECT(i, 0, file->ignores.count, file->ignores.items[i].last_line < from);
    bool found = false;
    for (; low < file->ignores.count &&
           file->ignores.items[low].first_line <= finding->finding.place.line;
         low++) {
        IgnoreComment *comment = &file->ignores.items[low];
        comment->is_used |= comment->rule == finding->rule;
        found |= comment->rule == finding->rule;
    }
    return found;
}

bool is_ignored(LintedFile *file, const LintFinding *finding)
{
    bool by_statement = silence(file, finding, finding->finding.place.line);
    return silence(file, finding, UINT32_MAX) || by_statement;
}

void report_unused_ignores(LintedFile *file, Arena *arena)
{
    for (uint32_t i = 0; i < file->ignores.count; i++) {
        const IgnoreComment *comment = &file->ignores.items[i];
        const char *message = NULL, *hint = NULL;
        if (!comment->name.length) {
            message = "this comment names no rule";
            hint = "write hqlc: ignore[rule]";
        } else if (comment->rule == LINT_RULE_COUNT) {
            message = lint_rule_unknown(arena, comment->name);
        } else if (!comment->is_used && file->policy->is_on[comment->rule] &&
                   comment->rule != LINT_ID_unused_ignore &&
                   !LINT_RULES[comment->rule]->check_repository &&
                   !is_upgrade_rule(comment->rule)) {
            message = str_format(arena, "there is no `%s` here to ignore", comment->name.data).data;
            hint = "remove the comment";
        }
        if (message)
            add_finding(file, finding_like(&comment->at, LINT_ID_unused_ignore, message, hint),
                        arena);
    }
}
