/* The readers of files that hold HiveQL in another language. Private to grammar/. */
#pragma once

#include "grammar/template.h"

/* Each appends the units that it finds, which may still hold templates. */
void read_shell(Ctx *cx, SourceId source, ScriptUnits *units);
void read_python(Ctx *cx, SourceId source, ScriptUnits *units);
void read_azkaban(Ctx *cx, SourceId source, ScriptUnits *units);

/* Whether the text has one of the words, which are in lower case and separated by spaces, in any
 * letter case and even as part of a longer word. */
bool mentions(Str text, const char *words);

/* What the programs of other databases are called, for `mentions`. */
#define OTHER_ENGINES                                                                              \
    "mysql mariadb psql postgres psycopg sqlplus oracle sqlite sqoop spark impala presto trino "   \
    "clickhouse phoenix sqlline bigquery snowflake redshift athena doris flink mssql vertica"

/* Whether SQL that is not seen being handed to Hive is for Hive all the same. In a file that talks
 * to other engines too, it must show that it is. */
bool is_loose_hql(Ctx *cx, Str sql, bool file_is_mixed);
