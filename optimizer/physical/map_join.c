/* Whether one side of a join is small enough to hold in memory, by each engine's rules. Tez and
 * Spark judge by estimates. MapReduce judges by the files of whole tables, and otherwise leaves the
 * choice to a conditional task at run time. */
#include "optimizer/physical/planner.h"

/* What a row costs in a hash table beyond its bytes. */
enum { HASH_ENTRY_BYTES = 8 };

bool can_be_held(JoinKind kind, uint32_t side)
{
    return side == 1 ? !join_pads_left(kind) : kind == JOIN_INNER || kind == JOIN_RIGHT;
}

double hash_table_bytes(const Operator *input)
{
    return input->bytes + input->rows * HASH_ENTRY_BYTES;
}

bool is_map_join(const Operator *op)
{
    return op->kind == OPERATOR_STEP && op->plan->kind == PLAN_JOIN &&
           (op->join.strategy == STRATEGY_MAP || op->join.strategy == STRATEGY_BUCKET_MAP);
}

/* The hash tables that the task which streams this operator holds already. */
static double held_bytes(const Operator *op)
{
    double bytes = 0;
    while (op->kind == OPERATOR_STEP && op->inputs.count) {
        bytes += is_map_join(op) ? op->join.hash_table_bytes : 0;
        op = op->inputs.items[is_map_join(op) ? 1 - op->join.build : 0];
    }
    return bytes;
}

const PlanScan *scan_beneath(const Operator *op)
{
    while (op->kind == OPERATOR_STEP &&
           (op->plan->kind == PLAN_PROJECT || op->plan->kind == PLAN_FILTER))
        op = op->inputs.items[0];
    return op->kind == OPERATOR_STEP ? plan_as_scan(op->plan) : NULL;
}

static const char *name_of_side(Ctx *cx, const Operator *side)
{
    const PlanScan *scan = scan_beneath(side);
    return scan ? str_format(cx->arena, "`%s`", scan->alias.text).data : "the smaller side";
}

static const char *too_large(Ctx *cx, const Operator *side, double bytes, double held,
                             SettingId limit)
{
    Buf text = buf_new(cx->arena);
    buf_format(&text, "%s is ", name_of_side(cx, side));
    print_bytes(&text, bytes);
    if (bytes <= (double)setting_int(cx, limit)) {
        buf_text(&text, " beside ");
        print_bytes(&text, held);
        buf_text(&text, " held for other joins");
    }
    buf_text(&text, ", the limit is ");
    print_bytes(&text, (double)setting_int(cx, limit));
    if (bytes + held < 1e9)
        buf_format(&text, "; SET %s=%.0f000000", setting_name(limit), (bytes + held) * 1.2e-6 + 1);
    return buf_view(&text).data;
}

static bool is_hinted(const Planner *planner, const Operator *side, const char *hint)
{
    const PlanScan *scan = scan_beneath(side);
    for (uint32_t i = 0; scan && i < planner->physical->statement->hints.count; i++) {
        const AstHint *written = planner->physical->statement->hints.items[i];
        AST_FOREACH (AstName, alias, written->args)
            if (name_is(written->name, hint) && name_equal(alias->name, scan->alias))
                return true;
    }
    return false;
}

const char *hint_note(const Planner *planner, Operator *const *inputs, const MapJoinChoice *choice)
{
    for (uint32_t side = 0; side < 2; side++) {
        if (is_hinted(planner, inputs[side], "mapjoin") && choice->obstacle)
            return "the MAPJOIN hint counts only on MapReduce, with hive.ignore.mapjoin.hint=false";
        if (is_hinted(planner, inputs[side], "streamtable") && choice->obstacle)
            return str_format(planner->cx->arena,
                              "by its hint, %s is streamed and the other side buffered",
                              name_of_side(planner->cx, inputs[side]))
                .data;
    }
    return NULL;
}

/* The bytes of a side's files, or a negative number if it is no plain table. */
static double file_bytes(Ctx *cx, const Operator *side)
{
    const PlanScan *scan = scan_beneath(side);
    return scan ? estimate_scan_bytes(cx, scan) : -1;
}

static void choose_for_mapreduce(Ctx *cx, JoinKind kind, Operator *const *inputs,
                                 MapJoinChoice *choice)
{
    double bytes[2] = {file_bytes(cx, inputs[0]), file_bytes(cx, inputs[1])};
    if (kind == JOIN_INNER && (bytes[0] >= 0 || bytes[1] >= 0))
        choice->build = bytes[1] >= 0 && (bytes[0] < 0 || bytes[1] <= bytes[0]);
    double own = choice->bytes = bytes[choice->build];
    if (own >= 0 && setting_bool(cx, SETTING_HIVE_AUTO_CONVERT_JOIN_NOCONDITIONALTASK) &&
        own <= (double)setting_int(cx, SETTING_HIVE_AUTO_CONVERT_JOIN_NOCONDITIONALTASK_SIZE))
        return;
    for (uint32_t side = 0; side < 2; side++)
        choice->conditional_jobs +=
            can_be_held(kind, side) &&
            bytes[side] <= (double)setting_int(cx, SETTING_HIVE_MAPJOIN_SMALLTABLE_FILESIZE);
    choice->obstacle =
        choice->conditional_jobs
            ? "a conditional task decides at run time, by hive.mapjoin.smalltable.filesize"
            : too_large(cx, inputs[choice->build], own, 0,
                        SETTING_HIVE_MAPJOIN_SMALLTABLE_FILESIZE);
}

static const char *size_obstacle(Ctx *cx, Operator *const *inputs, const MapJoinChoice *choice,
                                 uint32_t buckets)
{
    const Operator *small = inputs[choice->build];
    if (small->assumed && choice->bytes > 1e4)
        return "no statistics say that a side is small; ANALYZE the tables";
    SettingId limit = SETTING_HIVE_AUTO_CONVERT_JOIN_NOCONDITIONALTASK_SIZE;
    double held = held_bytes(inputs[1 - choice->build]);
    if (choice->bytes / buckets + held > (double)setting_int(cx, limit))
        return too_large(cx, small, choice->bytes, held, limit);
    int64_t most_entries = setting_int(cx, SETTING_HIVE_AUTO_CONVERT_JOIN_HASHTABLE_MAX_ENTRIES);
    if (most_entries > 0 && small->rows / buckets > (double)most_entries)
        return "the smaller side has more rows than hive.auto.convert.join.hashtable.max.entries";
    return NULL;
}

MapJoinChoice choose_map_join(Planner *planner, JoinKind kind, Operator *const *inputs,
                              uint32_t smaller, uint32_t buckets)
{
    Ctx *cx = planner->cx;
    MapJoinChoice choice = {.build = !can_be_held(kind, smaller) && can_be_held(kind, 1 - smaller)
                                         ? 1 - smaller
                                         : smaller};
    choice.bytes = hash_table_bytes(inputs[choice.build]);
    bool takes_hints = planner->engine == ENGINE_MR && planner->physical->statement->hints.count &&
                       !setting_bool(cx, SETTING_HIVE_IGNORE_MAPJOIN_HINT);
    for (uint32_t side = 0; takes_hints && side < 2; side++)
        if (is_hinted(planner, inputs[side], "mapjoin") && can_be_held(kind, side))
            return (MapJoinChoice){.build = side, .bytes = hash_table_bytes(inputs[side])};

    if (!setting_bool(cx, SETTING_HIVE_AUTO_CONVERT_JOIN))
        choice.obstacle = "hive.auto.convert.join is false";
    else if (!can_be_held(kind, choice.build))
        choice.obstacle = "a full join preserves both sides";
    else if (planner->engine == ENGINE_MR)
        choose_for_mapreduce(cx, kind, inputs, &choice);
    else
        choice.obstacle = size_obstacle(cx, inputs, &choice, buckets);
    if (choice.obstacle && choice.build != smaller && !inputs[smaller]->assumed &&
        planner->engine != ENGINE_MR &&
        hash_table_bytes(inputs[smaller]) <=
            (double)setting_int(cx, SETTING_HIVE_AUTO_CONVERT_JOIN_NOCONDITIONALTASK_SIZE) &&
        setting_bool(cx, SETTING_HIVE_AUTO_CONVERT_JOIN))
        choice.obstacle =
            str_format(
                cx->arena,
                "%s is small, but its rows are preserved, so it cannot be the side in memory",
                name_of_side(cx, inputs[smaller]))
                .data;
    return choice;
}
