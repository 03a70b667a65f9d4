#include "adapters/clr/agent/heap_history.h"

#include "base/memory.h"
#include "profapi/clr_events.h"

static uint64_t less(uint64_t from, uint64_t amount)
{
    return from - min_u64(from, amount);
}

/* What a generation that takes new objects has gained since the collection before was allocated. A
 * background collection leaves gen0 to the young ones. */
static void count_allocation(struct heap_history *history, int generation)
{
    const struct generation_history *sum = &history->sums[generation];
    if (generation < HL_CLR_LOH && (generation != HL_CLR_GEN0 || history->background))
        return;
    uint64_t before = less(sum->size_before, sum->listed_before + sum->unlisted_before);
    history->allocated += less(before, history->occupied[generation]);
    history->occupied[generation] = less(sum->size_after, sum->listed_after + sum->unlisted_after);
}

static bool is_whole(const struct heap_history *history)
{
    return history->teller && history->heaps_left == 0;
}

static void complete(struct heap_history *history, struct hl_clr_heap_stats *stats)
{
    for (int generation = 0; generation < HL_CLR_GENERATIONS; generation++) {
        const struct generation_history *sum = &history->sums[generation];
        stats->bytes_before[generation] = sum->size_before;
        stats->free_bytes[generation] = sum->listed_after + sum->unlisted_after;
        count_allocation(history, generation);
    }
    stats->allocated_bytes = history->allocated;
    stats->has_history = true;
    history->teller = NULL;
}

/* Lets go of the lock, and then raises what is held, if it is ready or can wait no longer. */
static void unlock(struct heap_history *history, struct hub_thread *thread, bool may_wait)
{
    struct hl_clr_heap_stats stats = history->held;
    bool due = history->holding && (is_whole(history) || !may_wait);
    if (due && is_whole(history))
        complete(history, &stats);
    history->holding &= !due;
    pthread_mutex_unlock(&history->lock);
    if (due)
        clr_gc_heap_stats(thread, &stats);
}

void history_collection_starts(struct heap_history *history, struct hub_thread *thread)
{
    pthread_mutex_lock(&history->lock);
    history->teller = NULL;
    unlock(history, thread, false);
}

void history_begin(struct heap_history *history, const struct hub_thread *thread, uint32_t heaps)
{
    pthread_mutex_lock(&history->lock);
    history->teller = thread;
    history->heaps_left = heaps;
    memset(history->sums, 0, sizeof history->sums);
    pthread_mutex_unlock(&history->lock);
}

void history_add_heap(struct heap_history *history, struct hub_thread *thread,
                      const struct generation_history heap[HL_CLR_GENERATIONS])
{
    pthread_mutex_lock(&history->lock);
    if (history->teller == thread && history->heaps_left > 0) {
        history->heaps_left--;
        for (int generation = 0; generation < HL_CLR_GENERATIONS; generation++) {
            struct generation_history *sum = &history->sums[generation];
            sum->size_before += heap[generation].size_before;
            sum->listed_before += heap[generation].listed_before;
            sum->unlisted_before += heap[generation].unlisted_before;
            sum->size_after += heap[generation].size_after;
            sum->listed_after += heap[generation].listed_after;
            sum->unlisted_after += heap[generation].unlisted_after;
        }
    }
    unlock(history, thread, true);
}

void history_add_stats(struct heap_history *history, struct hub_thread *thread,
                       const struct hl_clr_heap_stats *stats, bool background)
{
    pthread_mutex_lock(&history->lock);
    history->held = *stats;
    history->holding = true;
    history->background = background;
    unlock(history, thread, background);
}
