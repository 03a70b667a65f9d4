/* What every C test includes. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include "base/error.h"
#include "base/memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka's failures do not return, but its header does not tell the static analyser so. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#undef assert_int_equal
#define assert_true(condition) ((condition) ? (void)0 : __builtin_trap())
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_int_equal(a, b) assert_true((uint64_t)(a) == (uint64_t)(b))
#endif

/* Declares a test; `state` is there for those that have a fixture. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_status(call, expected) assert_int_equal((call), (expected))
#define assert_ok(call) assert_status((call), HL_OK)

#define assert_contains(text, part)                              \
    do {                                                         \
        if (!strstr((text), (part)))                             \
            fail_msg("\"%s\" is not in \"%s\"", (part), (text)); \
    } while (0)

/* Prints and returns the seed for a property test: HEAPLAB_TEST_SEED, or else 1. */
uint64_t test_seed(void);

/* Refuses to grow anything once `allowance` requests have been granted, and counts what is held. */
struct rationed_allocator {
    struct hl_allocator allocator;
    uint64_t allowance, refusals, held_bytes;
    bool relents; /* after one refusal, it grants everything */
};

void rationed_init(struct rationed_allocator *rationed, uint64_t allowance);

#endif
