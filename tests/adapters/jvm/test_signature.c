#include "runtimes/java_signature.h"
#include "tests/support/support.h"

static void assert_name(const char *signature, const char *expected)
{
    size_t capacity = java_name_capacity(signature);
    char *name = test_malloc(capacity);
    java_type_name(signature, name);
    assert_string_equal(name, expected);
    test_free(name);
}

TEST(names_read_as_in_java)
{
    assert_name("Ljava/lang/String;", "java.lang.String");
    assert_name("LI;", "I");
    assert_name("[B", "byte[]");
    assert_name("[[[[[[[[[[Z", "boolean[][][][][][][][][][]");
    assert_name("[[Ljava/util/Map$Entry;", "java.util.Map$Entry[][]");
    assert_name("Lshop/Scenes$$Lambda$1.0x01;", "shop.Scenes$$Lambda$1/0x01");
}

TEST(a_pair_of_surrogates_becomes_one_character)
{
    assert_name("Lx/\xED\xA0\x81\xED\xB0\x80;", "x.\xF0\x90\x90\x80");
    assert_name("L\xED\xA0", "\xED\xA0");
    assert_name("", "");
}

static void assert_signature(const char *name, const char *expected)
{
    char *signature = test_malloc(java_name_capacity(name));
    java_type_signature(name, signature);
    assert_string_equal(signature, expected);
    test_free(signature);
}

TEST(names_are_spelled_as_the_jvm_would)
{
    assert_signature("java.lang.String", "Ljava/lang/String;");
    assert_signature("byte[][]", "[[B");
    assert_signature("bytes[]", "[Lbytes;");
    assert_signature("java.util.Map$Entry[]", "[Ljava/util/Map$Entry;");
    assert_signature("shop.Scenes$$Lambda$1/0x01", "Lshop/Scenes$$Lambda$1.0x01;");
    assert_signature("x.\xF0\x90\x90\x80", "Lx/\xED\xA0\x81\xED\xB0\x80;");
    assert_signature("x\xF0\x90", "Lx\xF0\x90;");
    assert_signature("", "L;");
    assert_signature("[B", "[B");
    assert_signature("Ljava/lang/String;", "Ljava/lang/String;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_read_as_in_java),
        cmocka_unit_test(names_are_spelled_as_the_jvm_would),
        cmocka_unit_test(a_pair_of_surrogates_becomes_one_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
