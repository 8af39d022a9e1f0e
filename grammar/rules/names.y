/* Names, constants and types. */
%type <node> name qualified_name table_name string text number count constant type primitive_type
%type <node> struct_field opt_comment property key_only
%type <list> names name_list opt_name_list strings types struct_fields
%type <list> properties property_items key_items
%type <choice> simple_type
%type <flag> if_exists if_not_exists

%%

word
    : IDENTIFIER
    | QUOTED_IDENTIFIER
    | PLACEHOLDER
    | unreserved_keyword { ENSURE(parser_allow_as_name(p, $1)); }
    ;

name: word { $$ = make_name(p, @1); };

names
    : name           { $$ = LIST($1); }
    | names "," name { $$ = APPEND($1, $3); }
    ;

name_list: "(" names ")" { $$ = $2; };

opt_name_list
    : %empty { $$ = NO_ITEMS; }
    | name_list
    ;

qualified_name
    : name          { $$ = NODE(AstQualifiedName, .name = $1); }
    | name "." name { $$ = NODE(AstQualifiedName, .database = $1, .name = $3); }
    ;

table_name
    : qualified_name
    | name "." name "." name {
        REQUIRE(THREE_PART_NAME, @$);
        $$ = NODE(AstQualifiedName, .database = $1, .name = $3, .suffix = $5);
    }
    ;

string: QUOTED_STRING { $$ = make_string(p, @1); };

strings
    : string         { $$ = LIST($1); }
    | strings string { $$ = APPEND($1, $2); }
    ;

/* A string where a variable could bring its own quotes. */
text
    : string
    | PLACEHOLDER { $$ = make_unknown_string(p, @1); }
    ;

number: NUMBER { $$ = make_literal(p, LITERAL_NUMBER, @1); };

count
    : number
    | PLACEHOLDER { $$ = make_placeholder(p, @1); }
    ;

constant
    : number
    | string
    | string strings          { $$ = join_strings(p, @$, $1, $2); }
    | SUFFIXED_NUMBER         { $$ = make_suffixed_number(p, @1); }
    | CHARSET HEXADECIMAL     { $$ = make_charset_string(p, @1, @2); }
    | TRUE                    { $$ = NODE(AstLiteral, .type = LITERAL_BOOLEAN, .text = STR("true")); }
    | FALSE                   { $$ = NODE(AstLiteral, .type = LITERAL_BOOLEAN, .text = STR("false")); }
    | NULL                    { $$ = NODE(AstLiteral, .type = LITERAL_NULL, .text = STR("NULL")); }
    | DATE string             { $$ = retype_string(@$, $2, LITERAL_DATE); }
    | TIMESTAMP string        { $$ = retype_string(@$, $2, LITERAL_TIMESTAMP); }
    | TIMESTAMPLOCALTZ string { $$ = retype_string(@$, $2, LITERAL_TIMESTAMP_LOCAL); }
    | CURRENT_DATE            { $$ = make_call(p, @$, @1, "current_date", NO_ITEMS); }
    | CURRENT_TIMESTAMP       { $$ = make_call(p, @$, @1, "current_timestamp", NO_ITEMS); }
    | number INTERVAL_UNIT    { $$ = NODE(AstInterval, .value = $1, .unit = $2->value); }
    | string INTERVAL_UNIT    { $$ = NODE(AstInterval, .value = $1, .unit = $2->value); }
    | "?"                     { REQUIRE(PARAMETER, @1); $$ = NODE(AstParameter, ); }
    ;

type
    : primitive_type
    | ARRAY "<" type ">" { $$ = NODE(AstType, .type = AST_TYPE_ARRAY, .elements = LIST($3)); }
    | MAP "<" primitive_type "," type ">" {
        $$ = NODE(AstType, .type = AST_TYPE_MAP, .elements = APPEND(LIST($3), $5));
    }
    | STRUCT "<" struct_fields ">" { $$ = NODE(AstType, .type = AST_TYPE_STRUCT, .fields = $3); }
    | UNIONTYPE "<" types ">"      { $$ = NODE(AstType, .type = AST_TYPE_UNION, .elements = $3); }
    ;

primitive_type
    : simple_type           { $$ = NODE(AstType, .type = $1); }
    | DECIMAL "(" count ")" { $$ = NODE(AstType, .type = AST_TYPE_DECIMAL, .parameters = LIST($3)); }
    | DECIMAL "(" count "," count ")" {
        $$ = NODE(AstType, .type = AST_TYPE_DECIMAL, .parameters = APPEND(LIST($3), $5));
    }
    | VARCHAR "(" count ")" { $$ = NODE(AstType, .type = AST_TYPE_VARCHAR, .parameters = LIST($3)); }
    | CHAR "(" count ")"    { $$ = NODE(AstType, .type = AST_TYPE_CHAR, .parameters = LIST($3)); }
    | PLACEHOLDER {
        $$ = NODE(AstType, .type = AST_TYPE_PLACEHOLDER, .placeholder = parser_copy(p, @1));
    }
    ;

simple_type
    : TINYINT                        { $$ = AST_TYPE_TINYINT; }
    | SMALLINT                       { $$ = AST_TYPE_SMALLINT; }
    | INT                            { $$ = AST_TYPE_INT; }
    | BIGINT                         { $$ = AST_TYPE_BIGINT; }
    | BOOLEAN                        { $$ = AST_TYPE_BOOLEAN; }
    | FLOAT                          { $$ = AST_TYPE_FLOAT; }
    | REAL                           { $$ = AST_TYPE_FLOAT; }
    | DOUBLE                         { $$ = AST_TYPE_DOUBLE; }
    | DOUBLE PRECISION               { $$ = AST_TYPE_DOUBLE; }
    | DECIMAL                        { $$ = AST_TYPE_DECIMAL; }
    | STRING                         { $$ = AST_TYPE_STRING; }
    | BINARY                         { $$ = AST_TYPE_BINARY; }
    | DATE                           { $$ = AST_TYPE_DATE; }
    | DATETIME                       { $$ = AST_TYPE_DATETIME; }
    | TIMESTAMP                      { $$ = AST_TYPE_TIMESTAMP; }
    | TIMESTAMPLOCALTZ               { $$ = AST_TYPE_TIMESTAMP_LOCAL; }
    | TIMESTAMP WITH LOCAL TIME ZONE { $$ = AST_TYPE_TIMESTAMP_LOCAL; }
    ;

types
    : type           { $$ = LIST($1); }
    | types "," type { $$ = APPEND($1, $3); }
    ;

struct_fields
    : struct_field                   { $$ = LIST($1); }
    | struct_fields "," struct_field { $$ = APPEND($1, $3); }
    ;

struct_field
    : word ":" type opt_comment {
        $$ = NODE(AstStructField, .name = unquote_name(p, @1), .type = $3, .comment = $4);
    }
    ;

opt_comment
    : %empty       { $$ = NULL; }
    | COMMENT text { $$ = $2; }
    ;

properties
    : "(" property_items ")" { $$ = $2; }
    | "(" key_items ")"      { $$ = $2; }
    ;

property_items
    : property                    { $$ = LIST($1); }
    | property_items "," property { $$ = APPEND($1, $3); }
    ;

property: string "=" text { $$ = NODE(AstProperty, .key = $1, .value = $3); };

key_items
    : key_only               { $$ = LIST($1); }
    | key_items "," key_only { $$ = APPEND($1, $3); }
    ;

key_only: string { $$ = NODE(AstProperty, .key = $1); };

if_exists
    : %empty    { $$ = false; }
    | IF EXISTS { $$ = true; }
    ;

if_not_exists
    : %empty        { $$ = false; }
    | IF NOT EXISTS { $$ = true; }
    ;
