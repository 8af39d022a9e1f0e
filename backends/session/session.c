/* A session's life, and its loop over statements. */
#include "backends/session/session.h"

#include <ctype.h>
#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "ast/base/file.h"
#include "backends/session/commands.h"
#include "backends/session/compile.h"
#include "backends/session/encoding.h"
#include "backends/session/pasted.h"
#include "grammar/units.h"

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

void session_use_and_close(Session *session, Guard *outer, void (*work)(void *data), void *data)
{
    GuardResult result = guard_run(outer, work, data);
    session_close(session);
    if (result != GUARD_OK)
        guard_fail(outer, result);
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
    Session *session = step->session;
    if (ctx_protect(&session->cx, step->outcome.span, work, step))
        return true;
    /* Only in `run` is that the statement's own fault, and not a verdict that is missing. */
    session->had_trouble |= session->config.mode != SESSION_RUN &&
                            diag_first_error(&session->cx, 0)->code == DIAG_OUT_OF_MEMORY;
    step->outcome = (Outcome){.span = step->outcome.span};
    return false;
}

static bool has_unseen_effects(const Step *step)
{
    const Ast *statement = step->outcome.statement;
    return !statement || statement->kind == AST_SHELL ||
           (statement->kind == AST_SOURCE && !step->sourced);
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
    if ((mode == SESSION_DEFINE || mode == SESSION_COMPILE) && !protect(&step, apply)) {
        session->had_trouble = true;
        if (session->config.listen)
            protect(&step, tell_listener);
    }
    if (has_unseen_effects(&step))
        catalog_lose_track(cx);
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

static void put_assignments(Ctx *cx, StrVec assignments, bool are_settings)
{
    VEC_FOREACH (assignment, assignments) {
        size_t equals = strcspn(assignment->data, "=");
        if (equals == assignment->length)
            continue;
        Str name = str_slice(*assignment, 0, equals),
            value = str_slice(*assignment, equals + 1, assignment->length);
        if (!are_settings && !text_has_placeholder(value))
            variable_put(cx, VARIABLE_HIVEVAR, name, value);
        else if (!text_has_placeholder(value))
            settings_put(cx, name, value);
    }
}

/* Each call of Hive from a host file starts afresh, but for the tables that the others made. It
 * is not known which of those calls ran, or what the host did between them. */
static void start_client(Session *session, const ScriptUnit *unit, Name database)
{
    Ctx *cx = &session->cx;
    session->stopped &= session->failures && session->config.stop_at_error;
    catalog_lose_track(cx);
    settings_reset(cx, (Str){0}, false);
    put_assignments(cx, unit->hiveconf, true);
    put_assignments(cx, unit->hivevar, false);
    const Overlay *shared = cx->catalog->temporary_tables.base;
    cx->catalog->temporary_tables = shared ? overlay_on(shared) : (Overlay){0};
    cx->catalog->current_database =
        unit->database.length ? name_make(cx->script_arena, unit->database) : database;
}

static void run_script(Session *session, SourceId source, FileKind kind)
{
    Ctx *cx = &session->cx;
    if (session->config.mode == SESSION_RUN) {
        session_run_source(session, source);
        return;
    }
    TemplateOptions templates = {session->config.guesses_variables, look_up_variable, cx, NULL};
    if (session->config.start && !session->source_depth)
        start_client(session, session->config.start, cx->catalog->current_database);
    ScriptUnits units = script_units(cx, source, kind, &templates);
    Name database = cx->catalog->current_database;
    VEC_FOREACH (unit, units) {
        if (kind != FILE_SQL && kind != FILE_OTHER)
            start_client(session, unit, database);
        session_run_source(session, unit->source);
    }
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
            run_script(session, sourced, FILE_SQL);
            session->source_depth--;
        }
        session->leaves_sources &= session->source_depth > 0;
    }
}

int session_read_file(Session *session, const char *path, Str *text)
{
    Arena *arena = session->cx.script_arena;
    int error = strcmp(path, "-") == 0 ? file_read_descriptor(arena, STDIN_FILENO, text)
                                       : file_read(arena, path, text);
    if (error || !session->config.encoding)
        return error;
    *text = encoding_convert(arena, *text, session->config.encoding, "UTF-8");
    return text->data ? 0 : EFBIG;
}

typedef struct Loading {
    Session *session;
    const char *path;
    Str text;
    int error;
} Loading;

static void load_and_run(void *data)
{
    Loading *loading = data;
    Session *session = loading->session;
    bool is_input = !loading->text.data && strcmp(loading->path, "-") == 0;
    if (!loading->text.data)
        loading->error = session_read_file(session, loading->path, &loading->text);
    if (!loading->error)
        run_script(session,
                   source_add_file(&session->cx.sources, is_input ? "<stdin>" : loading->path,
                                   pasted_to_script(session->cx.script_arena, loading->text)),
                   file_kind(loading->path));
}

static int run_input(Session *session, const char *path, Str text)
{
    Loading loading = {session, path, text, 0};
    GuardResult result = guard_run(&session->cx.guard, load_and_run, &loading);
    return result == GUARD_OK ? loading.error : ENOMEM;
}

int session_run_text(Session *session, const char *path, Str text)
{
    int error = run_input(session, path, text.data ? text : STR(""));
    session->had_trouble |= error != 0;
    return error;
}

int session_run_file(Session *session, const char *path)
{
    return run_input(session, path, (Str){0});
}
