/* Reads a type from its name, as the metastore keeps it. */
#include "analyzer/types/type.h"
#include "ast/base/limits.h"
#include "ast/base/scanner.h"

static const Type *read_type(Arena *arena, Scanner *s, int depth);

static Str take_until(Scanner *s, const char *stops)
{
    const char *start = s->at;
    while (!scan_done(s) && !strchr(stops, *s->at))
        s->at++;
    return (Str){start, (size_t)(s->at - start)};
}

static bool take_number(Scanner *s, int64_t *number)
{
    scan_spaces(s);
    return scan_number(s, 1, 9, number);
}

/* What follows an opening backtick. Two of them stand for one. */
static Str take_quoted(Arena *arena, Scanner *s)
{
    Buf text = buf_new(arena);
    while (!scan_done(s)) {
        char c = *s->at++;
        if (c == '`' && !scan_char(s, '`'))
            break;
        buf_char(&text, c);
    }
    return buf_view(&text);
}

static bool read_field_name(Arena *arena, Scanner *s, Name *name)
{
    bool quoted = scan_symbol(s, '`');
    Str text = quoted ? take_quoted(arena, s) : str_trim(take_until(s, ":<>,"));
    *name = name_make(arena, text);
    return (quoted || text.length) && scan_symbol(s, ':');
}

static const Type *read_complex(Arena *arena, Scanner *s, TypeKind kind, int depth)
{
    VEC(Field) fields = {0};
    if (!scan_symbol(s, '<'))
        return NULL;
    if (kind == TYPE_STRUCT && scan_symbol(s, '>'))
        return type_complex(arena, kind, NULL, 0);
    do {
        Field field = {0};
        if (kind == TYPE_STRUCT && !read_field_name(arena, s, &field.name))
            return NULL;
        field.type = read_type(arena, s, depth + 1);
        if (!field.type)
            return NULL;
        vec_push(arena, &fields, field);
    } while (scan_symbol(s, ','));
    if (!scan_symbol(s, '>') || (kind == TYPE_ARRAY && fields.count != 1) ||
        (kind == TYPE_MAP && fields.count != 2))
        return NULL;
    return type_complex(arena, kind, fields.items, fields.count);
}

static const Type *read_parameters(Arena *arena, Scanner *s, TypeKind kind)
{
    int64_t size, scale = 0;
    if (!scan_symbol(s, '('))
        return kind == TYPE_DECIMAL ? type_decimal(10, 0) : NULL;
    if (!take_number(s, &size) ||
        (kind == TYPE_DECIMAL && scan_symbol(s, ',') && !take_number(s, &scale)) ||
        !scan_symbol(s, ')'))
        return NULL;
    if (kind == TYPE_DECIMAL)
        return type_decimal((int)size, (int)scale);
    return kind == TYPE_CHAR ? type_char(arena, size) : type_varchar(arena, size);
}

static bool find_kind(Str word, TypeKind *kind)
{
    static const struct {
        const char *name;
        TypeKind kind;
    } synonyms[] = {
        {"integer", TYPE_INT},
        {"double precision", TYPE_DOUBLE},
        {"numeric", TYPE_DECIMAL},
        {"timestamplocaltz", TYPE_TIMESTAMP_LOCAL},
    };
    for (*kind = TYPE_UNKNOWN; *kind <= TYPE_UNION; (*kind)++)
        if (str_equal_nocase(word, str_from(type_kind_name(*kind))))
            return true;
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        *kind = synonyms[i].kind;
        if (str_equal_nocase(word, str_from(synonyms[i].name)))
            return true;
    }
    return false;
}

static const Type *read_type(Arena *arena, Scanner *s, int depth)
{
    TypeKind kind;
    if (depth > LIMIT_TYPE_DEPTH || !find_kind(str_trim(take_until(s, "<>(),")), &kind))
        return NULL;
    if (kind >= TYPE_ARRAY)
        return read_complex(arena, s, kind, depth);
    if (kind == TYPE_DECIMAL || kind == TYPE_CHAR || kind == TYPE_VARCHAR)
        return read_parameters(arena, s, kind);
    /* The metastore may add the zone of the session that made the column. */
    if (kind == TYPE_TIMESTAMP_LOCAL && scan_symbol(s, '(') &&
        (take_until(s, ")"), !scan_symbol(s, ')')))
        return NULL;
    return &primitive_types[kind];
}

const Type *type_parse(Arena *arena, Str text)
{
    Scanner s = scanner_on(text);
    const Type *type = read_type(arena, &s, 0);
    scan_spaces(&s);
    return scan_done(&s) ? type : NULL;
}
