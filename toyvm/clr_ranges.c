/* The ranges of one collection, as classic callbacks and as events. They stream straight from the
 * plan, which needs no memory, unless the schedule reorders them or shares them among threads. */
#include "profapi/clr_events.h"
#include "toyvm/surfaces.h"

/* As many as fit one EventPipe event. */
enum { MOVED_PER_EVENT = 2677, SURVIVING_PER_EVENT = 4016 };

struct batch {
    const struct vm_observer *observer;
    struct hub_thread *thread;
    uint64_t most;
    bool as_events, moved;
    uint32_t count;
    union {
        struct {
            hl_address from[HL_CLR_BATCH], to[HL_CLR_BATCH];
            uint64_t length[HL_CLR_BATCH];
        } classic;
        struct hl_clr_moved_range moved_ranges[MOVED_PER_EVENT];
        struct hl_clr_surviving_range surviving_ranges[SURVIVING_PER_EVENT];
    };
};

struct report {
    hl_vm *vm;
    __typeof__(heap_each_range) *each_range;
    bool has_ranges, holding, out_of_memory;
    VEC(struct shown_range) held;
    struct batch batch;
};

static void batch_open(struct batch *batch, const hl_vm *vm, struct hub_thread *thread,
                       bool as_events)
{
    batch->observer = &vm->observer;
    batch->thread = thread;
    batch->most = vm->schedule.range_batch;
    batch->as_events = as_events;
    batch->moved = false;
    batch->count = 0;
}

/* The observer gets the ranges from the arrays that profilers get them from. */
static struct shown_range range_in(const struct batch *batch, uint32_t at)
{
    if (!batch->as_events)
        return (struct shown_range){batch->classic.from[at],
                                    (batch->moved ? batch->classic.to : batch->classic.from)[at],
                                    batch->classic.length[at], batch->moved};
    if (batch->moved) {
        struct hl_clr_moved_range moved = batch->moved_ranges[at];
        return (struct shown_range){moved.old_start, moved.new_start, moved.length, true};
    }
    struct hl_clr_surviving_range stayed = batch->surviving_ranges[at];
    return (struct shown_range){stayed.start, stayed.start, stayed.length, false};
}

static void flush(struct batch *batch)
{
    struct hub_thread *thread = batch->thread;
    if (batch->count == 0)
        return;
    for (uint32_t at = 0; batch->observer->range && at < batch->count; at++)
        batch->observer->range(batch->observer->user, range_in(batch, at), batch->as_events);
    if (batch->as_events && batch->moved)
        clr_gc_bulk_moved_object_ranges(thread, batch->count, batch->moved_ranges);
    else if (batch->as_events)
        clr_gc_bulk_surviving_object_ranges(thread, batch->count, batch->surviving_ranges);
    else if (batch->moved)
        clr_moved_references(thread, batch->count, batch->classic.from, batch->classic.to,
                             batch->classic.length);
    else
        clr_surviving_references(thread, batch->count, batch->classic.from, batch->classic.length);
    batch->count = 0;
}

static void batch_add(struct batch *batch, struct shown_range range)
{
    if (range.compacted != batch->moved)
        flush(batch);
    batch->moved = range.compacted;
    uint32_t at = batch->count++, capacity = HL_CLR_BATCH;
    if (batch->as_events && batch->moved) {
        batch->moved_ranges[at] = (struct hl_clr_moved_range){range.from, range.to, range.length};
        capacity = MOVED_PER_EVENT;
    } else if (batch->as_events) {
        batch->surviving_ranges[at] = (struct hl_clr_surviving_range){range.from, range.length};
        capacity = SURVIVING_PER_EVENT;
    } else {
        batch->classic.from[at] = range.from;
        batch->classic.to[at] = range.to;
        batch->classic.length[at] = range.length;
    }
    if (batch->count == capacity || batch->count == batch->most)
        flush(batch);
}

static void report_run(struct report *report, const char *from, const char *to, uint64_t length)
{
    struct shown_range range = heap_show_range(report->vm->heap, from, to, length);
    report->has_ranges = true;
    if (!report->holding)
        batch_add(&report->batch, range);
    else if (!vec_push(report->vm->allocator, &report->held, range))
        report->out_of_memory = true;
}

static void report_plug(void *context, const struct plug *plug)
{
    struct report *report = context;
    struct schedule *schedule = &report->vm->schedule;
    uint64_t start = 0;
    for (uint64_t end = 0; schedule->range_cut && end < plug->length;) {
        if (end > 0 && random_chance(&schedule->delivery, schedule->range_cut)) {
            report_run(report, plug->from + start, plug->to + start, end - start);
            start = end;
        }
        end += vm_extent_for(report->vm, hl_size_of(report->vm, (hl_ref)(plug->from + end)));
    }
    report_run(report, plug->from + start, plug->to + start, plug->length - start);
}

/* Large objects come first if they stay, and last, in the same batch, if they move. */
static void report_all(struct report *report)
{
    const struct heap *heap = report->vm->heap;
    if (!heap_collection(heap)->compacts_large)
        report->each_range(heap, LOH, report_plug, report);
    flush(&report->batch);
    report->each_range(heap, POH, report_plug, report);
    flush(&report->batch);
    for (int generation = GEN2; generation >= GEN0; generation--)
        report->each_range(heap, (enum generation)generation, report_plug, report);
    if (heap_collection(heap)->compacts_large)
        report->each_range(heap, LOH, report_plug, report);
    flush(&report->batch);
}

static void reorder(struct schedule *schedule, struct shown_range *ranges, size_t count)
{
    bool shuffles = schedule->range_order == RANGES_SHUFFLED;
    for (size_t i = 0;
         schedule->range_order != RANGES_PLANNED && i < (shuffles ? count : count / 2); i++) {
        size_t other = shuffles ? random_between(&schedule->delivery, i, count - 1) : count - 1 - i;
        struct shown_range swapped = ranges[i];
        ranges[i] = ranges[other];
        ranges[other] = swapped;
    }
}

/* One thread's part of the ranges. */
struct share {
    const hl_vm *vm;
    struct hub_thread *thread;
    bool as_events;
    const struct shown_range *next, *end;
};

static void deliver_some(struct share *share, uint64_t most)
{
    struct batch batch;
    batch_open(&batch, share->vm, share->thread, share->as_events);
    for (; most > 0 && share->next < share->end; most--)
        batch_add(&batch, *share->next++);
    flush(&batch);
}

static void *deliver_all(void *share)
{
    pthread_setname_np(pthread_self(), VM_THREAD_NAME);
    deliver_some(share, UINT64_MAX);
    return NULL;
}

/* The digest takes one event at a time, so it goes without these. */
static void deliver_in_parallel(hl_vm *vm, struct share *shares, size_t count)
{
    pthread_t threads[MAX_RANGE_THREADS];
    size_t started = 0;
    hub_tap *tap = vm->hub.tap;
    vm->hub.tap = NULL;
    for (size_t i = 0; i < count; i++) {
        if (pthread_create(&threads[started], NULL, deliver_all, &shares[i]) == 0)
            started++;
        else
            deliver_some(&shares[i], UINT64_MAX);
    }
    while (started > 0)
        pthread_join(threads[--started], NULL);
    vm->hub.tap = tap;
}

static void deliver_interleaved(struct schedule *schedule, struct share *shares, size_t count)
{
    while (count > 0) {
        struct share *share = &shares[random_below(&schedule->delivery, count)];
        deliver_some(share, schedule->range_batch ? schedule->range_batch
                            : count > 1           ? HL_CLR_BATCH
                                                  : UINT64_MAX);
        if (share->next == share->end)
            *share = shares[--count];
    }
}

static void deliver_held(hl_vm *vm, struct shown_range *ranges, size_t count, bool as_events)
{
    struct schedule *schedule = &vm->schedule;
    struct share shares[MAX_RANGE_THREADS];
    size_t threads = 1;
    for (; threads < schedule->range_threads; threads++) {
        struct hub_thread **helper = &schedule->range_helpers[threads];
        if (!*helper && !(*helper = hub_thread_acquire(&vm->hub, NULL)))
            break;
    }
    reorder(schedule, ranges, count);
    for (size_t i = 0; i < threads; i++)
        shares[i] =
            (struct share){vm, i ? schedule->range_helpers[i] : vm->collector, as_events,
                           ranges + count * i / threads, ranges + count * (i + 1) / threads};
    if (schedule->ranges_in_parallel)
        deliver_in_parallel(vm, shares, threads);
    else
        deliver_interleaved(schedule, shares, threads);
}

/* Returns whether there were any. */
static bool raise_ranges(hl_vm *vm, __typeof__(heap_each_range) *each_range, bool as_events)
{
    struct report report; /* its batch is too large to zero for every collection */
    report.vm = vm;
    report.holding = vm->schedule.range_order != RANGES_PLANNED || vm->schedule.range_threads > 1;
    report.each_range = each_range;
    report.has_ranges = report.out_of_memory = false;
    memset(&report.held, 0, sizeof report.held);
    batch_open(&report.batch, vm, vm->collector, as_events);
    report_all(&report);
    if (report.out_of_memory) {
        report.holding = false;
        report_all(&report);
    } else if (report.held.count > 0) {
        deliver_held(vm, report.held.items, report.held.count, as_events);
    }
    vec_free(vm->allocator, &report.held);
    return report.has_ranges;
}

void raise_clr_ranges(hl_vm *vm)
{
    const struct heap *heap = vm->heap;
    /* A callback may change what is subscribed to, but not what this collection reports. */
    bool as_events = hub_listeners(&vm->hub, EVENT_GCBulkMovedObjectRanges);
    if (hub_listeners(&vm->hub, EVENT_MovedReferences2)) {
        for (size_t i = 0; heap_queued(heap, i); i++)
            clr_finalizeable_object_queued(vm->collector,
                                           heap_address_of(heap, heap_queued(heap, i)));
        raise_ranges(vm, heap_each_range, false);
    }
    if (as_events)
        raise_ranges(vm, heap_each_range, true);
}

/* A profiler tells this pause from others by its ranges. A real heap is never empty, but the toy's
 * may be, and then one event comes with none. */
void raise_clr_late_ranges(hl_vm *vm)
{
    if (!hub_listeners(&vm->hub, EVENT_GCBulkSurvivingObjectRanges))
        return;
    raise_clr_suspend(vm, HL_CLR_SUSPEND_FOR_GC_PREP);
    if (!raise_ranges(vm, heap_each_run, true))
        clr_gc_bulk_surviving_object_ranges(vm->collector, 0, &(struct hl_clr_surviving_range){0});
    raise_clr_resume(vm);
}
