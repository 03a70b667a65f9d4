#include "gc/handles.h"

#include "gc/heap.h"

void handle_table_open(struct heap *heap, struct handle_table *table, enum handle_kind kind,
                       const struct hl_allocator *allocator)
{
    *table = (struct handle_table){.kind = kind, .allocator = allocator};
    struct handle_table **end = &heap->handle_tables;
    while (*end)
        end = &(*end)->next;
    *end = table;
}

void handle_table_close(struct heap *heap, struct handle_table *table)
{
    struct handle_table **link = &heap->handle_tables;
    while (*link != table)
        link = &(*link)->next;
    *link = table->next;
    vec_free(table->allocator, &table->cells);
    vec_free(table->allocator, &table->young);
}

void handle_file(struct handle_table *table, size_t index, unsigned age)
{
    uint64_t *of_age = table->young.items[index / 64].of_age, bit = UINT64_C(1) << index % 64;
    of_age[0] &= ~bit;
    of_age[1] &= ~bit;
    if (age < OLDEST)
        of_age[age] |= bit;
}

void handle_set(const struct heap *heap, struct handle_table *table, size_t index,
                struct hl_object *object, struct hl_object *value)
{
    union handle_cell *cells = handle_cells(table, index);
    unsigned age = is_reference(object) ? age_of(heap, object) : OLDEST;
    cells[0].object = object;
    if (table->kind == HANDLE_DEPENDENT) {
        cells[1].object = object ? value : NULL;
        if (is_reference(cells[1].object) && age_of(heap, value) < age)
            age = age_of(heap, value);
    }
    handle_file(table, index, age);
}

bool handle_add(const struct heap *heap, struct handle_table *table, struct hl_object *object,
                struct hl_object *value, size_t *index)
{
    if (table->first_free) {
        *index = table->first_free - 1;
        table->first_free = handle_cells(table, *index)->free_link >> CELL_KIND_BITS;
    } else {
        if (!vec_extend(table->allocator, &table->cells,
                        (table->entries + 1) * cells_per_entry(table)) ||
            !vec_extend(table->allocator, &table->young, table->entries / 64 + 1))
            return false;
        *index = table->entries++;
    }
    table->in_use++;
    handle_set(heap, table, *index, object, value);
    return true;
}

void handle_remove(struct handle_table *table, size_t index)
{
    ASSERT(handle_exists(table, index), "the handle was already removed");
    handle_file(table, index, OLDEST);
    union handle_cell *cells = handle_cells(table, index);
    if (table->kind == HANDLE_DEPENDENT)
        cells[1].object = NULL;
    cells[0].free_link = table->first_free << CELL_KIND_BITS | CELL_FREE;
    table->first_free = index + 1;
    table->in_use--;
}
