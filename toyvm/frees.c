/* ObjectFree. A dead object's entry stays in its profiler's tag table until the event is out, and
 * `frees_pending` is set while there may be one. */
#include "profapi/jvmti_events.h"
#include "toyvm/surfaces.h"

enum { MOST_IN_A_TRICKLE = 3 };

/* Returns whether it has come to the end of the table. */
static bool deliver_some(hl_vm *vm, unsigned profiler, uint64_t most)
{
    struct attachment *attachment = attachment_at(vm, profiler);
    for (uint64_t tag; most > 0; most--) {
        if (!tag_table_take_dead(&attachment->tags, &attachment->next_free, &tag))
            return true;
        jvmti_object_free(vm->service, vm->hub.profilers[profiler], tag);
    }
    return false;
}

static void deliver(hl_vm *vm, uint64_t most)
{
    bool all_done = true;
    for (unsigned i = 0; i < vm->hub.profiler_count; i++)
        all_done &= deliver_some(vm, i, most);
    vm->frees_pending = !all_done;
}

void deliver_pending_frees(hl_vm *vm)
{
    if (vm->frees_pending)
        deliver(vm, UINT64_MAX);
}

void deliver_frees_to(struct hl_profiler *profiler)
{
    hl_vm *vm = profiler->hub->runtime;
    if (vm->frees_pending)
        deliver_some(vm, profiler->index, UINT64_MAX);
}

void offer_pending_frees(hl_vm *vm)
{
    if (vm->schedule.frees == FREES_SOON)
        deliver_pending_frees(vm);
    else if (vm->schedule.frees == FREES_TRICKLE && vm->frees_pending)
        deliver(vm, random_between(&vm->schedule.delivery, 0, MOST_IN_A_TRICKLE));
}
