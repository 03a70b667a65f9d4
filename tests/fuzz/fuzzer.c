/* libFuzzer's entry points. HEAPLAB_FUZZ names the reader. Each input is saved in the current
 * folder and given to one command, which its bytes choose. */
#include "tests/fuzz/mutate_recording.h"
#include "tests/fuzz/readers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

static const struct reader_under_test *chosen_reader(void)
{
    const char *name = getenv("HEAPLAB_FUZZ");
    for (const struct reader_under_test *each = readers_under_test; name && each->name; each++)
        if (strcmp(each->name, name) == 0)
            return each;
    fputs("HEAPLAB_FUZZ must name a reader; use ./dev fuzz\n", stderr);
    exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct reader_under_test *reader = chosen_reader();
    char path[32];
    snprintf(path, sizeof path, "input%s", reader->ending);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
    size_t commands = 1;
    while (reader->commands[commands])
        commands++;
    const char *command = reader->commands[XXH3_64bits(data, size) % commands];
    if (!is_acceptable(reader, reader->run(command, path)))
        abort();
    return 0;
}

__attribute__((visibility("default"))) size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                                                      size_t room, unsigned seed)
{
    return strcmp(chosen_reader()->ending, ".hlt") == 0 ? mutate_recording(data, size, room, seed)
                                                        : LLVMFuzzerMutate(data, size, room);
}
