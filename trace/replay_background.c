/* Plays each background collection of a recording with ranges as an ordinary blocking one, in the
 * pause that ended its marking. So every strategy can be replayed, whether or not it handles late
 * ranges, and no object is ever shown to take the memory of one that has not died. */
#include "trace/replay_surfaces.h"

static hl_status play_signal(struct replay *replay, uint64_t thread, struct signal signal,
                             struct hl_error *error)
{
    return replay_play(replay, &(struct record){RECORD_SIGNAL, thread, .signal = signal}, error);
}

static hl_status play_sweep(struct replay *replay, uint64_t thread, const struct sweep *sweep,
                            struct hl_error *error)
{
    uint64_t number = ++replay->renumbered;
    struct record edge = {RECORD_STARTED, thread,
                          .edge = {{true, true, true, true, true},
                                   .bound_count = sweep->bounds.count,
                                   .bounds = sweep->bounds.items}};
    TRY(play_signal(replay, thread, (struct signal){SIGNAL_GC_TRIGGERED, {replay->reason}}, error));
    TRY(replay_play(replay, &edge, error));
    TRY(play_signal(replay, thread,
                    (struct signal){SIGNAL_GC_START, {number, HL_CLR_GEN2, replay->reason}},
                    error));
    for (size_t first = 0; first < sweep->survivors.count; first += MAX_BATCH) {
        struct record ranges = {RECORD_SURVIVING, thread,
                                .count = min_u64(sweep->survivors.count - first, MAX_BATCH),
                                .ranges = sweep->survivors.items + first};
        TRY(replay_play(replay, &ranges, error));
    }
    edge.kind = RECORD_FINISHED;
    memset(edge.edge.collected, 0, sizeof edge.edge.collected);
    TRY(replay_play(replay, &edge, error));
    return play_signal(replay, thread, (struct signal){SIGNAL_GC_END, {number, HL_CLR_GEN2}},
                       error);
}

static hl_status sweep_now(struct replay *replay, const struct background_span *span,
                           uint64_t thread, struct hl_error *error)
{
    struct sweep sweep = {0};
    hl_status status = sweep_foresee(replay, span, &sweep, error);
    if (status == HL_OK)
        status = play_sweep(replay, thread, &sweep, error);
    vec_free(replay->hub.allocator, &sweep.bounds);
    vec_free(replay->hub.allocator, &sweep.survivors);
    return status;
}

/* The collection now runs after some that started later, so all of them are numbered afresh. */
static hl_status rewrite_signal(struct replay *replay, const struct background_span *span,
                                struct record *record, struct hl_error *error)
{
    uint64_t *values = record->signal.values, code = record->signal.code;
    if (replay->reader.records == span->marked)
        TRY(sweep_now(replay, span, record->thread, error));
    if (code == SIGNAL_GC_START && values[0] == span->number)
        replay->reason = values[2];
    if (code != SIGNAL_GC_START && code != SIGNAL_GC_END)
        return replay_play(replay, record, error);
    if (values[0] == span->number)
        return HL_OK;
    values[0] = code == SIGNAL_GC_START ? ++replay->renumbered : replay->renumbered;
    values[3] = HL_CLR_GC_BLOCKING;
    return replay_play(replay, record, error);
}

/* What was the background collection's start becomes that of the young one, if there is one. */
static hl_status rewrite_start(struct replay *replay, const struct background_span *span,
                               struct record *record, struct hl_error *error)
{
    replay->renumbered = span->number - 1;
    if (!span->has_young)
        return error_from_status(error, replay_keep_bounds(replay, &record->edge));
    memset(record->edge.collected, 0, sizeof record->edge.collected);
    record->edge.collected[HL_CLR_GEN0] = true;
    record->edge.collected[HL_CLR_GEN1] = span->young_is_gen1;
    return replay_play(replay, record, error);
}

/* The background collection that the latest record belongs to, or NULL. */
static const struct background_span *current_span(struct replay *replay)
{
    const background_list *spans = &replay->recording->backgrounds;
    uint64_t place = replay->reader.records;
    for (; replay->next_span < spans->count; replay->next_span++) {
        const struct background_span *span = &spans->items[replay->next_span];
        if (!span->ended || place <= span->ended)
            return place >= span->started ? span : NULL;
    }
    return NULL;
}

hl_status replay_as_blocking(struct replay *replay, struct record *record, struct hl_error *error)
{
    const struct background_span *span = replay->contract.has_ranges ? current_span(replay) : NULL;
    if (!span)
        return replay_play(replay, record, error);
    if (record->kind == RECORD_SIGNAL)
        return rewrite_signal(replay, span, record, error);
    if (record->kind == RECORD_STARTED && replay->reader.records == span->started)
        return rewrite_start(replay, span, record, error);
    bool is_late = record->kind == RECORD_SURVIVING || record->kind == RECORD_FINISHED;
    return is_late && !replay->collecting ? HL_OK : replay_play(replay, record, error);
}
