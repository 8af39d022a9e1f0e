/* Finds functions in their families' tables. A scan that compares lengths first takes well under
 * a microsecond, and needs no index to be built. */
#include "analyzer/functions/family.h"

static const Family *const families[] = {
#define FAMILY(name) &name##_family,
#include "analyzer/functions/families.def"
#undef FAMILY
};

static const Function *find(Str name, HiveVersions versions)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const Function *row = families[i]->functions, *end = row + families[i]->count;
        for (; row < end; row++) {
            if (row->name.length != name.length || row->name.data[0] != name.data[0] ||
                !str_equal(row->name, name) || !(row->versions & versions) ||
                row->flags & FUNCTION_HIDDEN)
                continue;
            return row->synonym_of ? find(str_from(row->synonym_of), versions & row->versions)
                                   : row;
        }
    }
    return NULL;
}

const Function *function_find(Name name, HiveVersions versions)
{
    return find(name_str(name), versions);
}

const Function *function_get(FunctionId id)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (size_t j = 0; j < families[i]->count; j++)
            if (families[i]->functions[j].id == id)
                return &families[i]->functions[j];
    return NULL;
}

const Function *function_next(const Function *previous)
{
    if (!previous)
        return families[0]->functions;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (previous == &families[i]->functions[families[i]->count - 1])
            return i + 1 < COUNT_OF(families) ? families[i + 1]->functions : NULL;
    return previous + 1;
}
