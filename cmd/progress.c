/* A thread that wakes a few times a second. */
#include "cmd/progress.h"

#include <stdio.h>
#include <time.h>

enum { TICKS_PER_SECOND = 5, NANOS = 1000000000 };

static void *tick(void *data)
{
    Progress *progress = data;
    pthread_mutex_lock(&progress->lock);
    while (!progress->is_ending) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += NANOS / TICKS_PER_SECOND;
        until.tv_sec += until.tv_nsec / NANOS;
        until.tv_nsec %= NANOS;
        pthread_cond_timedwait(&progress->wake, &progress->lock, &until);
        progress->ticks++;
        if (!progress->line || ++progress->quiet_ticks < TICKS_PER_SECOND)
            continue;
        fprintf(stderr, "\rrunning line %u: %.1f s (Ctrl-C cancels)\033[K", progress->line,
                (double)progress->ticks / TICKS_PER_SECOND);
        progress->is_shown = true;
    }
    pthread_mutex_unlock(&progress->lock);
    return NULL;
}

void progress_open(Progress *progress)
{
    *progress = (Progress){.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
    progress->is_open = pthread_create(&progress->thread, NULL, tick, progress) == 0;
}

void progress_close(Progress *progress)
{
    if (!progress->is_open)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->is_ending = true;
    pthread_cond_signal(&progress->wake);
    pthread_mutex_unlock(&progress->lock);
    pthread_join(progress->thread, NULL);
    progress->is_open = false;
}

void progress_follow(Progress *progress, unsigned line)
{
    if (!progress->is_open)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->line = line;
    progress->ticks = 0;
    pthread_mutex_unlock(&progress->lock);
    progress_wipe(progress);
}

void progress_wipe(Progress *progress)
{
    if (!progress->is_open)
        return;
    pthread_mutex_lock(&progress->lock);
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
    progress->is_shown = false;
    progress->quiet_ticks = 0;
    pthread_mutex_unlock(&progress->lock);
}
