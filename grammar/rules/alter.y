/* ALTER. */
%type <node> alter_statement table_action partition_action view_action shared_action
%type <node> materialized_view_action database_action connector_action index_action set_owner
%type <node> set_location new_partition dropped_partition skewed_location opt_compact_buckets
%type <node> opt_pool
%type <list> new_partitions dropped_partitions partitions skewed_locations opt_compact_properties
%type <choice> partition_mark
%type <flag> opt_wait

%%

alter_statement
    : ALTER TABLE table_name table_action {
        $$ = NODE(AstAlter, .object = OBJECT_TABLE, .name = $3, .action = $4);
    }
    | ALTER TABLE table_name partition partition_action {
        $$ = NODE(AstAlter, .object = OBJECT_TABLE, .name = $3, .partition = $4, .action = $5);
    }
    | ALTER VIEW table_name opt_as view_action {
        $$ = NODE(AstAlter, .object = OBJECT_VIEW, .name = $3, .action = $5);
    }
    | ALTER MATERIALIZED VIEW table_name materialized_view_action {
        REQUIRE(ALTER_MATERIALIZED_VIEW, @2);
        $$ = NODE(AstAlter, .object = OBJECT_MATERIALIZED_VIEW, .name = $4, .action = $5);
    }
    | ALTER database plain_name database_action {
        $$ = NODE(AstAlter, .object = OBJECT_DATABASE, .name = $3, .action = $4);
    }
    | ALTER CATALOG plain_name set_location {
        $$ = NODE(AstAlter, .object = OBJECT_CATALOG, .name = $3, .action = $4);
    }
    | ALTER CONNECTOR plain_name connector_action {
        $$ = NODE(AstAlter, .object = OBJECT_CONNECTOR, .name = $3, .action = $4);
    }
    | ALTER INDEX plain_name ON table_name opt_partition index_action {
        REQUIRE(INDEX, @2);
        $$ = NODE(AstAlter, .object = OBJECT_INDEX, .name = $3, .table = $5, .partition = $6, .action = $7);
    }
    | OPTIMIZE TABLE table_name REWRITE DATA opt_pool opt_where opt_order_by {
        AstLiteral *major = AST_NEW(p->cx, AstLiteral, @4, .type = LITERAL_STRING, .text = STR("MAJOR"));
        AstCompact *action = NODE(AstCompact, .type = major, .wait = true, .pool = $6, .where = $7,
                                  .order_by = $8);
        $$ = NODE(AstAlter, .object = OBJECT_TABLE, .name = $3, .action = &action->base);
    }
    ;

opt_as: %empty | AS;

opt_column: %empty | COLUMN;

/* For tables and views alike. */
shared_action
    : RENAME TO table_name         { $$ = NODE(AstRename, .name = $3); }
    | SET TBLPROPERTIES properties { $$ = NODE(AstSetProperties, .type = PROPERTIES_TABLE, .properties = $3); }
    | UNSET TBLPROPERTIES if_exists properties {
        $$ = NODE(AstSetProperties, .unset = true, .type = PROPERTIES_TABLE, .if_exists = $3,
                  .properties = $4);
    }
    | ADD if_not_exists new_partitions { $$ = NODE(AstAddPartitions, .if_not_exists = $2, .partitions = $3); }
    | DROP if_exists dropped_partitions opt_purge opt_for_replication {
        $$ = NODE(AstDropPartitions, .if_exists = $2, .partitions = $3, .purge = $4, .replication = $5);
    }
    ;

view_action
    : shared_action
    | query_with_ctes { $$ = NODE(AstSetQuery, .query = $1); }
    ;

table_action
    : shared_action
    | partition_action
    | iceberg_action
    | set_owner                 { REQUIRE(TABLE_OWNER, @1); $$ = $1; }
    | skew                      { $$ = NODE(AstSetSkew, .skew = $1); }
    | NOT SKEWED                { $$ = NODE(AstAlterSimply, .action = ACTION_NOT_SKEWED); }
    | NOT STORED_AS_DIRECTORIES { $$ = NODE(AstAlterSimply, .action = ACTION_NOT_STORED_AS_DIRECTORIES); }
    | partition_mark partitions { $$ = NODE(AstMarkPartitions, .mark = $1, .partitions = $2); }
    | ADD named_constraint      { $$ = NODE(AstAddConstraint, .constraint = $2); }
    | DROP CONSTRAINT name      { $$ = NODE(AstDropConstraint, .name = $3); }
    | PARTITION COLUMN "(" plain_column ")"    { $$ = NODE(AstChangePartitionColumn, .column = $4); }
    | EXCHANGE partition WITH TABLE table_name { $$ = NODE(AstExchangePartition, .partition = $2, .table = $5); }
    ;

/* For a table or one of its partitions. */
partition_action
    : set_location
    | SET FILEFORMAT name {
        $$ = NODE(AstSetFileFormat, .format = AST_NEW(p->cx, AstFileFormat, @3, .format = $3));
    }
    | SET FILEFORMAT INPUTFORMAT string OUTPUTFORMAT string SERDE string opt_drivers {
        AstFileFormat *format = NODE(AstFileFormat, .input_format = $4, .output_format = $6, .serde = $8,
                                     .input_driver = $9.first, .output_driver = $9.second);
        $$ = NODE(AstSetFileFormat, .format = format);
    }
    | SET SERDE text opt_serde_properties { $$ = NODE(AstSetSerde, .serde = $3, .properties = $4); }
    | SET SERDEPROPERTIES properties {
        $$ = NODE(AstSetProperties, .type = PROPERTIES_SERDE, .properties = $3);
    }
    | UNSET SERDEPROPERTIES properties {
        REQUIRE(UNSET_SERDE_PROPERTIES, @2);
        $$ = NODE(AstSetProperties, .unset = true, .type = PROPERTIES_SERDE, .properties = $3);
    }
    | SET SKEWED LOCATION "(" skewed_locations ")" { $$ = NODE(AstSetSkewedLocations, .locations = $5); }
    | RENAME TO partition { $$ = NODE(AstRenamePartition, .partition = $3); }
    | CONCATENATE         { $$ = NODE(AstAlterSimply, .action = ACTION_CONCATENATE); }
    | NOT CLUSTERED       { $$ = NODE(AstAlterSimply, .action = ACTION_NOT_CLUSTERED); }
    | NOT SORTED          { $$ = NODE(AstAlterSimply, .action = ACTION_NOT_SORTED); }
    | buckets             { $$ = NODE(AstSetBuckets, .buckets = $1); }
    | INTO count BUCKETS  { $$ = NODE(AstSetBuckets, .buckets = NODE(AstBuckets, .count = $2)); }
    | COMPACT string opt_compact_buckets opt_wait opt_pool opt_compact_properties opt_where opt_order_by {
        if ($3 || $5 || $7 || $8.count)
            REQUIRE(COMPACT_OPTIONS, @$);
        $$ = NODE(AstCompact, .type = $2, .buckets = $3, .wait = $4, .pool = $5, .properties = $6,
                  .where = $7, .order_by = $8);
    }
    | UPDATE STATISTICS SET properties { $$ = NODE(AstUpdateStatistics, .properties = $4); }
    | UPDATE STATISTICS FOR opt_column name SET properties opt_comment {
        $$ = NODE(AstUpdateStatistics, .column = $5, .properties = $7, .comment = $8);
    }
    | UPDATE COLUMNS opt_cascade { REQUIRE(UPDATE_COLUMNS, @$); $$ = NODE(AstUpdateColumns, .cascade = $3); }
    | CHANGE opt_column name column opt_cascade {
        $$ = NODE(AstChangeColumn, .old_name = $3, .column = $4, .cascade = $5);
    }
    | CHANGE opt_column name column FIRST opt_cascade {
        $$ = NODE(AstChangeColumn, .old_name = $3, .column = $4, .first = true, .cascade = $6);
    }
    | CHANGE opt_column name column AFTER name opt_cascade {
        $$ = NODE(AstChangeColumn, .old_name = $3, .column = $4, .after = $6, .cascade = $7);
    }
    | ADD COLUMNS "(" plain_columns ")" opt_cascade { $$ = NODE(AstAddColumns, .columns = $4, .cascade = $6); }
    | REPLACE COLUMNS "(" plain_columns ")" opt_cascade {
        $$ = NODE(AstAddColumns, .replace = true, .columns = $4, .cascade = $6);
    }
    | DROP COLUMN if_exists name opt_cascade {
        REQUIRE(DROP_COLUMN, span_join(@1, @2));
        $$ = NODE(AstDropColumn, .if_exists = $3, .name = $4, .cascade = $5);
    }
    ;

set_location: SET LOCATION text { $$ = NODE(AstSetLocation, .type = LOCATION_PLAIN, .location = $3); };

set_owner: SET OWNER principal { $$ = NODE(AstSetOwner, .owner = $3); };

new_partitions
    : new_partition                { $$ = LIST($1); }
    | new_partitions new_partition { $$ = APPEND($1, $2); }
    ;

new_partition: partition opt_location { $1->span = @$; $1->location = $2; $$ = $1; };

dropped_partitions
    : dropped_partition                        { $$ = LIST($1); }
    | dropped_partitions "," dropped_partition { $$ = APPEND($1, $3); }
    ;

dropped_partition: PARTITION partition_filter { $2->span = @$; $$ = $2; };

partitions
    : %empty               { $$ = NO_ITEMS; }
    | partitions partition { $$ = APPEND($1, $2); }
    ;

partition_mark
    : TOUCH     { $$ = MARK_TOUCH; }
    | ARCHIVE   { $$ = MARK_ARCHIVE; }
    | UNARCHIVE { $$ = MARK_UNARCHIVE; }
    ;

skewed_locations
    : skewed_location                      { $$ = LIST($1); }
    | skewed_locations "," skewed_location { $$ = APPEND($1, $3); }
    ;

skewed_location
    : spec_constant "=" text { $$ = NODE(AstSkewedLocation, .value = $1, .location = $3); }
    | skewed_tuple "=" text  { $$ = NODE(AstSkewedLocation, .value = $1, .location = $3); }
    ;

opt_compact_buckets
    : %empty                       { $$ = NULL; }
    | CLUSTERED INTO count BUCKETS { $$ = $3; }
    ;

opt_wait
    : %empty   { $$ = false; }
    | AND WAIT { $$ = true; }
    ;

opt_pool
    : %empty             { $$ = NULL; }
    | POOL_STRING string { $$ = $2; }
    ;

opt_compact_properties
    : %empty                                  { $$ = NO_ITEMS; }
    | WITH OVERWRITE TBLPROPERTIES properties { $$ = $4; }
    ;

materialized_view_action
    : ENABLE REWRITE  { $$ = NODE(AstAlterSimply, .action = ACTION_ENABLE_REWRITE); }
    | DISABLE REWRITE { $$ = NODE(AstAlterSimply, .action = ACTION_DISABLE_REWRITE); }
    | REBUILD         { $$ = NODE(AstAlterSimply, .action = ACTION_REBUILD); }
    ;

database_action
    : set_owner
    | set_location             { REQUIRE(DATABASE_LOCATION, @1); $$ = $1; }
    | SET MANAGEDLOCATION text { $$ = NODE(AstSetLocation, .type = LOCATION_MANAGED, .location = $3); }
    | SET DBPROPERTIES "(" property_items ")" {
        $$ = NODE(AstSetProperties, .type = PROPERTIES_DATABASE, .properties = $4);
    }
    ;

connector_action
    : set_owner
    | SET URL text { $$ = NODE(AstSetLocation, .type = LOCATION_URL, .location = $3); }
    | SET DCPROPERTIES "(" property_items ")" {
        $$ = NODE(AstSetProperties, .type = PROPERTIES_CONNECTOR, .properties = $4);
    }
    ;

index_action
    : REBUILD { $$ = NODE(AstAlterSimply, .action = ACTION_REBUILD); }
    | SET IDXPROPERTIES "(" property_items ")" {
        $$ = NODE(AstSetProperties, .type = PROPERTIES_INDEX, .properties = $4);
    }
    ;
