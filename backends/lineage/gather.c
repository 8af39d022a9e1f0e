/* Compiles each file, and keeps a step for every statement that reads or writes a table. */
#include "backends/lineage/lineage.h"
#include "backends/report/finding.h"
#include "backends/session/compile.h"

typedef struct FileLineage {
    VEC(LineageStep *) steps;
    ColumnPaths defined;
    Buf errors;
    unsigned failures;
} FileLineage;

typedef struct Gathering {
    Str focus; /* in lower case */
    bool color;
    FileLineage *files;
} Gathering;

typedef struct Collector {
    const Gathering *gathering;
    Arena *arena;
    FileLineage found;
    Map names;       /* interned */
    Map temporaries; /* for each such table, a Map of the Edges into each column, and into "" */
    Map refilled;    /* the same for those that the statement overwrites, and may still read */
    Map views;       /* that have a step */
    Ctx *cx;
    LineageStep *step;
} Collector;

typedef VEC(LineageEdge) Edges;

Str lineage_name(Arena *arena, ColumnPath path)
{
    return path.column.text ? column_path(arena, path) : name_str(path.table);
}

static Name intern(Collector *c, Name name)
{
    const MapEntry *known = name.text ? map_find(&c->names, name_str(name), name.hash) : NULL;
    if (known)
        return (Name){known->key.data, name.length, name.hash};
    name = name_copy(c->arena, name);
    if (name.text)
        map_put_name(c->arena, &c->names, name, c);
    return name;
}

static ColumnPath keep_path(Collector *c, ColumnPath path)
{
    return (ColumnPath){intern(c, path.table), intern(c, path.column)};
}

static bool is_temporary(const Collector *c, const Outcome *outcome, Name table)
{
    const Table *made = outcome->ddl ? outcome->ddl->table : NULL;
    return overlay_get(&c->cx->catalog->temporary_tables, name_str(table)) ||
           (made && made->temporary && name_equal(made->full_name, table));
}

static void add_once(Collector *c, Edges *edges, LineageEdge edge)
{
    VEC_FOREACH (known, *edges) {
        if (known->source.table.text == edge.source.table.text &&
            known->source.column.text == edge.source.column.text) {
            known->is_copy &= edge.is_copy;
            return;
        }
    }
    vec_push(c->arena, edges, edge);
}

static Str column_key(ColumnPath path)
{
    return path.column.text ? name_str(path.column) : STR("");
}

/* Adds, in place of an edge from a temporary table, those that filled it. */
static void pass_through(Collector *c, Edges *edges, LineageEdge edge)
{
    const Map *columns = map_get_name(&c->temporaries, edge.source.table);
    const Edges *earlier = columns ? map_get(columns, column_key(edge.source)) : NULL;
    if (columns && !earlier && edge.source.column.text)
        earlier = map_get(columns, STR("*"));
    for (uint32_t i = 0; earlier && i < earlier->count; i++) {
        ColumnPath source = earlier->items[i].source;
        if (name_is(source.column, "*"))
            source.column = intern(c, edge.source.column);
        add_once(c, edges,
                 (LineageEdge){source, edge.target, edge.is_copy && earlier->items[i].is_copy,
                               false, c->step});
    }
}

static Edges edges_of(Collector *c, const Outcome *outcome, ColumnPath target, ColumnFlow flow)
{
    Edges edges = {0};
    bool may_repeat = false;
    VEC_FOREACH (source, flow.sources) {
        LineageEdge edge = {keep_path(c, *source), target, flow.is_copy, false, c->step};
        if (is_temporary(c, outcome, source->table)) {
            pass_through(c, &edges, edge);
            may_repeat = true;
        } else if (may_repeat) {
            add_once(c, &edges, edge);
        } else {
            vec_push(c->arena, &edges, edge);
        }
    }
    return edges;
}

static bool overwrites_all(const Outcome *outcome, Name table)
{
    for (uint32_t i = 0; outcome->bound && i < outcome->bound->sinks.count; i++) {
        const Sink *sink = &outcome->bound->sinks.items[i];
        if (sink->table && name_equal(sink->table->full_name, table))
            return sink->overwrite && !sink->table->partition_columns.count;
    }
    return false;
}

static void add_flow(Collector *c, const Outcome *outcome, ColumnFlow flow)
{
    ColumnPath target = keep_path(c, flow.target);
    Edges edges = edges_of(c, outcome, target, flow);
    if (is_temporary(c, outcome, target.table)) {
        Map *tables = overwrites_all(outcome, target.table) ? &c->refilled : &c->temporaries;
        Map *columns = MAP_ENSURE(c->arena, tables, name_str(target.table), Map);
        Edges *known = MAP_ENSURE(c->arena, columns, column_key(target), Edges);
        if (!known->count)
            *known = edges;
        else
            VEC_FOREACH (edge, edges)
                add_once(c, known, *edge);
        return;
    }
    if (!edges.count)
        vec_push(c->arena, &c->step->edges, (LineageEdge){.target = target, .step = c->step});
    VEC_FOREACH (edge, edges)
        vec_push(c->arena, &c->step->edges, *edge);
}

static void note_table(Collector *c, const Table *table)
{
    Str focus = c->gathering->focus;
    if (table->temporary || !strstr(focus.data, table->name.text))
        return;
    vec_push(c->arena, &c->found.defined, keep_path(c, (ColumnPath){.table = table->full_name}));
    for (uint32_t i = 0; i < table_column_count(table); i++)
        vec_push(c->arena, &c->found.defined,
                 keep_path(c, (ColumnPath){table->full_name, table_column(table, i)->name}));
}

static void begin_step(Collector *c, const char *path, uint32_t line, Name view)
{
    c->step = ARENA_NEW(c->arena, LineageStep);
    *c->step = (LineageStep){
        .path = intern(c, name_from(path)).text, .line = line, .view = intern(c, view)};
    vec_push(c->arena, &c->found.steps, c->step);
    if (view.text)
        map_put_name(c->arena, &c->views, c->step->view, c);
}

/* Each table's edges, and then those of its columns. */
static void add_writes(Collector *c, const Outcome *outcome, ColumnFlows flows, ColumnPaths tables)
{
    for (uint32_t i = 0; i < flows.count; i++) {
        if (i == 0 || !name_equal(flows.items[i].target.table, flows.items[i - 1].target.table))
            add_flow(c, outcome,
                     (ColumnFlow){{.table = flows.items[i].target.table}, tables, false});
        add_flow(c, outcome, flows.items[i]);
    }
    VEC_FOREACH (entry, c->refilled.entries)
        map_put(c->arena, &c->temporaries, entry->key, entry->value);
    c->refilled = (Map){0};
}

static void add_step(Collector *c, const Outcome *outcome, const StatementFlows *flows)
{
    add_writes(c, outcome, flows->flows, flows->tables_read);
    const ColumnPaths reads[] = {flows->tables_read, flows->columns_read};
    for (size_t i = 0; i < COUNT_OF(reads); i++)
        VEC_FOREACH (path, reads[i])
            if (!is_temporary(c, outcome, path->table))
                vec_push(c->arena, &c->step->reads, keep_path(c, *path));
}

/* RENAME TO and EXCHANGE PARTITION move every column as it is. */
static void add_move(Collector *c, const Outcome *outcome, Name from, Name to)
{
    ColumnPath table = {.table = from}, columns = {from, name_from("*")};
    ColumnFlow flow = {{to, columns.column}, {&columns, 1, 0}, true};
    add_step(c, outcome, &(StatementFlows){.flows = {&flow, 1, 0}, .tables_read = {&table, 1, 0}});
}

static Name full_name_of(Collector *c, const AstQualifiedName *written)
{
    TableName name = table_name_of(written);
    return intern(c, table_new(c->cx, name.database, name.name)->full_name);
}

/* Returns what had filled it. */
static const Map *empty_temporary(Collector *c, const Outcome *outcome, Name table)
{
    const Map *columns = map_get_name(&c->temporaries, table);
    if (is_temporary(c, outcome, table))
        map_put_name(c->arena, &c->temporaries, table, NULL);
    return columns;
}

static void collect_ddl(Collector *c, const Outcome *outcome, const Location *place)
{
    const AstDrop *drop = AST_AS(AstDrop, outcome->statement);
    const AstTruncate *truncate = AST_AS(AstTruncate, outcome->statement);
    const AstAlter *alter = AST_AS(AstAlter, outcome->statement);
    const AstRename *rename = alter ? AST_AS(AstRename, alter->action) : NULL;
    const AstExchangePartition *exchange =
        alter ? AST_AS(AstExchangePartition, alter->action) : NULL;
    if ((drop && drop->object == OBJECT_TABLE) || (truncate && !truncate->partition))
        empty_temporary(c, outcome, full_name_of(c, drop ? drop->name : truncate->table));
    if (!rename && !exchange)
        return;
    Name from = full_name_of(c, rename ? alter->name : exchange->table),
         to = full_name_of(c, rename ? rename->name : alter->name);
    if (rename && is_temporary(c, outcome, from)) {
        map_put_name(c->arena, &c->temporaries, to, empty_temporary(c, outcome, from));
        return;
    }
    begin_step(c, place->path, place->line, (Name){0});
    add_move(c, outcome, from, to);
}

static void collect(void *data, Session *session, const Outcome *outcome)
{
    Collector *c = data;
    Ctx *cx = c->cx = &session->cx;
    const Statement *statement = outcome_query(outcome);
    if (!outcome->ok && !statement) {
        c->found.failures++;
        findings_write(cx, &c->found.errors, c->gathering->color);
        return;
    }
    if (!outcome_takes_effect(outcome))
        return;
    const Table *table = outcome->ddl ? outcome->ddl->table : NULL;
    if (table && !table->undefined)
        note_table(c, table);
    Location place = span_locate(&cx->sources, outcome->span);
    if (!statement) {
        collect_ddl(c, outcome, &place);
        return;
    }
    begin_step(c, place.path, place.line, table && !outcome->bound ? table->full_name : (Name){0});
    StatementFlows flows = statement_flows(cx, outcome);
    add_step(c, outcome, &flows);
    VEC_FOREACH (read, flows.tables)
        note_table(c, *read);

    /* The file that defines a view may not be among the inputs. */
    VEC_FOREACH (shared, statement->shared) {
        const Table *view = (*shared)->view;
        if (!view || map_get_name(&c->views, view->full_name))
            continue;
        begin_step(c, view->origin.path ? view->origin.path : place.path, view->origin.line,
                   view->full_name);
        flows = view_flows(cx, *shared);
        add_step(c, outcome, &flows);
    }
}

static FileLineage gather_on(const Gathering *gathering, RepoFile *file, HiveVersions version,
                             Arena *arena)
{
    Collector collector = {.gathering = gathering, .arena = arena, .found.errors = buf_new(arena)};
    repository_run(file, version,
                   &(SessionConfig){.mode = SESSION_COMPILE,
                                    .optimizer.verdict_only = true,
                                    .listen = collect,
                                    .data = &collector});
    return collector.found;
}

static void gather_file(void *data, RepoFile *file, size_t index, RepoWorker *worker)
{
    const Gathering *gathering = data;
    if (!file->is_selected || !file->text.data || repository_dialect(file, &worker->scratch))
        return;
    FileLineage best = {.failures = UINT32_MAX};
    for (HiveVersions version = 0;
         best.failures && (version = repository_next_version(file, version));) {
        FileLineage other = gather_on(gathering, file, version, &worker->lasting);
        best = other.failures < best.failures ? other : best;
    }
    gathering->files[index] = best;
}

Lineage lineage_gather(Repository *repository, const char *focus, bool color)
{
    Arena *arena = repository->arena;
    Gathering gathering = {str_lower(arena, str_from(focus)), color,
                           ARENA_ARRAY(arena, FileLineage, repository->files.count)};
    repository_each(repository, gather_file, &gathering);

    Lineage lineage = {.arena = arena, .errors = buf_new(arena), .focus_tree = buf_new(arena)};
    Map views = {0};
    for (FileLineage *file = gathering.files; file < gathering.files + repository->files.count;
         file++) {
        buf_str(&lineage.errors, (Str){file->errors.data, file->errors.length});
        VEC_FOREACH (path, file->defined)
            vec_push(arena, &lineage.defined, *path);
        VEC_FOREACH (item, file->steps) {
            LineageStep *step = *item;
            Str key = step->view.text
                          ? str_format(arena, "%s %s:%u", step->view.text, step->path, step->line)
                          : (Str){0};
            if (key.data && map_get(&views, key))
                continue;
            if (key.data)
                map_put(arena, &views, key, step);
            vec_push(arena, &lineage.steps, step);
        }
    }
    return lineage;
}
