/* The databases, tables and other named things that one session sees (cx->catalog): its own
 * changes over a frozen snapshot, which other threads may be reading. */
#pragma once

#include "analyzer/catalog/table.h"
#include "ast/ast.h"

typedef struct Database {
    Name name;
    Str comment, location, managed_location, owner, owner_kind;
    Name connector; /* a remote database's; its tables are open */
    Properties properties;
    bool open;     /* not defined here, so it may hold any table */
    bool presumed; /* as for a table */
} Database;

typedef enum {
    CATALOG_MACRO,
    CATALOG_FUNCTION, /* named "f" if temporary, else "database.f" */
    CATALOG_ROLE,
    CATALOG_INDEX,
    CATALOG_CATALOG,
    CATALOG_CONNECTOR,
    CATALOG_RESOURCE_PLAN,
    CATALOG_POOL,
    CATALOG_TRIGGER,
    CATALOG_MAPPING,
    CATALOG_SCHEDULED_QUERY,
    CATALOG_PREPARED_STATEMENT,
    CATALOG_LOCK,
    CATALOG_RESOURCE, /* ADD JAR, FILE and ARCHIVE */
    CATALOG_EXPORT,   /* named by its path */
    CATALOG_KIND_COUNT
} CatalogKind;

/* Anything named that is neither a database nor a table. */
typedef struct CatalogObject {
    CatalogKind kind;
    Str name;
    Str text;                /* a macro's body, a function's class, a prepared query */
    TableColumns parameters; /* a macro's */
    Properties properties;
    const Table *table; /* what was exported */
    bool temporary;
    bool presumed; /* as for a table */
    Origin origin;
} CatalogObject;

/* Finds what other scripts define, after the snapshots. Results must be frozen and outlive the
 * session. Called from many threads. */
typedef struct CatalogResolver {
    const Table *(*find_table)(void *data, Name full_name);
    const Database *(*find_database)(void *data, Name name);
    const CatalogObject *(*find_object)(void *data, CatalogKind kind, Str name);
    void *data;
} CatalogResolver;

typedef struct Catalog {
    /* These are inherited from the snapshot, and may be set before the first statement. */
    Name current_database;
    bool open_world; /* what is defined nowhere is open, and so are all partition lists */
    bool presumes;   /* what this session defines is `presumed` */
    CatalogResolver resolver;

    Overlay databases;          /* Database by name */
    Overlay tables;             /* Table by full name; `own` holds what this session changed */
    Overlay temporary_tables;   /* likewise; they hide the others */
    Overlay materialized_views; /* those among the tables */
    Overlay objects[CATALOG_KIND_COUNT];

    /* Since catalog_lose_track: the names of the tables that were dropped, and the `presumed` of
     * all that was defined. */
    Overlay dropped_tables;
    VEC(bool *) witnessed;
} Catalog;

/* Gives the context its catalog, over `base` (NULL: an empty `default` database). From then on the
 * base must not change, and must outlive the context. */
void catalog_attach(Ctx *cx, const Catalog *base);

/* Something unseen may have changed the metastore. In an open world, what the session defined
 * becomes `presumed`, and what it dropped may be back. */
void catalog_lose_track(Ctx *cx);

/* A name as a statement wrote it. */
typedef struct TableName {
    Name database; /* absent: the current one */
    Name name;
    Span span;
    bool has_variable; /* a part of it is a variable with no value */
} TableName;

TableName table_name_of(const AstQualifiedName *name);

/* The table that a statement reads or writes: temporary tables first, an `undefined` stand-in
 * where the catalog cannot know, else error 10001 with the nearest name, and NULL. */
const Table *catalog_resolve_table(Ctx *cx, TableName name);
/* The same, but silent. */
const Table *catalog_lookup_table(Ctx *cx, TableName name);

/* These find only what is defined, and report nothing. An absent database is the current one. */
const Table *catalog_find_table(Ctx *cx, Name database, Name name);
const Table *catalog_find_permanent_table(const Ctx *cx, Name full_name);
/* What has that table's name now: among the temporary tables if it is one, or else the others. */
const Table *catalog_find_namesake(const Ctx *cx, const Table *table);
const Database *catalog_find_database(const Ctx *cx, Name name);
const CatalogObject *catalog_find_object(const Ctx *cx, CatalogKind kind, Str name);
const CatalogObject *catalog_find_macro(const Ctx *cx, Name name);
/* A function from a jar, called as `f` or `database.f`. */
const CatalogObject *catalog_find_function(Ctx *cx, Name name);

/* Whether the transaction manager is one that transactional tables work with. In an open world it
 * is, unless something says otherwise. The second function reports error 10265. */
bool catalog_supports_acid(const Ctx *cx);
void catalog_report_no_acid(Ctx *cx, const Table *table, Span span);

typedef VEC(const Table *) Tables;
/* In order of their names, temporary ones included. An absent database is all of them. */
Tables catalog_list_tables(Ctx *cx, Name database);

Name table_full_name(Arena *arena, Name database, Name name);
/* A table with a name and nothing else, in the statement arena. */
Table *table_new(Ctx *cx, Name database, Name name);
Table *table_new_undefined(Ctx *cx, Name database, Name name);
Origin origin_of(Ctx *cx, Span span);
