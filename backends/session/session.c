/* A session's life, and its loop over statements. */
#include "backends/session/session.h"

#include <ctype.h>
#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "ast/base/file.h"
#include "backends/session/commands.h"
#include "backends/session/compile.h"
#include "grammar/script.h"

typedef struct Opening {
    Ctx *cx;
    const Session *base;
} Opening;

static void attach(void *data)
{
    const Opening *opening = data;
    settings_attach(opening->cx, opening->base ? opening->base->cx.settings : NULL);
    catalog_attach(opening->cx, opening->base ? opening->base->cx.catalog : NULL);
}

bool session_open(Session *session, HiveVersions version, const Session *base,
                  const SessionConfig *config)
{
    *session = (Session){.config = *config};
    ctx_init(&session->cx, version);
    arena_init(&session->output_memory, &session->cx.guard);
    session->out = session->err = buf_new(&session->output_memory);
    return guard_run(&session->cx.guard, attach, &(Opening){&session->cx, base}) == GUARD_OK;
}

void session_close(Session *session)
{
    arena_release(&session->output_memory);
    ctx_release(&session->cx);
}

static double now_in_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* One statement on its way through. */
typedef struct Step {
    Session *session;
    Outcome outcome;
    SourceId sourced;
} Step;

static Str look_up_variable(void *data, Str name)
{
    return variable_value(data, name);
}

static void compile(void *data)
{
    Step *step = data;
    Session *session = step->session;
    Ctx *cx = &session->cx;
    Outcome *outcome = &step->outcome;
    ScriptOptions options = {
        .parse = session_parse_options(session),
        .lookup = setting_bool(cx, SETTING_HIVE_VARIABLE_SUBSTITUTE) ? look_up_variable : NULL,
        .lookup_data = cx,
        .substitution_depth = (unsigned)setting_int(cx, SETTING_HIVE_VARIABLE_SUBSTITUTE_DEPTH),
    };
    outcome->statement = script_parse(cx, outcome->span, &options);
    if (!outcome->statement)
        return;
    if (is_command(outcome->statement))
        command_compile(session, outcome, &step->sourced);
    else if (session->config.mode != SESSION_PARSE)
        compile_statement(session, outcome);
    if (session->config.mode == SESSION_RUN && !diag_first_error(cx, 0))
        session->config.execute(session->config.data, session, outcome);
}

static void tell_listener(void *data)
{
    const Step *step = data;
    const SessionConfig *config = &step->session->config;
    config->listen(config->data, step->session, &step->outcome);
}

static void apply(void *data)
{
    const Step *step = data;
    const Outcome *outcome = &step->outcome;
    Ctx *cx = &step->session->cx;
    catalog_apply(cx, outcome->ok ? outcome->change
                                  : ddl_salvage(cx, outcome->statement, outcome->span));
}

/* If memory or stack runs out, all that is left of the statement is the report of that. */
static bool protect(Step *step, void (*work)(void *data))
{
    if (ctx_protect(&step->session->cx, step->outcome.span, work, step))
        return true;
    step->outcome = (Outcome){.span = step->outcome.span};
    return false;
}

/* Returns the text that a `source` command asks for, if any. */
static SourceId run_statement(Session *session, Span span)
{
    Ctx *cx = &session->cx;
    SessionMode mode = session->config.mode;
    Step step = {session, {.span = span}, 0};
    double start = now_in_ms();
    ctx_begin_statement(cx);
    protect(&step, compile);
    step.outcome.ok = !diag_first_error(cx, 0);
    step.outcome.ms = now_in_ms() - start;
    if (session->config.listen && !protect(&step, tell_listener))
        protect(&step, tell_listener);
    if ((mode == SESSION_DEFINE || mode == SESSION_COMPILE) && !protect(&step, apply))
        session->had_trouble = true;
    session->statements++;
    session->failures += !step.outcome.ok;
    session->stopped |= !step.outcome.ok && session->config.stop_at_error &&
                        !setting_bool(cx, SETTING_HIVE_CLI_ERRORS_IGNORE);
    return step.sourced;
}

static bool defines_nothing(Str statement)
{
    static const char WORDS[][9] = {"select",  "insert", "with",     "from", "update",
                                    "delete",  "merge",  "explain",  "show", "desc",
                                    "analyze", "values", "describe", ""};
    size_t length = 0;
    while (length < statement.length && isalpha((unsigned char)statement.data[length]))
        length++;
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (str_equal_nocase(str_slice(statement, 0, length), str_from(WORDS[i])))
            return true;
    return false;
}

void session_run_source(Session *session, SourceId source)
{
    ScriptReader reader = script_open(&session->cx, source);
    for (Span span; !session->stopped && !session->leaves_sources && script_next(&reader, &span);) {
        if (session->config.mode == SESSION_DEFINE &&
            defines_nothing(span_text(&session->cx.sources, span)))
            continue;
        SourceId sourced = run_statement(session, span);
        if (sourced) {
            session->source_depth++;
            session_run_source(session, sourced);
            session->source_depth--;
        }
        session->leaves_sources &= session->source_depth > 0;
    }
}

typedef struct Loading {
    Ctx *cx;
    const char *path;
    Str text;
    SourceId source;
    int error;
} Loading;

static void load(void *data)
{
    Loading *loading = data;
    Ctx *cx = loading->cx;
    bool is_input = !loading->text.data && strcmp(loading->path, "-") == 0;
    if (!loading->text.data)
        loading->error = is_input
                             ? file_read_descriptor(cx->script_arena, STDIN_FILENO, &loading->text)
                             : file_read(cx->script_arena, loading->path, &loading->text);
    if (!loading->error)
        loading->source =
            source_add_file(&cx->sources, is_input ? "<stdin>" : loading->path, loading->text);
}

static int load_and_run(Session *session, const char *path, Str text)
{
    Loading loading = {&session->cx, path, text, 0, 0};
    if (guard_run(&session->cx.guard, load, &loading) != GUARD_OK)
        return ENOMEM;
    if (!loading.error)
        session_run_source(session, loading.source);
    return loading.error;
}

void session_run_text(Session *session, const char *path, Str text)
{
    session->had_trouble |= load_and_run(session, path, text.data ? text : STR("")) != 0;
}

int session_run_file(Session *session, const char *path)
{
    return load_and_run(session, path, (Str){0});
}
