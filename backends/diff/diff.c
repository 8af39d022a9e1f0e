/* Pairs files by path, and then their statements: those with the same text, then those that write
 * the same tables, then the rest in order. */
#include "backends/diff/diff.h"

typedef struct Pairing {
    Arena *arena;
    PlanSummaries before, after;
    const PlanSummary **partners; /* of each in `after` */
    bool *is_taken;               /* of each in `before` */
} Pairing;

typedef struct Queue {
    VEC(uint32_t) indexes;
    uint32_t next;
} Queue;

typedef Str KeyOf(const PlanSummary *summary);

static Str text_of(const PlanSummary *summary)
{
    return (Str){(const char *)&summary->text_hash, sizeof summary->text_hash};
}

static Str title_of(const PlanSummary *summary)
{
    return summary->title;
}

static Str anything(const PlanSummary *summary)
{
    (void)summary;
    return STR("");
}

static void pair_by(Pairing *p, KeyOf *key_of)
{
    Map queues = {0};
    for (uint32_t i = 0; i < p->before.count; i++) {
        Queue *queue = MAP_ENSURE(p->arena, &queues, key_of(&p->before.items[i]), Queue);
        if (!p->is_taken[i])
            vec_push(p->arena, &queue->indexes, i);
    }
    for (uint32_t i = 0; i < p->after.count; i++) {
        Queue *queue = p->partners[i] ? NULL : map_get(&queues, key_of(&p->after.items[i]));
        if (!queue || queue->next == queue->indexes.count)
            continue;
        uint32_t partner = queue->indexes.items[queue->next++];
        p->is_taken[partner] = true;
        p->partners[i] = &p->before.items[partner];
    }
}

static bool is_column(Str subject)
{
    return str_starts_with(subject, STR("column "));
}

static void compare_facts(Arena *arena, PlanChange *change)
{
    Map before = {0};
    bool columns_differ = false;
    VEC_FOREACH (fact, change->before->facts)
        map_put(arena, &before, fact->key, fact);
    VEC_FOREACH (fact, change->after->facts) {
        const PlanFact *was = map_get(&before, fact->key);
        map_put(arena, &before, fact->key, NULL);
        columns_differ |= !was && is_column(fact->subject);
        /* The list of columns says something new only if their order is all that changed. */
        bool is_told = was && str_equal(fact->subject, STR("columns")) &&
                       (columns_differ || was->value.length != fact->value.length);
        if (!is_told && !(was && str_equal(was->value, fact->value)))
            vec_push(arena, &change->facts,
                     (FactChange){fact->subject, was ? was->value : (Str){0}, fact->value});
    }
    VEC_FOREACH (entry, before.entries) {
        const PlanFact *gone = entry->value;
        if (gone)
            vec_push(arena, &change->facts, (FactChange){gone->subject, gone->value, {0}});
    }
}

static void add_change(Arena *arena, PlanDiff *diff, const PlanSummary *before,
                       const PlanSummary *after, double most_increase)
{
    PlanChange change = {before, after,
                         .fails = after && after->is_refused && !(before && before->is_refused)};
    if (before && after && before->cost > 0 && after->cost > 0) {
        change.cost_increase = 100 * (after->cost / before->cost - 1);
        change.fails |= change.cost_increase > most_increase + 1e-9;
    }
    /* Where one side has no plan, all that there is to say is why. */
    const PlanSummary *only = before ? before : after;
    if (before && after &&
        str_equal(before->title, STR("statement")) == str_equal(after->title, STR("statement")))
        compare_facts(arena, &change);
    else if (after && after->is_refused)
        vec_push(arena, &change.facts,
                 (FactChange){STR("refused"), {0}, after->facts.items[0].value});
    else if (before && after)
        vec_push(arena, &change.facts,
                 (FactChange){STR("refused"), only->facts.items[0].value, {0}});
    else
        VEC_FOREACH (fact, only->facts)
            if (after && !is_column(fact->subject))
                vec_push(arena, &change.facts, (FactChange){fact->subject, {0}, fact->value});

    diff->failures += change.fails;
    if (before && after && !change.fails && !change.facts.count && change.cost_increase > -0.5 &&
        change.cost_increase < 0.5)
        diff->unchanged++;
    else
        vec_push(arena, &diff->changes, change);
}

static void compare_files(Arena *arena, PlanDiff *diff, PlanSummaries before, PlanSummaries after,
                          double most_increase)
{
    Pairing p = {arena, before, after, ARENA_ARRAY(arena, const PlanSummary *, after.count),
                 ARENA_ARRAY(arena, bool, before.count)};
    pair_by(&p, text_of);
    pair_by(&p, title_of);
    pair_by(&p, anything);
    for (uint32_t i = 0; i < after.count; i++)
        add_change(arena, diff, p.partners[i], &after.items[i], most_increase);
    for (uint32_t i = 0; i < before.count; i++)
        if (!p.is_taken[i])
            add_change(arena, diff, &before.items[i], NULL, most_increase);
}

/* Two inputs are compared with each other, whatever they are called. */
static Str key_of_file(const Repository *repository, const RepoFile *file, bool is_one_tree)
{
    if (is_one_tree || file->is_named)
        return is_one_tree ? str_from(file->path) : STR("");
    Str key = str_from(file->real);
    str_take_prefix(&key, repository->first_input);
    return key;
}

PlanDiff diff_plans(Repository *before, Repository *after, double most_increase)
{
    Arena *arena = after->arena;
    PlanSummaries *old = summarize_plans(before), *new = summarize_plans(after);
    bool is_one_tree = before->options.at_revision;
    Map old_by_key = {0};
    for (uint32_t i = 0; i < before->files.count; i++)
        if (before->files.items[i]->is_selected)
            map_put(arena, &old_by_key, key_of_file(before, before->files.items[i], is_one_tree),
                    &old[i]);

    PlanDiff diff = {0};
    for (uint32_t i = 0; i < after->files.count; i++) {
        if (!after->files.items[i]->is_selected)
            continue;
        Str key = key_of_file(after, after->files.items[i], is_one_tree);
        const PlanSummaries *was = map_get(&old_by_key, key);
        map_put(arena, &old_by_key, key, NULL);
        compare_files(arena, &diff, was ? *was : (PlanSummaries){0}, new[i], most_increase);
    }
    VEC_FOREACH (entry, old_by_key.entries)
        if (entry->value)
            compare_files(arena, &diff, *(const PlanSummaries *)entry->value, (PlanSummaries){0},
                          most_increase);
    return diff;
}
