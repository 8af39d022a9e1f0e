/* A diff for a terminal, and for a pull request. */
#include <ctype.h>

#include "backends/diff/diff.h"
#include "backends/report/safe_text.h"

static Str heading_of(Arena *arena, const PlanChange *change)
{
    const PlanSummary *summary = change->after ? change->after : change->before;
    const PlanSummary *named =
        change->before && str_equal(summary->title, STR("statement")) ? change->before : summary;
    return str_format(arena, "%s:%u: %s", summary->file->path, summary->line, named->title.data);
}

static Str verdict_of(Arena *arena, const PlanChange *change)
{
    if (!change->before || !change->after)
        return str_from(change->after ? "new" : "removed");
    if (change->after->is_refused != change->before->is_refused)
        return str_from(change->after->is_refused ? "no longer compiles" : "compiles now");
    double increase = change->cost_increase;
    if (increase > -0.5 && increase < 0.5 && !change->fails)
        return STR("same cost");
    return str_format(arena, increase >= 900 ? "cost x%.0f%s" : "cost %+.0f%%%s",
                      increase >= 900 ? increase / 100 + 1 : increase,
                      change->fails ? ", over the limit" : "");
}

static void write_totals(Buf *out, const PlanDiff *diff)
{
    bool is_assumed = false;
    VEC_FOREACH (change, diff->changes)
        is_assumed |= change->after && change->after->is_assumed;
    buf_format(out, "%u %s changed, %u did not.\n", diff->changes.count,
               diff->changes.count == 1 ? "plan" : "plans", diff->unchanged);
    if (is_assumed)
        buf_text(out,
                 "Some tables have no statistics, so their sizes and the costs are assumed.\n");
}

static void write_line(Buf *out, const char *ink, char mark, Str subject, Str value)
{
    if (!value.data)
        return;
    buf_format(out, "%s  %c ", ink ? ink : "", mark);
    terminal_write(out, str_format(out->arena, "%s: %s", subject.data, value.data), false);
    buf_text(out, ink ? "\033[0m\n" : "\n");
}

void diff_write_text(Buf *out, const PlanDiff *diff, bool color)
{
    VEC_FOREACH (change, diff->changes) {
        buf_text(out, color ? "\033[1m" : "");
        terminal_write(out, heading_of(out->arena, change), false);
        buf_format(out, "%s (%s)\n", color ? "\033[0m" : "", verdict_of(out->arena, change).data);
        VEC_FOREACH (fact, change->facts) {
            write_line(out, color ? "\033[31m" : NULL, '-', fact->subject, fact->before);
            write_line(out, color ? "\033[32m" : NULL, '+', fact->subject, fact->after);
        }
        buf_char(out, '\n');
    }
    write_totals(out, diff);
}

/* In a code element nothing becomes a link or a mention, and as an entity no character is markup.
 */
static void write_code(Buf *out, const char *before, Str text)
{
    buf_text(out, before);
    if (!text.data)
        return;
    Buf visible = buf_new(out->arena);
    terminal_write(&visible, text, false);
    buf_text(out, "<code>");
    for (size_t i = 0; i < visible.length; i++) {
        unsigned char c = visible.data[i];
        bool is_in_word = c == '_' && i > 0 && i + 1 < visible.length &&
                          isalnum((unsigned char)visible.data[i - 1]) &&
                          isalnum((unsigned char)visible.data[i + 1]);
        buf_format(out, ispunct(c) && !strchr(".,=()'/-", c) && !is_in_word ? "&#%d;" : "%c", c);
    }
    buf_text(out, "</code>");
}

void diff_write_markdown(Buf *out, const PlanDiff *diff)
{
    buf_text(out, "## Changes to Hive's plans\n\n");
    write_totals(out, diff);
    VEC_FOREACH (change, diff->changes) {
        write_code(out, "\n### ", heading_of(out->arena, change));
        buf_format(out, change->fails ? " (**%s**)\n" : " (%s)\n",
                   verdict_of(out->arena, change).data);
        buf_text(out, change->facts.count ? "\n| | Before | After |\n|---|---|---|\n" : "");
        VEC_FOREACH (fact, change->facts) {
            write_code(out, "| ", fact->subject);
            write_code(out, " | ", fact->before);
            write_code(out, " | ", fact->after);
            buf_text(out, " |\n");
        }
    }
}
