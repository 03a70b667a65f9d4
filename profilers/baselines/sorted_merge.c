/* A collection is a merge, not a search. Neighbours that survive together move together, so:
 *
 * 1. Each affected block is cut into runs: rows that ascend and share one shift. The dead are
 *    reported. No address changes yet, so a range that lands on another's source does no harm.
 * 2. The runs are sorted by where they now start.
 * 3. They are copied into new blocks, between the old blocks that nothing touched.
 *
 * A source block is freed as its last run is copied, so the peak stays near the table's size. */
#include "base/sort.h"
#include "profilers/baselines/sorted.h"

struct run {
    hl_address start; /* the new address of row `begin` */
    uint64_t shift;
    struct block *block;
    uint32_t begin, end;
};

struct merge {
    struct hl_env *env;
    const struct range_log *log;
    struct obituary obituary;
    VEC(struct run) runs;
    size_t next_run;
    /* Runs that were interrupted because another began inside them; the lowest start is last. */
    VEC(struct run) waiting;
    directory untouched;
    size_t next_untouched;
    directory result;
};

/* What happened to the addresses from the one asked about up to `end`. */
struct fate {
    hl_address end;
    uint64_t shift;
    bool dead;
};

/* `cursor` counts the ranges that start at or below the last address asked about. */
static struct fate fate_of(const struct range_log *log, hl_address address, size_t *cursor)
{
    const struct shifted_span *ranges = log->ranges.items;
    size_t count = log->ranges.count, at = *cursor;
    if (at < count && ranges[at].start <= address)
        at++;
    if ((at > 0 && ranges[at - 1].start > address) || (at < count && ranges[at].start <= address))
        at = vec_count_up_to(&log->ranges, address);
    *cursor = at;
    if (at > 0 && address < ranges[at - 1].end)
        return (struct fate){ranges[at - 1].end, ranges[at - 1].shift, false};

    hl_address next_range = at < count ? ranges[at].start : UINT64_MAX;
    size_t bound = vec_count_up_to(&log->collected, address);
    if (bound > 0 && address < log->collected.items[bound - 1].end)
        return (struct fate){min_u64(next_range, log->collected.items[bound - 1].end), 0, true};
    if (bound < log->collected.count)
        next_range = min_u64(next_range, log->collected.items[bound].start);
    return (struct fate){next_range, 0, false};
}

static void release(struct merge *merge, struct block *block)
{
    if (--block->readers == 0)
        block_free(merge->env, block);
}

/* Takes the block over, whether or not it succeeds. */
static bool cut_into_runs(struct merge *merge, struct block *block, size_t *cursor)
{
    bool ok = true;
    block->readers = 1;
    for (uint32_t begin = 0, end; ok && begin < block->count; begin = end) {
        struct fate fate = fate_of(merge->log, block->rows[begin].address, cursor);
        for (end = begin + 1; end < block->count; end++)
            if (block->rows[end].address >= fate.end ||
                block->rows[end].address < block->rows[end - 1].address)
                break;
        if (fate.dead) {
            for (uint32_t row = begin; row < end; row++)
                obituary_add(&merge->obituary, block->rows[row].id);
        } else {
            struct run run = {block->rows[begin].address + fate.shift, fate.shift, block, begin,
                              end};
            ok = vec_push(merge->env->host->identity, &merge->runs, run);
            block->readers += ok;
        }
    }
    merge->env->touched += block->count;
    release(merge, block);
    return ok;
}

static bool reaches_collected(const struct range_log *log, const struct directory_entry *entry)
{
    size_t bound = vec_count_up_to(&log->collected, entry->last);
    return bound > 0 && entry->first < log->collected.items[bound - 1].end;
}

static bool cut_affected_blocks(struct merge *merge, struct side_sorted *table)
{
    bool ok = true;
    size_t cursor = 0, kept = 0;
    for (size_t i = 0; i < merge->untouched.count; i++) {
        struct directory_entry entry = merge->untouched.items[i];
        if (ok && reaches_collected(merge->log, &entry))
            ok = cut_into_runs(merge, entry.block, &cursor);
        else
            merge->untouched.items[kept++] = entry;
    }
    merge->env->touched += merge->untouched.count;
    merge->untouched.count = kept;

    for (struct baseline_thread *thread = table->base.threads; thread; thread = thread->next) {
        struct nursery *nursery = (struct nursery *)thread;
        struct block *oldest = NULL;
        for (struct block *block; (block = nursery->newest); oldest = block) {
            nursery->newest = block->older;
            block->older = oldest;
        }
        for (struct block *block = oldest, *newer; block; block = newer) {
            newer = block->older;
            if (ok)
                ok = cut_into_runs(merge, block, &cursor);
            else
                block_free(merge->env, block);
        }
    }
    return ok;
}

/* Takes over the run's hold on its block, whether or not it succeeds. */
static bool postpone(struct merge *merge, struct run run)
{
    if (!vec_push(merge->env->host->identity, &merge->waiting, run)) {
        release(merge, run.block);
        return false;
    }
    size_t at = merge->waiting.count - 1;
    for (; at > 0 && merge->waiting.items[at - 1].start < run.start; at--)
        merge->waiting.items[at] = merge->waiting.items[at - 1];
    merge->waiting.items[at] = run;
    return true;
}

static hl_address next_sorted(const struct merge *merge)
{
    return merge->next_run < merge->runs.count ? merge->runs.items[merge->next_run].start
                                               : UINT64_MAX;
}

static hl_address next_waiting(const struct merge *merge)
{
    return merge->waiting.count ? merge->waiting.items[merge->waiting.count - 1].start : UINT64_MAX;
}

static hl_address next_untouched(const struct merge *merge)
{
    return merge->next_untouched < merge->untouched.count
               ? merge->untouched.items[merge->next_untouched].first
               : UINT64_MAX;
}

static uint32_t room_in_result(const struct merge *merge)
{
    return merge->result.count ? BLOCK_ROWS - merge->result.items[merge->result.count - 1].count
                               : 0;
}

static bool start_block(struct merge *merge, hl_address first)
{
    struct directory_entry fresh = {first, first, block_new(merge->env)};
    if (fresh.block && vec_push(merge->env->host->identity, &merge->result, fresh))
        return true;
    block_free(merge->env, fresh.block);
    return false;
}

static bool append_rows(struct merge *merge, const struct run *run, uint32_t end)
{
    uint64_t shift = run->shift;
    for (uint32_t row = run->begin, count; row < end; row += count) {
        const struct entry *from = &run->block->rows[row];
        if (room_in_result(merge) == 0 && !start_block(merge, from->address + shift))
            return false;
        count = (uint32_t)min_u64(end - row, room_in_result(merge));
        ASSERT(merge->result.items, "a block has room");
        struct directory_entry *last = &merge->result.items[merge->result.count - 1];
        struct entry *to = &last->block->rows[last->block->count];
        for (uint32_t i = 0; i < count; i++)
            to[i] = (struct entry){from[i].address + shift, from[i].id};
        last->count = last->block->count += count;
        last->last = from[count - 1].address + shift;
    }
    merge->env->touched += end - run->begin;
    return true;
}

/* Copies the run as far as the next thing that must come first, and postpones the rest. */
static bool copy_run(struct merge *merge, struct run run)
{
    hl_address limit =
        min_u64(min_u64(next_sorted(merge), next_waiting(merge)), next_untouched(merge));
    bool whole = run.block->rows[run.end - 1].address + run.shift < limit;
    uint32_t end = whole ? run.end : run.begin + 1;
    while (end < run.end && run.block->rows[end].address + run.shift < limit)
        end++;
    bool ok = append_rows(merge, &run, end);
    if (ok && end < run.end) {
        run.begin = end;
        run.start = run.block->rows[end].address + run.shift;
        return postpone(merge, run);
    }
    release(merge, run.block);
    return ok;
}

/* An untouched block is kept whole, unless survivors landed among its rows or it fits into its
 * predecessor, which stops half-empty blocks from piling up. */
static bool place_untouched(struct merge *merge, hl_address next_run)
{
    struct directory_entry entry = merge->untouched.items[merge->next_untouched];
    if (entry.last < next_run && entry.count > room_in_result(merge)) {
        bool ok = vec_push(merge->env->host->identity, &merge->result, entry);
        merge->next_untouched += ok;
        return ok;
    }
    merge->next_untouched++;
    entry.block->readers = 1;
    return copy_run(merge, (struct run){entry.first, 0, entry.block, 0, entry.count});
}

static bool interleave(struct merge *merge)
{
    for (bool ok = true; ok;) {
        hl_address sorted = next_sorted(merge), waiting = next_waiting(merge);
        hl_address next_run = min_u64(sorted, waiting);
        if (next_untouched(merge) < next_run)
            ok = place_untouched(merge, next_run);
        else if (next_run == UINT64_MAX)
            return true;
        else if (waiting < sorted)
            ok = copy_run(merge, merge->waiting.items[--merge->waiting.count]);
        else
            ok = copy_run(merge, merge->runs.items[merge->next_run++]);
    }
    return false;
}

/* Only after a failure is any block left over. */
static void clean_up(struct merge *merge)
{
    const struct hl_allocator *allocator = merge->env->host->identity;
    for (size_t i = merge->next_run; i < merge->runs.count; i++)
        release(merge, merge->runs.items[i].block);
    for (size_t i = 0; i < merge->waiting.count; i++)
        release(merge, merge->waiting.items[i].block);
    for (size_t i = merge->next_untouched; i < merge->untouched.count; i++)
        block_free(merge->env, merge->untouched.items[i].block);
    vec_free(allocator, &merge->runs);
    vec_free(allocator, &merge->waiting);
    vec_free(allocator, &merge->untouched);
}

bool sorted_merge(struct hl_env *env)
{
    struct side_sorted *table = env->profiler;
    struct merge merge = {
        .env = env, .log = &table->base.log, .obituary.env = env, .untouched = table->blocks};
    bool ok = cut_affected_blocks(&merge, table);
    obituary_publish(&merge.obituary);
    range_log_discard(&table->base.log, env);
    ok = ok && vec_sort(env->host->identity, &merge.runs) && interleave(&merge);
    clean_up(&merge);
    table->blocks = merge.result;
    return ok;
}
