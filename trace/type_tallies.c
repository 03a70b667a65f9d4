#include "trace/type_tallies.h"

void type_tallies_add(void *user, const struct hl_tracked *object)
{
    struct type_tallies *tallies = user;
    hl_class_id type = object->type ? object->type : UNKNOWN_CLASS;
    const uint64_t *known = map_find(&tallies->places, type);
    size_t place = known ? *known : tallies->types.count;
    if (!known && !(vec_push(tallies->allocator, &tallies->types, (struct type_tally){type}) &&
                    map_put(tallies->allocator, &tallies->places, type, place))) {
        tallies->out_of_memory = true;
        return;
    }
    tally_add(&tallies->types.items[place].tally, object);
    tally_add(&tallies->total, object);
}

void type_tallies_free(struct type_tallies *tallies)
{
    vec_free(tallies->allocator, &tallies->types);
    map_free(tallies->allocator, &tallies->places);
}
