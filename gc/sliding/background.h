/* The sliding collector's background collection, for this folder alone. gc.h lists its steps.
 *
 * It moves nothing. So an old object, which is one in gen2 or in the large or pinned heap, keeps
 * its address from start to finish, and the young collections that run meanwhile leave its marks
 * alone. */
#ifndef GC_SLIDING_BACKGROUND_H
#define GC_SLIDING_BACKGROUND_H

#include "gc/phases/phases.h"

/* The pause that ends the marking. It is framed like any other collection. */
void end_background_marking(struct heap *heap);

/* Takes the unmarked objects out of the heap. It sweeps gen0 and gen1 at once, and leaves the old
 * regions for heap_sweep_step. */
void begin_background_sweep(struct heap *heap);

#endif
