/* The checks of the collector. For this folder alone. */
#ifndef REFEREE_SURVEY_H
#define REFEREE_SURVEY_H

#include "referee/referee.h"
#include "toyvm/vm.h"

#include <inttypes.h>

static inline bool referee_ok(const struct referee *referee)
{
    return !referee->collector_fault.message[0] && !referee->model.out_of_memory;
}

#define BLAME_COLLECTOR(referee, ...) \
    (referee_ok(referee) ? error_set(&(referee)->collector_fault, __VA_ARGS__) : (void)0)

/* Sets of kinds of root. */
enum {
    PINS = 1 << ROOT_PINNED,
    STRONG_ROOTS = 1 << ROOT_STRONG | 1 << ROOT_STATIC | PINS,
    SHORT_WEAK_ROOTS = 1 << ROOT_WEAK,
    DEPENDENT_ROOTS = 1 << ROOT_DEPENDENT,
    LONG_WEAK_ROOTS = 1 << ROOT_WEAK_LONG | DEPENDENT_ROOTS,
};

/* Decides which nodes up to age `scope` should have survived the collection, sets `found` and `at`
 * in each, and checks the heap against them. */
void survey(struct referee *referee, const struct collection *collection, unsigned scope);

/* After a background collection's sweep: every node must be where it was, and nothing else in the
 * heap or in the late ranges. */
void survey_swept_heap(struct referee *referee);

/* The payload of every object carries a pattern that tells it from all others. Signing also checks
 * that a new object is zeroed. */
void sign_object(struct referee *referee, node_id id);
bool is_signed(const struct referee *referee, node_id id);

/* Before anything moves: notes which of the objects up to this age profilers hold or pin. */
void note_held_objects(struct referee *referee, unsigned age);

/* judging.c. The first two are for the newborn, before and after profilers hear of it. judge_node
 * is for each node that a survey has taken in, and the last follows those. */
void note_announcement(struct referee *referee, profiler_set sampled_by);
void judge_newborn(struct referee *referee, struct hub_thread *thread);
void judge_before_collection(struct referee *referee);
void judge_node(struct referee *referee, node_id id);
void judge_after_collection(struct referee *referee, const struct collection *collection,
                            unsigned scope);
/* Once profilers have heard that a background collection has finished. */
void judge_after_background(struct referee *referee);

/* background.c. Call these as a background collection begins, as the pause that ends its marking
 * begins, and after each operation while it runs. */
void note_background_start(struct referee *referee);
void note_early_marks(struct referee *referee);
void check_background_ends(struct referee *referee);

/* requests.c. Call these after each blocking collection or the start of a background one, and after
 * an OP_COLLECT that neither has satisfied. */
void check_collection_asked_for(struct referee *referee, const struct collection *collection);
void blame_unmet_request(struct referee *referee);

/* places.c. The first three check an object's place, and set its `generation` and `address`. */
void place_newborn(struct referee *referee, struct node *node);
void place_survivor(struct referee *referee, struct node *node, const struct span *region,
                    const struct collection *collection);
void place_after_sweep(struct referee *referee, struct node *node, const struct span *region);
/* A collection may have released the regions that it took in. */
void forget_regions(struct referee *referee, unsigned age);
/* The observer of ranges, whose `user` is the referee. Once every survivor is placed, check_ranges
 * compares. */
void add_up_range(void *user, struct shown_range range, bool as_event);
void check_ranges(struct referee *referee);
/* Counts the ranges of a collection that is planned, whether or not a profiler takes them. */
void count_ranges(struct referee *referee, const struct collection *collection);

/* tenuring.c. In a collection that copies, note_copy sees each survivor that was collected, once it
 * has its new place. check_tenuring follows every collection. */
void start_tenuring(struct referee *referee);
void note_copy(struct referee *referee, struct node *node, bool moved,
               const struct collection *collection);
void check_tenuring(struct referee *referee, const struct collection *collection);

#endif
