/* Asks the agent that is writing a recording for a census, and waits until the file has it. */
#include "adapters/common/control.h"
#include "adapters/common/replacing.h"
#include "lab/command/command.h"
#include "lab/command/output.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static hl_status connect_to_writer(const char *path, int *connection, struct hl_error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return FAIL(error, HL_IO, "%s", strerror(errno));
    struct control_name name = control_name_of_recording(file);
    close(file);
    *connection = control_connect(name.text);
    if (*connection >= 0)
        return HL_OK;
    if (errno == EPERM)
        return FAIL(error, HL_FORBIDDEN, "another user is recording it; run heaplab as that user");
    if (is_being_recorded(path))
        return FAIL(error, HL_IO,
                    "the process that has it open does not answer; its recording has stopped, or "
                    "it is in a container");
    return FAIL(error, HL_NOT_FOUND,
                "no process is recording to it; `heaplab record --pid N` attaches to one");
}

static hl_status ask_for_census(const char *path, struct hl_error *error)
{
    struct control_message answer;
    int connection;
    TRY(connect_to_writer(path, &connection, error));
    bool answered = control_receive(connection, &answer, NULL);
    close(connection);
    if (!answered)
        return FAIL(error, HL_IO, "the recording ended before the census was taken");
    if (answer.kind != CONTROL_CENSUS)
        return FAIL(error, HL_UNSUPPORTED, "no census was taken: %.900s", answer.text);
    return HL_OK;
}

static hl_status run_snapshot(struct command *command, struct hl_error *error)
{
    if (command->operand_count != 1)
        return FAIL(error, HL_INVALID,
                    "snapshot needs one file: the recording that a running program is writing");
    const char *path = command->operands[0];
    hl_status status = ask_for_census(path, error);
    if (status == HL_OK)
        say("%.1000s has a new census", path);
    else
        error_prefix(error, "%.1000s: ", path);
    return status;
}

const struct verb snapshot_verb = {
    .name = "snapshot",
    .operands = "FILE.hlt",
    .summary = "take a census now in the program that is being recorded to FILE.hlt",
    .run = run_snapshot,
};
