/* Threads that draw tasks from one counter. */
#include "ast/base/workers.h"

#include <sched.h>
#include <stdatomic.h>

#include "ast/base/limits.h"

enum { MOST_THREADS = 256 };

typedef struct {
    void (*task)(void *data, size_t index, unsigned worker);
    void *data;
    size_t task_count;
    atomic_size_t next_task;
    atomic_uint next_worker;
} Queue;

unsigned workers_available(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

static void drain(Queue *queue, unsigned worker)
{
    for (size_t index; (index = queue->next_task++) < queue->task_count;)
        queue->task(queue->data, index, worker);
}

static void *drain_as_helper(void *data)
{
    Queue *queue = data;
    drain(queue, queue->next_worker++);
    return NULL;
}

bool workers_start(pthread_t *thread, void *(*work)(void *data), void *data)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, LIMIT_STACK_BYTES);
    bool started = pthread_create(thread, &attributes, work, data) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void workers_run(unsigned threads, size_t task_count,
                 void (*task)(void *data, size_t index, unsigned worker), void *data)
{
    Queue queue = {task, data, task_count, 0, 1};
    pthread_t helpers[MOST_THREADS];
    unsigned started = 0;
    while (started + 1 < threads && started + 1 < task_count && started < MOST_THREADS &&
           workers_start(&helpers[started], drain_as_helper, &queue))
        started++;
    drain(&queue, 0);
    while (started)
        pthread_join(helpers[--started], NULL);
}

void workers_on_large_stack(void *(*work)(void *data), void *data)
{
    pthread_t thread;
    if (workers_start(&thread, work, data))
        pthread_join(thread, NULL);
    else
        work(data);
}
