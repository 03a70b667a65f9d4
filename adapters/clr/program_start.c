/* When a .NET process counts as running a program, so that its recording may replace an older one.
 * A runtime that has started proves nothing: the assembly may be damaged, and `dotnet` hands a name
 * that it cannot find to the SDK's command line, which is managed code too. */
#include "adapters/clr/agent.h"

/* `length` counts the terminator, and so does the size of `name`. */
static bool has_ending(const char16_t *path, uint32_t length, const char16_t *name, size_t size)
{
    size_t units = size / sizeof *name;
    return length >= units && memcmp(path + length - units, name, size) == 0;
}

void program_start_see_module(struct clr_agent *agent, uint64_t module)
{
    static const char16_t core[] = u"System.Private.CoreLib.dll", sdk[] = u"/dotnet.dll";
    char16_t path[PATH_MAX];
    uint32_t length = 0;
    if (agent->entry_assembly_loaded)
        return;
    if (com_failed(COM_CALL(GetModuleInfo, agent->info, module, NULL, COUNT_OF(path), &length, path,
                            NULL)) ||
        length > COUNT_OF(path))
        length = 0;
    if (has_ending(path, length, core, sizeof core))
        return;
    agent->entry_assembly_loaded = true;
    if (!has_ending(path, length, sdk, sizeof sdk))
        agent_program_started(&agent->common);
}
