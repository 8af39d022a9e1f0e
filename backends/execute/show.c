/* SHOW, as Hive prints it. */
#include "analyzer/catalog/setting_table.h"

#include "analyzer/functions/function.h"
#include "backends/execute/work.h"

/* A pattern is a regular expression in which `*` is any text; from Hive 4 on, so is `%`. */
static Regex *compile_pattern(Work *work, const AstShow *show)
{
    bool is_like =
        ctx_has(work->cx, BEHAVIOUR_SHOW_WITH_LIKE_PATTERNS) && show->what != SHOW_COLUMNS;
    Buf regex = buf_new(work->cx->arena);
    buf_text(&regex, "(?i)");
    for (const char *at = show->pattern->text.data; *at; at++) {
        if (*at == '\\' && at[1])
            buf_str(&regex, (Str){at++, 2});
        else if (*at == '*' || (is_like && *at == '%'))
            buf_text(&regex, ".*");
        else
            buf_char(&regex, (char)(is_like && *at == '_' ? '.' : *at));
    }
    Regex *compiled = regex_new(work->cx->arena);
    const char *fault = regex_compile(compiled, work->cx->arena, buf_view(&regex));
    if (fault)
        diag_report(work->cx, DIAG_COMMAND_FAILED, show->pattern->span,
                    "the pattern is not valid: %s", fault);
    return fault ? NULL : compiled;
}

static bool is_shown(const Work *work, Str name)
{
    return !work->pattern || regex_match_whole(work->pattern, name) == REGEX_MATCH;
}

static void show_names(Work *work, const char *heading, const char *json_key, StrVec names)
{
    if (json_key && wants_json(work)) {
        show_names_as_json(work, json_key, names);
        return;
    }
    result_begin_text(work, heading);
    VEC_FOREACH (name, names)
        result_row(work, name);
}

static void show_keys(Work *work, const AstShow *show, const char *heading, const Overlay *all)
{
    OverlayEntries entries = overlay_list(work->cx->arena, all);
    StrVec names = {0};
    VEC_FOREACH (entry, entries)
        if (is_shown(work, entry->key))
            vec_push(work->cx->arena, &names, entry->key);
    show_names(work, heading, show->what == SHOW_DATABASES ? "databases" : NULL, names);
}

/* With the names that Hive has from the start, separated by spaces. */
static void show_objects(Work *work, const AstShow *show, const char *heading, CatalogKind kind,
                         const char *built_in)
{
    Overlay all = overlay_on(&work->cx->catalog->objects[kind]);
    for (size_t length; (length = strcspn(built_in, " "));
         built_in += length + (built_in[length] != 0))
        overlay_put(work->cx->arena, &all, (Str){built_in, length}, built_in);
    show_keys(work, show, heading, &all);
}

static void show_functions(Work *work, const AstShow *show)
{
    Ctx *cx = work->cx;
    Overlay all = overlay_on(&cx->catalog->objects[CATALOG_FUNCTION]);
    OverlayEntries macros = overlay_list(cx->arena, &cx->catalog->objects[CATALOG_MACRO]);
    VEC_FOREACH (macro, macros)
        overlay_put(cx->arena, &all, macro->key, macro->value);
    for (const Function *function = NULL; (function = function_next(function));)
        if ((function->versions & cx->version) && !(function->flags & FUNCTION_HIDDEN))
            overlay_put(cx->arena, &all, function->name, function);
    show_keys(work, show, "tab_name", &all);
}

const char *table_type_name(const Table *table)
{
    static const char *const NAMES[] = {"MANAGED_TABLE", "EXTERNAL_TABLE", "VIRTUAL_VIEW",
                                        "MATERIALIZED_VIEW"};
    return NAMES[table->kind];
}

static bool is_of_shown_kind(const AstShow *show, const Table *table)
{
    if (show->what == SHOW_VIEWS || show->what == SHOW_MATERIALIZED_VIEWS)
        return table->kind == (show->what == SHOW_VIEWS ? TABLE_VIEW : TABLE_MATERIALIZED_VIEW);
    return !show->where ||
           str_equal(AST_TO(AstLiteral, AST_TO(AstBinary, show->where)->right)->text,
                     str_from(table_type_name(table)));
}

static Str thrift_columns(Work *work, TableColumns columns)
{
    Buf text = buf_new(work->cx->arena);
    VEC_FOREACH (column, columns) {
        TypeKind kind = column->type->kind;
        static const char *const NAMES[] = {[TYPE_BOOLEAN] = "bool", "byte", "i16", "i32", "i64"};
        buf_format(&text, "%s %s %s", text.length ? "," : "",
                   kind >= TYPE_BOOLEAN && kind <= TYPE_BIGINT
                       ? NAMES[kind]
                       : type_name(work->cx->arena, column->type),
                   column->name.text);
    }
    return buf_view(&text);
}

static void show_status(Work *work, const Table *table)
{
    Ctx *cx = work->cx;
    const Partition *partition =
        work->ddl->partitions.count ? work->ddl->partitions.items[0] : NULL;
    const TableStorage *storage = partition ? partition->storage : table->storage;
    bool is_partitioned = table->partition_columns.count;
    BasicStats stats = {0};
    if (!table_is_view(table))
        count_files(cx, table_folder(cx, work->warehouse, table, partition), &stats);
    result_line(work, "tableName:%s", table->name.text);
    result_line(work, "owner:%.*s", STR_ARG(table->owner));
    result_line(work, "location:%s",
                table_is_view(table)
                    ? "null"
                    : work_uri(work, partition_location(cx, table, partition)).data);
    result_line(work, "inputformat:%.*s", STR_ARG(storage->input_format));
    result_line(work, "outputformat:%.*s", STR_ARG(storage->output_format));
    result_line(work, "columns:struct columns {%s}", thrift_columns(work, table->columns).data);
    result_line(work, "partitioned:%s", is_partitioned ? "true" : "false");
    result_line(work,
                is_partitioned ? "partitionColumns:struct partition_columns {%s}"
                               : "partitionColumns:%s",
                thrift_columns(work, table->partition_columns).data);
    result_line(work, "totalNumberFiles:%lld", (long long)stats.files);
    result_line(work, "totalFileSize:%lld", (long long)stats.file_bytes);
    result_line(work, "%s", "");
}

static Tables shown_tables(Work *work, const AstShow *show)
{
    Ctx *cx = work->cx;
    Tables all = catalog_list_tables(cx, show->database ? show->database->name
                                                        : cx->catalog->current_database);
    Tables shown = {0};
    VEC_FOREACH (table, all)
        if (is_of_shown_kind(show, *table) && is_shown(work, name_str((*table)->name)))
            vec_push(cx->arena, &shown, *table);
    return shown;
}

static void show_tables(Work *work, const AstShow *show)
{
    Tables tables = shown_tables(work, show);
    if (show->what == SHOW_TABLE_EXTENDED) {
        result_begin_text(work, "tab_name");
        VEC_FOREACH (table, tables)
            show_status(work, *table);
    } else if (show->what == SHOW_MATERIALIZED_VIEWS) {
        result_begin_text(work, "mv_name rewrite_enabled mode");
        result_line(work, "%-20s\t%-20s\t%-20s", "# MV Name", "Rewriting Enabled", "Mode");
        VEC_FOREACH (table, tables)
            result_line(work, "%-20s\t%-20s\t%-20s", (*table)->name.text,
                        (*table)->rewrite_enabled ? "Yes" : "No", "Manual refresh");
    } else if (show->extended) {
        result_begin_text(work, "tab_name table_type");
        result_line(work, "%-20s\t%-20s", "# Table Name", "Table Type");
        VEC_FOREACH (table, tables)
            result_line(work, "%-20s\t%-20s", (*table)->name.text, table_type_name(*table));
    } else {
        StrVec names = {0};
        VEC_FOREACH (table, tables)
            vec_push(work->cx->arena, &names, name_str((*table)->name));
        show_names(work, "tab_name", "tables", names);
    }
}

static void show_columns(Work *work, const AstShow *show)
{
    const Table *table = work->ddl->table;
    Overlay sorted = {0};
    for (uint32_t i = 0; i < table_column_count(table); i++)
        if (is_shown(work, name_str(table_column(table, i)->name)))
            overlay_put(work->cx->arena, &sorted, name_str(table_column(table, i)->name), table);
    OverlayEntries names = {sorted.own.entries.items, sorted.count, sorted.count};
    if (show->sorted)
        names = overlay_list(work->cx->arena, &sorted);
    result_begin_text(work, "field");
    VEC_FOREACH (name, names)
        result_line(work, "%-20s", name->key.data);
}

Properties shown_properties(Ctx *cx, Properties properties, const BasicStats *stats)
{
    Arena *arena = cx->arena;
    Overlay sorted = {0};
    VEC_FOREACH (property, properties)
        overlay_put(arena, &sorted, property->key, &property->value);
    const char *const keys[] = {"numRows", "rawDataSize", "totalSize", "numFiles"};
    for (size_t i = 0; stats && i < COUNT_OF(keys); i++) {
        int64_t number =
            (int64_t[]){stats->rows, stats->raw_bytes, stats->file_bytes, stats->files}[i];
        Str text = str_format(arena, "%lld", (long long)number);
        if (number >= 0)
            overlay_put(arena, &sorted, str_from(keys[i]), arena_copy(arena, &text, sizeof text));
    }
    OverlayEntries entries = overlay_list(arena, &sorted);
    Properties shown = {0};
    VEC_FOREACH (entry, entries)
        vec_push(arena, &shown, (Property){entry->key, *(const Str *)entry->value});
    return shown;
}

static void show_properties(Work *work, const AstShow *show)
{
    const Table *table = work->ddl->table;
    Properties properties = shown_properties(work->cx, table->properties, &table->stats);
    result_begin_text(work, "prpt_name prpt_value");
    const char *key = show->pattern ? show->pattern->text.data : NULL;
    if (key && !properties_get(properties, key).data)
        result_line(work, "Table %s does not have property: %s", table->full_name.text, key);
    VEC_FOREACH (property, properties)
        if (!key || str_equal(property->key, str_from(key)))
            result_row(work, (Str[]){property->key, property->value});
}

static void show_default(Work *work, Str name)
{
    static const char *const TYPES[] = {"STRING", "BOOLEAN", "INT", "LONG", "FLOAT"};
    SettingFacts facts = setting_facts(setting_find(name), work->cx->version);
    result_begin_text(work, "default type desc");
    result_line(work, "%s\t%s\t", facts.default_value ? facts.default_value : "",
                TYPES[facts.kind < COUNT_OF(TYPES) ? facts.kind : KIND_TEXT]);
}

static void show_locks(Work *work)
{
    Name table = work->ddl->table ? work->ddl->table->full_name : (Name){0};
    OverlayEntries locks = overlay_list(work->cx->arena, &work->cx->catalog->objects[CATALOG_LOCK]);
    result_begin_text(work, "tab_name mode");
    VEC_FOREACH (entry, locks) {
        char *name = (char *)str_copy(work->cx->arena, entry->key).data, *dot = strchr(name, '.');
        if (table.text && !str_equal((Str){name, strcspn(name, "@")}, name_str(table)))
            continue;
        if (dot)
            *dot = '@';
        result_line(work, "%s\t%s", name, ((const CatalogObject *)entry->value)->text.data);
    }
}

bool run_show(Work *work, const AstShow *show)
{
    const Table *table = work->ddl->table;
    if (table &&
        (table->undefined || (show->what == SHOW_PARTITIONS && table->storage_handler.data)))
        return work_unsupported(work, "SHOW on a table that another system describes");
    if (show->pattern && show->what != SHOW_TBLPROPERTIES && show->what != SHOW_CONF &&
        !(work->pattern = compile_pattern(work, show)))
        return false;
    switch (show->what) {
    case SHOW_DATABASES:
        show_keys(work, show, "database_name", &work->cx->catalog->databases);
        break;
    case SHOW_TABLES:
    case SHOW_VIEWS:
    case SHOW_MATERIALIZED_VIEWS:
    case SHOW_TABLE_EXTENDED:
        show_tables(work, show);
        break;
    case SHOW_COLUMNS:
        show_columns(work, show);
        break;
    case SHOW_FUNCTIONS:
        show_functions(work, show);
        break;
    case SHOW_PARTITIONS:
        show_partitions(work, show);
        break;
    case SHOW_CREATE_DATABASE:
        show_create_database(work, catalog_find_database(work->cx, show->name->name->name));
        break;
    case SHOW_CREATE_TABLE:
        show_create_table(work, table);
        break;
    case SHOW_TBLPROPERTIES:
        show_properties(work, show);
        break;
    case SHOW_CONF:
        show_default(work, show->pattern->text);
        break;
    case SHOW_LOCKS:
        show_locks(work);
        break;
    case SHOW_CATALOGS:
        show_objects(work, show, "catalog_name", CATALOG_CATALOG, "hive");
        break;
    case SHOW_CONNECTORS:
        show_objects(work, show, "connector_name", CATALOG_CONNECTOR, "");
        break;
    case SHOW_ROLES:
        show_objects(work, show, "role", CATALOG_ROLE, "admin public");
        break;
    case SHOW_RESOURCE_PLANS:
        show_objects(work, show, "rp_name", CATALOG_RESOURCE_PLAN, "");
        break;
    /* Between statements there is no transaction, and no table ever needs compacting. */
    case SHOW_TRANSACTIONS:
        result_begin_text(work, "txnid state startedtime lastheartbeattime user host");
        break;
    case SHOW_COMPACTIONS:
        result_begin_text(work, "compactionid dbname tabname partname type state");
        break;
    case SHOW_RESOURCE_PLAN:
    case SHOW_INDEXES:
    case SHOW_CURRENT_ROLES:
    case SHOW_ROLE_GRANT:
    case SHOW_PRINCIPALS:
        return work_unsupported(
            work,
            str_format(work->cx->arena, "SHOW %s", AST_ENUM_TEXT(AstShowKind, show->what)).data);
    }
    return true;
}
