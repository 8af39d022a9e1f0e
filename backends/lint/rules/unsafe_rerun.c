/* unsafe-rerun. Tests: tests/cases/lint/guesses.test */
#include "ast/base/map.h"
#include "backends/lint/rule.h"

/* The file's state is the set of the names of the tables that it has emptied so far. */

static Name bare_name(const AstQualifiedName *name)
{
    return name->name->name;
}

static bool was_emptied(Lint *lint, const AstQualifiedName *name)
{
    return map_get_name(lint_file_state(lint, sizeof(Map)), bare_name(name));
}

static void note_emptied(Lint *lint, const AstQualifiedName *name)
{
    Arena *arena = lint->cx->script_arena;
    map_put_name(arena, lint_file_state(lint, sizeof(Map)), name_copy(arena, bare_name(name)),
                 lint);
}

static void check_write(Lint *lint, const Ast *node, const AstQualifiedName *table, bool overwrites)
{
    if (overwrites)
        note_emptied(lint, table);
    else if (!was_emptied(lint, table))
        lint_report(lint, node->span, "a second run adds these rows to `%s` again",
                    bare_name(table).text)
            ->hint = "overwrite the partition, or empty it earlier in the script";
}

static void check(Lint *lint, const Ast *node)
{
    const AstDestination *destination = AST_AS(AstDestination, node);
    const AstCreateTable *create = AST_AS(AstCreateTable, node);
    const AstAlter *alter = AST_AS(AstAlter, node);
    if (destination && destination->table)
        check_write(lint, node, destination->table, destination->overwrite);
    else if (node->kind == AST_LOAD)
        check_write(lint, node, AST_TO(AstLoad, node)->table, AST_TO(AstLoad, node)->overwrite);
    else if (node->kind == AST_DROP || node->kind == AST_TRUNCATE)
        note_emptied(lint, node->kind == AST_DROP ? AST_TO(AstDrop, node)->name
                                                  : AST_TO(AstTruncate, node)->table);
    else if (node->kind == AST_DELETE || (alter && alter->action->kind == AST_DROP_PARTITIONS))
        note_emptied(lint, alter ? alter->name : AST_TO(AstDelete, node)->table);
    else if (create && create->temporary)
        note_emptied(lint, create->name);
    else if (create && create->query && !was_emptied(lint, create->name))
        lint_report(lint, create->name->span, "a second run %s, as `%s` exists by then",
                    create->if_not_exists ? "keeps the old rows" : "fails",
                    bare_name(create->name).text)
            ->hint = "put DROP TABLE IF EXISTS before it, or make the table TEMPORARY";
}

const LintRule LINT_unsafe_rerun = {
    .name = "unsafe-rerun",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .finds = "INSERT INTO, LOAD DATA without OVERWRITE, or CREATE TABLE AS, for a table that the "
             "file has not dropped, emptied or overwritten before.",
    .why = "Schedulers retry, and a second run then doubles the rows or fails.",
    .example = "INSERT INTO logs PARTITION (dt = '2024-01-31') SELECT id, id FROM users",
    .instead = "INSERT OVERWRITE TABLE logs PARTITION (dt = '2024-01-31') SELECT id, id FROM users",
    .node_kinds = {AST_DESTINATION, AST_LOAD, AST_DROP, AST_TRUNCATE, AST_DELETE, AST_ALTER,
                   AST_CREATE_TABLE},
    .check_node = check,
};
