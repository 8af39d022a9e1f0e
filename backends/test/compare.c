/* Both sides are brought to one spelling for each value, and then counted as bags of rows. */
#include "backends/test/compare.h"

#include "ast/base/suggest.h"

enum { MOST_SHOWN_ROWS = 20 };

static Str bare_name(Str name)
{
    name = str_trim(name);
    const char *dot = name.length ? memrchr(name.data, '.', name.length) : NULL;
    return str_slice(name, dot ? (size_t)(dot + 1 - name.data) : 0, name.length);
}

uint32_t *fixture_positions(Arena *arena, const Fixture *fixture, ResultColumns columns,
                            Str subject, Buf *problems)
{
    uint32_t *positions = ARENA_ARRAY(arena, uint32_t, fixture->header.count);
    Map unused = {0};
    /* A query may have several columns of one name, which are taken in turn. */
    uint32_t *next = ARENA_ARRAY(arena, uint32_t, columns.count);
    for (uint32_t i = columns.count; i--;) {
        Str name = str_lower(arena, bare_name(columns.items[i].name));
        const uint32_t *later = map_get(&unused, name);
        next[i] = later ? (uint32_t)(later - next) : 0;
        map_put(arena, &unused, name, &next[i]);
    }
    for (uint32_t i = 0; i < fixture->header.count; i++) {
        Str name = str_lower(arena, bare_name(fixture->header.items[i]));
        const uint32_t *found = map_get(&unused, name);
        if (!found) {
            Suggestion nearest = suggestion_for(name);
            VEC_FOREACH (entry, unused.entries)
                if (entry->value)
                    suggestion_consider(&nearest, entry->key);
            complain(problems, fixture->path, fixture->header_line,
                     "%.*s has no %scolumn `%.*s`; %s", STR_ARG(subject),
                     map_find(&unused, name, (uint32_t)str_hash(name)) ? "second " : "",
                     STR_ARG(name),
                     nearest.best.data
                         ? str_format(arena, "did you mean `%.*s`?", STR_ARG(nearest.best)).data
                         : "the first row must name columns");
            return NULL;
        }
        positions[i] = (uint32_t)(found - next);
        map_put(arena, &unused, name, *found ? &next[*found] : NULL);
    }
    return positions;
}

bool fixture_cell(Arena *arena, const Fixture *fixture, const FixtureRow *row, uint32_t index,
                  const Type *type, const Zone *zone, Value *value, Buf *problems)
{
    if (cell_value(arena, type, row->cells.items[index], zone, value))
        return true;
    complain(problems, fixture->path, row->line, "`%.*s`, for `%.*s`, is not of type %s: %s",
             STR_ARG(row->cells.items[index]), STR_ARG(fixture->header.items[index]),
             type_name(arena, type), cell_advice(type));
    return false;
}

/* Sums of doubles depend on their order, so the last digits do not count. A nested value that is
 * not JSON, as a map with numbers for keys, is compared as it is written. */
static void append_spelling(Buf *key, const Type *type, Str cell)
{
    Value value;
    size_t start = key->length;
    if (!cell_value(key->arena, type, cell, NULL, &value))
        buf_str(key, cell);
    else if (!value.is_null && type_is_floating(type))
        buf_format(key, "%.*g", type->kind == TYPE_FLOAT ? 6 : 12, value.real + 0.0);
    else if (!value.is_null)
        value_print(key, type, value, NULL);
    buf_format(key, ":%zu%c", key->length - start,
               value.is_null && key->length == start ? '?' : ';');
}

static StrVec keys_of(Arena *arena, const Fixture *fixture, const Type *const *types)
{
    StrVec keys = {0};
    VEC_FOREACH (row, fixture->rows) {
        Buf key = buf_new(arena);
        for (uint32_t i = 0; i < row->cells.count; i++)
            append_spelling(&key, types[i], row->cells.items[i]);
        vec_push(arena, &keys, buf_view(&key));
    }
    return keys;
}

typedef struct Diff {
    Fixture shown;
    Buf marks;
} Diff;

/* Adds the rows that the other side has too few of, and says how many there are. */
static uint32_t add_surplus(Diff *diff, const Fixture *side, StrVec keys, StrVec others, char mark)
{
    Arena *arena = diff->marks.arena;
    Map counts = {0};
    VEC_FOREACH (key, others)
        ++*MAP_ENSURE(arena, &counts, *key, size_t);
    uint32_t surplus = 0;
    for (uint32_t i = 0; i < keys.count; i++) {
        size_t *left = map_get(&counts, keys.items[i]);
        if (left && *left) {
            --*left;
        } else if (surplus++ < MOST_SHOWN_ROWS) {
            vec_push(arena, &diff->shown.rows, side->rows.items[i]);
            buf_char(&diff->marks, mark);
        }
    }
    return surplus;
}

static bool report_difference(Arena *arena, const Fixture *expected, const Fixture *found,
                              const Type *const *types, Str subject, bool is_ordered, Buf *report)
{
    StrVec wanted = keys_of(arena, expected, types), given = keys_of(arena, found, types);
    Diff diff = {{.header = found->header}, buf_new(arena)};
    uint32_t missing = add_surplus(&diff, expected, wanted, given, '-');
    uint32_t extra = add_surplus(&diff, found, given, wanted, '+'), at = 0;
    if (missing || extra) {
        complain(report, expected->path, expected->header_line,
                 "%.*s lacks %u row%s (-), and has %u too many (+); %u agree%s", STR_ARG(subject),
                 missing, missing == 1 ? "" : "s", extra, wanted.count - missing,
                 wanted.count - missing == 1 ? "s" : "");
    } else {
        while (at < wanted.count && (!is_ordered || str_equal(wanted.items[at], given.items[at])))
            at++;
        if (at == wanted.count)
            return false;
        complain(report, expected->path, expected->rows.items[at].line,
                 "%.*s has the rows in another order: row %u is not (-) but (+)", STR_ARG(subject),
                 at + 1);
        vec_push(arena, &diff.shown.rows, expected->rows.items[at]);
        vec_push(arena, &diff.shown.rows, found->rows.items[at]);
        buf_text(&diff.marks, "-+");
    }
    fixture_print(report, &diff.shown, STR("  "), buf_view(&diff.marks).data, STR("\n"));
    if (diff.shown.rows.count < missing + extra)
        buf_format(report, "    and %u more\n", missing + extra - diff.shown.rows.count);
    return true;
}

RowsVerdict compare_rows(Arena *arena, const Fixture *expected, const FoundRows *actual,
                         Str subject, bool is_ordered, Fixture *found, Buf *report)
{
    *found = (Fixture){expected->path, expected->separator, .header = expected->header};
    for (uint32_t i = 0; !expected->header.count && i < actual->columns.count; i++)
        vec_push(arena, &found->header, bare_name(actual->columns.items[i].name));
    found->header_line = expected->header_line;
    const uint32_t *positions = fixture_positions(arena, found, actual->columns, subject, report);
    if (!positions)
        return ROWS_MISSTATED;
    const Type **types = ARENA_ARRAY(arena, const Type *, found->header.count);
    for (uint32_t i = 0; i < found->header.count; i++) {
        const Type *type = types[i] = actual->columns.items[positions[i]].type;
        Value value;
        VEC_FOREACH (row, expected->rows)
            if (type_is_primitive(type) &&
                !fixture_cell(arena, expected, row, i, type, NULL, &value, report))
                return ROWS_MISSTATED;
    }
    VEC_FOREACH (cells, actual->rows) {
        FixtureRow row = {0};
        for (uint32_t i = 0; i < found->header.count; i++)
            vec_push(arena, &row.cells, (*cells)[positions[i]]);
        vec_push(arena, &found->rows, row);
    }
    return report_difference(arena, expected, found, types, subject, is_ordered, report)
               ? ROWS_DIFFER
               : ROWS_AGREE;
}
