#include "adapters/common/control.h"

#include "base/clock.h"

#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { BACKLOG = 16 };

struct control_name control_new_invitation(void)
{
    struct control_name name;
    snprintf(name.text, sizeof name.text, "%x-%jx", getpid(), (uintmax_t)monotonic_ns());
    return name;
}

struct control_name control_name_of_recording(int file)
{
    struct control_name name;
    struct stat status = {0};
    fstat(file, &status);
    snprintf(name.text, sizeof name.text, "file-%jx-%jx", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino);
    return name;
}

/* Returns the address's length. A path that starts with a zero byte is an abstract name. */
static socklen_t address_of(const char *name, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    int length =
        snprintf(address->sun_path + 1, sizeof address->sun_path - 1, "heaplab-%.64s", name);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

/* Gives -1, and keeps errno. */
static int abandon(int socket)
{
    int cause = errno;
    if (socket >= 0)
        close(socket);
    errno = cause;
    return -1;
}

static struct ucred peer_of(int socket)
{
    struct ucred peer = {.uid = (uid_t)-1};
    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

int control_listen(const char *name)
{
    struct sockaddr_un address;
    socklen_t length = address_of(name, &address);
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, length) != 0 ||
        listen(listener, BACKLOG) != 0)
        return abandon(listener);
    return listener;
}

int control_connect(const char *name)
{
    struct sockaddr_un address;
    socklen_t length = address_of(name, &address);
    int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (connection < 0 || connect(connection, (struct sockaddr *)&address, length) != 0)
        return abandon(connection);
    if (peer_of(connection).uid == geteuid())
        return connection;
    errno = EPERM;
    return abandon(connection);
}

int control_accept(int listener, pid_t *peer)
{
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        return -1;
    struct ucred other = peer_of(connection);
    if (peer)
        *peer = other.pid;
    if (other.uid == geteuid())
        return connection;
    errno = EPERM;
    return abandon(connection);
}

union room_for_file {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

bool control_send(int socket, enum control_kind kind, const char *text, int file)
{
    struct control_message message = {kind};
    snprintf(message.text, sizeof message.text, "%s", text);
    struct iovec body = {&message, offsetof(struct control_message, text) + strlen(message.text)};
    union room_for_file room = {.bytes = {0}};
    struct msghdr packet = {.msg_iov = &body, .msg_iovlen = 1};
    if (file >= 0) {
        room.header = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(room.bytes + CMSG_LEN(0), &file, sizeof file);
        packet.msg_control = &room;
        packet.msg_controllen = sizeof room;
    }
    return sendmsg(socket, &packet, MSG_NOSIGNAL | MSG_DONTWAIT) > 0;
}

bool control_receive(int socket, struct control_message *message, int *file)
{
    *message = (struct control_message){0};
    struct iovec body = {message, sizeof *message - 1};
    union room_for_file room = {.bytes = {0}};
    struct msghdr packet = {.msg_iov = &body,
                            .msg_iovlen = 1,
                            .msg_control = file ? &room : NULL,
                            .msg_controllen = file ? sizeof room : 0};
    ssize_t length;
    /* A reset says only that the other side closed with something unread. What it sent follows. */
    do
        length = recvmsg(socket, &packet, MSG_CMSG_CLOEXEC);
    while (length < 0 && (errno == EINTR || errno == ECONNRESET));
    if (file)
        *file = -1;
    if (file && length > 0 && room.header.cmsg_type == SCM_RIGHTS)
        memcpy(file, room.bytes + CMSG_LEN(0), sizeof *file);
    return length > 0;
}

void control_refuse(const char *invitation, const char *reason)
{
    int connection = control_connect(invitation);
    if (connection < 0)
        return;
    control_send(connection, CONTROL_REFUSED, reason, -1);
    close(connection);
}
