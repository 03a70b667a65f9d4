/* A profiler's strong and pinning handles are roots that no operation of the source made. Each is
 * matched to its node before anything moves, while addresses are still good. */
#include "referee/survey.h"
#include "toyvm/surfaces.h"

/* `places` maps an object to twice its place in referee->held, plus one if any handle pins it. */
static void note_table(struct referee *referee, const struct handle_table *table, unsigned age,
                       struct map *places)
{
    for (size_t index = 0; (index = handle_next(table, index, age)) < table->entries; index++) {
        uintptr_t address = (uintptr_t)handle_cells(table, index)->object;
        const uint64_t *earlier = map_find(places, address);
        bool pinned = table->kind == HANDLE_PINNED || (earlier && *earlier % 2);
        if (!map_put(&system_allocator, places, address, 2 * referee->held.count + pinned) ||
            !vec_push(&system_allocator, &referee->held, ((struct held_object){table, index})))
            referee->model.out_of_memory = true;
    }
}

void note_held_objects(struct referee *referee, unsigned age)
{
    const struct model *model = &referee->model;
    struct map places = {0};
    referee->held.count = 0;
    for (unsigned i = 0; i < referee->vm->hub.profiler_count; i++) {
        const struct attachment *attachment = attachment_at(referee->vm, i);
        for (size_t table = STRONG_HANDLES; table < COUNT_OF(attachment->handles); table++)
            note_table(referee, &attachment->handles[table], age, &places);
    }
    for (unsigned each = 0; places.count && !model->out_of_memory && each <= age; each++) {
        for (size_t i = 0; i < model->of_age[each].count; i++) {
            node_id id = model->of_age[each].items[i];
            const uint64_t *place = map_find(&places, (uintptr_t)node_at(model, id)->at);
            if (place) {
                referee->held.items[*place / 2].node = id;
                node_at(model, id)->pinned = *place % 2;
            }
        }
    }
    map_free(&system_allocator, &places);
}
