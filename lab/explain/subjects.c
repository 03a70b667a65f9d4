#include "base/sort.h"
#include "base/text.h"
#include "lab/explain/scene.h"

#include <inttypes.h>

hl_ref subject_now(const struct scene *scene, const struct subject *subject)
{
    return hl_handle_get(scene->vm, subject->handle);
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
    return (struct subject){
        .serial = serial, .size = hl_size_of(vm, object), .type = hl_type_of(vm, object)};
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

json_t *json_place(const hl_vm *vm, hl_ref object)
{
    return object ? json_pack("{s:o, s:s}", "address", json_count(hl_address_of(vm, object)),
                              "generation", vm_generation_name(hl_generation_of(vm, object)))
                  : json_null();
}

json_t *json_label(const char *name, const hl_type *type, uint64_t serial)
{
    if (name)
        return json_text(shortened(name, LONGEST_LABEL).text);
    struct hl_error label;
    const char *last_part = strrchr(hl_type_name(type), '.');
    last_part = last_part && !strchr(hl_type_name(type), '<') ? last_part + 1 : hl_type_name(type);
    error_set(&label, "%s#%" PRIu64, shortened(last_part, LONGEST_LABEL).text, serial);
    return json_text(label.message);
}

json_t *json_subject(const hl_vm *vm, const struct subject *subject, const char *fate,
                     hl_ref before)
{
    return json_pack("{s:o, s:s?, s:o, s:o, s:o, s:o, s:s?, s:o, s:n, s:[], s:n}", "id",
                     json_count(subject->serial), "name", subject->name, "label",
                     json_label(subject->name, subject->type, subject->serial), "type",
                     json_text(hl_type_name(subject->type)), "size", json_count(subject->size),
                     "extent", json_count(extent_of(vm, subject->size)), "fate", fate, "before",
                     json_place(vm, before), "after", "references", "reached");
}

uint64_t extent_of(const hl_vm *vm, uint64_t size)
{
    return round_up(size, VM_SLOT_SIZE) + vm_tag_bytes(vm);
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
