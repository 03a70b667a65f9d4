/* Every option of every verb: how its value is read, and its line of help. */
#ifndef LAB_COMMAND_OPTIONS_H
#define LAB_COMMAND_OPTIONS_H

#include "lab/command/command.h"

/* `*next` is the word after the option, and moves on if that is its value. */
hl_status take_option(struct command *command, char *word, char ***next, struct hl_error *error);

/* The help for the options in the set. */
void print_options(unsigned wanted, FILE *out);

#endif
