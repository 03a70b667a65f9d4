#include "profilers/side_table/directory.h"

enum { LEAST_CAPACITY = 4 };

void directory_put(struct directory *directory, struct block block)
{
    size_t at = directory_home(directory, tile_of(block.start));
    while (directory->slots[at].count > 0)
        at = directory_next(directory, at);
    directory->slots[at] = block;
    directory->count++;
}

/* It is kept between an eighth and three quarters full. */
bool directory_fit(struct directory *directory, const struct hl_allocator *allocator, size_t more)
{
    size_t wanted = directory->count + more;
    if (wanted <= directory->capacity / 4 * 3 && wanted >= directory->capacity / 8)
        return true;
    struct directory fitted = {.capacity = LEAST_CAPACITY};
    while (wanted > fitted.capacity / 4 * 3)
        fitted.capacity *= 2;
    fitted.slots = memory_zeroed(allocator, fitted.capacity * sizeof *fitted.slots);
    if (!fitted.slots)
        return false;
    for (size_t at = 0; at < directory->capacity; at++)
        if (directory->slots[at].count > 0)
            directory_put(&fitted, directory->slots[at]);
    memory_free(allocator, directory->slots, directory->capacity * sizeof *directory->slots);
    *directory = fitted;
    return true;
}

/* Blocks that had been pushed past the hole move back into it, so no search ends too soon. */
struct block directory_take(struct directory *directory, uint64_t tile)
{
    struct block *slots = directory->slots, *found = directory_find(directory, tile);
    if (!found)
        return (struct block){0};
    struct block taken = *found;
    size_t hole = (size_t)(found - slots), mask = directory->capacity - 1;
    for (size_t at = directory_next(directory, hole); slots[at].count > 0;
         at = directory_next(directory, at)) {
        size_t pushed = (at - directory_home(directory, tile_of(slots[at].start))) & mask;
        if (pushed >= ((at - hole) & mask)) {
            slots[hole] = slots[at];
            hole = at;
        }
    }
    slots[hole] = (struct block){0};
    directory->count--;
    return taken;
}

/* Asks for each tile, or reads every slot if there are fewer of those. */
bool directory_list(const struct directory *directory, uint64_t first, uint64_t last,
                    const struct hl_allocator *allocator, tile_list *tiles)
{
    uint64_t spanned = last / TILE_BYTES - first / TILE_BYTES + 1;
    for (size_t i = 0; i < min_u64(spanned, directory->capacity); i++) {
        const struct block *block = spanned < directory->capacity
                                        ? directory_find(directory, tile_of(first) + i * TILE_BYTES)
                                        : &directory->slots[i];
        if (block && block->count > 0 && block->start <= last &&
            address_at(tile_of(block->start), block->last) >= first &&
            !vec_push(allocator, tiles, tile_of(block->start)))
            return false;
    }
    return true;
}

void directory_free(struct directory *directory, struct table_memory memory)
{
    for (size_t at = 0; at < directory->capacity; at++)
        block_free(&directory->slots[at], memory);
    memory_free(memory.identity, directory->slots, directory->capacity * sizeof *directory->slots);
    *directory = (struct directory){0};
}
