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
};

/* An object that is followed. During the collection they are in address order. */
struct subject {
    hl_address address; /* as the collection began */
    uint64_t serial, size;
    hl_handle handle;
    const hl_type *type;
    const char *name; /* or NULL */
    enum hl_generation generation;
    bool shown, pinned, survives;
    json_t *json; /* if it is shown: its entry in the result */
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
    uint64_t collections, cards; /* as the current operation began */
};

struct scene {
    struct trial trial;
    hl_vm *vm;
    uint64_t number, born; /* the number is 0 if a line is explained, and no collection */
    uint64_t lines_run;    /* which line that is, in the order of running */
    struct line_story story;
    enum scene_stage stage;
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

/* ---- subjects.c ---- */

struct subject subject_for(const hl_vm *vm, uint64_t serial, hl_ref object);
void follow_object(struct scene *scene, uint64_t serial, hl_ref object);
/* As the collection starts: forgets the dead, and puts the rest in address order. */
void line_up_subjects(struct scene *scene);
/* NULL once it has been collected. */
hl_ref subject_now(const struct scene *scene, const struct subject *subject);
/* The one that began the collection at or last before this address; or NULL. */
struct subject *subject_at(const struct scene *scene, hl_address address);

/* Null unless it is shown. Accepts NULL. */
json_t *json_id(const struct subject *subject);
json_t *json_place(const hl_vm *vm, hl_ref object);
json_t *json_label(const char *name, const hl_type *type, uint64_t serial);
/* Its entry in the result, which later stages fill in. `fate` and `before` may be NULL. */
json_t *json_subject(const hl_vm *vm, const struct subject *subject, const char *fate,
                     hl_ref before);
uint64_t extent_of(const hl_vm *vm, uint64_t size);

/* A count that is not there is 0. */
void json_increase(json_t *parent, const char *key, uint64_t amount);
/* A list that may be cut is KEY, with its full length in KEY_total. */
void json_list_start(json_t *parent, const char *key);
/* Counts one more item. Returns the list to add it to, or NULL if that is full. */
json_t *json_list_with_room(json_t *parent, const char *key, size_t most);

/* ---- heap_scene.c and graph_scene.c: each is called at that stage ---- */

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
