/* --upstream and --downstream: walks the edges from one table or column. An edge between the `*`
 * columns of two open tables carries every column under its own name. */
#include "ast/base/suggest.h"
#include "backends/lineage/lineage.h"
#include "backends/report/safe_text.h"

enum { DEEPEST_INDENT = 40 };

typedef VEC(void *) Links;

typedef struct Walk {
    Lineage *lineage;
    LineageDirection direction;
    Map edges, readers; /* Links to edges and to steps, by the name that they are followed from */
    Map visited;
} Walk;

void lineage_show_all(Lineage *lineage, bool with_columns)
{
    VEC_FOREACH (step, lineage->steps)
        VEC_FOREACH (edge, (*step)->edges)
            edge->is_shown = with_columns || !edge->target.column.text;
}

typedef struct Search {
    Arena *arena;
    Str wanted;
    Map exact, partial;
    Suggestion near;
} Search;

static void consider(Search *search, ColumnPath path)
{
    if (!path.table.text)
        return;
    const char *last = strrchr(search->wanted.data, '.');
    if (name_is(path.column, "*") && last)
        path.column = name_from(last + 1);
    Str full = lineage_name(search->arena, path), bare = str_from(strchr(full.data, '.') + 1);
    Map *matches = str_equal(full, search->wanted)   ? &search->exact
                   : str_equal(bare, search->wanted) ? &search->partial
                                                     : NULL;
    if (matches)
        map_put(search->arena, matches, full, arena_copy(search->arena, &path, sizeof path));
    suggestion_consider(&search->near, full);
    suggestion_consider(&search->near, bare);
}

const char *lineage_find(const Lineage *lineage, const char *name, ColumnPath *found)
{
    Arena *arena = lineage->arena;
    Search search = {arena, str_lower(arena, str_from(name)),
                     .near = suggestion_for(str_from(name))};
    VEC_FOREACH (path, lineage->defined)
        consider(&search, *path);
    VEC_FOREACH (step, lineage->steps) {
        VEC_FOREACH (path, (*step)->reads)
            consider(&search, *path);
        VEC_FOREACH (edge, (*step)->edges)
            consider(&search, edge->target);
    }
    const Map *matches = search.exact.entries.count ? &search.exact : &search.partial;
    const MapEntry *entries = matches->entries.items;
    if (matches->entries.count > 1)
        return str_format(arena, "`%s` may be `%s` or `%s`; name its database", name,
                          entries[0].key.data, entries[1].key.data)
            .data;
    if (!matches->entries.count && search.near.best.data)
        return str_format(arena, "no table or column `%s`; did you mean `%s`?", name,
                          search.near.best.data)
            .data;
    if (!matches->entries.count)
        return str_format(arena, "no table or column `%s` in these files", name).data;
    *found = *(const ColumnPath *)entries[0].value;
    return NULL;
}

static void link_from(Arena *arena, Map *map, ColumnPath path, void *item)
{
    Links *links = MAP_ENSURE(arena, map, lineage_name(arena, path), Links);
    vec_push(arena, links, item);
}

/* Those of the path, and for a column those of its table's `*`. */
static Links links_of(Arena *arena, const Map *map, ColumnPath path)
{
    Links all = {0};
    const ColumnPath paths[] = {path, {path.table, name_from("*")}};
    for (size_t i = 0; i < (path.column.text && !name_is(path.column, "*") ? 2U : 1U); i++) {
        const Links *links = map_get(map, lineage_name(arena, paths[i]));
        for (uint32_t j = 0; links && j < links->count; j++)
            vec_push(arena, &all, links->items[j]);
    }
    return all;
}

static void write_line(Walk *walk, unsigned depth, Str text, const LineageStep *step)
{
    Buf *out = &walk->lineage->focus_tree;
    buf_repeat(out, ' ', 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT));
    terminal_write(out, text, false);
    if (step) {
        buf_text(out, "  ");
        terminal_write(out, str_format(out->arena, "%s:%u", step->path, step->line), false);
    }
    buf_char(out, '\n');
}

static void visit(Walk *walk, ColumnPath path, unsigned depth)
{
    Arena *arena = walk->lineage->arena;
    guard_check_depth(arena->guard);
    bool is_up = walk->direction == LINEAGE_UPSTREAM;
    map_put(arena, &walk->visited, lineage_name(arena, path), walk);
    Links edges = links_of(arena, &walk->edges, path);
    Map followed = {0};
    VEC_FOREACH (link, edges) {
        LineageEdge *edge = *link;
        ColumnPath next = is_up ? edge->source : edge->target;
        edge->is_shown = true;
        map_put(arena, &followed, (Str){(const char *)&edge->step, sizeof edge->step}, edge);
        if (!next.table.text) {
            write_line(walk, depth, STR("<- constants"), edge->step);
            continue;
        }
        if (name_is(edge->source.column, "*") && name_is(edge->target.column, "*"))
            next.column = path.column;
        Str name = lineage_name(arena, next);
        bool is_new = !map_get(&walk->visited, name),
             has_more = !is_new && map_get(&walk->edges, name);
        write_line(walk, depth,
                   str_format(arena, "%s %s%s", is_up ? "<-" : "->", name.data,
                              has_more ? " (see above)" : ""),
                   edge->step);
        if (is_new)
            visit(walk, next, depth + 1);
    }
    Links readers = links_of(arena, &walk->readers, path);
    VEC_FOREACH (link, readers) {
        if (map_get(&followed, (Str){(const char *)link, sizeof *link}))
            continue;
        map_put(arena, &followed, (Str){(const char *)link, sizeof *link}, link);
        LineageStep *step = *link;
        step->is_reader = true;
        write_line(walk, depth,
                   step->edges.count ? str_format(arena, "read to make %s",
                                                  step->edges.items[0].target.table.text)
                                     : STR("read"),
                   step);
    }
}

void lineage_focus(Lineage *lineage, ColumnPath start, LineageDirection direction)
{
    Walk walk = {.lineage = lineage, .direction = direction};
    VEC_FOREACH (step, lineage->steps) {
        VEC_FOREACH (edge, (*step)->edges) {
            ColumnPath from = direction == LINEAGE_UPSTREAM ? edge->target : edge->source;
            if (from.table.text)
                link_from(lineage->arena, &walk.edges, from, edge);
        }
        for (uint32_t i = 0; direction == LINEAGE_DOWNSTREAM && i < (*step)->reads.count; i++)
            link_from(lineage->arena, &walk.readers, (*step)->reads.items[i], *step);
    }
    write_line(&walk, 0, lineage_name(lineage->arena, start), NULL);
    size_t heading = lineage->focus_tree.length;
    visit(&walk, start, 1);
    if (lineage->focus_tree.length == heading)
        write_line(&walk, 1,
                   direction == LINEAGE_UPSTREAM ? STR("no statement writes it")
                                                 : STR("no statement reads it"),
                   NULL);
}
