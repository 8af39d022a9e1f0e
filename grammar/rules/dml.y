/* Statements that move rows, partition specifications, and EXPLAIN. */
%union {
    AstDestination *destination;
    AstPartition *partition;
}
%type <destination> destination into_table
%type <partition> partition opt_partition partition_filter
%type <node> insert data_statement partition_value partition_condition spec_constant assignment
%type <node> merge_clause opt_and opt_for_replication explain explain_option partition_function
%type <node> cbo vectorization vectorization_only vectorization_detail cbo_detail
%type <list> partition_values partition_conditions assignments merge_clauses explain_options constants
%type <choice> partition_operator
%type <flag> opt_local opt_overwrite opt_external
%type <pair> opt_load_format

%%

insert: destination query { $$ = NODE(AstInsert, .destination = $1, .query = $2); };

destination
    : into_table
    | into_table LPAREN_LIST names ")" { $$ = $1; $$->span = @$; $$->columns = $3; }
    | INSERT OVERWRITE TABLE table_name opt_partition if_not_exists {
        $$ = NODE(AstDestination, .overwrite = true, .table = $4, .partition = $5, .if_not_exists = $6);
    }
    | INSERT OVERWRITE opt_local DIRECTORY text opt_row_format opt_file_format if_not_exists {
        $$ = NODE(AstDestination, .overwrite = true, .local = $3, .directory = $5, .row_format = $6,
                  .file_format = $7, .if_not_exists = $8);
    }
    ;

into_table
    : INSERT INTO opt_table table_name opt_partition {
        $$ = NODE(AstDestination, .table = $4, .partition = $5);
    }
    ;

opt_table: %empty | TABLE;

opt_local
    : %empty { $$ = false; }
    | LOCAL  { $$ = true; }
    ;

opt_overwrite
    : %empty    { $$ = false; }
    | OVERWRITE { $$ = true; }
    ;

opt_external
    : %empty   { $$ = false; }
    | EXTERNAL { $$ = true; }
    ;

opt_partition
    : %empty { $$ = NULL; }
    | partition
    ;

partition: PARTITION "(" partition_values ")" { $$ = NODE(AstPartition, .values = $3); };

partition_values
    : partition_value                      { $$ = LIST($1); }
    | partition_values "," partition_value { $$ = APPEND($1, $3); }
    ;

partition_value
    : name                   { $$ = NODE(AstPartitionValue, .column = $1, .op = OP_EQ); }
    | name "=" spec_constant { $$ = NODE(AstPartitionValue, .column = $1, .op = OP_EQ, .value = $3); }
    | partition_function "=" spec_constant {
        $$ = NODE(AstPartitionValue, .transform = $1, .op = OP_EQ, .value = $3);
    }
    ;

partition_filter: "(" partition_conditions ")" { $$ = NODE(AstPartition, .values = $2); };

partition_conditions
    : partition_condition                          { $$ = LIST($1); }
    | partition_conditions "," partition_condition { $$ = APPEND($1, $3); }
    ;

partition_condition
    : name partition_operator spec_constant {
        $$ = NODE(AstPartitionValue, .column = $1, .op = $2, .value = $3);
    }
    | partition_function partition_operator spec_constant {
        $$ = NODE(AstPartitionValue, .transform = $1, .op = $2, .value = $3);
    }
    ;

partition_operator
    : order_operator
    | "="  { $$ = OP_EQ; }
    | "<>" { $$ = OP_NE; }
    | LIKE { REQUIRE(PARTITION_LIKE, @1); $$ = OP_LIKE; }
    ;

partition_function
    : word "(" name ")"               { ENSURE($$ = make_partition_transform(p, @$, @1, NULL, $3)); }
    | word "(" number "," name ")"     { ENSURE($$ = make_partition_transform(p, @$, @1, $3, $5)); }
    | TRUNCATE "(" number "," name ")" { ENSURE($$ = make_partition_transform(p, @$, @1, $3, $5)); }
    ;

spec_constant
    : constant
    | PLACEHOLDER { $$ = make_placeholder(p, @1); }
    ;

constants
    : spec_constant               { $$ = LIST($1); }
    | constants "," spec_constant { $$ = APPEND($1, $3); }
    ;

data_statement
    : UPDATE table_name SET assignments opt_where {
        $$ = NODE(AstUpdate, .table = $2, .assignments = $4, .where = $5);
    }
    | DELETE FROM table_name opt_where { $$ = NODE(AstDelete, .table = $3, .where = $4); }
    | MERGE opt_hints INTO table_name opt_alias USING source ON expr merge_clauses {
        $$ = NODE(AstMerge, .hints = $2, .table = $4, .alias = $5, .source = $7, .on = $9, .clauses = $10);
    }
    | LOAD DATA opt_local INPATH text opt_overwrite INTO TABLE table_name opt_partition opt_load_format {
        $$ = NODE(AstLoad, .local = $3, .path = $5, .overwrite = $6, .table = $9, .partition = $10,
                  .input_format = $11.first, .serde = $11.second);
    }
    | EXPORT TABLE table_name opt_partition TO text opt_for_replication {
        $$ = NODE(AstExport, .table = $3, .partition = $4, .path = $6, .replication = $7);
    }
    | IMPORT FROM text opt_location { $$ = NODE(AstImport, .path = $3, .location = $4); }
    | IMPORT opt_external TABLE table_name opt_partition FROM text opt_location {
        $$ = NODE(AstImport, .external = $2, .table = $4, .partition = $5, .path = $7, .location = $8);
    }
    | PREPARE name FROM query_or_insert { $$ = NODE(AstPrepare, .name = $2, .statement = $4); }
    | EXECUTE name USING constants      { $$ = NODE(AstExecute, .name = $2, .args = $4); }
    ;

assignments
    : assignment                 { $$ = LIST($1); }
    | assignments "," assignment { $$ = APPEND($1, $3); }
    ;

assignment: name "=" expr { ENSURE($$ = make_assignment(p, @$, $1, @3, $3)); };

merge_clauses
    : %empty                     { $$ = NO_ITEMS; }
    | merge_clauses merge_clause { ENSURE(parser_allow_merge_clause(p, $1, @2)); $$ = APPEND($1, $2); }
    ;

merge_clause
    : WHEN MATCHED opt_and THEN UPDATE SET assignments {
        $$ = NODE(AstMergeClause, .action = MERGE_UPDATE, .condition = $3, .assignments = $7);
    }
    | WHEN MATCHED opt_and THEN DELETE {
        $$ = NODE(AstMergeClause, .action = MERGE_DELETE, .condition = $3);
    }
    | WHEN NOT MATCHED opt_and THEN INSERT opt_name_list VALUES "(" exprs ")" {
        if ($7.count)
            REQUIRE(MERGE_COLUMNS, @7);
        $$ = NODE(AstMergeClause, .action = MERGE_INSERT, .condition = $4, .columns = $7,
                  .row = make_tuple(p, span_join(@9, @11), $10));
    }
    ;

opt_and
    : %empty   { $$ = NULL; }
    | AND expr { $$ = $2; }
    ;

opt_load_format
    : %empty { $$.first = $$.second = NULL; }
    | INPUTFORMAT string SERDE string { REQUIRE(LOAD_FORMAT, @$); $$.first = $2; $$.second = $4; }
    ;

opt_for_replication
    : %empty                                  { $$ = NULL; }
    | FOR REPLICATION "(" string ")"          { $$ = NODE(AstForReplication, .id = $4); }
    | FOR METADATA REPLICATION "(" string ")" { $$ = NODE(AstForReplication, .metadata = true, .id = $5); }
    ;

explain
    : EXPLAIN explain_options plain_statement { $$ = NODE(AstExplain, .options = $2, .statement = $3); }
    | EXPLAIN REWRITE query_or_insert {
        AstExplainOption *option = AST_NEW(p->cx, AstExplainOption, @2, .option = EXPLAIN_OPTION_REWRITE);
        $$ = NODE(AstExplain, .options = LIST(option), .statement = $3);
    }
    ;

explain_options
    : %empty                         { $$ = NO_ITEMS; }
    | explain_options explain_option { $$ = APPEND($1, $2); }
    | explain_options cbo cbo_detail { $$ = append_present(p, APPEND($1, $2), $3); }
    | explain_options vectorization vectorization_only vectorization_detail {
        $$ = append_present(p, append_present(p, APPEND($1, $2), $3), $4);
    }
    ;

explain_option
    : EXTENDED       { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_EXTENDED); }
    | FORMATTED      { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_FORMATTED); }
    | DEPENDENCY     { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_DEPENDENCY); }
    | LOGICAL        { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_LOGICAL); }
    | AUTHORIZATION  { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_AUTHORIZATION); }
    | ANALYZE        { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_ANALYZE); }
    | REOPTIMIZATION { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_REOPTIMIZATION); }
    | AST            { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_AST); }
    | DEBUG          { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_DEBUG); }
    | DDL            { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_DDL); }
    | LOCKS { REQUIRE(EXPLAIN_LOCKS, @1); $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_LOCKS); }
    ;

cbo: CBO { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_CBO); };

cbo_detail
    : %empty   { $$ = NULL; }
    | COST     { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_COST); }
    | JOINCOST { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_JOINCOST); }
    ;

vectorization: VECTORIZATION { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_VECTORIZATION); };

vectorization_only
    : %empty { $$ = NULL; }
    | ONLY   { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_ONLY); }
    ;

vectorization_detail
    : %empty     { $$ = NULL; }
    | SUMMARY    { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_SUMMARY); }
    | OPERATOR   { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_OPERATOR); }
    | EXPRESSION { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_EXPRESSION); }
    | DETAIL     { $$ = NODE(AstExplainOption, .option = EXPLAIN_OPTION_DETAIL); }
    ;
