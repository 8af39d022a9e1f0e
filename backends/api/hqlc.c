/* The public functions, over a driver or a repository. */
#include "backends/api/hqlc.h"

#include "ast/base/workers.h"
#include "backends/execute/executor.h"
#include "backends/explain/view.h"
#include "backends/lint/lint.h"

typedef enum { CALL_COMPILE, CALL_RUN, CALL_LINT } CallKind;

typedef struct Call {
    CallKind kind;
    HqlcOptions options;
    DriverInput input;
    HqlcHandlers handlers;
    HqlcStatus status;

    Arena arena;
    Driver driver;
    Executor executor;
    bool has_warehouse;
    uint32_t width; /* of the rows that are coming */
    HqlcCell *cells;
    Buf row;
} Call;

static void tell_finding(const Call *call, const Finding *finding)
{
    if (call->handlers.finding)
        call->handlers.finding(call->handlers.data,
                               &(HqlcFinding){finding->rule, (HqlcSeverity)finding->severity,
                                              finding->hive_code, finding->message, finding->hint,
                                              finding->place.path, finding->place.line,
                                              finding->place.column});
}

static void tell_trouble(Call *call, const char *message)
{
    call->status = HQLC_TROUBLE;
    tell_finding(call,
                 &(Finding){.rule = "trouble", .severity = SEVERITY_ERROR, .message = message});
}

/* What the program would print on standard error. */
static void take_messages(void *data, Str out, Str err)
{
    (void)out;
    Call *call = data;
    str_take_prefix(&err, STR("hqlc: "));
    if (err.length)
        tell_trouble(call, str_copy(&call->arena, str_trim(err)).data);
}

static HqlcOperator operator_of(Ctx *cx, const ViewNode *node)
{
    ctx_check_depth(cx);
    HqlcOperator *inputs = NEW_ARRAY(cx, HqlcOperator, node->children.count);
    for (uint32_t i = 0; i < node->children.count; i++)
        inputs[i] = operator_of(cx, node->children.items[i]);
    const Operator *op = node->op;
    return (HqlcOperator){node->title,
                          str_format(cx->arena, "%.*s", STR_ARG(node->detail)).data,
                          op && op->vertex ? op->vertex->name : NULL,
                          op ? op->rows : 0,
                          op ? op->bytes : 0,
                          span_locate(&cx->sources, node->span).line,
                          node->children.count,
                          inputs};
}

static void tell_plan(const Call *call, Ctx *cx, const Outcome *outcome)
{
    const Sink *result = outcome->bound->sinks.items;
    if (call->handlers.columns && result && result->kind == SINK_RESULT) {
        HqlcColumn *columns = NEW_ARRAY(cx, HqlcColumn, result->columns.count), *next = columns;
        VEC_FOREACH (column, result->columns)
            *next++ =
                (HqlcColumn){column->name.text, type_name(cx->arena, column_type(cx, column->id))};
        call->handlers.columns(call->handlers.data, columns, result->columns.count);
    }
    if (!call->handlers.plan || !outcome->optimized || !outcome->optimized->physical)
        return;
    PlanView view = view_of_physical(cx, outcome->optimized->physical);
    VEC_FOREACH (root, view.roots) {
        HqlcOperator plan = operator_of(cx, *root);
        call->handlers.plan(call->handlers.data, &plan);
    }
}

static void end_statement(void *data, Session *session, const Outcome *outcome)
{
    const Call *call = data;
    VEC_FOREACH (diag, session->cx.diags) {
        Finding finding = finding_of(&session->cx, *diag);
        tell_finding(call, &finding);
    }
    if (call->kind == CALL_COMPILE && outcome->bound && !session->is_preparing)
        tell_plan(call, &session->cx, outcome);
}

static void begin_rows(void *data, Session *session, ResultColumns result)
{
    Call *call = data;
    Ctx *cx = &session->cx;
    call->width = result.count;
    call->cells = NEW_ARRAY(cx, HqlcCell, result.count);
    call->row = buf_new(cx->arena);
    HqlcColumn *columns = NEW_ARRAY(cx, HqlcColumn, result.count), *next = columns;
    VEC_FOREACH (column, result)
        *next++ = (HqlcColumn){str_copy(cx->arena, column->name).data,
                               type_name(cx->arena, column->type)};
    if (call->handlers.columns)
        call->handlers.columns(call->handlers.data, columns, result.count);
}

static bool take_row(void *data, Session *session, const Str *cells)
{
    (void)session;
    Call *call = data;
    size_t bytes = 0;
    for (uint32_t i = 0; i < call->width; i++)
        bytes += cells[i].length + 1;
    char *text = buf_reserve(&call->row, bytes);
    for (uint32_t i = 0; i < call->width; i++) {
        call->cells[i] = (HqlcCell){cells[i].data ? text : NULL, cells[i].length};
        text = cells[i].data ? mempcpy(text, cells[i].data, cells[i].length) : text;
        *text++ = '\0';
    }
    return !call->handlers.row || call->handlers.row(call->handlers.data, call->cells, call->width);
}

static bool execute(void *data, Session *session, Outcome *outcome)
{
    return executor_execute(&((Call *)data)->executor, session, outcome);
}

static bool open_warehouse(void *data, Session *first)
{
    Call *call = data;
    call->has_warehouse = true;
    const char *problem = warehouse_open(&call->executor.warehouse, &first->cx,
                                         (WarehouseOptions){.folder = call->options.warehouse});
    if (problem)
        tell_trouble(call, problem);
    return !problem;
}

static void close_driver(void *data)
{
    Call *call = data;
    if (call->has_warehouse) {
        ctx_begin_statement(&call->driver.first.cx);
        warehouse_close(&call->executor.warehouse);
    }
    driver_close(&call->driver);
}

static void drive(Call *call, DriverSetup setup)
{
    bool runs = call->kind == CALL_RUN;
    setup.version = setup.version ? setup.version : HIVE_DEFAULT;
    call->executor.results = (ResultListener){begin_rows, take_row, call};
    call->driver = (Driver){.setup = setup,
                            .jobs = 1,
                            .write = take_messages,
                            .prepare = runs ? open_warehouse : NULL,
                            .config = {.mode = runs ? SESSION_RUN : SESSION_COMPILE,
                                       .stop_at_error = runs,
                                       .listen = end_statement,
                                       .execute = execute,
                                       .warehouse = &call->executor.warehouse,
                                       .data = call}};
    arena_defer(&call->arena, close_driver, call);
    if (driver_open(&call->driver))
        driver_run(&call->driver, (DriverInputs){&call->input, 1, 0});
    call->status = call->status ? call->status : (HqlcStatus)driver_status(&call->driver);
}

static void lint(Call *call, DriverSetup setup)
{
    setup.assume_strict = setup.open_world = setup.hide_environment = true;
    Repository *repository = repository_new(
        &call->arena,
        (RepositoryOptions){.inputs = {&call->input, 1, 0}, .keys = &LINT_KEYS, .setup = setup});
    LintResult result = repository_open(repository) ? lint_repository(repository, &(LintRequest){0})
                                                    : (LintResult){0};
    VEC_FOREACH (finding, result.findings) {
        tell_finding(call, &finding->finding);
        call->status = finding->finding.severity == SEVERITY_NOTE ? call->status : HQLC_FAILED;
    }
    take_messages(call, STR(""), buf_view(&repository->problems));
}

static StrVec list_of(Arena *arena, const char *const *texts)
{
    StrVec list = {0};
    while (texts && *texts)
        vec_push(arena, &list, str_from(*texts++));
    return list;
}

static void carry_out(void *data)
{
    Call *call = data;
    const HqlcOptions *options = &call->options;
    DriverSetup setup = {.version = hive_version_from_text(
                             str_format(&call->arena, "%d", options->hive_version).data),
                         .hivevar = list_of(&call->arena, options->hivevar),
                         .hiveconf = list_of(&call->arena, options->hiveconf)};
    if (options->init)
        vec_push(&call->arena, &setup.init_files, (DriverInput){"<init>", str_from(options->init)});
    if (options->hive_version && !setup.version)
        tell_trouble(call, "hive_version is 2, 3 or 4");
    else if (!call->input.path || (call->kind != CALL_LINT && !call->input.text.data))
        tell_trouble(call, "a name, a path or a script is NULL");
    else
        (call->kind == CALL_LINT ? lint : drive)(call, setup);
}

static void *on_own_thread(void *data)
{
    Call *call = data;
    Guard guard = {0};
    arena_init(&call->arena, &guard);
    if (guard_run(&guard, carry_out, call) != GUARD_OK)
        tell_trouble(call, "out of memory");
    arena_release(&call->arena);
    return NULL;
}

static HqlcStatus make_call(CallKind kind, const HqlcOptions *options, DriverInput input,
                            const HqlcHandlers *handlers)
{
    Call call = {.kind = kind,
                 .options = options ? *options : (HqlcOptions){0},
                 .input = input,
                 .handlers = handlers ? *handlers : (HqlcHandlers){0}};
    workers_on_large_stack(on_own_thread, &call);
    return call.status;
}

HqlcStatus hqlc_compile(const HqlcOptions *options, const char *name, const char *script,
                        const HqlcHandlers *handlers)
{
    return make_call(CALL_COMPILE, options, (DriverInput){name, str_from(script)}, handlers);
}

HqlcStatus hqlc_run(const HqlcOptions *options, const char *name, const char *script,
                    const HqlcHandlers *handlers)
{
    return make_call(CALL_RUN, options, (DriverInput){name, str_from(script)}, handlers);
}

HqlcStatus hqlc_lint(const HqlcOptions *options, const char *path, const HqlcHandlers *handlers)
{
    return make_call(CALL_LINT, options, (DriverInput){.path = path}, handlers);
}

const char *hqlc_version(void)
{
    return HQLC_VERSION;
}
