/* What the interpreter and the writer of scenarios must agree on. */
#ifndef WORKLOADS_SCENARIO_LANGUAGE_H
#define WORKLOADS_SCENARIO_LANGUAGE_H

#include "workloads/scenario.h"

extern const struct hl_setting scenario_steps_setting, scenario_memory_setting,
    scenario_lenient_setting;

/* Both end with NULL. The first is indexed by enum root_kind, and goes on with ROOT_UNSEEN; the
 * second by the bit's number in hl_collect's flags. */
extern const char *const root_kind_words[], *const collect_flag_words[];
enum { ROOT_UNSEEN = ROOT_DEPENDENT + 1 };

void scenario_play(struct player *player, const char *path);

#endif
