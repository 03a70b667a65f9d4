/* What a background collection adds to a scene. The scene itself is the pause that ends its
 * marking, since that is where objects die. The callbacks of its other pauses are logged too, but
 * not those of the program and the young collections that run in between. */
#include "lab/explain/scene.h"

void follow_background(struct scene *scene, enum background_moment moment)
{
    struct background_scene *background = &scene->background;
    if (moment == BACKGROUND_BEGINNING) {
        *background = (struct background_scene){.is_running = true, .born_before = scene->born};
        event_log_start(scene->log);
    } else if (moment == BACKGROUND_BEGUN) {
        background->first_pause_end = scene->log->events.count;
        event_log_stop(scene->log);
    } else if (moment == BACKGROUND_SWEPT) {
        json_object_set_new(json_object_get(scene->json, "background"), "born_while_sweeping",
                            json_count(scene->born - background->born_before));
        event_log_resume(scene->log);
    } else if (moment == BACKGROUND_FINISHED) {
        background->is_running = false;
        background->last_callback_end = scene->log->events.count;
        json_object_set_new(
            json_object_get(scene->json, "background"), "young_collections",
            json_count(heap_collections_started(vm_heap(scene->vm)) - scene->number));
        ask_after(scene);
    }
}

void describe_early_marks(struct scene *scene)
{
    uint64_t marked = 0;
    json_t *ids = json_array();
    for (size_t i = 0; i < scene->subjects.count; i++) {
        struct subject *subject = &scene->subjects.items[i];
        subject->marked_early = heap_is_marked(vm_heap(scene->vm), subject_now(scene, subject));
        marked += subject->marked_early;
        if (subject->marked_early && subject->shown)
            json_array_append_new(ids, json_id(subject));
        if (subject->shown)
            json_object_set_new(subject->json, "color",
                                json_string(subject->marked_early ? "black" : "white"));
    }
    json_object_set_new(scene->json, "background",
                        json_pack("{s:o, s:o, s:o, s:n, s:n}", "marked_early", ids,
                                  "marked_early_total", json_count(marked), "born_while_marking",
                                  json_count(scene->born - scene->background.born_before),
                                  "born_while_sweeping", "young_collections"));
    scene->background.born_before = scene->born;
}
