/* Each function here both writes and reads its part of an entry, so the two cannot drift apart.
 * A field that is empty or zero is left out. */
#include "backends/storage/catalog_json.h"

#include <math.h>

#include "analyzer/catalog/formats.h"
#include "analyzer/catalog/type_syntax.h"
#include "analyzer/types/type.h"
#include "ast/base/utf8.h"

typedef struct Coder {
    Ctx *cx;
    json_t *object;
    bool writes;
    bool *is_damaged;
} Coder;

/* Text that is not UTF-8, such as a delimiter of one high byte, is an array of its bytes. */
static void put_text(Coder coder, const char *key, Str text)
{
    Arena *arena = coder.cx->arena;
    bool is_utf8 = utf8_is_valid(text);
    json_t *json = json_put(arena, coder.object, key,
                            is_utf8 ? json_stringn_nocheck(text.data, text.length) : json_array());
    for (size_t i = 0; !is_utf8 && i < text.length; i++)
        json_push(arena, json, json_integer((unsigned char)text.data[i]));
}

static Str text_from_json(Ctx *cx, const json_t *json)
{
    if (!json_is_array(json))
        return (Str){json_string_value(json), json_string_length(json)};
    Buf text = buf_new(cx->arena);
    for (size_t i = 0; i < json_array_size(json); i++)
        buf_char(&text, (char)json_integer_value(json_array_get(json, i)));
    return buf_view(&text);
}

static void code_text(Coder coder, const char *key, Str *text)
{
    if (!coder.writes)
        *text = text_from_json(coder.cx, json_object_get(coder.object, key));
    else if (text->data)
        put_text(coder, key, *text);
}

static void code_name(Coder coder, const char *key, Name *name)
{
    Str text = name_str(*name);
    code_text(coder, key, &text);
    if (!coder.writes && text.data)
        *name = name_make(coder.cx->arena, text);
}

static void code_needed_name(Coder coder, const char *key, Name *name)
{
    code_name(coder, key, name);
    if (!name->text) {
        *coder.is_damaged = true;
        *name = name_from("");
    }
}

static int64_t code_integer(Coder coder, const char *key, int64_t number, int64_t usual)
{
    if (coder.writes) {
        if (number != usual)
            json_put(coder.cx->arena, coder.object, key, json_integer(number));
        return number;
    }
    const json_t *json = json_object_get(coder.object, key);
    return json ? json_integer_value(json) : usual;
}

static void code_count(Coder coder, const char *key, int64_t *count)
{
    *count = code_integer(coder, key, *count, STATISTIC_UNKNOWN);
}

static void code_flag(Coder coder, const char *key, bool *flag)
{
    if (!coder.writes)
        *flag = json_is_true(json_object_get(coder.object, key));
    else if (*flag)
        json_put(coder.cx->arena, coder.object, key, json_true());
}

static void code_real(Coder coder, const char *key, double *real)
{
    if (coder.writes && isfinite(*real))
        json_put(coder.cx->arena, coder.object, key, json_real(*real));
    else if (!coder.writes)
        *real = json_number_value(json_object_get(coder.object, key));
}

/* An enumeration's value, by its place among words that are separated by spaces. */
static unsigned code_word(Coder coder, const char *key, unsigned value, const char *words)
{
    Str read =
        coder.writes ? (Str){0} : text_from_json(coder.cx, json_object_get(coder.object, key));
    for (unsigned i = 0; *words; i++) {
        Str word = {words, strcspn(words, " ")};
        if (coder.writes ? i == value : str_equal(word, read)) {
            code_text(coder, key, &word);
            return i;
        }
        words += word.length + (words[word.length] != '\0');
    }
    *coder.is_damaged = true;
    return 0;
}

static Coder nested(Coder coder, const char *key)
{
    json_t *parent = coder.object;
    if (coder.writes)
        json_put(coder.cx->arena, parent, key, json_object());
    coder.object = json_object_get(parent, key);
    return coder;
}

/* Returns the items, which are new if it reads. Items are never written to otherwise. */
static void *code_items(Coder coder, const char *key, void *items, uint32_t *count, size_t size,
                        void (*code_item)(Coder coder, void *item))
{
    if (coder.writes && *count)
        json_put(coder.cx->arena, coder.object, key, json_array());
    json_t *array = json_object_get(coder.object, key);
    if (!coder.writes) {
        *count = (uint32_t)json_array_size(array);
        items = arena_alloc(coder.cx->arena, *count * size);
    }
    for (uint32_t i = 0; i < *count; i++) {
        void *item = (char *)items + i * size;
        if (coder.writes) {
            json_push(coder.cx->arena, array, json_object());
            item = arena_copy(coder.cx->arena, item, size);
        }
        coder.object = json_array_get(array, i);
        code_item(coder, item);
    }
    return items;
}

#define CODE_VEC(coder, key, vec, code_item)                                                       \
    ((vec).items =                                                                                 \
         code_items(coder, key, (vec).items, &(vec).count, sizeof *(vec).items, code_item))

static void code_name_item(Coder coder, void *name)
{
    code_needed_name(coder, "name", name);
}

static void code_text_item(Coder coder, void *item)
{
    Str *text = item;
    code_text(coder, "value", text);
    *coder.is_damaged |= !text->data;
}

static void code_property(Coder coder, void *item)
{
    Property *property = item;
    code_text(coder, "key", &property->key);
    code_text(coder, "value", &property->value);
    *coder.is_damaged |= !property->key.data;
}

/* Absent if it is unknown. A type that could not be read back would spoil the whole catalog. */
static Str type_text(Ctx *cx, const Type *type)
{
    if (type_has_unknown(type))
        return (Str){0};
    Buf text = buf_new(cx->arena);
    type_print_quoted(&text, type);
    if (!type_is_primitive(type) && !type_parse(cx->arena, buf_view(&text)))
        guard_fail(&cx->guard, GUARD_TOO_DEEP);
    return buf_view(&text);
}

static void code_column(Coder coder, void *item)
{
    TableColumn *column = item;
    code_needed_name(coder, "name", &column->name);
    Str type = coder.writes ? type_text(coder.cx, column->type) : (Str){0};
    code_text(coder, "type", &type);
    if (!coder.writes)
        column->type = type.data ? type_parse(coder.cx->arena, type) : T_UNKNOWN;
    *coder.is_damaged |= !column->type;
    code_text(coder, "comment", &column->comment);
}

static void code_sort_column(Coder coder, void *item)
{
    SortColumn *column = item;
    code_needed_name(coder, "name", &column->name);
    code_flag(coder, "descending", &column->descending);
}

static void code_skewed_value(Coder coder, void *item)
{
    StrVec *parts = item;
    CODE_VEC(coder, "parts", *parts, code_text_item);
}

static void code_constraint(Coder coder, void *item)
{
    Constraint *constraint = item;
    constraint->kind = code_word(coder, "kind", constraint->kind,
                                 "primary_key foreign_key unique not_null default check");
    code_needed_name(coder, "name", &constraint->name);
    CODE_VEC(coder, "columns", constraint->columns, code_name_item);
    code_flag(coder, "enabled", &constraint->enabled);
    code_flag(coder, "rely", &constraint->rely);
    code_text(coder, "expression", &constraint->expression);
    code_name(coder, "parent_database", &constraint->parent_database);
    code_name(coder, "parent_table", &constraint->parent_table);
    CODE_VEC(coder, "parent_columns", constraint->parent_columns, code_name_item);
}

static const TableStorage *code_storage(Coder coder, const TableStorage *given)
{
    coder = nested(coder, "storage");
    TableStorage *storage =
        coder.writes ? storage_draft(coder.cx, given) : NEW(coder.cx, TableStorage);
    code_text(coder, "input_format", &storage->input_format);
    code_text(coder, "output_format", &storage->output_format);
    code_text(coder, "serde", &storage->serde);
    CODE_VEC(coder, "serde_properties", storage->serde_properties, code_property);
    code_text(coder, "location", &storage->location);
    storage->format = format_of_input_class(storage->input_format);
    return storage;
}

static void code_basic_stats(Coder coder, BasicStats *stats)
{
    code_count(coder, "rows", &stats->rows);
    code_count(coder, "raw_bytes", &stats->raw_bytes);
    code_count(coder, "file_bytes", &stats->file_bytes);
    code_count(coder, "files", &stats->files);
}

static void code_table(Coder coder, Table *table)
{
    code_needed_name(coder, "database", &table->database);
    code_needed_name(coder, "name", &table->name);
    table->kind = code_word(coder, "kind", table->kind, "managed external view materialized_view");
    table->acid = code_word(coder, "acid", table->acid, "none insert_only full");
    code_text(coder, "storage_handler", &table->storage_handler);
    code_flag(coder, "open", &table->open);
    CODE_VEC(coder, "columns", table->columns, code_column);
    CODE_VEC(coder, "partition_columns", table->partition_columns, code_column);
    table->buckets.count = (int32_t)code_integer(coder, "buckets", table->buckets.count, 0);
    CODE_VEC(coder, "clustered_by", table->buckets.columns, code_name_item);
    CODE_VEC(coder, "sorted_by", table->buckets.sorted_by, code_sort_column);
    CODE_VEC(coder, "skewed_by", table->skew.columns, code_name_item);
    CODE_VEC(coder, "skewed_on", table->skew.values, code_skewed_value);
    code_flag(coder, "as_directories", &table->skew.as_directories);
    CODE_VEC(coder, "constraints", table->constraints, code_constraint);
    table->storage = code_storage(coder, table->storage);
    CODE_VEC(coder, "properties", table->properties, code_property);
    code_text(coder, "owner", &table->owner);
    code_text(coder, "fetched_schema", &table->fetched_schema);
    code_text(coder, "view_text", &table->view_text);
    code_name(coder, "view_database", &table->view_database);
    CODE_VEC(coder, "view_reads", table->view_reads, code_name_item);
    CODE_VEC(coder, "view_stars", table->view_stars, code_name_item);
    code_flag(coder, "rewrite_enabled", &table->rewrite_enabled);
    table->last_write_id = code_integer(coder, "last_write_id", table->last_write_id, 0);
    code_basic_stats(coder, &table->stats);
    table->full_name = table_full_name(coder.cx->arena, table->database, table->name);
    table_index_columns(coder.cx->arena, table);
}

/* Storage and columns are written only where they are not the table's. */
static void code_partition(Coder coder, Partition *partition, const Table *owner)
{
    if (!coder.writes)
        *partition = (Partition){.storage = owner->storage, .columns = owner->columns};
    CODE_VEC(coder, "values", partition->values, code_text_item);
    if (coder.writes ? partition->storage != owner->storage
                     : json_object_get(coder.object, "storage") != NULL)
        partition->storage = code_storage(coder, partition->storage);
    if (coder.writes ? partition->columns.items != owner->columns.items
                     : json_object_get(coder.object, "columns") != NULL)
        CODE_VEC(coder, "columns", partition->columns, code_column);
    code_text(coder, "location", &partition->location);
    CODE_VEC(coder, "properties", partition->properties, code_property);
    code_basic_stats(coder, &partition->stats);
    code_flag(coder, "archived", &partition->archived);
    *coder.is_damaged |= partition->values.count != owner->partition_columns.count;
    if (!*coder.is_damaged)
        partition->name = partition_name(coder.cx->arena, owner, partition->values);
}

static void code_column_stats(Coder coder, ColumnStats *stats)
{
    code_count(coder, "distinct", &stats->distinct);
    code_count(coder, "nulls", &stats->nulls);
    code_count(coder, "trues", &stats->trues);
    code_count(coder, "falses", &stats->falses);
    code_count(coder, "max_length", &stats->max_length);
    code_real(coder, "average_length", &stats->average_length);
    code_flag(coder, "has_range", &stats->has_range);
    code_real(coder, "low", &stats->low);
    code_real(coder, "high", &stats->high);
    code_text(coder, "low_text", &stats->low_text);
    code_text(coder, "high_text", &stats->high_text);
}

static void code_database(Coder coder, Database *database)
{
    code_needed_name(coder, "name", &database->name);
    code_text(coder, "comment", &database->comment);
    code_text(coder, "location", &database->location);
    code_text(coder, "managed_location", &database->managed_location);
    code_text(coder, "owner", &database->owner);
    code_text(coder, "owner_kind", &database->owner_kind);
    code_name(coder, "connector", &database->connector);
    CODE_VEC(coder, "properties", database->properties, code_property);
}

static void code_object(Coder coder, CatalogObject *object)
{
    object->kind = code_word(coder, "kind", object->kind,
                             "macro function role index catalog connector resource_plan pool "
                             "trigger mapping scheduled_query");
    code_text(coder, "name", &object->name);
    code_text(coder, "text", &object->text);
    CODE_VEC(coder, "properties", object->properties, code_property);
    *coder.is_damaged |= !object->name.data;
}

/* A copy of one side of an edit to be coded, or NULL if the edit has no such side. */
static void *side(Coder *coder, const char *key, const void *entry, size_t size)
{
    if (coder->writes ? !entry : !json_object_get(coder->object, key))
        return NULL;
    *coder = nested(*coder, key);
    return coder->writes ? arena_copy(coder->cx->arena, entry, size)
                         : arena_alloc(coder->cx->arena, size);
}

static const Table *code_table_reference(Coder coder, const char *key, const Table *table)
{
    Name name = table ? table->full_name : (Name){0};
    code_name(coder, key, &name);
    return coder.writes || !name.text ? table : catalog_find_permanent_table(coder.cx, name);
}

static const Partition *code_partition_reference(Coder coder, const char *key, const Table *owner,
                                                 const Partition *partition)
{
    Str name = partition ? partition->name : (Str){0};
    code_text(coder, key, &name);
    return coder.writes || !name.data ? partition : table_find_partition(owner, name);
}

static void code_whole_edit(Coder coder, Edit *edit)
{
    Coder before = coder, after = coder;
    if (edit->kind == EDIT_DATABASE) {
        Database *old = side(&before, "before", edit->database.before, sizeof *old);
        Database *new = side(&after, "after", edit->database.after, sizeof *new);
        if (old)
            code_database(before, old);
        if (new)
            code_database(after, new);
        *edit = (Edit){EDIT_DATABASE, .database = {old, new}};
        *coder.is_damaged |= !old && !new;
    } else if (edit->kind == EDIT_OBJECT) {
        CatalogObject *old = side(&before, "before", edit->object.before, sizeof *old);
        CatalogObject *new = side(&after, "after", edit->object.after, sizeof *new);
        if (old)
            code_object(before, old);
        if (new)
            code_object(after, new);
        *edit = (Edit){EDIT_OBJECT, .object = {old, new}};
    } else {
        Table *new = side(&after, "after", edit->table.after, sizeof *new);
        if (new)
            code_table(after, new);
        *edit = (Edit){EDIT_TABLE,
                       .table = {code_table_reference(coder, "before", edit->table.before), new}};
    }
}

static void code_edit(Coder coder, Edit *edit)
{
    edit->kind =
        code_word(coder, "edit", edit->kind, "use database table partition statistics object");
    if (edit->kind != EDIT_PARTITION && edit->kind != EDIT_COLUMN_STATS) {
        code_whole_edit(coder, edit);
        return;
    }
    if (coder.writes || !edit->owner)
        edit->owner = code_table_reference(coder, "table", edit->owner);
    if (!edit->owner) {
        *coder.is_damaged = true;
        return;
    }
    Coder after = coder;
    if (edit->kind == EDIT_PARTITION) {
        edit->partition.before =
            code_partition_reference(coder, "before", edit->owner, edit->partition.before);
        Partition *new = side(&after, "after", edit->partition.after, sizeof *new);
        if (new)
            code_partition(after, new, edit->owner);
        edit->partition.after = new;
        return;
    }
    edit->stats.partition =
        code_partition_reference(coder, "partition", edit->owner, edit->stats.partition);
    code_needed_name(coder, "column", &edit->stats.column);
    ColumnStats *new = side(&after, "after", edit->stats.after, sizeof *new);
    if (new)
        code_column_stats(after, new);
    edit->stats.after = new;
}

static bool is_temporary(const Edit *edit)
{
    if (edit->kind == EDIT_TABLE)
        return (edit->table.after ? edit->table.after : edit->table.before)->temporary;
    if (edit->kind == EDIT_OBJECT)
        return (edit->object.after ? edit->object.after : edit->object.before)->temporary;
    return edit->owner && edit->owner->temporary;
}

json_t *change_to_json(Ctx *cx, CatalogChange change, bool with_temporary)
{
    json_t *edits = json_owned(cx->arena, json_array());
    bool is_damaged = false;
    const Table *altered = NULL;
    VEC_FOREACH (edit, change) {
        if (edit->kind == EDIT_USE || (is_temporary(edit) && !with_temporary))
            continue;
        Edit copy = *edit;
        if (copy.kind == EDIT_TABLE)
            altered = copy.table.after;
        /* When it is read, a partition's table is as the edits before it have left it. */
        if (copy.owner && altered && name_equal(altered->full_name, copy.owner->full_name))
            copy.owner = altered;
        json_t *object = json_push(cx->arena, edits, json_object());
        code_edit((Coder){cx, object, true, &is_damaged}, &copy);
    }
    return edits;
}

bool edit_from_json(Ctx *cx, json_t *json, const Table *owner, Edit *edit)
{
    bool is_damaged = false;
    *edit = (Edit){.owner = owner};
    code_edit((Coder){cx, json, false, &is_damaged}, edit);
    return !is_damaged;
}
