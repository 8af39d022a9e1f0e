/* Expressions, from the loosest operators to the tightest, and windows. */
%code requires {
typedef struct { int test; bool negated; } IsTest;
}
%union {
    AstCall *call;
    AstWindow *window;
    IsTest is_test;
}
%type <node> expr comparand equality simple_comparand comparison operand primary cast argument star
%type <node> when opt_else opt_expr order_item frame frame_start bound opt_name opt_frame
%type <call> call any_call call_tail arguments
%type <window> window partitioning opt_partitioning
%type <list> exprs argument_list whens order_items sort_items expr_group
%type <choice> equality_operator order_operator match_operator direction null_order
%type <choice> bound_direction
%type <flag> opt_not all_or_any rows_or_range
%type <is_test> is_test

%%

expr
    : operand
    | comparison
    | equality
    | comparand IS is_test { $$ = NODE(AstIs, .value = $1, .test = $3.test, .negated = $3.negated); }
    | NOT expr             { $$ = NODE(AstUnary, .op = OP_NOT, .operand = $2); }
    | expr AND expr        { $$ = make_logical(p, OP_AND, @1, $1, @3, $3); }
    | expr OR expr         { $$ = make_logical(p, OP_OR, @1, $1, @3, $3); }
    ;

exprs
    : expr           { $$ = LIST($1); }
    | exprs "," expr { $$ = APPEND($1, $3); }
    ;

opt_expr
    : %empty { $$ = NULL; }
    | expr
    ;

opt_not
    : %empty { $$ = false; }
    | NOT    { $$ = true; }
    ;

is_test
    : opt_not NULL    { $$ = (IsTest){IS_NULL, $1}; }
    | opt_not TRUE    { REQUIRE(IS_TRUE, @2); $$ = (IsTest){IS_TRUE, $1}; }
    | opt_not FALSE   { REQUIRE(IS_TRUE, @2); $$ = (IsTest){IS_FALSE, $1}; }
    | opt_not UNKNOWN { $$ = (IsTest){IS_UNKNOWN, $1}; }
    ;

comparand: operand | comparison | equality;

simple_comparand: operand | comparison;

equality
    : comparand equality_operator simple_comparand { $$ = make_binary(p, @$, $2, @2, $1, $3); }
    ;

equality_operator
    : "="                  { $$ = OP_EQ; }
    | "<>"                 { $$ = OP_NE; }
    | "<=>"                { $$ = OP_NULL_SAFE_EQ; }
    | IS_NOT_DISTINCT_FROM { REQUIRE(DISTINCT_FROM, @1); $$ = OP_NULL_SAFE_EQ; }
    | IS_DISTINCT_FROM     { REQUIRE(DISTINCT_FROM, @1); $$ = OP_DISTINCT_FROM; }
    ;

order_operator
    : "<"  { $$ = OP_LT; }
    | "<=" { $$ = OP_LE; }
    | ">"  { $$ = OP_GT; }
    | ">=" { $$ = OP_GE; }
    ;

match_operator
    : LIKE   { $$ = OP_LIKE; }
    | RLIKE  { $$ = OP_RLIKE; }
    | REGEXP { $$ = OP_RLIKE; }
    ;

all_or_any
    : ALL { $$ = true; }
    | ANY { $$ = false; }
    ;

comparison
    : operand order_operator operand { $$ = make_binary(p, @$, $2, @2, $1, $3); }
    | operand opt_not match_operator operand {
        $$ = NODE(AstBinary, .op = $3, .left = $1, .right = $4, .negated = $2, .op_span = @3);
    }
    | operand opt_not BETWEEN operand AND operand {
        $$ = NODE(AstBetween, .value = $1, .low = $4, .high = $6, .negated = $2);
    }
    | operand opt_not IN "(" exprs ")" {
        $$ = NODE(AstInList, .value = $1, .items = $5, .negated = $2);
    }
    | operand opt_not IN PLACEHOLDER {
        $$ = NODE(AstInList, .value = $1, .items = LIST(make_placeholder(p, @4)), .negated = $2);
    }
    | operand opt_not IN subquery {
        $$ = NODE(AstInSubquery, .value = $1, .query = $4, .negated = $2);
    }
    | operand opt_not LIKE all_or_any "(" exprs ")" {
        REQUIRE(LIKE_LIST, @4);
        $$ = NODE(AstLikeList, .value = $1, .all = $4, .patterns = $6, .negated = $2);
    }
    | operand opt_not QUANTIFIED_OPERATOR all_or_any subquery {
        REQUIRE(QUANTIFIED, @4);
        $$ = NODE(AstQuantified, .value = $1, .op = $3->value, .all = $4, .query = $5, .negated = $2);
    }
    | EXISTS subquery { $$ = NODE(AstExists, .query = $2); }
    ;

operand
    : primary
    | "-" operand %prec UNARY { $$ = NODE(AstUnary, .op = OP_NEGATE, .operand = $2); }
    | "+" operand %prec UNARY { $$ = NODE(AstUnary, .op = OP_POSITIVE, .operand = $2); }
    | "~" operand %prec UNARY { $$ = NODE(AstUnary, .op = OP_BIT_NOT, .operand = $2); }
    | operand IS_TIGHT is_test {
        $$ = NODE(AstIs, .value = $1, .test = $3.test, .negated = $3.negated);
    }
    | operand "^" operand  { $$ = make_binary(p, @$, OP_BIT_XOR, @2, $1, $3); }
    | operand "*" operand  { $$ = make_binary(p, @$, OP_MULTIPLY, @2, $1, $3); }
    | operand "/" operand  { $$ = make_binary(p, @$, OP_DIVIDE, @2, $1, $3); }
    | operand "%" operand  { $$ = make_binary(p, @$, OP_MODULO, @2, $1, $3); }
    | operand DIV operand  { $$ = make_binary(p, @$, OP_DIV, @2, $1, $3); }
    | operand "+" operand  { $$ = make_binary(p, @$, OP_ADD, @2, $1, $3); }
    | operand "-" operand  { $$ = make_binary(p, @$, OP_SUBTRACT, @2, $1, $3); }
    | operand "||" operand { $$ = make_binary(p, @$, OP_CONCAT, @2, $1, $3); }
    | operand "&" operand  { $$ = make_binary(p, @$, OP_BIT_AND, @2, $1, $3); }
    | operand "|" operand  { $$ = make_binary(p, @$, OP_BIT_OR, @2, $1, $3); }
    ;

primary
    : word { $$ = make_identifier(p, @1); }
    | constant
    | cast
    | call                       { $$ = $1; }
    | primary "." name           { $$ = make_dot(p, @$, $1, $3); }
    | primary "." name call_tail { ENSURE($$ = qualify_call(p, @$, $1, $3, $4)); }
    | primary "[" expr "]"       { $$ = NODE(AstSubscript, .value = $1, .index = $3); }
    | "(" expr ")"               { $$ = $2; }
    | "(" exprs "," expr ")"     { $$ = make_tuple(p, @$, APPEND($2, $4)); }
    | subquery %prec SHORTER     { $$ = NODE(AstScalarSubquery, .query = $1); }
    | "(" WITH {
        REFUSE(@2, "a subquery in an expression cannot have a WITH clause",
               "move the WITH clause to the start of the statement");
    }
    | CASE opt_expr whens opt_else END {
        $$ = NODE(AstCase, .operand = $2, .whens = $3, .otherwise = $4);
    }
    | INTERVAL count INTERVAL_UNIT        { $$ = NODE(AstInterval, .value = $2, .unit = $3->value); }
    | INTERVAL string INTERVAL_UNIT       { $$ = NODE(AstInterval, .value = $2, .unit = $3->value); }
    | INTERVAL "(" expr ")" INTERVAL_UNIT { $$ = NODE(AstInterval, .value = $3, .unit = $5->value); }
    | "(" expr ")" INTERVAL_UNIT          { $$ = NODE(AstInterval, .value = $2, .unit = $4->value); }
    | EXTRACT "(" word FROM expr ")"      { ENSURE($$ = make_extract(p, @$, @1, @3, $5)); }
    | FLOOR "(" expr ")"                  { $$ = make_call(p, @$, @1, "floor", LIST($3)); }
    | FLOOR "(" expr TO word ")"          { ENSURE($$ = make_floor(p, @$, @1, @5, $3)); }
    ;

cast
    : CAST "(" expr AS type ")" {
        if (is_complex_type($5))
            REQUIRE(CAST_TO_COMPLEX, @5);
        $$ = NODE(AstCast, .value = $3, .type = $5);
    }
    | CAST "(" expr AS type FORMAT string ")" {
        REQUIRE(CAST_FORMAT, @6);
        $$ = NODE(AstCast, .value = $3, .type = $5, .format = $7);
    }
    ;

whens
    : when       { $$ = LIST($1); }
    | whens when { $$ = APPEND($1, $2); }
    ;

when: WHEN expr THEN expr { $$ = NODE(AstWhen, .condition = $2, .result = $4); };

opt_else
    : %empty    { $$ = NULL; }
    | ELSE expr { $$ = $2; }
    ;

call
    : word call_tail                   { $$ = name_call(p, @$, @1, $2); }
    | reserved_function_name call_tail { $$ = name_call(p, @$, @1, $2); }
    | word "(" opt_expr FROM expr ")"  { ENSURE($$ = make_trim(p, @$, @1, "trim", $3, $5)); }
    | word "(" BOTH opt_expr FROM expr ")"     { ENSURE($$ = make_trim(p, @$, @1, "trim", $4, $6)); }
    | word "(" LEADING opt_expr FROM expr ")"  { ENSURE($$ = make_trim(p, @$, @1, "ltrim", $4, $6)); }
    | word "(" TRAILING opt_expr FROM expr ")" { ENSURE($$ = make_trim(p, @$, @1, "rtrim", $4, $6)); }
    ;

/* Where only a call may stand. */
any_call
    : call
    | word "." name call_tail { ENSURE($$ = qualify_call(p, @$, make_identifier(p, @1), $3, $4)); }
    ;

reserved_function_name
    : IF | ARRAY | MAP | BIGINT | BINARY | BOOLEAN | CURRENT_DATE | CURRENT_TIMESTAMP | DATE | DOUBLE
    | FLOAT | REAL | GROUPING | INT | SMALLINT | TIMESTAMP
    ;

call_tail
    : "(" arguments ")"                            { $$ = $2; }
    | "(" arguments ")" OVER window                { $$ = $2; $$->over = $5; }
    | "(" arguments ")" NULLS_AFTER OVER window    { ENSURE($$ = treat_nulls(p, $2, $4, $6)); }
    | "(" arguments NULLS_INSIDE ")" OVER window   { ENSURE($$ = treat_nulls(p, $2, $3, $6)); }
    | "(" arguments ")" WITHIN GROUP "(" ORDER BY order_items ")" { $$ = $2; $$->within_group = $9; }
    ;

arguments
    : %empty                 { $$ = NODE(AstCall, ); }
    | argument_list          { ENSURE($$ = make_arguments(p, @$, $1)); }
    | ALL argument_list      { $$ = NODE(AstCall, .args = $2); }
    | DISTINCT argument_list { $$ = NODE(AstCall, .args = $2, .distinct = true); }
    | DISTINCT               { $$ = NODE(AstCall, .distinct = true); }
    ;

argument_list
    : argument                   { $$ = LIST($1); }
    | argument_list "," argument { $$ = APPEND($1, $3); }
    ;

argument: expr | star;

star
    : "*"             { $$ = NODE(AstStar, ); }
    | primary "." "*" { ENSURE($$ = make_star(p, @$, $1)); }
    ;

order_items
    : order_item                 { $$ = LIST($1); }
    | order_items "," order_item { $$ = APPEND($1, $3); }
    ;

order_item
    : expr direction null_order {
        $$ = NODE(AstOrderItem, .value = $1, .direction = $2, .nulls = $3);
    }
    ;

direction
    : %empty { $$ = DIRECTION_NONE; }
    | ASC    { $$ = DIRECTION_ASC; }
    | DESC   { $$ = DIRECTION_DESC; }
    ;

null_order
    : %empty      { $$ = NULLS_UNSTATED; }
    | NULLS FIRST { $$ = NULLS_FIRST; }
    | NULLS LAST  { $$ = NULLS_LAST; }
    ;

/* After SORT BY and its like, a parenthesis that comes first holds the whole list. */
sort_items
    : order_items
    | LPAREN_LIST order_items ")" { $$ = $2; }
    ;

expr_group
    : exprs
    | LPAREN_LIST exprs ")" { $$ = $2; }
    ;

window
    : name { $$ = NODE(AstWindow, .parent = $1); }
    | "(" opt_name opt_partitioning opt_frame ")" {
        $$ = $3;
        $$->span = @$;
        $$->parent = $2;
        $$->frame = $4;
    }
    ;

opt_name
    : %empty { $$ = NULL; }
    | name
    ;

opt_partitioning
    : %empty { $$ = NODE(AstWindow, ); }
    | partitioning
    ;

partitioning
    : PARTITION BY expr_group  { $$ = NODE(AstWindow, .partition_by = $3); }
    | DISTRIBUTE BY expr_group { $$ = NODE(AstWindow, .partition_by = $3); }
    | ORDER BY order_items     { $$ = NODE(AstWindow, .order_by = $3); }
    | SORT BY sort_items       { $$ = NODE(AstWindow, .order_by = $3); }
    | CLUSTER BY expr_group    { $$ = NODE(AstWindow, .partition_by = $3, .order_by = as_order(p, $3)); }
    | PARTITION BY expr_group ORDER BY order_items {
        $$ = NODE(AstWindow, .partition_by = $3, .order_by = $6);
    }
    | DISTRIBUTE BY expr_group SORT BY sort_items {
        $$ = NODE(AstWindow, .partition_by = $3, .order_by = $6);
    }
    ;

opt_frame
    : %empty { $$ = NULL; }
    | frame
    ;

frame
    : rows_or_range frame_start { $$ = NODE(AstFrame, .range = $1, .start = $2); }
    | rows_or_range BETWEEN bound AND bound {
        $$ = NODE(AstFrame, .range = $1, .start = $3, .end = $5);
    }
    ;

rows_or_range
    : ROWS  { $$ = false; }
    | RANGE { $$ = true; }
    ;

frame_start
    : CURRENT ROW         { $$ = NODE(AstBound, .direction = AST_BOUND_CURRENT_ROW); }
    | UNBOUNDED PRECEDING { $$ = NODE(AstBound, .direction = AST_BOUND_PRECEDING); }
    | count PRECEDING     { $$ = NODE(AstBound, .direction = AST_BOUND_PRECEDING, .amount = $1); }
    ;

bound
    : CURRENT ROW               { $$ = NODE(AstBound, .direction = AST_BOUND_CURRENT_ROW); }
    | UNBOUNDED bound_direction { $$ = NODE(AstBound, .direction = $2); }
    | count bound_direction     { $$ = NODE(AstBound, .direction = $2, .amount = $1); }
    ;

bound_direction
    : PRECEDING { $$ = AST_BOUND_PRECEDING; }
    | FOLLOWING { $$ = AST_BOUND_FOLLOWING; }
    ;
