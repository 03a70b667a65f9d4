/* The steps of `record --pid`. Nothing is sent to a process before it is known to be the user's own
 * and to hold a runtime. adapters/common/control.h says how heaplab and the agent then talk. */
#ifndef LAB_RECORD_ATTACH_H
#define LAB_RECORD_ATTACH_H

#include "adapters/common/options.h"

#include <sys/types.h>

/* How one kind of runtime is recognised, and made to load its agent. */
struct attach_method {
    const char *library; /* a process that has mapped this file holds such a runtime */
    const char *agent;
    /* Passes the invitation to the agent. It runs on a thread of its own, and may block. A message
     * follows "cannot attach to process N: ". */
    hl_status (*load)(pid_t process, const char *agent_path, const char *invitation,
                      struct hl_error *error);
};

extern const struct attach_method clr_attach, jvm_attach;

/* attach.c */
/* Opens a file in the process's folder under /proc, such as "status". NULL on failure. */
FILE *process_file(pid_t process, const char *name);

/* The value that the process was started with. False if it had none. */
bool process_variable(pid_t process, const char *name, char value[PATH_MAX]);

/* What follows the label, such as "Uid:", in the process's status. False if no line has it. */
bool process_status_line(pid_t process, const char *label, char rest[PATH_MAX]);

/* Finds a file that the process has mapped, by a part of its path and by its ending. */
bool process_mapping(pid_t process, const char *part, const char *ending, char path[PATH_MAX]);

/* The kernel keeps 15 characters of a thread's name. */
bool process_has_thread(pid_t process, const char *wanted);

/* Connects to a Unix socket. -1 unless the process itself is listening there. */
int process_connect(pid_t process, const char *path);

/* Checks that heaplab may attach to the process, and finds out how. */
hl_status attach_choose(pid_t process, const struct attach_method **method,
                        char agent_path[PATH_MAX], struct hl_error *error);

/* attach_session.c */
/* Returns when the session is over: after `duration_ms` unless that is 0, at a signal, or when the
 * process ends. `written` gets the recording's path. */
hl_status attach_and_record(pid_t process, const struct agent_options *options,
                            uint64_t duration_ms, char written[PATH_MAX], struct hl_error *error);

#endif
