/* Each format, with the escaping that its specification asks for. */
#include "backends/lint/output.h"

#include <ctype.h>

#include "ast/base/json.h"
#include "ast/base/utf8.h"
#include "backends/lint/baseline.h"

static const char *full_message(Arena *arena, const Finding *finding)
{
    Buf text = buf_new(arena);
    buf_text(&text, finding->message);
    if (finding->hive_code)
        buf_format(&text, " (Hive error %d)", finding->hive_code);
    if (finding->hint)
        buf_format(&text, "; %s", finding->hint);
    return buf_view(&text).data;
}

/* Not yet a JSON value, which would be lost if memory ran out for the next argument. */
static const char *text_of(Arena *arena, const char *text)
{
    return text ? utf8_repair(arena, str_from(text)).data : NULL;
}

static json_t *plain_record(Arena *arena, const LintFinding *item)
{
    const Finding *finding = &item->finding;
    const Location *place = &finding->place;
    json_t *record = json_pack(
        "{ss ss ss? sI sI sI sI ss ss*}", "rule", finding->rule, "severity",
        severity_name(finding->severity), "file", text_of(arena, place->path), "line",
        (json_int_t)place->line, "column", (json_int_t)place->column, "end_line",
        (json_int_t)place->end_line, "end_column", (json_int_t)place->end_column, "message",
        text_of(arena, finding->message), "hint", text_of(arena, finding->hint));
    if (finding->hive_code)
        json_object_set_new(record, "hive_code", json_integer(finding->hive_code));
    if (item->fix_text)
        json_object_set_new(record, "fixable", json_true());
    return record;
}

/* These systems want no two findings to share one. */
static Str unique_fingerprint(Arena *arena, Map *seen, const LintFinding *finding)
{
    Str print = finding_fingerprint(arena, finding);
    return str_format(arena, "%s:%u", print.data, ++*MAP_ENSURE(arena, seen, print, unsigned));
}

static json_t *gitlab_record(Arena *arena, const LintFinding *item, Map *seen)
{
    static const char *const SEVERITIES[] = {"info", "minor", "major"};
    const Finding *finding = &item->finding;
    return json_pack("{ss ss ss ss s{ss s{sI sI}}}", "description",
                     text_of(arena, full_message(arena, finding)), "check_name", finding->rule,
                     "fingerprint", unique_fingerprint(arena, seen, item).data, "severity",
                     SEVERITIES[finding->severity], "location", "path",
                     text_of(arena, item->file->relative), "lines", "begin",
                     (json_int_t)finding->place.line, "end", (json_int_t)finding->place.end_line);
}

static const char *uri_of(Arena *arena, const char *path)
{
    Buf uri = buf_new(arena);
    buf_text(&uri, path[0] == '/' ? "file://" : "");
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        buf_format(&uri, isalnum(*c) || strchr("/-._~", *c) ? "%c" : "%%%02X", *c);
    return buf_view(&uri).data;
}

/* In SARIF's plain text, braces mark arguments and square brackets links. */
static const char *sarif_text(Arena *arena, const char *text)
{
    Buf out = buf_new(arena);
    for (; *text; text++) {
        if (strchr("{}[]\\", *text))
            buf_char(&out, (char)(strchr("{}", *text) ? *text : '\\'));
        buf_char(&out, *text);
    }
    return text_of(arena, buf_view(&out).data);
}

static json_t *sarif_record(Arena *arena, const LintFinding *item, Map *seen)
{
    const Finding *finding = &item->finding;
    const Location *place = &finding->place;
    return json_pack("{ss si ss s{ss} s[{s{s{ss} s{sI sI sI sI}}}] s{ss}}", "ruleId", finding->rule,
                     "ruleIndex", (int)item->rule, "level", severity_name(finding->severity),
                     "message", "text", sarif_text(arena, full_message(arena, finding)),
                     "locations", "physicalLocation", "artifactLocation", "uri",
                     uri_of(arena, item->file->relative), "region", "startLine",
                     (json_int_t)place->line, "startColumn", (json_int_t)place->column, "endLine",
                     (json_int_t)place->end_line, "endColumn", (json_int_t)place->end_column,
                     "partialFingerprints", "hqlc/v1", unique_fingerprint(arena, seen, item).data);
}

static json_t *sarif_log(Arena *arena, json_t *results)
{
    json_t *rules = json_owned(arena, json_array());
    for (LintRuleId id = 0; id < LINT_RULE_COUNT; id++) {
        const LintRule *rule = LINT_RULES[id];
        json_array_append_new(
            rules, json_pack("{ss s{ss} s{ss} s{sb ss}}", "id", rule->name, "shortDescription",
                             "text", sarif_text(arena, rule->finds), "help", "text",
                             sarif_text(arena, rule->why), "defaultConfiguration", "enabled",
                             !rule->off_by_default, "level", severity_name(rule->severity)));
    }
    return json_pack("{ss ss s[{s{s{ss ss sO}} ss sO}]}", "$schema",
                     "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                     "tool", "driver", "name", "hqlc", "version", HQLC_VERSION, "rules", rules,
                     "columnKind", "unicodeCodePoints", "results", results);
}

static void write_json(Buf *out, const LintResult *result, LintFormat format)
{
    Arena *arena = out->arena;
    json_t *records = json_owned(arena, json_array());
    Map seen = {0};
    VEC_FOREACH (finding, result->findings) {
        json_t *record = format == LINT_FORMAT_SARIF    ? sarif_record(arena, finding, &seen)
                         : format == LINT_FORMAT_GITLAB ? gitlab_record(arena, finding, &seen)
                                                        : plain_record(arena, finding);
        json_push(arena, records, record);
        if (format == LINT_FORMAT_JSONL) {
            json_append(out, record, 0);
            buf_char(out, '\n');
            json_array_clear(records);
        }
    }
    if (format == LINT_FORMAT_JSONL)
        return;
    json_append(
        out, format == LINT_FORMAT_SARIF ? json_owned(arena, sarif_log(arena, records)) : records,
        JSON_INDENT(2));
    buf_char(out, '\n');
}

static void write_escaped(Buf *out, const char *text, const char *special)
{
    Buf visible = buf_new(out->arena);
    terminal_write(&visible, str_from(text), false);
    for (const char *c = buf_view(&visible).data; *c; c++) {
        if (strchr(special, *c))
            buf_format(out, "%%%02X", *c);
        else
            buf_char(out, *c);
    }
}

static void write_github(Buf *out, const LintFinding *item)
{
    const Finding *finding = &item->finding;
    const Location *place = &finding->place;
    buf_format(out, "::%s file=",
               finding->severity == SEVERITY_NOTE ? "notice" : severity_name(finding->severity));
    write_escaped(out, item->file->relative, "%:,");
    buf_format(out, ",line=%u,endLine=%u", place->line, place->end_line);
    if (place->line == place->end_line) /* columns are allowed only then */
        buf_format(out, ",col=%u,endColumn=%u", place->column, place->end_column);
    buf_format(out, ",title=hqlc %s::", finding->rule);
    write_escaped(out, full_message(out->arena, finding), "%");
    buf_char(out, '\n');
}

static void write_xml(Buf *out, const char *before, const char *text)
{
    buf_text(out, before);
    markup_write(out, str_from(text), false);
}

/* A suite for each file, and a test for each finding; a note is a skipped test. */
static void write_junit(Buf *out, const LintResult *result)
{
    buf_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"hqlc\">\n");
    uint32_t next = 0;
    VEC_FOREACH (item, result->files) {
        const RepoFile *file = (*item)->file;
        uint32_t first = next, notes = 0;
        for (; next < result->findings.count && result->findings.items[next].file == file; next++)
            notes += result->findings.items[next].finding.severity == SEVERITY_NOTE;
        write_xml(out, "  <testsuite name=\"", file->path);
        buf_format(out, "\" tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\">\n",
                   next - first + (next == first), next - first - notes, notes);
        if (next == first) {
            write_xml(out, "    <testcase name=\"clean\" classname=\"", file->path);
            buf_text(out, "\"/>\n");
        }
        for (uint32_t i = first; i < next; i++) {
            const Finding *finding = &result->findings.items[i].finding;
            buf_format(out, "    <testcase name=\"%s at %u:%u", finding->rule, finding->place.line,
                       finding->place.column);
            write_xml(out, "\" classname=\"", file->path);
            write_xml(out,
                      finding->severity == SEVERITY_NOTE ? "\">\n      <skipped message=\""
                                                         : "\">\n      <failure message=\"",
                      full_message(out->arena, finding));
            buf_text(out, "\"/>\n    </testcase>\n");
        }
        buf_text(out, "  </testsuite>\n");
    }
    buf_text(out, "</testsuites>\n");
}

void lint_write(Buf *out, const LintResult *result, LintFormat format, bool color)
{
    switch (format) {
    case LINT_FORMAT_TEXT:
        VEC_FOREACH (finding, result->findings)
            finding_write(out, &finding->finding, color);
        break;
    case LINT_FORMAT_GITHUB:
        VEC_FOREACH (finding, result->findings)
            write_github(out, finding);
        break;
    case LINT_FORMAT_JUNIT:
        write_junit(out, result);
        break;
    case LINT_FORMAT_JSONL:
    case LINT_FORMAT_JSON:
    case LINT_FORMAT_SARIF:
    case LINT_FORMAT_GITLAB:
        write_json(out, result, format);
        break;
    }
}
