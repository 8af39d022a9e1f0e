/* Grants, locks, transactions, replication and scheduled queries. */
%type <node> security_statement admin_statement principal opt_principal granted securable opt_on
%type <node> transaction_mode repl_scope opt_repl_scope opt_replaces schedule opt_executed_as
%type <node> opt_schedule_offset defined_as opt_event_end opt_event_limit opt_into
%type <list> principals granted_list transaction_modes numbers opt_with_properties
%type <choice> principal_kind grant_option revoke_option privilege_keyword opt_enabling bare_unit
%type <flag> lock_mode

%%

/* Privileges and roles are told apart by make_grant, since LOCK could be either. */
security_statement
    : CREATE ROLE name { $$ = NODE(AstCreateRole, .name = $3); }
    | SET ROLE name    { $$ = NODE(AstSetRole, .name = $3); }
    | SET ROLE ALL     { $$ = NODE(AstSetRole, .name = make_name(p, @3)); }
    | SET ROLE NONE    { $$ = NODE(AstSetRole, .name = make_name(p, @3)); }
    | GRANT granted_list opt_on TO principals grant_option {
        ENSURE($$ = make_grant(p, NODE(AstGrant, .privileges = $2, .on = $3, .principals = $5), $6));
    }
    | REVOKE granted_list opt_on FROM principals {
        AstGrant *grant = NODE(AstGrant, .revoke = true, .privileges = $2, .on = $3, .principals = $5);
        ENSURE($$ = make_grant(p, grant, GRANT_OPTION_NONE));
    }
    | REVOKE revoke_option granted_list opt_on FROM principals {
        AstGrant *grant = NODE(AstGrant, .revoke = true, .privileges = $3, .on = $4, .principals = $6);
        ENSURE($$ = make_grant(p, grant, $2));
    }
    | GRANT ROLE names TO principals { $$ = NODE(AstGrantRoles, .roles = $3, .principals = $5); }
    | GRANT ROLE names TO principals WITH ADMIN OPTION {
        $$ = NODE(AstGrantRoles, .roles = $3, .principals = $5, .admin_option = true);
    }
    | REVOKE ROLE names FROM principals {
        $$ = NODE(AstGrantRoles, .revoke = true, .roles = $3, .principals = $5);
    }
    | REVOKE revoke_option ROLE names FROM principals {
        if ($2 != GRANT_OPTION_ADMIN)
            REFUSE(@2, "a role has no GRANT OPTION", "write ADMIN OPTION FOR");
        $$ = NODE(AstGrantRoles, .revoke = true, .roles = $4, .principals = $6, .admin_option = true);
    }
    | SHOW GRANT opt_principal opt_on { $$ = NODE(AstShowGrants, .principal = $3, .on = $4); }
    | SHOW GRANT opt_principal ON ALL { $$ = NODE(AstShowGrants, .principal = $3, .on_all = true); }
    ;

granted_list
    : granted                  { $$ = LIST($1); }
    | granted_list "," granted { $$ = APPEND($1, $3); }
    ;

granted
    : privilege_keyword opt_name_list { $$ = NODE(AstPrivilege, .type = $1, .columns = $2); }
    | name opt_name_list              { ENSURE($$ = make_privilege_or_role(p, @$, $1, $2)); }
    ;

privilege_keyword
    : ALL    { $$ = PRIVILEGE_ALL; }
    | ALTER  { $$ = PRIVILEGE_ALTER; }
    | UPDATE { $$ = PRIVILEGE_UPDATE; }
    | CREATE { $$ = PRIVILEGE_CREATE; }
    | DROP   { $$ = PRIVILEGE_DROP; }
    | SELECT { $$ = PRIVILEGE_SELECT; }
    | INSERT { $$ = PRIVILEGE_INSERT; }
    | DELETE { $$ = PRIVILEGE_DELETE; }
    ;

grant_option
    : %empty            { $$ = GRANT_OPTION_NONE; }
    | WITH GRANT OPTION { $$ = GRANT_OPTION_GRANT; }
    | WITH ADMIN OPTION { $$ = GRANT_OPTION_ADMIN; }
    ;

revoke_option
    : GRANT OPTION FOR { $$ = GRANT_OPTION_GRANT; }
    | ADMIN OPTION FOR { $$ = GRANT_OPTION_ADMIN; }
    ;

opt_on
    : %empty       { $$ = NULL; }
    | ON securable { $$ = $2; }
    ;

securable
    : database plain_name { $$ = NODE(AstSecurable, .object = OBJECT_DATABASE, .name = $2); }
    | SERVER plain_name   { $$ = NODE(AstSecurable, .object = OBJECT_SERVER, .name = $2); }
    | URI string          { $$ = NODE(AstSecurable, .object = OBJECT_URI, .uri = $2); }
    | table_name opt_name_list opt_partition {
        $$ = NODE(AstSecurable, .object = OBJECT_TABLE, .name = $1, .columns = $2, .partition = $3);
    }
    | TABLE table_name opt_name_list opt_partition {
        $$ = NODE(AstSecurable, .object = OBJECT_TABLE, .name = $2, .columns = $3, .partition = $4);
    }
    ;

principals
    : principal                { $$ = LIST($1); }
    | principals "," principal { $$ = APPEND($1, $3); }
    ;

opt_principal
    : %empty { $$ = NULL; }
    | principal
    ;

principal: principal_kind name { $$ = NODE(AstPrincipal, .type = $1, .name = $2); };

principal_kind
    : USER  { $$ = PRINCIPAL_USER; }
    | GROUP { $$ = PRINCIPAL_GROUP; }
    | ROLE  { $$ = PRINCIPAL_ROLE; }
    ;

admin_statement
    : LOCK TABLE table_name opt_partition lock_mode {
        $$ = NODE(AstLock, .object = OBJECT_TABLE, .name = $3, .partition = $4, .exclusive = $5);
    }
    | LOCK database plain_name lock_mode {
        $$ = NODE(AstLock, .object = OBJECT_DATABASE, .name = $3, .exclusive = $4);
    }
    | UNLOCK TABLE table_name opt_partition {
        $$ = NODE(AstLock, .unlock = true, .object = OBJECT_TABLE, .name = $3, .partition = $4);
    }
    | UNLOCK database plain_name { $$ = NODE(AstLock, .unlock = true, .object = OBJECT_DATABASE, .name = $3); }
    | START TRANSACTION          { $$ = NODE(AstTransaction, .action = TRANSACTION_START); }
    | START TRANSACTION transaction_modes {
        $$ = NODE(AstTransaction, .action = TRANSACTION_START, .modes = $3);
    }
    | COMMIT opt_work            { $$ = NODE(AstTransaction, .action = TRANSACTION_COMMIT); }
    | ROLLBACK opt_work          { $$ = NODE(AstTransaction, .action = TRANSACTION_ROLLBACK); }
    | SET AUTOCOMMIT TRUE        { $$ = NODE(AstTransaction, .action = TRANSACTION_AUTOCOMMIT_ON); }
    | SET AUTOCOMMIT FALSE       { $$ = NODE(AstTransaction, .action = TRANSACTION_AUTOCOMMIT_OFF); }
    | ABORT TRANSACTIONS numbers { $$ = NODE(AstAbort, .what = ABORT_TRANSACTIONS, .ids = $3); }
    | ABORT COMPACTIONS numbers {
        REQUIRE(ABORT_COMPACTIONS, @2);
        $$ = NODE(AstAbort, .what = ABORT_COMPACTIONS, .ids = $3);
    }
    | KILL QUERY strings { $$ = NODE(AstAbort, .what = ABORT_QUERY, .ids = $3); }
    | REPL DUMP repl_scope opt_replaces opt_with_properties {
        $$ = NODE(AstRepl, .action = REPL_DUMP, .scope = $3, .replaces = $4, .properties = $5);
    }
    | REPL DUMP repl_scope FROM count opt_event_end opt_event_limit opt_with_properties {
        REQUIRE(REPL_BY_EVENT, @4);
        $$ = NODE(AstRepl, .action = REPL_DUMP, .scope = $3, .from_event = $5, .to_event = $6, .limit = $7,
                  .properties = $8);
    }
    | REPL LOAD repl_scope opt_into opt_with_properties {
        REQUIRE(REPL_BY_POLICY, @$);
        $$ = NODE(AstRepl, .action = REPL_LOAD, .scope = $3, .into = $4, .properties = $5);
    }
    | REPL LOAD opt_repl_scope FROM text opt_with_properties {
        REQUIRE(REPL_BY_EVENT, @4);
        $$ = NODE(AstRepl, .action = REPL_LOAD, .scope = $3, .path = $5, .properties = $6);
    }
    | REPL STATUS repl_scope opt_with_properties {
        $$ = NODE(AstRepl, .action = REPL_STATUS, .scope = $3, .properties = $4);
    }
    | CREATE SCHEDULED QUERY name schedule opt_executed_as opt_enabling defined_as {
        $$ = NODE(AstScheduledQuery, .name = $4, .schedule = $5, .user = $6, .enabling = $7, .statement = $8);
    }
    | ALTER SCHEDULED QUERY name schedule {
        $$ = NODE(AstScheduledQuery, .alter = true, .name = $4, .schedule = $5);
    }
    | ALTER SCHEDULED QUERY name EXECUTED AS string {
        $$ = NODE(AstScheduledQuery, .alter = true, .name = $4, .user = $7);
    }
    | ALTER SCHEDULED QUERY name enabling {
        $$ = NODE(AstScheduledQuery, .alter = true, .name = $4, .enabling = $5);
    }
    | ALTER SCHEDULED QUERY name defined_as {
        $$ = NODE(AstScheduledQuery, .alter = true, .name = $4, .statement = $5);
    }
    | ALTER SCHEDULED QUERY name EXECUTE {
        $$ = NODE(AstScheduledQuery, .alter = true, .name = $4, .execute = true);
    }
    ;

lock_mode
    : SHARED    { $$ = false; }
    | EXCLUSIVE { $$ = true; }
    ;

opt_work: %empty | WORK;

transaction_modes
    : transaction_mode                       { $$ = LIST($1); }
    | transaction_modes "," transaction_mode { $$ = APPEND($1, $3); }
    ;

transaction_mode
    : ISOLATION LEVEL SNAPSHOT { $$ = NODE(AstTransactionMode, .mode = TRANSACTION_SNAPSHOT); }
    | READ ONLY                { $$ = NODE(AstTransactionMode, .mode = TRANSACTION_READ_ONLY); }
    | READ WRITE               { $$ = NODE(AstTransactionMode, .mode = TRANSACTION_READ_WRITE); }
    ;

numbers
    : count         { $$ = LIST($1); }
    | numbers count { $$ = APPEND($1, $2); }
    ;

repl_scope
    : name            { $$ = NODE(AstReplScope, .database = $1); }
    | name "." name   { REQUIRE(REPL_BY_EVENT, @3); $$ = NODE(AstReplScope, .database = $1, .table = $3); }
    | name "." string { REQUIRE(REPL_BY_POLICY, @3); $$ = NODE(AstReplScope, .database = $1, .include = $3); }
    | name "." string "." string {
        REQUIRE(REPL_BY_POLICY, @3);
        $$ = NODE(AstReplScope, .database = $1, .include = $3, .exclude = $5);
    }
    ;

opt_repl_scope
    : %empty { $$ = NULL; }
    | repl_scope
    ;

opt_replaces
    : %empty             { $$ = NULL; }
    | REPLACE repl_scope { REQUIRE(REPL_BY_POLICY, @1); $$ = $2; }
    ;

opt_into
    : %empty    { $$ = NULL; }
    | INTO name { $$ = $2; }
    ;

opt_event_end
    : %empty   { $$ = NULL; }
    | TO count { $$ = $2; }
    ;

opt_event_limit
    : %empty      { $$ = NULL; }
    | LIMIT count { $$ = $2; }
    ;

opt_with_properties
    : %empty                      { $$ = NO_ITEMS; }
    | WITH "(" property_items ")" { $$ = $3; }
    ;

schedule
    : CRON string { $$ = NODE(AstSchedule, .cron = $2); }
    | EVERY bare_unit opt_schedule_offset { $$ = NODE(AstSchedule, .unit = $2, .offset = $3); }
    | EVERY count INTERVAL_UNIT opt_schedule_offset {
        $$ = NODE(AstSchedule, .count = $2, .unit = $3->value, .offset = $4);
    }
    ;

bare_unit
    : YEAR   { $$ = UNIT_YEAR; }
    | MONTH  { $$ = UNIT_MONTH; }
    | DAY    { $$ = UNIT_DAY; }
    | HOUR   { $$ = UNIT_HOUR; }
    | MINUTE { $$ = UNIT_MINUTE; }
    | SECOND { $$ = UNIT_SECOND; }
    ;

opt_schedule_offset
    : %empty           { $$ = NULL; }
    | AT string        { $$ = $2; }
    | OFFSET BY string { $$ = $3; }
    ;

opt_executed_as
    : %empty             { $$ = NULL; }
    | EXECUTED AS string { $$ = $3; }
    ;

opt_enabling
    : %empty { $$ = ENABLING_UNSTATED; }
    | enabling
    ;

defined_as
    : AS statement         { $$ = $2; }
    | DEFINED AS statement { $$ = $3; }
    ;
