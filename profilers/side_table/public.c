/* <heaplab/table.h>: the compact table, behind checks that a runtime's own events do not need. */
#include "profilers/side_table/table.h"

#include <heaplab/table.h>

struct hl_table {
    struct id_table objects; /* first, so that a writer can find the rest */
    struct hl_allocator allocator;
    hl_status health;
};

hl_status hl_table_create(const struct hl_allocator *allocator, hl_table **table)
{
    *table = NULL;
    allocator = allocator ? allocator : &system_allocator;
    struct hl_allocator own;
    copy_sized(&own, sizeof own, allocator, allocator->size);
    if (!own.resize)
        return HL_INVALID;
    hl_table *made = *table = memory_take(&own, sizeof *made);
    if (!made)
        return HL_NO_MEMORY;
    made->allocator = own;
    made->health = HL_OK;
    id_table_init(&made->objects, (struct table_memory){&made->allocator, &made->allocator});
    return HL_OK;
}

void hl_table_destroy(hl_table *table)
{
    if (!table)
        return;
    struct hl_allocator allocator = table->allocator;
    id_table_destroy(&table->objects);
    memory_free(&allocator, table, sizeof *table);
}

hl_status hl_table_add_writer(hl_table *table, hl_table_writer **writer)
{
    *writer = (hl_table_writer *)id_table_add_nursery(&table->objects);
    return *writer ? HL_OK : HL_NO_MEMORY;
}

hl_status hl_table_add(hl_table_writer *writer, uint64_t address, uint64_t type, uint64_t bytes,
                       uint64_t *id)
{
    struct nursery *nursery = (struct nursery *)writer;
    if (!nursery_admits(nursery, address)) {
        hl_status status = ((const hl_table *)nursery->table)->health;
        if (status != HL_OK || (status = nursery_open_run(nursery, address)) != HL_OK)
            return status;
    }
    if (id)
        *id = nursery->open.first_id + nursery->open.count;
    *nursery_add(nursery, address, type) = bytes;
    return HL_OK;
}

void hl_table_begin_collection(hl_table *table)
{
    id_table_begin_collection(&table->objects);
}

static bool is_stretch(uint64_t start, uint64_t length)
{
    return start % WORD_BYTES == 0 && length <= UINT64_MAX - start;
}

hl_status hl_table_collected(hl_table *table, uint64_t start, uint64_t length)
{
    if (!is_stretch(start, length))
        return HL_INVALID;
    if (!table->objects.collecting)
        return HL_FORBIDDEN;
    journal_add_bound(&table->objects.journal, start, length);
    return HL_OK;
}

hl_status hl_table_moved(hl_table *table, size_t count, const uint64_t old_starts[],
                         const uint64_t new_starts[], const uint64_t lengths[])
{
    for (size_t i = 0; i < count; i++)
        if (!is_stretch(old_starts[i], lengths[i]) || !is_stretch(new_starts[i], lengths[i]))
            return HL_INVALID;
    struct range_columns ranges = {old_starts, new_starts, lengths, 1, count};
    return id_table_add_ranges(&table->objects, ranges) ? HL_OK : HL_FORBIDDEN;
}

static void ignore_deaths(void *user, const uint64_t *ids, size_t count)
{
    (void)user, (void)ids, (void)count;
}

hl_status hl_table_finish_collection(hl_table *table, hl_table_obituary *died, void *user)
{
    if (table->health != HL_OK)
        return table->health;
    if (!table->objects.collecting)
        return HL_FORBIDDEN;
    struct table_report report = {died ? died : ignore_deaths, user};
    return table->health = id_table_finish_collection(&table->objects, &report);
}

static struct hl_table_object published(size_t size, const struct table_object *object)
{
    return (struct hl_table_object){size, object->id, object->kind.type, object->kind.bytes};
}

hl_status hl_table_find(const hl_table *table, uint64_t address, struct hl_table_object *found)
{
    struct table_object object;
    if (table->health != HL_OK)
        return table->health;
    if (found->size < sizeof *found)
        return HL_INVALID;
    if (!id_table_find(&table->objects, NULL, address, &object))
        return HL_NOT_FOUND;
    *found = published(found->size, &object);
    return HL_OK;
}

struct tour {
    hl_table_visitor *visit;
    void *user;
};

static void show_object(void *user, const struct table_object *object)
{
    const struct tour *tour = user;
    struct hl_table_object shown = published(sizeof shown, object);
    tour->visit(tour->user, &shown);
}

hl_status hl_table_each(const hl_table *table, hl_table_visitor *visit, void *user)
{
    if (table->health == HL_OK)
        id_table_each(&table->objects, show_object, &(struct tour){visit, user});
    return table->health;
}
