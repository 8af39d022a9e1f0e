/* Workload management: resource plans, triggers, pools and mappings. */
%union {
    AstResourcePlan *resource_plan;
    AstTrigger *trigger;
}
%type <resource_plan> plan_change
%type <trigger> trigger_rule trigger_change
%type <node> workload_statement pool_path plan_setting unset_plan_setting pool_setting trigger_limit
%type <node> pool_or_unmanaged mapping_target opt_mapping_order
%type <list> plan_settings dotted_names unset_plan_settings pool_settings
%type <choice> mapped_kind
%type <flag> activate

%%

workload_statement
    : CREATE RESOURCE PLAN if_not_exists name {
        $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_CREATE, .if_not_exists = $4, .name = $5);
    }
    | CREATE RESOURCE PLAN if_not_exists name LIKE name {
        $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_CREATE, .if_not_exists = $4, .name = $5, .other = $7);
    }
    | CREATE RESOURCE PLAN if_not_exists name WITH plan_settings {
        $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_CREATE, .if_not_exists = $4, .name = $5,
                  .settings = $7);
    }
    | ALTER RESOURCE PLAN name plan_change { $5->span = @$; $5->name = $4; $$ = $5; }
    | REPLACE ACTIVE RESOURCE PLAN WITH name {
        $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_REPLACE, .other = $6);
    }
    | REPLACE RESOURCE PLAN name WITH name {
        $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_REPLACE, .name = $4, .other = $6);
    }
    | enabling WORKLOAD MANAGEMENT { $$ = NODE(AstWorkloadManagement, .enable = $1 == ENABLING_ENABLE); }
    | CREATE TRIGGER name "." name trigger_rule {
        $6->span = @$;
        $6->action = WORKLOAD_CREATE;
        $6->plan = $3;
        $6->name = $5;
        $$ = $6;
    }
    | ALTER TRIGGER name "." name trigger_change { $6->span = @$; $6->plan = $3; $6->name = $5; $$ = $6; }
    | DROP TRIGGER name "." name { $$ = NODE(AstTrigger, .action = WORKLOAD_DROP, .plan = $3, .name = $5); }
    | CREATE POOL name "." pool_path WITH pool_settings {
        $$ = NODE(AstPool, .action = WORKLOAD_CREATE, .plan = $3, .name = $5, .settings = $7);
    }
    | ALTER POOL name "." pool_path SET pool_settings {
        $$ = NODE(AstPool, .action = WORKLOAD_ALTER, .plan = $3, .name = $5, .settings = $7);
    }
    | ALTER POOL name "." pool_path UNSET SCHEDULING_POLICY {
        AstWorkloadSetting *setting = AST_NEW(p->cx, AstWorkloadSetting, @7, .key = WORKLOAD_SCHEDULING_POLICY);
        $$ = NODE(AstPool, .action = WORKLOAD_UNSET, .plan = $3, .name = $5, .settings = LIST(setting));
    }
    | ALTER POOL name "." pool_path ADD TRIGGER name {
        $$ = NODE(AstPool, .action = WORKLOAD_ATTACH, .plan = $3, .name = $5, .trigger = $8);
    }
    | ALTER POOL name "." pool_path DROP TRIGGER name {
        $$ = NODE(AstPool, .action = WORKLOAD_DETACH, .plan = $3, .name = $5, .trigger = $8);
    }
    | DROP POOL name "." pool_path { $$ = NODE(AstPool, .action = WORKLOAD_DROP, .plan = $3, .name = $5); }
    | CREATE mapped_kind MAPPING string IN name mapping_target opt_mapping_order {
        $$ = NODE(AstMapping, .action = WORKLOAD_CREATE, .type = $2, .name = $4, .plan = $6, .pool = $7,
                  .order = $8);
    }
    | ALTER mapped_kind MAPPING string IN name mapping_target opt_mapping_order {
        $$ = NODE(AstMapping, .action = WORKLOAD_ALTER, .type = $2, .name = $4, .plan = $6, .pool = $7,
                  .order = $8);
    }
    | DROP mapped_kind MAPPING string IN name {
        $$ = NODE(AstMapping, .action = WORKLOAD_DROP, .type = $2, .name = $4, .plan = $6);
    }
    ;

plan_change
    : VALIDATE                  { $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_VALIDATE); }
    | DISABLE                   { $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_DISABLE); }
    | SET plan_settings         { $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_SET, .settings = $2); }
    | UNSET unset_plan_settings { $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_UNSET, .settings = $2); }
    | RENAME TO name            { $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_RENAME, .other = $3); }
    | ENABLE                    { $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_START, .enable = true); }
    | activate {
        $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_START, .activate = true, .with_replace = $1);
    }
    | activate ENABLE {
        $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_START, .enable = true, .activate = true,
                  .with_replace = $1);
    }
    | ENABLE activate {
        $$ = NODE(AstResourcePlan, .action = PLAN_ACTION_START, .enable = true, .activate = true,
                  .with_replace = $2);
    }
    ;

activate
    : ACTIVATE              { $$ = false; }
    | ACTIVATE WITH REPLACE { $$ = true; }
    ;

plan_settings
    : plan_setting                   { $$ = LIST($1); }
    | plan_settings "," plan_setting { $$ = APPEND($1, $3); }
    ;

plan_setting
    : QUERY_PARALLELISM "=" count { $$ = NODE(AstWorkloadSetting, .key = WORKLOAD_QUERY_PARALLELISM, .value = $3); }
    | DEFAULT POOL "=" pool_path  { $$ = NODE(AstWorkloadSetting, .key = WORKLOAD_DEFAULT_POOL, .value = $4); }
    ;

unset_plan_settings
    : unset_plan_setting                         { $$ = LIST($1); }
    | unset_plan_settings "," unset_plan_setting { $$ = APPEND($1, $3); }
    ;

unset_plan_setting
    : QUERY_PARALLELISM { $$ = NODE(AstWorkloadSetting, .key = WORKLOAD_QUERY_PARALLELISM); }
    | DEFAULT POOL      { $$ = NODE(AstWorkloadSetting, .key = WORKLOAD_DEFAULT_POOL); }
    ;

pool_settings
    : pool_setting                   { $$ = LIST($1); }
    | pool_settings "," pool_setting { $$ = APPEND($1, $3); }
    ;

pool_setting
    : ALLOC_FRACTION "=" count     { $$ = NODE(AstWorkloadSetting, .key = WORKLOAD_ALLOC_FRACTION, .value = $3); }
    | QUERY_PARALLELISM "=" count  { $$ = NODE(AstWorkloadSetting, .key = WORKLOAD_QUERY_PARALLELISM, .value = $3); }
    | SCHEDULING_POLICY "=" string { $$ = NODE(AstWorkloadSetting, .key = WORKLOAD_SCHEDULING_POLICY, .value = $3); }
    | PATH "=" pool_path           { $$ = NODE(AstWorkloadSetting, .key = WORKLOAD_PATH, .value = $3); }
    ;

pool_path: dotted_names { $$ = join_names(p, @1, $1); };

dotted_names
    : name                  { $$ = LIST($1); }
    | dotted_names "." name { $$ = APPEND($1, $3); }
    ;

trigger_rule
    : WHEN name ">" trigger_limit DO KILL              { $$ = NODE(AstTrigger, .counter = $2, .limit = $4); }
    | WHEN name ">" trigger_limit DO MOVE TO pool_path { $$ = NODE(AstTrigger, .counter = $2, .limit = $4, .pool = $8); }
    ;

trigger_limit: count | string;

trigger_change
    : trigger_rule                { $$ = $1; $$->action = WORKLOAD_ALTER; }
    | ADD TO pool_or_unmanaged    { $$ = NODE(AstTrigger, .action = WORKLOAD_ATTACH, .pool = $3); }
    | DROP FROM pool_or_unmanaged { $$ = NODE(AstTrigger, .action = WORKLOAD_DETACH, .pool = $3); }
    ;

pool_or_unmanaged
    : POOL pool_path { $$ = $2; }
    | UNMANAGED      { $$ = NULL; }
    ;

mapped_kind
    : USER        { $$ = PRINCIPAL_USER; }
    | GROUP       { $$ = PRINCIPAL_GROUP; }
    | APPLICATION { $$ = PRINCIPAL_APPLICATION; }
    ;

mapping_target
    : TO pool_path { $$ = $2; }
    | UNMANAGED    { $$ = NULL; }
    ;

opt_mapping_order
    : %empty           { $$ = NULL; }
    | WITH ORDER count { $$ = $3; }
    ;
