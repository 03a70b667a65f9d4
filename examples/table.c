/* Follows objects through a collection with the compact table alone. The comments name the .NET
 * callback in which a real profiler would make each call. */
#include <heaplab/table.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(hl_status status)
{
    if (status != HL_OK) {
        fprintf(stderr, "table: %s\n", hl_status_text(status));
        exit(1);
    }
}

static void print_deaths(void *user, const uint64_t *ids, size_t count)
{
    (void)user;
    for (size_t i = 0; i < count; i++)
        printf("object %" PRIu64 " died\n", ids[i]);
}

static void print_object_at(const hl_table *table, uint64_t address)
{
    struct hl_table_object found = {.size = sizeof found};
    if (hl_table_find(table, address, &found) == HL_OK)
        printf("%#" PRIx64 " holds object %" PRIu64 ", of type %" PRIu64 " and %" PRIu64 " bytes\n",
               address, found.id, found.type, found.bytes);
    else
        printf("%#" PRIx64 " holds nothing\n", address);
}

static void add_bytes(void *total, const struct hl_table_object *object)
{
    *(uint64_t *)total += object->bytes;
}

int main(void)
{
    hl_table *table;
    hl_table_writer *writer; /* keep one for each thread */
    check(hl_table_create(NULL, &table));
    check(hl_table_add_writer(table, &writer));

    /* ObjectAllocated */
    const uint64_t sizes[] = {24, 40, 32, 64}, type = 7;
    for (uint64_t i = 0, address = 0x10000, id; i < 4; address += sizes[i++]) {
        check(hl_table_add(writer, address, type, sizes[i], &id));
        printf("object %" PRIu64 " is at %#" PRIx64 "\n", id, address);
    }

    /* GarbageCollectionStarted, with the bounds that GetGenerationBounds gives */
    hl_table_begin_collection(table);
    check(hl_table_collected(table, 0x10000, 0x1000));

    /* MovedReferences2: all but the second object slide into another region */
    const uint64_t from[] = {0x10000, 0x10040}, to[] = {0x80000, 0x80018}, lengths[] = {24, 96};
    check(hl_table_moved(table, 2, from, to, lengths));

    /* GarbageCollectionFinished */
    check(hl_table_finish_collection(table, print_deaths, NULL));

    print_object_at(table, 0x80018);
    print_object_at(table, 0x10040);
    uint64_t alive = 0;
    check(hl_table_each(table, add_bytes, &alive));
    printf("%" PRIu64 " bytes are alive\n", alive);
    hl_table_destroy(table);
    return 0;
}
