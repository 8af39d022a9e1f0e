/* hqlc.ini, which is what follows the first form feed, and every lint rule on what comes before it.
 * The files go in the working folder. */
#include <sys/stat.h>

#include "backends/api/hqlc.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Str text = fuzz_text(data, size);
    const char *feed = memchr(text.data, '\f', text.length);
    size_t length = feed ? (size_t)(feed - text.data) : text.length;
    mkdir("repository", 0700);
    mkdir("repository/.git", 0700);
    fuzz_write("repository/schema.hql", STR(FUZZ_SCHEMA));
    fuzz_write("repository/input.sql", str_slice(text, 0, length));
    fuzz_write("repository/hqlc.ini",
               feed ? str_slice(text, length + 1, text.length) : STR("[hqlc]\nselect = all\n"));
    hqlc_lint(NULL, "repository", NULL);
    return 0;
}
