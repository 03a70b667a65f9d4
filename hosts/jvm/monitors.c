/* Raw monitors, where threads hand over. In the middle of a collection, a walk or a query the
 * program cannot run, so there a wait returns at once, as a spurious wake-up, and a monitor whose
 * owner cannot go on is lent. */
#include "hosts/jvm/state.h"

/* A thread that never waits still gives way, after leaving this many monitors. */
enum { EXITS_IN_A_TURN = 64 };

static jvmtiError resolve_monitor(jrawMonitorID id, const char *function, struct monitor **monitor)
{
    size_t index = (uintptr_t)id / sizeof(void *) - 1;
    REQUIRE(index < host.monitors.count, INVALID_MONITOR);
    *monitor = host.monitors.items[index];
    if (!is_attached(function)) /* there HotSpot crashes, or excludes nobody */
        return refuse(function, JVMTI_ERROR_UNATTACHED_THREAD);
    if (!(*monitor)->name) {
        MISUSE(BAD_HANDLE, function, "%s was given a raw monitor that was destroyed", function);
        return JVMTI_ERROR_INVALID_MONITOR;
    }
    return JVMTI_ERROR_NONE;
}

#define ADMIT_OWNER(monitor)                                                                   \
    ADMIT(ANY_PHASE | CALLBACK_SAFE);                                                          \
    CHECK(resolve_monitor(id, __func__, &(monitor)));                                          \
    REQUIRE((monitor)->owner == host.thread || ((monitor)->lent && host.scene != IN_THE_OPEN), \
            NOT_MONITOR_OWNER)

static void take(struct monitor *monitor, uint64_t depth)
{
    monitor->owner = host.thread;
    monitor->depth = depth;
    host.monitors_held++;
    races_acquire(monitor);
}

static void let_go(struct monitor *monitor)
{
    monitor->owner = NULL;
    host.monitors_held--;
    races_release(monitor);
}

static bool can_wait_for(const struct java_thread *owner)
{
    return host.scene == IN_THE_OPEN || (may_hand_over() && owner->belongs_to_agent);
}

static void wait_for(struct monitor *monitor)
{
    struct java_thread *self = host.thread;
    self->wants = monitor;
    hand_over();
    self->wants = NULL;
    self->waiting_since = 0;
}

static jvmtiError JNICALL CreateRawMonitor(jvmtiEnv *jvmti, const char *name, jrawMonitorID *id)
{
    ADMIT(LOADING | LIVE | CALLBACK_SAFE);
    REQUIRE(name && id, NULL_POINTER);
    struct monitor *monitor = new_zeroed(sizeof *monitor);
    struct hl_error shown;
    error_set(&shown, "%.100s", name);
    foreign_make_printable(shown.message);
    monitor->name = keep_text(shown.message, strlen(shown.message));
    PUSH(&host.monitors, monitor);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    *id = (jrawMonitorID)(host.monitors.count * sizeof(void *));
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL DestroyRawMonitor(jvmtiEnv *jvmti, jrawMonitorID id)
{
    struct monitor *monitor;
    ADMIT(LOADING | LIVE | CALLBACK_SAFE);
    CHECK(resolve_monitor(id, __func__, &monitor));
    REQUIRE(!monitor->owner || monitor->owner == host.thread, NOT_MONITOR_OWNER);
    if (monitor->owner)
        let_go(monitor);
    monitor->name = NULL;
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL RawMonitorEnter(jvmtiEnv *jvmti, jrawMonitorID id)
{
    struct monitor *monitor;
    ADMIT(ANY_PHASE | CALLBACK_SAFE);
    CHECK(resolve_monitor(id, __func__, &monitor));
    if (monitor->owner == host.thread) {
        monitor->depth++;
    } else if (monitor->owner && !can_wait_for(monitor->owner)) {
        if (host.scene == IN_PAUSE && monitor->owner == host.collector)
            MISUSE(FORBIDDEN_CALL, __func__,
                   "a collection's callback entered the raw monitor '%s', which a thread holds "
                   "across a call into the JVM: a real JVM would deadlock",
                   monitor->name);
        monitor->lent++;
        races_acquire(monitor);
    } else {
        if (monitor->owner)
            wait_for(monitor);
        take(monitor, 1);
    }
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL RawMonitorExit(jvmtiEnv *jvmti, jrawMonitorID id)
{
    struct monitor *monitor;
    ADMIT_OWNER(monitor);
    if (monitor->owner != host.thread)
        monitor->lent--;
    else if (--monitor->depth == 0)
        let_go(monitor);
    if (host.thread->belongs_to_agent && host.scene == IN_THE_OPEN &&
        ++host.exits_this_turn >= EXITS_IN_A_TURN && !monitor->owner)
        hand_over();
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL RawMonitorWait(jvmtiEnv *jvmti, jrawMonitorID id, jlong milliseconds)
{
    struct monitor *monitor;
    ADMIT_OWNER(monitor);
    if (host.phase == JVMTI_PHASE_ONLOAD)
        MISUSE(FORBIDDEN_CALL, __func__,
               "RawMonitorWait was called in the OnLoad phase, where it crashes HotSpot");
    if (host.scene != IN_THE_OPEN)
        return JVMTI_ERROR_NONE;
    uint64_t depth = monitor->depth;
    begin_waiting(milliseconds > 0 ? (uint64_t)milliseconds : 0);
    let_go(monitor);
    wait_for(monitor);
    take(monitor, depth);
    return JVMTI_ERROR_NONE;
}

static bool wake_longest_waiter(const struct monitor *monitor)
{
    struct java_thread *first = NULL;
    for (size_t i = 0; i < host.threads.count; i++) {
        struct java_thread *thread = host.threads.items[i];
        if (thread->wants == monitor && thread->waiting_since &&
            (!first || thread->waiting_since < first->waiting_since))
            first = thread;
    }
    if (first)
        first->waiting_since = 0;
    return first != NULL;
}

static jvmtiError JNICALL RawMonitorNotify(jvmtiEnv *jvmti, jrawMonitorID id)
{
    struct monitor *monitor;
    ADMIT_OWNER(monitor);
    wake_longest_waiter(monitor);
    return JVMTI_ERROR_NONE;
}

static jvmtiError JNICALL RawMonitorNotifyAll(jvmtiEnv *jvmti, jrawMonitorID id)
{
    struct monitor *monitor;
    ADMIT_OWNER(monitor);
    while (wake_longest_waiter(monitor))
        continue;
    return JVMTI_ERROR_NONE;
}

void fill_monitors(jvmti_table *table)
{
    FILL(CreateRawMonitor);
    FILL(DestroyRawMonitor);
    FILL(RawMonitorEnter);
    FILL(RawMonitorExit);
    FILL(RawMonitorWait);
    FILL(RawMonitorNotify);
    FILL(RawMonitorNotifyAll);
}
