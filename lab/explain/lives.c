/* The second run: where each shown object is born, goes and dies. If the whole run has few objects,
 * those that were not in the heap at the explained collection are added too. */
#include "lab/explain/scene.h"

enum { LONGEST_LIFE = 24 /* places */ };

struct life {
    uint64_t serial;
    hl_handle handle;
    json_t *json;
    bool extra, ended; /* it was not shown by the first run; it has died */
};

struct biographer {
    struct player *player;
    hl_vm *vm;
    uint64_t number, born, seen; /* the explained collection; objects and collections so far */
    json_t *result;
    struct map shown; /* serial -> index in the result's objects */
    VEC(struct life) lives;
    bool has_seen_it; /* the explained collection, which need not end in the order of its number */
    bool out_of_memory;
};

/* A life that would grow too long keeps its latest place. */
static void note_place(const struct biographer *biographer, const struct life *life, hl_ref object)
{
    json_t *places = json_object_get(life->json, "life"),
           *place = json_place(biographer->vm, object);
    json_t *last = json_array_get(places, json_array_size(places) - 1);
    if (json_equal(json_object_get(last, "address"), json_object_get(place, "address")) &&
        json_equal(json_object_get(last, "generation"), json_object_get(place, "generation"))) {
        json_decref(place);
        return;
    }
    json_array_remove(places, LONGEST_LIFE - 1);
    json_array_append_new(
        places, json_merged(json_pack("{s:o}", "collection", json_count(biographer->seen)), place));
}

/* Whether this run has yet to reach the collection or the line that is explained. */
static bool is_past(const struct biographer *biographer)
{
    const json_t *line = json_object_get(biographer->result, "line");
    return line ? biographer->player->lines.run <= count_at(line, "run") : !biographer->has_seen_it;
}

static void note_birth(struct biographer *biographer, uint64_t serial, hl_ref object)
{
    const uint64_t *index = map_find(&biographer->shown, serial);
    biographer->born = serial;
    if (!index && (serial > MOST_OBJECTS || !flag_at(biographer->result, "complete")))
        return;
    struct subject subject = subject_for(biographer->vm, serial, object);
    const char *fate = is_past(biographer) ? "gone" : "unborn";
    struct life life = {serial, .extra = !index};
    life.json =
        index ? json_incref(json_array_get(json_object_get(biographer->result, "objects"), *index))
              : json_subject(&subject, vm_tag_bytes(biographer->vm), fate, json_null());
    if (vm_handle_new_unseen(biographer->vm, object, &life.handle) != HL_OK ||
        !vec_push(&system_allocator, &biographer->lives, life)) {
        biographer->out_of_memory = true;
        json_decref(life.json);
        return;
    }
    json_object_update_new(life.json, json_pack("{s:o, s:o, s:n, s:[]}", "born_after",
                                                json_count(biographer->seen), "birth",
                                                json_line(biographer->player), "died_in", "life"));
    note_place(biographer, &life, object);
}

static void announcing(void *user, hl_ref object, profiler_set sampled_by)
{
    struct biographer *biographer = user;
    (void)sampled_by;
    note_birth(biographer, biographer->player->objects_allocated + 1, object);
}

static hl_status played(void *user, const struct op *op, hl_ref created, struct hl_error *error)
{
    struct biographer *biographer = user;
    (void)op;
    if (created && biographer->born < biographer->player->objects_allocated)
        note_birth(biographer, biographer->player->objects_allocated, created);
    return error_from_status(error, biographer->out_of_memory ? HL_NO_MEMORY : HL_OK);
}

static void named(void *user, const char *name)
{
    const struct biographer *biographer = user;
    const struct life *life =
        biographer->lives.count ? &biographer->lives.items[biographer->lives.count - 1] : NULL;
    if (life && life->serial == biographer->born)
        json_object_update_new(
            life->json, json_pack("{s:s, s:o}", "name", name, "label", json_label(name, NULL, 0)));
}

static void finished(void *user, const struct collection *collection)
{
    struct biographer *biographer = user;
    uint64_t index = biographer->seen = collection->number;
    biographer->has_seen_it |= index == biographer->number;
    json_increase(biographer->result, "collections_total", 1);
    if (is_near_explained(index, biographer->number))
        json_array_append_new(json_object_get(biographer->result, "collections"),
                              json_collection(biographer->player));
    for (size_t i = 0; i < biographer->lives.count; i++) {
        struct life *life = &biographer->lives.items[i];
        hl_ref object = hl_handle_get(biographer->vm, life->handle);
        if (object)
            note_place(biographer, life, object);
        else if (!life->ended)
            json_object_set_new(life->json, "died_in", json_count(index));
        life->ended = !object;
    }
}

/* Puts the objects in the order of their birth. */
static void conclude(struct biographer *biographer)
{
    json_t *objects = json_object_get(biographer->result, "objects");
    json_array_clear(objects);
    for (size_t i = 0; i < biographer->lives.count; i++) {
        const struct life *life = &biographer->lives.items[i];
        if (!life->extra || biographer->born <= MOST_OBJECTS)
            json_array_append(objects, life->json);
        json_decref(life->json);
    }
    vec_free(&system_allocator, &biographer->lives);
    map_free(&system_allocator, &biographer->shown);
}

hl_status trace_lives(struct trial *trial, uint64_t number, json_t *result, struct hl_error *error)
{
    struct biographer biographer = {&trial->player, trial->vm, number, .result = result};
    FOR_EACH (object, result, "objects")
        biographer.out_of_memory |=
            !map_put(&system_allocator, &biographer.shown, count_at(object, "id"), object_index);
    json_list_start(result, "collections");
    vm_observe(trial->vm,
               (struct vm_observer){announcing, .collected = finished, .user = &biographer});
    trial->player.observer = (struct op_observer){.after = played, .user = &biographer};
    trial->player.named = named;
    trial->player.named_user = &biographer;
    hl_status status = trial_play(trial, error);
    if (count_at(result, "collections_total") < vm_collections(trial->vm))
        finished(&biographer, heap_collection(vm_heap(trial->vm)));
    conclude(&biographer);
    return status;
}
