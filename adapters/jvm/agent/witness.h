/* The JVM's own truth, for `record --verify`: a JNI weak reference to every announced object. It
 * shares nothing with the tags and ObjectFree events that a strategy may use. */
#ifndef ADAPTERS_JVM_AGENT_WITNESS_H
#define ADAPTERS_JVM_AGENT_WITNESS_H

#include "adapters/jvm/agent/jvm.h"

extern const struct hl_strategy jvm_witness;

/* Whether there has been a pause since the last check, and enough births to pay for another. */
bool witness_is_due(const struct jvm *jvm);

/* Flushes ObjectFree and judges the strategy. Samples must be held. After a full collection, it
 * also counts the objects that were never announced. */
void witness_check(struct jvm *jvm, struct hub_thread *thread, bool after_full_collection);

#endif
