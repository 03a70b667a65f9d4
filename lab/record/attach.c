/* Whether heaplab may attach to a process, from what /proc says. Nothing here disturbs it. */
#include "lab/record/attach.h"

#include "adapters/common/process.h"
#include "adapters/common/replacing.h"
#include "base/error.h"
#include "lab/record/launch.h"
#include "workloads/source.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const struct attach_method *const methods[] = {&clr_attach, &jvm_attach};

FILE *process_file(pid_t process, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    return fopen(path, "re");
}

/* Copies what follows `prefix` in the first item of the file that starts with it. */
static bool find_item(pid_t process, const char *name, char separator, const char *prefix,
                      char rest[PATH_MAX])
{
    FILE *file = process_file(process, name);
    char *item = NULL;
    size_t capacity = 0;
    bool found = false;
    while (file && !found && getdelim(&item, &capacity, separator, file) > 0)
        found = strncmp(item, prefix, strlen(prefix)) == 0;
    snprintf(rest, PATH_MAX, "%s", found ? item + strlen(prefix) : "");
    free(item);
    if (file)
        fclose(file);
    return found;
}

bool process_variable(pid_t process, const char *name, char value[PATH_MAX])
{
    char prefix[NAME_MAX];
    snprintf(prefix, sizeof prefix, "%s=", name);
    return find_item(process, "environ", '\0', prefix, value);
}

bool process_status_line(pid_t process, const char *label, char rest[PATH_MAX])
{
    return find_item(process, "status", '\n', label, rest);
}

bool process_mapping(pid_t process, const char *part, const char *ending, char path[PATH_MAX])
{
    FILE *maps = process_file(process, "maps");
    char *line = NULL;
    size_t capacity = 0;
    bool found = false;
    while (maps && !found && getline(&line, &capacity, maps) > 0) {
        line[strcspn(line, "\n")] = '\0';
        snprintf(path, PATH_MAX, "%s", line + strcspn(line, "/"));
        found = strstr(path, part) && ends_with(path, ending);
    }
    free(line);
    if (maps)
        fclose(maps);
    return found;
}

bool process_has_thread(pid_t process, const char *wanted)
{
    char pattern[64], name[32];
    glob_t threads;
    bool found = false;
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/comm", process);
    if (glob(pattern, GLOB_NOSORT, NULL, &threads) != 0)
        return false;
    for (size_t i = 0; !found && i < threads.gl_pathc; i++) {
        FILE *file = fopen(threads.gl_pathv[i], "re");
        found = file && fscanf(file, "%31[^\n]", name) == 1 && strcmp(name, wanted) == 0;
        if (file)
            fclose(file);
    }
    globfree(&threads);
    return found;
}

int process_connect(pid_t process, const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct ucred peer;
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0)
        return -1;
    if (connect(connection, (struct sockaddr *)&address, sizeof address) == 0 &&
        getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
        peer.pid == process)
        return connection;
    close(connection);
    return -1;
}

static hl_status check_process(pid_t process, struct hl_error *error)
{
    char leader[PATH_MAX], users[PATH_MAX], *effective;
    char state = process_status(process).state;
    if (!state || state == 'Z' || !process_status_line(process, "Tgid:", leader) ||
        !process_status_line(process, "Uid:", users))
        return FAIL(error, HL_NOT_FOUND, "no such process is running");
    if (strtol(leader, NULL, 10) != process)
        return FAIL(error, HL_INVALID, "that is a thread of process %ld", strtol(leader, NULL, 10));
    unsigned long real = strtoul(users, &effective, 10);
    if (real != geteuid() || strtoul(effective, NULL, 10) != geteuid())
        return FAIL(error, HL_FORBIDDEN, "it belongs to another user; run heaplab as that user");
    if (state == 'T' || state == 't')
        return FAIL(error, HL_FORBIDDEN, "it is stopped, by a signal or a debugger");
    return HL_OK;
}

/* A library that was upgraded under the process has " (deleted)" after its name. */
static hl_status find_runtime(pid_t process, const struct attach_method **method,
                              struct hl_error *error)
{
    FILE *maps = process_file(process, "maps");
    if (!maps)
        return FAIL(error, HL_FORBIDDEN, "its list of libraries in /proc cannot be read: %s",
                    strerror(errno));
    char *line = NULL;
    size_t capacity = 0;
    for (*method = NULL; !*method && getline(&line, &capacity, maps) > 0;) {
        char *name = strrchr(line, '/');
        if (!name++)
            continue;
        name[strcspn(name, " \n")] = '\0';
        for (size_t i = 0; i < COUNT_OF(methods); i++)
            if (strcmp(name, methods[i]->library) == 0)
                *method = methods[i];
    }
    free(line);
    fclose(maps);
    /* A program that is published as a single file may have .NET linked into it. */
    if (!*method && process_has_thread(process, ".NET Finalizer"))
        *method = &clr_attach;
    return *method ? HL_OK
                   : FAIL(error, HL_UNSUPPORTED,
                          "it has loaded neither .NET nor Java; if it is a script or a launcher, "
                          "give the id of the process that it started");
}

static bool shares_namespace(pid_t process, const char *kind)
{
    char own[64], other[64];
    snprintf(own, sizeof own, "/proc/self/ns/%s", kind);
    snprintf(other, sizeof other, "/proc/%d/ns/%s", process, kind);
    return is_same_file(own, other);
}

hl_status attach_choose(pid_t process, const struct attach_method **method,
                        char agent_path[PATH_MAX], struct hl_error *error)
{
    char folder[PATH_MAX], as_it_sees[2 * PATH_MAX];
    TRY(check_process(process, error));
    TRY(find_runtime(process, method, error));
    if (!shares_namespace(process, "pid") || !shares_namespace(process, "net"))
        return FAIL(error, HL_UNSUPPORTED,
                    "it is in a container; run heaplab inside that container");
    TRY(own_folder(folder, error));
    error_set(error, "heaplab is not fully installed.");
    if (!find_agent(folder, (*method)->agent, agent_path, error))
        return HL_NOT_FOUND;
    snprintf(as_it_sees, sizeof as_it_sees, "/proc/%d/root%s", process, agent_path);
    if (!is_same_file(agent_path, as_it_sees))
        return FAIL(error, HL_UNSUPPORTED,
                    "it cannot see the agent %.500s in its own view of the file system",
                    agent_path);
    return HL_OK;
}
