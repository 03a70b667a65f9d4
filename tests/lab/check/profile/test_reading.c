/* The reader of profiles, and the names in them as real profilers spell them. */
#include "lab/check/profile_file.h"
#include "lab/check/profile_names.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

/* The entries as "frame;frame|label=value", with a space after each; or else the message. */
static struct hl_error read_from(int file, enum profile_measure measure, bool among_other_text)
{
    struct profile_file profile = {"p", measure, among_other_text};
    struct hl_error text = {""};
    lseek(file, 0, SEEK_SET);
    hl_status status = profile_file_read(&profile, file, &text);
    assert_true(status == HL_OK || status == HL_INVALID);
    for (size_t i = 0; status == HL_OK && i < profile.entries.count; i++) {
        const struct profile_entry *entry = &profile.entries.items[i];
        for (size_t part = 0; part < entry->frames + entry->labels; part++) {
            const char *separator = part >= entry->frames ? "|" : part ? ";" : "";
            error_append(&text, "%s%s", separator,
                         profile.texts.texts.items[profile.parts.items[entry->first + part]]);
        }
        error_append(&text, "=%g ", entry->value);
    }
    profile_file_free(&profile);
    return text;
}

static int file_of(const char *bytes, size_t length)
{
    int file = memfd_create("profile", 0);
    assert_int_equal(write(file, bytes, length), length);
    return file;
}

static int gzipped(const char *bytes, size_t length, size_t times)
{
    int file = memfd_create("profile", 0);
    gzFile stream = gzdopen(dup(file), "w1");
    for (; times > 0; times--)
        gzfwrite(bytes, 1, length, stream);
    assert_int_equal(gzclose(stream), Z_OK);
    return file;
}

#define FILE_OF(literal) file_of(literal, sizeof(literal) - 1)
#define assert_reads(file, measure, expected) \
    assert_string_equal(read_from(file, measure, false).message, expected)
#define assert_refused(file, part)                                 \
    do {                                                           \
        struct hl_error said = read_from(file, LIVE_BYTES, false); \
        assert_contains(said.message, part);                       \
    } while (0)

TEST(folded_stacks_read_the_same_however_they_were_saved)
{
    static const char *const texts[] = {
        "a;b c;T 12\nd 1.5e+06\n",
        "\357\273\277a;b c;T 12\r\nd 1500000\r\n",
        "# a heading\ra;b c;T\t12  \r\rnothing 0\rd   1500000.0",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_reads(file_of(texts[i], strlen(texts[i])), LIVE_BYTES, "a;b c;T=12 d=1.5e+06 ");
        assert_reads(gzipped(texts[i], strlen(texts[i]), 1), LIVE_BYTES, "a;b c;T=12 d=1.5e+06 ");
    }
}

TEST(a_line_without_a_plain_number_is_named)
{
    static const char *const values[] = {"-1",  "1,024", "12k",  "nan",
                                         "inf", "0x10",  "1e99", "1.2.3"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        char text[64];
        size_t length = (size_t)snprintf(text, sizeof text, "a 1\r\nb %s\nc 2\n", values[i]);
        assert_refused(file_of(text, length),
                       "at p:2, a line of folded stacks ends with a space and");
        assert_refused(file_of(text, length), values[i]);
        assert_string_equal(read_from(file_of(text, length), LIVE_BYTES, true).message, "a=1 c=2 ");
    }
    assert_refused(FILE_OF("a\0 \0001\0\n\0"), "neither a whole pprof profile nor folded stacks");
}

TEST(a_gzip_stream_must_be_whole_and_within_the_limit)
{
    static char lines[MIB];
    int file = gzipped("a;b 12\n", 7, 100);
    assert_int_equal(ftruncate(file, lseek(file, 0, SEEK_END) - 4), 0);
    assert_refused(file, "cannot read p: its gzip stream is cut short");
    file = gzipped("a;b 12\n", 7, 100);
    assert_int_equal(pwrite(file, "??", 2, lseek(file, 0, SEEK_END) - 8), 2);
    assert_refused(file, "p: its gzip stream is damaged");
    memset(lines, '\n', sizeof lines);
    assert_refused(gzipped(lines, sizeof lines, 65), "p: it holds more than 64 MiB");
}

/* The strings, from 0: none, count, bytes, alloc_objects, alloc_space, inuse_objects, inuse_space,
 * f, g, h and T. Location 1 is f inlined in g, 2 is h, and 3 has no symbol. */
#define TABLES                                                                               \
    "\x32\0\x32\5count\x32\5bytes\x32\15alloc_objects\x32\13alloc_space\x32\15inuse_objects" \
    "\x32\13inuse_space\x32\1f\x32\1g\x32\1h\x32\1T"                                         \
    "\x2a\4\10\1\20\7\x2a\4\10\2\20\10\x2a\4\10\3\20\11"                                     \
    "\x22\12\10\1\x22\2\10\1\x22\2\10\2\x22\6\10\2\x22\2\10\3\x22\2\10\3"
#define MEASURE(name, unit) "\12\4\10" name "\20" unit
#define AS_GO MEASURE("\3", "\1") MEASURE("\4", "\2") MEASURE("\5", "\1") MEASURE("\6", "\2") TABLES
/* Locations 3, 1 and 2; the values 1 to 4; a label with a text, and one with a number. */
#define SAMPLE "\22\27\12\3\3\1\2\22\4\1\2\3\4\32\4\10\1\20\12\32\4\10\2\30\x40"

TEST(pprof_gives_the_measure_that_was_asked_for)
{
    assert_reads(FILE_OF(AS_GO SAMPLE), ALLOCATED_SAMPLES, "h;g;f|T=1 ");
    assert_reads(FILE_OF(AS_GO SAMPLE), ALLOCATED_BYTES, "h;g;f|T=2 ");
    assert_reads(FILE_OF(AS_GO SAMPLE), LIVE_SAMPLES, "h;g;f|T=3 ");
    assert_reads(gzipped(AS_GO SAMPLE, sizeof(AS_GO SAMPLE) - 1, 1), LIVE_BYTES, "h;g;f|T=4 ");
    assert_refused(FILE_OF(MEASURE("\3", "\1") TABLES),
                   "none of its sample types could be live-bytes; it has alloc_objects (count)");
    assert_refused(FILE_OF(MEASURE("\7", "\2") MEASURE("\10", "\2") TABLES), "more than one");
}

TEST(a_pprof_sample_that_makes_no_sense_is_named)
{
    assert_refused(
        FILE_OF(AS_GO SAMPLE "\22\3\22\1\1"),
        "in sample 2 of p, the number of values is 1, but the number of sample types is 4");
    assert_refused(FILE_OF(AS_GO "\22\10\10\11\22\4\1\1\1\1"), "of p, there is no location 9");
    assert_refused(FILE_OF(AS_GO "\x22\6\10\11\x22\2\10\7\22\10\10\11\22\4\1\1\1\1"),
                   "there is no function 7");
    assert_refused(FILE_OF(AS_GO "\22\12\22\4\1\1\1\1\32\2\20\x40"), "there is no string 64");
    assert_refused(FILE_OF(AS_GO "\22\17\22\15\1\1\1\377\377\377\377\377\377\377\377\377\1"),
                   "the value is -1");
    assert_refused(file_of(AS_GO SAMPLE, sizeof(AS_GO SAMPLE) - 2), "neither a whole pprof");
}

static const struct {
    enum program_name_kind kind;
    const char *name, *spellings[12];
} program[] = {
    {NAMES_METHOD,
     "Server.Cache.Lookup",
     {"Server/Cache.Lookup", "Server/Cache.Lookup_[j]", "Cache.Lookup(Ljava/lang/String|)V",
      "Program.dll!Server.Cache::Lookup(Item)", "void Server.Cache.Lookup()", "Cache.Lookup:12",
      "Server.Cache.Lookup(Cache.java:1)", ".Lookup", "|ns:Server |ct:Cache |fn:Lookup"}},
    {NAMES_METHOD, "Program.Run", {"Program.Run", "LProgram.Run"}},
    {NAMES_METHOD, "Server.Worker.Run", {"Worker#Run"}},
    {NAMES_METHOD, "Program.Item", {"Program.Item"}},
    {NAMES_TYPE,
     "Shop.Item",
     {"Shop.Item_[i]", "Shop/Item_[k]", "LShop/Item", "new Item", "[Item]"}},
    {NAMES_TYPE,
     "Shop.Item[]",
     {"Shop.Item[]_[i]", "[LShop/Item", "[LShop.Item;", "Item[] (24 B)"}},
    {NAMES_TYPE, "Leaf[][]", {"Leaf[][]", "[[LLeaf"}},
    {NAMES_TYPE, "byte[]", {"byte[]_[k]", "[B", "System.Byte[]"}},
    {NAMES_TYPE, "N.Map<A, Item>.Entry", {"N.Map`2+Entry<A,Item>", "N/Map$Entry"}},
    {NAMES_TYPE, "N.List<Item>", {"N.List`1", "N.List<Shop.Item>"}},
    {NAMES_NOTHING,
     NULL,
     {"Run", "Worker.Lookup", "[main tid=7]", "[unknown]", "Leaf", "Item[][]", "", "[", "(", "_[i]",
      "a<b"}},
};

TEST(each_spelling_finds_its_method_or_type)
{
    struct name_index index = {0};
    for (uint32_t i = 0; program[i].name; i++) {
        struct program_name name = {program[i].kind, i};
        assert_true(name_index_add(&index, program[i].name, &name));
        assert_int_equal(name.number, i);
    }
    for (uint32_t i = 0; i < COUNT_OF(program); i++) {
        for (const char *const *spelling = program[i].spellings; *spelling; spelling++) {
            struct program_name found = name_index_find(&index, *spelling);
            if (found.kind != program[i].kind || (found.kind && found.number != i))
                fail_msg("\"%s\" was taken for name %u of kind %d", *spelling, found.number,
                         found.kind);
        }
    }
    struct program_name twin = {NAMES_TYPE, 99};
    assert_true(name_index_add(&index, "Other.Item", &twin));
    assert_string_equal(program[twin.number].name, "Shop.Item");
    name_index_free(&index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folded_stacks_read_the_same_however_they_were_saved),
        cmocka_unit_test(a_line_without_a_plain_number_is_named),
        cmocka_unit_test(a_gzip_stream_must_be_whole_and_within_the_limit),
        cmocka_unit_test(pprof_gives_the_measure_that_was_asked_for),
        cmocka_unit_test(a_pprof_sample_that_makes_no_sense_is_named),
        cmocka_unit_test(each_spelling_finds_its_method_or_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
