/* The baseline is JSON: {"version": 1, "findings": [{"file", "rule", "fingerprint"}, ...]}. */
#include "backends/lint/baseline.h"

#include <ctype.h>
#include <nettle/sha2.h>
#include <unistd.h>

#include "ast/base/file.h"
#include "ast/base/json.h"
#include "ast/base/utf8.h"

enum { BASELINE_VERSION = 1, FINGERPRINT_BYTES = 12, LINE_REACH = 500 };

Str finding_fingerprint(Arena *arena, const LintFinding *finding)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    sha256_update(&hash, strlen(finding->file->relative) + 1,
                  (const uint8_t *)finding->file->relative);
    sha256_update(&hash, strlen(finding->finding.rule) + 1, (const uint8_t *)finding->finding.rule);
    Str line = finding->finding.place.line_text;
    size_t column = finding->finding.column_offset;
    for (size_t i = column > LINE_REACH ? column - LINE_REACH : 0;
         i < line.length && i < column + LINE_REACH; i++)
        if (!isspace((unsigned char)line.data[i]))
            sha256_update(&hash, 1, (const uint8_t *)&line.data[i]);
    uint8_t digest[FINGERPRINT_BYTES];
    sha256_digest(&hash, sizeof digest, digest);
    Buf text = buf_new(arena);
    for (size_t i = 0; i < sizeof digest; i++)
        buf_format(&text, "%02x", digest[i]);
    return buf_view(&text);
}

static Str field_of(const json_t *entry, const char *key)
{
    return str_from(json_string_value(json_object_get(entry, key)));
}

/* The array of entries, or NULL after a problem. */
static json_t *read_entries(Repository *repository, const char *path)
{
    Str text;
    int error = file_read(repository->arena, path, &text);
    if (error) {
        repository_problem(repository, "%s: %s; --write-baseline makes it", path, strerror(error));
        return NULL;
    }
    str_take_prefix(&text, STR("\xEF\xBB\xBF"));
    json_error_t problem;
    json_t *baseline = json_parse(repository->arena, text, 0, &problem);
    if (!baseline) {
        repository_problem(repository, "%s:%d: not a baseline: it is not JSON", path, problem.line);
        return NULL;
    }
    json_t *entries = json_object_get(baseline, "findings");
    bool is_sound = json_integer_value(json_object_get(baseline, "version")) == BASELINE_VERSION &&
                    json_is_array(entries);
    for (size_t i = 0; is_sound && i < json_array_size(entries); i++)
        is_sound = field_of(json_array_get(entries, i), "fingerprint").data &&
                   field_of(json_array_get(entries, i), "file").data;
    if (!is_sound)
        repository_problem(repository, "%s: not a baseline of version %d", path, BASELINE_VERSION);
    return is_sound ? entries : NULL;
}

static void take_out(Arena *arena, const json_t *entries, LintResult *result)
{
    Map counts = {0};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        Str key = field_of(json_array_get(entries, i), "fingerprint");
        ++*MAP_ENSURE(arena, &counts, key, size_t);
    }
    uint32_t kept = 0;
    VEC_FOREACH (finding, result->findings) {
        size_t *count = map_get(&counts, finding_fingerprint(arena, finding));
        if (count && *count)
            --*count;
        else
            result->findings.items[kept++] = *finding;
    }
    result->known = result->findings.count - kept;
    result->findings.count = kept;
}

void baseline_apply(Repository *repository, const char *path, LintResult *result)
{
    take_out(repository->arena, read_entries(repository, path), result);
}

static Str key_of(Arena *arena, const RepoFile *file)
{
    return utf8_repair(arena, str_from(file->relative));
}

void baseline_write(Repository *repository, const char *path, LintResult *result)
{
    Arena *arena = repository->arena;
    bool exists = access(path, F_OK) == 0;
    const json_t *old = exists ? read_entries(repository, path) : NULL;
    if (exists && !old)
        return; /* it is some other file */

    Map by_file = {0};
    VEC_FOREACH (file, repository->files)
        map_put(arena, &by_file, key_of(arena, (*file)), json_owned(arena, json_array()));
    for (size_t i = 0; i < json_array_size(old); i++)
        json_array_append(map_get(&by_file, field_of(json_array_get(old, i), "file")),
                          json_array_get(old, i));
    VEC_FOREACH (file, result->files)
        json_array_clear(map_get(&by_file, key_of(arena, (*file)->file)));
    VEC_FOREACH (finding, result->findings)
        if (finding->finding.severity != SEVERITY_NOTE)
            json_array_append_new(map_get(&by_file, key_of(arena, finding->file)),
                                  json_pack("{ss ss ss}", "file", key_of(arena, finding->file).data,
                                            "rule", finding->finding.rule, "fingerprint",
                                            finding_fingerprint(arena, finding).data));

    json_t *entries = json_owned(arena, json_array());
    VEC_FOREACH (entry, by_file.entries)
        json_array_extend(entries, entry->value);
    Buf out = buf_new(arena);
    buf_format(&out, "{\"version\": %d, \"findings\": [", BASELINE_VERSION);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        buf_text(&out, i ? ",\n  " : "\n  ");
        json_append(&out, json_array_get(entries, i), 0);
    }
    buf_text(&out, "\n]}\n");
    int error = file_replace(arena, path, buf_view(&out));
    if (error)
        repository_problem(repository, "%s: %s", path, strerror(error));
    take_out(arena, entries, result);
}
