/* TRANSFORM. The script reads one file and writes another, so neither side waits for the other, and
 * both files go through the SerDes of text tables. */
#include "backends/interpreter/script.h"

#include "analyzer/catalog/settings.h"
#include "analyzer/ddl/ddl.h"
#include "backends/interpreter/script_process.h"
#include "backends/storage/file_format.h"
#include "backends/storage/scan.h"

typedef struct Piping {
    Ctx *cx;
    const PlanTransform *transform;
    Table *input, *output;
    bool escapes; /* hive.transform.escape.input */
    Batches *rows;
} Piping;

/* Without a clause, or with a SerDe's name, fields are separated by tabs. */
static Table *layout_for(Ctx *cx, const AstRowFormat *clause, bool last_takes_rest)
{
    TableStorage *storage =
        storage_draft(cx, ddl_directory_storage(cx, &(AstDestination){.row_format = clause}));
    Properties usual = {0};
    if (!clause || clause->serde)
        usual = properties_with(cx->arena, usual, "field.delim", STR("\t"));
    if (!clause && last_takes_rest)
        usual =
            properties_with(cx->arena, usual, "serialization.last.column.takes.rest", STR("true"));
    storage->serde_properties = properties_merge(cx->arena, usual, storage->serde_properties);
    Table *table = table_new(cx, name_from("transform"), name_from("script"));
    table->storage = storage;
    return table;
}

static Str translate(Arena *arena, Str text, bool escapes)
{
    static const char PLAIN[] = "\\\n\r\t", LETTERS[] = "\\nrt";
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.length; i++) {
        const char *found = NULL;
        if (escapes && text.data[i] && (found = strchr(PLAIN, text.data[i])))
            buf_format(&out, "\\%c", LETTERS[found - PLAIN]);
        else if (!escapes && text.data[i] == '\\' && i + 1 < text.length && text.data[i + 1] &&
                 (found = strchr(LETTERS, text.data[i + 1])))
            buf_char(&out, PLAIN[found - LETTERS]);
        else
            buf_char(&out, text.data[i]);
        i += found && !escapes;
    }
    return buf_view(&out);
}

/* By default, a nested value reaches the script as JSON. */
static bool is_sent_as_json(const Piping *piping, const Type *type)
{
    return !piping->transform->syntax->input_format && !type_is_primitive(type);
}

static Vector column_to_send(const Piping *piping, Arena *arena, const Type *type, Vector column,
                             size_t rows)
{
    if (!is_sent_as_json(piping, type) && !(piping->escapes && type_is_text(type)))
        return column;
    Vector sent = vector_new(arena, T_STRING, rows);
    for (size_t row = 0; row < rows; row++) {
        Str text = value_as_text(arena, type, vector_get(&column, type->storage, row), NULL);
        vector_set(arena, &sent, STORAGE_STRING, rows, row,
                   text.data ? value_string(piping->escapes ? translate(arena, text, true) : text)
                             : NULL_VALUE);
    }
    return sent;
}

static bool write_input(const Piping *piping, Batches input, const char *path)
{
    Ctx *cx = piping->cx;
    Exprs args = piping->transform->args;
    const Table *table = piping->input;
    FileLayout layout = {cx, table, table->storage, table->columns, zone_for_table(cx, table)};
    Arena *scratch = arena_inside(cx->arena);
    Buf bytes = buf_new(cx->arena);
    FileWrite write = {.layout = &layout, .out = &bytes, .arena = cx->arena};
    const FileWriter *format = format_for_writing(cx->arena, &layout, &write.error);
    void *writer = format ? format->open(&write) : NULL;
    int error = 0;
    for (uint32_t i = 0; i <= input.count && writer && !write.error && !error; i++) {
        Vector *columns = ARENA_ARRAY(scratch, Vector, args.count);
        for (uint32_t c = 0; c < args.count && i < input.count; c++)
            columns[c] = column_to_send(piping, scratch, args.items[c]->type,
                                        input.items[i].columns[c], input.items[i].rows);
        if (i < input.count)
            format->write(writer, scratch, columns, input.items[i].rows);
        else if (format->finish)
            format->finish(writer);
        error = disk_append(path, buf_view(&bytes), false);
        write.flushed += bytes.length;
        bytes.length = 0;
        arena_reset(scratch);
    }
    if (write.error || error)
        diag_report(cx, DIAG_WRITE_REFUSED, piping->transform->base.span,
                    "cannot write the script's input: %s",
                    write.error ? write.error : strerror(error));
    return !write.error && !error;
}

static bool keep_batch(void *data, const Batch *batch)
{
    const Piping *piping = data;
    Arena *arena = piping->cx->arena;
    TableColumns columns = piping->output->columns;
    Batch kept = {batch->rows, ARENA_ARRAY(arena, Vector, columns.count)};
    for (uint32_t c = 0; c < columns.count; c++) {
        const Type *type = columns.items[c].type;
        kept.columns[c] = vector_new(arena, type, kept.rows);
        for (size_t row = 0; row < kept.rows; row++) {
            Value value = vector_get(&batch->columns[c], type->storage, row);
            bool is_escaped = piping->escapes && type_is_text(type) && !value.is_null;
            vector_set(arena, &kept.columns[c], type->storage, kept.rows, row,
                       is_escaped ? value_string(translate(arena, value.string, false))
                                  : value_copy(arena, type, value));
        }
    }
    vec_push(arena, piping->rows, kept);
    return true;
}

static void describe_columns(Piping *piping)
{
    Ctx *cx = piping->cx;
    const PlanTransform *transform = piping->transform;
    const AstTransform *syntax = transform->syntax;
    piping->input = layout_for(cx, syntax->input_format, false);
    piping->output = layout_for(cx, syntax->output_format, !syntax->columns.count);
    VEC_FOREACH (arg, transform->args) {
        Name name = name_from(str_format(cx->arena, "_col%u", piping->input->columns.count).data);
        const Type *type = is_sent_as_json(piping, (*arg)->type) ? T_STRING : (*arg)->type;
        vec_push(cx->arena, &piping->input->columns, (TableColumn){name, type, {0}});
    }
    VEC_FOREACH (id, transform->columns) {
        Name name = name_from(str_format(cx->arena, "_col%u", piping->output->columns.count).data);
        vec_push(cx->arena, &piping->output->columns,
                 (TableColumn){name, column_type(cx, *id), {0}});
    }
}

static void remove_folder(void *folder)
{
    disk_remove_tree(folder);
}

static bool may_run(Ctx *cx, const Interpretation *how, const PlanTransform *transform)
{
    Span span = transform->base.span;
    const AstTransform *syntax = transform->syntax;
    if (syntax->record_reader || syntax->record_writer)
        diag_report(cx, DIAG_UNSUPPORTED, span, "hqlc cannot run a RECORDREADER or RECORDWRITER");
    else if (!how->allow_exec)
        diag_hint(cx, diag_report(cx, DIAG_COMMAND_FAILED, span, "TRANSFORM would start a program"),
                  "if you trust the script, pass --allow-exec");
    else
        return true;
    return false;
}

bool run_script(Ctx *cx, const Interpretation *how, const PlanTransform *transform, Batches input,
                Batches *output)
{
    if (!may_run(cx, how, transform))
        return false;
    if (!input.count)
        return true;
    Piping piping = {.cx = cx,
                     .transform = transform,
                     .escapes = setting_bool(cx, SETTING_HIVE_TRANSFORM_ESCAPE_INPUT),
                     .rows = output};
    describe_columns(&piping);
    const char *folder = warehouse_scratch_path(how->warehouse, cx->arena);
    mkdir(how->warehouse->scratch_folder, 0777);
    mkdir(folder, 0777);
    arena_defer(cx->arena, remove_folder, (void *)folder);
    ScriptProcess process = {.command = transform->script,
                             .folder = folder,
                             .input = path_join(cx->arena, folder, "input"),
                             .output = path_join(cx->arena, folder, "output"),
                             .span = transform->base.span};
    if (!write_input(&piping, input, process.input) || !script_process_run(cx, how, &process))
        return false;
    DiskEntries files = {0};
    disk_list_files(cx->arena, process.output, &files);
    ScanRequest request = scan_request_for(cx, piping.output, process.span);
    return scan_each_batch(cx, scan_plan_files(cx, &request, NULL, files), keep_batch, &piping);
}
