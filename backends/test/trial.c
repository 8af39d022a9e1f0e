/* Every step goes through the session as a statement, so that names, variables and errors are those
 * of a script: `given` is a DESCRIBE whose work is to write the rows, and `expect` is a SELECT. */
#include "backends/test/trial.h"

#include <time.h>

#include "backends/report/finding.h"
#include "backends/storage/line_codec.h"
#include "backends/storage/scan.h"
#include "backends/storage/table_writer.h"
#include "backends/test/compare.h"

typedef struct Run {
    Trial *trial;
    TrialOptions options;
    Arena *arena;
    Session session;
    Executor executor;
    bool is_open;
    CatalogResolver repository;
    Map tables, databases; /* the repository's, as this test sees them */
    const TestStep *step;
    FoundRows found, output;
    Buf report;
    const TestStep *awaited_error;
} Run;

/* Tables start empty. One that is given rows exists; any other, the script may create again. One
 * whose columns the repository does not know, the script must create. */
static const Table *find_table(void *data, Name full_name)
{
    Run *run = data;
    Table *table = map_get_name(&run->tables, full_name);
    const Table *known = table ? NULL : run->repository.find_table(run->repository.data, full_name);
    if (known && (!known->open || table_is_view(known))) {
        table = arena_copy(run->arena, known, sizeof *known);
        table->partitions = table->column_stats = (Overlay){0};
        table->partitions_open = false;
        table->stats = BASIC_STATS_UNKNOWN;
        map_put_name(run->arena, &run->tables, table->full_name, table);
    }
    if (table && run->step && run->step->kind == STEP_GIVEN)
        table->presumed = false;
    return table;
}

static const Database *find_database(void *data, Name name)
{
    Run *run = data;
    Database *database = map_get_name(&run->databases, name);
    if (!database) {
        database = ARENA_NEW(run->arena, Database);
        *database = (Database){.name = name_copy(run->arena, name), .presumed = true};
        map_put_name(run->arena, &run->databases, database->name, database);
    }
    return database;
}

static const CatalogObject *find_object(void *data, CatalogKind kind, Str name)
{
    const Run *run = data;
    return run->repository.find_object(run->repository.data, kind, name);
}

static void begin_result(void *data, Session *session, ResultColumns columns)
{
    (void)session;
    Run *run = data;
    run->found = (FoundRows){0};
    VEC_FOREACH (column, columns)
        vec_push(run->arena, &run->found.columns,
                 (ResultColumn){str_copy(run->arena, column->name),
                                .type = type_copy(run->arena, column->type)});
}

static bool keep_row(void *data, Session *session, const Str *cells)
{
    (void)session;
    Run *run = data;
    Str *row = ARENA_ARRAY(run->arena, Str, run->found.columns.count);
    for (uint32_t i = 0; i < run->found.columns.count; i++)
        row[i] = str_copy(run->arena, cells[i]);
    vec_push(run->arena, &run->found.rows, row);
    return true;
}

/* NULL after a complaint. A column that the header does not name is NULL. */
static Vector *given_columns(Run *run, const Table *table)
{
    Ctx *cx = &run->session.cx;
    const Fixture *fixture = &run->step->rows;
    const Zone *zone = zone_for_table(cx, table);
    ResultColumns columns = {0};
    Vector *vectors = NEW_ARRAY(cx, Vector, table_column_count(table));
    for (uint32_t i = 0; i < table_column_count(table); i++) {
        const TableColumn *column = table_column(table, i);
        vec_push(cx->arena, &columns, (ResultColumn){name_str(column->name), .type = column->type});
        vectors[i] = vector_constant(cx->arena, column->type, NULL_VALUE);
    }
    const uint32_t *positions =
        fixture_positions(cx->arena, fixture, columns, run->step->value, &run->report);
    for (uint32_t i = 0; positions && i < fixture->header.count; i++) {
        const Type *type = columns.items[positions[i]].type;
        Vector *vector = &vectors[positions[i]];
        *vector = vector_new(cx->arena, type, fixture->rows.count);
        for (uint32_t row = 0; row < fixture->rows.count; row++) {
            Value value;
            if (!fixture_cell(cx->arena, fixture, &fixture->rows.items[row], i, type, zone, &value,
                              &run->report))
                return NULL;
            vector_set(cx->arena, vector, type->storage, fixture->rows.count, row, value);
        }
    }
    return positions ? vectors : NULL;
}

/* The test is about the script, so ORC may stand in for a format that hqlc cannot write. */
static const Table *as_plain_table(Ctx *cx, const Table *table)
{
    Table *plain = table_draft(cx, table);
    TableStorage *storage = NEW(cx, TableStorage);
    storage->location = table->storage->location;
    storage_set_format(cx, storage, STR("orc"));
    plain->storage = storage;
    plain->storage_handler = (Str){0};
    plain->presumed = false;
    CatalogChange change = {0};
    change_table(cx, &change, table, plain);
    catalog_apply(cx, change);
    return catalog_find_table(cx, table->database, table->name);
}

static bool write_given(Run *run, const Table *table, Span span)
{
    Ctx *cx = &run->session.cx;
    if (table_is_view(table) || table->open) {
        diag_report(cx, DIAG_WRITE_REFUSED, span, "`%s` %s", table->full_name.text,
                    table_is_view(table) ? "is a view: give rows to the tables that it reads"
                                         : "has unknown columns");
        return false;
    }
    Batch batch = {run->step->rows.rows.count, given_columns(run, table)};
    if (!batch.columns)
        return true;
    const char *why;
    if (!format_for_writing(cx->arena,
                            &(FileLayout){cx, table, table->storage, table->columns, NULL}, &why) ||
        line_codec_for(table->storage) == &regex_codec)
        table = as_plain_table(cx, table);
    Transaction *transaction = transaction_begin(cx, &run->executor.warehouse, span);
    Ledger ledger = {.cx = cx, .transaction = transaction, .span = span};
    CatalogChange change = {0};
    TableWriter *writer = table_writer_open(&ledger, &(WriteTarget){table, .span = span});
    bool succeeded = writer && table_writer_add(writer, 0, &batch) && table_writer_finish(writer) &&
                     ledger_close(&ledger, &change) && transaction_commit(transaction, change);
    transaction_abort(transaction);
    return succeeded;
}

static bool execute(void *data, Session *session, Outcome *outcome)
{
    Run *run = data;
    if (run->step->kind == STEP_GIVEN && outcome->ddl && outcome->ddl->table)
        return write_given(run, outcome->ddl->table, outcome->span);
    return executor_execute(&run->executor, session, outcome);
}

static bool is_awaited(Run *run, const Diag *error)
{
    if (!run->awaited_error || run->step->kind != STEP_SCRIPT)
        return false;
    Finding finding = finding_of(&run->session.cx, error);
    Str wanted = run->awaited_error->value;
    return memmem(finding.message, strlen(finding.message), wanted.data, wanted.length) ||
           str_equal(wanted, str_format(run->arena, "%d", finding.hive_code));
}

static void listen(void *data, Session *session, const Outcome *outcome)
{
    Run *run = data;
    const Diag *error = outcome->ok ? NULL : diag_first_error(&session->cx, 0);
    if (error && is_awaited(run, error))
        run->awaited_error = NULL;
    else if (!outcome->ok)
        findings_write(&session->cx, &run->report, false);
}

/* As if the text stood at the step's line of the test file. */
static void run_statements(Run *run, const char *before)
{
    Buf text = buf_new(run->arena);
    buf_repeat(&text, '\n', run->step->line - 1);
    buf_format(&text, "%s%.*s", before, STR_ARG(run->step->value));
    session_run_text(&run->session, run->trial->file->path, buf_view(&text));
}

static void check_expectation(Run *run)
{
    const TestStep *step = run->step;
    const char *path = run->trial->file->path;
    bool is_output = str_equal_nocase(step->value, STR("output"));
    if (is_output && !run->output.columns.count) {
        complain(&run->report, path, step->line, "the script has no query, so there is no output");
        return;
    }
    if (!is_output)
        run_statements(run, "SELECT * FROM ");
    if (run->session.stopped)
        return;
    Fixture expected = step->rows, found;
    if (!expected.header.count && !step->file)
        expected.header_line = step->line;
    size_t before = run->report.length;
    if (compare_rows(run->arena, &expected, is_output ? &run->output : &run->found,
                     is_output ? STR("the output") : step->value, step->is_ordered, &found,
                     &run->report) == ROWS_DIFFER &&
        run->options.updates) {
        run->report.length = before;
        vec_push(run->arena, &run->trial->corrections, (Correction){step, found});
    }
}

static void run_step(Run *run)
{
    const TestStep *step = run->step;
    if (step->kind <= STEP_NOW) {
        const char *const PREFIXES[] = {"SET hivevar:", "SET ", "SET hive.test.currenttimestamp="};
        run_statements(run, PREFIXES[step->kind]);
    } else if (step->kind == STEP_GIVEN) {
        run_statements(run, "DESCRIBE ");
    } else if (step->kind == STEP_EXPECT) {
        check_expectation(run);
    } else if (step->kind != STEP_EXPECT_ERROR && !step->file) {
        run_statements(run, "");
    } else if (step->kind != STEP_EXPECT_ERROR) {
        int error = session_run_file(&run->session, step->file);
        if (error)
            complain(&run->report, run->trial->file->path, step->line, "cannot read `%s`: %s",
                     step->file, strerror(error));
    }
}

static void put_default(Ctx *cx, SettingId id, const char *value)
{
    if (!setting_was_set(cx, id))
        settings_put(cx, str_from(setting_name(id)), str_from(value));
}

/* Reading the results is no part of the script: its USE and its strict mode do not apply. */
static void end_script(Run *run, Name database)
{
    Ctx *cx = &run->session.cx;
    if (run->awaited_error && !run->report.length)
        complain(&run->report, run->trial->file->path, run->awaited_error->line,
                 "the script did not fail");
    run->session.stopped = run->report.length;
    run->output = run->found;
    cx->catalog->current_database = database;
    settings_put(cx, str_from(setting_name(SETTING_HIVE_MAPRED_MODE)), STR("nonstrict"));
}

static void run_steps(Run *run)
{
    TestSteps steps = run->trial->test->steps;
    Name database = {0};
    for (StepKind kind = 0; kind < STEP_KIND_COUNT; kind++) {
        if (kind == STEP_SCRIPT) {
            database = run->session.cx.catalog->current_database;
            run->found = (FoundRows){0};
        }
        if (kind == STEP_EXPECT)
            end_script(run, database);
        VEC_FOREACH (step, steps) {
            if (!kind && (*step)->kind == STEP_EXPECT_ERROR)
                run->awaited_error = *step;
            if ((*step)->kind != kind || run->session.stopped ||
                (run->report.length && kind != STEP_EXPECT))
                continue;
            run->step = *step;
            run_step(run);
        }
    }
}

static void prepare(void *data)
{
    Run *run = data;
    Ctx *cx = &run->session.cx;
    run->repository = cx->catalog->resolver;
    cx->catalog->resolver = (CatalogResolver){find_table, find_database, find_object, run};
    cx->catalog->open_world = false;
    run->session.config.guesses_variables = false;
    put_default(cx, SETTING_HIVE_SUPPORT_CONCURRENCY, "true");
    put_default(cx, SETTING_HIVE_TXN_MANAGER, "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager");
    run->is_open = true;
    const char *problem = warehouse_open(&run->executor.warehouse, cx, (WarehouseOptions){0});
    if (problem)
        complain(&run->report, run->trial->file->path, run->trial->test->line, "%s", problem);
    else
        run_steps(run);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void trial_run(Trial *trial, TrialOptions options, Arena *arena)
{
    double start = seconds_now();
    Run run = {trial, options, arena, .report = buf_new(arena)};
    run.executor = (Executor){.results = {begin_result, keep_row, &run},
                              .threads = 1,
                              .allow_exec = options.allow_exec,
                              .cancelled = options.cancelled};
    SessionConfig config = {.mode = SESSION_RUN,
                            .stop_at_error = true,
                            .listen = listen,
                            .execute = execute,
                            .warehouse = &run.executor.warehouse,
                            .data = &run};
    /* The look-up of tables writes to the file. */
    RepoFile home = *trial->home;
    Guard *outer = arena->guard;
    arena->guard = &run.session.cx.guard;
    bool has_ended =
        repository_open_session(&home, repository_next_version(&home, 0), &config, &run.session) &&
        guard_run(arena->guard, prepare, &run) == GUARD_OK && !run.session.had_trouble;
    trial->failure =
        has_ended ? (Str){run.report.data, run.report.length} : STR("hqlc: out of memory\n");
    if (run.is_open) {
        ctx_begin_statement(&run.session.cx);
        warehouse_close(&run.executor.warehouse);
    }
    session_close(&run.session);
    arena->guard = outer;
    trial->seconds = seconds_now() - start;
}
