/* JSON as Hive's functions read it. They take what a strict parser refuses, and what real logs
 * hold: raw control characters, unknown escapes, integers of any length, and text after the end. */
#pragma once

#include "ast/base/buffer.h"

typedef enum {
    NODE_NULL,
    NODE_BOOLEAN,
    NODE_INTEGER,
    NODE_REAL,
    NODE_STRING,
    NODE_ARRAY,
    NODE_OBJECT
} JsonKind;

typedef struct JsonNode JsonNode;
typedef VEC(const JsonNode *) JsonNodes;

struct JsonNode {
    JsonKind kind;
    Str key;  /* in an object */
    Str text; /* of a scalar: as written, but a string without its quotes and escapes */
    JsonNodes children;
};

/* The first value in the text, or NULL if it is malformed. Borrows the text. */
const JsonNode *json_tree_parse(Arena *arena, Str text);
/* An object's last member of that name, or NULL. */
const JsonNode *json_tree_member(const JsonNode *object, Str key);
/* Without spaces, and with fractions as Java prints doubles. */
void json_tree_print(Buf *out, const JsonNode *node);
