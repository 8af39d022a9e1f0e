/* Finds the HiveQL among a Python program's strings: what is passed as `hql`, what is named or
 * executed as SQL in a program that talks to Hive, and what a command line hands to `hive -e`. A
 * string that the program goes on to extend is a fragment, and is left alone. */
#include "grammar/hosts/python_syntax.h"

/* What the whole program does with a name. */
typedef struct Usage {
    unsigned assignments;
    bool is_formatted, is_extended, is_hql, is_foreign;
} Usage;

typedef struct Program {
    Ctx *cx;
    SourceId source;
    Str text;
    ScriptUnits *units;
    PythonTokens tokens;
    Map usages, constants;
    bool is_mixed, uses_spark;
} Program;

static Str text_of(const Program *p, const PythonToken *token)
{
    return str_slice(p->text, token->start, token->end);
}

static bool is_symbol(const Program *p, const PythonToken *token, char symbol)
{
    return token->kind == PYTHON_SYMBOL && p->text.data[token->start] == symbol;
}

static bool is_assigned(const Program *p, const PythonToken *name)
{
    return name->kind == PYTHON_WORD && is_symbol(p, name + 1, '=') && !is_symbol(p, name + 2, '=');
}

static bool calls_format(const Program *p, const PythonToken *dot)
{
    return is_symbol(p, dot, '.') && str_starts_with(text_of(p, dot + 1), STR("format"));
}

/* The dotted name of the function among whose arguments the token stands, or an empty text. */
static Str callee_of(const Program *p, const PythonToken *token)
{
    const PythonToken *opener = &p->tokens.items[token->opener];
    if (!is_symbol(p, opener, '(') || opener[-1].kind != PYTHON_WORD)
        return STR("");
    const PythonToken *first = opener - 1;
    for (int parts = 1; parts < 4 && is_symbol(p, first - 1, '.') && first[-2].kind == PYTHON_WORD;
         parts++)
        first -= 2;
    return str_slice(p->text, first->start, opener[-1].end);
}

static Usage *usage_of(Program *p, const PythonToken *name)
{
    Str text = text_of(p, name);
    MapEntry *entry = map_insert(p->cx->arena, &p->usages, text, (uint32_t)str_hash(text));
    if (!entry->value)
        entry->value = NEW(p->cx, Usage);
    return entry->value;
}

static void note_usage(Program *p, const PythonToken *name)
{
    Usage *usage = usage_of(p, name);
    if (is_assigned(p, name)) {
        usage->assignments += !name->opener;
        return;
    }
    Str before = text_of(p, name - 1);
    usage->assignments +=
        str_equal(before, STR("for")) || str_equal(before, STR("as")) ||
        (name->opener && str_equal(text_of(p, &p->tokens.items[name->opener - 2]), STR("def")));
    usage->is_formatted |= calls_format(p, name + 1);
    usage->is_extended |= is_symbol(p, name + 1, '+') && !is_symbol(p, name - 1, '+');
    usage->is_hql |= is_assigned(p, name - 2) && str_equal(text_of(p, name - 2), STR("hql"));
    usage->is_foreign |= name->opener && mentions(callee_of(p, name), OTHER_ENGINES);
}

static void note_constant(Program *p, const PythonToken *name)
{
    const PythonToken *value = name + 2;
    if (!is_assigned(p, name) || name[-1].kind != PYTHON_LINE_END || value->kind != PYTHON_STRING ||
        value[1].kind != PYTHON_LINE_END || usage_of(p, name)->assignments != 1)
        return;
    Str *text = NEW(p->cx, Str);
    *text = str_slice(p->text, value->content_start, value->content_end);
    if (text->length && word_at(*text, 0).length == text->length)
        map_put(p->cx->arena, &p->constants, text_of(p, name), text);
}

/* The token after a.b(c)[d]. */
static const PythonToken *past_operand(const Program *p, const PythonToken *token)
{
    uint32_t level = token->opener;
    while (token->kind != PYTHON_END &&
           (token->opener > level || is_symbol(p, token, '.') || is_symbol(p, token, '(') ||
            is_symbol(p, token, '[') ||
            (token->kind == PYTHON_WORD &&
             (is_symbol(p, token - 1, '.') || is_symbol(p, token - 1, '+')))))
        token++;
    return token;
}

/* The token after strings that are adjacent, or joined to each other and to other values by +. With
 * `out`, also appends their value. */
static const PythonToken *read_value(Program *p, const PythonToken *token, Derived *out,
                                     bool formats)
{
    for (;;) {
        if (token->kind == PYTHON_STRING) {
            if (out)
                python_append_string(p->cx, out, token, formats, &p->constants);
            token++;
            continue;
        }
        if (!is_symbol(p, token, '+'))
            return token;
        const PythonToken *first = ++token;
        token = past_operand(p, first);
        if (!out || token == first)
            continue;
        Str operand = str_slice(p->text, first->start, token[-1].end);
        const Str *constant = map_get(&p->constants, operand);
        derived_replace(out, first->start, token[-1].end,
                        constant ? *constant : variable_for(p->cx->arena, operand));
    }
}

/* Where a string stands. */
typedef struct Context {
    Str name;   /* that it is assigned to or passed as */
    Str callee; /* that it is passed to */
    Usage usage;
} Context;

static Context context_of(Program *p, const PythonToken *first, const PythonToken *end)
{
    bool is_formatted = calls_format(p, end);
    /* Out of parentheses and textwrap.dedent, which change nothing. */
    while (is_symbol(p, first - 1, '(') &&
           (first[-2].kind != PYTHON_WORD || mentions(callee_of(p, first), "dedent"))) {
        const char *start =
            callee_of(p, first).length ? callee_of(p, first).data : p->text.data + first[-1].start;
        while (p->text.data + first->start > start)
            first--;
        end += is_symbol(p, end, ')');
        is_formatted |= calls_format(p, end);
    }
    Context context = {STR(""), callee_of(p, first), {0}};
    if (is_assigned(p, first - 2)) {
        context.name = text_of(p, first - 2);
        context.usage = first->opener ? (Usage){0} : *usage_of(p, first - 2);
    }
    context.usage.is_formatted |= is_formatted;
    context.usage.is_extended |=
        is_symbol(p, first - 1, '+') || is_symbol(p, first - 2, '+') ||
        (is_symbol(p, end, '.') && str_equal(text_of(p, end + 1), STR("join")));
    return context;
}

static bool is_hql(const Program *p, const Context *context, Str sql)
{
    if (context->usage.is_extended || context->usage.is_foreign ||
        mentions(context->callee, OTHER_ENGINES) || mentions(context->name, OTHER_ENGINES))
        return false;
    /* `hql` may also name a file. */
    if ((str_equal(context->name, STR("hql")) && context->callee.length) || context->usage.is_hql)
        return strpbrk(str_trim(sql).data, " \n") && file_kind(sql.data) != FILE_SQL;
    if (mentions(context->name, "hql hive") || mentions(context->callee, "hql hive"))
        return is_loose_hql(p->cx, sql, false);
    bool is_sql = mentions(context->name, "sql query ddl stmt statement") ||
                  (context->name.length && !context->callee.length && strchr(sql.data, '\n')) ||
                  mentions(context->callee, "execute sql query get_records get_pandas_df run_cli");
    return is_sql && !p->uses_spark && is_loose_hql(p->cx, sql, p->is_mixed);
}

static Str content_of(const Program *p, const PythonToken *token)
{
    return token->kind == PYTHON_STRING
               ? str_slice(p->text, token->content_start, token->content_end)
               : STR("");
}

/* Whether it follows "-e" in ["hive", "-e", ...]. With other options it might read another
 * database. */
static bool is_in_command_list(const Program *p, const PythonToken *first)
{
    if (!is_symbol(p, first - 1, ',') || !str_equal(content_of(p, first - 2), STR("-e")))
        return false;
    const PythonToken *token = first - 2;
    while (is_symbol(p, token - 1, ',') && str_starts_with(content_of(p, token), STR("-")) &&
           content_of(p, token).length == 2)
        token -= 2;
    Str program = content_of(p, token);
    return is_symbol(p, token - 1, '[') &&
           (str_equal(program, STR("hive")) || str_ends_with(program, STR("/hive")));
}

static const PythonToken *follow_string(Program *p, const PythonToken *first)
{
    const PythonToken *end = read_value(p, first, NULL, false);
    Context context = context_of(p, first, end);
    bool is_command = is_in_command_list(p, first);
    if (!context.name.length && !context.callee.length && !is_command)
        return end;
    Derived value = derived_new(&p->cx->sources, p->cx->arena, p->source);
    read_value(p, first, &value, context.usage.is_formatted);
    Str text = buf_view(&value.text);
    bool is_script = is_command || is_hql(p, &context, text);
    if (!is_script && (context.usage.is_extended || !mentions(text, "hive beeline") ||
                       !(strstr(text.data, " -e") || strstr(text.data, "<<")) ||
                       mentions(context.callee, "print log")))
        return end;

    value = derived_new(&p->cx->sources, p->cx->script_arena, p->source);
    read_value(p, first, &value, context.usage.is_formatted);
    SourceId source = derived_finish(&value).source;
    if (is_script)
        vec_push(p->cx->script_arena, p->units, (ScriptUnit){.source = source});
    else
        read_shell(p->cx, source, p->units);
    return end;
}

void read_python(Ctx *cx, SourceId source, ScriptUnits *units)
{
    Str text = source_get(&cx->sources, source)->text;
    if (!mentions(text, "hive hql beeline"))
        return;
    Program p = {.cx = cx,
                 .source = source,
                 .text = text,
                 .units = units,
                 .tokens = python_tokens(cx, text),
                 .is_mixed = mentions(text, OTHER_ENGINES " sqlalchemy django"),
                 .uses_spark = mentions(text, "pyspark sparksession hivecontext")};
    VEC_FOREACH (token, p.tokens)
        if (token->kind == PYTHON_WORD)
            note_usage(&p, token);
    VEC_FOREACH (token, p.tokens)
        if (token->kind == PYTHON_WORD)
            note_constant(&p, token);
    for (const PythonToken *token = p.tokens.items; token->kind != PYTHON_END;)
        token = token->kind == PYTHON_STRING ? follow_string(&p, token) : token + 1;
}
