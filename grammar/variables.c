/* A value may hold variables, and so may a name, as in ${hiveconf:${which}}. */
#include "grammar/variables.h"

#include "ast/base/derived.h"
#include "ast/base/limits.h"

#define DEFAULT_DEPTH 40

typedef struct Expansion {
    Ctx *cx;
    const ScriptOptions *options;
    size_t budget; /* bytes of values that may still be read */
    bool changed;
    const char *trouble;
} Expansion;

/* The variables whose values are being expanded, innermost first. */
typedef struct Active {
    Str name;
    const struct Active *outer;
    unsigned depth;
} Active;

/* Finds the next ${...} from `*start` on. A name has no space, and no `$` but for an inner
 * variable. */
static bool find_variable(Str text, size_t *start, size_t *end)
{
    unsigned depth = 0;
    for (size_t at = *start; at < text.length; at++) {
        if (!depth) {
            const char *dollar = memchr(text.data + at, '$', text.length - at);
            if (!dollar)
                return false;
            *start = at = (size_t)(dollar - text.data);
        }
        char c = text.data[at];
        if (c == '$' && at + 1 < text.length && text.data[at + 1] == '{') {
            depth++;
            at++;
        } else if (c == '$' || c == ' ' || c == '\n') {
            depth = 0;
        } else if (c == '}' && --depth == 0) {
            *end = at + 1;
            return true;
        }
    }
    return false;
}

static void expand_variable(Expansion *e, Buf *out, Str variable, const Active *outer);

static void expand_text(Expansion *e, Buf *out, Str text, const Active *active)
{
    size_t done = 0;
    for (size_t start = 0, end; !e->trouble && find_variable(text, &start, &end);
         start = done = end) {
        buf_str(out, str_slice(text, done, start));
        expand_variable(e, out, str_slice(text, start, end), active);
    }
    buf_str(out, str_slice(text, done, text.length));
}

static bool is_active(Str name, const Active *active)
{
    for (; active; active = active->outer)
        if (str_equal(active->name, name))
            return true;
    return false;
}

static void expand_variable(Expansion *e, Buf *out, Str variable, const Active *outer)
{
    ctx_check_depth(e->cx);
    unsigned limit =
        e->options->substitution_depth ? e->options->substitution_depth : DEFAULT_DEPTH;
    Active active = {.outer = outer, .depth = outer ? outer->depth + 1 : 1};
    if (active.depth > limit + 1) {
        e->trouble = "its value nests variables deeper than hive.variable.substitute.depth allows";
        return;
    }
    Str name = str_slice(variable, 2, variable.length - 1);
    if (memchr(name.data, '$', name.length)) {
        Buf expanded = buf_new(e->cx->arena);
        expand_text(e, &expanded, name, &active);
        name = buf_view(&expanded);
    }

    /* After SET hivevar:x=${x} with no value for x, it still has none. */
    bool is_unknown = is_active(name, outer) && !e->options->parse.no_placeholders;
    Str value = is_unknown ? (Str){0} : e->options->lookup(e->options->lookup_data, name);
    if (!value.data) {
        buf_format(out, "${%.*s}", STR_ARG(name));
        return;
    }
    if (active.depth > limit) {
        e->trouble = "its value nests variables deeper than hive.variable.substitute.depth allows";
    } else if (value.length + variable.length > e->budget) {
        e->trouble = "its value makes the statement too long";
    } else {
        e->budget -= value.length + variable.length;
        e->changed = true;
        active.name = name;
        expand_text(e, out, value, &active);
    }
}

bool substitute_variables(Ctx *cx, Span *span, const ScriptOptions *options)
{
    Expansion e = {cx, options, LIMIT_SUBSTITUTED_BYTES, false, NULL};
    Derived derived = derived_new(&cx->sources, cx->script_arena, span->source);
    Str text = str_slice(derived.origin_text, 0, span->end);
    Buf value = buf_new(cx->arena);
    size_t done = span->start;
    for (size_t start = done, end; find_variable(text, &start, &end); start = end) {
        value.length = 0;
        e.changed = false;
        expand_variable(&e, &value, str_slice(text, start, end), NULL);
        if (e.trouble) {
            diag_report(cx, DIAG_VARIABLE_TOO_DEEP, (Span){span->source, start, end},
                        "cannot substitute this variable: %s", e.trouble);
            return false;
        }
        if (!e.changed)
            continue;
        derived_copy(&derived, done, start);
        derived_replace(&derived, start, end, buf_view(&value));
        done = end;
    }
    if (done == span->start)
        return true;
    derived_copy(&derived, done, span->end);
    *span = derived_finish(&derived);
    return true;
}
