/* The slots that ask about objects and the heap, or stop the program. The surface's guards decide
 * what is forbidden and what is stale. */
#include "base/sort.h"
#include "hosts/clr/slots.h"

enum { NO_GENERATION = INT32_MAX, SUSPEND_FOR_PROFILER = 9, HEADER_BYTES = 8 };

/* Declares `address`. */
#define ABOUT_OBJECT()                  \
    IN_CALL_AT(self, OBJECTS_IN_PLACE); \
    if (!object)                        \
        return E_INVALIDARG;            \
    hl_address address = mirror_address(&clr_host.mirror, object)

#define ASK(Function, ...)                                       \
    do {                                                         \
        hl_status asked_ = env->clr->Function(env, __VA_ARGS__); \
        if (asked_ != HL_OK)                                     \
            return reply(env, #Function, asked_);                \
    } while (0)

hresult info_GetClassFromObject(struct com *self, hl_address object, hl_class_id *type)
{
    ABOUT_OBJECT();
    hl_class_id source;
    ASK(GetClassFromObject, address, &source);
    GIVE(type, id_in(CLASSES, class_number(env, source)));
    return S_OK;
}

hresult info_GetObjectSize2(struct com *self, hl_address object, uint64_t *bytes)
{
    ABOUT_OBJECT();
    uint64_t size;
    ASK(GetObjectSize2, address, &size);
    GIVE(bytes, size);
    return S_OK;
}

hresult info_GetObjectSize(struct com *self, hl_address object, uint32_t *bytes)
{
    uint64_t size = 0;
    hresult result = info_GetObjectSize2(self, object, &size);
    if (com_failed(result))
        return result;
    GIVE(bytes, (uint32_t)min_u64(size, UINT32_MAX));
    return size > UINT32_MAX ? COR_E_OVERFLOW : S_OK;
}

/* A source knows only the size, so the first dimension takes the whole length. */
hresult info_GetArrayObjectInfo(struct com *self, hl_address object, uint32_t rank,
                                uint32_t sizes[], int32_t lower_bounds[], uint64_t *data)
{
    ABOUT_OBJECT();
    hl_class_id source;
    uint64_t bytes;
    ASK(GetClassFromObject, address, &source);
    ASK(GetObjectSize2, address, &bytes);
    uint32_t number = class_number(env, source);
    uint32_t dimensions = number ? class_numbered(&clr_host.catalog, number)->rank : 0;
    if (dimensions == 0 || !sizes || !lower_bounds || !data)
        return E_INVALIDARG;
    for (uint32_t i = 0; i < min_u64(rank, dimensions); i++) {
        sizes[i] = i == 0 ? catalog_length(&clr_host.catalog, number, bytes) : 1;
        lower_bounds[i] = 0;
    }
    *data = show(env, address) + catalog_base_bytes(&clr_host.catalog, number) - HEADER_BYTES;
    return S_OK;
}

hresult info_IsFrozenObject(struct com *self, hl_address object, com_bool *frozen)
{
    ABOUT_OBJECT();
    bool answer;
    ASK(IsFrozenObject, address, &answer);
    GIVE(frozen, answer);
    return S_OK;
}

hresult info_GetObjectGeneration(struct com *self, hl_address object, struct hl_clr_bound *bound)
{
    ABOUT_OBJECT();
    struct hl_clr_bound found;
    hl_status status = env->clr->GetObjectGeneration(env, address, &found);
    if (status == HL_NOT_FOUND) {
        GIVE(bound, (struct hl_clr_bound){NO_GENERATION});
        return CORPROF_E_NOT_GC_OBJECT;
    }
    if (status == HL_OK) {
        found.start = object_id(found.start);
        GIVE(bound, found);
    }
    return hresult_of(status);
}

hresult info_GetGenerationBounds(struct com *self, uint32_t capacity, uint32_t *count,
                                 struct hl_clr_bound bounds[])
{
    IN_CALL_AT(self, OBJECTS_IN_PLACE);
    if (!wants_collections()) {
        refuse_call(env, "GetGenerationBounds", HL_NOT_ENABLED);
        return E_FAIL;
    }
    if (!count || (capacity > 0 && !bounds))
        return E_INVALIDARG;
    ASK(GetGenerationBounds, capacity, count, bounds);
    for (uint32_t i = 0; i < min_u64(capacity, *count); i++)
        bounds[i].start = object_id(bounds[i].start);
    return S_OK;
}

hresult info_GetLOHObjectSizeThreshold(struct com *self, uint32_t *bytes)
{
    IN_CALL(self);
    GIVE(bytes, LARGE_OBJECT);
    return bytes ? S_OK : E_INVALIDARG;
}

struct enumeration {
    struct hl_env *env;
    com_object_visitor *visit_object;
    com_reference_visitor *visit_reference;
    void *user;
    uint64_t referrer;
    bool has_any;
};

static bool pass_reference_on(void *user, hl_address object)
{
    struct enumeration *each = user;
    uint64_t id = show(each->env, object);
    each->has_any = true;
    return each->visit_reference(each->referrer, &id, each->user);
}

hresult info_EnumerateObjectReferences(struct com *self, hl_address object,
                                       com_reference_visitor *visit, void *user)
{
    ABOUT_OBJECT();
    if (!visit)
        return E_INVALIDARG;
    struct enumeration each = {env, .visit_reference = visit, .user = user, .referrer = object};
    ASK(EnumerateObjectReferences, address, pass_reference_on, &each);
    return each.has_any ? S_OK : S_FALSE;
}

static bool pass_object_on(void *user, hl_address object)
{
    const struct enumeration *each = user;
    return each->visit_object(show(each->env, object), each->user);
}

/* .NET allows this in more callbacks than the surface does. */
hresult info_EnumerateGCHeapObjects(struct com *self, com_object_visitor *visit, void *user)
{
    IN_CALL_AT(self, OUTSIDE_COLLECTIONS);
    if (!visit)
        return E_INVALIDARG;
    enum moment moment = hub_env_of(env)->moment;
    if (moment & OUTSIDE_COLLECTIONS)
        hub_env_of(env)->moment = MOMENT_IDLE;
    hl_status status = env->clr->EnumerateGCHeapObjects(
        env, pass_object_on, &(struct enumeration){env, .visit_object = visit, .user = user});
    hub_env_of(env)->moment = moment;
    return reply(env, "EnumerateGCHeapObjects", status);
}

hresult info_ForceGC(struct com *self)
{
    IN_CALL(self);
    return reply(env, "ForceGC",
                 gate_is_own_thread() ? gate_await_collection() : env->clr->ForceGC(env));
}

hresult info_SuspendRuntime(struct com *self)
{
    IN_CALL_AT(self, OUTSIDE_COLLECTIONS);
    if (!(hub_env_of(env)->moment & OUTSIDE_COLLECTIONS) || !gate_hold(true))
        return forbidden(env, "SuspendRuntime", HL_FORBIDDEN);
    if (wants(HL_CLR_MONITOR_SUSPENDS)) {
        TELL(RuntimeSuspendStarted, SUSPEND_FOR_PROFILER);
        TELL_BARE(RuntimeSuspendFinished);
    }
    return S_OK;
}

hresult info_ResumeRuntime(struct com *self)
{
    IN_CALL(self);
    if (gate_is_held() && wants(HL_CLR_MONITOR_SUSPENDS)) {
        TELL_BARE(RuntimeResumeStarted);
        TELL_BARE(RuntimeResumeFinished);
    }
    return gate_hold(false) ? S_OK : forbidden(env, "ResumeRuntime", HL_FORBIDDEN);
}

struct frozen_search {
    struct hl_env *env;
    VEC(uint64_t) objects;
    bool whole;
};

static bool keep_if_frozen(void *user, hl_address object)
{
    struct frozen_search *search = user;
    struct hl_env *env = search->env;
    bool frozen = false;
    if (PEEK(IsFrozenObject, object, &frozen) == HL_OK && frozen)
        search->whole = vec_push(&system_allocator, &search->objects, show(env, object));
    return search->whole;
}

/* The surface has no list of frozen objects, but the walk that finds them is not the profiler's. */
static hl_status find_frozen(struct frozen_search *search, const char *call)
{
    struct hl_env *env = search->env;
    TRY(admit(env, call, MOMENT_IN_TRANSIT, true));
    uint64_t visits = hub_env_of(env)->visits;
    TRY(PEEK(EnumerateGCHeapObjects, keep_if_frozen, search));
    hub_env_of(env)->visits = visits + search->objects.count;
    return search->whole && vec_sort(&system_allocator, &search->objects) ? HL_OK : HL_NO_MEMORY;
}

hresult info_EnumerateNonGCObjects(struct com *self, struct com **out)
{
    static const char call[] = "EnumerateNonGCObjects";
    IN_CALL_AT(self, OBJECTS_IN_PLACE);
    struct frozen_search search = {env, .whole = true};
    hl_status status = find_frozen(&search, call);
    hresult result = status == HL_OK
                         ? give_enumerator(search.objects.items, search.objects.count, out)
                         : reply(env, call, status);
    vec_free(&system_allocator, &search.objects);
    return result;
}

hresult info_GetNonGCHeapBounds(struct com *self, uint32_t capacity, uint32_t *count,
                                struct com_frozen_range ranges[])
{
    static const char call[] = "GetNonGCHeapBounds";
    IN_CALL_AT(self, OBJECTS_IN_PLACE);
    if (capacity > 0 && !ranges)
        return E_INVALIDARG;
    struct frozen_search search = {env, .whole = true};
    hl_status status = find_frozen(&search, call);
    struct com_frozen_range run = {0};
    uint32_t runs = 0;
    for (size_t i = 0; status == HL_OK && i < search.objects.count; i++) {
        uint64_t id = search.objects.items[i], bytes = 0;
        status = PEEK(GetObjectSize2, mirror_address(&clr_host.mirror, id), &bytes);
        if (id != run.start + run.length) {
            run = (struct com_frozen_range){id};
            runs++;
        }
        run.reserved = run.length += round_up(bytes, 8);
        if (runs - 1 < capacity)
            ranges[runs - 1] = run;
    }
    GIVE(count, runs);
    vec_free(&system_allocator, &search.objects);
    return reply(env, call, status);
}

/* On .NET, too, frozen objects belong to no module. */
hresult info_EnumModuleFrozenObjects(struct com *self, uint64_t module, struct com **out)
{
    IN_CALL(self);
    return number_in_zone(MODULES, module, MODULE_COUNT)
               ? give_enumerator(NULL, 0, out)
               : unknown_id(env, "EnumModuleFrozenObjects", "ModuleID", module);
}
