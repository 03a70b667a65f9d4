/* Steps from a frame of this thread's stack to its caller, on x86-64. The runtime offers no way to
 * do that for one frame, so the size of a managed frame is read from its method's prolog. */
#ifndef ADAPTERS_CLR_FRAMES_H
#define ADAPTERS_CLR_FRAMES_H

#include "runtimes/com.h"

#include <stdatomic.h>

struct frame {
    uint64_t code, stack_pointer, frame_pointer;
};

/* What is known of the frames at some return addresses. All zeros is an empty one. */
struct frame_cache {
    _Atomic uint64_t shapes[4096];
    _Atomic uint64_t innermost[4096]; /* hashes of calls that led straight into the runtime */
};

/* The innermost managed frame, which is `reported` or one that it called. */
struct frame frame_innermost_managed(struct frame_cache *cache, struct frame reported);

/* Makes `frame` that of its caller. False, with nothing read, if the caller would not lie below
 * `limit` on the stack. Give no cache for a method whose code may be freed. */
bool frame_step_out(struct com *info, struct frame_cache *cache, struct frame *frame,
                    uint64_t limit);

#endif
