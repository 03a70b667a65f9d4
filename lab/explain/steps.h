/* A result's `steps`, which are all that the stepper knows of a collector's phases. */
#ifndef LAB_EXPLAIN_STEPS_H
#define LAB_EXPLAIN_STEPS_H

#include "lab/explain/explain.h"

/* Adds the steps to a result that has all else. */
void describe_steps(json_t *result);

/* background_steps.c. Those of a background collection, but for what comes afterwards. */
void add_background_steps(json_t *result);

/* copying_steps.c. Those of a collection that copies, between its roots and what comes afterwards.
 */
void add_copying_steps(json_t *result);

/* Returns the step, which the result owns. The stepper knows no collector, and draws a step by its
 * `shows` alone:
 *
 *   line, heap    the heap between two lines, or as a collection begins
 *   roots         the roots and the dirty cards
 *   marks         what was reached, in order
 *   plan          a band from each plug to its destination
 *   relocations   references that point at the new places, before anything has moved
 *   copies        survivors in their new places
 *   outcome       the heap after the collection
 *   afterwards    the same, with the strategies after their next sample
 *
 * The caller may add `up_to` to a step of marks or copies, which then shows only the objects whose
 * `reached.order` is at most that. If it adds `scanned` too, the copies that come later in that
 * order still point at the originals.
 *
 * `callbacks` is the phase whose callbacks are shown, or NULL. The phases are start, plan, finish
 * and after. A background collection also has begin, for its first pause, and late, for its late
 * ranges. */
json_t *add_step(json_t *result, const char *title, const char *shows, const char *callbacks,
                 const char *text);

/* The sum of one figure over the collected generations. */
uint64_t total_collected(const json_t *result, const char *key);

#endif
