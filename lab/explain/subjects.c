#include "base/sort.h"
#include "base/text.h"
#include "lab/explain/scene.h"
#include "profapi/answers.h"

#include <inttypes.h>

void scene_free(struct scene *scene)
{
    for (size_t i = 0; i < scene->opinions.count; i++)
        map_free(&system_allocator, &scene->opinions.items[i].serial_of);
    vec_free(&system_allocator, &scene->opinions);
    vec_free(&system_allocator, &scene->subjects);
    vec_free(&system_allocator, &scene->roots);
    vec_free(&system_allocator, &scene->references);
    names_free(&system_allocator, &scene->names);
}

hl_ref subject_now(const struct scene *scene, const struct subject *subject)
{
    return hl_handle_get(scene->vm, subject->handle);
}

hl_address address_now(const struct scene *scene, const struct subject *subject)
{
    if (scene->vm)
        return hl_address_of(scene->vm, subject_now(scene, subject));
    return scene->stage < SCENE_FINISHED ? subject->address : subject->address_after;
}

bool find_on_toy(const struct scene *scene, hl_profiler *profiler, const struct subject *subject,
                 struct hl_tracked *found)
{
    hl_ref object = subject_now(scene, subject);
    return object &&
           profiler_find(profiler, profiler->hub->control, hl_address_of(scene->vm, object),
                         (hl_jobject)&object, found) == HL_OK;
}

static void forget_the_dead(struct scene *scene)
{
    size_t kept = 0;
    for (size_t i = 0; i < scene->subjects.count; i++) {
        if (subject_now(scene, &scene->subjects.items[i]))
            scene->subjects.items[kept++] = scene->subjects.items[i];
        else
            hl_handle_free(scene->vm, scene->subjects.items[i].handle);
    }
    scene->subjects.count = kept;
    scene->prune_at = 2 * kept + MOST_OBJECTS;
}

struct subject subject_for(const hl_vm *vm, uint64_t serial, hl_ref object)
{
    const hl_type *type = hl_type_of(vm, object);
    return (struct subject){.serial = serial,
                            .size = hl_size_of(vm, object),
                            .type = type,
                            .type_name = hl_type_name(type),
                            .type_number = hl_type_id(type)};
}

void follow_object(struct scene *scene, uint64_t serial, hl_ref object)
{
    if (scene->subjects.count >= scene->prune_at)
        forget_the_dead(scene);
    struct subject subject = subject_for(scene->vm, serial, object);
    if (vm_handle_new_unseen(scene->vm, object, &subject.handle) == HL_OK)
        SCENE_PUSH(scene, &scene->subjects, subject);
    else
        scene->out_of_memory = true;
}

void line_up_subjects(struct scene *scene)
{
    forget_the_dead(scene);
    for (size_t i = 0; i < scene->subjects.count; i++) {
        struct subject *subject = &scene->subjects.items[i];
        subject->address = hl_address_of(scene->vm, subject_now(scene, subject));
        subject->generation = hl_generation_of(scene->vm, subject_now(scene, subject));
    }
    scene->out_of_memory |= !vec_sort(&system_allocator, &scene->subjects);
}

struct subject *subject_at(const struct scene *scene, hl_address address)
{
    size_t before = vec_count_up_to(&scene->subjects, address);
    return before ? &scene->subjects.items[before - 1] : NULL;
}

json_t *json_id(const struct subject *subject)
{
    return subject && subject->shown ? json_count(subject->serial) : json_null();
}

json_t *json_shown_between(const struct scene *scene, hl_address start, hl_address end)
{
    json_t *ids = json_array();
    for (size_t i = vec_count_up_to(&scene->subjects, start - 1);
         i < scene->subjects.count && scene->subjects.items[i].address < end; i++)
        if (scene->subjects.items[i].shown)
            json_array_append_new(ids, json_id(&scene->subjects.items[i]));
    return ids;
}

json_t *json_place(const hl_vm *vm, hl_ref object)
{
    return object ? json_pack("{s:o, s:s}", "address", json_count(hl_address_of(vm, object)),
                              "generation", vm_generation_name(hl_generation_of(vm, object)))
                  : json_null();
}

json_t *json_label(const char *name, const char *type_name, uint64_t serial)
{
    if (name)
        return json_text(shortened(name, LONGEST_LABEL).text);
    struct hl_error label;
    const char *last_part = strrchr(type_name, '.');
    last_part = last_part && !strchr(type_name, '<') ? last_part + 1 : type_name;
    error_set(&label, "%s#%" PRIu64, shortened(last_part, LONGEST_LABEL).text, serial);
    return json_text(label.message);
}

json_t *json_subject(const struct subject *subject, uint64_t tag_bytes, const char *fate,
                     json_t *before)
{
    return json_pack("{s:o, s:s?, s:o, s:o, s:o, s:o, s:s?, s:o, s:n, s:[], s:n}", "id",
                     json_count(subject->serial), "name", subject->name, "label",
                     json_label(subject->name, subject->type_name, subject->serial), "type",
                     json_text(subject->type_name), "size", json_count(subject->size), "extent",
                     json_count(footprint(subject->size, tag_bytes)), "fate", fate, "before",
                     before, "after", "references", "reached");
}

void json_increase(json_t *parent, const char *key, uint64_t amount)
{
    json_t *count = json_object_get(parent, key);
    if (count)
        json_integer_set(count, json_integer_value(count) + (json_int_t)amount);
    else
        json_object_set_new(parent, key, json_count(amount));
}

static void count_items(json_t *parent, const char *key, uint64_t more)
{
    char total[32];
    snprintf(total, sizeof total, "%s_total", key);
    json_increase(parent, total, more);
}

void json_list_start(json_t *parent, const char *key)
{
    count_items(parent, key, 0);
    json_object_set_new(parent, key, json_array());
}

json_t *json_list_with_room(json_t *parent, const char *key, size_t most)
{
    json_t *list = json_object_get(parent, key);
    count_items(parent, key, 1);
    return json_array_size(list) < most ? list : NULL;
}
