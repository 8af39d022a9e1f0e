/* DROP, and the other statements about a whole table or database. */
%union {
    AstAnalyze *analyze;
}
%type <analyze> analysis
%type <node> drop_statement table_statement plain_name
%type <choice> plain_object msck_mode
%type <flag> opt_purge opt_cascade opt_force opt_repair

%%

drop_statement
    : DROP TABLE if_exists table_name opt_purge opt_for_replication {
        $$ = NODE(AstDrop, .object = OBJECT_TABLE, .if_exists = $3, .name = $4, .purge = $5,
                  .replication = $6);
    }
    | DROP VIEW if_exists qualified_name {
        $$ = NODE(AstDrop, .object = OBJECT_VIEW, .if_exists = $3, .name = $4);
    }
    | DROP MATERIALIZED VIEW if_exists qualified_name {
        $$ = NODE(AstDrop, .object = OBJECT_MATERIALIZED_VIEW, .if_exists = $4, .name = $5);
    }
    | DROP database if_exists plain_name opt_cascade {
        $$ = NODE(AstDrop, .object = OBJECT_DATABASE, .if_exists = $3, .name = $4, .cascade = $5);
    }
    | DROP opt_temporary FUNCTION if_exists qualified_name {
        $$ = NODE(AstDrop, .object = OBJECT_FUNCTION, .temporary = $2, .if_exists = $4, .name = $5);
    }
    | DROP TEMPORARY MACRO if_exists plain_name {
        $$ = NODE(AstDrop, .object = OBJECT_MACRO, .temporary = true, .if_exists = $4, .name = $5);
    }
    | DROP INDEX if_exists plain_name ON table_name {
        REQUIRE(INDEX, @2);
        $$ = NODE(AstDrop, .object = OBJECT_INDEX, .if_exists = $3, .name = $4, .table = $6);
    }
    | DROP plain_object if_exists plain_name { $$ = NODE(AstDrop, .object = $2, .if_exists = $3, .name = $4); }
    | DROP ROLE plain_name            { $$ = NODE(AstDrop, .object = OBJECT_ROLE, .name = $3); }
    | DROP SCHEDULED QUERY plain_name { $$ = NODE(AstDrop, .object = OBJECT_SCHEDULED_QUERY, .name = $4); }
    ;

plain_object
    : CATALOG       { $$ = OBJECT_CATALOG; }
    | CONNECTOR     { $$ = OBJECT_CONNECTOR; }
    | RESOURCE PLAN { $$ = OBJECT_RESOURCE_PLAN; }
    ;

/* The name of something that lies in no database. */
plain_name: name { $$ = NODE(AstQualifiedName, .name = $1); };

opt_purge
    : %empty { $$ = false; }
    | PURGE  { $$ = true; }
    ;

opt_cascade
    : %empty   { $$ = false; }
    | RESTRICT { $$ = false; }
    | CASCADE  { $$ = true; }
    ;

table_statement
    : USE name { $$ = NODE(AstUse, .database = $2); }
    | truncate table_name opt_partition opt_force {
        $$ = NODE(AstTruncate, .table = $2, .partition = $3, .force = $4);
    }
    | truncate table_name opt_partition COLUMNS name_list opt_force {
        $$ = NODE(AstTruncate, .table = $2, .partition = $3, .columns = $5, .force = $6);
    }
    | ANALYZE TABLE table_name opt_partition analysis {
        $5->span = @$;
        $5->table = $3;
        $5->partition = $4;
        $$ = $5;
    }
    | MSCK opt_repair                  { REQUIRE(BARE_MSCK, @$); $$ = NODE(AstMsck, .repair = $2); }
    | MSCK opt_repair TABLE table_name { $$ = NODE(AstMsck, .repair = $2, .table = $4); }
    | MSCK opt_repair TABLE table_name partition {
        REQUIRE(MSCK_PARTITION, @5);
        $$ = NODE(AstMsck, .repair = $2, .table = $4, .filter = $5);
    }
    | MSCK opt_repair TABLE table_name msck_mode PARTITIONS {
        REQUIRE(MSCK_MODE, @5);
        $$ = NODE(AstMsck, .repair = $2, .table = $4, .mode = $5);
    }
    | MSCK opt_repair TABLE table_name msck_mode PARTITIONS partition_filter {
        REQUIRE(MSCK_FILTER, @7);
        $$ = NODE(AstMsck, .repair = $2, .table = $4, .mode = $5, .filter = $7);
    }
    | RELOAD           { $$ = NODE(AstReloadFunctions, ); }
    | RELOAD FUNCTION  { $$ = NODE(AstReloadFunctions, ); }
    | RELOAD FUNCTIONS { REQUIRE(RELOAD_FUNCTIONS, @2); $$ = NODE(AstReloadFunctions, ); }
    ;

truncate
    : TRUNCATE TABLE
    | TRUNCATE { REQUIRE(BARE_TRUNCATE, @1); }
    ;

opt_force
    : %empty { $$ = false; }
    | FORCE  { $$ = true; }
    ;

analysis
    : COMPUTE STATISTICS                   { $$ = NODE(AstAnalyze, ); }
    | COMPUTE STATISTICS NOSCAN            { $$ = NODE(AstAnalyze, .noscan = true); }
    | COMPUTE STATISTICS PARTIALSCAN       { $$ = NODE(AstAnalyze, .noscan = true); }
    | COMPUTE STATISTICS FOR COLUMNS       { $$ = NODE(AstAnalyze, .for_columns = true); }
    | COMPUTE STATISTICS FOR COLUMNS names { $$ = NODE(AstAnalyze, .for_columns = true, .columns = $5); }
    | CACHE METADATA                       { $$ = NODE(AstAnalyze, .cache_metadata = true); }
    ;

opt_repair
    : %empty { $$ = false; }
    | REPAIR { $$ = true; }
    ;

msck_mode
    : ADD  { $$ = MSCK_ADD; }
    | DROP { $$ = MSCK_DROP; }
    | SYNC { $$ = MSCK_SYNC; }
    ;
