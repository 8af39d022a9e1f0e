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
#include "backends/report/finding.h"

enum { ROWS_WIDTH = 7, BYTES_WIDTH = 9, DEEPEST_INDENT_BYTES = 1000 };

typedef struct {
    Ctx *cx;
    Buf *out;
    Buf indent, number;
    bool color;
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
        buf_text(out, vertex->name);
        buf_text(out, " → ");
        buf_text(out, vertex->next->name);
    }
    paint(writer, PLAIN);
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

void view_write_tree(Ctx *cx, Buf *out, const PlanView *view, bool color)
{
    TreeWriter writer = {cx, out, buf_new(cx->arena), buf_new(cx->arena), color};
    if (view->physical) {
        paint(&writer, DIM);
        buf_text(out, "   rows    bytes  ");
        if (view->physical->is_fetch_only)
            buf_text(out, "fetch only: no job runs");
        else
            buf_format(out, "%u %s", view->physical->vertices.count,
                       view->physical->vertices.count == 1 ? "vertex" : "vertices");
        paint(&writer, PLAIN);
        buf_char(out, '\n');
    }
    VEC_FOREACH (root, view->roots) {
        if (root != view->roots.items)
            buf_char(out, '\n');
        write_chain(&writer, *root, "", "");
    }
}
