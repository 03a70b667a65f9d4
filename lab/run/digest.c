/* A hash of every event that a hub delivered, so that two runs can be compared at a glance. */
#include "lab/run/result.h"

#include <xxhash.h>

#define ADD_WORDS(digest, ...) \
    digest_add(digest, (uint64_t[]){__VA_ARGS__}, sizeof(uint64_t[]){__VA_ARGS__})

/* The event's number and its values, or a 0 if it has none, and then its arrays. */
static void add_arguments(void *digest, const struct event_call *call)
{
    uint64_t words[1 + MOST_ARGUMENTS] = {call->event};
    size_t count = 1;
    const struct event_argument *each = call->arguments;
    for (; each->name && !each->is_array; each++)
        words[count++] = each->value;
    digest_add(digest, words, (count > 1 ? count : 2) * sizeof *words);
    for (; each->name; each++)
        digest_add(digest, each->array, each->bytes);
}

/* A struct may hold padding or a pointer, and may grow, so only chosen members of one go in. */
static void add_event(void *digest, const struct event_call *call)
{
    enum event event = call->event;
    if (event == EVENT_GarbageCollectionStarted) {
        const bool *collected = call->arguments[0].array;
        ADD_WORDS(digest, event, collected[HL_CLR_GEN1], collected[HL_CLR_GEN2],
                  event_value(call, "induced"));
    } else if (event == EVENT_GCHeapStats) {
        const struct hl_clr_heap_stats *stats = call->arguments[0].array;
        digest_add(digest, stats->generation_bytes, sizeof stats->generation_bytes);
    } else if (event == EVENT_AllocationSampled) {
        const struct hl_clr_sample *sample = call->arguments[0].array;
        ADD_WORDS(digest, event, sample->object, sample->type, sample->bytes);
    } else if (event == EVENT_SampledObjectAlloc || event == EVENT_ContextRefill) {
        const struct hl_jvmti_sample *sample = call->arguments[0].array;
        ADD_WORDS(digest, event, sample->type, sample->bytes);
    } else if (event != EVENT_Tick) {
        add_arguments(digest, call);
    }
}

struct digest *digest_start(struct hub *hub)
{
    XXH3_state_t *state = XXH3_createState();
    if (state) {
        XXH3_64bits_reset(state);
        hub->tap = add_event;
        hub->tap_user = state;
    }
    return (struct digest *)state;
}

void digest_add(void *digest, const void *bytes, size_t size)
{
    XXH3_64bits_update(digest, bytes, size);
}

uint64_t digest_value(const struct digest *digest)
{
    return XXH3_64bits_digest((const XXH3_state_t *)digest);
}

void digest_free(struct digest *digest)
{
    XXH3_freeState((XXH3_state_t *)digest);
}
