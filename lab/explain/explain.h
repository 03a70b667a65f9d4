/* One collection, phase by phase, with what the surfaces delivered and the strategies made of it.
 * docs/reference/json.md gives the result's shape. Text and pages are both drawn from that JSON. */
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
 * runs. */
hl_status explain_line(const struct experiment *experiment, const struct strategy_list *strategies,
                       uint64_t lines_run, json_t **result, struct hl_error *error);

/* outline.c. One refereed run of a scenario. `strategy` may be NULL. If the run begins, `*result`
 * is made whatever the status. */
hl_status outline_scenario(const struct experiment *experiment, const struct hl_strategy *strategy,
                           json_t **result, struct hl_error *error);

/* recorded_scene.c */
/* The same for a recording, as far as it tells. Unless the user named the strategies, the one that
 * it was recorded with is added, and those that it cannot drive are left out. A `number` of 0 is
 * its first collection. */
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
