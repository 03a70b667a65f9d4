#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/output/compressed.h"
#include "lab/record/export.h"

#include <errno.h>

static hl_status export_compressed(const struct command *command, FILE *out, struct hl_error *error)
{
    FILE *stream = open_compressed(out);
    if (!stream)
        return error_from_status(error, HL_NO_MEMORY);
    hl_status status = export_lifetimes(&command->experiment, stream, error);
    bool failed = ferror(stream);
    if ((fclose(stream) != 0 || failed) && status == HL_OK)
        return FAIL(error, HL_IO, "cannot write %s: %s", command->output, strerror(errno));
    return status;
}

static hl_status run_export(struct command *command, struct hl_error *error)
{
    struct output output;
    if (command->output && ends_with(command->output, ".hlt"))
        return FAIL(error, HL_INVALID,
                    "%s would be taken for a recording; export writes .csv or .csv.zst",
                    command->output);
    TRY(command_find_source(command, NULL, error));
    TRY(output_open(&output, command->output, error));
    hl_status status = command->output && ends_with(command->output, ".zst")
                           ? export_compressed(command, output.stream, error)
                           : export_lifetimes(&command->experiment, output.stream, error);
    return output_close(&output, status, error);
}

const struct verb export_verb = {
    .name = "export",
    .operands = "SOURCE",
    .summary = "write it as a lifetimes file, for the toy: -o FILE.csv or FILE.csv.zst",
    .run = run_export,
    .options = {&seed_option, &set_option, &output_option},
    .settings = export_settings,
};
