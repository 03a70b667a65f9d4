/* Keeps a shadow stack in thread-local storage, from the hooks and the exception callbacks, and
 * holds it against DoStackSnapshot at every allocation. MODE=bare takes the hooks that compiled
 * code calls directly. MODE=sampler also stops the program from a thread of its own. */
#include "stranger.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>

enum { MOST_FRAMES = 256, MAPPED = 1 };

static _Thread_local struct {
    ID frames[MOST_FRAMES], thread;
    size_t depth;
} shadow;
static pthread_key_t key;
static atomic_uint calls, agreed, disagreed, created, ended, sampled;
static char deepest[NAME_SIZE];
static size_t most_depth;

int newest_callback(void)
{
    return 3;
}

static ID map(ID function, void *user, int32_t *hook)
{
    *hook = user == &key;
    return function + MAPPED;
}

__attribute__((used)) static void entered(ID mapped)
{
    calls++;
    shadow.frames[shadow.depth++ % MOST_FRAMES] = mapped - MAPPED;
}

__attribute__((used)) static void left(ID mapped)
{
    disagreed += shadow.frames[--shadow.depth % MOST_FRAMES] != mapped - MAPPED;
}

#ifdef __x86_64__
/* The host lets a hook change any register that C may, so this need save none. */
__attribute__((naked)) static void entered_bare(void)
{
    __asm__("mov %r14, %rdi; jmp entered");
}
#else
#define entered_bare entered /* the host refuses such hooks on other processors */
#endif

static HRESULT unwound(void)
{
    shadow.depth--;
    return 0;
}

static HRESULT match_frame(ID function, ID ip, ID frame, uint32_t size, void *context,
                           size_t *left_to_match)
{
    (void)frame, (void)size, (void)context;
    ID from_ip = 0;
    if (!function)
        return 0;
    INFO(7, ip, P(&from_ip));
    return from_ip == function && *left_to_match &&
                   shadow.frames[--*left_to_match % MOST_FRAMES] == function
               ? 0
               : 1;
}

static HRESULT allocated(void)
{
    size_t left_to_match = shadow.depth;
    ID thread = 0;
    INFO(13, P(&thread));
    bool agrees = INFO(36, 0, P(match_frame), 0, P(&left_to_match)) == 0 && left_to_match == 0;
    ++*(agrees && thread == shadow.thread ? &agreed : &disagreed);
    if (shadow.depth > most_depth) {
        deepest[0] = '\0';
        most_depth = shadow.depth;
        append_function(deepest, shadow.frames[(most_depth - 1) % MOST_FRAMES]);
    }
    return 0;
}

static void end_thread(void *unused)
{
    (void)unused;
    ended++;
}

static HRESULT thread_created(UNKNOWN *self, ID thread)
{
    (void)self;
    created++;
    disagreed += shadow.thread != 0;
    shadow.thread = thread;
    return pthread_setspecific(key, &key) ? FAILED : 0;
}

static HRESULT count_frame(void)
{
    sampled++;
    return 0;
}

static void *sample(void *unused)
{
    while (sampled < 100 && INFO(97, 0) == 0) {
        UNKNOWN *threads = NULL;
        INFO(71, P(&threads));
        for (ID thread = 0; CALL(threads, 7, 1, P(&thread), 0) == 0;) {
            HRESULT result = INFO(36, thread, P(count_frame));
            disagreed += result != 0 && result != FAILED; /* which is for a thread with no frames */
        }
        CALL(threads, 2, 0);
        INFO(98, 0);
    }
    return unused;
}

/* Waits for the sampler, so that how much it sees does not hang on timing. */
static HRESULT allocated_and_sampled(void)
{
    pthread_t sampler;
    if (sampled < 100 && shadow.depth > 0 && pthread_create(&sampler, NULL, sample, NULL) == 0)
        pthread_join(sampler, NULL);
    return allocated();
}

static HRESULT shut_down(void)
{
    printf(
        "tracer: %u calls, %u agreed, %u disagreed, %u threads, %u ended, %u sampled, deepest %s\n",
        calls, agreed, disagreed, created, ended, sampled, deepest);
    return 0;
}

HRESULT start(void)
{
    bool bare = mode_is("bare");
    pthread_key_create(&key, end_thread);
    ON(4, shut_down), ON(29, thread_created), ON(63, unwound);
    ON(50, mode_is("sampler") ? allocated_and_sampled : allocated);
    INFO(16, ALLOCATIONS | THREADS | ENTER_LEAVE | EXCEPTIONS | STACKS | (bare ? 0 : FRAME_INFO));
    INFO(59, P(map), P(&key));
    return bare ? INFO(61, P(entered_bare), P(left), 0) : INFO(62, P(entered), P(left), 0);
}
