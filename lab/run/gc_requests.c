/* The calls that have asked for a collection and are still waiting, so that each collection can be
 * put down to one. Only on a JVM can several wait at once. */
#include "lab/run/gc_history.h"

enum { MAX_ASKING_THREADS = 4096 };

static hl_status intern_stack(struct gc_requests *requests, const struct trigger *trigger,
                              struct names *stacks, uint32_t *stack)
{
    size_t length = 0;
    for (size_t i = 0; i < trigger->depth; i++) {
        if (!vec_reserve(&system_allocator, &requests->text, length + MAX_TEXT_BYTES + 1))
            return HL_NO_MEMORY;
        const char *name = trigger->frames[i][0] ? trigger->frames[i] : "(unknown)";
        char *end = stpcpy(requests->text.items + length,
                           i + 1 == MAX_TRIGGER_FRAMES ? OMITTED_FRAMES : name);
        *end = '\n';
        length = (size_t)(end + 1 - requests->text.items);
    }
    if (length == 0)
        return HL_OK;
    size_t known = stacks->texts.count;
    if (!names_intern(&system_allocator, stacks, requests->text.items, length, stack))
        return HL_NO_MEMORY;
    requests->stack_bytes += (*stack)++ == known ? length : 0;
    return requests->stack_bytes <= MAX_STACK_MIB * MIB ? HL_OK : HL_LIMIT;
}

hl_status gc_requests_add(struct gc_requests *requests, const struct record *record,
                          struct names *stacks)
{
    struct gc_request request = {record->thread, record->trigger.reason,
                                 .own = record->trigger.own};
    TRY(intern_stack(requests, &record->trigger, stacks, &request.stack));
    if (requests->waiting.count == MAX_ASKING_THREADS)
        requests->waiting.count = 0;
    return vec_push(&system_allocator, &requests->waiting, request) ? HL_OK : HL_NO_MEMORY;
}

void gc_requests_drop(struct gc_requests *requests, uint64_t thread)
{
    size_t kept = 0;
    for (size_t i = 0; i < requests->waiting.count; i++)
        if (requests->waiting.items[i].thread != thread)
            requests->waiting.items[kept++] = requests->waiting.items[i];
    requests->waiting.count = kept;
}

const struct gc_request *gc_requests_serve(struct gc_requests *requests)
{
    for (size_t i = 0; i < requests->waiting.count; i++) {
        if (!requests->waiting.items[i].served) {
            requests->waiting.items[i].served = true;
            return &requests->waiting.items[i];
        }
    }
    return requests->waiting.count ? requests->waiting.items : NULL;
}

void gc_requests_free(struct gc_requests *requests)
{
    vec_free(&system_allocator, &requests->waiting);
    vec_free(&system_allocator, &requests->text);
}
