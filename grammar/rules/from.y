/* What FROM holds. */
%union {
    AstLateralView *lateral_view;
}
%type <lateral_view> lateral_view lateral_call
%type <node> from_source joins first_source source table_factor table derived_table table_function
%type <node> table_function_input opt_sample unique_input named_argument alias opt_alias
%type <list> unique_inputs opt_properties lateral_names named_arguments opt_named_arguments
%type <choice> join_kind
%type <flag> opt_preserve
%type <pair> opt_as_of

%%

from_source
    : joins
    | UNIQUEJOIN unique_inputs "," unique_input { $$ = NODE(AstUniqueJoin, .inputs = APPEND($2, $4)); }
    ;

joins
    : first_source
    | joins "," source {
        $$ = NODE(AstJoin, .type = AST_JOIN_COMMA, .left = $1, .right = $3, .keyword_span = @2);
    }
    | joins join_kind source {
        $$ = NODE(AstJoin, .type = $2, .left = $1, .right = $3, .keyword_span = @2);
    }
    | joins join_kind source ON expr {
        $$ = NODE(AstJoin, .type = $2, .left = $1, .right = $3, .on = $5, .keyword_span = @2);
    }
    | joins join_kind source USING name_list {
        $$ = NODE(AstJoin, .type = $2, .left = $1, .right = $3, .using = $5, .keyword_span = @2);
    }
    | joins join_kind "(" joins ")" {
        REFUSE(span_join(@3, @5), "only the left side of a join may be a join in parentheses",
               "write it as a subquery with an alias");
    }
    ;

first_source
    : source        { ENSURE($$ = parser_allow_first_source(p, $1)); }
    | "(" joins ")" { $$ = $2; }
    ;

join_kind
    : JOIN                  { $$ = AST_JOIN_INNER; }
    | INNER JOIN            { $$ = AST_JOIN_INNER; }
    | CROSS JOIN            { $$ = AST_JOIN_CROSS; }
    | LEFT opt_outer JOIN   { $$ = AST_JOIN_LEFT; }
    | RIGHT opt_outer JOIN  { $$ = AST_JOIN_RIGHT; }
    | FULL opt_outer JOIN   { $$ = AST_JOIN_FULL; }
    | LEFT SEMI JOIN        { $$ = AST_JOIN_SEMI; }
    ;

opt_outer: %empty | OUTER;

source
    : table_factor
    | source lateral_view { $2->input = $1; $$ = $2; }
    ;

table_factor
    : table_function_input
    | TABLE "(" values ")" alias name_list {
        REQUIRE(TABLE_VALUES, @1);
        $$ = NODE(AstValuesTable, .values = $3, .alias = $5, .columns = $6);
    }
    ;

table_function_input: table | derived_table | table_function;

table
    : table_name opt_properties opt_sample opt_as_of opt_alias {
        $$ = NODE(AstTable, .name = $1, .properties = $2, .sample = $3, .as_of_time = $4.first,
                  .as_of_version = $4.second, .alias = $5);
    }
    ;

derived_table
    : subquery alias              { $$ = NODE(AstSubquery, .query = $1, .alias = $2); }
    | "(" unusual_query ")" alias { $$ = NODE(AstSubquery, .query = as_query(p, $2), .alias = $4); }
    ;

alias
    : name
    | AS name { $$ = $2; }
    ;

opt_alias
    : %empty %prec SHORTER { $$ = NULL; }
    | alias                { ENSURE(parser_allow_alias(p, @1)); $$ = $1; }
    ;

opt_properties
    : %empty { $$ = NO_ITEMS; }
    | properties
    ;

opt_sample
    : %empty { $$ = NULL; }
    | TABLESAMPLE "(" BUCKET count OUT OF count ")" {
        $$ = NODE(AstSample, .type = SAMPLE_BUCKET, .amount = $4, .buckets = $7);
    }
    | TABLESAMPLE "(" BUCKET count OUT OF count ON exprs ")" {
        $$ = NODE(AstSample, .type = SAMPLE_BUCKET, .amount = $4, .buckets = $7, .keys = $9);
    }
    | TABLESAMPLE "(" count PERCENT ")" { $$ = NODE(AstSample, .type = SAMPLE_PERCENT, .amount = $3); }
    | TABLESAMPLE "(" count ROWS ")"    { $$ = NODE(AstSample, .type = SAMPLE_ROWS, .amount = $3); }
    | TABLESAMPLE "(" BYTE_COUNT ")" {
        $$ = NODE(AstSample, .type = SAMPLE_BYTES, .amount = &make_literal(p, LITERAL_BYTES, @3)->base);
    }
    ;

opt_as_of
    : %empty                        { $$.first = $$.second = NULL; }
    | FOR SYSTEM_TIME AS OF expr    { $$.first = $5; $$.second = NULL; }
    | FOR SYSTEM_VERSION AS OF expr { $$.first = NULL; $$.second = $5; }
    ;

lateral_view
    : LATERAL VIEW lateral_call       { $$ = $3; $$->span = @$; }
    | COMMA_LATERAL VIEW lateral_call { REQUIRE(COMMA_LATERAL, @1); $$ = $3; $$->span = @$; }
    | LATERAL VIEW OUTER lateral_call { $$ = $4; $$->span = @$; $$->outer = true; }
    | lateral TABLE "(" values ")" alias opt_name_list {
        REQUIRE(TABLE_VALUES, @2);
        $$ = NODE(AstLateralView, .values = $4, .alias = $6, .columns = $7);
    }
    ;

lateral: LATERAL | COMMA_LATERAL;

lateral_call
    : any_call name                  { $$ = NODE(AstLateralView, .call = $1, .alias = $2); }
    | any_call name AS lateral_names { $$ = NODE(AstLateralView, .call = $1, .alias = $2, .columns = $4); }
    ;

lateral_names
    : name                           { $$ = LIST($1); }
    | lateral_names ALIAS_COMMA name { $$ = APPEND($1, $3); }
    ;

table_function
    : name LPAREN_ON ON table_function_input opt_partitioning opt_named_arguments ")" opt_alias {
        $$ = NODE(AstTableFunction, .name = $1, .input = $4, .partition_by = $5->partition_by,
                  .order_by = $5->order_by, .args = $6, .alias = $8);
    }
    ;

opt_named_arguments
    : %empty { $$ = NO_ITEMS; }
    | named_arguments
    ;

named_arguments
    : named_argument                     { $$ = LIST($1); }
    | named_arguments "," named_argument { $$ = APPEND($1, $3); }
    ;

named_argument
    : IDENTIFIER "(" expr ")" { $$ = NODE(AstNamedArgument, .name = make_name(p, @1), .value = $3); }
    ;

unique_inputs
    : unique_input                   { $$ = LIST($1); }
    | unique_inputs "," unique_input { $$ = APPEND($1, $3); }
    ;

unique_input
    : opt_preserve table_name opt_sample opt_alias "(" exprs ")" {
        AstTable *table = AST_NEW(p->cx, AstTable, span_join(@2, @4), .name = $2, .sample = $3, .alias = $4);
        $$ = NODE(AstUniqueJoinInput, .preserve = $1, .table = table, .keys = $6);
    }
    ;

opt_preserve
    : %empty   { $$ = false; }
    | PRESERVE { $$ = true; }
    ;
