/* Names, and the text of a SELECT block. */
#include "backends/sql/block.h"

#include "analyzer/catalog/catalog.h"
#include "ast/print.h"

enum { LINE_WIDTH = 100 };

static Str quoted(Ctx *cx, Str name)
{
    Buf text = buf_new(cx->arena);
    ast_print_name(&text, name);
    return buf_view(&text);
}

Str unique_name(Emitter *emitter, Map *taken, Str like)
{
    Ctx *cx = emitter->cx;
    uint32_t *uses = (uint32_t *)map_get(taken, like);
    Str name = like;
    while (uses && map_get(taken, name))
        name = str_format(cx->arena, "%.*s_%u", STR_ARG(like), ++*uses + 1);
    map_put(cx->arena, taken, name, NEW(cx, uint32_t));
    return quoted(cx, name);
}

static void put_text(Ctx *cx, ColumnMap *map, ColumnId id, Str text)
{
    column_map_put(cx, map, id, arena_copy(cx->arena, &text, sizeof text));
}

Str column_name(Emitter *emitter, ColumnId id)
{
    if (!column_map_get(&emitter->names, id)) {
        const ColumnInfo *info = column_info(emitter->cx, id);
        bool is_usable = info->name.text && info->name.text[0] != '_' &&
                         !strstr(info->name.text, "__") && !strpbrk(info->name.text, ".:");
        put_text(emitter->cx, &emitter->names, id,
                 unique_name(emitter, &emitter->taken_names,
                             is_usable ? name_str(info->name) : STR("col")));
    }
    return *(const Str *)column_map_get(&emitter->names, id);
}

Str column_text(const Emitter *emitter, ColumnId id)
{
    return *(const Str *)column_map_get(&emitter->texts, id);
}

void set_column_text(Emitter *emitter, ColumnId id, Str text)
{
    put_text(emitter->cx, &emitter->texts, id, text);
}

static void write_column(const ExprPrinter *printer, ColumnId id)
{
    buf_str(printer->out, column_text(printer->data, id));
}

ExprPrinter sql_printer(Emitter *emitter, Buf *out)
{
    return (ExprPrinter){emitter->cx, out, write_column, emitter, .must_run = true};
}

Str expr_sql(Emitter *emitter, const Expr *expr)
{
    Buf text = buf_new(emitter->cx->arena);
    ExprPrinter printer = sql_printer(emitter, &text);
    print_expr(&printer, expr);
    return buf_view(&text);
}

void add_conditions(Emitter *emitter, StrVec *list, const Expr *predicate)
{
    Ctx *cx = emitter->cx;
    Exprs conjuncts = expr_conjuncts(cx, predicate);
    VEC_FOREACH (conjunct, conjuncts) {
        Str text = expr_sql(emitter, *conjunct);
        vec_push(cx->arena, list,
                 expr_is_call(*conjunct, FN_OR) ? str_format(cx->arena, "(%.*s)", STR_ARG(text))
                                                : text);
    }
}

void write_conditions(Buf *out, const char *keyword, StrVec conditions)
{
    VEC_FOREACH (condition, conditions) {
        buf_text(out, condition == conditions.items ? keyword : "\n  AND ");
        buf_str(out, *condition);
    }
}

void write_table_name(Ctx *cx, Buf *out, const Table *table)
{
    if (!name_equal(table->database, cx->catalog->current_database)) {
        ast_print_name(out, name_str(table->database));
        buf_char(out, '.');
    }
    ast_print_name(out, name_str(table->name));
}

SqlBlock block_from(Emitter *emitter, Str source, ColSet output)
{
    SqlBlock block = {.from = buf_new(emitter->cx->arena), .is_one_table = true, .output = output};
    buf_str(&block.from, source);
    return block;
}

static bool is_called(Str text, Str name)
{
    if (text.length < name.length ||
        memcmp(text.data + text.length - name.length, name.data, name.length) != 0)
        return false;
    size_t rest = text.length - name.length;
    return !rest || (text.data[rest - 1] == '.' && !memchr(text.data, ' ', rest) &&
                     !memchr(text.data, '(', rest));
}

/* Without its optimizer, Hive sorts only by the names in the select list. */
static bool write_sorting(Emitter *emitter, Buf *out, const SqlBlock *block, ColumnIds columns,
                          StrVec names)
{
    Ctx *cx = emitter->cx;
    Emitter by_name = {.cx = cx};
    Map name_of_text = {0}, ambiguous = {0}, seen = {0};
    for (uint32_t i = 0; i < columns.count; i++) {
        if (!names.items[i].data)
            continue;
        map_put(cx->arena, map_get(&seen, names.items[i]) ? &ambiguous : &seen, names.items[i],
                block);
        map_put(cx->arena, &name_of_text, column_text(emitter, columns.items[i]), &names.items[i]);
    }
    bool has_names = true;
    COLSET_FOREACH (id, block->sorted_by) {
        const Str *name = map_get(&name_of_text, column_text(emitter, id));
        bool is_usable = name && !map_get(&ambiguous, *name);
        set_column_text(&by_name, id, is_usable ? *name : column_text(emitter, id));
        has_names &= is_usable;
    }
    ExprPrinter printer = sql_printer(&by_name, out);
    buf_text(out, block->sort->distribute_by.count ? "\nDISTRIBUTE BY " : "");
    print_exprs(&printer, block->sort->distribute_by);
    if (block->sort->keys.count)
        buf_text(out, block->sort->global ? "\nORDER BY " : "\nSORT BY ");
    print_sort_keys(&printer, block->sort->keys);
    return has_names;
}

static void write_select_list(Emitter *emitter, Buf *out, const SqlBlock *block, ColumnIds columns,
                              StrVec names)
{
    size_t line_start = out->length;
    buf_text(out, columns.count                ? "SELECT"
                  : block->last == AT_GROUP_BY ? "SELECT count(*) AS n"
                                               : "SELECT 1 AS one");
    for (uint32_t i = 0; i < columns.count; i++) {
        Str text = column_text(emitter, columns.items[i]), name = names.items[i];
        buf_text(out, i ? "," : "");
        if (i && out->length - line_start + text.length + name.length > LINE_WIDTH) {
            line_start = out->length;
            buf_text(out, "\n ");
        }
        buf_format(out, " %.*s", STR_ARG(text));
        if (name.data && !is_called(text, name))
            buf_format(out, " AS %.*s", STR_ARG(name));
    }
}

bool block_write(Emitter *emitter, Buf *out, const SqlBlock *block, ColumnIds columns, StrVec names)
{
    write_select_list(emitter, out, block, columns, names);
    buf_text(out, "\nFROM ");
    buf_str(out, (Str){block->from.data, block->from.length});
    write_conditions(out, "\nWHERE ", block->where);
    buf_str(out, block->group_by);
    write_conditions(out, "\nHAVING ", block->having);
    bool is_plain = !block->sort || write_sorting(emitter, out, block, columns, names);
    buf_str(out, block->limit);
    return is_plain;
}

/* A line feed in a quoted name is part of the name. Strings have theirs escaped. */
static void write_indented(Buf *out, Str query)
{
    char quote = '\0';
    for (size_t i = 0; i < query.length; i++) {
        char c = query.data[i];
        buf_char(out, c);
        if (c == '\\' && quote == '\'')
            buf_char(out, query.data[++i]);
        else if (c == quote || (!quote && (c == '`' || c == '\'')))
            quote = quote ? '\0' : c;
        else if (c == '\n' && !quote)
            buf_text(out, "  ");
    }
}

Str add_cte(Emitter *emitter, Str like, Str query)
{
    Ctx *cx = emitter->cx;
    Str name;
    do /* a CTE would hide a table of its name */
        name = unique_name(emitter, &emitter->taken_aliases, like);
    while (catalog_find_table(cx, cx->catalog->current_database, name_make(cx->arena, name)));
    Buf *out = &emitter->ctes;
    buf_format(out, "%s%.*s AS (\n  ", out->length ? ", " : "WITH ", STR_ARG(name));
    write_indented(out, query);
    buf_text(out, "\n)");
    return name;
}

Str block_as_cte(Emitter *emitter, const SqlBlock *block, Str like)
{
    Ctx *cx = emitter->cx;
    ColumnIds columns = {0};
    StrVec names = {0};
    ColSet selected = colset_union(cx->arena, block->output, block->sorted_by);
    COLSET_FOREACH (id, selected) {
        vec_push(cx->arena, &columns, id);
        vec_push(cx->arena, &names, column_name(emitter, id));
    }
    Buf query = buf_new(cx->arena);
    block_write(emitter, &query, block, columns, names);
    return add_cte(emitter, like, buf_view(&query));
}

SqlBlock block_over_cte(Emitter *emitter, Str name, ColSet columns)
{
    COLSET_FOREACH (id, columns)
        set_column_text(emitter, id,
                        str_format(emitter->cx->arena, "%.*s.%.*s", STR_ARG(name),
                                   STR_ARG(column_name(emitter, id))));
    return block_from(emitter, name, columns);
}

void block_nest(Emitter *emitter, SqlBlock *block)
{
    static const char *const NAMES[] = {"picked", "grouped", "windowed", "sorted", "limited"};
    const char *like =
        block->last == AT_FROM && !block->is_one_table ? "joined" : NAMES[block->last];
    *block = block_over_cte(emitter, block_as_cte(emitter, block, str_from(like)), block->output);
}

ColumnId block_add_helper(Emitter *emitter, SqlBlock *block, const char *name, Str text)
{
    Ctx *cx = emitter->cx;
    if (block->last != AT_FROM || !colset_is_empty(block->computed))
        block_nest(emitter, block);
    ColumnId id = column_new(cx, name_make(cx->arena, str_from(name)), T_BIGINT);
    set_column_text(emitter, id, text);
    block->computed = colset_of(id);
    block->output = colset_union(cx->arena, block->output, block->computed);
    return id;
}
