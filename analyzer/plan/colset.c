/* Set algebra on column ids. */
#include "analyzer/plan/colset.h"

#include <sys/param.h>

static ColSet trimmed(const uint64_t *words, uint32_t first, uint32_t count)
{
    for (; count && !words[0]; count--) {
        words++;
        first++;
    }
    while (count && !words[count - 1])
        count--;
    if (count <= 1)
        return count ? (ColSet){first, 1, {.word = words[0]}} : (ColSet){0};
    return (ColSet){first, count, {.words = words}};
}

static uint32_t end_word(ColSet set)
{
    return set.first_word + set.word_count;
}

static void cover(Arena *arena, ColSetBuilder *builder, uint32_t first, uint32_t end)
{
    uint32_t old_first = builder->first_word, old_count = builder->word_count;
    if (old_count) {
        if (first >= old_first && end <= old_first + old_count)
            return;
        /* Doubling in the direction of growth keeps many additions linear. */
        first = first < old_first ? first - MIN(first, old_count) : old_first;
        end = end > old_first + old_count ? end + old_count : old_first + old_count;
    }
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, end - first);
    if (old_count)
        memcpy(words + (old_first - first), builder->words, old_count * sizeof *words);
    *builder = (ColSetBuilder){words, first, end - first};
}

void colset_add_all(Arena *arena, ColSetBuilder *builder, ColSet set)
{
    if (colset_is_empty(set))
        return;
    cover(arena, builder, set.first_word, end_word(set));
    for (uint32_t i = set.first_word; i < end_word(set); i++)
        builder->words[i - builder->first_word] |= colset_word(&set, i);
}

ColSet colset_finish(const ColSetBuilder *builder)
{
    return trimmed(builder->words, builder->first_word, builder->word_count);
}

ColSet colset_from(Arena *arena, const ColumnId *ids, uint32_t count)
{
    ColSetBuilder builder = {0};
    for (uint32_t i = 0; i < count; i++)
        colset_add_all(arena, &builder, colset_of(ids[i]));
    return colset_finish(&builder);
}

ColSet colset_range(Arena *arena, ColumnId first, uint32_t count)
{
    ColSetBuilder builder = {0};
    cover(arena, &builder, first / 64, (first + count) / 64 + 1);
    for (ColumnId id = first; id < first + count; id++)
        builder.words[id / 64 - builder.first_word] |= (uint64_t)1 << id % 64;
    return colset_finish(&builder);
}

ColSet colset_union(Arena *arena, ColSet a, ColSet b)
{
    if (a.word_count == 1 && b.word_count == 1 && a.first_word == b.first_word) {
        a.word |= b.word;
        return a;
    }
    if (colset_is_subset(b, a))
        return a;
    if (colset_is_subset(a, b))
        return b;
    uint32_t first = MIN(a.first_word, b.first_word);
    uint32_t count = MAX(end_word(a), end_word(b)) - first;
    uint64_t *words = arena_alloc_raw(arena, count * sizeof *words);
    for (uint32_t i = 0; i < count; i++)
        words[i] = colset_word(&a, first + i) | colset_word(&b, first + i);
    return (ColSet){first, count, {.words = words}};
}

/* The part of `a` in words [first, end) that is in `b`, or with `flip` all ones, that is not. */
static ColSet masked(Arena *arena, ColSet a, ColSet b, uint64_t flip, uint32_t first, uint32_t end)
{
    if (first >= end)
        return (ColSet){0};
    if (end - first == 1) {
        uint64_t word = colset_word(&a, first) & (colset_word(&b, first) ^ flip);
        return word ? (ColSet){first, 1, {.word = word}} : (ColSet){0};
    }
    uint64_t *words = arena_alloc_raw(arena, (end - first) * sizeof *words);
    for (uint32_t i = first; i < end; i++)
        words[i - first] = colset_word(&a, i) & (colset_word(&b, i) ^ flip);
    return trimmed(words, first, end - first);
}

ColSet colset_intersect(Arena *arena, ColSet a, ColSet b)
{
    return masked(arena, a, b, 0, MAX(a.first_word, b.first_word), MIN(end_word(a), end_word(b)));
}

ColSet colset_minus(Arena *arena, ColSet a, ColSet b)
{
    if (!colset_overlaps(a, b))
        return a;
    if (colset_is_subset(a, b))
        return (ColSet){0};
    return masked(arena, a, b, UINT64_MAX, a.first_word, end_word(a));
}

bool colset_is_subset(ColSet part, ColSet whole)
{
    for (uint32_t i = part.first_word; i < end_word(part); i++)
        if (colset_word(&part, i) & ~colset_word(&whole, i))
            return false;
    return true;
}

bool colset_overlaps(ColSet a, ColSet b)
{
    uint32_t end = MIN(end_word(a), end_word(b));
    for (uint32_t i = MAX(a.first_word, b.first_word); i < end; i++)
        if (colset_word(&a, i) & colset_word(&b, i))
            return true;
    return false;
}

ColumnId colset_next(ColSet set, ColumnId after)
{
    ColumnId from = MAX(after + 1, set.first_word * 64);
    uint64_t mask = UINT64_MAX << from % 64;
    for (uint32_t i = from / 64; i < end_word(set); i++, mask = UINT64_MAX) {
        uint64_t word = colset_word(&set, i) & mask;
        if (word)
            return i * 64 + (uint32_t)__builtin_ctzll(word);
    }
    return 0;
}
