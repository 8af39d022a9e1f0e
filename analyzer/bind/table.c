/* A name in FROM: a CTE, a view or a table, perhaps sampled. */
#include <stdlib.h>

#include "analyzer/bind/binder.h"
#include "ast/base/suggest.h"

const Table *resolve_table(Binder *binder, const AstQualifiedName *name)
{
    Ctx *cx = binder->cx;
    TableName wanted = table_name_of(name);
    if (!wanted.database.text && binder->view)
        wanted.database = binder->view->view_database;
    const Table *table = catalog_resolve_table(cx, wanted);
    if (!table) {
        binder->failed = true;
        return table_new_undefined(
            cx, wanted.database.text ? wanted.database : cx->catalog->current_database,
            wanted.name);
    }
    binder->statement->has_unknowns |= table->open || table->undefined;
    if (name->suffix && !table->storage_handler.data && !table->undefined)
        bind_error(binder, DIAG_TABLE_SUFFIX, name->suffix->span,
                   "`%s` is not an Iceberg table, so it has no `%s`", table->full_name.text,
                   name->suffix->name.text);
    return name->suffix ? table_new_undefined(cx, table->database, table->name) : table;
}

void hint_table_column(Ctx *cx, Diag *diag, const Table *table, Name name)
{
    Suggestion suggestion = suggestion_for(name_str(name));
    VEC_FOREACH (column, table->columns)
        suggestion_consider(&suggestion, name_str(column->name));
    suggestion_hint(cx, &suggestion, diag);
}

const Plan *scan_table(Block *block, const Table *table, Name alias, Span span)
{
    const Plan *plan = plan_scan(block->cx, table, alias, span);
    add_relation(block, relation_of_scan(plan_as_scan(plan)));
    return plan;
}

static Exprs sample_keys(Block *block, const AstSample *sample, const PlanScan *scan)
{
    Ctx *cx = block->cx;
    Block own = block_new(block->binder, NULL);
    add_relation(&own, relation_of_scan(scan));
    Exprs keys = bind_arguments(&own, sample->keys);
    for (uint32_t i = 0; !sample->keys.count && i < scan->table->buckets.columns.count; i++)
        vec_push(cx->arena, &keys,
                 bind_identifier(&own, scan->table->buckets.columns.items[i], sample->span));
    if (keys.count > 2 && sample->keys.count)
        bind_error(block->binder, DIAG_SAMPLE_KEYS, sample->span,
                   "a sample can be taken on two columns at most");
    if (!keys.count && !scan->table->undefined)
        diag_hint(cx,
                  bind_error(block->binder, DIAG_SAMPLE_WITHOUT_BUCKETS, sample->span,
                             "`%s` has no buckets to sample", scan->table->full_name.text),
                  "say what to hash: TABLESAMPLE (BUCKET 1 OUT OF 10 ON rand())");
    return keys;
}

/* (hash(keys) & 2147483647) % buckets = bucket - 1 */
static const Plan *sample_bucket(Block *block, const AstSample *sample, const PlanScan *scan)
{
    Ctx *cx = block->cx;
    Span span = sample->span;
    Exprs keys = sample_keys(block, sample, scan);
    int64_t bucket, buckets;
    if (!keys.count || !ast_integer(sample->amount, &bucket) ||
        !ast_integer(sample->buckets, &buckets))
        return &scan->base;
    if (bucket > buckets || buckets > INT32_MAX) {
        bind_error(block->binder, DIAG_SAMPLE_BUCKET_RANGE, span,
                   "there is no bucket %lld out of %lld", (long long)bucket, (long long)buckets);
        return &scan->base;
    }
    const char *name = table_bucketing_version(scan->table) == 2 ? "murmur_hash" : "hash";
    const Expr *hash = bind_checked(block->binder,
                                    expr_resolve_call(cx, function_find(name_from(name), HIVE_ALL),
                                                      keys, (CallSyntax){0}, span),
                                    span);
    hash = bind_operator(block, FN_BIT_AND, EXPRS(hash, expr_integer(cx, T_INT, INT32_MAX, span)),
                         span);
    hash =
        bind_operator(block, FN_MODULO, EXPRS(hash, expr_integer(cx, T_INT, buckets, span)), span);
    return plan_filter(
        cx, &scan->base,
        bind_operator(block, FN_EQ, EXPRS(hash, expr_integer(cx, T_INT, bucket - 1, span)), span));
}

static double sample_amount(const AstSample *sample)
{
    const AstLiteral *literal = AST_AS(AstLiteral, sample->amount);
    if (!literal)
        return 1;
    char *unit;
    double amount = strtod(literal->text.data, &unit);
    const char *units = "bkmg", *found = *unit ? strchr(units, ascii_lower(*unit)) : NULL;
    return found ? amount * (double)(1 << 10 * (found - units)) : amount;
}

static const Plan *sample_part(Block *block, const AstSample *sample, const PlanScan *scan)
{
    Ctx *cx = block->cx;
    ScanSample *part = NEW(cx, ScanSample);
    *part = (ScanSample){sample->type, sample_amount(sample)};
    Str input_format = setting_text(cx, setting_is(cx, SETTING_HIVE_EXECUTION_ENGINE, "tez")
                                            ? SETTING_HIVE_TEZ_INPUT_FORMAT
                                            : SETTING_HIVE_INPUT_FORMAT);
    if (sample->type == SAMPLE_PERCENT && part->amount > 100)
        bind_error(block->binder, DIAG_INVALID_QUERY, sample->span,
                   "a sample cannot be more than 100 percent");
    else if (sample->type != SAMPLE_ROWS &&
             !str_ends_with(input_format, STR("CombineHiveInputFormat")))
        diag_hint(
            cx,
            bind_error(
                block->binder, DIAG_INVALID_QUERY, sample->span,
                "sampling by size needs CombineHiveInputFormat, and this session reads with %.*s",
                STR_ARG(input_format)),
            "use TABLESAMPLE (BUCKET 1 OUT OF 10 ON rand()), or n ROWS");
    PlanScan sampled = *scan;
    sampled.sample = part;
    return plan_leaf(cx, &sampled);
}

const Plan *bind_table(Block *block, const AstTable *node)
{
    Binder *binder = block->binder;
    const AstQualifiedName *name = node->name;
    Name alias = node->alias ? node->alias->name : name->name->name;
    Definition *cte = name->database ? NULL : find_cte(binder, name->name->name);
    const Table *table = cte ? NULL : resolve_table(binder, name);
    if ((node->as_of_time || node->as_of_version) &&
        (cte || (!table->storage_handler.data && !table->undefined)))
        bind_error(binder, DIAG_TIME_TRAVEL, node->span,
                   "only an Iceberg table can be read as of a time or a version");
    if (cte || table_is_view(table)) {
        Rows rows = cte ? read_cte(binder, cte, name->span) : read_view(binder, table, name->span);
        add_relation(block, relation_of_rows(block->cx, alias, node->span, rows.columns));
        return rows.plan;
    }
    const Plan *plan = scan_table(block, table, alias, node->span);
    if (!node->sample)
        return plan;
    note_beyond_cbo(binder, "TABLESAMPLE", false);
    return (node->sample->type == SAMPLE_BUCKET ? sample_bucket : sample_part)(block, node->sample,
                                                                               plan_as_scan(plan));
}
