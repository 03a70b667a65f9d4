/* A binary built for a real runtime, dressed as a strategy. This is what the two hosts share.
 *
 * Opening one only describes it. It is loaded when the strategy starts and is never unloaded, and
 * it has globals, so a process may attach one foreign strategy, once: give each run a child. For
 * the same reason a host may keep one global, for the functions that the runtime's ABI gives no
 * context.
 */
#ifndef HOSTS_COMMON_FOREIGN_H
#define HOSTS_COMMON_FOREIGN_H

#include "base/map.h"
#include "base/meter.h"
#include "hosts/common/sanitizers.h"
#include "profapi/callback_counts.h"
#include "profapi/hub.h"

#include <heaplab/query.h>
#include <limits.h>

/* What a run showed of the binary, beyond its costs. It owns no memory. */
struct foreign_notes {
    uint32_t answers;    /* what its query function claimed, or 0 */
    bool memory_unknown; /* it has memory that could not be counted */
    /* These three are lists of the form "A, B", in which nothing stands twice. */
    struct hl_error unimplemented, refused, unrepeatable;
    struct hl_error last_words; /* why the host ended the process, if it did */
    struct callback_counts callbacks;
};

struct foreign {
    struct hl_strategy strategy; /* the one to attach */
    char name[NAME_MAX + 1], path[PATH_MAX];
    const char *options;     /* the agent's options, or the profiler's class id; may be NULL */
    const char *other_entry; /* one that it may export instead, or NULL */
    struct foreign_report *reports; /* the caller's: those of its runs so far */

    /* Written during the run. Point it at shared memory to read it even after a crash. */
    struct foreign_notes *notes;
    struct foreign_notes own_notes;

    /* From foreign_load on. */
    void *library;
    struct conduct *conduct; /* or NULL */
    __typeof__(heaplab_query) *query;
    struct map types; /* the binary's id -> class id, as each was when it was last found */
};

/* For a host's `open`, which then sets the strategy's callbacks, `destroy`, `list` and `find_*`.
 * Checks that the file is there. `binary` must not move, and `options` must outlast it. */
hl_status foreign_open(struct foreign *binary, const char *path, const char *options,
                       struct hl_error *error);

/* NULL for any other strategy. Works on copies too. */
struct foreign *foreign_behind(const struct hl_strategy *strategy);

static inline struct foreign *foreign_of(struct hl_env *env)
{
    return foreign_behind(&hub_env_of(env)->profiler->strategy);
}

/* From OnLoad or Initialize: loads the binary, starts to count its memory, and finds its entry
 * point. A failure stops the strategy, with the reason. */
hl_status foreign_load(struct hl_env *env, const char *entry_name, void (**entry)(void));

/* After its entry point has run: asks what it claims, and makes that the profiler's claim. Without
 * a query function the profiler is left with no answers, so it is never asked. `query` is all zeros
 * but for what only the host knows. */
void foreign_take_claims(struct hl_env *env, struct hl_query *query);

/* For the strategy's `list` and `find_*`. `type` is the object's true class: a binary has its own
 * names for classes, so it is not asked. */
hl_status foreign_list(struct hl_env *env, struct hl_query *query, hl_tracked_visitor *visit,
                       void *user);
hl_status foreign_find(struct hl_env *env, struct hl_query *query, hl_class_id type,
                       struct hl_tracked *found);

/* From `destroy`: runs the binary's destructors, as an exit would, and stops counting its memory.
 */
void foreign_unload(struct foreign *binary);

/* For a binary's text, which can hold any byte and goes into tables and JSON. */
void foreign_make_printable(char *text);

/* notes.c. The first three may be called from any thread, and take a text with no comma. */

/* Names something that the real runtime has and the host lacks, such as "GetTime", "the interface
 * IMetaDataEmit" or "the property java.home". `check` does not blame the binary for a crash, exit
 * or hang that follows in the same run. */
void foreign_note_unimplemented(struct foreign *binary, const char *gap);

/* Names a call that got an error, as it would from the real runtime. `code` is the HRESULT or
 * jvmtiError. This is no finding; for one, use conduct_note. */
void foreign_note_refused(struct foreign *binary, const char *call, uint32_t code);

/* Says why another run may go differently, as in "it started a thread of its own". */
void foreign_note_unrepeatable(struct foreign *binary, const char *cause);

/* Before each event's callback, under the name that the real runtime gives it. */
static inline void foreign_note_callback(struct foreign *binary, const char *name)
{
    callback_counts_add(&binary->notes->callbacks, name, 1);
    races_note_callback(name);
}

/* Adds the lists of one run to those of several. */
void foreign_notes_merge(struct foreign_notes *sum, const struct foreign_notes *notes);

/* Takes the first item off one of the lists. NULL if it is empty. */
const char *foreign_next_item(const char **list, size_t *length);

/* foreign_memory.c */
/* `library` is dlopen's. `*unknown` is set if it ever gets memory in a way that is not counted.
 * Turns counting on for this thread. */
void foreign_memory_watch(void *library, struct meter *meter, bool *unknown);

/* Whether this thread's allocations count; returns what it was. Threads start with it off, since
 * what the binary's own threads do depends on timing. */
bool foreign_memory_count(bool on);

/* For memory that the runtime gives the binary to keep, as JVMTI's Allocate does. */
void *foreign_malloc(size_t size);
void foreign_free(void *block);

/* Call before the meter goes: the binary's threads and destructors may outlast it. */
void foreign_memory_forget(void);

/* loaded.c */
typedef void any_function(void);

/* Points each import at its replacement, if that is not NULL: in the library, in those that it
 * brought in, and in the C++ library, which works on its behalf. False if some could not be. */
bool loaded_rebind(void *library, any_function *(*replacement_for)(const char *symbol));

uint64_t loaded_writable_bytes(void *library);

/* dlclose would not do: it leaves most C++ libraries loaded, and unmaps code that a thread is in.
 */
void loaded_run_destructors(void *library);

#endif
