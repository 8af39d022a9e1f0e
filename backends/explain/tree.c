/* The default format: rows flow upwards, a chain of steps keeps its indent, and only a node with
 * several inputs branches.
 *
 *     rows    bytes
 *      100   4.1 KB  Result d_year, total
 *    12.0K   204 KB  Map join on ss_item_sk = i_item_sk
 *     2.9M  46.1 MB  ├─ Scan store_sales  (3 of 23 columns)
 *       19    304 B  └─ Broadcast  Map 4 → Map 1
 */
#include "backends/explain/view.h"
#include "backends/report/safe_text.h"

enum { ROWS_WIDTH = 7, BYTES_WIDTH = 9, DEEPEST_INDENT_BYTES = 1000 };

typedef struct {
    Ctx *cx;
    Buf *out;
    Buf indent, number;
    bool color, has_run;
} TreeWriter;

static void paint(const TreeWriter *writer, const char *style)
{
    if (writer->color)
        buf_text(writer->out, style);
}

#define PLAIN "\033[0m"
#define DIM "\033[2m"

static void write_number(TreeWriter *writer, void (*print)(Buf *out, double number), double number,
                         bool assumed, size_t width)
{
    writer->number.length = 0;
    buf_text(&writer->number, assumed ? "~" : "");
    print(&writer->number, number);
    buf_repeat(writer->out, ' ', writer->number.length < width ? width - writer->number.length : 1);
    buf_str(writer->out, buf_view(&writer->number));
}

static void write_vertex(Buf *out, const Vertex *vertex)
{
    buf_text(out, vertex->name);
    if (vertex->tasks > 1) {
        buf_text(out, " ×");
        print_count(out, vertex->tasks);
    }
    if (vertex->job)
        buf_format(out, " of job %u", vertex->job->number);
}

static void write_aside(TreeWriter *writer, const ViewNode *node)
{
    Buf *out = writer->out;
    const Vertex *vertex = node->op ? node->op->vertex : NULL;
    paint(writer, DIM);
    if (node->note.data) {
        buf_text(out, "  (");
        terminal_write(out, node->note, false);
        buf_char(out, ')');
    }
    if (vertex && node->role == ROLE_EXCHANGE) {
        buf_text(out, "  ");
        write_vertex(out, vertex);
        buf_text(out, " → ");
        write_vertex(out, node->op->consumer);
    }
    paint(writer, PLAIN);
    double miss = node->op ? operator_misestimate(node->op) : 0;
    if (miss) {
        paint(writer, "\033[1;33m");
        buf_format(out, "  ◀ estimate %.0f× too %s", miss < 0 ? -miss : miss,
                   miss < 0 ? "high" : "low");
        paint(writer, PLAIN);
    }
    if (node->is_costliest) {
        paint(writer, "\033[1;31m");
        buf_text(out, "  ◀ costliest");
        paint(writer, PLAIN);
    }
}

static void write_line(TreeWriter *writer, const ViewNode *node, const char *branch)
{
    static const char *const STYLES[] = {
        [ROLE_SOURCE] = "\033[1;32m",   [ROLE_STEP] = "\033[1m",    [ROLE_JOIN] = "\033[1;36m",
        [ROLE_EXCHANGE] = "\033[1;33m", [ROLE_SINK] = "\033[1;35m",
    };
    Buf *out = writer->out;
    if (node->op) {
        write_number(writer, print_count, node->op->rows, node->op->assumed, ROWS_WIDTH);
        write_number(writer, print_bytes, node->op->bytes, false, BYTES_WIDTH);
        if (node->op->actual.is_known) {
            write_number(writer, print_count, node->op->actual.rows, false, BYTES_WIDTH);
            buf_format(out, " %8.1f", node->op->actual.ms);
        } else if (writer->has_run) {
            buf_repeat(out, ' ', (size_t)2 * BYTES_WIDTH);
        }
        buf_text(out, "  ");
    }
    paint(writer, DIM);
    buf_str(out, buf_view(&writer->indent));
    buf_text(out, branch);
    paint(writer, PLAIN);
    paint(writer, STYLES[node->role]);
    buf_text(out, node->title);
    paint(writer, PLAIN);
    if (node->detail.length) {
        buf_char(out, ' ');
        terminal_write(out, node->detail, false);
    }
    write_aside(writer, node);
    buf_char(out, '\n');
}

static void write_chain(TreeWriter *writer, const ViewNode *node, const char *branch,
                        const char *continuation)
{
    ctx_check_depth(writer->cx);
    size_t indent = writer->indent.length;
    write_line(writer, node, branch);
    if (indent < DEEPEST_INDENT_BYTES)
        buf_text(&writer->indent, continuation);
    while (node->children.count == 1)
        write_line(writer, node = node->children.items[0], "");
    for (uint32_t i = 0; i < node->children.count; i++) {
        bool is_last = i + 1 == node->children.count;
        write_chain(writer, node->children.items[i], is_last ? "└─ " : "├─ ",
                    is_last ? "   " : "│  ");
    }
    writer->indent.length = indent;
}

static void write_header(const TreeWriter *writer, const Physical *physical)
{
    static const char *const ENGINES[] = {
        [ENGINE_TEZ] = "Tez", [ENGINE_MR] = "MapReduce", [ENGINE_SPARK] = "Spark"};
    Buf *out = writer->out;
    bool counts_jobs = physical->engine == ENGINE_MR;
    uint32_t count = counts_jobs ? physical->jobs.count : physical->vertices.count;
    paint(writer, DIM);
    buf_text(out,
             physical->has_run ? "   rows    bytes   actual       ms  " : "   rows    bytes  ");
    if (physical->is_fetch_only)
        buf_text(out, "fetch only: no job runs");
    else
        buf_format(out, "%s, %u %s", ENGINES[physical->engine], count,
                   count == 1    ? (counts_jobs ? "job" : "vertex")
                   : counts_jobs ? "jobs"
                                 : "vertices");
    paint(writer, PLAIN);
    buf_char(out, '\n');
}

static void write_footer(const TreeWriter *writer, const Physical *physical)
{
    Buf *out = writer->out;
    paint(writer, DIM);
    VEC_FOREACH (vertex, physical->vertices)
        if ((*vertex)->purpose)
            buf_format(out, "%s %s\n", (*vertex)->name, (*vertex)->purpose);
    VEC_FOREACH (job, physical->jobs)
        if ((*job)->purpose)
            buf_format(out, "job %u is %s\n", (*job)->number, (*job)->purpose);
    VEC_FOREACH (note, physical->notes) {
        terminal_write(out, *note, false);
        buf_char(out, '\n');
    }
    paint(writer, PLAIN);
}

void view_write_tree(Ctx *cx, Buf *out, const PlanView *view, bool color)
{
    TreeWriter writer = {cx,
                         out,
                         buf_new(cx->arena),
                         buf_new(cx->arena),
                         color,
                         view->physical && view->physical->has_run};
    if (view->physical)
        write_header(&writer, view->physical);
    VEC_FOREACH (root, view->roots) {
        if (root != view->roots.items)
            buf_char(out, '\n');
        write_chain(&writer, *root, "", "");
    }
    if (view->physical)
        write_footer(&writer, view->physical);
}
