/* Each function here both writes and reads its part of an entry, so the two cannot drift apart.
 * A field that is empty or zero is left out. */
#include "backends/storage/catalog_json.h"

#include "analyzer/catalog/formats.h"
#include "analyzer/types/type.h"
#include "ast/base/utf8.h"

typedef struct Codec {
    Ctx *cx;
    json_t *object;
    bool writes;
    bool *is_damaged;
} Codec;

/* Text that is not UTF-8, such as a delimiter of one high byte, is an array of its bytes. */
static json_t *text_to_json(Str text)
{
    if (utf8_is_valid(text))
        return json_stringn_nocheck(text.data, text.length);
    json_t *bytes = json_array();
    for (size_t i = 0; i < text.length; i++)
        json_array_append_new(bytes, json_integer((unsigned char)text.data[i]));
    return bytes;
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

static void code_text(Codec codec, const char *key, Str *text)
{
    if (!codec.writes)
        *text = text_from_json(codec.cx, json_object_get(codec.object, key));
    else if (text->data)
        json_object_set_new(codec.object, key, text_to_json(*text));
}

static void code_name(Codec codec, const char *key, Name *name)
{
    Str text = name_str(*name);
    code_text(codec, key, &text);
    if (!codec.writes && text.data)
        *name = name_make(codec.cx->arena, text);
}

static void code_needed_name(Codec codec, const char *key, Name *name)
{
    code_name(codec, key, name);
    if (!name->text) {
        *codec.is_damaged = true;
        *name = name_from("");
    }
}

static int64_t code_integer(Codec codec, const char *key, int64_t number, int64_t usual)
{
    if (codec.writes) {
        if (number != usual)
            json_object_set_new(codec.object, key, json_integer(number));
        return number;
    }
    const json_t *json = json_object_get(codec.object, key);
    return json ? json_integer_value(json) : usual;
}

static void code_count(Codec codec, const char *key, int64_t *count)
{
    *count = code_integer(codec, key, *count, STATISTIC_UNKNOWN);
}

static void code_flag(Codec codec, const char *key, bool *flag)
{
    if (!codec.writes)
        *flag = json_is_true(json_object_get(codec.object, key));
    else if (*flag)
        json_object_set_new(codec.object, key, json_true());
}

static void code_real(Codec codec, const char *key, double *real)
{
    if (codec.writes)
        json_object_set_new(codec.object, key, json_real(*real));
    else
        *real = json_number_value(json_object_get(codec.object, key));
}

/* An enumeration's value, by its place among words that are separated by spaces. */
static unsigned code_word(Codec codec, const char *key, unsigned value, const char *words)
{
    Str read =
        codec.writes ? (Str){0} : text_from_json(codec.cx, json_object_get(codec.object, key));
    for (unsigned i = 0; *words; i++) {
        Str word = {words, strcspn(words, " ")};
        if (codec.writes ? i == value : str_equal(word, read)) {
            code_text(codec, key, &word);
            return i;
        }
        words += word.length + (words[word.length] != '\0');
    }
    *codec.is_damaged = true;
    return 0;
}

static Codec nested(Codec codec, const char *key)
{
    json_t *parent = codec.object;
    if (codec.writes)
        json_object_set_new(parent, key, json_object());
    codec.object = json_object_get(parent, key);
    return codec;
}

/* Returns the items, which are new if it reads. Items are never written to otherwise. */
static void *code_items(Codec codec, const char *key, void *items, uint32_t *count, size_t size,
                        void (*code_item)(Codec codec, void *item))
{
    if (codec.writes && *count)
        json_object_set_new(codec.object, key, json_array());
    json_t *array = json_object_get(codec.object, key);
    if (!codec.writes) {
        *count = (uint32_t)json_array_size(array);
        items = arena_alloc(codec.cx->arena, *count * size);
    }
    for (uint32_t i = 0; i < *count; i++) {
        void *item = (char *)items + i * size;
        if (codec.writes) {
            json_array_append_new(array, json_object());
            item = arena_copy(codec.cx->arena, item, size);
        }
        codec.object = json_array_get(array, i);
        code_item(codec, item);
    }
    return items;
}

#define CODE_VEC(codec, key, vec, code_item)                                                       \
    ((vec).items =                                                                                 \
         code_items(codec, key, (vec).items, &(vec).count, sizeof *(vec).items, code_item))

static void code_name_item(Codec codec, void *name)
{
    code_needed_name(codec, "name", name);
}

static void code_text_item(Codec codec, void *item)
{
    Str *text = item;
    code_text(codec, "value", text);
    *codec.is_damaged |= !text->data;
}

static void code_property(Codec codec, void *item)
{
    Property *property = item;
    code_text(codec, "key", &property->key);
    code_text(codec, "value", &property->value);
    *codec.is_damaged |= !property->key.data;
}

static void code_column(Codec codec, void *item)
{
    TableColumn *column = item;
    code_needed_name(codec, "name", &column->name);
    Str type = codec.writes && !type_has_unknown(column->type)
                   ? str_from(type_name(codec.cx->arena, column->type))
                   : (Str){0};
    code_text(codec, "type", &type);
    if (!codec.writes)
        column->type = type.data ? type_parse(codec.cx->arena, type) : T_UNKNOWN;
    *codec.is_damaged |= !column->type;
    code_text(codec, "comment", &column->comment);
}

static void code_sort_column(Codec codec, void *item)
{
    SortColumn *column = item;
    code_needed_name(codec, "name", &column->name);
    code_flag(codec, "descending", &column->descending);
}

static void code_skewed_value(Codec codec, void *item)
{
    StrVec *parts = item;
    CODE_VEC(codec, "parts", *parts, code_text_item);
}

static void code_constraint(Codec codec, void *item)
{
    Constraint *constraint = item;
    constraint->kind = code_word(codec, "kind", constraint->kind,
                                 "primary_key foreign_key unique not_null default check");
    code_needed_name(codec, "name", &constraint->name);
    CODE_VEC(codec, "columns", constraint->columns, code_name_item);
    code_flag(codec, "enabled", &constraint->enabled);
    code_flag(codec, "rely", &constraint->rely);
    code_text(codec, "expression", &constraint->expression);
    code_name(codec, "parent_database", &constraint->parent_database);
    code_name(codec, "parent_table", &constraint->parent_table);
    CODE_VEC(codec, "parent_columns", constraint->parent_columns, code_name_item);
}

static const TableStorage *code_storage(Codec codec, const TableStorage *given)
{
    codec = nested(codec, "storage");
    TableStorage *storage =
        codec.writes ? storage_draft(codec.cx, given) : NEW(codec.cx, TableStorage);
    code_text(codec, "input_format", &storage->input_format);
    code_text(codec, "output_format", &storage->output_format);
    code_text(codec, "serde", &storage->serde);
    CODE_VEC(codec, "serde_properties", storage->serde_properties, code_property);
    code_text(codec, "location", &storage->location);
    storage->format = format_of_input_class(storage->input_format);
    return storage;
}

static void code_basic_stats(Codec codec, BasicStats *stats)
{
    code_count(codec, "rows", &stats->rows);
    code_count(codec, "raw_bytes", &stats->raw_bytes);
    code_count(codec, "file_bytes", &stats->file_bytes);
    code_count(codec, "files", &stats->files);
}

static void code_table(Codec codec, Table *table)
{
    code_needed_name(codec, "database", &table->database);
    code_needed_name(codec, "name", &table->name);
    table->kind = code_word(codec, "kind", table->kind, "managed external view materialized_view");
    table->acid = code_word(codec, "acid", table->acid, "none insert_only full");
    code_text(codec, "storage_handler", &table->storage_handler);
    code_flag(codec, "open", &table->open);
    CODE_VEC(codec, "columns", table->columns, code_column);
    CODE_VEC(codec, "partition_columns", table->partition_columns, code_column);
    table->buckets.count = (int32_t)code_integer(codec, "buckets", table->buckets.count, 0);
    CODE_VEC(codec, "clustered_by", table->buckets.columns, code_name_item);
    CODE_VEC(codec, "sorted_by", table->buckets.sorted_by, code_sort_column);
    CODE_VEC(codec, "skewed_by", table->skew.columns, code_name_item);
    CODE_VEC(codec, "skewed_on", table->skew.values, code_skewed_value);
    code_flag(codec, "as_directories", &table->skew.as_directories);
    CODE_VEC(codec, "constraints", table->constraints, code_constraint);
    table->storage = code_storage(codec, table->storage);
    CODE_VEC(codec, "properties", table->properties, code_property);
    code_text(codec, "owner", &table->owner);
    code_text(codec, "fetched_schema", &table->fetched_schema);
    code_text(codec, "view_text", &table->view_text);
    code_name(codec, "view_database", &table->view_database);
    CODE_VEC(codec, "view_reads", table->view_reads, code_name_item);
    code_flag(codec, "rewrite_enabled", &table->rewrite_enabled);
    table->last_write_id = code_integer(codec, "last_write_id", table->last_write_id, 0);
    code_basic_stats(codec, &table->stats);
    table->full_name = table_full_name(codec.cx->arena, table->database, table->name);
    table_index_columns(codec.cx->arena, table);
}

/* Storage and columns are written only where they are not the table's. */
static void code_partition(Codec codec, Partition *partition, const Table *owner)
{
    if (!codec.writes)
        *partition = (Partition){.storage = owner->storage, .columns = owner->columns};
    CODE_VEC(codec, "values", partition->values, code_text_item);
    if (codec.writes ? partition->storage != owner->storage
                     : json_object_get(codec.object, "storage") != NULL)
        partition->storage = code_storage(codec, partition->storage);
    if (codec.writes ? partition->columns.items != owner->columns.items
                     : json_object_get(codec.object, "columns") != NULL)
        CODE_VEC(codec, "columns", partition->columns, code_column);
    code_text(codec, "location", &partition->location);
    CODE_VEC(codec, "properties", partition->properties, code_property);
    code_basic_stats(codec, &partition->stats);
    code_flag(codec, "archived", &partition->archived);
    *codec.is_damaged |= partition->values.count != owner->partition_columns.count;
    if (!*codec.is_damaged)
        partition->name = partition_name(codec.cx->arena, owner, partition->values);
}

static void code_column_stats(Codec codec, ColumnStats *stats)
{
    code_count(codec, "distinct", &stats->distinct);
    code_count(codec, "nulls", &stats->nulls);
    code_count(codec, "trues", &stats->trues);
    code_count(codec, "falses", &stats->falses);
    code_count(codec, "max_length", &stats->max_length);
    code_real(codec, "average_length", &stats->average_length);
    code_flag(codec, "has_range", &stats->has_range);
    code_real(codec, "low", &stats->low);
    code_real(codec, "high", &stats->high);
    code_text(codec, "low_text", &stats->low_text);
    code_text(codec, "high_text", &stats->high_text);
}

static void code_database(Codec codec, Database *database)
{
    code_needed_name(codec, "name", &database->name);
    code_text(codec, "comment", &database->comment);
    code_text(codec, "location", &database->location);
    code_text(codec, "managed_location", &database->managed_location);
    code_text(codec, "owner", &database->owner);
    code_text(codec, "owner_kind", &database->owner_kind);
    code_name(codec, "connector", &database->connector);
    CODE_VEC(codec, "properties", database->properties, code_property);
}

static void code_object(Codec codec, CatalogObject *object)
{
    object->kind = code_word(codec, "kind", object->kind,
                             "macro function role index catalog connector resource_plan pool "
                             "trigger mapping scheduled_query");
    code_text(codec, "name", &object->name);
    code_text(codec, "text", &object->text);
    CODE_VEC(codec, "properties", object->properties, code_property);
    *codec.is_damaged |= !object->name.data;
}

/* A copy of one side of an edit to be coded, or NULL if the edit has no such side. */
static void *side(Codec *codec, const char *key, const void *entry, size_t size)
{
    if (codec->writes ? !entry : !json_object_get(codec->object, key))
        return NULL;
    *codec = nested(*codec, key);
    return codec->writes ? arena_copy(codec->cx->arena, entry, size)
                         : arena_alloc(codec->cx->arena, size);
}

static const Table *code_table_reference(Codec codec, const char *key, const Table *table)
{
    Name name = table ? table->full_name : (Name){0};
    code_name(codec, key, &name);
    return codec.writes || !name.text ? table : catalog_find_permanent_table(codec.cx, name);
}

static const Partition *code_partition_reference(Codec codec, const char *key, const Table *owner,
                                                 const Partition *partition)
{
    Str name = partition ? partition->name : (Str){0};
    code_text(codec, key, &name);
    return codec.writes || !name.data ? partition : table_find_partition(owner, name);
}

static void code_whole_edit(Codec codec, Edit *edit)
{
    Codec before = codec, after = codec;
    if (edit->kind == EDIT_DATABASE) {
        Database *old = side(&before, "before", edit->database.before, sizeof *old);
        Database *new = side(&after, "after", edit->database.after, sizeof *new);
        if (old)
            code_database(before, old);
        if (new)
            code_database(after, new);
        *edit = (Edit){EDIT_DATABASE, .database = {old, new}};
        *codec.is_damaged |= !old && !new;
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
                       .table = {code_table_reference(codec, "before", edit->table.before), new}};
    }
}

static void code_edit(Codec codec, Edit *edit)
{
    edit->kind =
        code_word(codec, "edit", edit->kind, "use database table partition statistics object");
    if (edit->kind != EDIT_PARTITION && edit->kind != EDIT_COLUMN_STATS) {
        code_whole_edit(codec, edit);
        return;
    }
    if (codec.writes || !edit->owner)
        edit->owner = code_table_reference(codec, "table", edit->owner);
    if (!edit->owner) {
        *codec.is_damaged = true;
        return;
    }
    Codec after = codec;
    if (edit->kind == EDIT_PARTITION) {
        edit->partition.before =
            code_partition_reference(codec, "before", edit->owner, edit->partition.before);
        Partition *new = side(&after, "after", edit->partition.after, sizeof *new);
        if (new)
            code_partition(after, new, edit->owner);
        edit->partition.after = new;
        return;
    }
    edit->stats.partition =
        code_partition_reference(codec, "partition", edit->owner, edit->stats.partition);
    code_needed_name(codec, "column", &edit->stats.column);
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
        json_t *object = json_object();
        if (json_array_append_new(edits, object) != 0)
            guard_fail(&cx->guard, GUARD_OUT_OF_MEMORY);
        code_edit((Codec){cx, object, true, &is_damaged}, &copy);
    }
    return edits;
}

bool edit_from_json(Ctx *cx, json_t *json, const Table *owner, Edit *edit)
{
    bool is_damaged = false;
    *edit = (Edit){.owner = owner};
    code_edit((Codec){cx, json, false, &is_damaged}, edit);
    return !is_damaged;
}
