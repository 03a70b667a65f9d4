/* Threads. The program's are virtual, and share the runtime's one real thread. Each that
 * RunAgentThread starts is real, but runs only when the runtime's thread gives it the turn, which
 * is at the end of a callback or while that thread waits for a monitor. It gives the turn back when
 * it must wait itself. So the order of everything follows from the source and the seed. */
#include "hosts/common/foreign.h"
#include "hosts/jvm/state.h"

#include <stdio.h>

struct java_thread *new_thread(struct own_object *object)
{
    struct java_thread *thread = new_zeroed(sizeof *thread);
    *thread = (struct java_thread){.jni = &host.tables[JNI_TABLE].jni,
                                   .object = object,
                                   .number = host.threads.count,
                                   .priority = JVMTI_THREAD_NORM_PRIORITY};
    object->thread = thread;
    PUSH(&host.threads, thread);
    return thread;
}

jvmtiError resolve_thread(jthread thread, const char *function, struct java_thread **resolved)
{
    const struct own_object *object = thread ? resolve(thread, function).own : host.thread->object;
    REQUIRE(object && object->type == class_signed("Ljava/lang/Thread;"), INVALID_THREAD);
    REQUIRE(object->thread && !object->thread->ended, THREAD_NOT_ALIVE);
    *resolved = object->thread;
    return JVMTI_ERROR_NONE;
}

static bool can_go_on(const struct java_thread *thread)
{
    bool woken = !thread->waiting_since || (thread->deadline && thread->deadline <= host.clock);
    return !thread->ended && woken && !(thread->wants && thread->wants->owner);
}

static void await(sem_t *turn)
{
    while (sem_wait(turn) != 0)
        continue;
}

static void give_turn(struct java_thread *thread)
{
    struct java_thread *giver = host.thread;
    host.thread = thread;
    host.exits_this_turn = 0;
    sem_post(&thread->turn);
    await(&host.runtime_turn);
    host.thread = giver;
}

/* Returns whether any could run. */
static bool run_each_once(void)
{
    bool ran = false;
    for (size_t i = 0; i < host.agent_threads.count; i++) {
        if (can_go_on(host.agent_threads.items[i])) {
            give_turn(host.agent_threads.items[i]);
            ran = true;
        }
    }
    return ran;
}

/* One may wake another, so there are several rounds, but busy threads must not starve the program.
 */
void run_agent_threads(void)
{
    enum { ROUNDS = 8 };
    for (int round = 0; round < ROUNDS && run_each_once(); round++)
        continue;
}

/* Nothing is allocated while everybody waits, so the clock is moved to the next deadline. */
static bool skip_to_deadline(void)
{
    uint64_t earliest = UINT64_MAX;
    for (size_t i = 0; i < host.threads.count; i++) {
        const struct java_thread *thread = host.threads.items[i];
        if (thread->waiting_since && thread->deadline > host.clock)
            earliest = min_u64(earliest, thread->deadline);
    }
    if (earliest != UINT64_MAX)
        host.clock = earliest;
    return earliest != UINT64_MAX;
}

void hand_over(void)
{
    struct java_thread *self = host.thread;
    if (self->start) {
        sem_post(&host.runtime_turn);
        await(&self->turn);
        return;
    }
    while (!can_go_on(self))
        if (!run_each_once() && !skip_to_deadline())
            host_abort("deadlock: a callback waits for the raw monitor '%s', and no thread can run",
                       self->wants->name);
}

static void *run(void *user)
{
    struct java_thread *self = user;
    await(&self->turn);
    on_hosted_thread = true;
    foreign_memory_count(true);
    POST(THREAD_START, ThreadStart, jvmti, THIS_JNI, THIS_THREAD)
    self->start(&self->environment->jvmti, &self->jni, self->argument);
    drop_locals(0);
    POST(THREAD_END, ThreadEnd, jvmti, THIS_JNI, THIS_THREAD)
    self->ended = true;
    on_hosted_thread = false; /* its destructors run out of turn */
    foreign_memory_count(false);
    sem_post(&host.runtime_turn);
    return NULL;
}

static jvmtiError JNICALL RunAgentThread(jvmtiEnv *jvmti, jthread reference,
                                         jvmtiStartFunction start, const void *argument,
                                         jint priority)
{
    pthread_t real;
    ADMIT(LIVE);
    struct own_object *object = resolve(reference, __func__).own;
    REQUIRE(object && object->type == class_signed("Ljava/lang/Thread;") && !object->thread,
            INVALID_THREAD);
    REQUIRE(start, NULL_POINTER);
    REQUIRE(priority >= JVMTI_THREAD_MIN_PRIORITY && priority <= JVMTI_THREAD_MAX_PRIORITY,
            INVALID_PRIORITY);
    struct java_thread *thread = new_thread(object);
    thread->start = start;
    thread->environment = environment_of(jvmti);
    thread->argument = (void *)argument;
    thread->priority = priority;
    sem_init(&thread->turn, 0, 0);
    thread->ended = pthread_create(&real, NULL, run, thread) != 0;
    REQUIRE(!thread->ended, OUT_OF_MEMORY);
    pthread_detach(real);
    PUSH(&host.agent_threads, thread);
    return subscribe();
}

static jvmtiError JNICALL GetCurrentThread(jvmtiEnv *jvmti, jthread *thread)
{
    ADMIT(LIVE);
    REQUIRE(thread, NULL_POINTER);
    *thread = THIS_THREAD;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL GetAllThreads(jvmtiEnv *jvmti, jint *count, jthread **threads)
{
    VEC(jthread) list = {0};
    ADMIT(LIVE);
    REQUIRE(count && threads, NULL_POINTER);
    for (size_t i = 0; i < host.threads.count; i++)
        if (i != SERVICE_THREAD && !host.threads.items[i]->ended)
            PUSH(&list, local_to(host.threads.items[i]->object));
    *count = (jint)list.count;
    *threads = give_copy(list.items, list.count * sizeof(jthread));
    vec_free(&system_allocator, &list);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL GetThreadInfo(jvmtiEnv *jvmti, jthread reference, jvmtiThreadInfo *info)
{
    char name[32];
    ADMIT(LIVE);
    const struct own_object *object =
        reference ? resolve(reference, __func__).own : host.thread->object;
    REQUIRE(object && object->type == class_signed("Ljava/lang/Thread;"), INVALID_THREAD);
    REQUIRE(info, NULL_POINTER);
    const struct java_thread *thread = object->thread;
    *info = (jvmtiThreadInfo){.priority = thread ? thread->priority : JVMTI_THREAD_NORM_PRIORITY,
                              .is_daemon = thread && thread->start};
    snprintf(name, sizeof name, "Thread-%zu", thread ? thread->number - SERVICE_THREAD : 0);
    give_text(object->text ? object->text : name, &info->name);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL GetThreadLocalStorage(jvmtiEnv *jvmti, jthread reference, void **data)
{
    struct java_thread *thread;
    ADMIT(LIVE);
    CHECK(resolve_thread(reference, __func__, &thread));
    REQUIRE(data, NULL_POINTER);
    *data = view_of(environment_of(jvmti), thread)->storage;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL SetThreadLocalStorage(jvmtiEnv *jvmti, jthread reference,
                                                const void *data)
{
    struct java_thread *thread;
    ADMIT(LIVE);
    CHECK(resolve_thread(reference, __func__, &thread));
    view_of(environment_of(jvmti), thread)->storage = (void *)data;
    return JVMTI_ERROR_NONE;
}

void fill_threads(jvmti_table *table)
{
    FILL(RunAgentThread);
    FILL(GetCurrentThread);
    FILL(GetAllThreads);
    FILL(GetThreadInfo);
    FILL(GetThreadLocalStorage);
    FILL(SetThreadLocalStorage);
}
