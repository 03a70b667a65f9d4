/* A folder of scenarios or other files as a verb's operand, and the scenarios that `check` saves.
 */
#ifndef LAB_COMMAND_SCENARIOS_H
#define LAB_COMMAND_SCENARIOS_H

#include "lab/command/command.h"

/* The first line of a saved case is a comment that starts with this. */
#define SAVED_CASE_SIGNATURE "Found by `heaplab check`"

bool is_saved_case(const struct source *source);

/* Whether the one operand is a folder. A workload of the same name comes first. */
bool command_names_folder(const struct command *command);

struct listed_file {
    char *path;
    int problem; /* the errno of an entry that cannot be read, or 0 */
};

typedef VEC(struct listed_file) file_list;

/* Lists the files with that ending in the folder and below it, by name. A file in the folder's
 * place lists itself. Fails if the command's output would replace one, which the message calls
 * `role`, as in "a scenario". Free the list whatever the status. */
hl_status list_files(const struct command *command, const char *folder, const char *ending,
                     const char *role, file_list *list, struct hl_error *error);
/* The same for the scenarios in the command's operand. Fails if there is none. */
hl_status command_list_scenarios(const struct command *command, file_list *list,
                                 struct hl_error *error);
void file_list_free(file_list *list);

#endif
