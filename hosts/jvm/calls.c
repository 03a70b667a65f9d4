/* What every call from the agent, and every call to it, goes through. */
#include "hosts/jvm/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct host host;
_Thread_local bool on_hosted_thread;

void host_abort(const char *format, ...)
{
    enum { LONGEST_REASON = 300 };
    char *words = host.binary->notes->last_words.message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, LONGEST_REASON + 1, format, arguments);
    va_end(arguments);
    foreign_make_printable(words);
    MISUSE(OTHER, "abort", "%s", words);
    fflush(NULL);
    abort();
}

void unimplemented(const char *name)
{
    foreign_note_unimplemented(host.binary, name);
}

jvmtiError error_of(hl_status status, const char *function)
{
    switch (status) {
    case HL_OK:
        return JVMTI_ERROR_NONE;
    case HL_NO_MEMORY:
    case HL_LIMIT:
        return JVMTI_ERROR_OUT_OF_MEMORY;
    case HL_INVALID:
        return JVMTI_ERROR_INVALID_OBJECT;
    case HL_FORBIDDEN:
        return JVMTI_ERROR_WRONG_PHASE;
    case HL_UNSUPPORTED:
        unimplemented(function);
        return JVMTI_ERROR_NOT_AVAILABLE;
    default:
        return JVMTI_ERROR_INTERNAL;
    }
}

void *new_zeroed(size_t size)
{
    void *block = memory_zeroed(&system_allocator, size);
    MUST(block);
    return block;
}

const char *keep_text(const char *text, size_t length)
{
    uint32_t index;
    MUST(names_intern(&system_allocator, &host.texts, text, length, &index));
    return host.texts.texts.items[index];
}

static bool is_sealed(const char *function)
{
    static const char *const places[] = {[IN_OBJECT_FREE] = "ObjectFree",
                                         [IN_HEAP_CALLBACK] = "a heap callback",
                                         [IN_PAUSE] = "GarbageCollectionStart or Finish"};
    if (host.scene < IN_OBJECT_FREE)
        return false;
    MISUSE(FORBIDDEN_CALL, function, "%s was called in %s, where it is forbidden", function,
           places[host.scene]);
    return true;
}

static bool admit_thread(void)
{
    if (on_hosted_thread)
        host.calls++;
    else
        unimplemented("calls from the agent's own threads");
    return on_hosted_thread;
}

/* A collection can come as a call enters the JVM, but not in the middle of one. So the host's own
 * calls are made as if from outside any callback (host.c), all but this one. */
static void reach_safepoint(void)
{
    uint32_t depth;
    if (host.scene != IN_THE_OPEN || host.phase != JVMTI_PHASE_LIVE || host.ending)
        return;
    host.collector = host.thread;
    hub_env_of(host.env)->moment = MOMENT_RUNNING;
    host.surface->GetStackTrace(host.env, 0, &depth, NULL);
    hub_env_of(host.env)->moment = MOMENT_IDLE;
    host.collector = NULL;
}

jvmtiError admit_jvmti(jvmtiEnv *jvmti, const char *function, enum when when)
{
    REQUIRE(admit_thread(), UNATTACHED_THREAD);
    REQUIRE(!environment_of(jvmti)->disposed, INVALID_ENVIRONMENT);
    REQUIRE(when == ALWAYS || !is_sealed(function), UNATTACHED_THREAD);
    bool live = host.phase == JVMTI_PHASE_LIVE || host.phase == JVMTI_PHASE_START;
    REQUIRE(when < LOADING_OR_LIVE || live ||
                (when == LOADING_OR_LIVE && host.phase == JVMTI_PHASE_ONLOAD),
            WRONG_PHASE);
    if (when == LIVE)
        reach_safepoint();
    return JVMTI_ERROR_NONE;
}

bool admit_jni(JNIEnv *jni, const char *function)
{
    if (!admit_thread() || is_sealed(function))
        return false;
    if (jni != THIS_JNI && host.scene != IN_QUERY)
        MISUSE(OTHER, function, "%s was called with another thread's JNIEnv", function);
    reach_safepoint();
    return host.phase != JVMTI_PHASE_ONLOAD;
}

struct callback_frame begin_callback(void)
{
    struct java_thread *thread = host.thread;
    struct callback_frame frame = {thread->locals.count, thread->frames.count, thread->exception};
    thread->exception = NULL;
    host.callbacks++;
    return frame;
}

void end_callback(struct callback_frame frame)
{
    drop_locals(frame.locals);
    host.thread->frames.count = min_u64(frame.frames, host.thread->frames.count);
    host.thread->exception = frame.exception;
}
