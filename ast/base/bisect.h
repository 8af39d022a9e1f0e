/* Binary search over anything that has positions. */
#pragma once

#include <stddef.h>

/* The first `index` from `low` up to `high` at which `is_before`, an expression of it, is false; or
 * `high`. It must be true of some first positions and of no others. */
#define BISECT(index, low, high, is_before)                                                        \
    ({                                                                                             \
        size_t low_ = (low), high_ = (high);                                                       \
        while (low_ < high_) {                                                                     \
            size_t index = low_ + (high_ - low_) / 2; /* NOLINT(bugprone-macro-parentheses) */     \
            if (is_before)                                                                         \
                low_ = (index) + 1;                                                                \
            else                                                                                   \
                high_ = (index);                                                                   \
        }                                                                                          \
        low_;                                                                                      \
    })
