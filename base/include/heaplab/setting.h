#ifndef HEAPLAB_SETTING_H
#define HEAPLAB_SETTING_H

#include <stdint.h>

/* Every value is an unsigned integer, so no result depends on how decimals are parsed. */
enum hl_setting_kind {
    HL_SETTING_COUNT,   /* 1000, or 2k for 2,000 and 3m for 3,000,000 */
    HL_SETTING_BYTES,   /* 4096, 64k, 4MiB, 1.5g: powers of 1024 */
    HL_SETTING_SWITCH,  /* 0 or 1, off or on */
    HL_SETTING_CHOICE,  /* one of `choices`; the value is its index */
    HL_SETTING_FRACTION /* 0 to 1, such as 0.25; the value is in units of 1 / HL_FRACTION_ONE */
};

#define HL_FRACTION_ONE UINT64_C(1000000000)

/* Declares one KEY=VALUE setting. Lists of settings are NULL-terminated arrays of pointers, so this
 * struct can grow. */
struct hl_setting {
    uint32_t size; /* sizeof (struct hl_setting) */
    enum hl_setting_kind kind;
    const char *key;
    const char *help;
    uint64_t initial;
    uint64_t min, max;          /* for numbers; a max of 0 means no upper bound */
    const char *const *choices; /* NULL-terminated */
};

/* HL_SETTING(BYTES, "sample.interval", "mean bytes between samples", .initial = 524288) */
#define HL_SETTING(kind_, key_, help_, ...)                                           \
    {                                                                                 \
        .size = sizeof(struct hl_setting), .kind = HL_SETTING_##kind_, .key = (key_), \
        .help = (help_), __VA_ARGS__                                                  \
    }

#endif
