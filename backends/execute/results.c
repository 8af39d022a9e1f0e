/* Hands results to the listener. */
#include "backends/execute/work.h"

void result_begin(Work *work, ResultColumns columns)
{
    const ResultListener *listener = &work->executor->results;
    work->result_width = columns.count;
    listener->begin(listener->data, work->session, columns);
}

void result_begin_text(Work *work, const char *names)
{
    ResultColumns columns = {0};
    while (*names) {
        Str name = {names, strcspn(names, " ")};
        vec_push(work->cx->arena, &columns, (ResultColumn){name, name, T_STRING});
        names += name.length + (names[name.length] != '\0');
    }
    result_begin(work, columns);
}

void result_row(Work *work, const Str *cells)
{
    const ResultListener *listener = &work->executor->results;
    work->is_stopped = work->is_stopped || !listener->row(listener->data, work->session, cells);
}

void result_line(Work *work, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str rest = str_vformat(work->cx->arena, format, arguments);
    va_end(arguments);
    Str *cells = NEW_ARRAY(work->cx, Str, work->result_width);
    for (uint32_t i = 0; i < work->result_width; i++) {
        const char *tab =
            rest.data && i + 1 < work->result_width ? memchr(rest.data, '\t', rest.length) : NULL;
        cells[i] = tab         ? str_slice(rest, 0, (size_t)(tab - rest.data))
                   : rest.data ? rest
                               : STR(" ");
        rest = tab ? str_slice(rest, cells[i].length + 1, rest.length) : (Str){0};
    }
    result_row(work, cells);
}

void result_lines(Work *work, Str text)
{
    while (text.length) {
        const char *end = memchr(text.data, '\n', text.length);
        Str line = {text.data, end ? (size_t)(end - text.data) : text.length};
        result_row(work, &line);
        text = str_slice(text, line.length + (end != NULL), text.length);
    }
}

bool work_unsupported(Work *work, const char *what)
{
    diag_report(work->cx, DIAG_UNSUPPORTED, work->span, "hqlc cannot run %s", what);
    return false;
}

Str work_user(Work *work)
{
    Str user = variable_value(work->cx, STR("system:user.name"));
    return user.length ? user : STR("hive");
}

Str work_uri(Work *work, Str location)
{
    return str_format(work->cx->arena, "file:%s",
                      warehouse_cluster_path(work->warehouse, work->cx->arena, location));
}

static void ignore_columns(void *data, Session *session, ResultColumns columns)
{
    (void)data, (void)session, (void)columns;
}

static bool ignore_row(void *data, Session *session, const Str *cells)
{
    (void)data, (void)session, (void)cells;
    return true;
}

const ResultListener RESULTS_IGNORED = {ignore_columns, ignore_row, NULL};
