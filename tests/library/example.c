/* A program that uses libhqlc:  cc example.c $(pkg-config --cflags --libs hqlc) */
#include <hqlc.h>
#include <stdio.h>

static void print_finding(void *data, const HqlcFinding *finding)
{
    (void)data;
    printf("%s:%u: %s", finding->file ? finding->file : "hqlc", finding->line, finding->rule);
    printf(finding->hive_code ? " %d\n" : "\n", finding->hive_code);
}

static void print_operator(const HqlcOperator *step, int depth)
{
    printf("%*s%s %s\n", 2 * depth, "", step->title, step->detail);
    for (size_t i = 0; i < step->input_count; i++)
        print_operator(&step->inputs[i], depth + 1);
}

static void print_plan(void *data, const HqlcOperator *root)
{
    (void)data;
    print_operator(root, 0);
}

static void print_columns(void *data, const HqlcColumn *columns, size_t count)
{
    (void)data;
    for (size_t i = 0; i < count; i++)
        printf("%s %s%s", columns[i].name, columns[i].type, i + 1 < count ? ", " : "\n");
}

static bool print_row(void *data, const HqlcCell *cells, size_t count)
{
    (void)data;
    for (size_t i = 0; i < count; i++)
        printf("%s%s", cells[i].text ? cells[i].text : "(null)", i + 1 < count ? ", " : "\n");
    return true;
}

int main(int argc, char **argv)
{
    HqlcHandlers handlers = {
        .finding = print_finding, .plan = print_plan, .columns = print_columns, .row = print_row};
    const char *variables[] = {"least=1", NULL};
    HqlcOptions options = {.init = "CREATE TABLE users (id INT, city STRING)",
                           .hivevar = variables};

    printf("compile: %d\n",
           hqlc_compile(&options, "a.hql",
                        "SELECT city FROM users WHERE id > ${least};\nSELECT town FROM users",
                        &handlers));
    printf(
        "run: %d\n",
        hqlc_run(&options, "b.hql",
                 "INSERT INTO users VALUES (1, 'Oslo'), (2, NULL); SELECT * FROM users ORDER BY id",
                 &handlers));
    for (int i = 1; i < argc; i++)
        printf("lint: %d\n", hqlc_lint(&options, argv[i], &handlers));
    return 0;
}
