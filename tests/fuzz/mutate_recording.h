/* Blind changes to a recording stop at its checksums. This one changes the records inside and packs
 * them again, so that what the fuzzer finds is an ordinary file. */
#ifndef TESTS_FUZZ_MUTATE_RECORDING_H
#define TESTS_FUZZ_MUTATE_RECORDING_H

#include <stddef.h>
#include <stdint.h>

/* libFuzzer's own blind change. Both work in place, and return the new size. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t mutate_recording(uint8_t *data, size_t size, size_t room, unsigned seed);

#endif
