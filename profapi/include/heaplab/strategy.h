/* The contract of a profiler. A strategy is a struct of callbacks, and of functions that answer
 * questions about the objects that it tracks. Everything that it may call arrives in an `hl_env`,
 * so it links to nothing, and the same code runs on the toy, in a real runtime and on a recording.
 *
 * Callbacks may run on several threads at once; no surface serialises them. Hold no lock across a
 * call into the runtime: it may stop there for a collection whose callback wants that lock. */
#ifndef HEAPLAB_STRATEGY_H
#define HEAPLAB_STRATEGY_H

#include <heaplab/allocator.h>
#include <heaplab/setting.h>
#include <heaplab/status.h>
#include <stdbool.h>

typedef uint64_t hl_address;        /* stale after the next collection; never dereference it */
typedef uint64_t hl_id;             /* a strategy's own name for an object: unique, fixed, not 0 */
typedef uint64_t hl_class_id;       /* never 0 */
typedef uint64_t hl_function_id;    /* 0 stands for a native or unknown frame */
typedef struct hl_jref *hl_jobject; /* the JVMTI surface's handle to an object */

struct hl_env;

/* What a profiler gets from whoever loaded it, on either surface. */
struct hl_host {
    size_t size;
    /* Allocate only from these two. Other memory is not counted, and its leaks are not seen.
     * `identity` is for what maps an object to its id, and `memory` for all the rest. Free a block
     * through the allocator that gave it. */
    const struct hl_allocator *memory, *identity;
    uint64_t seed; /* differs between strategies and between runs with different seeds */
    /* The value of one of the strategy's `settings`. */
    uint64_t (*setting)(struct hl_env *env, const struct hl_setting *setting);
    /* Report each tracked object's death once, as soon as the runtime has shown it. If you poll
     * JNI weak references instead of taking ObjectFree, VMDeath is soon enough, but never list an
     * object whose reference has cleared. */
    void (*died)(struct hl_env *env, const hl_id *ids, size_t count);
    /* Stops the profiler, with a sentence that says why. No new callbacks start, and no answers are
     * asked for. The program runs on. Returns `status`, so that Initialize can end with it. */
    hl_status (*stop)(struct hl_env *env, hl_status status, const char *reason);

    /* For a strategy with HL_ANSWERS_SHARE: the share of objects to follow (`track.fraction`), so
     * each has the weight 1 / share. If it is below 1, call `chooses` once for each new object, and
     * follow the object if it returns true. */
    double share;
    bool (*chooses)(struct hl_env *env);
};

/* One profiler's view from one thread, like a JNIEnv. Use it only in the call that passed it. */
struct hl_env {
    size_t size;
    const struct hl_host *host;
    const struct hl_clr_info *clr;          /* NULL on the JVMTI surface */
    const struct hl_jvmti_functions *jvmti; /* NULL on the CLR surface */
    /* Yours. Set it in Initialize or OnLoad; every later call on every thread sees that value. */
    void *profiler;
    /* Yours, one per thread, NULL at first. When a thread ends, a later one inherits its slot. */
    void *slot;
    /* Add to this the number of your own table entries that you read or write. Reports count it as
     * part of your work. */
    uint64_t touched;
};

/* One tracked object. The caller zeroes it and sets `size`; fill in what you know. */
struct hl_tracked {
    size_t size;
    hl_id id;
    hl_class_id type;
    uint64_t bytes;
    double weight;       /* how many objects it stands for: 1 unless it is a sample */
    hl_function_id site; /* with HL_ANSWERS_SITES: the method that allocated it */
    uint64_t birth;      /* with HL_ANSWERS_AGES: how many collections had finished by then */
    double span; /* for a sampler like old-object: the bytes of allocation that it stands for */
};

/* `object` is lent for the call. A visitor must not call the runtime or the profiler. */
typedef void hl_tracked_visitor(void *user, const struct hl_tracked *object);

/* What a strategy claims that it can answer. The referee checks each claim. */
enum hl_answers {
    HL_ANSWERS_EXACT = 1 << 0,    /* tracks every object, with weight 1 */
    HL_ANSWERS_ESTIMATE = 1 << 1, /* tracks the runtime's samples, weighted to stand for the rest */
    HL_ANSWERS_IDENTITY = 1 << 2, /* an object keeps its id across collections */
    HL_ANSWERS_DEATHS = 1 << 3,   /* reports each tracked object's death to host->died */
    HL_ANSWERS_AGES = 1 << 4,     /* fills in `birth` */
    HL_ANSWERS_SITES = 1 << 5,    /* fills in `site` */
    HL_ANSWERS_SHARE = 1 << 6,    /* with EXACT: obeys host->share and host->chooses */
    /* Keeps a limited number of samples, and may drop one without reporting it. Without ESTIMATE
     * each sample has the weight 1, and reports give no totals. */
    HL_ANSWERS_BOUNDED = 1 << 7,
    /* Claim this with EXACT and IDENTITY and nothing else, and only on the CLR surface. An object
     * gets its id at the first census (GCBulkNode) that meets it, so the list is complete only at a
     * census. Each census must give higher ids than any earlier one did. Report the death of each
     * object that has an id, but do not claim DEATHS: most objects die without one. */
    HL_ANSWERS_CENSUS = 1 << 8
};

/* The strategy tags headers, which works on real .NET but is not supported there. This flag only
 * affects listings. */
#define HL_NEEDS_HEADER_TAG UINT64_C(1)
/* The strategy stays right when a background collection frees memory first and sends its ranges
 * later, as docs/reference/surfaces.md describes. For any other strategy that takes ranges, the
 * .NET agent and the toy turn background collections off. */
#define HL_HANDLES_LATE_RANGES UINT64_C(2)
/* The strategy takes TaggedObjectFreed, so it cannot run on real .NET. This flag only affects
 * listings. */
#define HL_NEEDS_TAG_FREE UINT64_C(4)

struct hl_strategy {
    size_t size; /* sizeof (struct hl_strategy) */
    const char *name;
    const char *summary;
    uint32_t answers;                         /* enum hl_answers */
    const struct hl_setting *const *settings; /* NULL-terminated, or NULL */

    /* The callbacks for one surface, or for both. If the runtime offers both too, the setting
     * `profiler.surface` chooses. */
    const struct hl_clr_callbacks *clr;
    const struct hl_jvmti_callbacks *jvmti;

    /* Frees everything, handles included. Called once if `env->profiler` was set, even after a
     * failed start, and when no callback is running. */
    void (*destroy)(struct hl_env *env);

    /* The next three give your answers. They are not counted as work, so they must not change what
     * you store.
     *
     * On the CLR surface you are asked only while no other callback of yours runs, except that
     * `find_address` may be asked, on any allocating thread, for the object that this thread just
     * announced and that you were to follow. On the JVMTI surface you may be asked at any time. */

    /* Visits each tracked object that you do not know to be dead. */
    hl_status (*list)(struct hl_env *env, hl_tracked_visitor *visit, void *user);
    /* With HL_ANSWERS_IDENTITY, supply the first for the CLR surface and the second for JVMTI.
     * Return HL_NOT_FOUND for an object that you do not track. Without that claim, `list` is
     * checked only straight after a full collection. */
    hl_status (*find_address)(struct hl_env *env, hl_address object, struct hl_tracked *found);
    hl_status (*find_handle)(struct hl_env *env, hl_jobject object, struct hl_tracked *found);

    /* Optional, for an estimator that drops samples: the fewest bytes that a sample now stands for.
     * When no samples are left, only this says how much the estimate could have missed. */
    uint64_t (*resolution)(struct hl_env *env);

    uint64_t flags; /* any of HL_NEEDS_HEADER_TAG, HL_NEEDS_TAG_FREE, HL_HANDLES_LATE_RANGES */
};

#endif
