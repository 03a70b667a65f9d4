#include "lab/run/jobs.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

struct queue {
    job *run;
    void *user;
    pthread_mutex_t lock; /* guards the rest */
    size_t next, end;     /* a failure pulls `end` in to its own index */
    hl_status status;
    struct hl_error *error;
};

static void *work(void *user)
{
    struct queue *queue = user;
    pthread_mutex_lock(&queue->lock);
    while (queue->next < queue->end) {
        size_t index = queue->next++;
        struct hl_error error = {""};
        pthread_mutex_unlock(&queue->lock);
        hl_status status = queue->run(queue->user, index, &error);
        pthread_mutex_lock(&queue->lock);
        if (status != HL_OK && index < queue->end) {
            queue->end = index;
            queue->status = status;
            *queue->error = error;
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

hl_status run_jobs(size_t count, unsigned width, job *run, void *user, struct hl_error *error)
{
    struct queue queue = {run, user, PTHREAD_MUTEX_INITIALIZER, 0, count, HL_OK, error};
    pthread_t workers[MAX_JOBS];
    size_t started = 0, wanted = min_u64(min_u64(width, count), MAX_JOBS);
    while (started + 1 < wanted && pthread_create(&workers[started], NULL, work, &queue) == 0)
        started++;
    work(&queue);
    while (started > 0)
        pthread_join(workers[--started], NULL);
    return queue.status;
}

unsigned default_jobs(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0
               ? (unsigned)min_u64((uint64_t)CPU_COUNT(&cores), 4)
               : 1;
}
