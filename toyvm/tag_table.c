#include "toyvm/tag_table.h"

void tag_table_open(struct heap *heap, struct tag_table *table,
                    const struct hl_allocator *allocator)
{
    *table = (struct tag_table){0};
    handle_table_open(heap, &table->objects, HANDLE_WEAK_LONG, allocator);
}

void tag_table_close(struct heap *heap, struct tag_table *table)
{
    vec_free(table->objects.allocator, &table->values);
    map_free(table->objects.allocator, &table->index_at);
    handle_table_close(heap, &table->objects);
}

uint64_t tag_get(const struct tag_table *table, const struct hl_object *object)
{
    const uint64_t *index = map_find(&table->index_at, (uintptr_t)object);
    return index ? table->values.items[*index] : 0;
}

bool tag_set(const struct heap *heap, struct tag_table *table, struct hl_object *object,
             uint64_t tag)
{
    const struct hl_allocator *allocator = table->objects.allocator;
    const uint64_t *known = map_find(&table->index_at, (uintptr_t)object);
    if (known && tag) {
        table->values.items[*known] = tag;
    } else if (known) {
        handle_remove(&table->objects, *known);
        map_remove(&table->index_at, (uintptr_t)object);
    } else if (tag) {
        size_t index;
        if (!handle_add(heap, &table->objects, object, NULL, &index))
            return false;
        if (!vec_extend(allocator, &table->values, index + 1) ||
            !map_put(allocator, &table->index_at, (uintptr_t)object, index)) {
            handle_remove(&table->objects, index);
            return false;
        }
        table->values.items[index] = tag;
    }
    return true;
}

bool tag_table_rehash(struct tag_table *table)
{
    struct handle_table *objects = &table->objects;
    map_clear(&table->index_at);
    for (size_t index = 0; (index = handle_next(objects, index, OLDEST)) < objects->entries;
         index++)
        map_put(objects->allocator, &table->index_at,
                (uintptr_t)handle_cells(objects, index)->object, index);
    return table->index_at.count < objects->in_use;
}

bool tag_table_take_dead(struct tag_table *table, size_t *index, uint64_t *tag)
{
    for (; *index < table->objects.entries; ++*index) {
        if (handle_exists(&table->objects, *index) &&
            !handle_cells(&table->objects, *index)->object) {
            *tag = table->values.items[*index];
            handle_remove(&table->objects, *index);
            return true;
        }
    }
    return false;
}
