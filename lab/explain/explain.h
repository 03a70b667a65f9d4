/* One collection, phase by phase, with what the surfaces delivered and the strategies made of it.
 * Text, pages and the playground are all drawn from the JSON result. docs/reference/json.md has a
 * summary for users, and `heaplab explain docs/tour.lua --format json` shows the keys. What
 * follows is what their names do not say.
 *
 * Addresses are integers, and slots count from 1. Other keys refer to an object by its `id`, which
 * is its place in allocation order. A list that may be cut has its full length in KEY_total. A line
 * of a scenario is its `number` in the file and `run`, its place among the lines as they ran; it is
 * null if no script was running.
 *
 *   steps        what the stepper shows, in order; see steps.h
 *   collection   the one explained. `copies` and `background` say which kind it is
 *   collections  those around it, itself included
 *   complete     whether `objects` is the whole heap. If not, it has named objects, then samples
 *   generations  `received` is the bytes that have counted against the `budget`
 *   types        those in the collected generations
 *   objects      `size` leaves out the tag, and `extent` is the room taken in the heap. `before`
 *                and `after` are places, or null. `born_after` and `died_in` are numbers of
 *                collections, and `birth` is a line. `life` is its place at birth and after each
 *                collection that changed it: the first 23, and the last
 *     fate       moved, stayed, pinned, died, or older if its generation was not collected. A run
 *                of few objects also lists those that are gone or unborn
 *     reached    only in a complete heap: its `order` of marking, `from` which object, and `by` a
 *                root, card, reference, dependent or finalizer
 *   roots        only those of listed objects; `root_counts` has all, by kind
 *   cards        the dirty ones, with their `references` into the collected generations
 *   plugs        the ranges
 *   relocations  rewritten references to listed objects, each in a `holder` and `slot`, or a `root`
 *   callbacks    one for each name in each phase, with a `note` if its count needs explaining
 *   strategies   `kind` is tag, table or samples. Each has three states: `before`; `after`, which
 *                is null if the collection never finished; and `next`, after its next sample, which
 *                is null if another collection came first. An entry of a state has `was` in place
 *                of `object` if that has died
 *   stopped      why the run ended early, or null
 *
 * A collection that copies adds `tenuring_threshold`, and the `survivor_bytes` and `tenured_bytes`
 * that went to gen1 and gen2. `in_allocation_order` is for a source without references. An object
 * that is in the survivor space afterwards has an `age`.
 *
 * A background collection is shown as the pause that ends its marking finds the heap. `background`
 * has the ids that were `marked_early`, before that pause, and their `color` is black. An object is
 * reached by "floating" if it was marked and has died since. */
#ifndef LAB_EXPLAIN_EXPLAIN_H
#define LAB_EXPLAIN_EXPLAIN_H

#include "lab/output/json.h"
#include "lab/run/source.h"

/* The strategies share one run, so that they see one heap. `number` counts from 1.
 *
 * If the run fails after that collection has begun, `*result` is still made, and says why. The
 * caller frees it whatever the status. */
hl_status explain(const struct experiment *experiment, const struct strategy_list *strategies,
                  uint64_t number, json_t **result, struct hl_error *error);

/* The same for a scenario's heap once that many of its lines have run. A line counts each time it
 * runs, and again if it goes on to use the heap after a function that it called.
 *
 * The result is that of a collection as it begins, with one step, and with `line` in place of
 * `collection`. Objects in the heap have the fate "present", and a `color` while a background
 * collection marks. */
hl_status explain_line(const struct experiment *experiment, const struct strategy_list *strategies,
                       uint64_t lines_run, json_t **result, struct hl_error *error);

/* outline.c. One refereed run of a scenario. `strategy` may be NULL. If the run begins, `*result`
 * is made whatever the status. There is no referee under gc.barrier=0.
 *
 * `first_runs` says for each line of the file when it first ran, or 0. Questions and printed texts
 * are dated by `run` too, and `printed_all` is false if some text did not fit. In `costs`,
 * `peak_heap_bytes` is the most in use as a collection began, and the figures of collections leave
 * out the two that end the run. */
hl_status outline_scenario(const struct experiment *experiment, const struct hl_strategy *strategy,
                           json_t **result, struct hl_error *error);

/* recorded_scene.c */
/* The same for a recording, as far as it tells. Unless the user named the strategies, the one that
 * it was recorded with is added, and those that it cannot drive are left out. A `number` of 0 is
 * its first collection.
 *
 * A figure that the file does not hold is null. Such a list is empty, with a null KEY_total.
 * `callbacks`, a strategy's `next`, and an object's `reached` and `life` are always null, and
 * `cannot_tell` has a sentence for each thing that is missing. `regions` are the bounds. A
 * survivor's fate is "survived" if there is no address to compare. With only samples, `types`
 * counts those, and `samples_before` and `samples_after` stand in for the counts of objects. With a
 * heap `graph`, a root may have a `name`, and a reference has a `field` and no `slot`. */
hl_status explain_recording(const struct experiment *experiment,
                            const struct strategy_list *strategies, bool were_named,
                            uint64_t number, json_t **result, struct hl_error *error);

/* report.c */
/* As text, from what `explain` made. */
hl_status print_explanation(const json_t *result, FILE *out);

/* For reading a result. What is missing reads as 0, "" or false. */
uint64_t count_at(const json_t *object, const char *key);
const char *text_at(const json_t *object, const char *key);
bool is_at(const json_t *object, const char *key, const char *text);
bool flag_at(const json_t *object, const char *key);

#define FOR_EACH(item, parent, key)                                                             \
    for (size_t item##_index = 0; item##_index < json_array_size(json_object_get(parent, key)); \
         item##_index++)                                                                        \
        for (const json_t *(item) = json_array_get(json_object_get(parent, key), item##_index); \
             item; (item) = NULL)

#endif
