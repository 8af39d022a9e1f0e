/* The Java classes behind Hive's file formats and SerDes. */
#pragma once

#include "analyzer/catalog/table.h"
#include "ast/base/suggest.h"

typedef enum {
#define SERDE(ID, class_name) SERDE_##ID,
#include "analyzer/catalog/serdes.def"
#undef SERDE
    SERDE_OTHER
} SerdeKind;

SerdeKind serde_kind(Str class_name);
const char *serde_class(SerdeKind kind);

/* Sets the format and its classes from a name of STORED AS, and the SerDe too if the storage has
 * none. False if there is no such name. */
bool storage_set_format(const Ctx *cx, TableStorage *storage, Str name);
FileFormat format_of_input_class(Str class_name);
/* "ORC" */
const char *format_name(FileFormat format);

/* Offer the names of STORED AS, and all the classes that hqlc knows. */

void suggest_format_names(Suggestion *suggestion);
void suggest_class_names(Suggestion *suggestion);

/* Whether the columns are the metastore's to tell, and not the SerDe's. */
bool schema_is_in_metastore(const Ctx *cx, const TableStorage *storage);
/* A SerDe reads the table's properties too, and those win. */
Str serde_property(const Table *table, const TableStorage *storage, const char *key);

#define ICEBERG_HANDLER "org.apache.iceberg.mr.hive.HiveIcebergStorageHandler"
bool table_is_iceberg(const Table *table);
