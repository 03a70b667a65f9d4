/* Saves class ids, and asks for their names only when it writes its report. By then a class may
 * have been unloaded, and its id given to another.
 *
 * Remedy: read the name in ClassLoadFinished. */
#include "tracker.h"

static void name_classes(struct hl_env *env)
{
    struct tracker *self = env->profiler;
    const char *name;
    while (self->notes.count > 0)
        env->clr->GetClassName(env, self->notes.items[--self->notes.count], &name);
}

static void loaded(struct hl_env *env, hl_class_id type)
{
    struct tracker *self = env->profiler;
    const char *name;
    if (fixed(env)) {
        env->clr->GetClassName(env, type, &name);
        return;
    }
    pthread_mutex_lock(&self->lock);
    PUSH(env, &self->notes, type);
    pthread_mutex_unlock(&self->lock);
}

TRACKER_PLUGIN("class-outlived", .ClassLoadFinished = loaded, .Shutdown = name_classes);
