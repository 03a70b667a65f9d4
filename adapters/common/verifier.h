/* The objects that `record --verify` follows. The agent enters each announced object with a weak
 * handle of its own; after a collection, the handles say where each one is now, and the judge holds
 * the strategy to that:
 *
 * - each object that is left must have the id, type, size and weight that it had at birth;
 * - the strategy must have reported the death of every other one, and no more;
 * - the strategy's list must hold exactly the tracked objects that are left.
 *
 * Objects that the runtime never announced are only counted, unless the strategy gives ids at a
 * census. Each is then entered at its first census, and must keep the id that it got there.
 *
 * Births and checks take one lock and ask the strategy under it, so a thread must not start a check
 * while another is stopped inside a birth. Deaths are queued under a second lock that is never held
 * across a call, so the strategy may report them from anywhere. */
#ifndef ADAPTERS_COMMON_VERIFIER_H
#define ADAPTERS_COMMON_VERIFIER_H

#include "base/vec.h"
#include "profapi/judge.h"
#include "trace/recording.h"

struct verified_object {
    struct judged_object object; /* the agent keeps `address` or `handle` up to date */
    void *weak;                  /* the agent's own */
    hl_id id;
    bool unfindable;  /* the runtime itself has lost what a strategy would know it by */
    bool unannounced; /* it was entered when a census met it */
};

struct verifier {
    pthread_mutex_t lock;
    struct judge judge;
    VEC(struct verified_object) objects;
    uint64_t births;
    bool deaths_may_lag; /* the agent sets it while the runtime has deaths yet to show */

    pthread_mutex_t queue_lock; /* guards the rest */
    VEC(hl_id) reported;
    struct verification totals;
    struct hl_error finding;
    bool out_of_memory;
};

/* Takes over the subject's `died` hook. */
void verifier_init(struct verifier *verifier, struct hl_profiler *subject);
/* The entries' weak handles are the caller's to destroy first. */
void verifier_destroy(struct verifier *verifier);

/* As judge_birth; `serial` is filled in. False if the object was not entered, because the judging
 * is over: the caller then destroys `weak`. */
bool verifier_birth(struct verifier *verifier, struct hub_thread *thread,
                    struct judged_object object, bool sampled, void *weak);

/* Updates the entry's address or handle and returns true; or, if the object is gone, destroys the
 * weak handle and returns false. */
typedef bool verifier_locator(void *user, struct verified_object *entry);

/* For a strategy with HL_ANSWERS_CENSUS, which gives ids even to objects that were never announced.
 * Once every entry has been located, fills in one for the next such object, or returns false. */
typedef bool verifier_finder(void *user, struct verified_object *entry);

/* Judges every entry, the deaths reported so far and the strategy's list. The strategy must have
 * been shown every death, and no entry may die or be born meanwhile. Returns how many are left.
 * `find` may be NULL. */
size_t verifier_check(struct verifier *verifier, struct hub_thread *thread,
                      verifier_locator *locate, verifier_finder *find, void *user);

/* How many objects the latest heap walk met that have no entry. */
void verifier_set_unannounced(struct verifier *verifier, uint64_t count);

/* Counts checks that the agent made by itself. */
void verifier_agree(struct verifier *verifier, uint64_t checks);

/* A disagreement that the agent found by itself, such as an entry that the heap walk lacks. */
void verifier_convict(struct verifier *verifier, const char *finding);

/* Ends the judging, for an agent that has run out of memory or handles. */
void verifier_give_up(struct verifier *verifier);

/* Never waits for a birth or a check. False if the verifier ran out of memory and checking ended.
 */
bool verifier_totals(struct verifier *verifier, struct verification *totals);

#endif
