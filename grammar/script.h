/* Reads a script one statement at a time, as Hive's clients do:
 *
 *   ScriptReader reader = script_open(cx, source);
 *   for (Span text; script_next(&reader, &text);) {
 *       ctx_begin_statement(cx);
 *       const Ast *statement = script_parse(cx, text, &options);
 *   }
 */
#pragma once

#include "grammar/parser.h"

typedef struct ScriptReader {
    SourceId source;
    Str text;
    uint32_t at;
} ScriptReader;

ScriptReader script_open(Ctx *cx, SourceId source);

/* Finds the next statement, without the comments before it or its semicolon. Allocates nothing and
 * cannot fail; returns false at the end. */
bool script_next(ScriptReader *reader, Span *statement);

/* Gives the value of ${name}, where the name is as written, such as "hiveconf:x" or "x". A result
 * with NULL data is no value: the variable stays in the text as a placeholder. */
typedef Str VariableLookup(void *data, Str name);

typedef struct ScriptOptions {
    ParseOptions parse;
    VariableLookup *lookup; /* NULL substitutes nothing */
    void *lookup_data;
    unsigned substitution_depth; /* hive.variable.substitute.depth; 0 means Hive's default */
} ScriptOptions;

/* Substitutes variables, and parses a statement or a command (ast/nodes/command.def). Reports one
 * error and returns NULL if it is neither. Text that changed becomes a derived source in
 * cx->script_arena, so the tree's spans stay valid as long as the context. Call it within
 * ctx_protect. */
const Ast *script_parse(Ctx *cx, Span statement, const ScriptOptions *options);
