/* Which real thread may be in the JVM. The program's threads are virtual, and share the runtime's
 * one real thread. The agent's are real, and each must have the turn to make a call. The runtime's
 * thread gives the turns: at the end of a callback, and while a callback waits.
 *
 * A thread gives the turn back when it waits for a raw monitor or sleeps. If it blocks in any other
 * way, or spins, the turn is taken from it, and it is loose until its next call. A callback can
 * block or spin too, and then the watcher's thread gives the turns until that callback goes on.
 *
 * No turn is given until every loose thread has come to rest. So the order of calls follows from
 * the source and the seed, unless a thread never rests, or is woken from outside the process. The
 * host learns from /proc that a thread has blocked (kernel_thread.h), and measures timed waits in
 * allocations (imports.c).
 *
 * Two things still depend on timing, and the host cannot notice them: a thread that a callback
 * wakes runs beside the rest of that callback, up to its next call, and an agent may read the real
 * clock. */
#include "hosts/jvm/kernel_thread.h"
#include "hosts/jvm/stand_in.h"
#include "hosts/jvm/state.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>

enum place {
    IN_JVM,   /* it has the turn, and runs the host's code or the program */
    IN_AGENT, /* it has the turn, which may be taken from it */
    PINNED,   /* it is in a callback from a collection or walk of its own, and keeps the turn */
    LOOSE,    /* it is in the agent's code, without the turn */
    WAITING   /* for the turn */
};

struct real_thread {
    _Atomic enum place place;
    _Atomic uint64_t steps; /* how often it has left the JVM */
    sem_t turn;
    struct kernel_thread kernel;
    struct java_thread *java; /* NULL for the runtime's */
    void *(*start)(void *), *argument;
    struct real_thread *next_arrival;

    /* What the giver of turns last saw of it. */
    bool was_loose, asleep, spins, gone;
    enum kernel_wait wait;
    uint64_t cpu_nanoseconds;
};

static struct {
    struct real_thread runtime;
    VEC(struct real_thread *) agents;
    struct real_thread *_Atomic arrivals; /* threads that first showed up by making a call */
    sem_t given_back;
    uint64_t calls_this_turn;
    bool stirred; /* the agent's code has run since the loose threads were last at rest */
    atomic_bool seen_spinning;
} turns;

static _Thread_local struct real_thread *self;
/* Where `self` is the runtime's: the thread that runs with this storage. */
static _Thread_local struct kernel_thread own_kernel;

enum {
    MICROSECOND = 1000,
    MILLISECOND = 1000000,
    FIRST_POLL = 20 * MICROSECOND,
    LONGEST_POLL = 500 * MICROSECOND,
    /* The CPU time after which a thread that has made no call is taken to spin. Once one has, the
     * run is not repeatable anyway, and there is no point in waiting so long. */
    FIRST_SPIN = 20 * MILLISECOND,
    LATER_SPIN = 200 * MICROSECOND
};

static void pause_for(long nanoseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = nanoseconds}, NULL);
}

static long next_poll(long nanoseconds)
{
    return nanoseconds < LONGEST_POLL / 2 ? 2 * nanoseconds : LONGEST_POLL;
}

static bool move(struct real_thread *thread, enum place from, enum place to)
{
    return atomic_compare_exchange_strong(&thread->place, &from, to);
}

static void unrepeatable(const char *cause)
{
    foreign_note_unrepeatable(host.binary, cause);
}

/* ---- Watching a thread that is in the agent's code ---- */

static void start_watching(struct real_thread *thread)
{
    thread->asleep = thread->spins = false;
    thread->cpu_nanoseconds = kernel_thread_cpu_nanoseconds(&thread->kernel);
}

/* Returns whether it has stalled: it is asleep or gone, or it spins. */
static bool look_at(struct real_thread *thread)
{
    enum kernel_state state = kernel_thread_state(&thread->kernel);
    uint64_t now = kernel_thread_cpu_nanoseconds(&thread->kernel); /* 0 if it has just gone */
    uint64_t used = now - min_u64(now, thread->cpu_nanoseconds);
    thread->gone = state == THREAD_GONE;
    if (state == THREAD_ASLEEP && (used || !thread->asleep)) {
        thread->cpu_nanoseconds += used;
        thread->wait = kernel_thread_wait(&thread->kernel);
    }
    thread->asleep = state == THREAD_ASLEEP;
    thread->spins =
        state == THREAD_RUNNING && used > (turns.seen_spinning ? LATER_SPIN : FIRST_SPIN);
    return state != THREAD_RUNNING || thread->spins;
}

static void note_if_timing_woke(bool was_asleep, enum kernel_wait wait)
{
    if (was_asleep && wait != WAITS_FOR_THREAD)
        unrepeatable("a thread of the agent waited for real time or for input");
}

/* False if it may have woken another thread since the last look. The runtime's thread seems gone at
 * the end of end_persona, but it is about to come back. */
static bool is_at_rest(struct real_thread *thread)
{
    if (!thread->was_loose || (thread->gone && thread->java))
        return true;
    bool was_asleep = thread->asleep;
    enum kernel_wait wait = thread->wait;
    uint64_t cpu_nanoseconds = thread->cpu_nanoseconds;
    look_at(thread);
    thread->was_loose = thread->place == LOOSE;
    if (thread->was_loose && thread->spins && thread->java) {
        turns.seen_spinning = true;
        unrepeatable("a thread of the agent ran on without waiting or calling the JVM");
    }
    bool slept_on = was_asleep && thread->asleep && cpu_nanoseconds == thread->cpu_nanoseconds;
    if (!slept_on && thread->java)
        note_if_timing_woke(was_asleep, wait);
    return thread->was_loose && (slept_on || thread->spins);
}

static void let_threads_come_to_rest(void)
{
    turns.stirred = false;
    for (long poll = FIRST_POLL;;) {
        bool at_rest = is_at_rest(&turns.runtime);
        bool running = turns.runtime.was_loose && !turns.runtime.asleep && !turns.runtime.spins;
        for (size_t i = 0; i < turns.agents.count; i++) {
            struct real_thread *thread = turns.agents.items[i];
            at_rest &= is_at_rest(thread);
            running |= thread->was_loose && !thread->asleep && !thread->spins && !thread->gone;
        }
        if (at_rest)
            return;
        if (running) {
            pause_for(poll);
            poll = next_poll(poll);
        }
    }
}

void await_woken_threads(void)
{
    if (self == &turns.runtime && turns.agents.count)
        let_threads_come_to_rest();
}

/* WAITS_FOR_THREAD means that it cannot go on without the help of another. */
static enum kernel_wait prospect_of(const struct real_thread *thread)
{
    if (!thread->was_loose || thread->gone)
        return WAITS_FOR_THREAD;
    return thread->asleep ? thread->wait : WAITS_FOR_OTHER;
}

/* ---- Giving turns ---- */

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static bool is_given_back_within(long nanoseconds)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += nanoseconds;
    until.tv_sec += until.tv_nsec / (1000L * MILLISECOND);
    until.tv_nsec %= 1000L * MILLISECOND;
    return sem_timedwait(&turns.given_back, &until) == 0;
}

/* It is looked at only if it has made no call for a whole poll. */
static void await_end_of_turn(struct real_thread *thread, uint64_t steps)
{
    for (long poll = FIRST_POLL; !is_given_back_within(poll); poll = next_poll(poll)) {
        if (thread->place != IN_AGENT)
            continue;
        if (steps != thread->steps) {
            steps = thread->steps;
            start_watching(thread);
        }
        if (look_at(thread) && move(thread, IN_AGENT, LOOSE)) {
            thread->was_loose = true;
            thread->asleep = false; /* it may have gone on, and a second look settles that */
            return;
        }
    }
}

static void give_turn(struct real_thread *thread)
{
    struct java_thread *giver = host.thread;
    enum scene scene = host.scene;
    uint64_t steps = thread->steps;
    if (prospect_of(&turns.runtime) != WAITS_FOR_THREAD)
        unrepeatable("a callback spun or waited for real time while the agent's threads ran");
    host.thread = thread->java;
    host.thread->occasion = (struct occasion){++host.occasions};
    host.scene = IN_THE_OPEN;
    host.exits_this_turn = turns.calls_this_turn = 0;
    thread->place = IN_JVM;
    sem_post(&thread->turn);
    await_end_of_turn(thread, steps);
    turns.stirred = true;
    host.scene = scene;
    host.thread = giver;
}

static bool can_go_on(const struct java_thread *thread)
{
    bool woken = !thread->waiting_since || (thread->deadline && thread->deadline <= host.clock);
    return woken && !(thread->wants && thread->wants->owner) && thread->needs <= host.heap_state;
}

static void add_agent_thread(struct real_thread *thread, struct java_thread *java)
{
    thread->java = java;
    java->belongs_to_agent = true;
    host.agent_has_threads = true;
    PUSH(&turns.agents, thread);
}

/* Takes in the threads that have arrived, and drops those that are gone. */
static void update_agent_threads(void)
{
    size_t kept = 0;
    for (struct real_thread *each = turns.arrivals ? atomic_exchange(&turns.arrivals, NULL) : NULL;
         each; each = each->next_arrival) {
        add_agent_thread(each, new_thread(NULL));
        unrepeatable("a thread that the host did not see start called the JVM");
    }
    for (size_t i = 0; i < turns.agents.count; i++) {
        struct real_thread *thread = turns.agents.items[i];
        thread->java->ended |= thread->gone;
        if (thread->gone)
            kernel_thread_close(&thread->kernel);
        else
            turns.agents.items[kept++] = thread;
    }
    turns.agents.count = kept;
}

/* Returns whether any could run. The watcher stops as soon as the callback wants to go on. */
static bool run_each_once(void)
{
    bool ran = false;
    update_agent_threads();
    for (size_t i = 0; i < turns.agents.count; i++) {
        struct real_thread *thread = turns.agents.items[i];
        if (turns.stirred || (thread->was_loose && thread->place == WAITING))
            let_threads_come_to_rest();
        if (self != &turns.runtime && !turns.runtime.was_loose)
            return true;
        if (thread->place == WAITING && !thread->was_loose && can_go_on(thread->java)) {
            give_turn(thread);
            ran = true;
        }
    }
    return ran;
}

/* Around the giving of turns. */
static void stop_program(void)
{
    host.heap_state = host.scene == IN_THE_OPEN      ? HEAP_COLLECTABLE
                      : host.scene <= IN_OBJECT_FREE ? HEAP_READABLE
                                                     : HEAP_CLOSED;
}

static void resume_program(void)
{
    host.heap_state = HEAP_COLLECTABLE;
}

/* One may wake another, so there are several rounds. They end, or busy threads would starve the
 * program. */
void run_agent_threads(void)
{
    enum { ROUNDS = 8 };
    for (int round = 0; round < ROUNDS && run_each_once(); round++)
        continue;
}

static uint64_t next_deadline(void)
{
    uint64_t earliest = UINT64_MAX;
    for (size_t i = 0; i < host.threads.count; i++) {
        const struct java_thread *thread = host.threads.items[i];
        if (thread->waiting_since && thread->deadline > host.clock)
            earliest = min_u64(earliest, thread->deadline);
    }
    return earliest;
}

/* No thread can have a turn, so nothing is allocated, and the clock is moved to the next deadline.
 * But while a thread is at work or reads input, the clock keeps real time, or else a timeout would
 * always come before the work's end. False if nothing can ever happen. */
static bool let_time_pass(void)
{
    enum kernel_wait prospect = prospect_of(&turns.runtime);
    uint64_t deadline = next_deadline();
    for (size_t i = 0; i < turns.agents.count; i++)
        prospect = (enum kernel_wait)max_u64(prospect, prospect_of(turns.agents.items[i]));
    turns.stirred = true;
    if (deadline != UINT64_MAX && prospect != WAITS_FOR_OTHER) {
        host.clock = deadline;
        return true;
    }
    pause_for(MILLISECOND);
    if (deadline != UINT64_MAX) {
        host.clock += allocations_per_millisecond();
        unrepeatable("a thread of the agent waited for real time or for input");
    }
    return prospect != WAITS_FOR_THREAD;
}

/* Ends the process if the heap is closed, and a thread waits only for it to open. */
static void abort_if_stuck_at_safepoint(void)
{
    for (size_t i = 0; i < turns.agents.count; i++)
        if (turns.agents.items[i]->java->needs > host.heap_state && host.heap_state == HEAP_CLOSED)
            host_abort("deadlock: a callback of a collection or heap walk waits for a lock, and "
                       "the agent's thread holds it across a call into the JVM");
}

void hand_over(void)
{
    struct java_thread *thread = host.thread;
    if (self != &turns.runtime) {
        self->place = WAITING;
        sem_post(&turns.given_back);
        await(&self->turn);
        return;
    }
    stop_program();
    while (!can_go_on(thread)) {
        if (run_each_once() || let_time_pass())
            continue;
        abort_if_stuck_at_safepoint();
        host_abort("deadlock: a callback waits for the raw monitor '%s', and no thread can run",
                   thread->wants->name);
    }
    resume_program();
}

bool may_hand_over(void)
{
    return self == &turns.runtime || host.scene == IN_THE_OPEN;
}

void await_heap(enum heap_state needed)
{
    if (self == &turns.runtime || needed <= host.heap_state)
        return;
    host.thread->needs = needed;
    hand_over();
    host.thread->needs = HEAP_CLOSED;
}

/* ---- The watcher ---- */

static void give_turns_for_callback(void)
{
    struct real_thread *runtime = &turns.runtime;
    runtime->was_loose = true;
    stop_program();
    for (let_threads_come_to_rest(); runtime->was_loose; let_threads_come_to_rest())
        if (!run_each_once() && !let_time_pass())
            abort_if_stuck_at_safepoint();
    resume_program();
    runtime->place = IN_JVM;
    sem_post(&runtime->turn);
}

/* A callback that writes to a full pipe sleeps too, so it is given time to go on by itself. */
static void *watch_runtime(UNUSED void *unused)
{
    enum { POLLS_FOR_OUTPUT = 40 };
    struct real_thread *runtime = &turns.runtime;
    uint64_t steps = 0, polls = 0;
    for (;;) {
        pause_for(LONGEST_POLL);
        polls = steps == runtime->steps && runtime->place == IN_AGENT ? polls + 1 : 0;
        steps = runtime->steps;
        if (polls == 1)
            start_watching(runtime);
        if (!polls || !look_at(runtime) || runtime->gone ||
            (runtime->asleep && runtime->wait == WAITS_FOR_OTHER && polls < POLLS_FOR_OUTPUT))
            continue;
        if (move(runtime, IN_AGENT, LOOSE))
            give_turns_for_callback();
    }
    return NULL;
}

static void open_kernel_thread(struct real_thread *thread)
{
    if (!kernel_thread_open(&thread->kernel))
        host_abort("cannot watch the agent's threads in /proc: %s", strerror(errno));
}

/* The agent's signals must not land on it. */
static void start_watcher(void)
{
    pthread_t watcher;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    MUST(pthread_create(&watcher, NULL, watch_runtime, NULL) == 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_detach(watcher);
}

/* ---- Threads, and their ways in and out ---- */

void follow_runtime(void)
{
    if (!self) {
        self = &turns.runtime;
        open_kernel_thread(self);
        own_kernel = self->kernel;
    } else if (self == &turns.runtime && self->kernel.id != own_kernel.id) {
        self->kernel = own_kernel;
    }
}

/* Not inlined, since its caller has only just changed where these variables are. */
__attribute__((noinline)) void adopt_persona(void)
{
    self = &turns.runtime;
    own_kernel = turns.runtime.kernel;
}

static void take_runtimes_place(void)
{
    host.stand_in->set_current_thread(NULL);
    open_kernel_thread(self);
    own_kernel = self->kernel;
    leave_jvm();
}

void end_persona(struct persona *persona)
{
    persona_end(persona, take_runtimes_place);
    enter_jvm();
    kernel_thread_close(&self->kernel);
    follow_runtime();
}

void start_turns(void)
{
    follow_runtime();
    persona_start();
    sem_init(&self->turn, 0, 0);
    sem_init(&turns.given_back, 0, 0);
    resume_program();
}

static struct real_thread *new_real_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct real_thread *thread = new_zeroed(sizeof *thread);
    thread->place = WAITING;
    sem_init(&thread->turn, 0, 0);
    pthread_once(&once, start_watcher);
    return thread;
}

static void await_first_turn(struct real_thread *thread)
{
    self = thread;
    open_kernel_thread(thread);
    await(&thread->turn);
}

static void *run_thread(void *user)
{
    struct real_thread *thread = user;
    await_first_turn(thread);
    foreign_memory_count(true);
    leave_jvm();
    return thread->start(thread->argument);
}

int start_real_thread(struct java_thread *java, pthread_t *id, const pthread_attr_t *attributes,
                      void *(*start)(void *), void *argument)
{
    struct real_thread *thread = new_real_thread();
    thread->start = start;
    thread->argument = argument;
    int error = pthread_create(id, attributes, run_thread, thread);
    if (!error)
        add_agent_thread(thread, java);
    return error;
}

static void arrive(void)
{
    struct real_thread *thread = new_real_thread();
    thread->next_arrival = turns.arrivals;
    while (!atomic_compare_exchange_weak(&turns.arrivals, &thread->next_arrival, thread))
        continue;
    await_first_turn(thread);
}

bool is_known_thread(void)
{
    return self != NULL;
}

bool is_runtime_thread(void)
{
    return self == &turns.runtime;
}

bool enter_jvm(void)
{
    /* A thread that polls the JVM, and never waits, is made to sleep after so many calls. */
    enum { CALLS_IN_A_TURN = 20000 };
    if (!self) {
        arrive();
    } else if (self->place == IN_JVM) {
        return false;
    } else if (!move(self, IN_AGENT, IN_JVM) && !move(self, PINNED, IN_JVM)) {
        self->place = WAITING;
        await(&self->turn);
    }
    if (self->java && host.scene == IN_THE_OPEN && ++turns.calls_this_turn > CALLS_IN_A_TURN)
        sleep_by_the_clock(1);
    return true;
}

void leave_jvm(void)
{
    turns.stirred = true;
    atomic_store_explicit(&self->steps, self->steps + 1, memory_order_relaxed);
    atomic_store_explicit(&self->place, may_hand_over() ? IN_AGENT : PINNED, memory_order_release);
}
