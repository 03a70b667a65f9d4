/* A host can see how a JVMTI agent or CLR profiler behaves, but not what is in its tables. If the
 * binary exports heaplab_query, heaplab also checks the id, size and weight of each object that it
 * tracks, and that it drops the dead ones. No real runtime calls the function, and answering is not
 * counted as the profiler's work.
 *
 * This example is for a JVMTI agent that tags every object with a pointer to its own record, which
 * holds a struct hl_tracked. A CLR profiler would look up `query->address` instead.
 *
 *     hl_status heaplab_query(struct hl_query *query)
 *     {
 *         jlong tag;
 *         switch (query->question) {
 *         case HL_QUERY_CLAIMS:
 *             query->answers = HL_ANSWERS_EXACT;
 *             return HL_OK;
 *         case HL_QUERY_FIND:
 *             if ((*jvmti)->GetTag(jvmti, query->object, &tag) == JVMTI_ERROR_NONE && tag)
 *                 query->visit(query->user, &((struct record *)tag)->tracked);
 *             return HL_OK;
 *         case HL_QUERY_LIST:
 *             for (struct record *each = records; each; each = each->next)
 *                 query->visit(query->user, &each->tracked);
 *             return HL_OK;
 *         }
 *         return HL_UNSUPPORTED;
 *     }
 *
 * In heaplab's source, tests/hosts/jvm/tracker.c is a whole agent that exports it. */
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
    /* Call this with `user` and each object of your answer. It reads only `id`, `bytes` and
     * `weight`, which is 1 unless the object is a sample. You may reuse a dead object's id. */
    hl_tracked_visitor *visit;
    void *user;
};

/* heaplab calls this between your callbacks, or while one of them is stopped for a collection
 * inside a call to the runtime. You may call the runtime, even after it has shut down, but must not
 * collect, wait, or change what you store.
 *
 * Return HL_UNSUPPORTED for a question that you do not know. If you return it for HL_QUERY_CLAIMS,
 * your answers are not checked. */
HL_API hl_status heaplab_query(struct hl_query *query);

#endif
