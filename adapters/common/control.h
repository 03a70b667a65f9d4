/* How heaplab talks to an agent in a process that it did not start: to attach, and to ask for a
 * census. Both go through Unix sockets with abstract names, so nothing is left on disk, and each
 * side learns at once when the other has died. Each side talks only to its own user.
 *
 * To attach, heaplab listens under a new name, the invitation, and has the runtime load the agent
 * with it. The session lasts until heaplab closes its end. For censuses, every agent listens under
 * a name that follows from its recording's inode, and takes one for each connection. */
#ifndef ADAPTERS_COMMON_CONTROL_H
#define ADAPTERS_COMMON_CONTROL_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

enum control_kind {
    CONTROL_START,   /* from heaplab: the text is the options, and the file comes with it */
    CONTROL_REFUSED, /* the text says why there is no session, or no census */
    CONTROL_REMARK,  /* a line for the user */
    CONTROL_CENSUS   /* a census can be read from the file */
};

struct control_message {
    enum control_kind kind;
    char text[4 * PATH_MAX];
};

struct control_name {
    char text[64];
};

struct control_name control_new_invitation(void);
struct control_name control_name_of_recording(int file);

/* These three give a socket, or -1 with errno. EPERM means that the other side is another user's.
 * `peer` may be NULL. */
int control_listen(const char *name);
int control_connect(const char *name);
int control_accept(int listener, pid_t *peer);

/* `file` is -1, or a descriptor of which the other side gets a copy. Never waits for the other side
 * to read, and never raises SIGPIPE. */
bool control_send(int socket, enum control_kind kind, const char *text, int file);
/* Waits. False once the other side has closed. `file` may be NULL, and is -1 if none came. */
bool control_receive(int socket, struct control_message *message, int *file);

/* For an agent that cannot even begin a session. */
void control_refuse(const char *invitation, const char *reason);

#endif
