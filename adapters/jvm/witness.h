/* The JVM's own truth, for `record --verify`: a JNI weak reference to every announced object. Who
 * is alive is decided without the tags and ObjectFree events that a strategy may use. */
#ifndef ADAPTERS_JVM_WITNESS_H
#define ADAPTERS_JVM_WITNESS_H

#include "adapters/jvm/jvm.h"

extern const struct hl_strategy jvm_witness;

/* Whether so much has been born since the last check that the ledger needs emptying. */
bool witness_is_due(const struct jvm *jvm);

/* Flushes ObjectFree, judges the strategy, and counts the objects that were never announced.
 * Samples must be held, and the flush safe. */
void witness_check(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread);

#endif
