/* The steps of `record -- PROGRAM`: setting the environment, running it, and saying what came of
 * it. The program runs as if heaplab were not there: same input, output and process group, and
 * every signal that is sent to heaplab reaches it once. */
#ifndef LAB_RECORD_LAUNCH_H
#define LAB_RECORD_LAUNCH_H

#include "adapters/common/options.h"

/* Waits for the program, and gives its status as waitpid does. The journal says which runtimes
 * stand behind a script. Those signals stay blocked afterwards, so that a second Ctrl-C cannot take
 * the place of the program's status. */
hl_status launch(char *const command[], int journal, int *ending, struct hl_error *error);

/* The program's exit status. If a signal killed the program, this process dies of it too. */
int launch_pass_on(int ending);

/* agent_environment.c */
/* `remark` gets a sentence about a runtime that cannot be recorded, or is left empty. */
hl_status agent_environment_set(const struct agent_options *options, struct hl_error *remark,
                                struct hl_error *error);

hl_status own_folder(char folder[PATH_MAX], struct hl_error *error);
/* Looks in that folder, as built, and where the agent is installed. If it is in neither, adds a
 * space and a sentence to `remark`. */
bool find_agent(const char *folder, const char *name, char path[PATH_MAX], struct hl_error *remark);

/* record_outcome.c */
struct record_outcome {
    bool loaded, refused, recorded;
    bool wrong;      /* in any process */
    uint64_t agreed; /* in all of them */
};

void record_outcome_report(int journal, struct record_outcome *outcome);
/* Adds one recording to the outcome. */
void record_outcome_report_file(const char *path, struct record_outcome *outcome);

#endif
