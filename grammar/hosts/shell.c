/* Follows a shell script's variables to what it hands to `hive` and `beeline`.
 *
 * A variable that holds SQL has its latest value. Any other has a value only if it is assigned
 * once, and to a constant; otherwise it stays ${name}. SQL that is never seen to reach a client is
 * read too, since a function or another script may run it. */
#include "ast/base/limits.h"
#include "ast/base/map.h"
#include "grammar/dialect.h"
#include "grammar/hosts/shell_syntax.h"

typedef struct Variable {
    unsigned assignments; /* in all of the script */
    ShellWord value;
    bool is_sql, is_constant;
    bool is_used, was_run;
} Variable;

typedef struct Script {
    Ctx *cx;
    SourceId source;
    Str text;
    ScriptUnits *units;
    Map variables;
    bool mentions_hive, is_mixed;
    size_t budget; /* of bytes that expanding may still copy */
} Script;

typedef enum { TO_LOOK, TO_USE, TO_RUN } Purpose;

static Str part_text(const Script *s, const ShellPart *part)
{
    return part->replacement.data ? part->replacement : str_slice(s->text, part->start, part->end);
}

static Str word_text(const Script *s, ShellWord word)
{
    Buf text = buf_new(s->cx->arena);
    VEC_FOREACH (part, word)
        buf_str(&text, part_text(s, part));
    return buf_view(&text);
}

static Variable *variable_named(Script *s, Str name)
{
    MapEntry *entry = map_insert(s->cx->arena, &s->variables, name, (uint32_t)str_hash(name));
    if (!entry->value)
        entry->value = NEW(s->cx, Variable);
    return entry->value;
}

/* In `hive -e "$a $b"` under one branch and `hive -e "$a"` under another, $a is read only once. */
static bool is_repeated(const Script *s, const Variable *variable)
{
    Str sql = str_trim(word_text(s, variable->value));
    return variable->was_run && str_ends_with(sql, STR(";")) &&
           mentions(sql, "select create alter load");
}

static ShellWord expand(Script *s, ShellWord word, Purpose purpose)
{
    ShellWord out = {0};
    VEC_FOREACH (part, word) {
        Variable *variable = part->variable.length ? variable_named(s, part->variable) : NULL;
        bool is_known =
            variable && (variable->is_sql || (variable->is_constant && variable->assignments == 1));
        if (!variable && part->is_unknown && purpose != TO_LOOK) /* ${name%suffix} */
            variable_named(s, word_at(part->replacement, 2))->is_used = true;
        size_t cost = 0;
        for (uint32_t i = 0; is_known && i < variable->value.count && cost <= s->budget; i++)
            cost += part_text(s, &variable->value.items[i]).length + sizeof(ShellPart);
        s->budget -= cost < s->budget ? cost : s->budget;
        if (!is_known || !s->budget) {
            vec_push(s->cx->arena, &out,
                     (ShellPart){part->start, part->end, part->replacement, {0}, part->is_unknown});
            continue;
        }
        Str text = word_text(s, variable->value);
        if (!strpbrk(text.data, " \n")) /* a finding in a short value belongs where it is used */
            vec_push(s->cx->arena, &out, (ShellPart){part->start, part->end, text, {0}, false});
        else if (purpose != TO_RUN ||
                 !(word.count == 1 ? variable->was_run : is_repeated(s, variable)))
            VEC_FOREACH (piece, variable->value)
                vec_push(s->cx->arena, &out, *piece);
        variable->is_used |= purpose != TO_LOOK;
        variable->was_run |= purpose == TO_RUN;
    }
    return out;
}

static Str look_at(Script *s, ShellWord word)
{
    return word_text(s, expand(s, word, TO_LOOK));
}

static void emit(Script *s, ShellWord sql, ScriptUnit unit)
{
    bool has_text = false;
    Derived out = derived_new(&s->cx->sources, s->cx->script_arena, s->source);
    VEC_FOREACH (part, sql)
        has_text |= !part->is_unknown && str_trim(part_text(s, part)).length;
    if (!has_text)
        return;
    VEC_FOREACH (part, sql) {
        if (part->replacement.data)
            derived_replace(&out, part->start, part->end, part->replacement);
        else
            derived_copy(&out, part->start, part->end);
    }
    unit.source = derived_finish(&out).source;
    vec_push(s->cx->script_arena, s->units, unit);
}

static void emit_if_hql(Script *s, ShellWord sql)
{
    Str text = word_text(s, sql);
    if (is_loose_hql(s->cx, text, s->is_mixed || !s->mentions_hive))
        emit(s, sql, (ScriptUnit){0});
}

static void retire(Script *s, Variable *variable)
{
    if (variable->is_sql && !variable->is_used)
        emit_if_hql(s, variable->value);
}

static void assign(Script *s, Str name, ShellWord value)
{
    Variable *variable = variable_named(s, name);
    retire(s, variable);
    Str text = word_text(s, value);
    *variable =
        (Variable){variable->assignments, value, dialect_starts_statement(s->cx->arena, text),
                   .is_constant = text.length > 0};
    VEC_FOREACH (part, value)
        variable->is_constant &= !part->is_unknown;
    /* SQL that is built up from a first word. */
    variable->is_sql |= str_starts_with_nocase(str_trim(text), STR("select ")) ||
                        str_starts_with_nocase(str_trim(text), STR("insert "));
}

/* The name in name=value or name+=value, or an empty one. */
static Str assigned_name(const Script *s, ShellWord word, bool *appends)
{
    if (!word.count || word.items[0].replacement.data)
        return STR("");
    Str text = part_text(s, &word.items[0]), name = word_at(text, 0);
    *appends = text_at(text, name.length, "+=");
    return *appends || char_at(text, name.length) == '=' ? name : STR("");
}

static void follow_assignment(Script *s, ShellWord word, Str name, bool appends)
{
    ShellWord value = {0};
    ShellPart first = word.items[0];
    if (appends)
        vec_push(s->cx->arena, &value,
                 (ShellPart){first.start, first.start + name.length,
                             variable_for(s->cx->arena, name), name, true});
    first.start += name.length + 1 + appends;
    if (first.start < first.end)
        vec_push(s->cx->arena, &value, first);
    for (uint32_t i = 1; i < word.count; i++)
        vec_push(s->cx->arena, &value, word.items[i]);
    assign(s, name, expand(s, value, TO_USE));
}

static Str base_name(Str path)
{
    const char *slash = memrchr(path.data, '/', path.length);
    return slash ? str_slice(path, (size_t)(slash - path.data) + 1, path.length) : path;
}

/* The index of the word that names Hive's client, which may follow sudo, nohup or the like; or -1.
 */
static int find_client(Script *s, const ShellCommand *command)
{
    for (uint32_t i = 0; i < command->words.count; i++) {
        Str text = look_at(s, command->words.items[i]);
        Str program = base_name(str_slice(text, 0, strcspn(text.data, " ")));
        bool is_variable = str_starts_with(program, STR("${")) && !strchr(text.data, '=');
        if (str_equal(program, STR("echo")) || str_equal(program, STR("printf")) ||
            (program.length == text.length && !strchr(text.data, '=') &&
             mentions(program, OTHER_ENGINES)))
            return -1;
        if (str_equal(program, STR("hive")) || str_equal(program, STR("beeline")) ||
            (is_variable && i == 0 && mentions(program, "hive beeline")))
            return (int)i;
    }
    return -1;
}

static bool is_flag(Str word, const char *name)
{
    size_t dashes = strspn(word.data, "-");
    return dashes && strcmp(word.data + dashes, name) == 0;
}

/* jdbc:hive2://host:10000/database;option */
static Str database_of_url(Str url)
{
    size_t start = find_from(url, find_from(url, 0, "//") + 2, "/");
    return start < url.length ? (Str){url.data + start + 1, strcspn(url.data + start + 1, ";?# ")}
                              : (Str){0};
}

static void take_option(Arena *arena, ScriptUnit *unit, Str flag, Str argument)
{
    if (is_flag(flag, "database"))
        unit->database = str_copy(arena, argument);
    else if (is_flag(flag, "u"))
        unit->database = str_copy(arena, database_of_url(argument));
    else if (is_flag(flag, "hiveconf"))
        vec_push(arena, &unit->hiveconf, str_copy(arena, argument));
    else if (is_flag(flag, "hivevar") || is_flag(flag, "d") || is_flag(flag, "define"))
        vec_push(arena, &unit->hivevar, str_copy(arena, argument));
}

/* The shell splits a variable such as HIVE="beeline -u $URL" into words. */
static void take_options_within(Script *s, ScriptUnit *unit, Str text)
{
    Str previous = STR("");
    for (const char *at = text.data; *(at += strspn(at, " \t\n'\""));) {
        Str word = str_copy(s->cx->arena, (Str){at, strcspn(at, " \t\n'\"")});
        take_option(s->cx->script_arena, unit, previous, word);
        previous = word;
        at += word.length;
    }
}

static void note_called_file(Script *s, const ShellCommand *command, ScriptUnit unit)
{
    for (uint32_t i = 0; i + 1 < command->words.count; i++) {
        Str flag = look_at(s, command->words.items[i]);
        if (!is_flag(flag, "f") && !is_flag(flag, "file"))
            continue;
        unit.file = str_copy(s->cx->script_arena, look_at(s, command->words.items[i + 1]));
        vec_push(s->cx->script_arena, s->units, unit);
    }
}

/* The engine of a client that takes `-f FILE`, anywhere in the command; or NULL. */
static const char *other_engine(Script *s, const ShellCommand *command)
{
    static const char CLIENTS[][2][13] = {{"spark-sql", "Spark"},  {"spark2-sql", "Spark"},
                                          {"spark3-sql", "Spark"}, {"impala-shell", "Impala"},
                                          {"presto", "Presto"},    {"trino", "Trino"},
                                          {"psql", "PostgreSQL"}};
    VEC_FOREACH (word, command->words) {
        Str text = look_at(s, *word);
        Str program = base_name(str_slice(text, 0, strcspn(text.data, " ")));
        for (size_t i = 0; i < COUNT_OF(CLIENTS); i++)
            if (str_equal(program, str_from(CLIENTS[i][0])))
                return CLIENTS[i][1];
    }
    return NULL;
}

static void run_client(Script *s, const ShellCommand *command, uint32_t client, ShellWord input)
{
    ScriptUnit unit = {0};
    VEC(ShellWord) scripts = {0};
    take_options_within(s, &unit, look_at(s, command->words.items[client]));
    for (uint32_t i = client + 1; i < command->words.count; i++) {
        ShellWord word = command->words.items[i];
        Str flag = look_at(s, word);
        if (word.count > 1 && str_equal(part_text(s, word.items), STR("-e")))
            vec_push(s->cx->arena, &scripts, (ShellWord){word.items + 1, word.count - 1, 0});
        if (word.count == 1 && word.items[0].variable.length && char_at(flag, 0) == '-')
            take_options_within(s, &unit, flag);
        if (i + 1 == command->words.count || char_at(flag, 0) != '-')
            continue;
        ShellWord argument = command->words.items[i + 1];
        if (is_flag(flag, "service") && !mentions(look_at(s, argument), "cli beeline"))
            return;
        if (is_flag(flag, "e"))
            vec_push(s->cx->arena, &scripts, argument);
        else
            take_option(s->cx->script_arena, &unit, flag, look_at(s, argument));
    }
    note_called_file(s, command, unit);
    if (!scripts.count)
        vec_push(s->cx->arena, &scripts, input);
    VEC_FOREACH (script, scripts)
        emit(s, expand(s, *script, TO_RUN), unit);
}

/* The index of the first word that is not the shell's own, as `then` and `export` are. */
static uint32_t first_plain_word(const Script *s, const ShellCommand *command)
{
    static const char WORDS[][9] = {"if",       "then",    "else",    "elif",  "do",
                                    "while",    "until",   "{",       "local", "export",
                                    "readonly", "declare", "typeset", "!"};
    for (uint32_t i = 0; i < command->words.count; i++) {
        Str text = word_text(s, command->words.items[i]);
        bool is_own = i > 0 && char_at(text, 0) == '-';
        for (size_t w = 0; w < COUNT_OF(WORDS); w++)
            is_own |= strcmp(text.data, WORDS[w]) == 0;
        if (!is_own)
            return i;
    }
    return command->words.count;
}

static void count_assignments(Script *s, const ShellCommand *command)
{
    uint32_t first = first_plain_word(s, command);
    Str program =
        first < command->words.count ? word_text(s, command->words.items[first]) : STR("");
    bool sets_names = str_equal(program, STR("for")) || str_equal(program, STR("read")) ||
                      str_equal(program, STR("let"));
    for (uint32_t i = first; i < command->words.count; i++) {
        bool appends;
        Str name = assigned_name(s, command->words.items[i], &appends);
        if (!name.length && !sets_names)
            break;
        variable_named(s, name.length ? name : word_at(word_text(s, command->words.items[i]), 0))
            ->assignments++;
    }
}

/* A command that is no client of Hive's, from its word `first` on. */
static void follow_other_command(Script *s, ShellCommand *command, uint32_t first)
{
    Str program = base_name(look_at(s, command->words.items[first]));
    ShellWord last = command->words.items[command->words.count - 1];
    bool prints = str_equal(program, STR("echo")) || str_equal(program, STR("cat"));
    if (str_equal(program, STR("read")) && command->input.count) {
        assign(s, word_text(s, last), expand(s, command->input, TO_USE));
    } else if (prints && command->piped_to) {
        command->piped_to->input = command->input.count ? command->input : last;
    } else if (prints) {
        emit_if_hql(s, expand(s, command->input, TO_USE));
    } else if (mentions(program, OTHER_ENGINES)) {
        VEC_FOREACH (word, command->words)
            expand(s, *word, TO_USE);
        expand(s, command->input, TO_USE);
    } else if (mentions(program, "hive hql beeline")) {
        for (uint32_t i = first + 1; i < command->words.count; i++)
            if (is_loose_hql(s->cx, look_at(s, command->words.items[i]), false))
                emit(s, expand(s, command->words.items[i], TO_RUN), (ScriptUnit){0});
    }
}

static void follow_command(Script *s, ShellCommand *command)
{
    uint32_t first = first_plain_word(s, command);
    for (; first < command->words.count; first++) {
        bool appends;
        Str name = assigned_name(s, command->words.items[first], &appends);
        if (!name.length)
            break;
        follow_assignment(s, command->words.items[first], name, appends);
    }
    if (first == command->words.count)
        return;
    ShellCommand rest = *command;
    rest.words.items += first;
    rest.words.count -= first;
    int client = find_client(s, &rest);
    const char *engine = client < 0 && s->is_mixed ? other_engine(s, &rest) : NULL;
    if (engine)
        note_called_file(s, &rest, (ScriptUnit){.engine = engine});
    if (client >= 0)
        run_client(s, &rest, (uint32_t)client, command->input);
    else
        follow_other_command(s, command, first);
}

void read_shell(Ctx *cx, SourceId source, ScriptUnits *units)
{
    Str text = source_get(&cx->sources, source)->text;
    Script s = {cx,
                source,
                text,
                units,
                {{0}, NULL, 0},
                mentions(text, "hive beeline hql"),
                false,
                LIMIT_HOST_EXPANSION_BYTES};
    if (!s.mentions_hive && !mentions(text, "overwrite spark impala presto trino psql"))
        return;
    s.is_mixed = mentions(text, OTHER_ENGINES);
    ShellCommands commands = shell_commands(cx, text);
    VEC_FOREACH (command, commands)
        count_assignments(&s, *command);
    VEC_FOREACH (command, commands)
        follow_command(&s, *command);
    VEC_FOREACH (entry, s.variables.entries)
        retire(&s, entry->value);
}
