/* Prints a script of small tables with NULLs and duplicates, and random queries over them whose
 * rows are fully determined. Usage: random_queries SEED COUNT
 *
 * Every relation has the columns a, b (INT) and s (STRING), so any part fits anywhere. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t state;
static unsigned alias_count;
static bool has_cte;

static unsigned below(unsigned limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % limit;
}

#define PICK(...)                                                                                  \
    ((const char *[]){__VA_ARGS__})[below(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

/* The numbers of the aliases in sight. */
typedef struct {
    unsigned aliases[4], count;
} Scope;

static void column(Scope scope, const char *name)
{
    printf("t%u.%s", scope.aliases[below(scope.count)], name);
}

static void predicate(Scope scope, unsigned depth);
static void query(unsigned depth);

/* A format whose N is a number, C an integer column, S a string, and P a predicate. */
static void expand(const char *format, Scope scope, unsigned depth);

static void number(Scope scope, unsigned depth)
{
    if (!depth || below(3))
        expand(below(6) ? "C" : PICK("0", "1", "2", "3"), scope, 0);
    else
        expand(PICK("(N + N)", "(N - 1)", "coalesce(N, N)", "if(P, N, N)", "case when P then N end",
                    "length(S)", "abs(N)"),
               scope, depth - 1);
}

static void expand(const char *format, Scope scope, unsigned depth)
{
    for (; *format; format++) {
        if (*format == 'N')
            number(scope, depth);
        else if (*format == 'P')
            predicate(scope, depth);
        else if (*format == 'C' || *format == 'S')
            column(scope, *format == 'S' ? "s" : PICK("a", "b"));
        else if (*format == 'K')
            printf("%u", below(4));
        else if (*format == 'O')
            fputs(PICK("=", "=", "<>", "<", "<=", ">", ">="), stdout);
        else
            putchar(*format);
    }
}

static void predicate(Scope scope, unsigned depth)
{
    if (depth && !below(3))
        expand(PICK("(P and P)", "(P or P)", "(not (P))", "((P and P) or (P and P))"), scope,
               depth - 1);
    else
        expand(PICK("N O N", "C O K", "C = K", "C is null", "C is not null", "C in (K, K)",
                    "C not in (K, K)", "C between K and K", "S = 'x'", "S <> 'y'", "S = S",
                    "C <=> C"),
               scope, depth ? depth - 1 : 0);
}

static Scope relation(unsigned depth)
{
    if (depth && !below(3)) {
        putchar('(');
        query(depth - 1);
        putchar(')');
    } else {
        fputs(has_cte && !below(3) ? "w" : PICK("r", "r", "q", "q", "p", "p", "e"), stdout);
    }
    printf(" t%u", ++alias_count);
    return (Scope){{alias_count}, 1};
}

static Scope joins(unsigned depth)
{
    Scope scope = relation(depth);
    for (unsigned count = below(2) ? 0 : 1 + below(2); count; count--) {
        const char *kind = PICK("", "", "left ", "left ", "right ", "full ", "left semi ");
        printf(" %sjoin ", kind);
        Scope right = relation(depth), both = scope;
        both.aliases[both.count++] = right.aliases[0];
        expand(" on C = ", scope, 0);
        expand("C", right, 0);
        if (!below(3))
            expand(" and P", kind[0] && kind[5] == 's' ? right : both, 1);
        if (!(kind[0] && kind[5] == 's'))
            scope = both;
    }
    return scope;
}

static void subquery_predicate(Scope outer)
{
    unsigned form = below(6);
    static const char *const OPENINGS[] = {"C in",       "C not in", "exists",
                                           "not exists", "C O",      "C > all"};
    expand(form == 5 && below(2) ? "C <= any" : OPENINGS[form], outer, 0);
    Scope inner = {{alias_count + 1}, 1};
    expand(form == 4 ? PICK(" (select max(C) from ", " (select count(C) from ")
                     : " (select C from ",
           inner, 0);
    relation(0);
    expand(" where P", inner, 1);
    if (below(3)) {
        expand(below(4) ? " and C = " : " and C < ", inner, 0);
        expand("C", outer, 0);
    }
    putchar(')');
}

static void select_block(unsigned depth)
{
    fputs("from ", stdout);
    Scope scope = joins(depth);
    unsigned form = below(8), first = scope.aliases[0];
    if (form == 0)
        printf(" select t%u.a, cast(%s(t%u.b) as int) b, t%u.s", first,
               PICK("count", "sum", "min", "max"), first, first);
    else if (form == 1)
        expand(" select cast(count(distinct C) as int) a, cast(sum(N) as int) b, max(S) s", scope,
               1);
    else if (form == 2)
        expand(PICK(" select C a, rank() over (partition by C order by C) b, S s",
                    " select C a, cast(sum(C) over (partition by C order by C) as int) b, S s"),
               scope, 0);
    else
        expand(form == 3 ? " select distinct N a, N b, S s" : " select N a, N b, S s", scope, 2);
    if (below(4)) {
        expand(" where P", scope, 2);
        if (!below(4)) {
            fputs(PICK(" and ", " and ", " or "), stdout);
            subquery_predicate(scope);
        }
    }
    if (form == 0)
        printf(" group by t%u.a, t%u.s%s%s", first, first, below(4) ? "" : " with rollup",
               below(3) ? "" : " having count(*) > 1");
}

static void query(unsigned depth)
{
    if (!depth || below(5)) {
        select_block(depth);
        if (!below(8))
            printf(" order by a, b, s limit %u", below(6));
        return;
    }
    fputs("select * from ", stdout);
    relation(depth);
    printf(" %s select * from ", PICK("union all", "union all", "union", "intersect", "except",
                                      "intersect all", "except all"));
    relation(depth);
}

static void table(const char *name, bool is_partitioned, unsigned rows)
{
    printf("create table %s (a int, b int%s;\n", name,
           is_partitioned ? ") partitioned by (s string)" : ", s string)");
    if (rows)
        printf("insert into %s %svalues", name, is_partitioned ? "partition (s) " : "");
    for (unsigned row = 0; row < rows; row++) {
        printf(" (%s,", row ? PICK("0", "1", "1", "2", "3", "null") : "1");
        printf(" %s,", row ? PICK("0", "1", "2", "2", "3", "null") : "2");
        printf(" %s)%s",
               is_partitioned || !row ? PICK("'x'", "'y'", "'zz'") : PICK("'x'", "'y'", "null"),
               row + 1 < rows ? "," : ";\n");
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: random_queries SEED COUNT\n", stderr);
        return 2;
    }
    state = strtoull(argv[1], NULL, 10);
    table("r", false, 9);
    table("q", false, 6);
    table("p", true, 8);
    table("e", false, 0);
    for (unsigned long count = strtoul(argv[2], NULL, 10); count; count--) {
        alias_count = 0;
        has_cte = false;
        if (!below(5)) {
            fputs("with w as (", stdout);
            query(1);
            fputs(") ", stdout);
            has_cte = true;
        }
        query(2);
        puts(";");
    }
    return 0;
}
