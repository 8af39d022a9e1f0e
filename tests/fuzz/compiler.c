/* The whole compiler, from text to the printed plan and the record. */
#include "backends/explain/plan_record.h"
#include "backends/explain/reasons.h"
#include "backends/explain/statement.h"
#include "backends/report/finding.h"
#include "backends/session/record.h"
#include "backends/sql/emit.h"
#include "fuzz.h"

static void print(void *data, Session *session, const Outcome *outcome)
{
    (void)data;
    Ctx *cx = &session->cx;
    Buf out = buf_new(cx->arena);
    fuzz_check_plans(cx);
    findings_write(cx, &out, false);
    record_add_plan(cx, record_new(cx, outcome), outcome);
    if (!outcome->optimized || !outcome->optimized->physical)
        return;
    PlanView view = view_of_physical(cx, outcome->optimized->physical);
    view_write_tree(cx, &out, &view, false);
    explain_statement(cx, &out, outcome);
    write_advice_lines(cx, &out, outcome->bound, outcome->optimized, false);
    write_trace(cx, &out, outcome->bound, outcome->optimized, false);
    emit_statement(cx, &out, outcome);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* No folder has that name, so `source` reads nothing. */
    SessionConfig config = {.mode = SESSION_COMPILE, .confined_to = "/dev/null/", .listen = print};
    config.optimizer.profile = fuzz_choice(data, size, 5) < 2 ? PROFILE_BEST : PROFILE_HIVE;
    config.optimizer.traces = true;
    Session session;
    if (session_open(&session, fuzz_version(data, size), NULL, &config)) {
        session.cx.catalog->open_world = fuzz_choice(data, size, 2);
        session_run_text(&session, "schema", STR(FUZZ_SCHEMA));
        session_run_text(&session, "input",
                         str_copy(session.cx.script_arena, fuzz_text(data, size)));
    }
    session_close(&session);
    return 0;
}
