#include "adapters/clr/heap_history.h"

#include "base/memory.h"
#include "profapi/clr_events.h"

static uint64_t less(uint64_t from, uint64_t amount)
{
    return from - min_u64(from, amount);
}

static uint64_t occupied_before(const struct generation_history *sum)
{
    return less(sum->size_before, sum->listed_before + sum->unlisted_before);
}

/* What gen0 has gained since the blocking collection before was allocated. */
static void count_gain(struct heap_history *history)
{
    const struct generation_history *sum = &history->sums[HL_CLR_GEN0];
    uint64_t gain = history->joined_late ? 0 : less(occupied_before(sum), history->occupied);
    history->joined_late = false;
    uint64_t counted = atomic_exchange(&history->counted_in_gen0, 0);
    history->allocated +=
        atomic_exchange(&history->gen0_was_swept, false) ? max_u64(gain, counted) : gain;
    history->occupied = less(sum->size_after, sum->listed_after + sum->unlisted_after);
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
    }
    /* The statistics leave out the pinned heap's survivors. */
    if (stats->promoted_bytes[HL_CLR_GEN2] && !stats->promoted_bytes[HL_CLR_POH])
        stats->promoted_bytes[HL_CLR_POH] =
            less(stats->generation_bytes[HL_CLR_POH], stats->free_bytes[HL_CLR_POH]);
    if (!history->background)
        count_gain(history);
    stats->allocated_bytes = history->allocated + history->counted_in_gen0 + history->counted_apart;
    stats->has_history = true;
    history->teller = NULL;
}

/* Lets go of the lock, and then raises what is held, if it is ready or can wait no longer. */
static void unlock(struct heap_history *history, struct hub_thread *thread, bool may_wait)
{
    struct hl_clr_heap_stats stats = history->held;
    bool due = history->holding && (is_whole(history) || !may_wait);
    /* One that was announced as a background collection may have emptied gen0 like any other. */
    if (due && (history->background || !is_whole(history)))
        history->gen0_was_swept = true;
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
