/* A variable with no value is compiled as one constant or one name, and a template's loop as one
 * round. Where the real text could well be a list or a condition, what the compiler finds is not
 * certain. Nor is it where the script seems to be meant for another table or an older Hive. */
#include <strings.h>

#include "backends/lint/parts.h"

static bool is_variable(const Ast *node)
{
    const AstLogical *run = AST_AS(AstLogical, node);
    for (uint32_t i = 0; run && i < run->operands.count; i++)
        if (run->operands.items[i]->kind == AST_PLACEHOLDER)
            return true;
    return node && node->kind == AST_PLACEHOLDER;
}

static bool has_variable(AstList nodes)
{
    AST_FOREACH (Ast, node, nodes)
        if (node->kind == AST_PLACEHOLDER)
            return true;
    return false;
}

static bool is_variable_name(const AstName *name)
{
    return name && str_starts_with(name_str(name->name), STR("${")) &&
           str_ends_with(name_str(name->name), STR("}"));
}

static bool may_be_list(const Ast *node)
{
    switch (node->kind) {
    case AST_SELECT_ITEM: {
        const AstSelectItem *item = AST_TO(AstSelectItem, node);
        const AstDot *dot = AST_AS(AstDot, item->value);
        return item->value->kind == AST_PLACEHOLDER
                   ? !item->alias || item->alias->span.start == item->value->span.end + 1
                   : is_variable_name(item->alias) || (dot && is_variable_name(dot->field));
    }
    case AST_GROUP_BY:
        return has_variable(AST_TO(AstGroupBy, node)->keys);
    case AST_TUPLE:
        return has_variable(AST_TO(AstTuple, node)->items);
    case AST_CALL:
        return AST_TO(AstCall, node)->args.count == 1 && has_variable(AST_TO(AstCall, node)->args);
    case AST_PARTITION_VALUE:
        return is_variable_name(AST_TO(AstPartitionValue, node)->column);
    case AST_COLUMN:
        return is_variable_name(AST_TO(AstColumn, node)->name);
    default:
        return false;
    }
}

static WalkAction look_at(void *data, const Ast *node)
{
    const char **reasons = ((Doubts *)data)->reasons;
    const AstSelect *select = AST_AS(AstSelect, node);
    const AstJoin *join = AST_AS(AstJoin, node);
    if ((select && is_variable(select->where)) || (join && is_variable(join->on)))
        reasons[LINT_ID_no_partition_filter] = reasons[LINT_ID_cartesian_product] =
            "a variable is a whole condition";
    if (may_be_list(node))
        reasons[LINT_ID_compile_error] = "a variable may hold a list";
    if (node->kind == AST_PARTITION_VALUE && may_be_list(node))
        reasons[LINT_ID_dynamic_partition_strict] = "a variable may hold a list";
    return WALK_CONTINUE;
}

static bool has_tag(Str text, const char *word)
{
    for (const char *at = text.data, *end = at + text.length;
         (at = memchr(at, '{', (size_t)(end - at)));) {
        if (++at == end || *at != '%')
            continue;
        for (at++; at < end && (*at == '-' || *at == ' ');)
            at++;
        if (str_starts_with((Str){at, (size_t)(end - at)}, str_from(word)))
            return true;
    }
    return false;
}

/* Columns that are missing, and like none that is there. */
static bool lacks_several_columns(const Ctx *cx)
{
    Str first = {0};
    VEC_FOREACH (item, cx->diags) {
        const Diag *diag = *item;
        if (diag->hint ||
            (diag->code != DIAG_UNRESOLVED_NAME && diag->code != DIAG_INVALID_COLUMN_REFERENCE))
            continue;
        Str name = span_text(&cx->sources, diag->span);
        if (first.data && !str_equal_nocase(first, name))
            return true;
        first = name;
    }
    return false;
}

static Str folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return (Str){path, slash ? (size_t)(slash - path) : 0};
}

typedef struct Search {
    Ctx *cx;
    Str folder;
    bool found;
} Search;

/* Unrelated projects in one repository share the default database, and names like `users`. */
static WalkAction find_namesake(void *data, const Ast *node)
{
    Search *search = data;
    const AstTable *source = AST_AS(AstTable, node);
    if (!source || source->name->database)
        return WALK_CONTINUE;
    const Table *table = catalog_find_table(search->cx, (Name){0}, source->name->name->name);
    search->found |= table && table->origin.path && name_is(table->database, "default") &&
                     !str_equal(folder_of(table->origin.path), search->folder);
    return WALK_CONTINUE;
}

static bool may_read_namesake(Ctx *cx, const RepoFile *file, const Ast *statement)
{
    if (!file->repository || !lacks_several_columns(cx))
        return false;
    Search search = {cx, folder_of(file->path), false};
    ast_walk(cx, statement, find_namesake, &search);
    return search.found;
}

/* Up to Hive 2.2, a setting made names of most reserved words. */
static bool has_freed_word(const Ctx *cx, const RepoFile *file)
{
    if (cx->diags.items[0]->code != DIAG_RESERVED_WORD || !file->setup ||
        file->setup->stated_version)
        return false;
    const char *name = setting_name(SETTING_HIVE_SUPPORT_SQL11_RESERVED_KEYWORDS);
    const char *at = strstr(file->text.data, name);
    if (!at)
        return false;
    at += strlen(name);
    return strncasecmp(at + strspn(at, " \t="), "false", strlen("false")) == 0;
}

Doubts doubts_about(Ctx *cx, const RepoFile *file, const Outcome *outcome, const Location *place)
{
    Doubts doubts = {0};
    Str written = span_text(&cx->sources, place->span);
    if (has_tag(written, "if") || has_tag(written, "for"))
        doubts.reasons[LINT_ID_syntax_error] = "a template chooses the text";
    if (has_tag(written, "for"))
        doubts.reasons[LINT_ID_compile_error] = "a template repeats the text";
    if (has_freed_word(cx, file))
        doubts.reasons[LINT_ID_syntax_error] =
            "the script frees reserved words, as it could up to Hive 2.2";
    if (may_read_namesake(cx, file, outcome->statement))
        doubts.reasons[LINT_ID_compile_error] =
            "another folder's table of this name may be unrelated";
    if (text_has_placeholder(span_text(&cx->sources, outcome->span)))
        ast_walk(cx, outcome->statement, look_at, &doubts);
    return doubts;
}
