/* A proxy is what a refereed program holds in place of an object: a block from malloc with the
 * object's layout, whose slots lead to other proxies. The program's payload lives there, so the
 * object in the heap is free to carry the referee's signature.
 *
 * The collector uses an address again at once, and a stale pointer into the heap would often lead
 * to some other object. A proxy's address is not used again for a long time. When its object dies,
 * or could have moved, the proxy is poisoned and waits in a quarantine, where it is still known.
 *
 * A proxy's header always has the barrier flag, so every hl_store calls the library. */
#ifndef REFEREE_EMBEDDED_PROXIES_H
#define REFEREE_EMBEDDED_PROXIES_H

#include "base/map.h"
#include "gc/gc.h"
#include "referee/model.h"

/* This record is never poisoned. What the program sees follows it in the same block. */
struct proxy {
    _Alignas(8) uint64_t serial;
    uint64_t size;
    uint64_t stale_since; /* the number of a collection, or 0 */
    hl_type *type;
    struct proxy *next_stale;
    uint32_t slots, site;
    node_id node;
    uint8_t generation; /* of its object, before the collection that is running */
    bool pinned, freed;
};

struct proxies {
    VEC(struct proxy *) by_node; /* those that are not stale, or NULL */
    struct map by_address;       /* all of them */
    struct proxy *oldest_stale, *newest_stale;
    uint64_t stale_bytes, quarantine; /* the second limits the first, but for one collection's */
};

static inline hl_ref proxy_reference(const struct proxy *proxy)
{
    return (hl_ref)(proxy + 1);
}

/* For a new object. NULL if memory ran out. */
struct proxy *proxy_create(struct proxies *proxies, const struct model *model, node_id id,
                           hl_type *type);

/* These two take any pointer at all, and give NULL if they find no proxy. The second finds the one
 * that has this slot, or whose last slot comes shortly before it. */
struct proxy *proxy_at(const struct proxies *proxies, hl_ref reference);
struct proxy *proxy_with_slot(const struct proxies *proxies, hl_ref *slot);

/* Once the model has been brought up to date with a collection: makes the proxies of the dead
 * stale, replaces those whose objects were free to move, and updates the slots that lead there. */
void proxies_follow(struct proxies *proxies, const struct model *model,
                    const struct collection *collection);

void proxies_destroy(struct proxies *proxies);

#endif
