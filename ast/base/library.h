/* Shared libraries that cost milliseconds to load (gvc, libxml2, ICU, libedit) are loaded on first
 * use, so that start-up never pays for them. */
#pragma once

/* The symbol's address, or NULL if the library or the symbol is missing. Thread-safe; a caller on
 * a hot path keeps the result. */
void *library_symbol(const char *library, const char *symbol);

#define LIBRARY_STRING_(text) #text
#define LIBRARY_STRING(text) LIBRARY_STRING_(text)
/* A pointer to a function that the library's header declares, under the name that it renames to. */
#define LIBRARY_FUNCTION(library, function)                                                        \
    ((__typeof__(function) *)library_symbol(library, LIBRARY_STRING(function)))
