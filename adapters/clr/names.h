/* Names of classes and methods as C# spells them, from the runtime's metadata:
 * System.Collections.Generic.Dictionary<System.String, Shop.Order>.Entry[].
 *
 * Any thread may ask. The lock is never held across a call into the runtime. */
#ifndef ADAPTERS_CLR_NAMES_H
#define ADAPTERS_CLR_NAMES_H

#include "base/names.h"
#include "runtimes/com.h"

#include <iconv.h>
#include <pthread.h>
#include <stdatomic.h>

struct clr_names {
    struct com *info;
    pthread_mutex_t lock; /* guards the rest */
    iconv_t to_utf8;
    struct names texts;
    struct map by_id;       /* class and function ids are addresses, so they never clash */
    struct map first_by_id; /* the same, but never forgotten */
    atomic_bool has_forgotten;
};

hl_status clr_names_init(struct clr_names *names, struct com *info, struct hl_error *error);
/* Also takes one that is all zeros. */
void clr_names_destroy(struct clr_names *names);

/* The name lasts as long as the agent. One past 2,048 UTF-16 units ends in "...". */
hl_status clr_class_name(struct clr_names *names, hl_class_id type, const char **name);
hl_status clr_function_name(struct clr_names *names, hl_function_id function, const char **name);

/* The runtime frees a dynamic method without notice, and uses its id again. This gives an id that
 * stands for the method's name for good, or 0 if memory ran out. */
hl_function_id clr_dynamic_function(struct clr_names *names, hl_function_id function);

/* For any other method. It gives such an id if a method that has been unloaded was named under this
 * one, since a profiler may have kept that name. Otherwise it gives the method's own. */
hl_function_id clr_lasting_function(struct clr_names *names, hl_function_id function);

/* NULL on failure. Release it. */
struct com *clr_open_metadata(struct com *info, uint64_t module);

/* "entries" or "Shop.Cache.entries"; a property's field has the property's name. NULL on failure.
 */
const char *clr_field_name(struct clr_names *names, struct com *metadata, uint32_t field,
                           bool with_class);

/* When a module is unloaded, its ids may be used again. */
void clr_names_forget_ids(struct clr_names *names);

#endif
