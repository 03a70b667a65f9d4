/* JFR's old-object sampler. Each queued sample owns a span of the candidates' bytes, and the one
 * with the shortest span is the first to go. If spans are handed on when a sample leaves, those
 * that stay spread evenly over the program's allocation. The rules differ in just that.
 *
 * A newcomer's span is all that no queued sample owns. Samples carry no weight. */
#include "profilers/bounded/ranking.h"
#include "profilers/roster/bindings.h"

enum rule {
    RULE_FIXED, /* HotSpot now: a span goes to the younger neighbour */
    RULE_OLD,   /* HotSpot before: ranks by the object's size, and an evicted span goes to nobody */
    RULE_GRAAL, /* an evicted span still counts as owned, and the dead stay until room is needed */
    RULE_SHARED, /* the stated intent: both neighbours get half */
};

static const char *const rules[] = {"fixed", "old", "graal", "shared", NULL};
static const struct hl_setting rule_setting =
    HL_SETTING(CHOICE, "old-object.rule",
               "old-object: what becomes of a dropped sample's span; fixed is current HotSpot's "
               "rule, and old its earlier one",
               .choices = rules);

#define NONE UINT32_MAX

/* An entry outlives its record until the next purge, so it is numbered apart from the slots. */
struct entry {
    uint32_t slot; /* NO_SLOT once its object has died */
    uint32_t older, younger;
};

struct queue {
    enum rule rule;
    struct ranking ranking; /* of entries, by span */
    VEC(struct entry) entries;
    VEC(uint32_t) entry_in; /* by slot */
    uint32_t youngest, first_free, dead;
    double total, owned;
};

static struct queue *queue_of(const struct hl_env *env)
{
    return ((const struct roster *)env->profiler)->rule_state;
}

static void hand_on(struct hl_env *env, uint32_t heir, double span)
{
    struct queue *queue = queue_of(env);
    if (heir == NONE)
        return;
    ranking_push(env, &queue->ranking, heir, ranking_remove(env, &queue->ranking, heir) + span);
    queue->owned += span;
}

/* A span that has no heir falls to the next newcomer. */
static void withdraw(struct hl_env *env, uint32_t number, bool evicted)
{
    struct queue *queue = queue_of(env);
    struct entry *entries = queue->entries.items, entry = entries[number];
    double span = ranking_remove(env, &queue->ranking, number);
    *(entry.younger == NONE ? &queue->youngest : &entries[entry.younger].older) = entry.older;
    if (entry.older != NONE)
        entries[entry.older].younger = entry.younger;
    entries[number].older = queue->first_free;
    queue->first_free = number;

    if (evicted && queue->rule == RULE_GRAAL)
        return;
    queue->owned -= span;
    if (evicted && queue->rule == RULE_OLD)
        return;
    if (queue->rule == RULE_SHARED && entry.older != NONE) {
        span /= 2;
        hand_on(env, entry.older, span);
    }
    hand_on(env, entry.younger, span);
}

/* Newest first. */
static void purge(struct hl_env *env)
{
    struct queue *queue = queue_of(env);
    for (uint32_t number = queue->youngest, older; queue->dead > 0; number = older) {
        older = queue->entries.items[number].older;
        env->touched++;
        if (queue->entries.items[number].slot == NO_SLOT) {
            withdraw(env, number, false);
            queue->dead--;
        }
    }
}

static bool would_reject(const struct queue *queue)
{
    return queue->ranking.count == queue->ranking.bound &&
           queue->ranking.heap[0].key > queue->total - queue->owned;
}

static void enqueue(struct hl_env *env, uint32_t slot, double span)
{
    struct queue *queue = queue_of(env);
    uint32_t number =
        queue->first_free == NONE ? (uint32_t)queue->entries.count++ : queue->first_free;
    if (queue->first_free != NONE)
        queue->first_free = queue->entries.items[number].older;
    queue->entries.items[number] = (struct entry){slot, queue->youngest, NONE};
    if (queue->youngest != NONE)
        queue->entries.items[queue->youngest].younger = number;
    queue->youngest = queue->entry_in.items[slot] = number;
    ranking_push(env, &queue->ranking, number, span);
    queue->owned += span;
}

static bool admit(struct hl_env *env, uint64_t bytes, uint32_t slot, uint32_t *evict)
{
    struct queue *queue = queue_of(env);
    queue->total += (double)bytes;
    if (queue->rule != RULE_GRAAL || would_reject(queue))
        purge(env);
    if (would_reject(queue))
        return false;
    if (queue->ranking.count == queue->ranking.bound) {
        uint32_t shortest = queue->ranking.heap[0].item;
        *evict = queue->entries.items[shortest].slot;
        queue->dead -= *evict == NO_SLOT;
        withdraw(env, shortest, true);
    }
    enqueue(env, slot, queue->rule == RULE_OLD ? (double)bytes : queue->total - queue->owned);
    return true;
}

static void died(struct hl_env *env, uint32_t slot)
{
    struct queue *queue = queue_of(env);
    queue->entries.items[queue->entry_in.items[slot]].slot = NO_SLOT;
    queue->dead++;
}

static double one(const struct hl_env *env, uint64_t bytes)
{
    (void)env;
    (void)bytes;
    return 1;
}

static double span_of(const struct hl_env *env, uint32_t slot)
{
    const struct queue *queue = queue_of(env);
    return queue->ranking.heap[queue->ranking.place_of[queue->entry_in.items[slot]]].key;
}

static void destroy(struct hl_env *env)
{
    struct queue *queue = queue_of(env);
    if (!queue)
        return;
    ranking_free(env, &queue->ranking);
    vec_free(env->host->memory, &queue->entries);
    vec_free(env->host->memory, &queue->entry_in);
    memory_free(env->host->memory, queue, sizeof *queue);
}

/* Candidates are the allocations that refill a context. No real runtime shows those, and there the
 * samples stand in. */
static hl_status start(struct hl_env *env)
{
    static const struct roster_rule rule = {
        one, admit, died, destroy, .keeps_origins = true, .span = span_of};
    TRY(roster_create(env, &rule));
    struct roster *roster = env->profiler;
    struct queue *queue = roster->rule_state = memory_zeroed(env->host->memory, sizeof *queue);
    if (!queue || !ranking_init(env, &queue->ranking) ||
        !vec_reserve(env->host->memory, &queue->entries, queue->ranking.bound) ||
        !vec_extend(env->host->memory, &queue->entry_in, queue->ranking.bound + (size_t)1))
        return out_of_memory(env);
    queue->rule = (enum rule)env->host->setting(env, &rule_setting);
    queue->youngest = queue->first_free = NONE;
    if (env->jvmti &&
        env->jvmti->SetEventNotificationMode(env, true, HL_JVMTI_CONTEXT_REFILL) == HL_OK)
        return tags_subscribe(env);
    return sample_feed_start(env);
}

static const struct hl_clr_callbacks on_clr = {
    .size = sizeof on_clr, .Initialize = start, SAMPLE_FEED_CLR_CALLBACKS};
static const struct hl_jvmti_callbacks on_jvmti = {.size = sizeof on_jvmti,
                                                   .OnLoad = start,
                                                   .ContextRefill = tags_offer,
                                                   SAMPLE_FEED_JVMTI_CALLBACKS};
static const struct hl_setting *const settings[] = {&sample_interval_setting, &queue_size_setting,
                                                    &rule_setting, NULL};

const struct hl_strategy old_object_strategy = {
    .size = sizeof old_object_strategy,
    .name = "old-object",
    .summary = "JFR's bounded queue of samples, ranked by allocation span; it gives no totals",
    .answers = HL_ANSWERS_BOUNDED | SAMPLES_ANSWER,
    .settings = settings,
    .clr = &on_clr,
    .jvmti = &on_jvmti,
    SAMPLE_FEED_ANSWERS,
};
