/* Matching columns, skipping by statistics, and gathering statistics and dictionaries. */
#include "backends/formats/columns.h"

#include "backends/formats/bytes.h"

#include "analyzer/catalog/formats.h"

int32_t *match_columns(const FileRead *read, const Type *row, bool by_name)
{
    Map fields = {0};
    for (uint32_t i = row->field_count; by_name && i--;)
        map_put_name(read->arena, &fields, row->fields[i].name, &row->fields[i]);
    int32_t *sources = ARENA_ARRAY(read->arena, int32_t, read->count);
    for (uint32_t i = 0; i < read->count; i++) {
        const Field *field = map_get_name(&fields, wanted_column(read, i)->name);
        if (by_name)
            sources[i] = field ? (int32_t)(field - row->fields) : -1;
        else
            sources[i] = read->positions[i] < row->field_count ? (int32_t)read->positions[i] : -1;
    }
    return sources;
}

bool range_is_missed(const FileRead *read, const ScanRange *range, const Type *stored, Value low,
                     Value high)
{
    bool is_exact = type_is_integer(stored) || stored->kind == TYPE_DECIMAL ||
                    stored->kind == TYPE_DATE || stored->kind == TYPE_STRING;
    if (!is_exact || !type_equal(stored, wanted_column(read, range->column)->type))
        return false;
    return value_ranges_are_apart(stored, (ValueRange){low, high},
                                  (ValueRange){range->low, range->high});
}

/* A value is one or two words. A mask clears the NULLs, as a branch would be mispredicted. */
static inline void spread_words(uint64_t *words, size_t width, const uint8_t *nulls, size_t rows,
                                size_t present)
{
    while (rows > present) {
        uint64_t mask = (uint64_t)nulls[--rows] - 1;
        present += mask;
        if (width == 1)
            words[rows] = words[present] & mask;
        else
            ((WordPair *)words)[rows] = ((WordPair *)words)[present] & mask;
    }
}

void spread_values(Vector *vector, Storage storage, size_t rows, size_t present)
{
    if (storage <= STORAGE_REAL)
        spread_words(vector->data, 1, vector->nulls, rows, present);
    else
        spread_words(vector->data, 2, vector->nulls, rows, present);
}

void fit_strings(const Type *type, Str *strings, size_t count)
{
    for (size_t i = 0; i < count && (type->kind == TYPE_CHAR || type->kind == TYPE_VARCHAR); i++)
        strings[i] = value_parse(type, strings[i], NULL).string;
}

Vector present_values(Arena *arena, const Type *type, const Vector *vector, size_t rows,
                      size_t *count)
{
    *count = rows;
    if (!vector->nulls && !vector->constant)
        return *vector;
    Vector present = vector_new(arena, type, rows);
    size_t kept = 0, step = !vector->constant;
    for (size_t row = 0; row < rows; kept += !vector_is_null(vector, row++)) {
        if (type->storage <= STORAGE_REAL)
            present.integers[kept] = vector->integers[row * step];
        else
            present.wides[kept] = vector->wides[row * step];
    }
    *count = kept;

    return present;
}

void extremes_merge(Arena *arena, Extremes *extremes, const Type *type, const Extremes *other)
{
    if (other->values && type_is_primitive(type)) {
        if (!extremes->values || value_compare(type, other->low, extremes->low) < 0)
            extremes->low = value_copy(arena, type, other->low);
        if (!extremes->values || value_compare(type, other->high, extremes->high) > 0)
            extremes->high = value_copy(arena, type, other->high);
    }
    extremes->values += other->values;
    extremes->nulls += other->nulls;
}

static inline int compare_rows(const Type *type, const Vector *values, size_t a, size_t b)
{
    if (type->storage == STORAGE_INTEGER)
        return ORDER_OF(values->integers[a], values->integers[b]);
    if (type->storage == STORAGE_WIDE)
        return ORDER_OF(values->wides[a], values->wides[b]);
    return value_compare(type, vector_get(values, type->storage, a),
                         vector_get(values, type->storage, b));
}

void extremes_add(Arena *arena, Extremes *extremes, const Type *type, const Vector *values,
                  size_t count)
{
    if (!count)
        return;
    size_t low = 0, high = 0;
    for (size_t i = 1; i < count && type_is_primitive(type); i++) {
        low = compare_rows(type, values, i, low) < 0 ? i : low;
        high = compare_rows(type, values, i, high) > 0 ? i : high;
    }
    Extremes own = {count, 0, vector_get(values, type->storage, low),
                    vector_get(values, type->storage, high)};
    extremes_merge(arena, extremes, type, &own);
}

bool dictionary_pays(Arena *scratch, const Str *strings, size_t count)
{
    Map seen = {0};
    for (size_t i = 0; i < count; i++)
        map_put(scratch, &seen, strings[i], NULL);
    return count && seen.entries.count <= count * 4 / 5;
}

int64_t *dictionary_numbers(Arena *arena, Map *dictionary, Arena *scratch, const Str *strings,
                            size_t count)
{
    int64_t *numbers = arena_alloc_raw(scratch, count * sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        uint32_t known = dictionary->entries.count;
        MapEntry *entry = map_insert(arena, dictionary, strings[i], (uint32_t)str_hash(strings[i]));
        if (dictionary->entries.count > known)
            entry->key = str_copy(arena, strings[i]);
        numbers[i] = entry - dictionary->entries.items;
    }
    return numbers;
}

void file_refuse_type(FileWrite *write, const Type *type)
{
    write->error =
        str_format(write->arena, "%s files cannot hold a value of type %s",
                   format_name(write->layout->storage->format), type_name(write->arena, type))
            .data;
}
