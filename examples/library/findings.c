#include <hqlc.h>
#include <stdio.h>

static void print(void *stream, const HqlcFinding *finding)
{
    fprintf(stream, "%u: %s\n", finding->line, finding->message);
}

int main(void)
{
    HqlcOptions options = {.init = "CREATE TABLE users (id INT)"};
    HqlcHandlers handlers = {.finding = print, .data = stdout};
    return hqlc_compile(&options, "q.hql", "SELECT di FROM users", &handlers);
}
