#include "hosts/common/sanitizers.h"

#include "base/error.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define __SANITIZE_THREAD__ 1
#endif
#endif

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*,*-identifier-naming): the sanitizers' own names. */
#define PROVIDED __attribute__((weak, visibility("default")))
PROVIDED void __tsan_acquire(void *address);
PROVIDED void __tsan_release(void *address);
PROVIDED void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom, size_t size);
PROVIDED void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom, size_t *size);
typedef void annotation(const char *file, int line);
PROVIDED annotation AnnotateIgnoreWritesBegin, AnnotateIgnoreWritesEnd, AnnotateIgnoreSyncBegin,
    AnnotateIgnoreSyncEnd;

/* A sanitizer calls these as it starts, so the program exports them. */
#define EXPORTED __attribute__((visibility("default")))
EXPORTED const char *__asan_default_options(void);

/* A host points `delete` at `free` once the binary's static constructors have used `new`. */
const char *__asan_default_options(void)
{
    return "alloc_dealloc_mismatch=0";
}

#ifdef __SANITIZE_THREAD__
enum { IS_INSTRUMENTED = true };
#else
enum { IS_INSTRUMENTED = false };

EXPORTED const char *__tsan_default_options(void);
EXPORTED const char *__tsan_default_suppressions(void);

const char *__tsan_default_options(void)
{
    return "halt_on_error=1";
}

/* This hides the program's own locks, and its calls of memcpy and the like. The pattern is the
 * whole path, because the sanitizer tries only the first place where one matches, which for a bare
 * name may be a folder. The sanitizer is not yet ready to intercept readlink, hence the system
 * call. */
const char *__tsan_default_suppressions(void)
{
#define PATTERN_START "called_from_lib:^"
    static char pattern[sizeof PATTERN_START + PATH_MAX + 1] = PATTERN_START;
    char *path = pattern + sizeof PATTERN_START - 1;
    long length = syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path, PATH_MAX);
    path[length > 0 ? length : 0] = '$';
    return pattern;
}
#endif
/* NOLINTEND(*-reserved-identifier,cert-dcl*,*-identifier-naming) */

/* Only their addresses matter. Each event releases the first as it ends, and acquires the second as
 * it begins. */
static char every_event, ordered_events;

/* Events nest, and the outermost is ordered from the moment that any of them is. */
static _Thread_local unsigned depth;
static _Thread_local bool is_ordered;

bool races_are_watched(void)
{
    return !IS_INSTRUMENTED && __tsan_acquire;
}

void races_release(void *lock)
{
    if (races_are_watched())
        __tsan_release(lock);
}

void races_acquire(void *lock)
{
    if (races_are_watched())
        __tsan_acquire(lock);
}

/* The annotation for writes covers reads too. */
void races_hide(bool hidden)
{
    if (!races_are_watched())
        return;
    (hidden ? AnnotateIgnoreWritesBegin : AnnotateIgnoreWritesEnd)(__FILE__, __LINE__);
    (hidden ? AnnotateIgnoreSyncBegin : AnnotateIgnoreSyncEnd)(__FILE__, __LINE__);
}

void races_begin_event(void)
{
    depth++;
    races_acquire(&ordered_events);
}

void races_end_event(void)
{
    races_release(&every_event);
    if (is_ordered)
        races_release(&ordered_events);
    is_ordered &= --depth > 0;
}

/* Of the rest, a real runtime orders only some, but a race that is missed does less harm than one
 * that cannot happen. */
static bool may_overlap(const char *callback)
{
    static const char *const names[] = {"ObjectAllocated",
                                        "AllocationSampled",
                                        "SampledObjectAlloc",
                                        "ContextRefill",
                                        "Tick",
                                        "EventPipeEventDelivered",
                                        "FunctionEnter",
                                        "FunctionLeave",
                                        "the enter hook",
                                        "the leave hook",
                                        "MovedReferences",
                                        "MovedReferences2",
                                        "SurvivingReferences",
                                        "SurvivingReferences2",
                                        "GCBulkMovedObjectRanges",
                                        "GCBulkSurvivingObjectRanges"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(callback, names[i]) == 0)
            return true;
    return false;
}

void races_note_callback(const char *name)
{
    if (!races_are_watched() || may_overlap(name))
        return;
    races_acquire(&every_event);
    is_ordered = true;
}

void races_order_events(void)
{
    races_acquire(&every_event);
    races_release(&ordered_events);
}

struct stack_bounds sanitizer_swap_stack(struct stack_bounds stack)
{
    void *fake_stack;
    if (__sanitizer_start_switch_fiber) {
        __sanitizer_start_switch_fiber(&fake_stack, stack.bottom, stack.size);
        __sanitizer_finish_switch_fiber(fake_stack, &stack.bottom, &stack.size);
    }
    return stack;
}

bool advise_preloading(struct hl_error *error, const char *complaint)
{
    static const char *const signs[] = {"ASan runtime does not come first", "libtsan.so",
                                        "undefined symbol: __asan_", "undefined symbol: __tsan_"};
    bool shown = false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        shown |= strstr(complaint, signs[i]) != NULL;
    if (!shown || races_are_watched())
        return false;
    error_append(error, "%s", "; put the library of its sanitizer in LD_PRELOAD");
    return true;
}
