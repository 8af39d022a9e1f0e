/* The actions of ALTER TABLE that are for Iceberg tables. */
%union {
    AstDefineRef *define_ref;
}
%type <define_ref> ref_origin branch_definition tag_definition replaced_branch
%type <node> iceberg_action procedure moment opt_retain duration
%type <pair> opt_retention

%%

iceberg_action
    : SET PARTITION partition_spec         { $$ = NODE(AstSetPartitionSpec, .transforms = $3); }
    | CONVERT TO name opt_table_properties { $$ = NODE(AstConvert, .format = $3, .properties = $4); }
    | EXECUTE procedure                    { $$ = $2; }
    | CREATE BRANCH if_not_exists branch_definition {
        $$ = finish_ref(@$, $4, true, false);
        $4->if_not_exists = $3;
    }
    | CREATE TAG if_not_exists tag_definition {
        $$ = finish_ref(@$, $4, true, false);
        $4->if_not_exists = $3;
    }
    | CREATE OR REPLACE BRANCH branch_definition { $$ = finish_ref(@$, $5, true, true); }
    | CREATE OR REPLACE TAG tag_definition       { $$ = finish_ref(@$, $5, true, true); }
    | REPLACE BRANCH replaced_branch opt_retain opt_retention {
        $$ = finish_ref(@$, $3, false, true);
        $3->retain = $4;
        $3->snapshots = $5.first;
        $3->snapshot_age = $5.second;
    }
    | REPLACE TAG name AS OF SYSTEM_VERSION count opt_retain {
        $$ = NODE(AstDefineRef, .replace = true, .tag = true, .name = $3, .as_of_version = $7, .retain = $8);
    }
    | DROP BRANCH if_exists name { $$ = NODE(AstDropRef, .if_exists = $3, .name = $4); }
    | DROP TAG if_exists name    { $$ = NODE(AstDropRef, .tag = true, .if_exists = $3, .name = $4); }
    | RENAME BRANCH name TO name { $$ = NODE(AstRenameBranch, .name = $3, .new_name = $5); }
    ;

procedure
    : ROLLBACK "(" string ")" { $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_ROLLBACK, .args = LIST($3)); }
    | ROLLBACK "(" count ")"  { $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_ROLLBACK, .args = LIST($3)); }
    | EXPIRE_SNAPSHOTS        { $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_EXPIRE_SNAPSHOTS); }
    | EXPIRE_SNAPSHOTS "(" expr ")" {
        $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_EXPIRE_SNAPSHOTS, .args = LIST($3));
    }
    | EXPIRE_SNAPSHOTS BETWEEN moment AND moment {
        $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_EXPIRE_BETWEEN, .args = APPEND(LIST($3), $5));
    }
    | EXPIRE_SNAPSHOTS RETAIN LAST count {
        $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_EXPIRE_RETAIN_LAST, .args = LIST($4));
    }
    | SET_CURRENT_SNAPSHOT "(" expr ")" {
        $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_SET_CURRENT_SNAPSHOT, .args = LIST($3));
    }
    | FAST_FORWARD string {
        $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_FAST_FORWARD, .args = LIST($2));
    }
    | FAST_FORWARD string string {
        $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_FAST_FORWARD, .args = APPEND(LIST($2), $3));
    }
    | CHERRY_PICK count   { $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_CHERRY_PICK, .args = LIST($2)); }
    | DELETE ORPHAN_FILES { $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_DELETE_ORPHAN_FILES); }
    | DELETE ORPHAN_FILES OLDER THAN "(" string ")" {
        $$ = NODE(AstRunProcedure, .procedure = PROCEDURE_DELETE_ORPHAN_FILES, .args = LIST($6));
    }
    ;

moment
    : string
    | "(" expr ")" { $$ = $2; }
    ;

branch_definition
    : name ref_origin opt_retain opt_retention {
        $$ = $2;
        $$->name = $1;
        $$->retain = $3;
        $$->snapshots = $4.first;
        $$->snapshot_age = $4.second;
    }
    ;

tag_definition: name ref_origin opt_retain { $$ = $2; $$->tag = true; $$->name = $1; $$->retain = $3; };

replaced_branch
    : name AS OF SYSTEM_VERSION count { $$ = NODE(AstDefineRef, .name = $1, .as_of_version = $5); }
    | name AS OF BRANCH name          { $$ = NODE(AstDefineRef, .name = $1, .as_of_branch = $5); }
    ;

ref_origin
    : %empty                         { $$ = NODE(AstDefineRef, ); }
    | FOR SYSTEM_VERSION AS OF count { $$ = NODE(AstDefineRef, .as_of_version = $5); }
    | FOR SYSTEM_TIME AS OF string   { $$ = NODE(AstDefineRef, .as_of_time = $5); }
    | FOR TAG AS OF name             { $$ = NODE(AstDefineRef, .as_of_tag = $5); }
    ;

opt_retain
    : %empty          { $$ = NULL; }
    | RETAIN duration { $$ = $2; }
    ;

duration
    : count INTERVAL_UNIT {
        if ($2->value != UNIT_DAY && $2->value != UNIT_HOUR && $2->value != UNIT_MINUTE)
            REFUSE(@2, "a retention period is in DAYS, HOURS or MINUTES", NULL);
        $$ = NODE(AstDuration, .amount = $1, .unit = $2->value);
    }
    ;

opt_retention
    : %empty                                           { $$.first = $$.second = NULL; }
    | WITH SNAPSHOT RETENTION count SNAPSHOTS          { $$.first = $4; $$.second = NULL; }
    | WITH SNAPSHOT RETENTION count SNAPSHOTS duration { $$.first = $4; $$.second = $6; }
    ;
