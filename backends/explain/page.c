/* A section has the advice, the graph of stages, and the tree of operators. Each operator is the
 * label of a radio button, and the style sheet shows the details of the one that is checked. */
#include "backends/explain/page.h"

#include <math.h>

#include "ast/base/utf8.h"
#include "backends/explain/stage_graph.h"
#include "backends/report/safe_text.h"

enum {
    MARKED_STEPS = 3,
    EXCERPT_LINES = 14,
    EXCERPT_MARGIN = 200,
    EXCERPT_BYTES = 1500,
    DEEPEST_INDENT = 24,
    MOST_STAGES = 300
};

static const char STYLE[] =
    "body{margin:0;font:14px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff}"
    "main{margin-right:27rem;padding:0 1.5rem 3rem}"
    "h1{font-size:1.25rem;margin:1.5rem 0 .2rem}h2{font-size:1rem;margin:1.4rem 0 .4rem}"
    "p,ul{margin:.3rem 0}small,.dim{color:#5d6878}pre,code,.op{font:12.5px/1.6 "
    "ui-monospace,monospace}"
    "pre{background:#f4f6f9;padding:.6rem;overflow:auto;margin:.4rem 0}mark{background:#ffe9a3}"
    ".stages{overflow:auto;border:1px solid #d9dee6;border-radius:6px;padding:.4rem}"
    ".stages svg{display:block;margin:auto}"
    "input{position:absolute;opacity:0}"
    ".op{display:grid;grid-template-columns:4.2rem 4.8rem 3.6rem 5.8rem "
    "1fr;gap:.6rem;cursor:pointer;scroll-margin:30vh}"
    ".op>:nth-child(-n+2){text-align:right}.op>:last-child{white-space:nowrap;overflow:hidden;text-"
    "overflow:ellipsis}"
    ".op:hover{background:#f4f6f9}.op:target{background:#fff6d6}input:checked+.op{background:#"
    "dcecfb}"
    "input:focus-visible+.op{outline:2px solid "
    "#2b6cb0}.head{cursor:default;color:#5d6878;border-bottom:1px solid #d9dee6}"
    ".bar{align-self:center;height:.55rem;background:#8a94a3}.hot .bar{background:#d0342c}.hot "
    "em,.error{color:#b3261e}"
    ".guide{display:inline-block;height:1.6em;vertical-align:top;background:repeating-linear-"
    "gradient(90deg,#c9d0da 0 1px,#0000 1px 1rem)}"
    ".r0{color:#1d7a33}.r2{color:#1f5fa8}.r3{color:#8a5a00}.r4{color:#7238a3}"
    "aside{position:fixed;top:0;right:0;bottom:0;width:25rem;padding:1rem;overflow:auto;background:"
    "#fbfcfd;"
    "border-left:1px solid #d9dee6;overflow-wrap:anywhere}"
    ".op+aside{display:none;z-index:1}input:checked+.op+aside{display:block}th{text-align:left;"
    "font-weight:400;padding-right:1rem}"
    "@media(max-width:60rem){main{margin-right:0}body>aside{display:none}aside{position:static;"
    "width:auto;border:0}}";

typedef struct Row {
    const ViewNode *node;
    unsigned depth;
    bool starts_branch;
} Row;

typedef struct Page {
    Ctx *cx;
    Buf *out;
    const Physical *physical;
    unsigned number;
    VEC(Row) rows;
    const Row *marked[MARKED_STEPS];
} Page;

static void write_text(Buf *out, const char *before, Str text, const char *after)
{
    buf_text(out, before);
    markup_write(out, text, true);
    buf_text(out, after);
}

static void add_rows(Page *page, const ViewNode *node, unsigned depth)
{
    ctx_check_depth(page->cx);
    vec_push(page->cx->arena, &page->rows, (Row){node, depth, true});
    while (node->children.count == 1)
        vec_push(page->cx->arena, &page->rows, (Row){node = node->children.items[0], depth, false});
    VEC_FOREACH (child, node->children)
        add_rows(page, *child, depth + 1);
}

static double share_of(const Page *page, const Row *row)
{
    return row && row->node->op && page->physical->cost > 0
               ? fmin(1, row->node->op->cost / page->physical->cost)
               : 0;
}

static void mark_costliest(Page *page)
{
    VEC_FOREACH (item, page->rows) {
        const Row *row = item;
        for (int i = 0; i < MARKED_STEPS && row; i++) {
            if (share_of(page, row) > fmax(0.05, share_of(page, page->marked[i]))) {
                const Row *displaced = page->marked[i];
                page->marked[i] = row;
                row = displaced;
            }
        }
    }
}

static bool is_marked(const Page *page, const Row *row)
{
    for (int i = 0; i < MARKED_STEPS; i++)
        if (page->marked[i] == row)
            return true;
    return false;
}

static unsigned index_of(const Page *page, const Row *row)
{
    return (unsigned)(row - page->rows.items);
}

/* The lines of the span, with the span marked. */
static void write_excerpt(Page *page, Span span)
{
    Location place = span_locate(&page->cx->sources, span);
    if (!place.path)
        return;
    Str text = source_get(&page->cx->sources, place.span.source)->text;
    size_t start = place.span.start, end = start, from = start;
    for (int lines = 0;
         end < place.span.end && end - start < EXCERPT_BYTES && lines < EXCERPT_LINES; end++)
        lines += text.data[end] == '\n';
    size_t to = end;
    while (from > 0 && start - from < EXCERPT_MARGIN && text.data[from - 1] != '\n')
        from--;
    while (end == place.span.end && to < text.length && to - end < EXCERPT_MARGIN &&
           text.data[to] != '\n')
        to++;
    buf_format(page->out, "<p class=dim>Line %u</p>", place.line);
    write_text(page->out, "<pre>", str_slice(text, from, start), "<mark>");
    write_text(page->out, "", str_slice(text, start, end), "</mark>");
    write_text(page->out, "", str_slice(text, end, to),
               end < place.span.end ? "…</pre>" : "</pre>");
}

static void write_details(Page *page, const Row *row)
{
    Buf *out = page->out;
    const ViewNode *node = row->node;
    write_text(out, "<aside><h2>", str_from(node->title), "</h2>");
    write_text(out, "<p><code>", node->detail, "</code></p>");
    write_text(out, "<p>", node->note, "</p>");
    if (node->op) {
        buf_format(out, "<table><tr><th>Rows<td>%s", node->op->assumed ? "~" : "");
        print_count(out, node->op->rows);
        buf_format(out, "%s<tr><th>Bytes<td>",
                   node->op->assumed ? " (a table has no statistics)" : "");
        print_bytes(out, node->op->bytes);
        buf_format(out, "<tr><th>Cost<td>%.1f%% of the plan", 100 * share_of(page, row));
        if (node->op->vertex)
            buf_format(out, "<tr><th>Stage<td>%s<tr><th>Tasks<td>%.0f", node->op->vertex->name,
                       node->op->vertex->tasks);
        buf_text(out, "</table>");
    }
    write_excerpt(page, node->span);
    /* In a list of tables with commas, the condition stands elsewhere. */
    const PlanJoin *join =
        node->role == ROLE_JOIN && node->op && node->op->plan ? plan_as_join(node->op->plan) : NULL;
    if (join && join->condition->span.start >= node->span.end)
        write_excerpt(page, join->condition->span);
    buf_text(out, "</aside>\n");
}

static void write_row(Page *page, const Row *row)
{
    Buf *out = page->out;
    const ViewNode *node = row->node;
    const Operator *op = node->op;
    buf_format(out,
               "<input type=radio name=op id=i%1$u-%2$u><label class=\"op%3$s\" for=i%1$u-%2$u "
               "id=o%1$u-%2$u><span>",
               page->number, index_of(page, row), is_marked(page, row) ? " hot" : "");
    if (op) {
        buf_text(out, op->assumed ? "~" : "");
        print_count(out, op->rows);
    }
    buf_text(out, "</span><span>");
    if (op)
        print_bytes(out, op->bytes);
    buf_format(
        out, "</span><span class=bar style=\"width:%.0f%%\"></span><span class=dim>%s</span><span>",
        100 * share_of(page, row), op && op->vertex ? op->vertex->name : "");
    unsigned depth = row->depth < DEEPEST_INDENT ? row->depth : DEEPEST_INDENT;
    bool has_twig = depth && row->starts_branch;
    buf_format(out, "<span class=guide style=\"width:%.2frem\"></span>%s<b class=r%d>%s</b>",
               depth - 0.94 * has_twig, has_twig ? "<span class=dim>─ </span>" : "", node->role,
               node->title);
    buf_text(out, is_marked(page, row) ? " <em>costly</em>" : "");
    write_text(out, " ", node->detail, "</span></label>");
    write_details(page, row);
}

static Graph graph_of_stages(const Page *page)
{
    Arena *arena = page->cx->arena;
    StageBox *boxes = ARENA_ARRAY(arena, StageBox, page->physical->vertices.count);
    VEC_FOREACH (row, page->rows) {
        const ViewNode *node = row->node;
        if (!node->op || !node->op->vertex)
            continue;
        StageBox *box = &boxes[node->op->vertex->number - 1];
        if (!box->link)
            box->link = str_format(arena, "#o%u-%u", page->number, index_of(page, row)).data;
        box->is_marked |= is_marked(page, row);
        vec_push(arena, &box->nodes, node);
    }
    return stages_as_graph(page->cx, page->physical, boxes);
}

static void write_stages(Page *page)
{
    Graph graph = graph_of_stages(page);
    Buf picture = buf_new(page->cx->arena);
    const char *problem = graph.nodes.count > MOST_STAGES
                              ? "there are too many to take in; the operators below name theirs"
                              : graph_write(&picture, &graph, GRAPH_SVG);
    const char *svg = problem ? NULL : strstr(buf_view(&picture).data, "<svg");
    buf_text(page->out, "<h2>Stages</h2>");
    if (svg)
        buf_format(page->out,
                   "<div class=stages>%s</div><small>An edge is as wide as its data; a dashed one "
                   "is a broadcast. Click a stage to go to its operators.</small>",
                   svg);
    else
        write_text(page->out, "<p>Not drawn: ", str_from(problem), "</p>");
}

static void write_link(Page *page, const Row *row)
{
    buf_format(page->out, "<li><a href=\"#o%u-%u\">%s</a>", page->number, index_of(page, row),
               row->node->title);
    Str detail = row->node->detail;
    write_text(page->out, " <code>", utf8_prefix(detail, 80),
               utf8_prefix(detail, 80).length < detail.length ? "…</code>" : "</code>");
}

static void write_advice(Page *page, Advices advices)
{
    Buf *out = page->out;
    size_t before = out->length;
    buf_text(out, "<h2>Advice</h2><ul>");
    size_t start = out->length;
    VEC_FOREACH (item, page->cx->diags) {
        const Diag *diag = *item;
        buf_format(out, "<li><b class=%1$s>%1$s</b>, line %2$u: ", severity_name(diag->severity),
                   span_locate(&page->cx->sources, diag->span).line);
        write_text(out, "", str_from(diag->message), diag->hint ? "; " : "");
        write_text(out, "", str_from(diag->hint), "");
    }
    VEC_FOREACH (advice, advices) {
        buf_format(out, "<li>Line %u: ", span_locate(&page->cx->sources, advice->span).line);
        write_text(out, "", str_from(advice->message), "; ");
        write_text(out, "", str_from(advice->hint), "");
    }
    for (int i = 0; i < MARKED_STEPS && page->marked[i]; i++) {
        write_link(page, page->marked[i]);
        buf_format(out, " takes %.0f%% of the cost", 100 * share_of(page, page->marked[i]));
        Str note = page->marked[i]->node->note;
        write_text(out, note.length ? " (" : "", note, note.length ? ")" : "");
    }
    VEC_FOREACH (row, page->rows) {
        if (row->node->role == ROLE_JOIN && row->node->note.length && !is_marked(page, row)) {
            write_link(page, row);
            write_text(out, ": ", row->node->note, "");
        }
    }
    if (out->length == start)
        out->length = before;
    else
        buf_text(out, "</ul>");
}

void page_begin(Buf *out)
{
    buf_format(out,
               "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8><meta name=viewport "
               "content=\"width=device-width\">\n"
               "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src "
               "'unsafe-inline'\">\n"
               "<title>hqlc explain</title>\n<style>%s</style>\n"
               "<aside><p class=dim>Click an operator to see its estimates and its "
               "SQL.</p></aside><main>\n",
               STYLE);
}

void page_add(Ctx *cx, Buf *out, Span statement, const PlanView *view, Advices advices,
              unsigned number)
{
    Page page = {.cx = cx, .out = out, .physical = view ? view->physical : NULL, .number = number};
    for (uint32_t i = 0; view && i < view->roots.count; i++)
        add_rows(&page, view->roots.items[i], 0);
    mark_costliest(&page);

    Location place = span_locate(&cx->sources, statement);
    write_text(out, "<section><h1>", str_from(place.path),
               str_format(cx->arena, ":%u</h1>", place.line).data);
    write_text(out, "<details><summary>SQL</summary><pre>", span_text(&cx->sources, place.span),
               "</pre></details>");
    write_advice(&page, advices);
    if (page.physical && page.physical->vertices.count)
        write_stages(&page);
    else if (page.physical)
        buf_text(out, "<p>Fetch only: no job runs.</p>");
    if (view)
        buf_text(out, "<h2>Operators</h2>\n");
    if (page.physical)
        buf_text(out, "<div class=\"op "
                      "head\"><span>rows</span><span>bytes</span><span>cost</span><span>stage</"
                      "span><span>rows flow upwards</span></div>\n");
    VEC_FOREACH (row, page.rows)
        write_row(&page, row);
    buf_text(out, "</section>\n");
}
