/* The only file that talks to Graphviz. */
#include "backends/report/graph.h"

#include <graphviz/gvc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "ast/base/library.h"
#include "ast/base/limits.h"
#include "backends/report/safe_text.h"

#define GVC(function) LIBRARY_FUNCTION("libgvc.so.6", function)

#ifdef __SANITIZE_ADDRESS__
/* Drawing leaves memory behind in Graphviz and in the libraries that find its fonts. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libgvc\nleak:libgvplugin\nleak:libcgraph\nleak:libcdt\nleak:libfontconfig\nleak:"
           "libpango\nleak:libglib\nleak:libcairo\n";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
#endif

/* Graphviz keeps global state. */
static pthread_mutex_t graphviz_lock = PTHREAD_MUTEX_INITIALIZER;

/* In a label a backslash starts an escape and an ampersand an entity. cgraph sees to quotes. */
static char *label_of(Arena *arena, Str text)
{
    Buf clean = buf_new(arena), label = buf_new(arena);
    terminal_write(&clean, text, true);
    for (size_t i = 0; i < clean.length; i++) {
        char c = clean.data[i];
        if (c == '\n' || c == '\\' || c == '&')
            buf_text(&label, c == '\n' ? "\\n" : c == '\\' ? "\\\\" : "&amp;");
        else
            buf_char(&label, c);
    }
    return (char *)buf_view(&label).data;
}

typedef struct {
    const Graph *graph;
    char **cluster_labels, **node_labels, **edge_labels;
    Agraph_t **clusters;
    Agnode_t **nodes;
} Drawing;

static Drawing prepare(Arena *arena, const Graph *graph)
{
    Drawing drawing = {
        graph,
        ARENA_ARRAY(arena, char *, graph->clusters.count),
        ARENA_ARRAY(arena, char *, graph->nodes.count),
        ARENA_ARRAY(arena, char *, graph->edges.count),
        ARENA_ARRAY(arena, Agraph_t *, graph->clusters.count),
        ARENA_ARRAY(arena, Agnode_t *, graph->nodes.count),
    };
    for (uint32_t i = 0; i < graph->clusters.count; i++)
        drawing.cluster_labels[i] = label_of(arena, graph->clusters.items[i]);
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        drawing.node_labels[i] = label_of(arena, graph->nodes.items[i].label);
    for (uint32_t i = 0; i < graph->edges.count; i++)
        drawing.edge_labels[i] = label_of(arena, graph->edges.items[i].label);
    return drawing;
}

static void set(void *object, const char *name, const char *value)
{
    if (value && *value)
        agsafeset(object, (char *)name, (char *)value, "");
}

static void set_defaults(Agraph_t *root, const char *direction)
{
    static const struct {
        int kind;
        const char *name, *value;
    } DEFAULTS[] = {
        {AGRAPH, "fontname", "Helvetica"},   {AGRAPH, "fontsize", "11"},
        {AGRAPH, "nodesep", "0.3"},          {AGRAPH, "ranksep", "0.3"},
        {AGRAPH, "color", "#b8c0cc"},        {AGRAPH, "style", "rounded"},
        {AGRAPH, "labeljust", "l"},          {AGNODE, "shape", "box"},
        {AGNODE, "style", "rounded,filled"}, {AGNODE, "fontname", "Helvetica"},
        {AGNODE, "fontsize", "10"},          {AGNODE, "fillcolor", "#f6f7f9"},
        {AGNODE, "color", "#8a94a3"},        {AGEDGE, "fontname", "Helvetica"},
        {AGEDGE, "fontsize", "9"},           {AGEDGE, "color", "#66707f"},
        {AGEDGE, "arrowsize", "0.6"},
    };
    agattr(root, AGRAPH, "rankdir", (char *)direction);
    for (size_t i = 0; i < COUNT_OF(DEFAULTS); i++)
        agattr(root, DEFAULTS[i].kind, (char *)DEFAULTS[i].name, (char *)DEFAULTS[i].value);
}

static Agraph_t *build(const Drawing *drawing)
{
    const Graph *graph = drawing->graph;
    char name[32];
    Agraph_t *root = agopen("hqlc", Agdirected, NULL);
    set_defaults(root, graph->direction);
    for (uint32_t i = 0; i < graph->clusters.count; i++) {
        snprintf(name, sizeof name, "cluster%u", i);
        drawing->clusters[i] = agsubg(root, name, true);
        set(drawing->clusters[i], "label", drawing->cluster_labels[i]);
    }
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        const GraphNode *node = &graph->nodes.items[i];
        snprintf(name, sizeof name, "n%u", i);
        drawing->nodes[i] =
            agnode(node->cluster ? drawing->clusters[node->cluster - 1] : root, name, true);
        set(drawing->nodes[i], "label", drawing->node_labels[i]);
        set(drawing->nodes[i], "href", node->link);
        set(drawing->nodes[i], "fillcolor", node->fill);
        set(drawing->nodes[i], "color", node->border);
        set(drawing->nodes[i], "penwidth", node->border ? "2.5" : NULL);
    }
    for (uint32_t i = 0; i < graph->edges.count; i++) {
        const GraphEdge *edge = &graph->edges.items[i];
        Agedge_t *line =
            agedge(root, drawing->nodes[edge->from], drawing->nodes[edge->to], NULL, true);
        snprintf(name, sizeof name, "%.1f", edge->width);
        set(line, "label", drawing->edge_labels[i]);
        set(line, "penwidth", edge->width > 0 ? name : NULL);
        set(line, "style", edge->dashed ? "dashed" : NULL);
    }
    return root;
}

static const char *render(Agraph_t *root, const char *format, FILE *stream)
{
    if (!GVC(gvContext))
        return "pictures need Graphviz's libgvc; --format dot does not";
    GVC_t *context = GVC(gvContext)();
    bool is_laid_out = GVC(gvLayout)(context, root, "dot") == 0;
    bool is_drawn = is_laid_out && GVC(gvRender)(context, root, format, stream) == 0;
    if (is_laid_out)
        GVC(gvFreeLayout)(context, root);
    GVC(gvFreeContext)(context);
    return is_drawn ? NULL
                    : "Graphviz could not draw the picture; is the graphviz package installed?";
}

const char *graph_write(Buf *out, const Graph *graph, GraphFormat format)
{
    if (format != GRAPH_DOT && graph->nodes.count > LIMIT_PICTURE_NODES)
        return "the graph has too many nodes for a picture; --format dot has no limit";
    Arena scratch;
    arena_init(&scratch, out->arena->guard);
    Drawing drawing = prepare(&scratch, graph);
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (!stream)
        guard_fail(out->arena->guard, GUARD_OUT_OF_MEMORY);

    pthread_mutex_lock(&graphviz_lock);
    Agraph_t *root = build(&drawing);
    const char *problem = NULL;
    if (format == GRAPH_DOT)
        agwrite(root, stream);
    else
        problem = render(root, format == GRAPH_SVG ? "svg" : "png", stream);
    agclose(root);
    pthread_mutex_unlock(&graphviz_lock);

    fclose(stream);
    arena_release(&scratch);
    arena_defer(out->arena, free, bytes);
    if (!problem)
        buf_str(out, (Str){bytes, size});
    return problem;
}
