/* The fields that every command's records share. */
#include "backends/session/record.h"

#include <math.h>

static void describe(Ctx *cx, json_t *object, const Diag *diag)
{
    Location place = span_locate(&cx->sources, diag->span);
    if (diag->hive_code)
        json_object_set_new(object, "hive_code", json_integer(diag->hive_code));
    json_object_set_new(object, "message", json_text(cx->arena, str_from(diag->message)));
    json_object_set_new(object, "rule", json_string(diag_rule(diag->code)));
    json_object_set_new(object, "severity", json_string(severity_name(diag->severity)));
    if (diag->hint)
        json_object_set_new(object, "hint", json_text(cx->arena, str_from(diag->hint)));
    if (place.path) {
        json_object_set_new(object, "line", json_integer(place.line));
        json_object_set_new(object, "column", json_integer(place.column));
    }
}

json_t *record_new(Ctx *cx, const Outcome *outcome)
{
    json_t *record = json_owned(cx->arena, json_object());
    Location place = span_locate(&cx->sources, outcome->span);
    json_object_set_new(record, "file", json_text(cx->arena, str_from(place.path)));
    json_object_set_new(record, "line", json_integer(place.line));
    json_object_set_new(record, "ok", json_boolean(outcome->ok));
    json_object_set_new(record, "ms", json_real(round(outcome->ms * 1e3) / 1e3));
    const Diag *first_error = diag_first_error(cx, 0);
    json_t *findings = NULL;
    VEC_FOREACH (diag, cx->diags) {
        json_t *object = json_object();
        if (*diag == first_error) {
            json_object_set_new(record, "error", object);
        } else {
            if (!findings)
                json_object_set_new(record, "findings", findings = json_array());
            json_array_append_new(findings, object);
        }
        describe(cx, object, *diag);
    }
    return record;
}

void record_write(Buf *out, const json_t *record)
{
    json_append(out, record, JSON_REAL_PRECISION(15));
    buf_char(out, '\n');
}
