#include "base/random.h"
#include "hosts/clr/catalog.h"
#include "tests/support/support.h"

#include <stdio.h>

static int open_catalog(void **state)
{
    *state = test_calloc(1, sizeof(struct catalog));
    return !catalog_init(*state);
}

static int close_catalog(void **state)
{
    catalog_free(*state);
    test_free(*state);
    return 0;
}

static uint32_t add(struct catalog *catalog, const char *name)
{
    uint32_t number = catalog_add_class(catalog, catalog->classes_by_source.count + 1000, name);
    assert_true(number);
    return number;
}

/* `nest` lists the definitions from the inside out, as "Inner in N.Outer". */
static void assert_class(struct catalog *catalog, uint32_t number, const char *in_events,
                         const char *nest)
{
    char text[LONGEST_NAME];
    catalog_spell(catalog, number, text, sizeof text);
    assert_string_equal(text, in_events);
    size_t used = 0;
    text[0] = '\0';
    for (uint32_t each = class_numbered(catalog, number)->definition; each;
         each = definition_numbered(catalog, each)->enclosing)
        used += (size_t)sprintf(text + used, "%s%s", used ? " in " : "",
                                definition_numbered(catalog, each)->name);
    assert_string_equal(text, nest);
}

TEST(names_are_taken_apart_as_metadata_has_them)
{
    static const char *const cases[][3] = {
        {"Shop.Order", "Shop.Order", "Shop.Order"},
        {"Shop.Order+Line", "Line", "Line in Shop.Order"},
        {"java.util.Map$Entry", "Entry", "Entry in java.util.Map"},
        {"N.Map<A, N.List<B[]>>.Entry", "Entry[A,N.List`1[B[]]]", "Entry in N.Map`2"},
        {"N.Outer<A>.Inner<B, C>", "Inner`2[A,B,C]", "Inner`2 in N.Outer`1"},
        {"N.Program.<>c__0<A>", "<>c__0`1[A]", "<>c__0`1 in N.Program"},
        {"N.Program.<<Main>$>d__0", "<<Main>$>d__0", "<<Main>$>d__0 in N.Program"},
        {"<PrivateImplementationDetails>", "<PrivateImplementationDetails>",
         "<PrivateImplementationDetails>"},
        {"System.Func`3", "System.Func`3", "System.Func`3"},
        {"a.B$$Lambda/0x01", "a.B$$Lambda/0x01", "a.B$$Lambda/0x01"},
        {"int[][,]", "System.Int32[,][]", ""},
        {"void*[]", "System.Void*[]", ""},
        {"N.Broken<A", "N.Broken<A", "N.Broken<A"},
        {"[]", "[]", "[]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_class(*state, add(*state, cases[i][0]), cases[i][1], cases[i][2]);
}

TEST(a_length_is_the_one_that_gives_the_size)
{
    assert_int_equal(catalog_length(*state, add(*state, "System.Byte[]"), 84976 + 24), 84976);
    assert_int_equal(catalog_length(*state, add(*state, "char[]"), 24 + 2 * 5), 5);
    assert_int_equal(catalog_length(*state, add(*state, "System.String"), 22 + 2 * 9), 9);
    assert_int_equal(catalog_length(*state, add(*state, "A[,]"), 40 + 8 * 12), 12);
    assert_int_equal(catalog_length(*state, add(*state, "A[]"), 16), 0);
    assert_int_equal(catalog_length(*state, add(*state, "A"), 4000), 0);
}

TEST(an_element_is_the_class_of_that_name_but_namesakes_stay_apart)
{
    uint32_t array = add(*state, "A[]"), first = add(*state, "A"), second = add(*state, "A");
    assert_int_equal(class_numbered(*state, array)->element, first);
    assert_int_not_equal(second, first);
}

TEST(an_unloaded_class_gives_its_number_to_the_next_with_its_id)
{
    uint32_t number = catalog_add_class(*state, 1, "A");
    catalog_unload_class(*state, number);
    assert_int_equal(catalog_find_class(*state, 1), 0);
    assert_int_equal(catalog_add_class(*state, 1, "B"), number);
    assert_class(*state, number, "B", "B");
    assert_class(*state, add(*state, "A[]"), "A[]", "");
}

TEST(a_class_that_an_array_is_made_of_outlasts_its_unloading)
{
    uint32_t element = catalog_add_class(*state, 1, "A"),
             array = catalog_add_class(*state, 2, "A[]");
    catalog_unload_class(*state, element);
    assert_int_not_equal(catalog_add_class(*state, 1, "B"), element);
    assert_class(*state, array, "A[]", "");
}

TEST(a_method_is_split_from_its_class)
{
    static const char *const cases[][3] = {{"Shop.Cart.Add", "Shop.Cart", "Add"},
                                           {"Shop.Cart..ctor", "Shop.Cart", ".ctor"},
                                           {"N.P.<A.B>g__L|0", "N.P", "<A.B>g__L|0"},
                                           {"main", "<Module>", "main"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t number = catalog_add_function(*state, i + 1, cases[i][0]);
        const struct function *function = function_numbered(*state, number);
        assert_string_equal(function->name, cases[i][2]);
        assert_class(*state, function->owner, cases[i][1], cases[i][1]);
    }
}

TEST(no_name_is_refused)
{
    static const char letters[] = "<<>>[][],.+$`a *";
    struct random random = {test_seed()};
    char name[4097], spelled[LONGEST_NAME];
    for (uint64_t round = 1; round <= 2000; round++) {
        size_t length = random_below(&random, round % 100 ? 16 : sizeof name);
        for (size_t i = 0; i < length; i++)
            name[i] = letters[random_below(&random, sizeof letters - 1)];
        name[length] = '\0';
        catalog_spell(*state, add(*state, name), spelled, sizeof spelled);
        assert_true(catalog_add_function(*state, round, name));
    }
    size_t depth = (sizeof name - 2) / 3;
    for (size_t i = 0; i < depth; i++)
        name[2 * i] = 'A', name[2 * i + 1] = '<', name[2 * depth + 1 + i] = '>';
    name[2 * depth] = 'B', name[3 * depth + 1] = '\0';
    catalog_spell(*state, add(*state, name), spelled, sizeof spelled);
    assert_memory_equal(spelled, "A`1[A`1[", 8);
}

#define WITH_CATALOG(test) cmocka_unit_test_setup_teardown(test, open_catalog, close_catalog)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_CATALOG(names_are_taken_apart_as_metadata_has_them),
        WITH_CATALOG(a_length_is_the_one_that_gives_the_size),
        WITH_CATALOG(an_element_is_the_class_of_that_name_but_namesakes_stay_apart),
        WITH_CATALOG(an_unloaded_class_gives_its_number_to_the_next_with_its_id),
        WITH_CATALOG(a_class_that_an_array_is_made_of_outlasts_its_unloading),
        WITH_CATALOG(a_method_is_split_from_its_class),
        WITH_CATALOG(no_name_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
