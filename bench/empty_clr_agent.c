/* What .NET itself charges for side-table's subscriptions: every allocation, each collection's
 * start and end, and ranges as events. Every callback returns at once. Run it with background GC
 * off, as side-table runs. */
#include "adapters/clr/com_server.h"

#include <stdio.h>
#include <stdlib.h>

/* Ends the process on failure, since a baseline that is not there would pass for a fast one. */
static hresult initialize(struct com *self, struct com *unknown)
{
    (void)self;
    const struct com_provider_config provider = {
        .name = COM_RUNTIME_PROVIDER,
        .keywords = HL_CLR_KEYWORD_GC | HL_CLR_KEYWORD_GC_RANGES,
        .level = COM_LEVEL_INFORMATIONAL,
    };
    uint32_t low = HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED;
    uint32_t high = HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE;
    uint64_t session;
    struct com *info = com_profiler_info(unknown);
    if (!info || com_failed(COM_CALL(SetEventMask2, info, low, high)) ||
        com_failed(COM_CALL(EventPipeStartSession, info, 1, &provider, false, &session)))
        abort();
    puts("the empty agent is listening");
    fflush(stdout);
    return S_OK;
}

hresult DllGetClassObject(const struct guid *class_id, const struct guid *iid, struct com **out)
{
    (void)class_id;
    static com_method *const callbacks[COM_CALLBACK_SLOTS] = {COM_ENTRY(Initialize, initialize)};
    static struct com_server server;
    return com_serve(&server, callbacks, iid, out);
}
