/* An agent's thread that slept would keep the turn, and one that polls would keep it for good. So
 * on such a thread libc's sleeps become timed waits, on the allocation clock. */
#include "hosts/common/foreign.h"
#include "hosts/jvm/state.h"

#include <time.h>
#include <unistd.h>

void begin_waiting(uint64_t milliseconds)
{
    uint64_t pace = host.env->host->setting(host.env, &jvm_pace_setting);
    host.thread->waiting_since = ++host.tickets;
    host.thread->deadline =
        milliseconds ? host.clock + min_u64(milliseconds, UINT32_MAX) * pace : 0;
}

/* False on any other thread, which must really sleep. */
static bool sleep_by_the_clock(uint64_t milliseconds)
{
    if (!on_hosted_thread || !host.thread->start || host.scene != IN_THE_OPEN)
        return false;
    begin_waiting(max_u64(milliseconds, 1));
    hand_over();
    host.thread->waiting_since = 0;
    return true;
}

static unsigned hosted_sleep(unsigned seconds)
{
    return sleep_by_the_clock(seconds * UINT64_C(1000)) ? 0 : sleep(seconds);
}

static int hosted_usleep(useconds_t microseconds)
{
    return sleep_by_the_clock(microseconds / 1000) ? 0 : usleep(microseconds);
}

static int hosted_nanosleep(const struct timespec *time, struct timespec *left)
{
    return sleep_by_the_clock((uint64_t)time->tv_sec * 1000 + (uint64_t)time->tv_nsec / 1000000)
               ? 0
               : nanosleep(time, left);
}

static any_function *replacement_for(const char *symbol)
{
    return strcmp(symbol, "sleep") == 0       ? (any_function *)hosted_sleep
           : strcmp(symbol, "usleep") == 0    ? (any_function *)hosted_usleep
           : strcmp(symbol, "nanosleep") == 0 ? (any_function *)hosted_nanosleep
                                              : NULL;
}

void take_over_sleeps(void)
{
    loaded_rebind(host.binary->library, replacement_for);
}
