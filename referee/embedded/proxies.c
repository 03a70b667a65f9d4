#include "referee/embedded/proxies.h"

#include "referee/embedded/poison.h"

#include <stdlib.h>

/* hl_store tells the library only where the slot is. So `by_address` has an entry for a proxy's
 * header, and one for every so many words of its slots. */
enum { WORDS_BETWEEN_ENTRIES = 16 };

static uint64_t key_of(const struct proxy *proxy, uint64_t word)
{
    return (uintptr_t)proxy_reference(proxy) + word * WORD;
}

static void destroy(struct proxies *proxies, struct proxy *proxy)
{
    for (uint64_t word = 0; word <= proxy->slots; word += WORDS_BETWEEN_ENTRIES)
        map_remove(&proxies->by_address, key_of(proxy, word));
    unpoison(proxy_reference(proxy), (size_t)proxy->size);
    free(proxy);
}

/* A zeroed proxy with this record. NULL if memory ran out. */
static struct proxy *add(struct proxies *proxies, const struct proxy *record)
{
    struct proxy *proxy = calloc(1, sizeof *proxy + (size_t)record->size);
    if (!proxy)
        return NULL;
    *proxy = *record;
    proxy_reference(proxy)->header = HEADER_OLD;
    for (uint64_t word = 0; word <= proxy->slots; word += WORDS_BETWEEN_ENTRIES) {
        if (!map_put(&bulk_allocator, &proxies->by_address, key_of(proxy, word),
                     (uintptr_t)proxy)) {
            destroy(proxies, proxy);
            return NULL;
        }
    }
    return proxies->by_node.items[proxy->node] = proxy;
}

struct proxy *proxy_create(struct proxies *proxies, const struct model *model, node_id id,
                           hl_type *type)
{
    const struct node *node = node_at(model, id);
    if (!vec_extend(&bulk_allocator, &proxies->by_node, (size_t)id + 1))
        return NULL;
    return add(proxies, &(struct proxy){.serial = node->serial,
                                        .size = node->size,
                                        .type = type,
                                        .slots = node->slots,
                                        .site = birth_of(model, id)->site,
                                        .node = id,
                                        .generation = node->generation});
}

static struct proxy *entry_at(const struct proxies *proxies, uintptr_t address)
{
    const uint64_t *entry = map_find(&proxies->by_address, address);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the map's values are pointers */
    return entry ? (struct proxy *)(uintptr_t)*entry : NULL;
}

struct proxy *proxy_at(const struct proxies *proxies, hl_ref reference)
{
    struct proxy *proxy = reference ? entry_at(proxies, (uintptr_t)reference) : NULL;
    return proxy && proxy_reference(proxy) == reference ? proxy : NULL;
}

struct proxy *proxy_with_slot(const struct proxies *proxies, hl_ref *slot)
{
    struct proxy *proxy = NULL;
    for (uintptr_t back = 0; back < WORDS_BETWEEN_ENTRIES && !proxy; back++)
        proxy = entry_at(proxies, (uintptr_t)slot - back * WORD);
    return proxy;
}

static void make_stale(struct proxies *proxies, struct proxy *proxy, uint64_t collection)
{
    proxy->stale_since = collection;
    poison(proxy_reference(proxy), (size_t)proxy->size);
    *(proxies->oldest_stale ? &proxies->newest_stale->next_stale : &proxies->oldest_stale) = proxy;
    proxies->newest_stale = proxy;
    proxies->stale_bytes += sizeof *proxy + proxy->size;
}

static void trim_quarantine(struct proxies *proxies, uint64_t most_bytes)
{
    while (proxies->oldest_stale && proxies->stale_bytes > most_bytes) {
        struct proxy *proxy = proxies->oldest_stale;
        proxies->oldest_stale = proxy->next_stale;
        proxies->stale_bytes -= sizeof *proxy + proxy->size;
        destroy(proxies, proxy);
    }
}

/* A program that counts on such an object staying where it is works only by luck. The purpose of
 * gc.every is to show that, so its collections count as if they had taken in every generation. */
static bool was_free_to_move(const struct proxy *proxy, const struct collection *collection)
{
    if (proxy->pinned)
        return false;
    if (proxy->generation == LOH)
        return collection->compacts_large;
    unsigned age = collection->reason == GC_STRESS ? OLDEST : collection->age;
    return collection->compacts && proxy->generation <= age;
}

/* If memory runs out, the proxy stays. That only lets a stale reference to it go unseen. */
static void replace(struct proxies *proxies, struct proxy *proxy, uint64_t collection)
{
    struct proxy *fresh = add(proxies, proxy);
    if (!fresh)
        return;
    memcpy(proxy_reference(fresh), proxy_reference(proxy), (size_t)proxy->size);
    make_stale(proxies, proxy, collection);
}

static void update_slots(const struct proxies *proxies, const struct proxy *proxy,
                         struct node *node)
{
    for (uint32_t slot = 0; slot < proxy->slots; slot++) {
        node_id target = edge_node(node, slot);
        if (target)
            *slot_at(proxy_reference(proxy), slot) =
                proxy_reference(proxies->by_node.items[target]);
    }
}

void proxies_follow(struct proxies *proxies, const struct model *model,
                    const struct collection *collection)
{
    struct proxy **by_node = proxies->by_node.items;
    trim_quarantine(proxies, proxies->quarantine);
    for (node_id id = 1; id < proxies->by_node.count; id++) {
        struct proxy *proxy = by_node[id];
        if (proxy && proxy->serial != node_at(model, id)->serial) {
            proxy->freed = true;
            make_stale(proxies, proxy, collection->number);
            by_node[id] = NULL;
        } else if (proxy && was_free_to_move(proxy, collection)) {
            replace(proxies, proxy, collection->number);
        }
    }
    for (node_id id = 1; id < proxies->by_node.count; id++) {
        if (by_node[id]) {
            by_node[id]->generation = node_at(model, id)->generation;
            update_slots(proxies, by_node[id], node_at(model, id));
        }
    }
}

void proxies_destroy(struct proxies *proxies)
{
    trim_quarantine(proxies, 0);
    for (size_t id = 0; id < proxies->by_node.count; id++)
        free(proxies->by_node.items[id]);
    vec_free(&bulk_allocator, &proxies->by_node);
    map_free(&bulk_allocator, &proxies->by_address);
}
