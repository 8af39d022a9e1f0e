/* The HiveQL that a file holds: all of it, or what it hands to Hive if it is a shell script, a
 * Python program or an Azkaban job. Nothing is executed. */
#pragma once

#include "grammar/script.h"

typedef enum { FILE_OTHER, FILE_SQL, FILE_SHELL, FILE_PYTHON, FILE_AZKABAN } FileKind;

/* By the extension, in any letter case. */
FileKind file_kind(const char *path);

/* A script that one Hive session would run, with the flags that start that session. */
typedef struct ScriptUnit {
    SourceId source;
    Str database;
    StrVec hiveconf, hivevar; /* name=value */

    /* In place of a source, for `-f FILE`: the path as written, and the engine if it is not Hive.
     */
    Str file;
    const char *engine;
} ScriptUnit;
typedef VEC(ScriptUnit) ScriptUnits;

typedef struct TemplateOptions {
    /* Inside a string, {x} and $x may be plain text. They are variables if they have a value, or if
     * `guesses` is set. */
    bool guesses;
    VariableLookup *lookup;
    void *lookup_data;
    ScriptUnits *calls; /* if given, gets the units that only name a file */
} TemplateOptions;

/* In each unit the host's escaping is undone, and every variable is written ${name}. FILE_OTHER is
 * read as FILE_SQL. The units and their sources live in cx->script_arena. */
ScriptUnits script_units(Ctx *cx, SourceId file, FileKind kind, const TemplateOptions *options);
