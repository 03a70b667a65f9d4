#include "lab/run/digest.h"

#include "base/memory.h"

#include <xxhash.h>

#define ADD_WORDS(digest, ...) \
    digest_add(digest, (uint64_t[]){__VA_ARGS__}, sizeof(uint64_t[]){__VA_ARGS__})

/* Most events are a few words, which are hashed in batches. The value does not depend on where a
 * batch ends. */
struct digest {
    XXH3_state_t *state;
    size_t count;
    uint64_t words[1024];
};

static void flush(struct digest *digest)
{
    XXH3_64bits_update(digest->state, digest->words, digest->count * sizeof *digest->words);
    digest->count = 0;
}

static void add_word(struct digest *digest, uint64_t word)
{
    if (digest->count == COUNT_OF(digest->words))
        flush(digest);
    digest->words[digest->count++] = word;
}

/* The event's number and its values, or a 0 if it has none, and then its arrays. */
static void add_arguments(struct digest *digest, const struct event_call *call)
{
    const struct event_argument *each = call->arguments;
    add_word(digest, call->event);
    for (; each->name && !each->is_array; each++)
        add_word(digest, each->value);
    if (each == call->arguments)
        add_word(digest, 0);
    for (; each->name; each++)
        if (each->bytes)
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
    struct digest *digest = memory_zeroed(&system_allocator, sizeof *digest);
    if (!digest || !(digest->state = XXH3_createState())) {
        digest_free(digest);
        return NULL;
    }
    XXH3_64bits_reset(digest->state);
    hub->tap = add_event;
    hub->tap_user = digest;
    return digest;
}

void digest_add(void *digest, const void *bytes, size_t size)
{
    flush(digest);
    XXH3_64bits_update(((struct digest *)digest)->state, bytes, size);
}

uint64_t digest_value(struct digest *digest)
{
    flush(digest);
    return XXH3_64bits_digest(digest->state);
}

void digest_free(struct digest *digest)
{
    if (digest)
        XXH3_freeState(digest->state);
    memory_free(&system_allocator, digest, sizeof *digest);
}
