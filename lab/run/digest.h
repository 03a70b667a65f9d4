/* A hash of every event that a hub delivered, so that two runs can be compared at a glance. */
#ifndef LAB_RUN_DIGEST_H
#define LAB_RUN_DIGEST_H

#include "profapi/hub.h"

struct digest;

/* Taps the hub. NULL when memory runs out. */
struct digest *digest_start(struct hub *hub);
void digest_add(void *digest, const void *bytes, size_t size);
uint64_t digest_value(struct digest *digest);
/* Accepts NULL. The hub must raise no more events. */
void digest_free(struct digest *digest);

#endif
