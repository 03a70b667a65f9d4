/* Whether a no-GC region is open. A profiler hears only of a region's start, which an attached
 * agent may have missed. So the agent reads GCSettings.LatencyMode, through the interface by which
 * a native host calls a static method. A thread that has run managed code may never force a
 * collection, so the call gets a thread of its own. */
#include "adapters/clr/collections.h"

#include <dlfcn.h>

typedef hresult host_maker(const struct guid *iid, struct com **host);
typedef int32_t mode_getter(void);
typedef hresult delegate_maker(struct com *host, uint32_t domain, const char *assembly,
                               const char *type, const char *method, mode_getter **delegate);

/* NULL if the program was trimmed of that property. */
static mode_getter *find_getter(void *runtime)
{
    enum { DEFAULT_DOMAIN = 1 };
    static const struct guid runtime_host4 = {
        0x64F6D366, 0xD7C2, 0x4F1F, {0xB4, 0xB2, 0xE8, 0x16, 0x0C, 0xAC, 0x43, 0xAF}};
    host_maker *make_host = __extension__(host_maker *) dlsym(runtime, "GetCLRRuntimeHost");
    delegate_maker *make_delegate =
        __extension__(delegate_maker *) dlsym(runtime, "coreclr_create_delegate");
    struct com *host;
    mode_getter *getter;
    if (!make_host || !make_delegate || com_failed(make_host(&runtime_host4, &host)))
        return NULL;
    hresult result = make_delegate(host, DEFAULT_DOMAIN, "System.Private.CoreLib",
                                   "System.Runtime.GCSettings", "get_LatencyMode", &getter);
    COM_CALL(Release, host);
    return com_failed(result) ? NULL : getter;
}

/* Gives its argument back if a region is open. */
static void *ask(void *yes)
{
    void *runtime = dlopen("libcoreclr.so", RTLD_LAZY | RTLD_NOLOAD);
    if (!runtime) /* It is linked into the program, and exports neither function. */
        return NULL;
    mode_getter *getter = find_getter(runtime);
    bool is_open = getter && getter() == LATENCY_MODE_NO_GC_REGION;
    dlclose(runtime);
    return is_open ? yes : NULL;
}

bool no_gc_region_is_open(struct timespec deadline)
{
    static char yes;
    pthread_t thread;
    void *answer = NULL;
    if (pthread_create(&thread, NULL, ask, &yes) == 0 &&
        pthread_clockjoin_np(thread, &answer, CLOCK_MONOTONIC, &deadline) != 0)
        pthread_detach(thread);
    return answer;
}
