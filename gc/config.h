#ifndef GC_CONFIG_H
#define GC_CONFIG_H

#include "base/settings.h"

enum compaction { COMPACT_AUTO, COMPACT_ALWAYS, COMPACT_NEVER, COMPACT_MIXED };
enum address_layout {
    ADDRESSES_SHUFFLED,
    ADDRESSES_PACKED,
    ADDRESSES_SCATTERED,
    ADDRESSES_SEGMENT,
    ADDRESSES_VAST
};

/* In the vast layout, each region is shown as the end of one that starts this much earlier. */
#define PHANTOM_LENGTH (UINT64_C(1) << 32)

/* The settings, read once. config.c says what each means. */
struct heap_config {
    uint64_t seed;
    uint64_t budget[4]; /* by generation; each is the least that it can be */
    uint64_t doubling;  /* 0 is never */
    uint64_t limit, region_size, context_size, every, heaps;
    uint64_t holdback; /* a fraction */
    enum compaction compaction;
    enum address_layout addresses;
    bool verify, barrier;
};

extern const struct hl_setting *const heap_settings[];

hl_status heap_config_read(struct heap_config *config, const struct settings *settings,
                           uint64_t seed, struct hl_error *error);

#endif
