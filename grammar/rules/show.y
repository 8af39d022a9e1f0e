/* SHOW and DESCRIBE. */
%union {
    AstShow *show;
}
%type <show> shown show_target
%type <node> show_statement describe_statement opt_in_database opt_pattern pattern function_pattern
%type <node> opt_status described_function
%type <list> opt_column_path column_path
%type <choice> described_object
%type <flag> opt_extended opt_sorted opt_formatted

%%

show_statement: SHOW shown { $2->span = @$; $$ = $2; };

shown
    : CATALOGS               { $$ = NODE(AstShow, .what = SHOW_CATALOGS); }
    | CATALOGS LIKE pattern  { $$ = NODE(AstShow, .what = SHOW_CATALOGS, .pattern = $3); }
    | databases              { $$ = NODE(AstShow, .what = SHOW_DATABASES); }
    | databases LIKE pattern { $$ = NODE(AstShow, .what = SHOW_DATABASES, .pattern = $3); }
    | opt_extended TABLES opt_in_database opt_pattern {
        if ($1)
            REQUIRE(SHOW_FILTER, @1);
        $$ = NODE(AstShow, .what = SHOW_TABLES, .extended = $1, .database = $3, .pattern = $4);
    }
    | opt_extended TABLES opt_in_database WHERE word "=" string {
        REQUIRE(SHOW_FILTER, @4);
        $$ = NODE(AstShow, .what = SHOW_TABLES, .extended = $1, .database = $3,
                  .where = make_binary(p, span_join(@5, @7), OP_EQ, @6, make_identifier(p, @5), $7));
    }
    | VIEWS opt_in_database opt_pattern {
        $$ = NODE(AstShow, .what = SHOW_VIEWS, .database = $2, .pattern = $3);
    }
    | MATERIALIZED VIEWS opt_in_database opt_pattern {
        REQUIRE(SHOW_MATERIALIZED_VIEWS, @1);
        $$ = NODE(AstShow, .what = SHOW_MATERIALIZED_VIEWS, .database = $3, .pattern = $4);
    }
    | opt_sorted COLUMNS from_or_in table_name opt_in_database opt_pattern {
        $$ = NODE(AstShow, .what = SHOW_COLUMNS, .sorted = $1, .name = $4, .database = $5, .pattern = $6);
    }
    | FUNCTIONS                       { $$ = NODE(AstShow, .what = SHOW_FUNCTIONS); }
    | FUNCTIONS LIKE function_pattern { $$ = NODE(AstShow, .what = SHOW_FUNCTIONS, .pattern = $3); }
    | FUNCTIONS function_pattern {
        REQUIRE(BARE_FUNCTION_PATTERN, @2);
        $$ = NODE(AstShow, .what = SHOW_FUNCTIONS, .pattern = $2);
    }
    | PARTITIONS table_name opt_partition opt_where opt_order_by opt_limit {
        if ($4 || $5.count || $6.first)
            REQUIRE(SHOW_FILTER, @$);
        $$ = NODE(AstShow, .what = SHOW_PARTITIONS, .name = $2, .partition = $3, .where = $4,
                  .order_by = $5, .limit = $6.first, .offset = $6.second);
    }
    | CREATE database plain_name { $$ = NODE(AstShow, .what = SHOW_CREATE_DATABASE, .name = $3); }
    | CREATE TABLE table_name    { $$ = NODE(AstShow, .what = SHOW_CREATE_TABLE, .name = $3); }
    | TABLE EXTENDED opt_in_database LIKE pattern opt_partition {
        $$ = NODE(AstShow, .what = SHOW_TABLE_EXTENDED, .database = $3, .pattern = $5, .partition = $6);
    }
    | TBLPROPERTIES table_name { $$ = NODE(AstShow, .what = SHOW_TBLPROPERTIES, .name = $2); }
    | TBLPROPERTIES table_name "(" string ")" {
        $$ = NODE(AstShow, .what = SHOW_TBLPROPERTIES, .name = $2, .pattern = $4);
    }
    | LOCKS show_target opt_extended { $$ = $2; $$->what = SHOW_LOCKS; $$->extended = $3; }
    | COMPACTIONS COMPACTIONID "=" count { $$ = NODE(AstShow, .what = SHOW_COMPACTIONS, .compaction_id = $4); }
    | COMPACTIONS show_target opt_pool opt_connector_type opt_status opt_order_by opt_limit {
        if (@$.end != @1.end)
            REQUIRE(SHOW_FILTER, @$);
        $$ = $2;
        $$->what = SHOW_COMPACTIONS;
        $$->pool = $3;
        $$->type = $4;
        $$->status = $5;
        $$->order_by = $6;
        $$->limit = $7.first;
        $$->offset = $7.second;
    }
    | TRANSACTIONS             { $$ = NODE(AstShow, .what = SHOW_TRANSACTIONS); }
    | CONF string              { $$ = NODE(AstShow, .what = SHOW_CONF, .pattern = $2); }
    | RESOURCE PLAN plain_name { $$ = NODE(AstShow, .what = SHOW_RESOURCE_PLAN, .name = $3); }
    | RESOURCE PLANS           { $$ = NODE(AstShow, .what = SHOW_RESOURCE_PLANS); }
    | CONNECTORS               { $$ = NODE(AstShow, .what = SHOW_CONNECTORS); }
    | opt_formatted indexes ON table_name opt_in_database {
        REQUIRE(INDEX, @2);
        $$ = NODE(AstShow, .what = SHOW_INDEXES, .formatted = $1, .name = $4, .database = $5);
    }
    | ROLES                 { $$ = NODE(AstShow, .what = SHOW_ROLES); }
    | CURRENT ROLES         { $$ = NODE(AstShow, .what = SHOW_CURRENT_ROLES); }
    | ROLE GRANT principal  { $$ = NODE(AstShow, .what = SHOW_ROLE_GRANT, .principal = $3); }
    | PRINCIPALS plain_name { $$ = NODE(AstShow, .what = SHOW_PRINCIPALS, .name = $2); }
    ;

databases: DATABASES | SCHEMAS;

indexes: INDEX | INDEXES;

from_or_in: FROM | IN;

show_target
    : %empty        { $$ = NODE(AstShow, ); }
    | DATABASE name { $$ = NODE(AstShow, .database = $2); }
    | qualified_name opt_column_path opt_partition {
        $$ = NODE(AstShow, .name = $1, .column = $2, .partition = $3);
    }
    ;

opt_extended
    : %empty   { $$ = false; }
    | EXTENDED { $$ = true; }
    ;

opt_sorted
    : %empty { $$ = false; }
    | SORTED { REQUIRE(SHOW_FILTER, @1); $$ = true; }
    ;

opt_formatted
    : %empty    { $$ = false; }
    | FORMATTED { $$ = true; }
    ;

opt_in_database
    : %empty          { $$ = NULL; }
    | from_or_in name { $$ = $2; }
    ;

opt_pattern
    : %empty       { $$ = NULL; }
    | pattern
    | LIKE pattern { $$ = $2; }
    ;

pattern
    : string
    | word { $$ = NODE(AstLiteral, .type = LITERAL_STRING, .text = unquote_name(p, @1)); }
    ;

function_pattern
    : pattern
    | word "." word { $$ = make_literal(p, LITERAL_STRING, @$); }
    ;

opt_status
    : %empty               { $$ = NULL; }
    | STATUS_STRING string { $$ = $2; }
    ;

describe_statement
    : describe described_object opt_extended plain_name {
        $$ = NODE(AstDescribe, .object = $2, .extended = $3, .name = $4);
    }
    | describe FUNCTION opt_extended described_function {
        $$ = NODE(AstDescribe, .object = OBJECT_FUNCTION, .extended = $3, .name = $4);
    }
    | describe opt_extended table_name opt_partition opt_column_path {
        $$ = NODE(AstDescribe, .object = OBJECT_TABLE, .extended = $2, .name = $3, .partition = $4,
                  .column = $5);
    }
    | describe DESCRIBED_FORMATTED table_name opt_partition opt_column_path {
        $$ = NODE(AstDescribe, .object = OBJECT_TABLE, .formatted = true, .name = $3, .partition = $4,
                  .column = $5);
    }
    ;

describe: DESCRIBE | DESC;

described_object
    : DATABASE            { $$ = OBJECT_DATABASE; }
    | DESCRIBED_CATALOG   { $$ = OBJECT_CATALOG; }
    | DESCRIBED_CONNECTOR { $$ = OBJECT_CONNECTOR; }
    ;

described_function
    : qualified_name
    | built_in_name { $$ = NODE(AstQualifiedName, .name = make_name(p, @1)); }
    | string {
        Name name = name_make(p->cx->arena, ((AstLiteral *)$1)->text);
        $$ = NODE(AstQualifiedName, .name = NODE(AstName, .name = name));
    }
    ;

built_in_name
    : AND | OR | NOT | LIKE | RLIKE | REGEXP | IN | BETWEEN | IF | CASE | WHEN | FLOOR | DIV
    | SMALLINT | INT | BIGINT | FLOAT | REAL | DOUBLE | BOOLEAN | BINARY | ARRAY | MAP
    | "=" | "<=>" | "<>" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "~"
    ;

opt_column_path
    : %empty { $$ = NO_ITEMS; }
    | column_path
    ;

column_path
    : name                 { $$ = LIST($1); }
    | column_path "." name { $$ = APPEND($1, $3); }
    ;
