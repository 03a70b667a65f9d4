/* What is known of the collection that is being explained. For this folder alone.
 *
 * The source is run twice. The first run follows every object up to that collection, takes down the
 * scene, and stops at the next samples. The second follows only the objects that are shown, but to
 * the end. Objects are followed by unseen weak handles, never through the reported ranges.
 *
 * Running out of memory while building JSON leaves a NULL, which Jansson passes up. */
#ifndef LAB_EXPLAIN_SCENE_H
#define LAB_EXPLAIN_SCENE_H

#include "base/names.h"
#include "lab/explain/explain.h"
#include "lab/run/trial.h"
#include "toyvm/inspect.h"
#include "workloads/event_log.h"

/* They keep a result small whatever the heap. */
enum {
    MOST_OBJECTS = 512, /* a heap with no more than this is shown whole */
    LONGEST_LABEL = 40,
    MOST_STRETCHES = 2000,
    MOST_LINKS = 4000, /* references, roots and relocations */
    COLLECTIONS_AROUND = 500,
};

/* An object that is followed. During the collection they are in address order. */
struct subject {
    hl_address address; /* as the collection began */
    uint64_t serial, size;
    hl_handle handle;         /* on the toy */
    hl_address address_after; /* in a recording; 0 if it died */
    const hl_type *type;      /* on the toy */
    const char *type_name;
    uint64_t type_number; /* from 1, with few gaps; 0 if the type is unknown */
    const char *name;     /* or NULL */
    enum hl_generation generation;
    bool shown, pinned, collected, survives;
    bool marked_early; /* by a background collection, while the program ran */
    json_t *json;      /* if it is shown: its entry in the result */
};

/* Between two objects that are shown. A root has no holder, and a dependent one has a value. */
struct link {
    hl_address at; /* of the slot */
    struct subject *holder, *target, *value;
    uint32_t slot;
    enum seen_root_kind kind;
    bool carded, cleared;
};

/* A strategy that gives answers. */
struct opinion {
    hl_profiler *profiler;
    struct hl_costs costs_before;
    struct map serial_of; /* by the strategy's id, for all that it has been seen to track */
    bool awaits_sample;
    bool sampled; /* the newest object is its first sample since the collection */
    json_t *json;
};

enum scene_stage { SCENE_AHEAD, SCENE_STARTED, SCENE_PLANNED, SCENE_FINISHED, SCENE_OVER };

/* What the line that is being explained has done so far, in words. */
struct line_story {
    struct hl_error text;
    unsigned sentences;
    bool birth_untold;

    /* As the current operation began. */
    uint64_t collections, cards;
    enum background_phase phase;
};

/* If the collection is a background one. The places are in the log, and 0 until they are known. */
struct background_scene {
    bool is_running;
    uint64_t born_before; /* its present phase */
    size_t first_pause_end, last_callback_end;
};

struct scene {
    struct trial trial;
    hl_vm *vm; /* NULL for a recording (recorded_scene.h), which has no trial either */
    struct hub *hub;
    /* Asks a profiler about the subject, wherever that is now. */
    bool (*find)(const struct scene *scene, hl_profiler *profiler, const struct subject *subject,
                 struct hl_tracked *found);
    uint64_t tag_bytes;    /* in each object */
    uint64_t number, born; /* the number is 0 if a line is explained, and no collection */
    uint64_t lines_run;    /* which line that is, in the order of running */
    struct line_story story;
    enum scene_stage stage;
    struct background_scene background;
    bool out_of_memory;

    VEC(struct subject) subjects;
    size_t prune_at;
    struct subject newest; /* born after the collection began, and so not among them */
    struct names names;
    bool complete; /* all in the heap are shown */

    VEC(struct link) roots, references;
    VEC(struct opinion) opinions;
    struct event_log *log;
    size_t logged_by[SCENE_OVER]; /* the events up to each stage */
    json_t *json;
};

#define SCENE_PUSH(scene, vec, item) \
    ((void)(vec_push(&system_allocator, (vec), (item)) || ((scene)->out_of_memory = true)))

/* Whether the collection of this index is among those that a result lists. */
static inline bool is_near_explained(uint64_t index, uint64_t explained)
{
    return index + COLLECTIONS_AROUND > explained && index <= explained + COLLECTIONS_AROUND;
}

/* ---- subjects.c ---- */

/* Frees all but the trial and the JSON. */
void scene_free(struct scene *scene);

struct subject subject_for(const hl_vm *vm, uint64_t serial, hl_ref object);
void follow_object(struct scene *scene, uint64_t serial, hl_ref object);
/* As the collection starts: forgets the dead, and puts the rest in address order. */
void line_up_subjects(struct scene *scene);
/* NULL once it has been collected. */
hl_ref subject_now(const struct scene *scene, const struct subject *subject);
/* 0 once it has been collected, and in a recording that has no addresses. */
hl_address address_now(const struct scene *scene, const struct subject *subject);
/* The toy's `find`. */
bool find_on_toy(const struct scene *scene, hl_profiler *profiler, const struct subject *subject,
                 struct hl_tracked *found);
/* The one that began the collection at or last before this address; or NULL. */
struct subject *subject_at(const struct scene *scene, hl_address address);

/* Null unless it is shown. Accepts NULL. */
json_t *json_id(const struct subject *subject);
/* The ids of those that are shown, and began the collection from `start` up to `end`. */
json_t *json_shown_between(const struct scene *scene, hl_address start, hl_address end);
json_t *json_place(const hl_vm *vm, hl_ref object);
json_t *json_label(const char *name, const char *type_name, uint64_t serial);
/* Its entry in the result, which later stages fill in. `fate` may be NULL. */
json_t *json_subject(const struct subject *subject, uint64_t tag_bytes, const char *fate,
                     json_t *before);

/* A count that is not there is 0. */
void json_increase(json_t *parent, const char *key, uint64_t amount);
/* A list that may be cut is KEY, with its full length in KEY_total. */
void json_list_start(json_t *parent, const char *key);
/* Counts one more item. Returns the list to add it to, or NULL if that is full. */
json_t *json_list_with_room(json_t *parent, const char *key, size_t most);

/* ---- heap_scene.c and graph_scene.c: each is called at that stage ---- */

/* These three serve a recording too. */
typedef void region_lister(const struct scene *scene, bool after, span_visitor *visit, void *user);
void describe_regions(struct scene *scene, region_lister *each_region, const char *when,
                      bool after);
void describe_types(struct scene *scene);
void describe_objects(struct scene *scene, const char *fate);

void describe_heap_before(struct scene *scene);
void describe_plan(struct scene *scene);
void describe_heap_after(struct scene *scene);
/* In place of those three, outside a collection. */
void describe_heap_now(struct scene *scene);
/* Its index, generation and reason, whether it compacts, and the line that it came in. */
json_t *json_collection(const struct player *player);

void describe_roots_and_cards(struct scene *scene);
void describe_marking(struct scene *scene);
/* Marking includes this, once it has cleared the weak ones. */
void describe_roots_held(struct scene *scene);
void describe_relocations(struct scene *scene);

/* ---- background_scene.c ---- */

/* At each moment of the collection that is explained. */
void follow_background(struct scene *scene, enum background_moment moment);
/* As the pause that ends its marking begins. */
void describe_early_marks(struct scene *scene);

/* ---- line_scene.c ---- */

/* Before and after each operation. */
void tell_operation(struct scene *scene, const struct op *op);
void tell_effects(struct scene *scene, const struct op *op, hl_ref created);
void describe_line(struct scene *scene);
/* The line of a scenario that is running, or null. */
json_t *json_line(const struct player *player);

/* ---- opinions.c ---- */

/* Shows the objects that samplers hold, if there is room. */
void show_samples(struct scene *scene, size_t room);
void ask_before(struct scene *scene);
void ask_after(struct scene *scene);
/* Asks those whose next sample has come. Returns whether any still waits. */
bool ask_after_samples(struct scene *scene);

/* ---- callbacks.c ---- */

void describe_callbacks(struct scene *scene);

/* ---- lives.c ---- */

/* The second run, on a trial that is open. Adds the run's collections and the objects' lives. */
hl_status trace_lives(struct trial *trial, uint64_t number, json_t *result, struct hl_error *error);

#endif
