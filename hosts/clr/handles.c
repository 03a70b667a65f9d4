/* Handles, and which of them count as leaked. A process that ends need free nothing, so a weak
 * handle on a living object is no leak, and nor is one that the last collection cleared. */
#include "hosts/clr/slots.h"

#include <inttypes.h>

enum handle_age { KEEPS_ALIVE, WEAK, CLEARED, LONG_CLEARED };

hresult info_CreateHandle(struct com *self, hl_address object, uint32_t type, hl_clr_handle *handle)
{
    IN_SLOT(CreateHandle);
    if (!object || !handle)
        return reject(call, E_INVALIDARG);
    if (type < HL_CLR_HANDLE_WEAK || type > HL_CLR_HANDLE_PINNED)
        return reject(call, E_INVALIDARG);
    AWAIT(OBJECTS_IN_PLACE);
    REQUIRE(require_address(call));
    hl_status status = ASK_SURFACE(env, CreateHandle, mirror_address(&clr_host.mirror, object),
                                   (enum hl_clr_handle_type)type, handle);
    if (status == HL_OK && conduct_of(env) &&
        !map_put(&system_allocator, &clr_host.handles, (uintptr_t)*handle,
                 type == HL_CLR_HANDLE_WEAK ? WEAK : KEEPS_ALIVE))
        carry_on(env, HL_NO_MEMORY, NULL);
    return status == HL_UNSUPPORTED ? unavailable(env, "CreateHandle (other than weak)")
                                    : reply(call, status);
}

hresult info_DestroyHandle(struct com *self, hl_clr_handle handle)
{
    IN_SLOT(DestroyHandle);
    hl_status status = handle ? ASK_SURFACE(env, DestroyHandle, handle) : HL_INVALID;
    if (status == HL_OK)
        map_remove(&clr_host.handles, (uintptr_t)handle);
    return reply(call, status);
}

hresult info_GetObjectIDFromHandle(struct com *self, hl_clr_handle handle, hl_address *object)
{
    IN_SLOT(GetObjectIDFromHandle);
    hl_address address = 0;
    hl_status status =
        handle && object ? ASK_SURFACE(env, GetObjectIDFromHandle, handle, &address) : HL_INVALID;
    if (status == HL_OK)
        *object = show(env, address);
    return reply(call, status);
}

void age_handles(struct hl_env *env)
{
    for (size_t i = 0; i < clr_host.handles.capacity; i++) {
        struct map_entry *entry = &clr_host.handles.entries[i];
        hl_clr_handle handle = (hl_clr_handle)entry->key; // NOLINT(performance-no-int-to-ptr)
        hl_address object = 0;
        if (handle && (entry->value == WEAK || entry->value == CLEARED) &&
            PEEK(GetObjectIDFromHandle, handle, &object) == HL_OK && !object)
            entry->value++;
    }
}

void report_leaked_handles(struct hl_env *env)
{
    struct conduct *conduct = conduct_of(env);
    uint64_t counts[LONG_CLEARED + 1] = {0};
    if (!conduct)
        return;
    for (size_t i = 0; i < clr_host.handles.capacity; i++)
        if (clr_host.handles.entries[i].key)
            counts[clr_host.handles.entries[i].value]++;
    conduct->handles = 0;
    if (counts[LONG_CLEARED])
        conduct_note(conduct, MISUSE_LEAK, "CreateHandle",
                     "weak handles were never passed to DestroyHandle, though a full collection "
                     "has run since they were cleared: %" PRIu64 " in all",
                     counts[LONG_CLEARED]);
    if (counts[KEEPS_ALIVE])
        conduct_note(
            conduct, MISUSE_LEAK, "CreateHandle",
            "strong or pinned handles were never passed to DestroyHandle, even at exit: %" PRIu64
            " in all",
            counts[KEEPS_ALIVE]);
}
