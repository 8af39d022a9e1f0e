/* Queries. */
%union {
    AstQuery *query;
    AstSelect *select;
    AstGroupBy *group_by;
}
%type <query> query query_with_ctes bare_query subquery clause branch_query
%type <select> select select_clause select_tail branch_select
%type <group_by> group_keys opt_group_by
%type <node> query_or_insert query_or_insert_body unusual_query body set_operation set_input
%type <node> from_first from_first_run cte select_item transform values row row_item
%type <node> opt_from opt_where opt_having opt_qualify grouping_set named_window branch
%type <node> opt_record_writer opt_record_reader untyped_column
%type <list> with_clause ctes select_items opt_hints rows row_items grouping_sets
%type <list> opt_windows named_windows branches opt_transform_columns transform_columns
%type <list> untyped_columns opt_order_by
%type <choice> set_operator
%type <flag> set_quantifier
%type <pair> limit opt_limit

%%

query_or_insert
    : query_or_insert_body
    | with_clause query_or_insert_body { $$ = attach_ctes(@$, $1, $2); }
    ;

query_or_insert_body
    : query { $$ = $1; }
    | insert
    | from_first_run { $$ = as_statement(p, $1); }
    ;

/* What may stand in FROM's parentheses, but not in an expression's. */
unusual_query
    : insert
    | from_first_run                   { $$ = as_statement(p, $1); }
    | with_clause query_or_insert_body { $$ = attach_ctes(@$, $1, $2); }
    ;

query_with_ctes
    : query
    | with_clause query { $$ = attach_ctes(@$, $1, &$2->base); }
    ;

with_clause: WITH ctes { $$ = $2; };

ctes
    : cte          { $$ = LIST($1); }
    | ctes "," cte { $$ = APPEND($1, $3); }
    ;

cte
    : name opt_name_list AS "(" query_or_insert ")" {
        if ($2.count)
            REQUIRE(CTE_COLUMNS, @2);
        $$ = NODE(AstCte, .name = $1, .columns = $2, .query = as_query(p, $5));
    }
    ;

query
    : bare_query
    | subquery { $$ = NODE(AstQuery, .body = &$1->base); }
    ;

subquery
    : "(" bare_query ")" { $$ = $2; }
    | "(" subquery ")"   { $$ = AST_NEW(p->cx, AstQuery, @2, .body = &$2->base); }
    ;

/* Anything but a lone query in parentheses. Clauses are read in any order, so that the message for a
 * wrong one can name the right one. */
bare_query
    : body              { $$ = NODE(AstQuery, .body = $1); }
    | bare_query clause { ENSURE($$ = add_clause(p, @$, $1, $2)); }
    | subquery clause   { $$ = $2; $$->span = @$; $$->body = &$1->base; }
    ;

clause
    : ORDER BY order_items     { $$ = NODE(AstQuery, .order_by = $3); }
    | CLUSTER BY expr_group    { $$ = NODE(AstQuery, .cluster_by = $3); }
    | DISTRIBUTE BY expr_group { $$ = NODE(AstQuery, .distribute_by = $3); }
    | SORT BY sort_items       { $$ = NODE(AstQuery, .sort_by = $3); }
    | limit                    { $$ = NODE(AstQuery, .limit = $1.first, .offset = $1.second); }
    ;

limit
    : LIMIT count              { $$.first = $2; $$.second = NULL; }
    | LIMIT count "," count    { $$.first = $4; $$.second = $2; }
    | LIMIT count OFFSET count { $$.first = $2; $$.second = $4; }
    ;

opt_limit
    : %empty { $$.first = $$.second = NULL; }
    | limit
    ;

opt_order_by
    : %empty               { $$ = NO_ITEMS; }
    | ORDER BY order_items { $$ = $3; }
    ;

body
    : select { $$ = $1; }
    | values { ENSURE($$ = parser_allow_values(p, $1)); }
    | set_operation
    ;

set_operation
    : set_input set_operator set_quantifier set_input {
        $$ = make_set_operation(p, @$, $2, $3, $1, $4);
    }
    | set_operation set_operator set_quantifier set_input {
        $$ = make_set_operation(p, @$, $2, $3, $1, $4);
    }
    ;

set_input
    : select   { $$ = $1; }
    | subquery { $$ = $1; }
    | values   { REQUIRE(VALUES_QUERY, @1); $$ = $1; }
    ;

set_operator
    : UNION     { $$ = SET_UNION; }
    | INTERSECT { $$ = SET_INTERSECT; }
    | EXCEPT    { $$ = SET_EXCEPT; }
    | MINUS     { $$ = SET_EXCEPT; }
    ;

set_quantifier
    : %empty   { $$ = false; }
    | DISTINCT { $$ = false; }
    | ALL      { $$ = true; }
    ;

select: select_clause opt_from select_tail { $$ = finish_select(@$, $1, $3); $$->from = $2; };

select_tail
    : opt_where opt_group_by opt_having opt_windows opt_qualify {
        $$ = NODE(AstSelect, .where = $1, .group_by = $2, .having = $3, .windows = $4, .qualify = $5);
    }
    ;

select_clause
    : SELECT opt_hints select_items     { $$ = NODE(AstSelect, .hints = $2, .items = $3); }
    | SELECT opt_hints ALL select_items { $$ = NODE(AstSelect, .hints = $2, .items = $4); }
    | SELECT opt_hints DISTINCT select_items {
        $$ = NODE(AstSelect, .hints = $2, .distinct = true, .items = $4);
    }
    | SELECT opt_hints TRANSFORM "(" argument_list ")" transform {
        $$ = NODE(AstSelect, .hints = $2, .transform = feed_transform(span_join(@3, @7), $5, $7));
    }
    | MAP_TRANSFORM argument_list transform { $$ = NODE(AstSelect, .transform = feed_transform(@$, $2, $3)); }
    | REDUCE argument_list transform        { $$ = NODE(AstSelect, .transform = feed_transform(@$, $2, $3)); }
    ;

opt_hints
    : %empty { $$ = NO_ITEMS; }
    | HINT   { $$ = make_hints(p, @1); }
    ;

select_items
    : select_item                  { $$ = LIST($1); }
    | select_items "," select_item { $$ = APPEND($1, $3); }
    ;

select_item
    : expr              { $$ = NODE(AstSelectItem, .value = $1); }
    | star              { $$ = NODE(AstSelectItem, .value = $1); }
    | expr alias        { $$ = NODE(AstSelectItem, .value = $1, .alias = $2); }
    | expr AS name_list { $$ = NODE(AstSelectItem, .value = $1, .aliases = $3); }
    ;

transform
    : opt_row_format opt_record_writer USING string opt_transform_columns opt_row_format
      opt_record_reader {
        $$ = NODE(AstTransform, .input_format = $1, .record_writer = $2, .script = $4, .columns = $5,
                  .output_format = $6, .record_reader = $7);
    }
    ;

opt_record_writer
    : %empty              { $$ = NULL; }
    | RECORDWRITER string { $$ = $2; }
    ;

opt_record_reader
    : %empty              { $$ = NULL; }
    | RECORDREADER string { $$ = $2; }
    ;

opt_transform_columns
    : %empty                       { $$ = NO_ITEMS; }
    | AS transform_columns         { $$ = $2; }
    | AS "(" transform_columns ")" { $$ = $3; }
    ;

transform_columns: untyped_columns | plain_columns;

untyped_columns
    : untyped_column                             { $$ = LIST($1); }
    | untyped_columns "," untyped_column { $$ = APPEND($1, $3); }
    ;

untyped_column: name { $$ = NODE(AstColumn, .name = $1); };

opt_from
    : %empty           { $$ = NULL; }
    | FROM from_source { $$ = $2; }
    ;

opt_where
    : %empty     { $$ = NULL; }
    | WHERE expr { $$ = $2; }
    ;

opt_having
    : %empty      { $$ = NULL; }
    | HAVING expr { $$ = $2; }
    ;

opt_qualify
    : %empty       { $$ = NULL; }
    | QUALIFY expr { $$ = $2; }
    ;

opt_group_by
    : %empty                        { $$ = NULL; }
    | GROUP BY "(" ")"              { $$ = NODE(AstGroupBy, ); }
    | GROUP BY ROLLUP "(" exprs ")" { $$ = NODE(AstGroupBy, .keys = $5, .grouping = GROUPING_ROLLUP); }
    | GROUP BY CUBE "(" exprs ")"   { $$ = NODE(AstGroupBy, .keys = $5, .grouping = GROUPING_CUBE); }
    | GROUP BY group_keys           { $$ = $3; $$->span = @$; }
    | GROUP BY group_keys GROUPING SETS "(" grouping_sets ")" { $$ = $3; $$->span = @$; $$->sets = $7; }
    ;

group_keys
    : exprs             { $$ = NODE(AstGroupBy, .keys = untuple($1)); }
    | exprs WITH ROLLUP { $$ = NODE(AstGroupBy, .keys = untuple($1), .grouping = GROUPING_ROLLUP); }
    | exprs WITH CUBE   { $$ = NODE(AstGroupBy, .keys = untuple($1), .grouping = GROUPING_CUBE); }
    ;

grouping_sets
    : grouping_set                   { $$ = LIST($1); }
    | grouping_sets "," grouping_set { $$ = APPEND($1, $3); }
    ;

grouping_set
    : "(" ")" { $$ = NODE(AstTuple, ); }
    | expr    { $$ = NODE(AstTuple, .items = untuple(LIST($1))); }
    ;

opt_windows
    : %empty               { $$ = NO_ITEMS; }
    | WINDOW named_windows { $$ = $2; }
    ;

named_windows
    : named_window                   { $$ = LIST($1); }
    | named_windows "," named_window { $$ = APPEND($1, $3); }
    ;

named_window: name AS window { $$ = NODE(AstNamedWindow, .name = $1, .window = $3); };

values: VALUES rows { ENSURE($$ = make_values(p, @$, $2)); };

rows
    : row          { $$ = LIST($1); }
    | rows "," row { $$ = APPEND($1, $3); }
    ;

row: "(" row_items ")" { $$ = make_tuple(p, @$, $2); };

row_items
    : row_item               { $$ = LIST($1); }
    | row_items "," row_item { $$ = APPEND($1, $3); }
    ;

/* make_values takes the aliases out again. */
row_item
    : expr
    | expr alias { REQUIRE(VALUES_QUERY, @2); $$ = NODE(AstSelectItem, .value = $1, .alias = $2); }
    ;

from_first_run
    : from_first
    | from_first_run set_operator set_quantifier from_first {
        $$ = make_set_operation(p, @$, $2, $3, $1, $4);
    }
    ;

from_first: FROM from_source branches { $$ = make_from_first(p, @$, $2, $3); };

branches
    : branch          { $$ = LIST($1); }
    | branches branch { $$ = APPEND($1, $2); }
    ;

branch
    : branch_query             { $$ = NODE(AstInsert, .query = $1); }
    | destination branch_query { $$ = NODE(AstInsert, .destination = $1, .query = $2); }
    ;

branch_query
    : branch_select       { $$ = NODE(AstQuery, .body = &$1->base); }
    | branch_query clause { ENSURE($$ = add_clause(p, @$, $1, $2)); }
    ;

branch_select
    : select_clause select_tail              { $$ = finish_select(@$, $1, $2); }
    | select_clause lateral_view select_tail { $$ = finish_select(@$, $1, $3); $$->lateral_view = $2; }
    ;
