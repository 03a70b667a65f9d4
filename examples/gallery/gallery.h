/* The gallery: profilers with one plausible mistake each. Every one starts by explaining its
 * mistake and the remedy. It is one of three correct skeletons, with a step or two replaced:
 *
 *     tracker.h        follows every .NET object by its address
 *     late_tracker.h   does so through background collections too; it also needs tracker.c
 *     sampler.h        follows samples, on either runtime
 *
 * Build a profiler with gallery.c and the skeleton that it includes, and check it:
 *
 *     cc -shared -fPIC $(pkg-config --cflags heaplab) last-batch.c tracker.c gallery.c -lm -o p.so
 *     heaplab check --plugin p.so
 *     heaplab check --plugin p.so --set gallery.fixed=1
 *
 * The first check fails and shows why, and the second passes. Each profiler calls `fixed` on the
 * line of its mistake, so the wrong code and the right code stand side by side.
 *
 * This file has what the skeletons share. */
#ifndef GALLERY_GALLERY_H
#define GALLERY_GALLERY_H

#include <heaplab/plugin.h>
#include <pthread.h>

/* A profiler's own callbacks are listed after the skeleton's, and replace them. */
#pragma GCC diagnostic ignored "-Woverride-init"

#define LIST(type)               \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

/* These stop the profiler if memory runs out. */
#define RESERVE(env, list, wanted)                                                               \
    ((list)->items =                                                                             \
         gallery_grow((env), (list)->items, &(list)->capacity, (wanted), sizeof *(list)->items), \
     (wanted) <= (list)->capacity)
#define PUSH(env, list, item)                            \
    ((void)(RESERVE((env), (list), (list)->count + 1) && \
            ((list)->items[(list)->count++] = (item), true)))
#define RELEASE(env, list) \
    gallery_resize((env), (list)->items, (list)->capacity * sizeof *(list)->items, 0)

void *gallery_resize(struct hl_env *env, void *block, size_t old_size, size_t new_size);
void *gallery_grow(struct hl_env *env, void *items, size_t *capacity, size_t wanted, size_t each);

extern const struct hl_setting fixed_setting;

/* `--set gallery.fixed=1` corrects the profiler's mistake. */
static inline bool fixed(struct hl_env *env)
{
    return env->host->setting(env, &fixed_setting);
}

#endif
