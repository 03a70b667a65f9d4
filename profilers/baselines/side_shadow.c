/* Direct-mapped shadow memory, after CLRProfiler: one word for every 16 bytes of address space that
 * has held an object, reached through a radix tree. No object is smaller than that, so each has a
 * cell of its own, and threads never write the same one.
 *
 * A collection scans the cells of whatever died or moved, so its cost follows bytes and not
 * objects. It lifts out all that moved before it puts any back, since ranges land on each other's
 * sources. Empty nodes are freed after a full collection. */
#include "profilers/baselines/baseline.h"

enum {
    CELL_SHIFT = 4,
    NODE_BITS = 12,
    NODE_SLOTS = 1 << NODE_BITS,
    LEAF_SHIFT = CELL_SHIFT + NODE_BITS, /* a leaf shadows 2^LEAF_SHIFT bytes */
    ROOT_SHIFT = 64 - NODE_BITS,
};

union node;
typedef _Atomic(union node *) node_link;

union node {
    node_link children[NODE_SLOTS];
    uint64_t cells[NODE_SLOTS]; /* 0, or an id above the address bit that picks half of the cell */
};

struct node_record {
    node_link *link;
    bool leaf;
};

/* The leaf that was used last. All zeros is none. */
struct finger {
    union node *leaf;
    uint64_t number;
};

struct shadow_thread {
    struct baseline_thread base;
    struct finger finger;
};

struct side_shadow {
    struct baseline base;
    node_link root;
    VEC(struct node_record) nodes; /* a parent before its children; guarded by the lock */
};

struct scan {
    struct hl_env *env;
    VEC(struct entry) moved;
};

static size_t slot_of(hl_address address, unsigned shift)
{
    return address >> shift & (NODE_SLOTS - 1);
}

/* The leaf, or NULL. Either way the answer holds for all addresses up to `last`. */
static union node *find_leaf(const struct side_shadow *shadow, hl_address address, hl_address *last)
{
    union node *node = shadow->root;
    *last = UINT64_MAX;
    for (unsigned shift = ROOT_SHIFT; node && shift >= LEAF_SHIFT; shift -= NODE_BITS) {
        node = node->children[slot_of(address, shift)];
        *last = address | ((UINT64_C(1) << shift) - 1);
    }
    return node;
}

static union node *add_node(struct hl_env *env, struct node_record record)
{
    struct side_shadow *shadow = env->profiler;
    pthread_mutex_lock(&shadow->base.lock);
    union node *node = *record.link;
    if (!node && vec_reserve(env->host->identity, &shadow->nodes, shadow->nodes.count + 1)) {
        *record.link = node = memory_zeroed(env->host->identity, sizeof *node);
        if (node)
            shadow->nodes.items[shadow->nodes.count++] = record;
    }
    pthread_mutex_unlock(&shadow->base.lock);
    return node;
}

static union node *make_leaf(struct hl_env *env, hl_address address)
{
    node_link *link = &((struct side_shadow *)env->profiler)->root;
    for (unsigned shift = ROOT_SHIFT;; shift -= NODE_BITS) {
        bool leaf = shift < LEAF_SHIFT;
        union node *node = *link;
        if (!node)
            node = add_node(env, (struct node_record){link, leaf});
        if (!node || leaf)
            return node;
        link = &node->children[slot_of(address, shift)];
    }
}

static inline bool store(struct hl_env *env, struct finger *finger, hl_address address, hl_id id)
{
    if (!finger->leaf || finger->number != address >> LEAF_SHIFT)
        *finger = (struct finger){make_leaf(env, address), address >> LEAF_SHIFT};
    if (!finger->leaf)
        return false;
    finger->leaf->cells[slot_of(address, CELL_SHIFT)] = id << 1 | (address >> 3 & 1);
    env->touched++;
    return true;
}

static void object_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    struct shadow_thread *thread = baseline_admit(env, object, type);
    if (thread && !store(env, &thread->finger, object, thread->base.newborn.id))
        out_of_memory(env);
}

/* Takes out the objects that start from `first` to `last`, which lie in this leaf, and returns how
 * many. `taken` needs room for one in each cell. */
static size_t take_from_leaf(union node *leaf, hl_address first, hl_address last,
                             struct entry *taken)
{
    size_t count = 0;
    for (uint64_t cell = first >> CELL_SHIFT; cell <= last >> CELL_SHIFT; cell++) {
        uint64_t *word = &leaf->cells[cell % NODE_SLOTS], value = *word;
        hl_address address = cell << CELL_SHIFT | (value & 1) << 3;
        bool inside = (value != 0) & (address - first <= last - first);
        taken[count] = (struct entry){address, value >> 1};
        count += inside;
        *word = value & ((uint64_t)inside - 1);
    }
    return count;
}

/* Empties the span. Its objects moved by `shift`, or died if there is an obituary. */
static bool lift(struct scan *scan, struct span span, uint64_t shift, struct obituary *dead)
{
    struct hl_env *env = scan->env;
    for (hl_address first = span.start, last; first < span.end; first = last + 1) {
        union node *leaf = find_leaf(env->profiler, first, &last);
        last = min_u64(last, span.end - 1);
        if (!leaf)
            continue;
        size_t cells = (last >> CELL_SHIFT) - (first >> CELL_SHIFT) + 1;
        if (!vec_reserve(env->host->identity, &scan->moved, scan->moved.count + cells))
            return false;
        ASSERT(scan->moved.items, "a span has at least one cell");
        struct entry *taken = scan->moved.items + scan->moved.count;
        size_t count = take_from_leaf(leaf, first, last, taken);
        env->touched += cells;
        for (size_t i = 0; dead && i < count; i++)
            obituary_add(dead, taken[i].id);
        for (size_t i = 0; !dead && i < count; i++)
            taken[i].address += shift;
        scan->moved.count += dead ? 0 : count;
    }
    return true;
}

static bool lift_collected(struct scan *scan, const struct range_log *log, struct obituary *dead)
{
    size_t next = 0;
    hl_address done = 0;
    for (size_t i = 0; i < log->collected.count; i++) {
        struct span bound = log->collected.items[i];
        done = max_u64(done, bound.start);
        for (; next < log->ranges.count && log->ranges.items[next].start < bound.end; next++) {
            struct shifted_span range = log->ranges.items[next];
            if (!lift(scan, (struct span){done, range.start}, 0, dead) ||
                (range.shift &&
                 !lift(scan, (struct span){range.start, range.end}, range.shift, NULL)))
                return false;
            done = max_u64(done, range.end);
        }
        if (!lift(scan, (struct span){done, bound.end}, 0, dead))
            return false;
    }
    return true;
}

static bool is_empty(const union node *node)
{
    return node->cells[0] == 0 &&
           memcmp(node->cells, node->cells + 1, sizeof *node - sizeof *node->cells) == 0;
}

/* Children go first, which may leave their parent empty in its turn. */
static void free_nodes(struct hl_env *env, bool only_empty)
{
    struct side_shadow *shadow = env->profiler;
    struct node_record *records = shadow->nodes.items;
    for (size_t i = shadow->nodes.count; i-- > 0;) {
        if (only_empty && !is_empty(*records[i].link))
            continue;
        memory_free(env->host->identity, *records[i].link, sizeof(union node));
        *records[i].link = NULL;
        records[i].link = NULL;
    }
    size_t kept = 0;
    for (size_t i = 0; i < shadow->nodes.count; i++)
        if (records[i].link)
            records[kept++] = records[i];
    env->touched += shadow->nodes.count;
    shadow->nodes.count = kept;
    for (struct baseline_thread *thread = shadow->base.threads; thread; thread = thread->next)
        ((struct shadow_thread *)thread)->finger = (struct finger){0};
}

static bool apply(struct hl_env *env)
{
    const struct range_log *log = &((struct side_shadow *)env->profiler)->base.log;
    struct scan scan = {.env = env};
    struct obituary dead = {.env = env};
    bool ok = lift_collected(&scan, log, &dead);
    obituary_publish(&dead);
    struct finger finger = {0};
    for (size_t i = 0; ok && i < scan.moved.count; i++)
        ok = store(env, &finger, scan.moved.items[i].address, scan.moved.items[i].id);
    vec_free(env->host->identity, &scan.moved);
    if (log->oldest_collected >= HL_CLR_GEN2)
        free_nodes(env, true);
    return ok;
}

static hl_id id_at(struct hl_env *env, hl_address object)
{
    hl_address last;
    const union node *leaf = find_leaf(env->profiler, object, &last);
    uint64_t value = leaf ? leaf->cells[slot_of(object, CELL_SHIFT)] : 0;
    return (value & 1) << 3 == object % (1 << CELL_SHIFT) ? value >> 1 : 0;
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    const struct side_shadow *shadow = env->profiler;
    for (size_t i = 0; i < shadow->nodes.count; i++) {
        const union node *node = *shadow->nodes.items[i].link;
        for (size_t cell = 0; shadow->nodes.items[i].leaf && cell < NODE_SLOTS; cell++)
            if (node->cells[cell])
                baseline_visit(env, &(struct entry){.id = node->cells[cell] >> 1}, 1, visit, user);
    }
    return HL_OK;
}

static hl_status initialize(struct hl_env *env)
{
    return baseline_initialize(env, sizeof(struct side_shadow), sizeof(struct shadow_thread));
}

static void destroy(struct hl_env *env)
{
    struct side_shadow *shadow = env->profiler;
    free_nodes(env, false);
    vec_free(env->host->identity, &shadow->nodes);
    baseline_destroy(env);
}

BASELINE_STRATEGY(side_shadow_strategy, "side-shadow",
                  "shadow memory with a cell for every 16 heap bytes, as in CLRProfiler");
