#include "base/random.h"

#include <string.h>

uint64_t hash_text(const char *text, size_t length)
{
    uint64_t hash = length;
    for (size_t at = 0; at < length; at += 8) {
        uint64_t word = 0;
        memcpy(&word, text + at, length - at < 8 ? length - at : 8);
        hash = mix64(hash ^ word);
    }
    return hash;
}

struct random random_stream(uint64_t seed, const char *name)
{
    return (struct random){mix64(mix64(seed) + hash_text(name, strlen(name)))};
}
