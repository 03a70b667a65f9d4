#include "lab/record/group_signals.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A service manager signals its processes one by one, so the others get theirs a moment later. */
enum { GRACE_MICROSECONDS = 20000 };

void group_signals_watch(struct group_signals *group)
{
    char name[] = "cat";
    char *const command[] = {name, NULL};
    int channel[2];
    posix_spawn_file_actions_t actions;
    group->process = 0;
    if (pipe2(channel, O_CLOEXEC) != 0)
        return;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel[0], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (posix_spawn(&group->process, "/bin/cat", &actions, NULL, command, command + 1) != 0) {
        group->process = 0;
        close(channel[1]);
    }
    posix_spawn_file_actions_destroy(&actions);
    close(channel[0]);
    group->input = channel[1];
}

void group_signals_end(struct group_signals *group)
{
    if (!group->process)
        return;
    close(group->input);
    waitpid(group->process, NULL, 0);
}

static uint64_t pending_in(pid_t process)
{
    static const char label[] = "ShdPnd:";
    char text[256];
    uint64_t pending = 0;
    snprintf(text, sizeof text, "/proc/%d/status", process);
    FILE *status = fopen(text, "re");
    if (!status)
        return 0;
    while (fgets(text, sizeof text, status))
        if (strncmp(text, label, strlen(label)) == 0)
            pending = strtoull(text + strlen(label), NULL, 16);
    fclose(status);
    return pending;
}

static uint64_t bit_of(int number)
{
    return UINT64_C(1) << (number - 1);
}

static bool is_pending(const struct group_signals *group, int number)
{
    return (group->pending | pending_in(group->process)) & bit_of(number);
}

bool group_signals_got(const struct group_signals *group, int number)
{
    if (!is_pending(group, number))
        usleep(GRACE_MICROSECONDS);
    return is_pending(group, number);
}

/* A pending signal cannot be cleared from outside, so a fresh process takes over. */
void group_signals_forget(struct group_signals *group, int number)
{
    if (pending_in(group->process)) {
        struct group_signals spent = *group;
        group_signals_watch(group);
        group->pending |= pending_in(spent.process);
        group_signals_end(&spent);
    }
    group->pending &= ~bit_of(number);
}
