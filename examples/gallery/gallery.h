/* What the gallery's skeletons share. Each wrong profiler is one of them with a step or two
 * replaced, and asks `fixed` at the very line of its mistake. docs/pitfalls.md explains them. */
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

/* `--set gallery.fixed=1` turns any of them into its right twin. */
static inline bool fixed(struct hl_env *env)
{
    return env->host->setting(env, &fixed_setting);
}

#endif
