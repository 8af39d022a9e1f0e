/* Dynamic programming over the connected subsets of a few inputs. With more, greedy steps first
 * merge the pairs that give the fewest rows, until few enough are left. */
#include "optimizer/cost/join_search.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_INPUTS_SEARCHED = 9, MOST_RIVALS = 4 };

/* Building a hash table costs more for each row than probing it. */
#define BUILD_WEIGHT 2.0
#define PROBE_WEIGHT 0.5

typedef struct {
    Ctx *cx;
    JoinTrees *rivals;
    JoinTrees trees;     /* NULL once merged into another */
    VEC(JoinEdge) edges; /* between live trees; one for each pair */
    uint32_t live;
} Search;

static double join_cost(double a_rows, double b_rows, double rows)
{
    return rows + BUILD_WEIGHT * fmin(a_rows, b_rows) + PROBE_WEIGHT * fmax(a_rows, b_rows);
}

static double joined_rows(double a_rows, double b_rows, double selectivity)
{
    return fmin(fmax(1, a_rows * b_rows * selectivity), 1e30);
}

static const JoinTree *join_trees(Ctx *cx, const JoinTree *a, const JoinTree *b, double rows)
{
    JoinTree *tree = NEW(cx, JoinTree);
    bool swaps = b->rows > a->rows;
    *tree = (JoinTree){swaps ? b : a, swaps ? a : b, 0, rows,
                       a->cost + b->cost + join_cost(a->rows, b->rows, rows)};
    return tree;
}

/* Makes b part of a. Edges that now run side by side become one. */
static void merge(Search *search, uint32_t a, uint32_t b, double selectivity)
{
    const JoinTree **trees = search->trees.items;
    trees[a] = join_trees(search->cx, trees[a], trees[b],
                          joined_rows(trees[a]->rows, trees[b]->rows, selectivity));
    trees[b] = NULL;
    search->live--;
    uint32_t kept = 0;
    VEC_FOREACH (edge, search->edges) {
        JoinEdge moved = {edge->a == b ? a : edge->a, edge->b == b ? a : edge->b,
                          edge->selectivity};
        JoinEdge *twin = NULL;
        for (uint32_t i = 0; (moved.a == a || moved.b == a) && i < kept && !twin; i++) {
            JoinEdge *other = &search->edges.items[i];
            if ((other->a == moved.a && other->b == moved.b) ||
                (other->a == moved.b && other->b == moved.a))
                twin = other;
        }
        if (twin)
            twin->selectivity *= moved.selectivity;
        else if (moved.a != moved.b)
            search->edges.items[kept++] = moved;
    }
    search->edges.count = kept;
}

static void merge_cheapest_pair(Search *search)
{
    const JoinEdge *best = NULL;
    double best_rows = INFINITY;
    VEC_FOREACH (edge, search->edges) {
        double rows = joined_rows(search->trees.items[edge->a]->rows,
                                  search->trees.items[edge->b]->rows, edge->selectivity);
        if (!best || rows < best_rows) {
            best = edge;
            best_rows = rows;
        }
    }
    merge(search, best->a, best->b, best->selectivity);
}

typedef struct {
    double rows, cost;
    uint32_t left; /* the subset on one side of the best join; 0 if the set is not connected */
    uint32_t neighbours;
} Subset;

typedef struct {
    Ctx *cx;
    uint32_t count;
    const JoinTree *leaves[MOST_INPUTS_SEARCHED];
    double selectivities[MOST_INPUTS_SEARCHED][MOST_INPUTS_SEARCHED];
    Subset subsets[1 << MOST_INPUTS_SEARCHED];
} Table;

static void fill_subset(Table *table, uint32_t set)
{
    Subset *subsets = table->subsets, *subset = &subsets[set];
    uint32_t lowest = set & -set, rest = set ^ lowest, first = (uint32_t)__builtin_ctz(set);
    *subset = (Subset){subsets[lowest].rows * subsets[rest].rows, INFINITY, 0,
                       subsets[lowest].neighbours | subsets[rest].neighbours};
    for (uint32_t others = rest & subsets[lowest].neighbours; others; others &= others - 1)
        subset->rows *= table->selectivities[first][__builtin_ctz(others)];
    if (set & ~subset->neighbours)
        return;
    for (uint32_t right = rest; right; right = (right - 1) & rest) {
        const Subset *a = &subsets[set ^ right], *b = &subsets[right];
        if (!a->left || !b->left || !(a->neighbours & right))
            continue;
        double cost = a->cost + b->cost + join_cost(a->rows, b->rows, subset->rows);
        if (cost < subset->cost || !subset->left) {
            subset->cost = cost;
            subset->left = set ^ right;
        }
    }
}

static const JoinTree *tree_of(const Table *table, uint32_t set)
{
    const Subset *subset = &table->subsets[set];
    if (subset->left == set)
        return table->leaves[__builtin_ctz(set)];
    return join_trees(table->cx, tree_of(table, subset->left), tree_of(table, set ^ subset->left),
                      fmax(1, subset->rows));
}

static int cheapest_first(const void *first, const void *second)
{
    double a = (*(const JoinTree *const *)first)->cost,
           b = (*(const JoinTree *const *)second)->cost;
    return (a > b) - (a < b);
}

static void list_rivals(const Table *table, uint32_t set, JoinTrees *rivals)
{
    uint32_t rest = set & (set - 1);
    for (uint32_t right = rest; right; right = (right - 1) & rest)
        if (table->subsets[right].left && table->subsets[set ^ right].left)
            vec_push(table->cx->arena, rivals,
                     join_trees(table->cx, tree_of(table, set ^ right), tree_of(table, right),
                                fmax(1, table->subsets[set].rows)));
    qsort(rivals->items, rivals->count, sizeof *rivals->items, cheapest_first);
    rivals->count = rivals->count < MOST_RIVALS ? rivals->count : MOST_RIVALS;
}

/* Leaves one tree for each connected part. Only trees that have an edge take part. */
static void search_exhaustively(Search *search)
{
    Table *table = arena_alloc_raw(search->cx->arena, sizeof *table);
    uint32_t indexes[MOST_INPUTS_SEARCHED];
    table->cx = search->cx;
    table->count = 0;
    VEC_FOREACH (edge, search->edges) {
        uint32_t ends[2] = {edge->a, edge->b};
        for (uint32_t *end = ends; end < ends + 2; end++) {
            uint32_t at = 0;
            while (at < table->count && indexes[at] != *end)
                at++;
            if (at == table->count) {
                const JoinTree *leaf = table->leaves[table->count++] = search->trees.items[*end];
                table->subsets[1U << at] = (Subset){leaf->rows, leaf->cost, 1U << at, 0};
                indexes[at] = *end;
            }
            *end = at;
        }
        table->selectivities[ends[0]][ends[1]] = table->selectivities[ends[1]][ends[0]] =
            edge->selectivity;
        table->subsets[1U << ends[0]].neighbours |= 1U << ends[1];
        table->subsets[1U << ends[1]].neighbours |= 1U << ends[0];
    }
    for (uint32_t set = 3; set < 1U << table->count; set++)
        if (set & (set - 1))
            fill_subset(table, set);

    for (uint32_t left = (1U << table->count) - 1; left;) {
        uint32_t part = left & -left;
        while (table->subsets[part].neighbours & ~part)
            part |= table->subsets[part].neighbours;
        for (uint32_t members = part; members; members &= members - 1)
            search->trees.items[indexes[__builtin_ctz(members)]] =
                members == part ? tree_of(table, part) : NULL;
        if (search->rivals && (uint32_t)__builtin_popcount(part) == search->live)
            list_rivals(table, part, search->rivals);
        left &= ~part;
    }
}

static uint32_t count_connected(const Search *search)
{
    if (search->edges.count > MOST_INPUTS_SEARCHED * (MOST_INPUTS_SEARCHED - 1) / 2)
        return search->live;
    uint32_t ends[MOST_INPUTS_SEARCHED * (MOST_INPUTS_SEARCHED - 1)], count = 0;
    for (uint32_t i = 0; i < search->edges.count * 2; i++) {
        uint32_t end = i % 2 ? search->edges.items[i / 2].b : search->edges.items[i / 2].a, at = 0;
        while (at < count && ends[at] != end)
            at++;
        ends[at] = end;
        count += at == count;
    }
    return count;
}

static Search search_begin(Ctx *cx, const JoinGraph *graph, JoinTrees *rivals)
{
    Search search = {.cx = cx, .rivals = rivals, .live = graph->input_count};
    for (uint32_t i = 0; i < graph->input_count; i++) {
        JoinTree *leaf = NEW(cx, JoinTree);
        *leaf = (JoinTree){.input = i, .rows = fmax(1, graph->rows[i])};
        vec_push(cx->arena, &search.trees, leaf);
    }
    VEC_FOREACH (edge, graph->edges)
        vec_push(cx->arena, &search.edges, *edge);
    return search;
}

const JoinTree *join_in_given_order(Ctx *cx, const JoinGraph *graph)
{
    Search search = search_begin(cx, graph, NULL);
    for (uint32_t next = 1; next < graph->input_count; next++) {
        double selectivity = 1;
        VEC_FOREACH (edge, search.edges)
            if (edge->a + edge->b == next && (!edge->a || !edge->b))
                selectivity = edge->selectivity;
        merge(&search, 0, next, selectivity);
    }
    return search.trees.items[0];
}

const JoinTree *search_join_order(Ctx *cx, const JoinGraph *graph, JoinTrees *rivals)
{
    Search search = search_begin(cx, graph, rivals);
    while (count_connected(&search) > MOST_INPUTS_SEARCHED)
        merge_cheapest_pair(&search);
    search_exhaustively(&search);

    const JoinTree *whole = NULL;
    VEC_FOREACH (part, search.trees)
        if (*part)
            whole = whole ? join_trees(cx, whole, *part, joined_rows(whole->rows, (*part)->rows, 1))
                          : *part;
    return whole;
}
