/* CREATE. */
%union {
    AstCreateTable *create_table;
    AstCreateView *create_view;
    AstConstraint *constraint;
    AstFileFormat *file_format;
}
%code {
#define CLAUSE(clause, place) ENSURE(parser_allow_table_clause(p, TABLE_CLAUSE_##clause, place))
}
%type <create_table> create_table table_kind table_head table_clauses table_elements
%type <create_view> view_partitioning view_layout
%type <constraint> table_constraint column_constraint bare_table_constraint bare_column_constraint
%type <constraint> named_constraint check constraint_options opt_column_constraint
%type <node> create_statement column plain_column default_value resource view_column
%type <node> opt_managed_location opt_connector_type opt_url opt_index_table
%type <list> columns plain_columns view_columns opt_view_columns resources opt_resources
%type <list> opt_database_properties opt_connector_properties opt_index_properties
%type <list> opt_macro_parameters
%type <choice> enabling relying validating resource_kind
%type <flag> opt_temporary opt_deferred opt_or_replace disable_rewrite

%%

create_statement
    : create_table { $$ = $1; }
    | CREATE opt_or_replace VIEW if_not_exists table_name opt_view_columns opt_comment
      view_partitioning opt_table_properties AS query_with_ctes {
        $$ = finish_view($8, NODE(AstCreateView, .or_replace = $2, .if_not_exists = $4, .name = $5,
                                  .columns = $6, .comment = $7, .query = $11,
                                  .storage = AST_NEW(p->cx, AstStorage, @9, .properties = $9)));
    }
    | CREATE MATERIALIZED VIEW if_not_exists table_name disable_rewrite opt_comment view_layout storage
      AS query_with_ctes {
        if (@8.start != @8.end)
            REQUIRE(VIEW_LAYOUT, @8);
        $$ = finish_view($8, NODE(AstCreateView, .materialized = true, .if_not_exists = $4, .name = $5,
                                  .disable_rewrite = $6, .comment = $7, .storage = $9, .query = $11));
    }
    | CREATE database if_not_exists name opt_comment opt_location opt_managed_location
      opt_database_properties {
        $$ = NODE(AstCreateDatabase, .if_not_exists = $3, .name = $4, .comment = $5, .location = $6,
                  .managed_location = $7, .properties = $8);
    }
    | CREATE REMOTE database if_not_exists name opt_comment USING name opt_database_properties {
        $$ = NODE(AstCreateDatabase, .if_not_exists = $4, .name = $5, .comment = $6, .connector = $8,
                  .properties = $9);
    }
    | CREATE CATALOG if_not_exists name LOCATION text opt_comment {
        $$ = NODE(AstCreateCatalog, .if_not_exists = $3, .name = $4, .location = $6, .comment = $7);
    }
    | CREATE CONNECTOR if_not_exists name opt_connector_type opt_url opt_comment
      opt_connector_properties {
        $$ = NODE(AstCreateConnector, .if_not_exists = $3, .name = $4, .type = $5, .url = $6,
                  .comment = $7, .properties = $8);
    }
    | CREATE opt_temporary FUNCTION qualified_name AS text opt_resources {
        $$ = NODE(AstCreateFunction, .temporary = $2, .name = $4, .class_name = $6, .resources = $7);
    }
    | CREATE TEMPORARY MACRO name "(" opt_macro_parameters ")" expr {
        $$ = NODE(AstCreateMacro, .name = $4, .parameters = $6, .body = $8);
    }
    | CREATE INDEX name ON TABLE table_name name_list AS string opt_deferred opt_index_properties
      opt_index_table storage opt_comment {
        REQUIRE(INDEX, @2);
        $$ = NODE(AstCreateIndex, .name = $3, .table = $6, .columns = $7, .handler = $9,
                  .deferred_rebuild = $10, .properties = $11, .index_table = $12, .storage = $13,
                  .comment = $14);
    }
    ;

database: DATABASE | SCHEMA;

opt_temporary
    : %empty    { $$ = false; }
    | TEMPORARY { $$ = true; }
    ;

opt_or_replace
    : %empty     { $$ = false; }
    | OR REPLACE { $$ = true; }
    ;

create_table
    : table_clauses                    { ENSURE($$ = finish_table(p, @$, $1, NULL)); }
    | table_clauses AS query_with_ctes { ENSURE($$ = finish_table(p, @$, $1, $3)); }
    ;

table_kind
    : opt_temporary opt_external { $$ = NODE(AstCreateTable, .temporary = $1, .external = $2); }
    | opt_temporary TRANSACTIONAL opt_external {
        $$ = NODE(AstCreateTable, .temporary = $1, .transactional = true, .external = $3);
    }
    | MANAGED { $$ = NODE(AstCreateTable, .managed = true); }
    ;

table_head
    : CREATE table_kind TABLE if_not_exists table_name {
        $$ = $2;
        $$->if_not_exists = $4;
        $$->name = $5;
        $$->storage = p->storage = NODE(AstStorage, );
    }
    ;

/* As with a query's, the order of the clauses is checked apart from reading them. */
table_clauses
    : table_head
    | table_elements ")"                       { $$ = $1; }
    | table_head LIKE table_name               { $$ = $1; $$->like = $3; }
    | table_head LIKE FILE_SCHEMA name string  {
        REQUIRE(LIKE_FILE, @3);
        $$ = $1;
        $$->like_format = $4;
        $$->like_file = $5;
    }
    | table_clauses COMMENT text { CLAUSE(COMMENT, @2); $$ = $1; $$->comment = $3; }
    | table_clauses PARTITIONED BY "(" columns ")" {
        CLAUSE(PARTITIONED, @2);
        $$ = $1;
        $$->partition_columns = $5;
    }
    | table_clauses PARTITIONED BY "(" untyped_columns ")" {
        CLAUSE(PARTITIONED, @2);
        REQUIRE(PARTITIONED_BY_NAME, @5);
        $$ = $1;
        $$->partition_columns = $5;
    }
    | table_clauses PARTITIONED BY partition_spec {
        CLAUSE(PARTITIONED, @2);
        $$ = $1;
        $$->partition_spec = $4;
    }
    | table_clauses buckets { CLAUSE(CLUSTERED, @2); $$ = $1; $$->buckets = $2; }
    | table_clauses WRITE LOCALLY ORDERED BY sort_columns {
        CLAUSE(WRITE_ORDER, @2);
        $$ = $1;
        $$->write_order = $6;
    }
    | table_clauses skew          { CLAUSE(SKEWED, @2); $$ = $1; $$->skew = $2; }
    | table_clauses row_format    { CLAUSE(ROW_FORMAT, @2); $$ = $1; p->storage->row_format = $2; }
    | table_clauses file_format   { CLAUSE(STORED, @2); $$ = $1; p->storage->file_format = $2; }
    | table_clauses LOCATION text { CLAUSE(LOCATION, @2); $$ = $1; p->storage->location = $3; }
    | table_clauses TBLPROPERTIES properties {
        CLAUSE(PROPERTIES, @2);
        $$ = $1;
        p->storage->properties = $3;
    }
    ;

table_elements
    : table_head "(" column               { $$ = $1; $$->columns = LIST($3); }
    | table_head "(" table_constraint     { $$ = $1; $$->constraints = LIST($3); }
    | table_elements "," column           { $$ = $1; $$->columns = APPEND($$->columns, $3); }
    | table_elements "," table_constraint { $$ = $1; $$->constraints = APPEND($$->constraints, $3); }
    ;

columns
    : column             { $$ = LIST($1); }
    | columns "," column { $$ = APPEND($1, $3); }
    ;

column
    : name type opt_column_constraint opt_comment {
        $$ = NODE(AstColumn, .name = $1, .type = $2, .constraint = $3, .comment = $4);
    }
    ;

plain_columns
    : plain_column                   { $$ = LIST($1); }
    | plain_columns "," plain_column { $$ = APPEND($1, $3); }
    ;

plain_column: name type opt_comment { $$ = NODE(AstColumn, .name = $1, .type = $2, .comment = $3); };

opt_column_constraint
    : %empty            { $$ = NULL; }
    | column_constraint { REQUIRE(COLUMN_CONSTRAINT, @1); $$ = $1; }
    ;

column_constraint
    : bare_column_constraint constraint_options { $$ = finish_constraint(@$, NULL, $1, $2); }
    | CONSTRAINT name bare_column_constraint constraint_options { $$ = finish_constraint(@$, $2, $3, $4); }
    ;

bare_column_constraint
    : NOT NULL              { $$ = NODE(AstConstraint, .type = AST_CONSTRAINT_NOT_NULL); }
    | PRIMARY KEY           { $$ = NODE(AstConstraint, .type = AST_CONSTRAINT_PRIMARY_KEY); }
    | UNIQUE                { $$ = NODE(AstConstraint, .type = AST_CONSTRAINT_UNIQUE); }
    | DEFAULT default_value { $$ = NODE(AstConstraint, .type = AST_CONSTRAINT_DEFAULT, .value = $2); }
    | check                 { $$ = $1; }
    | REFERENCES table_name "(" name ")" {
        $$ = NODE(AstConstraint, .type = AST_CONSTRAINT_FOREIGN_KEY, .parent = $2,
                  .parent_columns = LIST($4));
    }
    ;

default_value
    : spec_constant
    | cast
    | any_call { $$ = $1; }
    ;

check: CHECK "(" expr ")" { $$ = NODE(AstConstraint, .type = AST_CONSTRAINT_CHECK, .value = $3); };

table_constraint
    : bare_table_constraint constraint_options { $$ = finish_constraint(@$, NULL, $1, $2); }
    | named_constraint
    ;

named_constraint
    : CONSTRAINT name bare_table_constraint constraint_options { $$ = finish_constraint(@$, $2, $3, $4); }
    ;

bare_table_constraint
    : PRIMARY KEY name_list { $$ = NODE(AstConstraint, .type = AST_CONSTRAINT_PRIMARY_KEY, .columns = $3); }
    | UNIQUE name_list      { $$ = NODE(AstConstraint, .type = AST_CONSTRAINT_UNIQUE, .columns = $2); }
    | check
    | FOREIGN KEY name_list REFERENCES table_name name_list {
        $$ = NODE(AstConstraint, .type = AST_CONSTRAINT_FOREIGN_KEY, .columns = $3, .parent = $5,
                  .parent_columns = $6);
    }
    ;

constraint_options
    : %empty { $$ = NULL; }
    | enabling validating relying {
        $$ = NODE(AstConstraint, .enabling = $1, .validating = $2, .relying = $3);
    }
    | ENFORCED relying     { $$ = NODE(AstConstraint, .enabling = ENABLING_ENFORCED, .relying = $2); }
    | NOT_ENFORCED relying { $$ = NODE(AstConstraint, .enabling = ENABLING_NOT_ENFORCED, .relying = $2); }
    ;

enabling
    : ENABLE  { $$ = ENABLING_ENABLE; }
    | DISABLE { $$ = ENABLING_DISABLE; }
    ;

validating
    : %empty     { $$ = VALIDATING_UNSTATED; }
    | VALIDATE   { $$ = VALIDATING_VALIDATE; }
    | NOVALIDATE { $$ = VALIDATING_NOVALIDATE; }
    ;

relying
    : %empty { $$ = RELYING_UNSTATED; }
    | RELY   { $$ = RELYING_RELY; }
    | NORELY { $$ = RELYING_NORELY; }
    ;

opt_view_columns
    : %empty               { $$ = NO_ITEMS; }
    | "(" view_columns ")" { $$ = $2; }
    ;

view_columns
    : view_column                  { $$ = LIST($1); }
    | view_columns "," view_column { $$ = APPEND($1, $3); }
    ;

view_column: name opt_comment { $$ = NODE(AstColumn, .name = $1, .comment = $2); };

view_partitioning
    : %empty                        { $$ = NODE(AstCreateView, ); }
    | PARTITIONED ON name_list      { $$ = NODE(AstCreateView, .partitioned_on = $3); }
    | PARTITIONED ON partition_spec { $$ = NODE(AstCreateView, .partition_spec = $3); }
    ;

view_layout
    : view_partitioning
    | view_partitioning CLUSTERED ON name_list { $$ = $1; $$->clustered_on = $4; }
    | view_partitioning DISTRIBUTED ON name_list SORTED ON name_list {
        $$ = $1;
        $$->distributed_on = $4;
        $$->sorted_on = $7;
    }
    ;

disable_rewrite
    : %empty          { $$ = false; }
    | DISABLE REWRITE { REQUIRE(DISABLE_REWRITE, @$); $$ = true; }
    | ENABLE REWRITE  { REQUIRE(ENABLE_REWRITE, @$); $$ = false; }
    ;

opt_managed_location
    : %empty               { $$ = NULL; }
    | MANAGEDLOCATION text { $$ = $2; }
    ;

opt_database_properties
    : %empty                                   { $$ = NO_ITEMS; }
    | WITH DBPROPERTIES "(" property_items ")" { $$ = $4; }
    ;

opt_connector_type
    : %empty      { $$ = NULL; }
    | TYPE string { $$ = $2; }
    ;

opt_url
    : %empty   { $$ = NULL; }
    | URL text { $$ = $2; }
    ;

opt_connector_properties
    : %empty                                   { $$ = NO_ITEMS; }
    | WITH DCPROPERTIES "(" property_items ")" { $$ = $4; }
    ;

opt_resources
    : %empty          { $$ = NO_ITEMS; }
    | USING resources { $$ = $2; }
    ;

resources
    : resource               { $$ = LIST($1); }
    | resources "," resource { $$ = APPEND($1, $3); }
    ;

resource: resource_kind text { $$ = NODE(AstResource, .type = $1, .path = $2); };

resource_kind
    : JAR     { $$ = RESOURCE_JAR; }
    | FILE    { $$ = RESOURCE_FILE; }
    | ARCHIVE { $$ = RESOURCE_ARCHIVE; }
    ;

opt_macro_parameters
    : %empty { $$ = NO_ITEMS; }
    | plain_columns
    ;

opt_deferred
    : %empty                { $$ = false; }
    | WITH DEFERRED REBUILD { $$ = true; }
    ;

opt_index_properties
    : %empty                               { $$ = NO_ITEMS; }
    | IDXPROPERTIES "(" property_items ")" { $$ = $3; }
    ;

opt_index_table
    : %empty              { $$ = NULL; }
    | IN TABLE table_name { $$ = $3; }
    ;
