/* Where objects were allocated. A frame is written once, after its caller. Its method is named by
 * the thread that met it first, before that thread's object is written. */
#include "trace/recorder_state.h"

const struct hl_setting record_stacks_setting =
    HL_SETTING(SWITCH, "record.stacks",
               "record the call stack of each allocation, as `record --stacks` does", .initial = 0);

/* False if some of the frames are new, and so may have methods with no name yet. */
static bool write_frames(struct recorder *recorder, const hl_function_id functions[],
                         uint32_t depth, uint32_t *stack)
{
    struct stack_table *table = &recorder->stacks;
    pthread_mutex_lock(&recorder->lock);
    size_t known = table->frames.count;
    if (!stack_intern(recorder->allocator, table, functions, depth, stack))
        sink_halt(&recorder->sink, HALT_NO_MEMORY);
    bool all_known = known == table->frames.count;
    for (; known < table->frames.count; known++) {
        sink_number(&recorder->sink, table->frames.items[known].caller);
        sink_number(&recorder->sink, table->frames.items[known].function);
        sink_record(&recorder->sink, RECORD_FRAME);
    }
    recorder_unlock(recorder);
    return all_known;
}

struct taken_stack recorder_take_stack(struct hl_env *env)
{
    struct recorder *recorder = env->profiler;
    hl_function_id functions[MAX_STACK_DEPTH];
    struct taken_stack taken = {0};
    bool whole = recorder->captured & CAPTURED_STACKS;
    uint32_t depth;
    if (!(whole || (recorder->captured & CAPTURED_SITES)) ||
        stack_snapshot(env, whole ? MAX_STACK_DEPTH : 1, &depth, functions) != HL_OK || depth == 0)
        return taken;
    taken.site = functions[0];
    if (whole && !write_frames(recorder, functions, depth, &taken.stack))
        for (uint32_t i = 0; i < depth; i++)
            recorder_name_function(env, functions[i]);
    return taken;
}
