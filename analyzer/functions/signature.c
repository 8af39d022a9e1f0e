/* Matches arguments against the two forms of signature that resolver.h describes. */
#include <sys/param.h>

#include "analyzer/functions/resolver.h"
#include "ast/base/scanner.h"

typedef uint32_t KindSet;
#define KINDS(first, last) ((2U << (last)) - (1U << (first)))

typedef struct KindClass {
    char name[10];
    KindSet kinds;
    const char *phrase;
} KindClass;

static const KindClass classes[] = {
    {"any", KINDS(TYPE_VOID, TYPE_UNION), "any value"},
    {"primitive", KINDS(TYPE_VOID, TYPE_INTERVAL_DAY_TIME), "a primitive value"},
    {"null", KINDS(TYPE_VOID, TYPE_VOID), NULL},
    {"text", KINDS(TYPE_STRING, TYPE_CHAR), "a string"},
    {"number", KINDS(TYPE_TINYINT, TYPE_DOUBLE), "a number"},
    {"integer", KINDS(TYPE_TINYINT, TYPE_BIGINT), "an integer"},
    {"int32", KINDS(TYPE_TINYINT, TYPE_INT), "an int, smallint or tinyint"},
    {"datetime", KINDS(TYPE_DATE, TYPE_TIMESTAMP_LOCAL), "a date or timestamp"},
    {"zoned", KINDS(TYPE_TIMESTAMP_LOCAL, TYPE_TIMESTAMP_LOCAL),
     "a timestamp with local time zone"},
};

static Str take_word(const char **at)
{
    const char *start = *at;
    while (is_letter(**at) || is_digit(**at) || **at == '_')
        (*at)++;
    return (Str){start, (size_t)(*at - start)};
}

static bool take(const char **at, char c)
{
    bool found = **at == c;
    *at += found;
    return found;
}

static bool word_is(Str word, const char *name)
{
    return word.data[0] == name[0] && strncmp(word.data, name, word.length) == 0 &&
           !name[word.length];
}

static TypeKind kind_named(Str word)
{
    for (TypeKind kind = TYPE_VOID; kind <= TYPE_UNION; kind++)
        if (word_is(word, type_kind_name(kind)))
            return kind;
    return TYPE_TIMESTAMP_LOCAL; /* "zoned" */
}

static KindClass class_named(Str word)
{
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (word_is(word, classes[i].name))
            return classes[i];
    TypeKind kind = kind_named(word);
    return (KindClass){.kinds = 1U << kind, .phrase = type_kind_name(kind)};
}

static const Type *take_type(Resolver *r, const char **at)
{
    const char *start = *at;
    TypeKind kind = kind_named(take_word(at));
    if (kind < TYPE_ARRAY)
        return &primitive_types[kind];
    int depth = 0;
    do {
        depth += (**at == '<') - (**at == '>');
        (*at)++;
    } while (depth);
    return type_parse(r->cx->arena, (Str){start, (size_t)(*at - start)});
}

/* Checked signatures. */

typedef struct Parameter {
    const char *spelling;
    KindSet kinds;
    const Type *target;
    bool constant;
} Parameter;

static Parameter take_parameter(Resolver *r, const char **at)
{
    take(at, '[');
    Parameter parameter = {.spelling = *at};
    do
        parameter.kinds |= class_named(take_word(at)).kinds;
    while (take(at, '|'));
    parameter.target = take(at, '>') ? take_type(r, at) : NULL;
    parameter.constant = take(at, '!');
    return parameter;
}

static const char *describe(Resolver *r, const char *at)
{
    Buf text = buf_new(r->cx->arena);
    do {
        KindClass class = class_named(take_word(&at));
        if (!class.phrase)
            continue;
        buf_text(&text, text.length ? " or " : "");
        if (!class.name[0])
            buf_text(&text, strchr("ai", class.phrase[0]) ? "an " : "a ");
        buf_text(&text, class.phrase);
    } while (take(&at, '|'));
    return buf_view(&text).data;
}

static bool check_count(Resolver *r, const char *at)
{
    uint32_t least = UINT32_MAX, most = 0;
    bool repeats = false;
    for (; *at; at++) {
        most += *at == ' ';
        least = *at == '[' ? most - 1 : least;
        repeats |= *at == '.';
    }
    least = MIN(least, most);
    if (r->count >= least && (repeats || r->count <= most))
        return true;
    Buf wanted = buf_new(r->cx->arena);
    if (repeats)
        buf_format(&wanted, "at least %u", least);
    else if (least < most)
        buf_format(&wanted, "%u %s %u", least, least + 1 == most ? "or" : "to", most);
    else
        buf_int(&wanted, least);
    buf_text(&wanted, (repeats ? least : most) == 1 ? " argument" : " arguments");
    return refuse_count(r, buf_view(&wanted).data);
}

static bool check_argument(Resolver *r, uint32_t i, const Parameter *parameter)
{
    const Argument *arg = &r->args[i];
    if (type_is_unknown(arg->type))
        return true;
    if (!(parameter->kinds >> arg->type->kind & 1))
        return refuse_type(r, i, describe(r, parameter->spelling));
    if (parameter->constant && !arg->constant) {
        if (arg->form != ARGUMENT_VARIABLE)
            return refuse(r, DIAG_ARGUMENT_TYPE, i, "argument %u of %s must be a constant", i + 1,
                          resolver_name(r));
        r->opaque = true;
    }
    if (parameter->target)
        r->params[i] = parameter->target;
    return true;
}

static bool apply_checked(Resolver *r, const char *result, const char *at)
{
    if (!check_count(r, at))
        return false;
    Parameter parameter = {0};
    for (uint32_t i = 0; i < r->count; i++) {
        if (take(&at, ' '))
            parameter = take_parameter(r, &at);
        if (!check_argument(r, i, &parameter))
            return false;
    }
    return *result == '?' || returns(r, *result == '$' ? r->params[0] : take_type(r, &result));
}

/* Overloads. */

enum { MAX_OVERLOADS = 12, MAX_OVERLOAD_PARAMS = 4 };

typedef struct Overload {
    const Type *result, *params[MAX_OVERLOAD_PARAMS];
    int position, cost, affinity;
} Overload;

static bool same_group(const Type *a, const Type *b)
{
    return a->kind == b->kind || (type_is_numeric(a) && type_is_numeric(b)) ||
           (type_is_text(a) && type_is_text(b)) || (type_is_datetime(a) && type_is_datetime(b));
}

/* Reads one overload, and says whether the arguments fit it. */
static bool take_overload(Resolver *r, const char **at, Overload *overload)
{
    uint32_t count = 0;
    overload->result = take_type(r, at);
    take(at, '(');
    for (; !take(at, ')'); take(at, ','))
        overload->params[count++] = take_type(r, at);
    if (count != r->count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Type *given = arg_type(r, i), *wanted = overload->params[i];
        if (given->kind <= TYPE_VOID)
            continue;
        if (given->kind == TYPE_ARRAY && wanted->kind == TYPE_ARRAY) {
            given = type_element(given);
            wanted = type_element(wanted);
        }
        if (!type_converts_implicitly(given, wanted))
            return false;
        overload->cost += given->kind != wanted->kind;
        overload->affinity += same_group(given, wanted);
    }
    return true;
}

/* The one that keeps the most arguments within their group of types. */
static const Overload *closest_overload(const Overload *all, size_t count)
{
    const Overload *best = NULL;
    int most = 0;
    for (size_t i = 0; i < count; i++) {
        if (all[i].affinity >= most)
            best = all[i].affinity > most ? &all[i] : NULL;
        most = MAX(most, all[i].affinity);
    }
    return best;
}

/* Of overloads that differ only in numbers and strings, the one with the narrowest. */
static const Overload *narrowest_overload(const Overload *all, size_t count, uint32_t params)
{
    const Overload *best = NULL;
    TypeKind lowest = TYPE_UNION;
    for (size_t i = 0; i < count; i++) {
        TypeKind widest = TYPE_VOID;
        for (uint32_t j = 0; j < params; j++) {
            const Type *type = all[i].params[j];
            if (type_is_numeric(type) || type->kind == TYPE_STRING)
                widest = MAX(widest, type->kind);
            else if (!type_equal(type, all[0].params[j]))
                return NULL;
        }
        if (widest <= lowest)
            best = widest < lowest ? &all[i] : NULL;
        lowest = MIN(lowest, widest);
    }
    return best;
}

static void use_overload(Resolver *r, const Overload *overload)
{
    for (uint32_t i = 0; i < r->count; i++) {
        const Type *wanted = overload->params[i];
        if (wanted->kind == TYPE_DECIMAL)
            wanted = type_as_decimal(arg_type(r, i));
        r->params[i] = wanted;
    }
    if (!r->call->function->variant)
        r->call->variant = overload->position;
    returns(r, overload->result);
}

static bool apply_overloads(Resolver *r, const char *at)
{
    Overload found[MAX_OVERLOADS];
    size_t count = 0;
    int position = 0;
    do {
        Overload overload = {.position = position++};
        if (!take_overload(r, &at, &overload) || (count && overload.cost > found[0].cost))
            continue;
        if (count && overload.cost < found[0].cost)
            count = 0;
        found[count++] = overload;
    } while (take(&at, ' '));
    if (!count)
        return refuse_combination(r);
    if (r->opaque) {
        for (size_t i = 1; i < count; i++)
            if (!type_equal(found[i].result, found[0].result))
                return returns(r, T_UNKNOWN);
        return returns(r, found[0].result);
    }
    const Overload *best =
        count == 1 || found[0].cost == 0 ? found : closest_overload(found, count);
    if (!best)
        best = narrowest_overload(found, count, r->count);
    if (!best)
        return refuse(
            r, DIAG_WRONG_ARGUMENTS, WHOLE_CALL,
            "these arguments fit several forms of %s equally well; cast them to choose one",
            resolver_name(r));
    use_overload(r, best);
    return true;
}

bool signature_apply(Resolver *r, const char *signature)
{
    const char *end = signature;
    while (*end != ' ' && *end != '(')
        end++;
    return *end == '(' ? apply_overloads(r, signature)
                       : apply_checked(r, signature, end + strlen(" <-"));
}
