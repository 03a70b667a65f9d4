#include "hosts/clr/gate.h"

#include "hosts/common/foreign.h"

static struct {
    pthread_mutex_t lock; /* guards the rest, and all of the host */
    pthread_cond_t changed, milestone;
    struct hl_env *open; /* of the callback that the program is in, or NULL */
    bool in_profiler;    /* that callback has been passed on */
    unsigned waiting, unserved;
    uint64_t full_collections, callbacks, queries;
    bool ending, closed;
    bool has_lent;           /* a thread of the profiler's own has had a callback's env */
    bool forcing, may_force; /* a collection in Shutdown; none starts once that wants to return */
} gate = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};

struct caller {
    struct visit *visit; /* the innermost, or NULL on a thread of the profiler's own */
    struct hl_env *borrowed;
    unsigned depth; /* the lock is held while this is not 0 */
    unsigned state;
    bool holding;
    struct native_thread own;
};

/* A persona changes what thread-local storage there is, so no address of it may be kept. */
__attribute__((noinline)) static struct caller *this_caller(void)
{
    static _Thread_local struct caller caller;
    struct caller *address = &caller;
    __asm__ volatile("" : "+r"(address));
    return address;
}

static void take_lock(void)
{
    if (this_caller()->depth++ == 0)
        pthread_mutex_lock(&gate.lock);
}

static void give_lock(void)
{
    if (--this_caller()->depth == 0)
        pthread_mutex_unlock(&gate.lock);
}

/* A thread's persona is kept in its env's slot. The thread that ran Initialize needs none. */
static void *assume_persona(struct hl_env *env)
{
    const struct hub_thread *thread = hub_env_of(env)->thread;
    struct persona *persona = env->slot;
    void *outer = thread == thread->hub->control ? NULL : persona_assume(&persona);
    if (outer)
        env->slot = persona;
    return outer;
}

/* A callback that comes from one of the profiler's own calls stays on the caller's thread. */
void gate_enter(struct visit *visit)
{
    bool is_nested = this_caller()->depth > 0;
    if (!is_nested)
        visit->outer_persona = assume_persona(visit->env);
    take_lock();
    visit->outer = this_caller()->visit;
    visit->outer_state = this_caller()->state;
    this_caller()->visit = visit;
    if (visit->event == EVENT_Shutdown) {
        gate.ending = gate.may_force = true;
        pthread_cond_broadcast(&gate.milestone);
    }
}

/* The hub has counted what passed between the surface and the host. The profiler's price is what
 * passed between the host and the profiler. */
static void put_accounts_right(const struct visit *visit)
{
    struct hub_env *env = hub_env_of(visit->env);
    struct hub_env *control = &env->thread->hub->control->envs[env->profiler->index];
    env->callbacks = env->queries = 0;
    control->callbacks = gate.callbacks;
    control->queries = gate.queries;
}

/* A callback is short, so without the wait a thread might never find one open. */
static void open_gate(struct hl_env *env, bool in_profiler)
{
    gate.open = env;
    gate.in_profiler = in_profiler;
    if (gate.waiting == 0)
        return;
    gate.unserved = gate.waiting;
    pthread_cond_broadcast(&gate.changed);
    while (gate.unserved > 0)
        pthread_cond_wait(&gate.changed, &gate.lock);
}

void gate_leave(struct visit *visit)
{
    if (!visit->outer && gate_hold(false))
        conduct_note(conduct_of(visit->env), MISUSE_OTHER, "SuspendRuntime",
                     "a callback called SuspendRuntime, and returned without ResumeRuntime");
    if (!visit->told && this_caller()->depth == 1) {
        open_gate(visit->env, false);
        gate.open = NULL;
    }
    if (!visit->is_question)
        put_accounts_right(visit);
    this_caller()->visit = visit->outer;
    this_caller()->state = visit->outer_state;
    give_lock();
    persona_drop(visit->outer_persona);
}

void gate_step_out(const char *name, unsigned state)
{
    this_caller()->state = state;
    struct visit *visit = this_caller()->visit;
    if (visit) {
        visit->told = true;
        visit->inside = conduct_enter(hub_env_of(visit->env), name);
    }
    if (visit && visit->event < EVENT_COUNT)
        foreign_note_callback(foreign_of(visit->env), name);
    gate.callbacks += !(visit && visit->is_question);
    if (visit && this_caller()->depth == 1)
        open_gate(visit->env, true);
    give_lock();
}

hresult gate_step_in(hresult result)
{
    take_lock();
    const struct visit *visit = this_caller()->visit;
    while (visit && visit->event == EVENT_Shutdown && gate.forcing) {
        gate.may_force = false;
        pthread_cond_wait(&gate.milestone, &gate.lock);
    }
    if (visit && this_caller()->depth == 1)
        gate.open = NULL;
    if (visit)
        conduct_leave(hub_env_of(visit->env), visit->inside);
    return result;
}

/* The gate stays open, since a destructor may call the runtime. */
void gate_end_thread(struct hl_env *env)
{
    take_lock();
    open_gate(env, true);
    give_lock();
    if (env->slot)
        persona_end(env->slot, NULL);
    env->slot = NULL;
    take_lock();
    gate.open = NULL;
    give_lock();
}

static struct hl_env *await_moment(unsigned moments)
{
    gate.waiting++;
    while (!gate.closed && !(gate.open && (hub_env_of(gate.open)->moment & moments))) {
        pthread_cond_wait(&gate.changed, &gate.lock);
        if (gate.unserved > 0 && --gate.unserved == 0)
            pthread_cond_broadcast(&gate.changed);
    }
    gate.waiting--;
    if (!gate.closed && !gate.ending && !gate.has_lent) {
        gate.has_lent = true;
        foreign_note_unrepeatable(foreign_of(gate.open),
                                  "one of the profiler's own threads called the runtime");
    }
    return this_caller()->borrowed = gate.closed ? NULL : gate.open;
}

struct hl_env *gate_begin_call(unsigned moments)
{
    take_lock();
    const struct caller *caller = this_caller();
    gate.queries += !(caller->visit && caller->visit->is_question);
    while (caller->visit && caller->visit->event == EVENT_Shutdown && gate.forcing)
        pthread_cond_wait(&gate.milestone, &gate.lock);
    if (caller->visit)
        return caller->visit->env;
    return caller->depth > 1 ? caller->borrowed : await_moment(moments);
}

struct hl_env *gate_await(struct hl_env *env, unsigned moments)
{
    return this_caller()->visit || this_caller()->depth > 1 ? env : await_moment(moments);
}

/* A callback that the call made has closed the gate behind it. */
void gate_end_call(const unsigned *callers_state)
{
    const struct visit *visit = this_caller()->visit;
    if (visit && this_caller()->depth == 1 && !gate.open)
        open_gate(visit->env, true);
    this_caller()->state = *callers_state;
    give_lock();
}

unsigned gate_state(void)
{
    return this_caller()->state;
}

void gate_set_state(unsigned state)
{
    this_caller()->state = state;
}

bool gate_is_in_profiler(void)
{
    return gate.in_profiler;
}

struct native_thread *gate_own_thread(void)
{
    return &this_caller()->own;
}

bool gate_is_own_thread(void)
{
    return !this_caller()->visit;
}

/* The lock is let go, since the collector's threads will want it. Shutdown cannot return meanwhile.
 */
static hl_status collect_in_shutdown(struct hl_env *env)
{
    gate.forcing = true;
    gate.open = NULL;
    hub_env_of(env)->moment = MOMENT_IDLE;
    give_lock();
    hl_status status = env->clr->ForceGC(env);
    take_lock();
    hub_env_of(env)->moment = MOMENT_ENDING;
    gate.forcing = false;
    gate.open = env;
    pthread_cond_broadcast(&gate.milestone);
    pthread_cond_broadcast(&gate.changed);
    return status;
}

hl_status gate_await_collection(void)
{
    uint64_t before = gate.full_collections;
    if (this_caller()->depth > 1)
        return HL_FORBIDDEN;
    if (gate.ending) {
        struct hl_env *env = await_moment(MOMENT_ENDING);
        return env && gate.may_force ? collect_in_shutdown(env) : HL_FORBIDDEN;
    }
    while (!gate.ending && !gate.closed && gate.full_collections == before)
        pthread_cond_wait(&gate.milestone, &gate.lock);
    return gate.full_collections == before ? HL_FORBIDDEN : HL_OK;
}

void gate_note_full_collection(void)
{
    gate.full_collections++;
    pthread_cond_broadcast(&gate.milestone);
}

bool gate_hold(bool held)
{
    struct caller *caller = this_caller();
    if (caller->holding == held)
        return false;
    caller->holding = held;
    races_order_events();
    if (held)
        take_lock();
    else
        give_lock();
    return true;
}

bool gate_is_held(void)
{
    return this_caller()->holding;
}

void gate_close(void)
{
    take_lock();
    gate.closed = true;
    pthread_cond_broadcast(&gate.changed);
    pthread_cond_broadcast(&gate.milestone);
    give_lock();
}
