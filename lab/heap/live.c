#include "lab/heap/live.h"

#include <heaplab/strategies.h>
#include <stdlib.h>

static const char *const generation_names[] = {"gen0", "gen1", "gen2", "LOH", "POH", "frozen"};

/* Where its sums go, or NULL. */
static struct live_row *find_row(struct live_set *set, struct live_rows *rows, uint64_t key,
                                 uint32_t stack)
{
    size_t place;
    if (!row_for(&rows->places, key << 32 | stack, &place) ||
        !vec_extend(&system_allocator, &rows->list, place + 1)) {
        set->out_of_memory = true;
        return NULL;
    }
    rows->list.items[place].key = key;
    rows->list.items[place].stack = stack;
    return &rows->list.items[place];
}

static void add_to_row(struct live_set *set, struct live_rows *rows, uint64_t key, uint32_t stack,
                       const struct tally *tally)
{
    struct live_row *row = find_row(set, rows, key, stack);
    if (row)
        tally_merge(&row->live, tally);
}

static void add_live(void *user, const struct heap_entry *object)
{
    struct live_set *set = user;
    struct live_rows *rows = &set->rows[set->by];
    add_to_row(set, &set->rows[LIVE_BY_TYPE], object->type, 0, &object->tally);
    if (set->by == LIVE_BY_SITE) {
        add_to_row(set, rows, symbols_site(&set->symbols, object->stack), 0, &object->tally);
        add_to_row(set, &set->stacks, object->type, object->stack, &object->tally);
    } else if (set->by == LIVE_BY_GENERATION) {
        add_to_row(set, rows, min_u64(object->generation, GENERATION_FROZEN), 0, &object->tally);
    } else if (set->by == LIVE_BY_AGE && object->id) {
        add_to_row(set, rows, set->as_of.collections - object->birth, 0, &object->tally);
    }
}

static void add_allocated(void *user, const struct heap_entry *sum)
{
    struct live_set *set = user;
    struct live_row *row = find_row(set, &set->stacks, sum->type, sum->stack);
    if (row)
        tally_merge(&row->allocated, &sum->tally);
}

static hl_status arrive(void *user, struct heap_query *query, struct hl_error *error)
{
    struct live_set *set = user;
    set->as_of = query->at;
    origin_log_list_allocated(&query->log, add_allocated, set);
    TRY(heap_query_list(query, add_live, set, &set->total, error));
    return error_from_status(error, set->out_of_memory ? HL_NO_MEMORY : HL_OK);
}

static int youngest_first(const void *left, const void *right)
{
    const struct live_row *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static int most_bytes_first(const void *left, const void *right)
{
    const struct live_row *a = left, *b = right;
    if (a->live.bytes != b->live.bytes)
        return a->live.bytes > b->live.bytes ? -1 : 1;
    return a->key != b->key ? strcmp(a->name, b->name) : (int)a->stack - (int)b->stack;
}

static void name_and_sort(const struct live_set *set, struct live_rows *rows, enum live_by by)
{
    bool in_symbols = by == LIVE_BY_TYPE || by == LIVE_BY_SITE;
    for (size_t i = 0; by != LIVE_BY_AGE && i < rows->list.count; i++) {
        struct live_row *row = &rows->list.items[i];
        row->name = in_symbols ? symbol_name(&set->symbols, row->key) : generation_names[row->key];
    }
    if (rows->list.count)
        qsort(rows->list.items, rows->list.count, sizeof *rows->list.items,
              in_symbols ? most_bytes_first : youngest_first);
}

bool live_knows_sites(const struct experiment *experiment, const struct hl_strategy *strategy)
{
    struct answerer answerer;
    struct hl_error unused;
    return !experiment->traits.lacks_sites &&
           answerer_choose(experiment, strategy, &answerer, &unused) == HL_OK &&
           follows_from_birth(answerer.answers);
}

static hl_status check_question(const struct experiment *experiment, const struct live_set *set,
                                struct hl_error *error)
{
    if ((set->by == LIVE_BY_SITE || set->by == LIVE_BY_AGE) &&
        !follows_from_birth(set->answerer.answers))
        return FAIL(error, HL_INVALID,
                    "%s %s, so it cannot tell where or when an object was allocated; "
                    "choose another --strategy",
                    set->answerer.name,
                    set->answerer.answers & HL_ANSWERS_CENSUS ? "first meets an object at a census"
                                                              : "keeps no identity for objects");
    if (set->by == LIVE_BY_SITE && experiment->traits.lacks_sites)
        return FAIL(error, HL_INVALID, "%s: it holds no allocation sites; record with --stacks",
                    experiment->source.name);
    return HL_OK;
}

hl_status live_find(const struct experiment *experiment, const struct live_question *question,
                    struct live_set *set, struct hl_error *error)
{
    static const unsigned needs[] = {[LIVE_BY_SITE] = NEEDS_STACKS,
                                     [LIVE_BY_GENERATION] = NEEDS_GENERATIONS,
                                     [LIVE_BY_AGE] = NEEDS_BIRTHS};
    *set = (struct live_set){.by = question->by};
    const struct hl_strategy *strategy = question->strategy;
    if (!strategy && set->by == LIVE_BY_SITE && has_samples_beside_censuses(experiment))
        strategy = hl_strategy_named("sampled");
    TRY(answerer_choose(experiment, strategy, &set->answerer, error));
    TRY(check_question(experiment, set, error));
    bool by_census = question->may_use_census || (set->answerer.answers & HL_ANSWERS_CENSUS);
    struct heap_query query = {
        experiment,
        &set->answerer,
        {.needs = needs[set->by] | (question->with_allocated ? NEEDS_ALLOCATED : 0),
         .symbols = &set->symbols},
        set->by == LIVE_BY_TYPE && by_census ? CENSUS_FIRST : CENSUS_NEVER,
        .may_use_histograms = question->may_use_census && !question->strategy,
        .to = question->at,
        .arrive = arrive,
        .user = set,
    };
    hl_status status = heap_query_run(&query, error);
    /* All that any other strategy has is its last walk of the whole heap. */
    if (status == HL_OK && !follows_from_birth(set->answerer.answers))
        status = timeline_check(&query.passed, question->at, true, error);
    timeline_free(&query.passed);
    TRY(status);
    for (size_t i = 0; set->answerer.counted && i < set->rows[LIVE_BY_TYPE].list.count; i++)
        set->rows[LIVE_BY_TYPE].list.items[i].live.variance = 0;
    set->samples_only = !answerer_gives_totals(&set->answerer);
    for (enum live_by by = LIVE_BY_TYPE; by < LIVE_BY_COUNT; by++)
        name_and_sort(set, &set->rows[by], by);
    name_and_sort(set, &set->stacks, LIVE_BY_TYPE);
    return HL_OK;
}

static void free_rows(struct live_rows *rows)
{
    vec_free(&system_allocator, &rows->list);
    map_free(&system_allocator, &rows->places);
}

void live_free(struct live_set *set)
{
    for (size_t i = 0; i < LIVE_BY_COUNT; i++)
        free_rows(&set->rows[i]);
    free_rows(&set->stacks);
    symbols_free(&set->symbols);
}
