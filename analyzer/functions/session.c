/* Functions of the session and the moment, random values, and assertions. */
#include <errno.h>

#include "analyzer/catalog/settings.h"
#include "analyzer/functions/family.h"
#include "analyzer/functions/java_random.h"
#include "analyzer/types/value_set.h"
#include "analyzer/types/zone.h"
#include "ast/base/file.h"

KERNEL(current_time)
{
    Int128 now = zone_to_local(eval_zone(site->eval), site->eval->now);
    if (site->call->type->kind == TYPE_DATE)
        return value_integer(timestamp_days(now));
    return value_wide(now - floor_modulo(now, NANOS_PER_MILLI));
}

KERNEL(current_database)
{
    return value_string(site->eval->database);
}

KERNEL(current_user)
{
    return site->eval->user.data ? value_string(site->eval->user) : NULL_VALUE;
}

KERNEL(no_value)
{
    return NULL_VALUE;
}

KERNEL(current_catalog)
{
    return value_string(STR("hive"));
}

KERNEL(version)
{
    static const char *const releases[] = {
        [HIVE_2] = "2.3.10 hqlc", [HIVE_3] = "3.1.3 hqlc", [HIVE_4] = "4.1.0 hqlc"};
    return value_string(str_from(releases[site->eval->version]));
}

KERNEL(type_of)
{
    return value_string(str_from(type_name(site->eval->arena, site->call->params[0])));
}

/* SplitMix64. */
static uint64_t random_bits(Eval *eval)
{
    uint64_t bits = eval->random += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

/* The first row's seed starts the sequence. */
KERNEL(random_fraction)
{
    if (!site->call->count)
        return value_real((double)(random_bits(site->eval) >> 11) * 0x1p-53);
    if (!site->state)
        *(uint64_t *)site_state(site, sizeof(uint64_t)) =
            java_random_seed(args[0].is_null ? 0 : args[0].integer);
    return value_real(java_random_double(site->state));
}

KERNEL(uuid)
{
    unsigned long high = random_bits(site->eval), low = random_bits(site->eval);
    return value_string(str_format(site->eval->arena, "%08lx-%04lx-4%03lx-%04lx-%012lx", high >> 32,
                                   high >> 16 & 0xFFFF, high & 0xFFF, 0x8000 | low >> 50,
                                   low & 0xFFFFFFFFFFFF));
}

/* Hive counts up from the write's and the task's numbers; here a random start stands for them. */
KERNEL(surrogate_key)
{
    if (!site->state)
        *(uint64_t *)site_state(site, sizeof(uint64_t)) = random_bits(site->eval) >> 26 << 24;
    return value_integer((*(int64_t *)site->state)++);
}

static bool surrogate_key_rule(Resolver *r)
{
    if (r->count == 1)
        return refuse_count(r, "no arguments or 2");
    const Value *write = arg_value(r, 0), *task = arg_value(r, 1);
    return !r->count ||
           (write && task && write->integer > 0 && task->integer > 0 &&
            write->integer + task->integer <= 63) ||
           refuse(
               r, DIAG_WRONG_ARGUMENTS, WHOLE_CALL,
               "each part of `surrogate_key` needs at least 1 bit, and both together at most 63");
}

KERNEL(assert_true)
{
    return value_is_true(args[0]) ? NULL_VALUE
                                  : eval_fail(site->eval, "the condition of `%s` is not true",
                                              site->call->function->name.data);
}

KERNEL(enforce_constraint)
{
    return value_is_true(args[0])
               ? args[0]
               : eval_fail(site->eval, "a row breaks a NOT NULL or CHECK constraint");
}

KERNEL(check_row_count)
{
    if (!args[0].is_null && site->call->count > 1 && args[0].integer <= 0)
        return eval_fail(site->eval, "an aggregate in a correlated IN subquery has no rows");
    if (!args[0].is_null && site->call->count == 1 && args[0].integer > 1)
        return eval_fail(site->eval, "a scalar subquery gave more than one row");
    return value_boolean(true);
}

KERNEL(cardinality_violation)
{
    return eval_fail(site->eval, "more than one source row of MERGE matches the same target row");
}

static const ValueSet *file_lines(CallSite *site, Str path)
{
    if (site->state)
        return site->state;
    ValueSet *lines = site_state(site, sizeof *lines);
    Arena *arena = site->eval->state_arena;
    Str text;
    int error = settings_are_confined(site->eval->settings)
                    ? EACCES
                    : file_read(arena, str_copy(arena, path).data, &text);
    if (error)
        eval_fail(site->eval, "`in_file` cannot read `%.*s`: %s", STR_ARG(path), strerror(error));
    for (size_t start = 0, end; !error && start < text.length; start = end + 1) {
        for (end = start; end < text.length && text.data[end] != '\n' && text.data[end] != '\r';)
            end++;
        value_set_add(arena, lines, T_STRING, value_string(str_slice(text, start, end)));
        end += text.data[end] == '\r' && text.data[end + 1] == '\n';
    }
    return lines;
}

KERNEL(in_file)
{
    return value_boolean(value_set_find(file_lines(site, args[1].string), T_STRING, args[0]) >= 0);
}

KERNEL(privilege_names)
{
    static const char *const privileges[] = {"SELECT", "UPDATE", "CREATE", "DROP", "ALTER",
                                             "INDEX",  "LOCK",   "READ",   "WRITE"};
    Value *names = new_values(site, COUNT_OF(privileges));
    size_t count = 0;
    Scanner s = scanner_on(args[0].string);
    for (size_t i = 0; i < COUNT_OF(privileges) && !scan_done(&s); i++, scan_char(&s, ' '))
        if (str_equal(scan_digits(&s), STR("1")))
            names[count++] = value_string(str_from(privileges[i]));
    return value_list(names, count);
}

enum { PER_QUERY = FUNCTION_QUERY_CONSTANT, RANDOM = FUNCTION_RANDOM };

static const Function functions[] = {
    SCALAR("current_date", HIVE_ALL, PER_QUERY, "date <-", current_time,
           "current_date(): the date at the start of the query"),
    SCALAR("current_timestamp", HIVE_ALL, PER_QUERY, "timestamp <-", current_time,
           "current_timestamp(): the time at the start of the query"),
    SCALAR("current_database", HIVE_ALL, PER_QUERY, "string <- [any...", current_database,
           "current_database(): the database in use"),
    SYNONYM("current_schema", HIVE_4, "current_database"),
    SCALAR("current_catalog", HIVE_4, PER_QUERY, "string <- [any...", current_catalog,
           "current_catalog(): the metastore's catalog in use"),
    SCALAR("current_user", HIVE_ALL, PER_QUERY, "string <-", current_user,
           "current_user(): the name of the user"),
    SCALAR("logged_in_user", HIVE_ALL, PER_QUERY, "string <-", no_value,
           "logged_in_user(): the name given to HiveServer2; NULL on the command line"),
    SCALAR("version", HIVE_ALL, 0, "string()", version, "version(): Hive's version and build"),
    SYNONYM("buildversion", HIVE_4, "version"),
    SCALAR("typeof", HIVE_4, 0, "string <- any", type_of, "typeof(x): the name of its type"),
    SCALAR("rand", HIVE_ALL, RANDOM, "double() double(bigint)", random_fraction,
           "rand([seed]): a random number from 0 up to 1", .id = FN_RAND),
    SCALAR("uuid", HIVE_ALL, RANDOM, "string()", uuid, "uuid(): a random UUID"),
    SCALAR("surrogate_key", HIVE_4, RANDOM | FUNCTION_STATEFUL, "bigint <- [int! int!",
           surrogate_key, "surrogate_key([write_bits, task_bits]): a number that no other row gets",
           .rule = surrogate_key_rule),
    SCALAR("assert_true", HIVE_ALL, RANDOM, "void <- primitive>boolean", assert_true,
           "assert_true(condition): NULL, or an error unless it is true"),
    SCALAR("assert_true_oom", HIVE_FROM_3, RANDOM, "void <- primitive>boolean", assert_true,
           "assert_true_oom(condition): like assert_true, but Hive takes a failure for lack of "
           "memory"),
    SCALAR("enforce_constraint", HIVE_FROM_3, RANDOM, "boolean <- boolean", enforce_constraint,
           "enforce_constraint(condition): true, or an error if a constraint is broken"),
    SCALAR("sq_count_check", HIVE_ALL, RANDOM, "boolean <- primitive>bigint [any", check_row_count,
           "sq_count_check(n): true, or an error if a scalar subquery has more than one row"),
    SCALAR("cardinality_violation", HIVE_ALL, RANDOM, "int <- [any...", cardinality_violation,
           "cardinality_violation(…): the error of a MERGE that matches a row twice"),
    /* Not folded, so that compiling reads no file. */
    SCALAR("in_file", HIVE_ALL, STRICT | RANDOM, "boolean <- text|null string!", in_file,
           "in_file(text, path): whether a line of the file equals it"),
    SCALAR("split_map_privs", HIVE_4, STRICT, "array<string> <- primitive>string", privilege_names,
           "split_map_privs(flags): the privileges that a list such as '1 0 0 1' grants"),
};
DEFINE_FAMILY(session, functions);
