/* Sets this process's environment so that whichever runtime starts in it loads our agent. */
#include "lab/record/launch.h"

#include "adapters/common/destination.h"
#include "base/error.h"
#include "runtimes/com.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A variable's value, as it is being written. */
struct value {
    FILE *stream;
    char *text;
    size_t length;
};

static hl_status begin(struct value *value)
{
    value->stream = open_memstream(&value->text, &value->length);
    return value->stream ? HL_OK : HL_NO_MEMORY;
}

static hl_status set(const char *variable, const char *text)
{
    return setenv(variable, text, true) == 0 ? HL_OK : HL_NO_MEMORY;
}

static hl_status finish(struct value *value, const char *variable)
{
    hl_status status = fclose(value->stream) == 0 ? set(variable, value->text) : HL_NO_MEMORY;
    free(value->text);
    return status;
}

static hl_status set_options(const struct agent_options *options)
{
    char seed[32];
    snprintf(seed, sizeof seed, "%" PRIu64, options->seed);
    unsetenv(PARENT_VARIABLE);
    TRY(set(OUTPUT_VARIABLE, options->output));
    TRY(set(PLUGIN_VARIABLE, options->plugin.path));
    bool built_in = options->strategy && !options->plugin.path[0];
    TRY(set(STRATEGY_VARIABLE, built_in ? options->strategy->name : ""));
    TRY(set(CALLS_VARIABLE, options->calls));
    TRY(set(SEED_VARIABLE, seed));
    struct value list;
    TRY(begin(&list));
    agent_options_print_settings(options, list.stream);
    return finish(&list, SETTINGS_VARIABLE);
}

/* Ours comes first, so that it sees what other agents allocate as they start. The JVM splits the
 * variable at spaces outside quotes, and has no escape character. */
static hl_status load_in_java(const char *agent)
{
    const char *others = getenv("JAVA_TOOL_OPTIONS");
    struct value options;
    TRY(begin(&options));
    fputs("\"-agentpath:", options.stream);
    for (; *agent; agent++) {
        if (*agent == '"')
            fputs("\"'\"'", options.stream);
        fputc(*agent, options.stream);
    }
    fprintf(options.stream, "\"%s%s", others ? " " : "", others ? others : "");
    return finish(&options, "JAVA_TOOL_OPTIONS");
}

static hl_status load_in_dotnet(const char *agent)
{
    /* These would win over the plain path. */
    unsetenv("CORECLR_PROFILER_PATH_64");
    unsetenv("CORECLR_PROFILER_PATH_ARM64");
    TRY(set("CORECLR_ENABLE_PROFILING", "1"));
    TRY(set("CORECLR_PROFILER", CLR_PROFILER_GUID));
    return set("CORECLR_PROFILER_PATH", agent);
}

hl_status own_folder(char folder[PATH_MAX], struct hl_error *error)
{
    if (!realpath("/proc/self/exe", folder))
        return FAIL(error, HL_IO, "cannot find heaplab's own folder: %s", strerror(errno));
    *strrchr(folder, '/') = '\0';
    return HL_OK;
}

bool find_agent(const char *folder, const char *name, char path[PATH_MAX], struct hl_error *remark)
{
    static const char *const places[] = {".", AGENTS_FROM_PROGRAM};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char candidate[2 * PATH_MAX];
        snprintf(candidate, sizeof candidate, "%s/%s/%s", folder, places[i], name);
        if (realpath(candidate, path))
            return true;
    }
    error_append(remark,
                 " The agent %s is missing from %.500s, and from " AGENTS_FROM_PROGRAM
                 " relative to that folder.",
                 name, folder);
    return false;
}

static hl_status set_all(const struct agent_options *options, const char *folder,
                         struct hl_error *remark)
{
    char agent[PATH_MAX];
    if (strchr(folder, '='))
        error_append(remark,
                     " Java cannot load an agent from %.500s, because the path contains '='.",
                     folder);
    else if (find_agent(folder, "libheaplab-jvm.so", agent, remark))
        TRY(load_in_java(agent));
    if (find_agent(folder, "libheaplab-clr.so", agent, remark))
        TRY(load_in_dotnet(agent));
    return set_options(options);
}

hl_status agent_environment_set(const struct agent_options *options, struct hl_error *remark,
                                struct hl_error *error)
{
    char folder[PATH_MAX];
    remark->message[0] = '\0';
    TRY(own_folder(folder, error));
    return error_from_status(error, set_all(options, folder, remark));
}
