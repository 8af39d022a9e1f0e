/* The files of the cluster that DDL takes a schema from. */
#pragma once

#include "analyzer/ddl/ddl.h"

/* What an export's _metadata starts with. */
#define EXPORT_HEADER "{\"format\": \"hqlc export\", \"version\": 1}\n"

/* Their `data` is the Warehouse. */
extern const DdlFiles warehouse_files;
