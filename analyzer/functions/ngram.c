/* Sentences, words and the commonest runs of words. Hive prunes rare runs as it goes and so
 * estimates; these counts are exact. */
#include <stdlib.h>
#include <sys/param.h>

#include "analyzer/functions/family.h"
#include "analyzer/functions/unicode.h"
#include "analyzer/types/value_set.h"
#include "ast/base/utf8.h"

typedef VEC(Value) Values;

static CharacterClass class_at(Str text, size_t at)
{
    return at < text.length ? character_class(utf8_next(text, &at)) : CHARACTER_SPACE;
}

static bool is_word_part(CharacterClass class)
{
    return class != CHARACTER_OTHER && class != CHARACTER_SPACE;
}

static bool is_one_of(Str text, size_t at, const char *marks)
{
    return at < text.length && text.data[at] && strchr(marks, text.data[at]);
}

/* A word may hold one mark between two letters, or between two digits. */
static size_t word_end(Str text, size_t at)
{
    for (;;) {
        bool digit = class_at(text, at) == CHARACTER_DIGIT;
        at = utf8_skip(text, at, 1);
        CharacterClass after = class_at(text, at + 1);
        if (is_one_of(text, at, digit ? ",.'\"" : "-_.'\"") && is_word_part(after) &&
            (after == CHARACTER_DIGIT) == digit)
            at++;
        else if (!is_word_part(class_at(text, at)))
            return at;
    }
}

/* A full stop ends a sentence only before a space and then no small letter or digit. */
static bool ends_sentence(Str text, size_t at)
{
    if (text.data[at] != '.')
        return is_one_of(text, at, "!?") ||
               str_starts_with(str_slice(text, at, text.length), STR("。"));
    size_t next = at + 1;
    while (is_one_of(text, next, ")]\"'"))
        next++;
    size_t spaces = next;
    while (is_one_of(text, next, " \t\r\n"))
        next++;
    return next > spaces && class_at(text, next) != CHARACTER_LOWER &&
           class_at(text, next) != CHARACTER_DIGIT;
}

KERNEL(sentences)
{
    Str text = args[0].string;
    Values all = {0}, words = {0};
    if (args[0].is_null)
        return NULL_VALUE;
    for (size_t at = 0, next; at < text.length; at = next) {
        bool word = is_word_part(class_at(text, at));
        next = word ? word_end(text, at) : utf8_skip(text, at, 1);
        if (word)
            vec_push(site->eval->arena, &words, value_string(str_slice(text, at, next)));
        if (words.count ? next == text.length || (!word && ends_sentence(text, at))
                        : next == text.length && !all.count) {
            vec_push(site->eval->arena, &all, value_list(words.items, words.count));
            words = (Values){0};
        }
    }
    return value_list(all.items, all.count);
}

typedef struct Tally {
    ValueSet runs;
    VEC(double) counts;
    int64_t wanted;
} Tally;

static const Type *run_type(const CallSite *site)
{
    return type_element(site->call->type)->fields[0].type;
}

static void count_run(CallSite *site, Tally *tally, Value run, double count)
{
    Arena *arena = site->eval->state_arena;
    int64_t at = value_set_find(&tally->runs, run_type(site), run);
    if (at >= 0) {
        tally->counts.items[at] += count;
        return;
    }
    value_set_add(arena, &tally->runs, run_type(site), value_copy(arena, run_type(site), run));
    vec_push(arena, &tally->counts, count);
}

/* `shape` is the length of a run, or a context whose NULLs are the words to count. */
static void count_sentence(CallSite *site, Tally *tally, ValueList words, Value shape)
{
    bool has_context = site->call->params[1]->kind == TYPE_ARRAY;
    size_t length = has_context ? shape.list.count : (size_t)shape.integer;
    Value *run = new_values(site, MIN(length, words.count));
    for (size_t start = 0; start + length <= words.count; start++) {
        size_t taken = 0, i = 0;
        for (; i < length; i++) {
            if (!has_context || shape.list.items[i].is_null)
                run[taken++] = words.items[start + i];
            else if (!value_equal(T_STRING, shape.list.items[i], words.items[start + i]))
                break;
        }
        if (i == length && taken)
            count_run(site, tally, value_list(run, taken), 1);
    }
}

ADD_ROW(count_runs)
{
    Tally *tally = memory;
    tally->wanted = args[2].integer;
    if (tally->wanted < 1 || (site->call->params[1]->kind != TYPE_ARRAY && args[1].integer < 1)) {
        eval_fail(site->eval, "the counts given to `%s` must be 1 or more",
                  site->call->function->name.data);
        return;
    }
    bool nested = type_element(site->call->params[0])->kind == TYPE_ARRAY;
    ValueList all = nested ? args[0].list : (ValueList){args, 1};
    for (size_t i = 0; i < all.count; i++)
        if (!all.items[i].is_null)
            count_sentence(site, tally, all.items[i].list, args[1]);
}
UPDATE(count_runs)

MERGE(merge_tallies)
{
    Tally *tally = into;
    const Tally *more = from;
    tally->wanted = MAX(tally->wanted, more->wanted);
    for (uint32_t i = 0; i < more->counts.count; i++)
        count_run(site, tally, more->runs.values.items[i], more->counts.items[i]);
}

static int commonest_first(const void *left, const void *right, void *type)
{
    const Value *a = ((const Value *)left)->list.items, *b = ((const Value *)right)->list.items;
    int order = real_compare(b[1].real, a[1].real);
    return order ? order : value_compare(type, a[0], b[0]);
}

FINISH(finish_tally)
{
    const Tally *tally = memory;
    size_t count = tally->counts.count;
    Value *entries = new_values(site, 3 * count), *fields = entries + count;
    for (size_t i = 0; i < count; i++) {
        fields[2 * i] = tally->runs.values.items[i];
        fields[2 * i + 1] = value_real(tally->counts.items[i]);
        entries[i] = value_list(&fields[2 * i], 2);
    }
    qsort_r(entries, count, sizeof(Value), commonest_first, (void *)run_type(site));
    return count ? value_list(entries, MIN(count, (size_t)tally->wanted)) : NULL_VALUE;
}

static const Aggregate counter = {sizeof(Tally), count_runs_rows, merge_tallies, finish_tally};

static bool ngram_rule(Resolver *r)
{
    const Type *word = type_element(arg_type(r, 0)), *shape = arg_type(r, 1);
    if ((word->kind == TYPE_ARRAY ? type_element(word) : word)->kind != TYPE_STRING)
        return refuse_type(r, 0, "an array of strings, or an array of those");
    return shape->kind != TYPE_ARRAY || type_element(shape)->kind == TYPE_STRING ||
           refuse_type(r, 1, "an array of strings");
}

#define RUNS "array<struct<ngram:array<string>,estfrequency:double>>"

static const Function functions[] = {
    SCALAR("sentences", HIVE_ALL, 0,
           "array<array<string>> <- primitive>string [primitive primitive", sentences,
           "sentences(text[, language, country]): the words of each sentence"),
    AGGREGATE("ngrams", HIVE_ALL, STRICT, RUNS " <- array integer integer [integer", &counter,
              "ngrams(words, n, k[, precision]): the k commonest runs of n words",
              .rule = ngram_rule),
    AGGREGATE("context_ngrams", HIVE_ALL, STRICT, RUNS " <- array array integer [integer", &counter,
              "context_ngrams(words, context, k[, precision]): the k commonest words in place of "
              "the context's NULLs",
              .rule = ngram_rule),
};
DEFINE_FAMILY(ngram, functions);
