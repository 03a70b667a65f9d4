#include "lab/run/digest.h"

#include <xxhash.h>

struct digest *digest_start(struct hub *hub)
{
    XXH3_state_t *state = XXH3_createState();
    if (state) {
        XXH3_64bits_reset(state);
        hub->tap = digest_add;
        hub->tap_user = state;
    }
    return (struct digest *)state;
}

void digest_add(void *digest, const void *bytes, size_t size)
{
    XXH3_64bits_update(digest, bytes, size);
}

uint64_t digest_value(const struct digest *digest)
{
    return XXH3_64bits_digest((const XXH3_state_t *)digest);
}

void digest_free(struct digest *digest)
{
    XXH3_freeState((XXH3_state_t *)digest);
}
