/* library_run WAREHOUSE SCRIPT: runs a text through libhqlc, and prints its rows and findings. */
#include <stdio.h>

#include "backends/api/hqlc.h"

static void print_finding(void *data, const HqlcFinding *finding)
{
    (void)data;
    puts(finding->message);
}

static bool print_row(void *data, const HqlcCell *cells, size_t count)
{
    (void)data;
    for (size_t i = 0; i < count; i++)
        puts(cells[i].text ? cells[i].text : "NULL");
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return HQLC_TROUBLE;
    return (int)hqlc_run(&(HqlcOptions){.warehouse = argv[1]}, "script", argv[2],
                         &(HqlcHandlers){.finding = print_finding, .row = print_row});
}
