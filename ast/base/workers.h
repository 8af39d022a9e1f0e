/* Runs numbered tasks on several threads. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* The cores that this process may use. */
unsigned workers_available(void);

/* Calls task(data, index, worker) for each index below task_count, starting them in order, on at
 * most `threads` threads, of which the caller's is worker 0. Returns when all have ended. */
void workers_run(unsigned threads, size_t task_count,
                 void (*task)(void *data, size_t index, unsigned worker), void *data);

/* Calls work(data) on a stack of LIMIT_STACK_BYTES, as the other workers have, and waits. */
void workers_on_large_stack(void *(*work)(void *data), void *data);
/* The same without waiting; the caller joins the thread. False if none could be started. */
bool workers_start(pthread_t *thread, void *(*work)(void *data), void *data);
