#include "lab/command/loading.h"

#include "base/error.h"
#include "lab/run/child.h"
#include "profapi/plugin.h"

#include <fcntl.h>
#include <unistd.h>

enum { LIMIT_MS = 3000 };

struct rehearsal {
    const char *path;
    struct settings settings;
    struct plugin plugin;
};

/* Standard output is for the report. */
static void load(void *user, void *result)
{
    (void)result;
    struct rehearsal *rehearsal = user;
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    plugin_load(&rehearsal->plugin, rehearsal->path, &rehearsal->settings, &(struct hl_error){""});
}

hl_status rehearse_loading(const char *path, const struct settings *settings,
                           struct hl_error *error)
{
    struct rehearsal rehearsal = {path, *settings};
    struct child_ending ending;
    TRY(run_in_child(&(struct child_task){load, &rehearsal, LIMIT_MS}, &(char){0}, 1, &ending,
                     error));
    if (ending.fate == CHILD_RETURNED)
        return HL_OK;
    child_describe(ending, error);
    error_prefix(error, "%.1000s: it ", path);
    error_append(error, "%s", " while it was being loaded; look at its static constructors");
    return HL_INVALID;
}
