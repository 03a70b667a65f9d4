/* The one function that a JVMTI agent or CLR profiler may export, so that heaplab can judge its
 * answers as well as its conduct. No real runtime calls it. docs/hosts.md has an example. */
#ifndef HEAPLAB_QUERY_H
#define HEAPLAB_QUERY_H

#include <heaplab/strategy.h>

enum hl_question {
    /* Asked once, after Agent_OnLoad or Initialize. Set `answers`. */
    HL_QUERY_CLAIMS,
    /* Call `visit` once if you track the object, and not at all if you do not. */
    HL_QUERY_FIND,
    /* Call `visit` for each tracked object that you do not know to be dead. */
    HL_QUERY_LIST
};

struct hl_query {
    size_t size;
    enum hl_question question;
    /* HL_ANSWERS_EXACT if you track every object, or HL_ANSWERS_ESTIMATE if you track the runtime's
     * samples. Add HL_ANSWERS_BOUNDED if you may drop some. */
    uint32_t answers;
    hl_address address; /* under the CLR host: the ObjectID to find */
    void *object;       /* under the JVM host: the jobject to find */
    void *jni;          /* under the JVM host: this thread's JNIEnv */
    /* Reads `id`, `bytes` and `weight`. An id may be used again once its object has died. */
    hl_tracked_visitor *visit;
    void *user;
};

/* It is called between your callbacks, or while one waits for a collection inside a call. You may
 * call the runtime, even after its death, but must not collect, wait, or change what you store.
 * Return HL_UNSUPPORTED for a question that you do not know, and for HL_QUERY_CLAIMS to be left
 * unjudged. */
HL_API hl_status heaplab_query(struct hl_query *query);

#endif
