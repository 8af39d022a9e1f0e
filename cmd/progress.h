/* A line on the terminal that counts the seconds of a long statement. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Zero shows nothing, whatever is called. */
typedef struct Progress {
    bool is_open, is_ending, is_shown;
    unsigned line;        /* of the statement at work, or 0 */
    unsigned ticks;       /* since it began */
    unsigned quiet_ticks; /* since the last output */
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
} Progress;

void progress_open(Progress *progress);
void progress_close(Progress *progress);
/* A statement begins on that line; 0 says that none is at work. */
void progress_follow(Progress *progress, unsigned line);
/* Wipes the line, before other output. */
void progress_wipe(Progress *progress);
