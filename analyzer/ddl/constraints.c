/* Constraints. Hive enforces NOT NULL, DEFAULT and CHECK; keys are only promises to the optimizer.
 */
#include "analyzer/bind/bind.h"
#include "analyzer/ddl/alter.h"

/* The metastore's columns for a constraint's name and for its expression. */
enum { LONGEST_TEXT = 255, UNSUPPORTED_AGGREGATE_PLACE = 10128 };

static const ConstraintKind KINDS[] = {
    [AST_CONSTRAINT_PRIMARY_KEY] = CONSTRAINT_PRIMARY_KEY,
    [AST_CONSTRAINT_UNIQUE] = CONSTRAINT_UNIQUE,
    [AST_CONSTRAINT_FOREIGN_KEY] = CONSTRAINT_FOREIGN_KEY,
    [AST_CONSTRAINT_NOT_NULL] = CONSTRAINT_NOT_NULL,
    [AST_CONSTRAINT_DEFAULT] = CONSTRAINT_DEFAULT,
    [AST_CONSTRAINT_CHECK] = CONSTRAINT_CHECK,
};

static bool is_key(ConstraintKind kind)
{
    return kind == CONSTRAINT_PRIMARY_KEY || kind == CONSTRAINT_UNIQUE ||
           kind == CONSTRAINT_FOREIGN_KEY;
}

static bool is_enabled(const AstConstraint *clause)
{
    return clause->enabling != ENABLING_DISABLE && clause->enabling != ENABLING_NOT_ENFORCED;
}

/* A disabled NOT NULL is a promise, like a key. */
static bool restricts_values(const AstConstraint *clause)
{
    return !is_key(KINDS[clause->type]) &&
           (clause->type != AST_CONSTRAINT_NOT_NULL || is_enabled(clause));
}

static const Constraint *find_by_name(const Table *table, Name name)
{
    VEC_FOREACH (constraint, table->constraints)
        if (name_equal(constraint->name, name))
            return constraint;
    return NULL;
}

static void check_traits(Ddl *ddl, const Table *table, const Constraint *constraint, bool is_added,
                         Span span)
{
    DiagCode code = constraint->kind == CONSTRAINT_FOREIGN_KEY ? DIAG_INVALID_FOREIGN_KEY
                                                               : DIAG_INVALID_CONSTRAINT;
    if (constraint->name.length > LONGEST_TEXT || constraint->expression.length > LONGEST_TEXT)
        ddl_refuse(ddl, DIAG_INVALID_CONSTRAINT, span,
                   "a constraint's name and its expression may have %d characters each",
                   LONGEST_TEXT);
    else if (constraint->enabled && is_key(constraint->kind))
        diag_hint(ddl->cx, ddl_refuse(ddl, code, span, "Hive cannot enforce a key"),
                  "add DISABLE NOVALIDATE");
    else if (constraint->validated)
        diag_hint(ddl->cx, ddl_refuse(ddl, code, span, "Hive cannot validate a constraint"),
                  "write NOVALIDATE");
    else if (is_added && table->temporary)
        ddl_fail(ddl, DIAG_INVALID_DDL, span, "a constraint cannot be added to a temporary table");
    else if (!is_added && table->kind == TABLE_EXTERNAL && !is_key(constraint->kind) &&
             (constraint->enabled || constraint->kind != CONSTRAINT_NOT_NULL))
        ddl_refuse(ddl, DIAG_INVALID_CONSTRAINT, span,
                   "an external table cannot have DEFAULT, CHECK or an enforced NOT NULL");
}

static WalkAction find_forbidden_part(void *data, const Ast *node)
{
    Ddl *ddl = data;
    const AstCall *call = AST_AS(AstCall, node);
    const CatalogObject *function = call ? catalog_find_function(ddl->cx, call->name) : NULL;
    const char *part = NULL;
    if (node->kind == AST_QUERY)
        part = "a subquery";
    else if (function && function->temporary)
        part = "a temporary function";
    if (part)
        ddl_refuse(ddl, DIAG_INVALID_CONSTRAINT, node->span, "a constraint cannot hold %s", part);
    return part ? WALK_STOP : WALK_CONTINUE;
}

/* Hive files whatever is wrong inside the expression under the constraint. */
static const Type *type_of_expression(Ddl *ddl, const Ast *expression, TableColumns columns)
{
    Ctx *cx = ddl->cx;
    if (!ast_walk(cx, expression, find_forbidden_part, ddl) || ddl->options.skips_queries)
        return NULL;
    uint32_t mark = cx->diags.count;
    const Expr *bound = bind_standalone(cx, expression, columns, NULL);
    for (uint32_t i = mark; i < cx->diags.count; i++) {
        Diag *diag = cx->diags.items[i];
        if (diag->severity == SEVERITY_ERROR && diag->hive_code != UNSUPPORTED_AGGREGATE_PLACE)
            diag->hive_code = diag_hive_code(DIAG_INVALID_CONSTRAINT);
    }
    return bound && bound->type->kind != TYPE_UNKNOWN ? bound->type : NULL;
}

static void check_default(Ddl *ddl, const Ast *value, const TableColumn *column)
{
    Arena *arena = ddl->cx->arena;
    const Type *type = type_of_expression(ddl, value, (TableColumns){0});
    if (!type || column->type->kind == TYPE_UNKNOWN || type_equal(type, column->type))
        return;
    Diag *diag =
        ddl_refuse(ddl, DIAG_INVALID_CONSTRAINT, value->span,
                   "the default of `%s` must have its very type, %s, and not %s", column->name.text,
                   type_name(arena, column->type), type_name(arena, type));
    diag_hint(ddl->cx, diag, "write CAST(... AS %s)", type_name(arena, column->type));
}

static void check_condition(Ddl *ddl, const Table *table, const Ast *condition)
{
    const Type *type = table->open ? NULL : type_of_expression(ddl, condition, table->columns);
    if (type && type->kind != TYPE_BOOLEAN)
        ddl_refuse(ddl, DIAG_INVALID_CONSTRAINT, condition->span,
                   "CHECK takes a condition, and this is %s", type_name(ddl->cx->arena, type));
}

static bool check_columns(Ddl *ddl, const Table *table, AstList names)
{
    bool all_exist = true;
    AST_FOREACH (AstName, name, names) {
        if (table_find_column(table, name->name) >= 0 || ddl_is_data_column(table, name->name))
            continue;
        all_exist = false;
        ddl_report_column(ddl, ddl_fail, DIAG_INVALID_DDL, table, name);
    }
    return all_exist;
}

static bool same_names(NameVec a, NameVec b)
{
    if (a.count != b.count)
        return false;
    for (uint32_t i = 0; i < a.count; i++)
        if (!name_equal(a.items[i], b.items[i]))
            return false;
    return true;
}

static const Type *type_of_column(const Table *table, Name name)
{
    int32_t position = table_find_column(table, name);
    return position < 0 ? T_UNKNOWN : table_column(table, (uint32_t)position)->type;
}

static void check_reference(Ddl *ddl, const Table *table, const Table *parent,
                            const Constraint *key, Span span)
{
    bool is_unique = parent->presumed;
    VEC_FOREACH (other, parent->constraints)
        is_unique |= (other->kind == CONSTRAINT_PRIMARY_KEY || other->kind == CONSTRAINT_UNIQUE) &&
                     same_names(other->columns, key->parent_columns);
    if (!is_unique)
        ddl_fail(ddl, DIAG_INVALID_DDL, span,
                 "the referenced columns are not a primary or unique key of `%s`, in its order",
                 parent->name.text);
    else if (parent == table && same_names(key->columns, key->parent_columns))
        ddl_fail(ddl, DIAG_INVALID_DDL, span, "a foreign key cannot reference its own columns");
    for (uint32_t i = 0; is_unique && i < key->columns.count; i++) {
        const Type *own = type_of_column(table, key->columns.items[i]);
        const Type *other = type_of_column(parent, key->parent_columns.items[i]);
        if (own->kind != TYPE_UNKNOWN && other->kind != TYPE_UNKNOWN && !type_equal(own, other))
            ddl_fail(ddl, DIAG_INVALID_DDL, span, "`%s` is %s, but the column it references is %s",
                     key->columns.items[i].text, type_name(ddl->cx->arena, own),
                     type_name(ddl->cx->arena, other));
    }
    if (parent != table && key->name.text && !parent->presumed && find_by_name(parent, key->name))
        ddl_fail(ddl, DIAG_OBJECT_EXISTS, span, "`%s` has a constraint `%s` already",
                 parent->name.text, key->name.text);
}

static void bind_foreign_key(Ddl *ddl, const Table *table, const AstConstraint *clause,
                             Constraint *key)
{
    Ctx *cx = ddl->cx;
    TableName name = table_name_of(clause->parent);
    key->parent_database = name.database.text ? name.database : cx->catalog->current_database;
    key->parent_table = name.name;
    key->parent_columns = ddl_names(ddl, clause->parent_columns);
    if (key->columns.count != key->parent_columns.count) {
        ddl_refuse(ddl, DIAG_INVALID_FOREIGN_KEY, clause->span,
                   "the foreign key has %u columns and references %u", key->columns.count,
                   key->parent_columns.count);
        return;
    }
    bool is_own =
        name_equal(key->parent_database, table->database) && name_equal(name.name, table->name);
    const Table *parent = is_own ? table : catalog_lookup_table(cx, name);
    if (!parent)
        ddl_fail(ddl, DIAG_UNKNOWN_OBJECT, name.span, "no table `%s` to reference", name.name.text);
    else if (check_columns(ddl, parent, clause->parent_columns))
        check_reference(ddl, table, parent, key, clause->span);
}

static void check_uniqueness(Ddl *ddl, const Table *table, const Constraint *constraint, Span span)
{
    if (constraint->name.text && find_by_name(table, constraint->name))
        ddl_fail(ddl, DIAG_OBJECT_EXISTS, span, "`%s` has a constraint `%s` already",
                 table->name.text, constraint->name.text);
    if (constraint->kind != CONSTRAINT_PRIMARY_KEY)
        return;
    bool is_new = !table->writer;
    VEC_FOREACH (other, table->constraints)
        if (other->kind == CONSTRAINT_PRIMARY_KEY)
            (is_new ? ddl_refuse
                    : ddl_fail)(ddl, is_new ? DIAG_SECOND_PRIMARY_KEY : DIAG_OBJECT_EXISTS, span,
                                "`%s` has a primary key already", table->name.text);
}

void ddl_add_constraint(Ddl *ddl, Table *table, const AstConstraint *clause,
                        const AstColumn *column)
{
    static const char PREFIXES[][3] = {"pk", "fk", "uk", "nn", "dc", "ch"};
    Ctx *cx = ddl->cx;
    Constraint constraint = {
        .kind = KINDS[clause->type],
        .name = clause->name ? clause->name->name : (Name){0},
        .columns = ddl_names(ddl, clause->columns),
        .enabled = is_enabled(clause),
        .validated = clause->validating == VALIDATING_VALIDATE,
        .expression = clause->value ? span_text(&cx->sources, clause->value->span) : (Str){0},
    };
    constraint.rely = clause->relying ? clause->relying == RELYING_RELY : constraint.enabled;
    if (column)
        vec_push(cx->arena, &constraint.columns, column->name->name);
    check_traits(ddl, table, &constraint, !column && table->writer, clause->span);
    check_uniqueness(ddl, table, &constraint, clause->span);
    bool has_columns = check_columns(ddl, table, clause->columns);
    int32_t position = column ? table_find_column(table, column->name->name) : -1;
    if (constraint.kind == CONSTRAINT_FOREIGN_KEY && has_columns)
        bind_foreign_key(ddl, table, clause, &constraint);
    else if (constraint.kind == CONSTRAINT_DEFAULT && position >= 0)
        check_default(ddl, clause->value, table_column(table, (uint32_t)position));
    else if (constraint.kind == CONSTRAINT_CHECK)
        check_condition(ddl, table, clause->value);
    if (!constraint.name.text)
        constraint.name = name_from(str_format(cx->arena, "%s_%s_%u", PREFIXES[constraint.kind],
                                               table->name.text, table->constraints.count)
                                        .data);
    vec_push(cx->arena, &table->constraints, constraint);
}

/* A foreign key may reference a key of the same table that is written after it. */
static void add_in_pass(Ddl *ddl, Table *table, const AstConstraint *clause,
                        const AstColumn *column, bool foreign_keys)
{
    if (clause && (clause->type == AST_CONSTRAINT_FOREIGN_KEY) == foreign_keys)
        ddl_add_constraint(ddl, table, clause, column);
}

void ddl_create_constraints(Ddl *ddl, Table *table, const AstCreateTable *create)
{
    AST_FOREACH (AstColumn, column, create->partition_columns)
        if (column->constraint && restricts_values(column->constraint))
            ddl_refuse(ddl, DIAG_INVALID_CONSTRAINT, column->constraint->span,
                       "a partition column cannot have DEFAULT, CHECK or an enforced NOT NULL");
    for (int foreign_keys = 0; foreign_keys <= 1; foreign_keys++) {
        AST_FOREACH (AstColumn, column, create->columns)
            add_in_pass(ddl, table, column->constraint, column, foreign_keys);
        AST_FOREACH (AstColumn, column, create->partition_columns)
            add_in_pass(ddl, table, column->constraint, column, foreign_keys);
        AST_FOREACH (AstConstraint, clause, create->constraints)
            add_in_pass(ddl, table, clause, NULL, foreign_keys);
    }
}

void ddl_move_constraints(Ddl *ddl, Table *table, Name old_name, Name new_name)
{
    Constraints moved = {0};
    VEC_FOREACH (constraint, table->constraints) {
        vec_push(ddl->cx->arena, &moved, *constraint);
        if (ddl_names_have(constraint->columns, old_name))
            moved.items[moved.count - 1].columns =
                ddl_rename_in(ddl, constraint->columns, old_name, new_name);
    }
    table->constraints = moved;
}

void ddl_drop_lost_constraints(Ddl *ddl, const Table *before, Table *table)
{
    Constraints kept = {0};
    VEC_FOREACH (constraint, table->constraints) {
        bool is_lost = false;
        VEC_FOREACH (name, constraint->columns)
            is_lost |= table_find_column(table, *name) < 0 && table_find_column(before, *name) >= 0;
        if (!is_lost)
            vec_push(ddl->cx->arena, &kept, *constraint);
    }
    if (kept.count < table->constraints.count)
        table->constraints = kept;
}

void alter_drop_constraint(const Alteration *alter, const AstDropConstraint *action)
{
    const Constraint *dropped = find_by_name(alter->table, action->name->name);
    if (!dropped) {
        ddl_fail(alter->ddl, DIAG_UNKNOWN_OBJECT, action->name->span, "`%s` has no constraint `%s`",
                 alter->table->name.text, action->name->name.text);
        return;
    }
    Table *table = alter_draft(alter);
    table->constraints = (Constraints){0};
    VEC_FOREACH (constraint, alter->table->constraints)
        if (constraint != dropped)
            vec_push(alter->ddl->cx->arena, &table->constraints, *constraint);
}
