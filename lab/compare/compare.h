#ifndef LAB_COMPARE_COMPARE_H
#define LAB_COMPARE_COMPARE_H

#include "lab/run/trial.h"

extern const struct hl_setting timed_runs_setting;
extern const struct hl_setting *const compare_settings[];

/* Gives each strategy its own refereed run. The truth is that of `none`, which runs even if it is
 * not in the list. With `timed`, each is then run several more times with the referee off. */
hl_status compare(const struct experiment *experiment, const struct strategy_list *strategies,
                  bool timed, struct comparison *comparison, struct hl_error *error);

#endif
