/* One mistake, one error: what a failed statement would have defined is open from then on. */
#include <ctype.h>

#include "analyzer/ddl/internal.h"

static void open_table(Ctx *cx, CatalogChange *change, TableName name)
{
    if (!catalog_find_table(cx, name.database, name.name))
        change_table(cx, change, NULL, table_new_undefined(cx, name.database, name.name));
}

static void open_database(Ctx *cx, CatalogChange *change, Name name)
{
    Database *database = NEW(cx, Database);
    *database = (Database){.name = name, .open = true, .presumed = true};
    if (!catalog_find_database(cx, name))
        change_database(cx, change, NULL, database);
}

static void open_function(Ctx *cx, CatalogChange *change, Name name)
{
    CatalogObject *function = NEW(cx, CatalogObject);
    *function =
        (CatalogObject){CATALOG_FUNCTION, name_str(name), .temporary = true, .presumed = true};
    change_object(cx, change, NULL, function);
}

static void salvage_alter(Ctx *cx, CatalogChange *change, const AstAlter *alter)
{
    TableName name = table_name_of(alter->name);
    const Table *table = catalog_find_table(cx, name.database, name.name);
    AstKind action = alter->action->kind;
    if (action == AST_RENAME) {
        open_table(cx, change, table_name_of(AST_TO(AstRename, alter->action)->name));
    } else if (table && (action == AST_ADD_COLUMNS || action == AST_CHANGE_COLUMN)) {
        Table *draft = table_draft(cx, table);
        draft->open = true;
        change_table(cx, change, table, draft);
    } else if (table && action == AST_ADD_PARTITIONS) {
        change_open_partitions(cx, change, table);
    }
}

/* Takes a word, or a name in backticks, from the front of the text. */
static Str take_word(Str *text)
{
    *text = str_trim(*text);
    bool is_quoted = str_take_prefix(text, STR("`"));
    size_t end = 0;
    while (end < text->length &&
           (is_quoted ? text->data[end] != '`'
                      : isalnum((unsigned char)text->data[end]) || text->data[end] == '_'))
        end++;
    Str word = str_slice(*text, 0, end);
    *text = str_slice(*text, end + (is_quoted && end < text->length), text->length);
    return word;
}

static bool is_one_of(Str word, const char *const *words)
{
    for (; *words; words++)
        if (str_equal_nocase(word, str_from(*words)))
            return true;
    return false;
}

/* Without a tree, the first words still say what was to be made. */
static void salvage_text(Ctx *cx, CatalogChange *change, Str text)
{
    static const char *const MODIFIERS[] = {"temporary", "external", "transactional", "managed",
                                            "or",        "replace",  "materialized",  NULL};
    static const char *const TABLES[] = {"table", "view", NULL};
    static const char *const DATABASES[] = {"database", "schema", NULL};
    static const char *const CONDITION[] = {"if", "not", "exists", NULL};
    if (!str_equal_nocase(take_word(&text), STR("create")))
        return;
    Str object = take_word(&text);
    while (is_one_of(object, MODIFIERS))
        object = take_word(&text);
    Str word = take_word(&text);
    while (is_one_of(word, CONDITION))
        word = take_word(&text);
    TableName name = {.name = name_make(cx->arena, word)};
    if (str_take_prefix(&text, STR("."))) {
        name.database = name.name;
        name.name = name_make(cx->arena, take_word(&text));
    }
    if (name.name.length && is_one_of(object, TABLES))
        open_table(cx, change, name);
    else if (name.name.length && is_one_of(object, DATABASES))
        open_database(cx, change, name.name);
    else if (name.name.length && str_equal_nocase(object, STR("macro")))
        open_function(cx, change, name.name);
}

CatalogChange ddl_salvage(Ctx *cx, const Ast *statement, Span text)
{
    CatalogChange change = {0};
    if (!statement) {
        salvage_text(cx, &change, span_text(&cx->sources, text));
    } else if (statement->kind == AST_CREATE_TABLE) {
        open_table(cx, &change, table_name_of(AST_TO(AstCreateTable, statement)->name));
    } else if (statement->kind == AST_CREATE_VIEW) {
        open_table(cx, &change, table_name_of(AST_TO(AstCreateView, statement)->name));
    } else if (statement->kind == AST_CREATE_DATABASE) {
        open_database(cx, &change, AST_TO(AstCreateDatabase, statement)->name->name);
    } else if (statement->kind == AST_CREATE_MACRO) {
        open_function(cx, &change, AST_TO(AstCreateMacro, statement)->name->name);
    } else if (statement->kind == AST_ALTER) {
        salvage_alter(cx, &change, AST_TO(AstAlter, statement));
    } else if (statement->kind == AST_USE) {
        open_database(cx, &change, AST_TO(AstUse, statement)->database->name);
        change_use(cx, &change, AST_TO(AstUse, statement)->database->name);
    }
    return change;
}
