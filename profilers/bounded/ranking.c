#include "profilers/bounded/ranking.h"

#include "base/memory.h"

const struct hl_setting queue_size_setting =
    HL_SETTING(COUNT, "sample.queue", "how many samples old-object and priority keep",
               .initial = 256, .min = 2, .max = 10000000);

bool ranking_init(struct hl_env *env, struct ranking *ranking)
{
    *ranking = (struct ranking){.bound = (uint32_t)env->host->setting(env, &queue_size_setting)};
    ranking->heap = memory_take(env->host->memory, (ranking->bound + 1) * sizeof *ranking->heap);
    ranking->place_of = memory_take(env->host->memory, (ranking->bound + 1) * sizeof(uint32_t));
    return ranking->heap && ranking->place_of;
}

void ranking_free(struct hl_env *env, struct ranking *ranking)
{
    memory_free(env->host->memory, ranking->heap, (ranking->bound + 1) * sizeof *ranking->heap);
    memory_free(env->host->memory, ranking->place_of, (ranking->bound + 1) * sizeof(uint32_t));
}

static void put(struct hl_env *env, struct ranking *ranking, uint32_t place, struct ranked entry)
{
    ranking->heap[place] = entry;
    ranking->place_of[entry.item] = place;
    env->touched++;
}

void ranking_push(struct hl_env *env, struct ranking *ranking, uint32_t item, double key)
{
    uint32_t place = ranking->count++;
    for (; place > 0 && key < ranking->heap[(place - 1) / 2].key; place = (place - 1) / 2)
        put(env, ranking, place, ranking->heap[(place - 1) / 2]);
    put(env, ranking, place, (struct ranked){key, item});
}

double ranking_remove(struct hl_env *env, struct ranking *ranking, uint32_t item)
{
    const struct ranked *heap = ranking->heap;
    uint32_t place = ranking->place_of[item];
    double key = heap[place].key;
    for (; place > 0; place = (place - 1) / 2)
        put(env, ranking, place, heap[(place - 1) / 2]);

    struct ranked last = heap[--ranking->count];
    for (uint32_t child; (child = 2 * place + 1) < ranking->count; place = child) {
        child += child + 1 < ranking->count && !(heap[child].key < heap[child + 1].key);
        if (!(heap[child].key < last.key))
            break;
        put(env, ranking, place, heap[child]);
    }
    if (ranking->count > 0)
        put(env, ranking, place, last);
    return key;
}
