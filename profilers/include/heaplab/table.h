/* The table behind the strategy `side-table`, for use in any profiler. It gives each object an id,
 * and keeps that id, the type and the size while a collector moves the object, in under 5 bytes for
 * each object on a dense heap. It needs only libc, and never dereferences an address.
 * examples/table.c shows it at work.
 *
 * Tell it of each new object, and of each collection: which stretches of addresses were collected,
 * and where their survivors went. Any other object in those stretches is dead. Addresses are
 * multiples of 8, and may lie anywhere. On .NET, make these calls:
 *
 *     a thread's first allocation   hl_table_add_writer
 *     ObjectAllocated               hl_table_add
 *     GarbageCollectionStarted      hl_table_begin_collection, and then hl_table_collected for
 *                                   each bound of a collected generation (GetGenerationBounds)
 *     MovedReferences2              hl_table_moved
 *     SurvivingReferences2          hl_table_moved, with the starts as both old and new
 *     GarbageCollectionFinished     hl_table_finish_collection
 *     while nothing is being added  hl_table_find, hl_table_each
 *
 * No object may be added during a collection, so background collections must be off.
 *
 * Any number of threads may add objects at once, each through its own writer. Any number may call
 * hl_table_moved at once, and any number may call hl_table_find and hl_table_each at once. Apart
 * from that, make one call at a time. */
#ifndef HEAPLAB_TABLE_H
#define HEAPLAB_TABLE_H

#include <heaplab/allocator.h>
#include <heaplab/status.h>
#include <stdint.h>

typedef struct hl_table hl_table;
typedef struct hl_table_writer hl_table_writer;

/* When you pass one, set `size` to its sizeof. */
struct hl_table_object {
    size_t size;
    uint64_t id; /* never 0, and never used again; ids are not consecutive */
    uint64_t type, bytes;
};

/* A NULL allocator stands for malloc. Any other is copied. */
HL_API hl_status hl_table_create(const struct hl_allocator *allocator, hl_table **table);

/* Frees its writers too. Accepts NULL. */
HL_API void hl_table_destroy(hl_table *table);

/* A writer serves one thread at a time, takes 5 KiB, and lasts as long as the table: when its
 * thread ends, pass it on to a later one. May be called while other threads add objects. */
HL_API hl_status hl_table_add_writer(hl_table *table, hl_table_writer **writer);

/* Takes no lock. `type` is any number that you like; each distinct pair of type and size that
 * survives a collection is kept for good, at 32 to 64 bytes. The address must not be that of an
 * object in the table. `id` may be NULL. On failure the table is as it was. */
HL_API hl_status hl_table_add(hl_table_writer *writer, uint64_t address, uint64_t type,
                              uint64_t bytes, uint64_t *id);

/* Starts a collection. An earlier one that was never finished is forgotten. */
HL_API void hl_table_begin_collection(hl_table *table);

/* Call the next two between hl_table_begin_collection and hl_table_finish_collection, or they
 * return HL_FORBIDDEN. Addresses are those from before the collection, and order does not matter. A
 * stretch that is not on a multiple of 8, or that passes the end of the address space, is refused
 * with HL_INVALID, and the rest of its batch with it. If memory runs out,
 * hl_table_finish_collection reports it. */

/* Names a stretch of addresses that is being collected, such as one region. The stretches of one
 * collection must not overlap. */
HL_API hl_status hl_table_collected(hl_table *table, uint64_t start, uint64_t length);

/* Ranges of survivors, as MovedReferences2 gives them. For ranges that stay where they are, pass
 * the same array twice. */
HL_API hl_status hl_table_moved(hl_table *table, size_t count, const uint64_t old_starts[],
                                const uint64_t new_starts[], const uint64_t lengths[]);

/* Receives the ids of dead objects. The array is valid only during the call, and the function must
 * not use the table. */
typedef void hl_table_obituary(void *user, const uint64_t *ids, size_t count);

/* Applies the collection, and gives each dead id to `died` unless that is NULL. It reads only the
 * new objects, the collected stretches and those that survivors land in, and takes 64 KiB of stack.
 * HL_NO_MEMORY means that objects have been lost, and the table returns that status from then
 * on. */
HL_API hl_status hl_table_finish_collection(hl_table *table, hl_table_obituary *died, void *user);

/* HL_NOT_FOUND unless an object starts there. Until a collection finishes, use old addresses. */
HL_API hl_status hl_table_find(const hl_table *table, uint64_t address,
                               struct hl_table_object *found);

/* Visits every object, in no useful order. The visitor must not change the table. */
typedef void hl_table_visitor(void *user, const struct hl_table_object *object);
HL_API hl_status hl_table_each(const hl_table *table, hl_table_visitor *visit, void *user);

#endif
