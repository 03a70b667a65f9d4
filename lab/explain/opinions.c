/* What each strategy believes before the collection, after it, and after its next sample. It is
 * asked through the public questions alone, so a plug-in is shown like any other. */
#include "base/sort.h"
#include "base/text.h"
#include "lab/explain/scene.h"
#include "profapi/answers.h"

#include <inttypes.h>

struct entry {
    hl_id id;
    struct hl_tracked tracked;
    const struct subject *subject; /* or NULL */
};

struct listing {
    struct scene *scene;
    struct tally tally;
    VEC(struct entry) entries;
};

static bool is_sampler(const hl_profiler *profiler)
{
    return profiler->strategy.answers & (HL_ANSWERS_ESTIMATE | HL_ANSWERS_BOUNDED);
}

void show_samples(struct scene *scene, size_t room)
{
    const struct hub *hub = scene->hub;
    struct hl_tracked found;
    size_t samplers = 0;
    for (unsigned i = 0; i < hub->profiler_count; i++)
        samplers += is_sampler(hub->profilers[i]);
    for (unsigned i = 0; samplers > 0; i++) {
        size_t share = is_sampler(hub->profilers[i]) ? room / samplers-- : 0;
        for (size_t j = 0; share > 0 && j < scene->subjects.count; j++) {
            struct subject *subject = &scene->subjects.items[j];
            if (!subject->shown && scene->find(scene, hub->profilers[i], subject, &found)) {
                subject->shown = true;
                share--;
                room--;
            }
        }
    }
}

static void list_entry(void *user, const struct hl_tracked *tracked)
{
    struct listing *listing = user;
    tally_add(&listing->tally, tracked);
    if (listing->entries.count < MOST_OBJECTS)
        SCENE_PUSH(listing->scene, &listing->entries, ((struct entry){tracked->id, *tracked}));
}

/* Ties the subject to its entry among the first `listed`, or adds one. */
static void match_entry(struct listing *listing, size_t listed, struct opinion *opinion,
                        const struct subject *subject)
{
    struct hl_tracked found;
    if (!subject->shown ||
        !listing->scene->find(listing->scene, opinion->profiler, subject, &found))
        return;
    listing->scene->out_of_memory |=
        found.id && !map_put(&system_allocator, &opinion->serial_of, found.id, subject->serial);
    size_t before = count_up_to(listing->entries.items, listed, sizeof(struct entry), found.id);
    if (before && listing->entries.items[before - 1].id == found.id)
        listing->entries.items[before - 1].subject = subject;
    else
        SCENE_PUSH(listing->scene, &listing->entries, ((struct entry){found.id, found, subject}));
}

static const char *type_name(hl_profiler *profiler, hl_class_id type)
{
    struct hub_env *env = &profiler->hub->control->envs[profiler->index];
    struct hub_env before = *env;
    const char *name = "";
    (env->public.clr ? env->public.clr->GetClassName
                     : env->public.jvmti->GetClassName)(&env->public, type, &name);
    *env = before;
    return name;
}

static json_t *json_entry(const struct scene *scene, const struct opinion *opinion,
                          const struct entry *entry)
{
    const uint64_t *was =
        entry->subject || !entry->id ? NULL : map_find(&opinion->serial_of, entry->id);
    hl_address address = entry->subject ? address_now(scene, entry->subject) : 0;
    return json_pack(
        "{s:o, s:o, s:o*, s:o?, s:o, s:o, s:f, s:f}", "id", json_count(entry->id), "object",
        json_id(entry->subject), "was", was ? json_count(*was) : NULL, "address",
        address ? json_count(address) : NULL, "type",
        json_text(shortened(type_name(opinion->profiler, entry->tracked.type), LONGEST_LABEL).text),
        "size", json_count(entry->tracked.bytes), "weight", entry->tracked.weight, "span",
        entry->tracked.span);
}

/* If it tracks too many to list, the entries are those of the objects that are shown. */
static json_t *json_state(struct scene *scene, struct opinion *opinion)
{
    struct listing listing = {scene};
    struct hl_costs costs = {.size = sizeof costs};
    profiler_list(opinion->profiler, opinion->profiler->hub->control, list_entry, &listing);
    hl_profiler_costs(opinion->profiler, &costs);
    size_t listed = listing.entries.count =
        listing.tally.tracked > MOST_OBJECTS ? 0 : listing.entries.count;
    scene->out_of_memory |= !vec_sort(&system_allocator, &listing.entries);
    for (size_t i = 0; i < scene->subjects.count; i++)
        match_entry(&listing, listed, opinion, &scene->subjects.items[i]);
    match_entry(&listing, listed, opinion, &scene->newest);
    scene->out_of_memory |= !vec_sort(&system_allocator, &listing.entries);

    json_t *entries = json_array();
    for (size_t i = 0; i < listing.entries.count; i++)
        json_array_append_new(entries, json_entry(scene, opinion, &listing.entries.items[i]));
    vec_free(&system_allocator, &listing.entries);
    return json_pack("{s:o, s:f, s:f, s:o, s:o}", "tracked", json_count(listing.tally.tracked),
                     "objects", listing.tally.objects, "bytes", listing.tally.bytes, "memory_bytes",
                     json_count(costs.tag_bytes + costs.runtime_bytes + costs.profiler_bytes),
                     "entries", entries);
}

static void add_opinion(struct scene *scene, hl_profiler *profiler)
{
    const struct hl_strategy *strategy = &profiler->strategy;
    struct opinion opinion = {profiler, {.size = sizeof opinion.costs_before}};
    hl_profiler_costs(profiler, &opinion.costs_before);
    const char *kind = is_sampler(profiler)                           ? "samples"
                       : profiler->mask_high & HL_CLR_HIGH_OBJECT_TAG ? "tag"
                                                                      : "table";
    opinion.json =
        json_pack("{s:s, s:s, s:o, s:s, s:s, s:i, s:i, s:i, s:i, s:n, s:o, s:n, s:n}", "name",
                  strategy->name, "surface", profiler->surface == SURFACE_CLR ? "clr" : "jvmti",
                  "summary", json_text(strategy->summary ? strategy->summary : ""), "kind", kind,
                  "text", "The collection never finished.", "callbacks", 0, "queries", 0,
                  "runtime_visits", 0, "entries_touched", 0, "next_sample", "before",
                  json_state(scene, &opinion), "after", "next");
    scene->out_of_memory |=
        json_array_append_new(json_object_get(scene->json, "strategies"), opinion.json) != 0;
    SCENE_PUSH(scene, &scene->opinions, opinion);
}

void ask_before(struct scene *scene)
{
    const struct hub *hub = scene->hub;
    json_object_set_new(scene->json, "strategies", json_array());
    for (unsigned i = 0; i < hub->profiler_count; i++)
        if (hub->profilers[i]->strategy.list)
            add_opinion(scene, hub->profilers[i]);
}

/* The id that the strategy gave the subject in that state, or 0. */
static uint64_t id_in(const struct opinion *opinion, const char *state,
                      const struct subject *subject)
{
    FOR_EACH (entry, json_object_get(opinion->json, state), "entries")
        if (count_at(entry, "object") == subject->serial)
            return count_at(entry, "id");
    return 0;
}

/* A shown survivor that no longer has its id, or NULL. A bounded sampler may drop any sample. */
static const struct subject *first_lost(const struct scene *scene, const struct opinion *opinion)
{
    unsigned answers = opinion->profiler->strategy.answers;
    if (!(answers & HL_ANSWERS_IDENTITY) || (answers & HL_ANSWERS_BOUNDED))
        return NULL;
    for (size_t i = 0; i < scene->subjects.count; i++) {
        const struct subject *subject = &scene->subjects.items[i];
        uint64_t id = subject->shown ? id_in(opinion, "before", subject) : 0;
        if (id && address_now(scene, subject) && id_in(opinion, "after", subject) != id)
            return subject;
    }
    return NULL;
}

static json_t *json_deeds(const struct scene *scene, const struct opinion *opinion)
{
    const hl_profiler *profiler = opinion->profiler;
    uint64_t before = count_at(json_object_get(opinion->json, "before"), "tracked");
    uint64_t after = count_at(json_object_get(opinion->json, "after"), "tracked");
    const char *how = "It had the runtime update its handles, and then read them.";
    if (profiler->stopped)
        return json_sprintf("It had stopped: %s.", profiler->stop_reason.message);
    const struct subject *lost = first_lost(scene, opinion);
    if (lost)
        return json_sprintf("It is wrong: %s survived, but no longer has id %" PRIu64 ".",
                            text_at(lost->json, "label"), id_in(opinion, "before", lost));
    bool has_tags = profiler->mask_high & HL_CLR_HIGH_OBJECT_TAG;
    if (has_tags && (profiler->mask_low & HL_CLR_MONITOR_GC))
        how = "Its tags moved with their objects. It walked the whole heap to see which were left.";
    else if (profiler_subscribes(profiler, EVENT_TaggedObjectFreed))
        how = "Its tags moved with their objects. The runtime told it the tags of the dead.";
    else if (has_tags)
        how = "Its tags moved with their objects. It did nothing, and heard of no deaths.";
    else if (profiler->surface == SURFACE_JVMTI)
        how = "It saw no addresses: the runtime followed its objects, and tells of deaths later.";
    else if (!(profiler->strategy.answers & HL_ANSWERS_IDENTITY))
        how = "It does not follow objects; it counts what a walk of the heap shows.";
    else if (profiler->strategy.answers & HL_ANSWERS_CENSUS)
        how = "It moved its entries with the ranges. Only a full collection's walk adds new ones.";
    else if (profiler->runtime.peak == 0)
        how = "It gave each entry inside a range its new address. An entry in no range is dead.";
    return json_sprintf("%s It tracked %s before, and %s after.", how, with_commas(before).text,
                        with_commas(after).text);
}

void ask_after(struct scene *scene)
{
    for (size_t i = 0; i < scene->opinions.count; i++) {
        struct opinion *opinion = &scene->opinions.items[i];
        struct hl_costs now = {.size = sizeof now}, then = opinion->costs_before;
        hl_profiler_costs(opinion->profiler, &now);
        json_object_set_new(opinion->json, "after", json_state(scene, opinion));
        json_object_update_new(opinion->json,
                               json_pack("{s:o, s:o, s:o, s:o, s:o}", "text",
                                         json_deeds(scene, opinion), "callbacks",
                                         json_count(now.callbacks - then.callbacks), "queries",
                                         json_count(now.queries - then.queries), "runtime_visits",
                                         json_count(now.visits - then.visits), "entries_touched",
                                         json_count(now.touched - then.touched)));
        opinion->awaits_sample = is_sampler(opinion->profiler);
    }
}

bool ask_after_samples(struct scene *scene)
{
    const struct subject *newest = &scene->newest;
    bool waiting = false;
    for (size_t i = 0; i < scene->opinions.count; i++) {
        struct opinion *opinion = &scene->opinions.items[i];
        struct hl_tracked found;
        if (opinion->awaits_sample && opinion->sampled) {
            opinion->awaits_sample = false;
            json_object_update_new(
                opinion->json,
                json_pack("{s:{s:o, s:o, s:o, s:o, s:b}, s:o}", "next_sample", "object",
                          json_id(newest), "label",
                          json_label(newest->name, newest->type_name, newest->serial), "type",
                          json_text(newest->type_name), "size", json_count(newest->size), "kept",
                          scene->find(scene, opinion->profiler, newest, &found), "next",
                          json_state(scene, opinion)));
        }
        waiting |= opinion->awaits_sample;
    }
    return waiting;
}
