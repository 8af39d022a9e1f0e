/* How a table is laid out and stored. */
%type <file_format> file_format opt_file_format storage_handler
%type <node> partition_field buckets sort_column skew skewed_tuple row_format opt_row_format storage
%type <node> opt_location opt_collection_items opt_map_keys opt_lines opt_null_text
%type <list> partition_fields partition_spec sort_columns opt_sorted_by skewed_tuples skewed_values
%type <list> opt_table_properties opt_serde_properties
%type <flag> opt_as_directories
%type <pair> opt_fields opt_drivers

%%

partition_spec: SPEC "(" partition_fields ")" { $$ = $3; };

partition_fields
    : partition_field                      { $$ = LIST($1); }
    | partition_fields "," partition_field { $$ = APPEND($1, $3); }
    ;

partition_field
    : name { $$ = NODE(AstPartitionTransform, .type = TRANSFORM_IDENTITY, .column = $1); }
    | partition_function
    ;

buckets
    : CLUSTERED BY name_list opt_sorted_by INTO count BUCKETS {
        $$ = NODE(AstBuckets, .columns = $3, .sorted_by = $4, .count = $6);
    }
    ;

opt_sorted_by
    : %empty                         { $$ = NO_ITEMS; }
    | SORTED BY "(" sort_columns ")" { $$ = $4; }
    ;

sort_columns
    : sort_column                  { $$ = LIST($1); }
    | sort_columns "," sort_column { $$ = APPEND($1, $3); }
    ;

sort_column
    : name direction null_order { $$ = NODE(AstSortColumn, .name = $1, .direction = $2, .nulls = $3); }
    ;

skew
    : SKEWED BY name_list ON "(" skewed_values ")" opt_as_directories {
        $$ = NODE(AstSkew, .columns = $3, .values = $6, .as_directories = $8);
    }
    ;

skewed_values: constants | skewed_tuples;

skewed_tuples
    : skewed_tuple                   { $$ = LIST($1); }
    | skewed_tuples "," skewed_tuple { $$ = APPEND($1, $3); }
    ;

skewed_tuple: "(" constants ")" { $$ = NODE(AstTuple, .items = $2); };

opt_as_directories
    : %empty                { $$ = false; }
    | STORED_AS_DIRECTORIES { $$ = true; }
    ;

storage
    : opt_row_format opt_file_format opt_location opt_table_properties {
        $$ = NODE(AstStorage, .row_format = $1, .file_format = $2, .location = $3, .properties = $4);
    }
    ;

opt_row_format
    : %empty { $$ = NULL; }
    | row_format
    ;

row_format
    : ROW FORMAT SERDE text opt_serde_properties {
        $$ = NODE(AstRowFormat, .serde = $4, .serde_properties = $5);
    }
    | ROW FORMAT DELIMITED opt_fields opt_collection_items opt_map_keys opt_lines opt_null_text {
        $$ = NODE(AstRowFormat, .fields = $4.first, .escape = $4.second, .collection_items = $5,
                  .map_keys = $6, .lines = $7, .null_text = $8);
    }
    ;

opt_serde_properties
    : %empty                          { $$ = NO_ITEMS; }
    | WITH SERDEPROPERTIES properties { $$ = $3; }
    ;

opt_fields
    : %empty                                    { $$.first = $$.second = NULL; }
    | FIELDS TERMINATED BY text                 { $$.first = $4; $$.second = NULL; }
    | FIELDS TERMINATED BY text ESCAPED BY text { $$.first = $4; $$.second = $7; }
    ;

opt_collection_items
    : %empty                              { $$ = NULL; }
    | COLLECTION ITEMS TERMINATED BY text { $$ = $5; }
    ;

opt_map_keys
    : %empty                      { $$ = NULL; }
    | MAP KEYS TERMINATED BY text { $$ = $5; }
    ;

opt_lines
    : %empty                   { $$ = NULL; }
    | LINES TERMINATED BY text { $$ = $4; }
    ;

opt_null_text
    : %empty               { $$ = NULL; }
    | NULL DEFINED AS text { $$ = $4; }
    ;

opt_file_format
    : %empty { $$ = NULL; }
    | file_format
    ;

file_format
    : STORED AS name { $$ = NODE(AstFileFormat, .format = $3); }
    | STORED AS INPUTFORMAT string OUTPUTFORMAT string opt_drivers {
        $$ = NODE(AstFileFormat, .input_format = $4, .output_format = $6, .input_driver = $7.first,
                  .output_driver = $7.second);
    }
    | storage_handler %prec SHORTER
    | storage_handler STORED AS name {
        REQUIRE(NAMED_HANDLER, @2);
        $$ = $1;
        $$->span = @$;
        $$->format = $4;
    }
    ;

storage_handler
    : STORED BY string opt_serde_properties {
        $$ = NODE(AstFileFormat, .handler_class = $3, .serde_properties = $4);
    }
    | STORED BY name opt_serde_properties {
        REQUIRE(NAMED_HANDLER, @3);
        $$ = NODE(AstFileFormat, .handler = $3, .serde_properties = $4);
    }
    ;

opt_drivers
    : %empty                                 { $$.first = $$.second = NULL; }
    | INPUTDRIVER string OUTPUTDRIVER string { $$.first = $2; $$.second = $4; }
    ;

opt_location
    : %empty        { $$ = NULL; }
    | LOCATION text { $$ = $2; }
    ;

opt_table_properties
    : %empty                   { $$ = NO_ITEMS; }
    | TBLPROPERTIES properties { $$ = $2; }
    ;
