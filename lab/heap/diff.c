/* Matches the strategy's list after one collection with its list after another, id by id. */
#include "lab/heap/diff.h"

#include "base/sort.h"
#include "lab/heap/live.h"

#include <inttypes.h>

struct earlier {
    hl_id id; /* 0 once it has been seen again */
    size_t row;
    struct tally tally;
};

struct matching {
    struct diff *diff;
    uint64_t from, to;
    uint64_t skipped;     /* a collection between them that is no stop, or 0 */
    uint64_t step, steps; /* from one stop to the next */
    bool by_clock; /* New objects are dated by the bytes allocated, and not by collections. */
    uint64_t from_clock, to_clock;
    /* New objects are dated by the census that first met them. Ids rise from one to the next, so
     * the highest id at each stop tells which that was. */
    bool by_census;
    hl_id highest_id;
    VEC(hl_id) highest_ids;
    uint64_t last_stop;
    double last_bytes; /* alive at that stop */
    struct map rows;
    VEC(struct earlier) earlier;
    struct map places; /* id -> its place in `earlier` */
    bool out_of_memory;
};

struct diff_row *diff_row_of(struct diff *diff, struct map *rows, const struct heap_entry *object)
{
    struct symbols *symbols = &diff->symbols;
    uint32_t site = diff->sites ? symbols_site(symbols, object->stack) : 0;
    size_t place;
    if (symbols->out_of_memory || !row_for(rows, (uint64_t)object->type << 32 | site, &place) ||
        !vec_extend(&system_allocator, &diff->groups, place + 1))
        return NULL;
    struct diff_row *row = &diff->groups.items[place];
    row->type = symbol_name(symbols, object->type);
    row->site = diff->sites ? symbol_name(symbols, site) : NULL;
    return row;
}

static bool remember(struct matching *matching, const struct diff_row *row,
                     const struct heap_entry *object)
{
    struct earlier entry = {object->id, (size_t)(row - matching->diff->groups.items),
                            object->tally};
    return map_put(&system_allocator, &matching->places, object->id, matching->earlier.count) &&
           vec_push(&system_allocator, &matching->earlier, entry);
}

/* Boyer and Moore's majority vote, by weight. */
static void vote_for_stack(struct diff_row *row, const struct heap_entry *object)
{
    row->stack_lead += object->stack == row->stack ? object->tally.bytes : -object->tally.bytes;
    if (row->stack_lead < 0) {
        row->stack = object->stack;
        row->stack_lead = -row->stack_lead;
    }
}

static uint64_t date_of(const struct matching *matching, const struct heap_entry *object)
{
    uint64_t dates = matching->diff->dates;
    if (matching->by_census) {
        size_t stops_without_it = vec_count_up_to(&matching->highest_ids, object->id - 1);
        return min_u64(max_u64(stops_without_it, 1) - 1, dates - 1);
    }
    if (!matching->by_clock)
        return min_u64(max_u64(object->birth, matching->from) - matching->from, dates - 1);
    uint64_t since = max_u64(object->clock, matching->from_clock) - matching->from_clock;
    return min_u64(since / ((matching->to_clock - matching->from_clock) / dates + 1), dates - 1);
}

static void match(struct matching *matching, struct diff_row *row, const struct heap_entry *object)
{
    const uint64_t *place = map_find(&matching->places, object->id);
    tally_merge(&row->parts[place ? PART_SURVIVED : PART_NEW], &object->tally);
    if (place) {
        matching->earlier.items[*place].id = 0;
        return;
    }
    row->arrivals[period_of(date_of(matching, object), matching->diff->dates)] +=
        object->tally.bytes;
    vote_for_stack(row, object);
}

static void see(void *user, const struct heap_entry *object)
{
    struct matching *matching = user;
    struct diff_row *row =
        matching->out_of_memory ? NULL : diff_row_of(matching->diff, &matching->rows, object);
    bool identity = matching->diff->identity && object->id;
    if (!row) {
        matching->out_of_memory = true;
        return;
    }
    row->bytes_now += object->tally.bytes;
    matching->highest_id = max_u64(matching->highest_id, object->id);
    if (matching->step == 0) {
        tally_merge(&row->parts[PART_BEFORE], &object->tally);
        matching->out_of_memory = identity && !remember(matching, row, object);
    } else if (matching->step == matching->steps) {
        tally_merge(&row->parts[PART_AFTER], &object->tally);
        if (identity)
            match(matching, row, object);
        else if (matching->diff->identity && matching->diff->from.kind != LANDMARK_CENSUS)
            tally_merge(&row->parts[matching->from ? PART_SURVIVED : PART_NEW], &object->tally);
    }
}

static void note_levels(const struct matching *matching)
{
    uint64_t period = period_of(matching->step, matching->steps);
    bool opens = matching->step == 0 || period != period_of(matching->step - 1, matching->steps);
    for (size_t i = 0; i < matching->diff->groups.count; i++) {
        struct diff_row *row = &matching->diff->groups.items[i];
        row->levels[period] = opens ? row->bytes_now : fmin(row->levels[period], row->bytes_now);
        row->bytes_now = 0;
    }
}

/* A program's end frees what only its threads held, and so can hide a leak. */
static void note_drop(struct matching *matching, uint64_t stop, double bytes)
{
    if (stop == matching->to && matching->last_stop > matching->from &&
        matching->last_bytes > 2 * bytes)
        matching->diff->before_drop = matching->last_stop;
    matching->last_stop = stop;
    matching->last_bytes = bytes;
}

/* A bounded sampler also drops objects that live on. */
static void count_the_dead(const struct matching *matching, const struct origin_log *log)
{
    bool drops = matching->diff->answerer.answers & HL_ANSWERS_BOUNDED;
    for (size_t i = 0; i < matching->earlier.count; i++) {
        const struct earlier *each = &matching->earlier.items[i];
        if (each->id && !(drops && origin_log_awaits_death(log, each->id)))
            tally_merge(&matching->diff->groups.items[each->row].parts[PART_DIED], &each->tally);
    }
}

static hl_status arrive(void *user, struct heap_query *query, struct hl_error *error)
{
    struct matching *matching = user;
    struct diff *diff = matching->diff;
    struct hl_live total;
    if (query->at.collections == matching->skipped)
        return HL_OK;
    if (query->census && !query->census_objects)
        diff->identity = diff->sites = false;
    if (query->at.collections == matching->to)
        matching->step = matching->steps;
    *(matching->step ? &diff->to : &diff->from) = query->at;
    *(matching->step ? &matching->to_clock : &matching->from_clock) = query->log.clock;
    TRY(heap_query_list(query, see, matching, &total, error));
    if (matching->out_of_memory ||
        !vec_push(&system_allocator, &matching->highest_ids, matching->highest_id))
        return error_from_status(error, HL_NO_MEMORY);
    note_levels(matching);
    note_drop(matching, query->at.collections, total.bytes);
    if (matching->step++ == matching->steps && diff->identity) {
        count_the_dead(matching, &query->log);
        if (query->histogram &&
            !diff_fit_to_counts(diff, &matching->rows, profiler_interval(query->log.subject)))
            return error_from_status(error, HL_NO_MEMORY);
        if (!query->census)
            diff->unseen_bytes = tally_result(&(struct tally){0}, query->log.subject).high;
    }
    return HL_OK;
}

static uint64_t count_full(const struct timeline *line, uint64_t after, uint64_t before)
{
    uint64_t count = 0;
    for (uint64_t number = after + 1; number < before; number++)
        count += timeline_is_full(line, number);
    return count;
}

/* The first full collection, unless that leaves too little to show a trend. Then it is the
 * earliest, at which every object is young and so is judged. Otherwise it is 0, the start: a JVM is
 * counted exactly only at a census, and any program may have had just one collection. */
static uint64_t default_from(const struct timeline *line, uint64_t earliest, uint64_t to,
                             bool must_be_full, bool on_jvm)
{
    uint64_t first = 1;
    while (first < to && !timeline_is_full(line, first))
        first++;
    if (must_be_full || count_full(line, first, to) >= 2)
        return first;
    return to <= earliest || (on_jvm && first > 1) ? 0 : earliest;
}

static hl_status choose_span(const struct timeline *line, const struct source_traits *traits,
                             struct matching *matching, struct hl_error *error)
{
    const struct timeline_point *points = line->points.items;
    enum recorded_runtime runtime = traits->runtime;
    uint64_t earliest = 1;
    while (earliest < line->points.count && points[earliest - 1].never_finished)
        earliest++;
    bool must_be_full = !follows_from_birth(matching->diff->answerer.answers),
         on_jvm = runtime == RECORDED_JVM;
    if (!matching->to && line->preferred > matching->from)
        matching->to = must_be_full ? line->preferred_full : line->preferred;
    TRY(timeline_check(line, matching->from, must_be_full, error));
    TRY(timeline_check(line, matching->to, must_be_full, error));
    for (uint64_t number = line->points.count; !matching->to && number > 0; number--)
        matching->to = timeline_is_full(line, number) ? number : 0;
    /* With one census there is only the start to compare it with, when every object was to come. */
    bool is_first_census =
        matching->by_census && !traits->lacks_start && !count_full(line, 0, matching->to);
    if (!matching->from && !is_first_census)
        matching->from =
            default_from(line, earliest, matching->to, must_be_full || traits->lacks_start, on_jvm);
    if (matching->from >= matching->to)
        return FAIL(error, HL_NOT_FOUND,
                    "no full collection or census follows the one that the diff starts from; name "
                    "a young collection with --to, or record with --snapshot-every TIME");
    if (matching->from && points[matching->from - 1].end > points[matching->to - 1].end)
        return FAIL(error, HL_INVALID,
                    "collection %" PRIu64 " ran in the background, and ended after %" PRIu64,
                    matching->from, matching->to);
    /* A toy run ends with two full collections, and nothing can grow between them. */
    if (runtime == RECORDED_TOY && matching->to == line->points.count && matching->to > 1 &&
        count_full(line, max_u64(matching->from, matching->to - 2), matching->to))
        matching->skipped = matching->to - 1;
    matching->steps = count_full(line, matching->from, matching->to) + !matching->skipped;
    matching->step = !matching->from; /* The start is a stop at which nothing is alive. */
    /* A JVM's collections may be few, and far from evenly spaced. */
    matching->by_clock = matching->diff->identity && (on_jvm || !matching->from);
    matching->diff->dates = matching->by_census  ? matching->steps
                            : matching->by_clock ? 2 * (uint64_t)MOST_PERIODS
                                                 : matching->to - matching->from;
    return HL_OK;
}

static hl_status find_span(const struct experiment *experiment, struct matching *matching,
                           struct hl_error *error)
{
    struct timeline line;
    hl_status status = timeline_find(experiment, &matching->diff->answerer, &line, error);
    if (status == HL_OK &&
        (status = choose_span(&line, &experiment->traits, matching, error)) != HL_OK)
        error_prefix(error, "%s: ", experiment->source.name);
    timeline_free(&line);
    return status;
}

hl_status diff_find(const struct experiment *experiment, const struct diff_question *question,
                    struct diff *diff, struct hl_error *error)
{
    *diff = (struct diff){0};
    struct matching matching = {diff, question->from, question->to};
    if (question->to && question->from >= question->to)
        return FAIL(error, HL_INVALID, "--from must be an earlier collection than --to");
    TRY(answerer_choose(experiment, question->strategy, &diff->answerer, error));
    diff->identity = diff->answerer.answers & HL_ANSWERS_IDENTITY;
    matching.by_census = diff->answerer.answers & HL_ANSWERS_CENSUS;
    diff->sites = follows_from_birth(diff->answerer.answers) && !experiment->traits.lacks_sites;
    diff->hides_inlined = source_hides_inlined(experiment);
    TRY(find_span(experiment, &matching, error));
    struct heap_query query = {
        experiment,
        &diff->answerer,
        {.needs = (diff->sites ? NEEDS_STACKS : 0) | (diff->identity ? NEEDS_BIRTHS : 0) |
                  (matching.by_clock ? NEEDS_CLOCKS : 0),
         .symbols = &diff->symbols},
        question->may_use_census || matching.by_census ? CENSUS_IF_NO_REPLAY : CENSUS_NEVER,
        .may_use_histograms = question->may_use_census && !question->strategy,
        .wants_ids = true,
        .from = matching.from,
        .to = matching.to,
        .from_start = !matching.from,
        .arrive = arrive,
        .user = &matching,
    };
    hl_status status = heap_query_run(&query, error);
    timeline_free(&query.passed);
    map_free(&system_allocator, &matching.rows);
    vec_free(&system_allocator, &matching.earlier);
    vec_free(&system_allocator, &matching.highest_ids);
    map_free(&system_allocator, &matching.places);
    TRY(status);
    return error_from_status(error, diff_rank(diff, matching.steps));
}

static void free_parts(struct diff *diff)
{
    vec_free(&system_allocator, &diff->groups);
    vec_free(&system_allocator, &diff->types);
    vec_free(&system_allocator, &diff->suspects);
    symbols_free(&diff->symbols);
}

void diff_free(struct diff *diff)
{
    if (diff->sampled)
        free_parts(diff->sampled);
    memory_free(&system_allocator, diff->sampled, sizeof *diff->sampled);
    free_parts(diff);
}
