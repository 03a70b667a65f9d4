/* Which strategies a command runs: built-in ones by name, and plug-ins. */
#ifndef LAB_COMMAND_STRATEGY_CHOICE_H
#define LAB_COMMAND_STRATEGY_CHOICE_H

#include "lab/command/command.h"

/* One that is on the list already keeps its place. */
hl_status add_strategy(struct strategy_list *list, const struct hl_strategy *strategy,
                       struct hl_error *error);

/* `names` is separated by commas, and is cut up. */
hl_status take_strategies(struct command *command, char *names, struct hl_error *error);

/* Call before the other options are read, since they may name a plug-in's strategy or settings. */
hl_status load_plugins(struct command *command, char **words, struct hl_error *error);

#endif
