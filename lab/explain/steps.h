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

/* `shows` chooses the picture, and `callbacks` is the phase whose callbacks are shown, or NULL.
 * docs/reference/json.md lists the words for both. Returns the step, which the result owns. */
json_t *add_step(json_t *result, const char *title, const char *shows, const char *callbacks,
                 const char *text);

/* The sum of one figure over the collected generations. */
uint64_t total_collected(const json_t *result, const char *key);

#endif
