/* What a change to scripts does to their plans. */
#pragma once

#include "backends/repository/repository.h"

/* One thing about a plan, in words: "scan dwd.orders" and "2 of 365 partitions, 1.2 MB". */
typedef struct PlanFact {
    Str key; /* the same in two plans for the same thing */
    Str subject, value;
} PlanFact;

typedef struct PlanSummary {
    const RepoFile *file;
    uint32_t line;
    Str title; /* "insert into dws.totals", "query" */
    uint64_t text_hash;
    double cost; /* 0 if it has no plan */
    bool is_refused, is_assumed;
    VEC(PlanFact) facts;
} PlanSummary;
typedef VEC(PlanSummary) PlanSummaries;

/* For each of the repository's files, its statements that have a plan or an error. */
PlanSummaries *summarize_plans(Repository *repository);

/* A value is absent on the side that lacks the thing. */
typedef struct FactChange {
    Str subject, before, after;
} FactChange;

/* A statement that was added has no `before`, and one that was removed no `after`. */
typedef struct PlanChange {
    const PlanSummary *before, *after;
    VEC(FactChange) facts;
    double cost_increase; /* in percent; 0 unless both have a plan */
    bool fails;
} PlanChange;

typedef struct PlanDiff {
    VEC(PlanChange) changes;
    unsigned unchanged, failures;
} PlanDiff;

/* Files are paired by their paths from the inputs. A change fails if its statement no longer
 * compiles, or its cost rises by more percent than `most_increase`. */
PlanDiff diff_plans(Repository *before, Repository *after, double most_increase);

void diff_write_text(Buf *out, const PlanDiff *diff, bool color);
void diff_write_markdown(Buf *out, const PlanDiff *diff);
