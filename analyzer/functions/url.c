/* The parts of a URL, as java.net.URL splits it. */
#include "analyzer/functions/family.h"
#include "ast/base/scanner.h"

typedef enum {
    PROTOCOL,
    AUTHORITY,
    USERINFO,
    HOST,
    PATH,
    QUERY,
    PATH_AND_QUERY,
    REF,
    PART_COUNT
} Part;

/* Cuts the text at its first such character, and gives what came after it; absent if none. */
static Str cut_after(Str *text, char mark)
{
    const char *at = text->length ? memchr(text->data, mark, text->length) : NULL;
    if (!at)
        return (Str){0};
    Str rest = str_slice(*text, (size_t)(at - text->data) + 1, text->length);
    text->length -= rest.length + 1;
    return rest;
}

/* Java refuses a URL whose protocol it cannot open. */
static Str known_protocol(Str written)
{
    static const char *const protocols[] = {"http", "https", "ftp", "file", "jar", "mailto"};
    for (size_t i = 0; i < COUNT_OF(protocols); i++)
        if (str_equal_nocase(written, str_from(protocols[i])))
            return str_from(protocols[i]);
    return (Str){0};
}

static bool split_authority(Str *parts)
{
    Str before = parts[AUTHORITY], host = cut_after(&before, '@');
    parts[USERINFO] = host.data ? before : (Str){0};
    parts[HOST] = host.data ? host : before;
    Str bracketed = parts[HOST],
        tail = str_starts_with(bracketed, STR("[")) ? cut_after(&bracketed, ']') : bracketed;
    Str port = cut_after(&tail, ':');
    if (port.data)
        parts[HOST].length -= port.length + 1;
    Scanner s = scanner_on(port);
    scan_digits(&s);
    return tail.data && scan_done(&s);
}

static bool split_url(Str url, Str *parts)
{
    Str protocol = str_trim(url), rest = cut_after(&protocol, ':');
    parts[PROTOCOL] = known_protocol(protocol);
    if (!rest.data || !parts[PROTOCOL].data)
        return false;
    parts[REF] = cut_after(&rest, '#');
    const char *end = rest.data + rest.length;
    parts[QUERY] = cut_after(&rest, '?');
    parts[HOST] = STR("");
    if (str_starts_with(rest, STR("//"))) {
        parts[AUTHORITY] = str_slice(rest, 2, rest.length);
        cut_after(&parts[AUTHORITY], '/');
        rest = str_slice(rest, 2 + parts[AUTHORITY].length, rest.length);
    }
    parts[PATH] = rest;
    parts[PATH_AND_QUERY] = (Str){rest.data, (size_t)(end - rest.data)};
    return !parts[AUTHORITY].data || split_authority(parts);
}

static Value query_value(Str query, Str key)
{
    while (query.data) {
        Str name = query;
        query = cut_after(&name, '&');
        Str value = cut_after(&name, '=');
        if (value.data && str_equal(name, key))
            return value_string(value);
    }
    return NULL_VALUE;
}

static Value part_named(const Str *parts, Str name)
{
    static const char *const names[] = {"PROTOCOL", "AUTHORITY", "USERINFO", "HOST",
                                        "PATH",     "QUERY",     "FILE",     "REF"};
    for (Part part = 0; part < PART_COUNT; part++)
        if (parts[part].data && str_equal(name, str_from(names[part])))
            return value_string(parts[part]);
    return NULL_VALUE;
}

KERNEL(parse_url)
{
    Str parts[PART_COUNT] = {0};
    if (!split_url(args[0].string, parts))
        return NULL_VALUE;
    if (site->call->count == 2)
        return part_named(parts, args[1].string);
    return str_equal(args[1].string, STR("QUERY")) ? query_value(parts[QUERY], args[2].string)
                                                   : NULL_VALUE;
}

static void parse_url_tuple(CallSite *site, const Value *args, RowSink emit, void *data)
{
    const Str keyed = STR("QUERY:");
    Str parts[PART_COUNT] = {0};
    bool valid = !args[0].is_null && split_url(args[0].string, parts);
    Value *row = null_values(site, site->call->count - 1);
    for (uint32_t i = 1; valid && i < site->call->count; i++) {
        Str name = args[i].is_null ? STR("") : args[i].string;
        row[i - 1] = str_starts_with(name, keyed)
                         ? query_value(parts[QUERY], str_slice(name, keyed.length, name.length))
                         : part_named(parts, name);
    }
    emit(data, row);
}

static const Function functions[] = {
    SCALAR("parse_url", HIVE_ALL, STRICT, "string(string,string) string(string,string,string)",
           parse_url,
           "parse_url(url, part[, key]): its HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or "
           "USERINFO, or a key's value in its QUERY"),
    TABLE("parse_url_tuple", HIVE_ALL, 0, "? <- string string...", parse_url_tuple,
          "parse_url_tuple(url, part, …): one row with each part; 'QUERY:k' is the value of k",
          .rule = string_tuple_rule),
};
DEFINE_FAMILY(url, functions);
