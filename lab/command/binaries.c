/* --agentpath, --clr-profiler and --clr-guid: binaries that were built for a real runtime. */

#include "hosts/clr/host.h"
#include "hosts/jvm/host.h"
#include "lab/command/command.h"
#include "lab/run/child.h"

static hl_status add(struct binaries *binaries, bool for_clr, const char *path, const char *options,
                     struct hl_error *error)
{
    if (binaries->count == MAX_BINARIES)
        return FAIL(error, HL_LIMIT, "one command takes at most %d binaries", MAX_BINARIES);
    binaries->items[binaries->count++] = (struct named_binary){for_clr, path, options};
    return HL_OK;
}

/* This cuts the option's text down to the path. */
static hl_status read_agentpath(struct command *command, struct given_option *given,
                                struct hl_error *error)
{
    char *options = given->text;
    const char *path = strsep(&options, "=");
    return add(&command->binaries, false, path, options, error);
}

static hl_status read_clr_profiler(struct command *command, struct given_option *given,
                                   struct hl_error *error)
{
    const char *guid = command->binaries.early_guid;
    command->binaries.early_guid = NULL;
    return add(&command->binaries, true, given->text, guid, error);
}

/* It goes with the profiler before it, unless that has one. */
static hl_status read_clr_guid(struct command *command, struct given_option *given,
                               struct hl_error *error)
{
    struct binaries *binaries = &command->binaries;
    struct named_binary *last = binaries->count ? &binaries->items[binaries->count - 1] : NULL;
    if (binaries->early_guid)
        return FAIL(error, HL_INVALID, "each --clr-guid goes with one --clr-profiler");
    *(last && last->for_clr && !last->options ? &last->options : &binaries->early_guid) =
        given->text;
    return HL_OK;
}

const struct verb_option agentpath_option = {
    "--agentpath", "F.so[=OPTS]",
    "add an unmodified JVMTI agent that was built for HotSpot; repeatable", read_agentpath,
    .input = "a profiler"};
const struct verb_option clr_profiler_option = {
    "--clr-profiler", "F.so", "add an unmodified profiler that was built for CoreCLR; repeatable",
    read_clr_profiler, .input = "a profiler"};
const struct verb_option clr_guid_option = {
    "--clr-guid", "GUID", "the class id (CLSID) of the profiler that --clr-profiler names",
    read_clr_guid};

const struct verb_option callback_limit_option = {
    "--time-limit", "TIME",
    "stop a plug-in or binary if one callback takes this long (default 30s)", read_time,
    .initial = 30000};

/* One file may be given twice, with different options. */
static void tell_apart(struct binaries *binaries, size_t index)
{
    char *name = binaries->items[index].opened.name;
    size_t length = min_u64(strlen(name), NAME_MAX - strlen("#8"));
    for (size_t i = 0; i < index; i++)
        if (strcmp(binaries->items[i].opened.name, name) == 0)
            memcpy(name + length, (char[]){'#', (char)('1' + index), '\0'}, sizeof "#8");
}

hl_status binaries_open(struct binaries *binaries, struct hl_error *error)
{
    if (binaries->early_guid)
        return FAIL(error, HL_INVALID, "each --clr-guid goes with one --clr-profiler");
    for (size_t i = 0; i < binaries->count; i++) {
        struct named_binary *each = &binaries->items[i];
        TRY((each->for_clr ? clr_host_open : jvm_host_open)(&each->opened, each->path,
                                                            each->options, error));
        tell_apart(binaries, i);
    }
    return HL_OK;
}

void binaries_free(struct binaries *binaries)
{
    for (size_t i = 0; i < binaries->count; i++)
        isolated_free_reports(&binaries->items[i].opened);
}
