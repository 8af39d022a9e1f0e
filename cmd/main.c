/* The entry point. */
#include <stdio.h>

int main(void)
{
    puts("hqlc " HQLC_VERSION);
    return 0;
}
