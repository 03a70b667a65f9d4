/* The two classic tree benchmarks. Each tree is counted in the real heap once it is built.
 *
 * A subtree of depth d is built in locals 2d and 2d + 1, so one frame serves the whole recursion.
 */
#include "workloads/source.h"

#include <inttypes.h>

enum { MAX_DEPTH = 30, MIN_DEPTH = 4, LOCALS = 2 * (MAX_DEPTH + 3) };

struct forest {
    struct player *player;
    uint32_t node, top_down, bottom_up;
    uint64_t node_size;
    struct place tree; /* the last one built */
};

static struct forest plant(struct player *player, const char *node, uint64_t node_size)
{
    struct forest forest = {.player = player, .node_size = node_size};
    forest.node = play_type(player, node);
    player_name_slot(player, forest.node, "left");
    player_name_slot(player, forest.node, "right");
    forest.top_down = play_method(player, "Trees.Populate");
    forest.bottom_up = play_method(player, "Trees.MakeTree");
    forest.tree = player_take_root(player);
    return forest;
}

static uint64_t nodes_in_tree(uint64_t depth)
{
    return (UINT64_C(2) << depth) - 1;
}

static inline void new_node(const struct forest *forest, uint32_t local)
{
    play_new(forest->player, 0, LOCAL(local), forest->node, forest->node_size, 2);
}

/* NOLINTBEGIN(misc-no-recursion): no deeper than the tree */
/* In both of these, the depth is at least 1, and the last argument is a local. */
static void grow_bottom_up(const struct forest *forest, uint32_t depth, uint32_t to)
{
    struct player *player = forest->player;
    uint32_t left = 2 * depth, right = left + 1;
    if (depth == 1) {
        new_node(forest, left);
        new_node(forest, right);
    } else if (player_ok(player)) {
        grow_bottom_up(forest, depth - 1, left);
        grow_bottom_up(forest, depth - 1, right);
    }
    new_node(forest, to);
    play_store(player, 0, LOCAL(to), 0, LOCAL(left));
    play_store(player, 0, LOCAL(to), 1, LOCAL(right));
}

/* Stores young objects into older ones, which is what the write barrier is for. */
static void grow_top_down(const struct forest *forest, uint32_t depth, uint32_t parent)
{
    struct player *player = forest->player;
    uint32_t left = 2 * depth, right = left + 1;
    new_node(forest, left);
    play_store(player, 0, LOCAL(parent), 0, LOCAL(left));
    new_node(forest, right);
    play_store(player, 0, LOCAL(parent), 1, LOCAL(right));
    if (depth > 1 && player_ok(player)) {
        grow_top_down(forest, depth - 1, left);
        grow_top_down(forest, depth - 1, right);
    }
}

static uint64_t count_nodes(hl_ref node)
{
    hl_ref left = hl_load(node, 0), right = hl_load(node, 1);
    return 1 + (left ? count_nodes(left) : 0) + (right ? count_nodes(right) : 0);
}
/* NOLINTEND(misc-no-recursion) */

static uint64_t check_tree(struct player *player, struct place tree, uint64_t depth)
{
    hl_ref root = player_ok(player) ? player_peek(player, 0, tree) : NULL;
    uint64_t nodes = root ? count_nodes(root) : 0;
    if (nodes != nodes_in_tree(depth))
        player_fail(player, HL_CORRUPT, "a tree of depth %" PRIu64 " has %" PRIu64 " nodes", depth,
                    nodes);
    return nodes;
}

static void build(const struct forest *forest, uint32_t method, uint64_t depth, struct place to)
{
    play_enter(forest->player, 0, method, LOCALS);
    if (method == forest->bottom_up) {
        grow_bottom_up(forest, (uint32_t)depth, 0);
    } else {
        new_node(forest, 0);
        grow_top_down(forest, (uint32_t)depth, 0);
    }
    play_copy(forest->player, 0, to, LOCAL(0));
    play_leave(forest->player, 0);
}

/* Builds, counts and drops trees. Returns the sum of their nodes. */
static uint64_t churn(const struct forest *forest, uint32_t method, uint64_t depth, uint64_t trees)
{
    uint64_t nodes = 0;
    for (; trees > 0 && player_ok(forest->player); trees--) {
        build(forest, method, depth, forest->tree);
        nodes += check_tree(forest->player, forest->tree, depth);
        play_copy(forest->player, 0, forest->tree, NOWHERE);
    }
    return nodes;
}

static const struct hl_setting trees_depth =
    HL_SETTING(COUNT, "trees.depth", "binary-trees: the depth of the long-lived tree",
               .initial = 16, .min = MIN_DEPTH, .max = MAX_DEPTH);

static void play_binary_trees(struct player *player, const char *path)
{
    (void)path;
    uint64_t deepest = settings_get(player->settings, &trees_depth);
    struct forest forest = plant(player, "Trees.Node", 24);
    uint64_t nodes = churn(&forest, forest.bottom_up, deepest + 1, 1);
    player_say(player, "stretch tree of depth %" PRIu64 "\t check: %" PRIu64 "\n", deepest + 1,
               nodes);

    struct place long_lived = player_take_root(player);
    build(&forest, forest.bottom_up, deepest, long_lived);
    for (uint64_t depth = MIN_DEPTH; depth <= deepest; depth += 2) {
        uint64_t trees = UINT64_C(1) << (deepest - depth + MIN_DEPTH);
        nodes = churn(&forest, forest.bottom_up, depth, trees);
        player_say(player, "%" PRIu64 "\t trees of depth %" PRIu64 "\t check: %" PRIu64 "\n", trees,
                   depth, nodes);
    }
    nodes = check_tree(player, long_lived, deepest);
    player_say(player, "long lived tree of depth %" PRIu64 "\t check: %" PRIu64 "\n", deepest,
               nodes);
}

static const struct hl_setting gcbench_depth =
    HL_SETTING(COUNT, "gcbench.depth",
               "gcbench: the depth of the long-lived tree; the first, temporary tree is 2 deeper",
               .initial = 16, .min = MIN_DEPTH, .max = MAX_DEPTH - 1);

static void play_gcbench(struct player *player, const char *path)
{
    enum { DOUBLES = 500000, ARRAY_SIZE = 16 + 8 * DOUBLES };
    (void)path;
    uint64_t deepest = settings_get(player->settings, &gcbench_depth), stretch = deepest + 2;
    struct forest forest = plant(player, "GCBench.Node", 32);
    uint64_t nodes = churn(&forest, forest.bottom_up, stretch, 1);

    struct place long_lived = player_take_root(player);
    struct place array = player_take_root(player);
    build(&forest, forest.top_down, deepest, long_lived);
    play_new(player, 0, array, play_type(player, "System.Double[]"), ARRAY_SIZE, 0);
    for (uint64_t depth = MIN_DEPTH; depth <= deepest; depth += 2) {
        uint64_t trees = 2 * nodes_in_tree(stretch) / nodes_in_tree(depth);
        nodes += churn(&forest, forest.top_down, depth, trees);
        nodes += churn(&forest, forest.bottom_up, depth, trees);
        player_say(player, "%" PRIu64 " trees of depth %" PRIu64 ", top down and bottom up\n",
                   trees, depth);
    }
    nodes += check_tree(player, long_lived, deepest);
    player_say(player, "%" PRIu64 " nodes in all\n", nodes);
}

const struct source_kind binary_trees_workload = {
    "binary-trees",
    "many short-lived trees beside one long-lived tree",
    (const struct hl_setting *const[]){&trees_depth, NULL},
    play_binary_trees,
};

const struct source_kind gcbench_workload = {
    "gcbench",
    "Boehm's GCBench: trees built top down and bottom up, and one large array",
    (const struct hl_setting *const[]){&gcbench_depth, NULL},
    play_gcbench,
};
