/* Has .NET load the agent, through the diagnostics socket that every runtime keeps in its temporary
 * folder. A message there is a header and a payload, and all numbers are little-endian. */
#include "lab/record/attach.h"

#include "base/error.h"
#include "runtimes/com.h"

#include <fcntl.h>
#include <glob.h>
#include <iconv.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PROFILER_COMMANDS = 3, ATTACH_PROFILER = 1, RUNTIME_PATIENCE_MS = 10000 };

/* The runtime lets go of a profiler 300 ms after it has detached, and takes none while it starts.
 */
enum { MOST_TRIES = 10, RETRY_MICROSECONDS = 100000 };

struct ipc_header {
    char magic[14];
    uint16_t bytes;
    uint8_t command_set, command;
    uint16_t reserved;
};

struct attach_request {
    struct ipc_header header;
    uint32_t timeout_ms;
    struct guid profiler;
    uint32_t path_units;
    /* The path in UTF-16 with its terminator, the size of the agent's data, and that data. */
    char rest[3 * PATH_MAX];
};

static hl_status compose(struct attach_request *request, const char *agent_path,
                         const char *invitation, struct hl_error *error)
{
    *request = (struct attach_request){{"DOTNET_IPC_V1", 0, PROFILER_COMMANDS, ATTACH_PROFILER},
                                       RUNTIME_PATIENCE_MS,
                                       CLR_PROFILER_CLASS};
    char path[PATH_MAX], *from = path, *to = request->rest;
    size_t from_left = (size_t)snprintf(path, sizeof path, "%s", agent_path) + 1;
    size_t to_left = sizeof request->rest;
    iconv_t to_utf16 = iconv_open("UTF-16LE", "UTF-8");
    if ((intptr_t)to_utf16 == -1)
        return FAIL(error, HL_UNSUPPORTED, "the C library cannot convert to UTF-16");
    iconv(to_utf16, &from, &from_left, &to, &to_left);
    iconv_close(to_utf16);
    if (from_left)
        return FAIL(error, HL_INVALID, "the agent's path is not UTF-8, which .NET needs");
    request->path_units = (uint32_t)(to - request->rest) / sizeof(char16_t);
    uint32_t data_bytes = (uint32_t)strlen(invitation) + 1;
    to = mempcpy(mempcpy(to, &data_bytes, sizeof data_bytes), invitation, data_bytes);
    request->header.bytes = (uint16_t)(to - (char *)request);
    return HL_OK;
}

/* The folder is opened as the process sees it, since a service may have a /tmp of its own. Reaching
 * it through a descriptor also keeps the path short enough for a socket. Dead processes with the
 * same id may have left sockets there. */
static int connect_to_runtime(pid_t process)
{
    char temporary[PATH_MAX], path[2 * PATH_MAX];
    glob_t found;
    int connection = -1;
    if (!process_variable(process, "TMPDIR", temporary) || !temporary[0])
        snprintf(temporary, sizeof temporary, "/tmp");
    snprintf(path, sizeof path, "/proc/%d/%s/%s", process, temporary[0] == '/' ? "root" : "cwd",
             temporary);
    int folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return -1;
    snprintf(path, sizeof path, "/proc/self/fd/%d/dotnet-diagnostic-%d-*-socket", folder, process);
    if (glob(path, 0, NULL, &found) == 0) {
        for (size_t i = 0; connection < 0 && i < found.gl_pathc; i++)
            connection = process_connect(process, found.gl_pathv[i]);
        globfree(&found);
    }
    close(folder);
    return connection;
}

static hl_status ask(pid_t process, const struct attach_request *request, hresult *result,
                     struct hl_error *error)
{
    struct {
        struct ipc_header header;
        hresult result;
    } reply;
    int connection = connect_to_runtime(process);
    if (connection < 0)
        return FAIL(error, HL_FORBIDDEN,
                    "it has no diagnostics socket; DOTNET_EnableDiagnostics=0 turns the socket "
                    "off, or a cleaner of temporary files may have removed it");
    bool answered = send(connection, request, request->header.bytes, MSG_NOSIGNAL) > 0 &&
                    recv(connection, &reply, sizeof reply, MSG_WAITALL) == sizeof reply;
    close(connection);
    if (!answered)
        return FAIL(error, HL_IO, ".NET closed its diagnostics socket without an answer");
    *result = reply.result;
    return HL_OK;
}

static bool forbids_profilers(pid_t process)
{
    char value[PATH_MAX];
    return (process_variable(process, "DOTNET_EnableDiagnostics_Profiler", value) ||
            process_variable(process, "COMPlus_EnableDiagnostics_Profiler", value)) &&
           strcmp(value, "0") == 0;
}

static hl_status load(pid_t process, const char *agent_path, const char *invitation,
                      struct hl_error *error)
{
    struct attach_request request;
    hresult result;
    if (forbids_profilers(process))
        return FAIL(error, HL_FORBIDDEN, "it was started with EnableDiagnostics_Profiler=0");
    TRY(compose(&request, agent_path, invitation, error));
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        TRY(ask(process, &request, &result, error));
        if (result != CORPROF_E_PROFILER_ALREADY_ACTIVE && result != CORPROF_E_NOT_YET_AVAILABLE)
            break;
        usleep(RETRY_MICROSECONDS);
    }
    if (result == CORPROF_E_NOT_YET_AVAILABLE)
        return FAIL(error, HL_FORBIDDEN, "its .NET is still starting");
    if (result == CORPROF_E_PROFILER_ALREADY_ACTIVE)
        return FAIL(error, HL_FORBIDDEN,
                    "it already has a profiler, and .NET allows one; if that is heaplab's, "
                    "`heaplab snapshot FILE` asks it for a census");
    return com_failed(result)
               ? FAIL(error, HL_UNSUPPORTED, ".NET would not load the agent (error 0x%08X)", result)
               : HL_OK;
}

const struct attach_method clr_attach = {"libcoreclr.so", "libheaplab-clr.so", load};
