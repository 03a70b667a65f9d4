/* Paths and dominators on graphs that are made by hand: random, deep and huge. With an argument,
 * the last two have their full size. */
#include "base/random.h"
#include "lab/heap/heap_graph.h"
#include "lab/heap/why.h"
#include "tests/support/support.h"

static uint64_t depth = 20000, width = 50000;

struct built {
    struct heap_graph graph;
    struct why why;
};

static void add(struct built *built, struct graph_item item, const char *name)
{
    if (heap_graph_add(&built->graph, &built->why.symbols, &item, name) != HL_OK)
        fail();
}

static void object(struct built *built, uint64_t key, const char *type)
{
    add(built, (struct graph_item){GRAPH_OBJECT, key, .bytes = 16}, type);
}

/* From 0, it is a root. */
static void edge(struct built *built, uint64_t from, uint64_t to)
{
    add(built,
        from ? (struct graph_item){GRAPH_REFERENCE, from, .target = to}
             : (struct graph_item){GRAPH_ROOT, to},
        NULL);
}

static const struct path_step *explain(struct built *built, const char *type)
{
    struct why *why = &built->why;
    why->type_number = symbol_number(&why->symbols, type);
    assert_ok(heap_graph_link(&built->graph));
    assert_ok(why_find_paths(&built->graph, why));
    assert_ok(why_find_holders(&built->graph, why));
    assert_true(why->paths.count > 0);
    return &why->steps.items[why->paths.items[0]];
}

static void release(struct built *built)
{
    heap_graph_free(&built->graph);
    why_free(&built->why);
}

static uint64_t reached_without(const struct heap_graph *graph, uint32_t gone)
{
    uint64_t reached = 1;
    for (uint64_t before = 0; before != reached;) {
        before = reached;
        for (uint32_t node = 0; node < graph->nodes.count; node++)
            for (uint32_t i = graph->first_edge.items[node]; i < graph->first_edge.items[node + 1];
                 i++)
                if ((reached >> node & 1) && edge_target(graph, i) != gone)
                    reached |= UINT64_C(1) << edge_target(graph, i);
    }
    return reached;
}

static uint64_t dominated_in(const struct dominators *tree, uint32_t node)
{
    uint64_t below = 0;
    for (size_t place = 1; place < tree->nodes.count; place++)
        if (tree->nodes.items[place] == node ||
            below >> tree->nodes.items[tree->nearest.items[place]] & 1)
            below |= UINT64_C(1) << tree->nodes.items[place];
    return below;
}

TEST(a_node_dominates_what_is_lost_without_it)
{
    struct random random = random_stream(test_seed(), "graphs");
    for (int round = 0; round < 300; round++) {
        struct built built = {0};
        struct dominators tree;
        uint64_t count = random_between(&random, 1, 40);
        for (uint64_t key = count; key > 0; key--)
            object(&built, key, "Node");
        edge(&built, 0, 1);
        for (uint64_t left = random_between(&random, count, 3 * count); left > 0; left--)
            edge(&built, random_below(&random, count + 1), random_between(&random, 1, count + 1));
        assert_ok(heap_graph_link(&built.graph));
        assert_ok(dominators_find(&built.graph, &tree));
        uint64_t all = reached_without(&built.graph, NO_NODE);
        for (uint32_t node = 1; node <= count; node++)
            assert_int_equal(dominated_in(&tree, node), all & ~reached_without(&built.graph, node));
        dominators_free(&tree);
        release(&built);
    }
}

static void chain(struct built *built, const char *const types[], uint64_t kinds,
                  struct random *random)
{
    for (uint64_t key = 1; key <= depth; key++) {
        object(built, key,
               key == depth ? "End" : types[random ? random_below(random, kinds) : key % kinds]);
        edge(built, key - 1, key);
        if (key > 1)
            edge(built, key, key - 1);
    }
}

static const char *const letters[] = {"A", "B", "C", "D", "E"};

TEST(a_deep_list_is_a_few_steps)
{
    static const uint32_t most_steps[] = {[1] = 2, [2] = 6, [3] = 9};
    for (uint64_t kinds = 1; kinds < COUNT_OF(most_steps); kinds++) {
        struct built built = {0};
        chain(&built, letters, kinds, NULL);
        const struct path_step *end = explain(&built, "End");
        assert_int_equal(end->shortest, depth);
        assert_in_range(end->length, 2, most_steps[kinds]);
        assert_int_equal(built.why.holders.items[kinds - 1].retained, 16 * depth);
        release(&built);
    }
}

TEST(a_deep_list_with_no_pattern_has_a_gap)
{
    struct built built = {0};
    struct random random = random_stream(test_seed(), "types");
    chain(&built, letters, COUNT_OF(letters), &random);
    const struct path_step *end = explain(&built, "End");
    assert_int_equal(end->shortest, depth);
    assert_true(built.why.steps.items[end->parent].gap);
    assert_true(built.why.steps.count < 2 * MOST_STEPS);
    release(&built);
}

/* Each leaf hangs from the end of a long list and from the array before it, which makes a search
 * for common ancestors take quadratic time. */
TEST(a_huge_graph_with_shared_leaves)
{
    struct built built = {0};
    uint64_t half = width / 2, array = width + 1;
    object(&built, array, "Array");
    edge(&built, 0, array);
    for (uint64_t key = 1; key <= half; key++) {
        object(&built, key, "Link");
        edge(&built, key > 1 ? key - 1 : array, key);
    }
    for (uint64_t key = half + 1; key <= width; key++) {
        object(&built, key, "Leaf");
        edge(&built, half, key);
        edge(&built, array, key);
    }
    const struct path_step *end = explain(&built, "Leaf");
    assert_int_equal(end->objects, half);
    assert_int_equal(end->longest, 2);
    assert_int_equal(built.why.holders.count, 1);
    assert_string_equal(built.why.holders.items[0].type, "Array");
    assert_int_equal(built.why.holders.items[0].retained, 16 * array);
    release(&built);
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1) {
        depth = 1000000;
        width = 10000000;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_dominates_what_is_lost_without_it),
        cmocka_unit_test(a_deep_list_is_a_few_steps),
        cmocka_unit_test(a_deep_list_with_no_pattern_has_a_gap),
        cmocka_unit_test(a_huge_graph_with_shared_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
