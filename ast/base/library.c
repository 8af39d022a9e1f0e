/* Loading on first use. Libraries stay loaded until the process ends. */
#include "ast/base/library.h"

#include <dlfcn.h>
#include <stddef.h>

void *library_symbol(const char *library, const char *symbol)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    return handle ? dlsym(handle, symbol) : NULL;
}
