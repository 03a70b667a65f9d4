#include "adapters/common/verifier.h"

#include "base/error.h"

static void queue_deaths(void *user, const hl_id *ids, size_t count)
{
    struct verifier *self = user;
    pthread_mutex_lock(&self->queue_lock);
    for (size_t i = 0; i < count && !self->out_of_memory && !self->totals.wrong; i++)
        self->out_of_memory = !vec_push(self->judge.allocator, &self->reported, ids[i]);
    pthread_mutex_unlock(&self->queue_lock);
}

void verifier_init(struct verifier *verifier, struct hl_profiler *subject)
{
    *verifier = (struct verifier){0};
    pthread_mutex_init(&verifier->lock, NULL);
    pthread_mutex_init(&verifier->queue_lock, NULL);
    judge_init(&verifier->judge, subject, subject->hub->allocator);
    subject->died = queue_deaths;
    subject->died_user = verifier;
}

void verifier_destroy(struct verifier *verifier)
{
    verifier->judge.profiler->died = NULL;
    vec_free(verifier->judge.allocator, &verifier->objects);
    vec_free(verifier->judge.allocator, &verifier->reported);
    judge_destroy(&verifier->judge);
    pthread_mutex_destroy(&verifier->lock);
    pthread_mutex_destroy(&verifier->queue_lock);
}

static void keep_first_finding(struct verifier *self, const char *finding)
{
    if (!self->totals.wrong)
        error_set(&self->finding, "%s", finding);
    self->totals.wrong = true;
    self->totals.finding = self->finding.message;
}

/* Hands the judge the queued deaths, and takes its totals. A lost death would convict an honest
 * strategy, so a queue that could not grow ends the judging. Needs `lock`. */
static void exchange_with_judge(struct verifier *self)
{
    struct judge *judge = &self->judge;
    pthread_mutex_lock(&self->queue_lock);
    judge->out_of_memory = self->out_of_memory = judge->out_of_memory || self->out_of_memory;
    judge_reported(judge, self->reported.items, self->reported.count);
    self->reported.count = 0;
    self->totals.agreed = judge->checks;
    if (judge->wrong)
        keep_first_finding(self, judge->finding.message);
    judge->wrong = self->totals.wrong;
    pthread_mutex_unlock(&self->queue_lock);
}

bool verifier_birth(struct verifier *verifier, struct hub_thread *thread,
                    struct judged_object object, bool sampled, void *weak)
{
    struct judge *judge = &verifier->judge;
    pthread_mutex_lock(&verifier->lock);
    object.serial = ++verifier->births;
    struct verified_object entry = {object, weak, judge_birth(judge, thread, &object, sampled)};
    bool entered = !judge->wrong && !judge->out_of_memory && judge->profiler->stopped == HL_OK;
    if (entered && !vec_push(judge->allocator, &verifier->objects, entry)) {
        judge->out_of_memory = true;
        entered = false;
    }
    exchange_with_judge(verifier);
    pthread_mutex_unlock(&verifier->lock);
    return entered;
}

size_t verifier_check(struct verifier *verifier, struct hub_thread *thread,
                      verifier_locator *locate, verifier_finder *find, void *user)
{
    struct judge *judge = &verifier->judge;
    size_t kept = 0;
    pthread_mutex_lock(&verifier->lock);
    exchange_with_judge(verifier);
    for (size_t i = 0; i < verifier->objects.count; i++) {
        struct verified_object entry = verifier->objects.items[i];
        if (locate(user, &entry)) {
            if (!entry.unfindable)
                entry.id = judge_survivor(judge, thread, &entry.object, entry.id);
            verifier->objects.items[kept++] = entry;
        } else {
            judge_freed(judge, entry.id);
        }
    }
    verifier->objects.count = kept;
    for (struct verified_object entry; find && find(user, &entry);) {
        entry.object.serial = ++verifier->births;
        entry.id = judge_survivor(judge, thread, &entry.object, 0);
        judge->out_of_memory |= !vec_push(judge->allocator, &verifier->objects, entry);
    }
    judge_deaths(judge, !verifier->deaths_may_lag);
    judge_list(judge, thread);
    exchange_with_judge(verifier);
    pthread_mutex_unlock(&verifier->lock);
    return kept;
}

void verifier_set_unannounced(struct verifier *verifier, uint64_t count)
{
    pthread_mutex_lock(&verifier->queue_lock);
    verifier->totals.unannounced = count;
    pthread_mutex_unlock(&verifier->queue_lock);
}

void verifier_agree(struct verifier *verifier, uint64_t checks)
{
    pthread_mutex_lock(&verifier->queue_lock);
    verifier->totals.agreed = verifier->judge.checks += checks;
    pthread_mutex_unlock(&verifier->queue_lock);
}

void verifier_convict(struct verifier *verifier, const char *finding)
{
    pthread_mutex_lock(&verifier->queue_lock);
    keep_first_finding(verifier, finding);
    pthread_mutex_unlock(&verifier->queue_lock);
}

void verifier_give_up(struct verifier *verifier)
{
    pthread_mutex_lock(&verifier->queue_lock);
    verifier->out_of_memory = true;
    pthread_mutex_unlock(&verifier->queue_lock);
}

bool verifier_totals(struct verifier *verifier, struct verification *totals)
{
    pthread_mutex_lock(&verifier->queue_lock);
    *totals = verifier->totals;
    bool whole = !verifier->out_of_memory;
    pthread_mutex_unlock(&verifier->queue_lock);
    return whole;
}
