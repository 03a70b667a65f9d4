/* Copies HotSpot's GC log into the recording. The agent adds a log output of its own, a pipe, and
 * leaves the program's outputs as they are. A thread keeps the pipe empty, so the JVM never waits
 * for it. Whoever needs a line to come before some other record drains the pipe first. */
#ifndef ADAPTERS_JVM_GC_LOG_H
#define ADAPTERS_JVM_GC_LOG_H

#include "adapters/common/agent.h"
#include "adapters/jvm/gc_log_line.h"

#include <jvmti.h>

/* All zeros is one that is not open, with which the functions below do nothing. */
struct gc_log {
    struct recorder *_Atomic recorder; /* set once it is open */
    int pipe;
    pthread_t reader;
    bool has_reader;
    atomic_bool turned_off; /* by the program's own user */
    _Atomic uint64_t latest_step_ns;

    pthread_mutex_t lock; /* guards the rest, and is never held across a call into the JVM */
    struct gc_log_parser parser;
    char line[GC_LOG_LINE_BYTES];
    size_t used;
};

/* False if this JVM has no diagnostic commands. The log must not move afterwards. */
bool gc_log_open(struct gc_log *log, jvmtiEnv *jvmti, JNIEnv *jni, struct recorder *recorder);

/* Takes the output away again. False if its thread has not ended; the log must then stay where it
 * is, but no longer uses the recorder. */
bool gc_log_close(struct gc_log *log, jvmtiEnv *jvmti, JNIEnv *jni);

/* Records every line that the JVM has written. It may be called in a pause. */
void gc_log_drain(struct gc_log *log);

/* The same, after a collection that was asked for at `asked_ns`. Under -Xlog:async the JVM writes
 * its lines late, so this waits a little for the first. */
void gc_log_catch_up(struct gc_log *log, uint64_t asked_ns);

#endif
