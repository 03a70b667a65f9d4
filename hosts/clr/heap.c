/* The slots that ask about objects and the heap. */
#include "base/sort.h"
#include "hosts/clr/slots.h"

enum { NO_GENERATION = INT32_MAX, HEADER_BYTES = 8 };

/* Declares `address`. */
#define ABOUT_OBJECT(Name)                 \
    IN_SLOT(Name);                         \
    if (!object)                           \
        return reject(call, E_INVALIDARG); \
    hl_address address = mirror_address(&clr_host.mirror, object)

/* For the slots that read an object's class or size. */
#define INSPECTING()                      \
    REQUIRE(require_no_collection(call)); \
    AWAIT(OBJECTS_IN_PLACE);              \
    REQUIRE(require_class(call, address))

#define ASK(Function, ...) REQUIRE(reply(call, ASK_SURFACE(env, Function, __VA_ARGS__)))

hresult info_GetClassFromObject(struct com *self, hl_address object, hl_class_id *type)
{
    ABOUT_OBJECT(GetClassFromObject);
    INSPECTING();
    hl_class_id source;
    ASK(GetClassFromObject, address, &source);
    GIVE(type, id_in(CLASSES, class_number(env, source)));
    return S_OK;
}

hresult info_GetObjectSize2(struct com *self, hl_address object, uint64_t *bytes)
{
    ABOUT_OBJECT(GetObjectSize2);
    INSPECTING();
    uint64_t size;
    ASK(GetObjectSize2, address, &size);
    GIVE(bytes, size);
    return S_OK;
}

hresult info_GetObjectSize(struct com *self, hl_address object, uint32_t *bytes)
{
    ABOUT_OBJECT(GetObjectSize);
    INSPECTING();
    uint64_t size;
    ASK(GetObjectSize2, address, &size);
    GIVE(bytes, (uint32_t)min_u64(size, UINT32_MAX));
    return size > UINT32_MAX ? reject(call, COR_E_OVERFLOW) : S_OK;
}

/* A source knows only the size, so the first dimension takes the whole length. */
hresult info_GetArrayObjectInfo(struct com *self, hl_address object, uint32_t rank,
                                uint32_t sizes[], int32_t lower_bounds[], uint64_t *data)
{
    ABOUT_OBJECT(GetArrayObjectInfo);
    if (!sizes || !lower_bounds || !data)
        return reject(call, E_INVALIDARG);
    INSPECTING();
    hl_class_id source;
    uint64_t bytes;
    ASK(GetClassFromObject, address, &source);
    ASK(GetObjectSize2, address, &bytes);
    uint32_t number = class_number(env, source);
    uint32_t dimensions = number ? class_numbered(&clr_host.catalog, number)->rank : 0;
    /* The collector's mark hides from .NET that an object is an array. */
    if (dimensions == 0 || hub_env_of(env)->moment == MOMENT_MARKED)
        return reject(call, E_INVALIDARG);
    if (rank < dimensions)
        return reject(call, E_INSUFFICIENT_BUFFER);
    for (uint32_t i = 0; i < dimensions; i++) {
        sizes[i] = i == 0 ? catalog_length(&clr_host.catalog, number, bytes) : 1;
        lower_bounds[i] = 0;
    }
    *data = show(env, address) + catalog_base_bytes(&clr_host.catalog, number) - HEADER_BYTES;
    return S_OK;
}

hresult info_IsFrozenObject(struct com *self, hl_address object, com_bool *frozen)
{
    ABOUT_OBJECT(IsFrozenObject);
    AWAIT(OBJECTS_IN_PLACE);
    REQUIRE(require_address(call));
    bool answer;
    ASK(IsFrozenObject, address, &answer);
    GIVE(frozen, answer);
    return S_OK;
}

hresult info_GetObjectGeneration(struct com *self, hl_address object, struct hl_clr_bound *bound)
{
    ABOUT_OBJECT(GetObjectGeneration);
    AWAIT(OBJECTS_IN_PLACE);
    REQUIRE(require_address(call));
    struct hl_clr_bound found;
    hl_status status = ASK_SURFACE(env, GetObjectGeneration, address, &found);
    if (status == HL_NOT_FOUND) {
        GIVE(bound, (struct hl_clr_bound){NO_GENERATION});
        return CORPROF_E_NOT_GC_OBJECT;
    }
    if (status == HL_OK) {
        found.start = object_id(found.start);
        GIVE(bound, found);
    }
    return reply(call, status);
}

hresult info_GetGenerationBounds(struct com *self, uint32_t capacity, uint32_t *count,
                                 struct hl_clr_bound bounds[])
{
    IN_SLOT(GetGenerationBounds);
    if (!clr_host.has_bounds && !wants_collections())
        return forbid(call, E_FAIL, "without the flag or capability that it needs");
    if (!clr_host.has_bounds)
        return forbid_for_now(call, E_FAIL, "before the runtime has listed the bounds");
    if (capacity > 0 && !bounds)
        return reject(call, E_INVALIDARG);
    uint32_t all;
    ASK(GetGenerationBounds, capacity, &all, bounds);
    GIVE(count, all);
    for (uint32_t i = 0; i < min_u64(capacity, all); i++)
        bounds[i].start = object_id(bounds[i].start);
    return S_OK;
}

hresult info_GetLOHObjectSizeThreshold(struct com *self, uint32_t *bytes)
{
    IN_SLOT(GetLOHObjectSizeThreshold);
    GIVE(bytes, LARGE_OBJECT);
    return bytes ? S_OK : reject(call, E_INVALIDARG);
}

struct enumeration {
    struct hl_env *env;
    com_reference_visitor *visit;
    void *user;
    uint64_t referrer;
    bool has_any;
};

static bool pass_reference_on(void *user, hl_address object)
{
    struct enumeration *each = user;
    uint64_t id = show(each->env, object);
    each->has_any = true;
    return each->visit(each->referrer, &id, each->user);
}

static bool is_array_of_references(struct hl_env *env, hl_address object)
{
    hl_class_id source = 0;
    uint32_t number =
        PEEK(GetClassFromObject, object, &source) == HL_OK ? class_number(env, source) : 0;
    const struct class_entry *class = number ? class_numbered(&clr_host.catalog, number) : NULL;
    return class && class->rank &&
           !is_value_type(class_numbered(&clr_host.catalog, class->element));
}

/* S_FALSE says that the type has no references. A source tells only of those that are not null. */
hresult info_EnumerateObjectReferences(struct com *self, hl_address object,
                                       com_reference_visitor *visit, void *user)
{
    ABOUT_OBJECT(EnumerateObjectReferences);
    if (!visit)
        return reject(call, E_INVALIDARG);
    AWAIT(OBJECTS_IN_PLACE);
    REQUIRE(require_class(call, address));
    if (hub_env_of(env)->moment == MOMENT_MARKED)
        return forbid(call, CORPROF_E_UNSUPPORTED_CALL_SEQUENCE,
                      "while the collector's mark bits make objects unreadable");
    struct enumeration each = {env, visit, user, object};
    ASK(EnumerateObjectReferences, address, pass_reference_on, &each);
    return each.has_any || is_array_of_references(env, address) ? S_OK : S_FALSE;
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
static hl_status find_frozen(struct frozen_search *search)
{
    struct hl_env *env = search->env;
    if (!has_started())
        return HL_OK;
    uint64_t visits = hub_env_of(env)->visits;
    TRY(PEEK(EnumerateGCHeapObjects, keep_if_frozen, search));
    hub_env_of(env)->visits = visits + search->objects.count;
    return search->whole && vec_sort(&system_allocator, &search->objects) ? HL_OK : HL_NO_MEMORY;
}

hresult info_EnumerateNonGCObjects(struct com *self, struct com **out)
{
    IN_SLOT(EnumerateNonGCObjects);
    if (!out)
        return reject(call, E_INVALIDARG);
    struct frozen_search search = {env, .whole = true};
    hl_status status = find_frozen(&search);
    hresult result = status == HL_OK
                         ? give_enumerator(search.objects.items, search.objects.count, out)
                         : reply(call, status);
    vec_free(&system_allocator, &search.objects);
    return result;
}

hresult info_GetNonGCHeapBounds(struct com *self, uint32_t capacity, uint32_t *count,
                                struct com_frozen_range ranges[])
{
    IN_SLOT(GetNonGCHeapBounds);
    if (capacity > 0 && !ranges)
        return reject(call, E_INVALIDARG);
    struct frozen_search search = {env, .whole = true};
    hl_status status = find_frozen(&search);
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
    return reply(call, status);
}

/* On .NET, too, frozen objects belong to no module. */
hresult info_EnumModuleFrozenObjects(struct com *self, uint64_t module, struct com **out)
{
    IN_SLOT(EnumModuleFrozenObjects);
    if (!module)
        return reject(call, CORPROF_E_DATAINCOMPLETE);
    return number_in_zone(MODULES, module, MODULE_COUNT) ? give_enumerator(NULL, 0, out)
                                                         : unknown_id(call, "ModuleID", module);
}
