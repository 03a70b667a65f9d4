/* What the host's files share. All of it is guarded by the gate (gate.h).
 *
 * The host asks the surface for more than the profiler does, so every callback tests the profiler's
 * own mask before it is passed on. */
#ifndef HOSTS_CLR_STATE_H
#define HOSTS_CLR_STATE_H

#include "hosts/clr/catalog.h"
#include "hosts/clr/gate.h"
#include "hosts/clr/mirror.h"
#include "hosts/clr/rules.h"
#include "hosts/common/foreign.h"
#include "profapi/guards.h"
#include "runtimes/com.h"

#include <iconv.h>

/* Every other id points into one fixed stretch of readable zeros, a zone for each kind. */
enum zone {
    CLASSES,
    FUNCTIONS,
    CODE,
    THREADS,
    STACKS,
    MODULES,
    ASSEMBLIES,
    DOMAINS,
    PROVIDERS,
    SESSIONS,
    EVENTS,
    ZONES
};
enum { ID_SPACING = 256 };
#define ZONE_BYTES ((uint64_t)CATALOG_MAX * ID_SPACING)
#define ZONES_START \
    (races_are_watched() ? 2 * LOW_MIRROR_START + LOW_MIRROR_BYTES : MIRROR_END + MIRROR_SHIFT / 64)

static inline uint64_t id_in(enum zone zone, uint64_t number)
{
    return number ? ZONES_START + zone * ZONE_BYTES + number * ID_SPACING : 0;
}

/* 0 unless the id is one of the zone's first `count`. */
static inline uint32_t number_in_zone(enum zone zone, uint64_t id, size_t count)
{
    uint64_t number = (id - ZONES_START - zone * ZONE_BYTES) / ID_SPACING;
    return number <= count && id == id_in(zone, number) ? (uint32_t)number : 0;
}

enum { CORE_MODULE = 1, PROGRAM_MODULE, MODULE_COUNT = PROGRAM_MODULE };
enum { TYPE_TOKENS = 0x02000000, METHOD_TOKENS = 0x06000000, LARGE_OBJECT = 85000 };

struct mask {
    uint32_t low, high;
};

typedef VEC(uint8_t) byte_list;

struct event_filter {
    uint64_t keywords;
    uint32_t level;
};

struct session {
    struct event_filter runtime; /* what it asks of the runtime's own provider */
    bool open;
};

/* Any other provider that a session has asked for. It need not exist. */
struct listed_provider {
    uint32_t session;
    uint64_t name_hash;
    struct event_filter filter;
};

struct own_provider {
    byte_list name; /* UTF-16 */
    uint64_t name_hash;
    com_provider_callback *tell;
};

struct event_kind {
    uint32_t id, version;
    uint64_t keywords;
    uint32_t level;
};

struct defined_event {
    uint32_t provider;
    struct event_kind kind;
    byte_list metadata;
};

/* As GCStart has it. */
struct start {
    uint32_t number, generation, reason, type;
};

struct managed_thread {
    struct hl_env *env; /* NULL once it has ended */
    bool introduced;
};

struct hooks {
    com_method *enter, *leave;
    bool take_info;
    com_function_mapper *mapper;
    com_old_function_mapper *old_mapper;
    void *mapper_user;
};

struct clr_host {
    struct com *callbacks, *newest_callbacks; /* version 2, and `version` */
    unsigned version;
    bool started_late, info_taken;
    bool attached, attaching; /* from InitializeForAttach on; until ProfilerAttachComplete */
    enum phase phase;
    struct native_thread starting_thread; /* runs Initialize, or the two callbacks of an attach */
    struct mask mask;
    bool may_monitor_gc;   /* it had MONITOR_GC at the start, which turns background GC off */
    bool has_bounds;       /* .NET lists them when the heap is made, and at each collection */
    bool is_collecting;    /* as .NET has it: while this is set, any thread may inspect objects */
    bool must_resubscribe; /* the mask or a session changed while objects were in transit */
    struct hooks hooks;
    VEC(struct session) sessions;
    VEC(struct listed_provider) listed_providers;
    VEC(struct own_provider) providers;
    VEC(struct defined_event) events;
    struct map built_in_events; /* provider << 32 | id -> its number in `events` */
    uint64_t untold_bytes[3];   /* small, large and pinned, since their last AllocationTick */
    uint32_t range_events[2];   /* surviving and moved, in this collection */
    struct start latest_start, background; /* the second is that of the latest background one */
    struct start running;                  /* the collection that the next Finished ends */
    uint64_t samples;
    hl_address untyped;       /* the object of the sample event that is being sent */
    hl_address latest_sample; /* until its ObjectAllocated */

    struct catalog catalog;
    iconv_t to_utf16;
    size_t announced_classes; /* every class up to this number has been */
    VEC(struct managed_thread) threads;
    struct map threads_by_source;
    bool in_catcher;
    struct map handles;    /* under `check` only: handle -> enum handle_age */
    struct map true_sizes; /* a sample's id -> its size before rounding */

    struct mirror mirror;
    bool following; /* the mirror's objects move and die; once set, it stays set */
    bool in_transit, collecting_everything;
    bool in_later_pause; /* of a background collection */
    VEC(struct hl_clr_bound) condemned;
    VEC(struct hl_clr_moved_range) ranges;
    VEC(uint64_t) scratch;
};

/* Its addresses are fixed, and the binary has globals, so a process has one. */
extern struct clr_host clr_host;

/* The first line of each of the surface's callbacks. */
#define IN_CALLBACK(Name)         \
    IN_HOST(EVENT_##Name, false); \
    if (clr_host.started_late)    \
    catch_up(env, EVENT_##Name)

/* Calls one of the profiler's callbacks. The arguments must have no effects on the host. */
#define TELL(Name, ...) TELL_IN(STATE_OF_##Name, Name, __VA_ARGS__)
#define TELL_BARE(Name) TELL_WITH(STATE_OF_##Name, Name, callbacks_with(SLOT_##Name))
#define TELL_IN(state, Name, ...) TELL_WITH(state, Name, callbacks_with(SLOT_##Name), __VA_ARGS__)
#define TELL_WITH(state, Name, ...) \
    (gate_step_out(#Name, state), gate_step_in(COM_CALL(Name, __VA_ARGS__)))

static inline struct com *callbacks_with(unsigned slot)
{
    enum { SLOTS_OF_VERSION_2 = 80 };
    return slot < SLOTS_OF_VERSION_2 ? clr_host.callbacks : clr_host.newest_callbacks;
}

/* A query of the host's own: no moment forbids it, and the profiler is not blamed for it. */
#define PEEK(Function, ...) BACKEND(clr, Function, HL_UNSUPPORTED, env, __VA_ARGS__)

/* A query of the profiler's that the host's rules have let through. The surface's guards still find
 * a stale id, but do not judge the moment: the profiler's callback may not be the host's. */
#define ASK_SURFACE(env, Function, ...)                             \
    __extension__({                                                 \
        enum moment moment_ = hub_env_of(env)->moment;              \
        hub_env_of(env)->moment = MOMENT_IDLE;                      \
        hl_status answer_ = (env)->clr->Function(env, __VA_ARGS__); \
        hub_env_of(env)->moment = moment_;                          \
        answer_;                                                    \
    })

/* Nearly every out-parameter is optional. */
#define GIVE(pointer, value) ((pointer) ? (void)(*(pointer) = (value)) : (void)0)

static inline bool has_started(void)
{
    return clr_host.attached || clr_host.phase >= PHASE_RUNNING;
}

static inline bool wants(uint32_t low_flag)
{
    return clr_host.mask.low & low_flag;
}

static inline bool wants_high(uint32_t high_flag)
{
    return clr_host.mask.high & high_flag;
}

static inline bool wants_collections(void)
{
    return wants(HL_CLR_MONITOR_GC) || wants_high(HL_CLR_HIGH_BASIC_GC);
}

/* replies.c */
hresult hresult_of(hl_status status);
/* Stops the profiler unless the status is HL_OK. `reason` may be NULL. */
bool carry_on(struct hl_env *env, hl_status status, const struct hl_error *reason);
hresult unknown_id(struct call call, const char *kind, uint64_t id);
hresult unavailable(struct hl_env *env, const char *slot);
/* The result for a status, which names the call if it is the source that cannot answer it. */
hresult reply(struct call call, hl_status status);
hresult offer_interface(struct com *object, const struct guid known[], size_t count,
                        const struct guid *iid, struct com **out);
/* `length` gets the units needed, NUL included. Fails if a buffer was given and is too short. */
hresult give_utf16(const char *text, uint32_t capacity, uint32_t *length, char16_t buffer[]);
bool text_is(const char16_t *units, const char *text);
hresult give_enumerator(const uint64_t ids[], size_t count, struct com **out);

/* An array that the profiler may read during one callback, and that is then destroyed. */
struct lent {
    void *array;
    const void *copy;
    size_t size;
};
struct lent lend(struct hl_env *env, const char *what, void *array, size_t size);
void take_back(struct hl_env *env, struct lent lent);

/* subscriptions.c: brings the surface's mask and keywords in line with the profiler's. */
hl_status resubscribe(struct hl_env *env);

/* objects.c. `show` makes an object readable and gives its ObjectID; 0 stays 0. */
uint64_t show(struct hl_env *env, hl_address object);
void show_untyped(struct hl_env *env, hl_address object, uint64_t bytes);
void show_typed(struct hl_env *env, hl_address object, uint64_t bytes, uint32_t class_number);
/* Call after the profiler has seen a new object. */
void follow_if_tagged(struct hl_env *env, hl_address object);
/* -1 for a frozen object. */
int32_t generation_of(struct hl_env *env, hl_address object);
void note_collection_start(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS]);
/* At GCStart, which alone tells a background collection from a blocking one. */
void note_collection_kind(struct hl_env *env, uint32_t generation, uint32_t type);
/* At the end of a background collection's later pauses. */
void erase_swept_objects(struct hl_env *env);
void note_range(struct hl_env *env, struct hl_clr_moved_range range);
/* Call at each moment after the ranges; only the first does anything. */
void settle(struct hl_env *env);

/* classes.c and functions.c. The first two add what is new, and give 0 only after stopping the
 * profiler. */
uint32_t class_number(struct hl_env *env, hl_class_id source);
uint32_t function_number(struct hl_env *env, hl_function_id source);
void announce_classes(void);
bool is_value_type(const struct class_entry *class);
uint32_t module_of(uint32_t definition);
uint32_t function_with_token(uint32_t module, uint32_t token);
void call_hook(struct hl_env *env, hl_function_id source, bool entering);

/* Whether the hooks that are set can be called under this mask. */
bool hooks_agree_with(uint32_t low_mask);

/* threads.c. The first thread is the runtime's own, and has no frames. It stands for every managed
 * thread that is not the program's. */
enum { RUNTIME_THREAD = 1 };
void start_runtime_thread(struct hl_env *env);
/* These two give a thread's number, or 0. */
uint32_t living_thread(uint64_t id);
uint32_t current_thread(struct hl_env *env);
void introduce_thread(struct hl_env *env, enum event event);
/* The current thread is listed from now on, and never announced. */
void pass_over_thread(struct hl_env *env);

/* stacks.c */
typedef VEC(hl_function_id) frame_list;
hl_status read_stack(struct hl_env *env, frame_list *frames);

/* attach.c. The first leaves `attached` false if the profiler is to get Initialize instead. */
hl_status attach_if_able(struct hl_env *env, struct hl_error *error);
/* Before each event, after a late start. */
void catch_up(struct hl_env *env, enum event event);

/* modules.c. The first takes the runtime from Initialize to PHASE_RUNNING. */
void start_runtime(struct hl_env *env);
const char *module_file(uint32_t module);

/* handles.c */
void age_handles(struct hl_env *env);
void report_leaked_handles(struct hl_env *env);

/* metadata.c and info.c */
hresult give_metadata(uint32_t module, const struct guid *iid, struct com **out);
struct com *profiler_info(void);

/* answers.c */
void host_take_claims(struct hl_env *env);
hl_status host_find_address(struct hl_env *env, hl_address object, struct hl_tracked *found);
hl_status host_list(struct hl_env *env, hl_tracked_visitor *visit, void *user);

#endif
