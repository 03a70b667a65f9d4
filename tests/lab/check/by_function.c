/* Gives a plug-in to hl_check, and prints the report. Takes the plug-in's path, and settings. */
#include <dlfcn.h>
#include <heaplab/heaplab.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    void *library = count == 3 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    const struct hl_plugin *plugin = library ? dlsym(library, "hl_plugin_entry") : NULL;
    if (!plugin)
        return 2;
    struct hl_check_options options = {sizeof options, .settings = arguments[2]};
    struct hl_check_result result = {sizeof result};
    hl_status status = hl_check(plugin->strategy, &options, &result);
    fputs(result.text, stdout);
    return status != HL_OK;
}
