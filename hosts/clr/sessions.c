/* A session keeps only what it asks of the runtime's own provider: no other has events here. */
#include "hosts/clr/slots.h"

enum { FIRST_VERSION_WITH_EVENTS = 10, LEVEL_ALWAYS = 0 };

static const char *const provider_names[] = {
    [RUNTIME_PROVIDER] = "Microsoft-Windows-DotNETRuntime",
    [EVENT_PIPE_PROVIDER] = "Microsoft-DotNETCore-EventPipe",
};

unsigned sessions_taking(uint64_t keyword, uint32_t level)
{
    unsigned count = 0;
    if (clr_host.version < FIRST_VERSION_WITH_EVENTS || !wants_high(HL_CLR_HIGH_MONITOR_EVENT_PIPE))
        return 0;
    for (size_t i = 0; i < clr_host.sessions.count; i++) {
        const struct session *session = &clr_host.sessions.items[i];
        count += session->open && (!keyword || (session->keywords & keyword)) &&
                 (session->level == LEVEL_ALWAYS || level <= session->level);
    }
    return count;
}

static uint64_t hash_name(const char16_t *name)
{
    uint64_t hash = 0;
    while (*name)
        hash = mix64(hash + *name++);
    return hash;
}

static void tell_provider(com_provider_callback *tell, bool enabled, uint32_t level)
{
    gate_step_out("its provider's callback");
    tell(NULL, enabled, (uint8_t)level, 0, 0, NULL, NULL);
    gate_step_in(S_OK);
}

static void add_provider(struct session *session, struct com_provider_config provider)
{
    if (!provider.name)
        return;
    if (text_is(provider.name, provider_names[RUNTIME_PROVIDER]))
        *session = (struct session){provider.keywords, provider.level, true, session->tell};
    for (size_t i = 0; i < clr_host.providers.count; i++) {
        struct own_provider own = clr_host.providers.items[i];
        if (own.tell && own.name_hash == hash_name(provider.name)) {
            session->tell = own.tell;
            tell_provider(own.tell, true, provider.level);
        }
    }
}

void session_close(struct session *session)
{
    session->open = false;
    if (session->tell)
        tell_provider(session->tell, false, 0);
}

hresult info_EventPipeCreateProvider2(struct com *self, const char16_t *name,
                                      com_provider_callback *tell, uint64_t *id)
{
    IN_CALL(self);
    if (!name || !id)
        return E_INVALIDARG;
    if (!vec_push(&system_allocator, &clr_host.providers,
                  ((struct own_provider){hash_name(name), tell})))
        return E_OUTOFMEMORY;
    *id = id_in(PROVIDERS, EVENT_PIPE_PROVIDER + clr_host.providers.count);
    return S_OK;
}

static struct session *session_with_id(uint64_t id)
{
    uint32_t number = number_in_zone(SESSIONS, id, clr_host.sessions.count);
    return number && clr_host.sessions.items[number - 1].open ? &clr_host.sessions.items[number - 1]
                                                              : NULL;
}

/* Ranges that began in the middle of a collection would be half of them. */
static hl_status may_change(struct hl_env *env, const char *call)
{
    return admit(env, call, MOMENT_SUSPENDED | MOMENT_IN_TRANSIT, true);
}

hresult info_EventPipeStartSession(struct com *self, uint32_t count,
                                   const struct com_provider_config providers[], com_bool rundown,
                                   uint64_t *id)
{
    (void)rundown;
    IN_CALL_AT(self, MAY_SUBSCRIBE);
    if (count == 0 || !providers || !id)
        return E_INVALIDARG;
    if (may_change(env, "EventPipeStartSession") != HL_OK)
        return CORPROF_E_UNSUPPORTED_CALL_SEQUENCE;
    struct session session = {.open = true};
    for (uint32_t i = 0; i < count; i++)
        add_provider(&session, providers[i]);
    if (!vec_push(&system_allocator, &clr_host.sessions, session))
        return E_OUTOFMEMORY;
    *id = id_in(SESSIONS, clr_host.sessions.count);
    return hresult_of(resubscribe(env));
}

hresult info_EventPipeAddProviderToSession(struct com *self, uint64_t id,
                                           struct com_provider_config provider)
{
    static const char call[] = "EventPipeAddProviderToSession";
    IN_CALL_AT(self, MAY_SUBSCRIBE);
    struct session *session = session_with_id(id);
    if (!session)
        return unknown_id(env, call, "session", id);
    if (may_change(env, call) != HL_OK)
        return CORPROF_E_UNSUPPORTED_CALL_SEQUENCE;
    add_provider(session, provider);
    return hresult_of(resubscribe(env));
}

/* .NET passes over a session that has ended, as all have by Shutdown. */
hresult info_EventPipeStopSession(struct com *self, uint64_t id)
{
    IN_CALL(self);
    struct session *session = session_with_id(id);
    if (session)
        session_close(session);
    return S_OK;
}

hresult info_EventPipeGetProviderInfo(struct com *self, uint64_t provider, uint32_t capacity,
                                      uint32_t *length, char16_t name[])
{
    IN_CALL(self);
    uint32_t number = number_in_zone(PROVIDERS, provider, EVENT_PIPE_PROVIDER);
    if (!number)
        return unknown_id(env, "EventPipeGetProviderInfo", "provider", provider);
    return give_utf16(provider_names[number], capacity, length, name);
}
