/* Chooses the reader for a file, and passes what it finds through the template reader. */
#include "grammar/hosts/hosts.h"
#include "grammar/template.h"

FileKind file_kind(const char *path)
{
    static const struct {
        char extension[8];
        FileKind kind;
    } KINDS[] = {
        {".hql", FILE_SQL},   {".sql", FILE_SQL},     {".q", FILE_SQL},
        {".ddl", FILE_SQL},   {".hive", FILE_SQL},    {".hiveql", FILE_SQL},
        {".sh", FILE_SHELL},  {".bash", FILE_SHELL},  {".ksh", FILE_SHELL},
        {".py", FILE_PYTHON}, {".job", FILE_AZKABAN}, {".flow", FILE_AZKABAN},
    };
    Str extension = str_from(strrchr(path, '.'));
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (str_equal_nocase(extension, str_from(KINDS[i].extension)))
            return KINDS[i].kind;
    return FILE_OTHER;
}

ScriptUnits script_units(Ctx *cx, SourceId file, FileKind kind, const TemplateOptions *options)
{
    ScriptUnits units = {0};
    switch (kind) {
    case FILE_OTHER:
    case FILE_SQL:
        vec_push(cx->script_arena, &units, (ScriptUnit){.source = file});
        break;
    case FILE_SHELL:
        read_shell(cx, file, &units);
        break;
    case FILE_PYTHON:
        read_python(cx, file, &units);
        break;
    case FILE_AZKABAN:
        read_azkaban(cx, file, &units);
        break;
    }
    uint32_t kept = 0;
    VEC_FOREACH (unit, units) {
        if (!unit->file.data) {
            unit->source = read_templates(cx, unit->source, kind == FILE_PYTHON, options);
            units.items[kept++] = *unit;
        } else if (options->calls) {
            vec_push(cx->script_arena, options->calls, *unit);
        }
    }
    units.count = kept;
    return units;
}
