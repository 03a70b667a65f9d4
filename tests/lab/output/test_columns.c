/* One description of a row, written in each format. */
#include "lab/output/columns.h"
#include "tests/support/support.h"

static const struct fruit {
    const char *name;
    uint64_t bytes; /* 0 if it is unknown */
    double share;
} fruits[] = {{"=apple", 2048, 1.0 / 3}, {"pear\033[2J", 0, 1}};

static void describe_fruit(struct row row, const struct fruit *fruit)
{
    COLUMN(row, "name", AS_TEXT(fruit->name));
    COLUMN(row, "size_bytes", AS_BYTES(fruit->bytes), "size", .unknown = !fruit->bytes);
    COLUMN(row, "share", AS_SHARE(fruit->share));
    COLUMN(row, "remark", .shown = "ripe");
}

static struct rows with_fruits(struct rows rows)
{
    for (size_t i = 0; i < COUNT_OF(fruits); i++)
        describe_fruit(next_row(rows), &fruits[i]);
    return rows;
}

static void assert_written(struct rows rows, const char *expected)
{
    char text[1000] = "";
    FILE *out = rows.writer->out;
    assert_ok(finish_writing(rows.writer));
    rewind(out);
    text[fread(text, 1, sizeof text - 1, out)] = '\0';
    fclose(out);
    assert_string_equal(text, expected);
}

static void a_view_chooses_orders_and_renames_columns(void **state)
{
    struct view view = {"share|absent|name=fruit|size_bytes|remark", "Fruit\n", .unknown = "?"};
    assert_written(with_fruits(begin_text(*state, view, tmpfile())),
                   "Fruit\n"
                   " share  fruit         size  remark\n"
                   " 33.3%  =apple    2.00 KiB    ripe\n"
                   "100.0%  pear?[2J         ?    ripe\n");
    assert_written(begin_text(*state, view, tmpfile()), "");
}

static void csv_has_every_value_and_no_formula(void **state)
{
    assert_written(with_fruits(begin_csv(*state, tmpfile())),
                   "name,size_bytes,share\n'=apple,2048,0.333333333\npear?[2J,,1\n");
}

static void csv_without_rows_keeps_its_heading(void **state)
{
    struct rows rows = begin_csv(*state, tmpfile());
    describe_fruit(heading_row(rows), fruits);
    assert_written(rows, "name,size_bytes,share\n");
}

static void streamed_json_has_a_row_to_a_line(void **state)
{
    struct row result = begin_json(*state, tmpfile());
    COLUMN(result, "count", AS_COUNT(COUNT_OF(fruits)));
    assert_written(
        with_fruits(streamed_rows(result, "fruits")),
        "{\n  \"count\": 2,\n  \"fruits\": [\n"
        "    {\"name\": \"=apple\", \"size_bytes\": 2048, \"share\": 0.333333333333333},\n"
        "    {\"name\": \"pear\\u001B[2J\", \"size_bytes\": null, \"share\": 1.0}\n"
        "  ]\n}\n");
}

static void a_value_that_could_not_be_made_fails_the_result(void **state)
{
    COLUMN(nested_row(begin_json(*state, NULL), "inner"), "lost", AS_JSON(NULL));
    assert_int_equal(finish_writing(*state), HL_NO_MEMORY);
}

int main(void)
{
    struct writer writer;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_view_chooses_orders_and_renames_columns, &writer),
        cmocka_unit_test_prestate(csv_has_every_value_and_no_formula, &writer),
        cmocka_unit_test_prestate(csv_without_rows_keeps_its_heading, &writer),
        cmocka_unit_test_prestate(streamed_json_has_a_row_to_a_line, &writer),
        cmocka_unit_test_prestate(a_value_that_could_not_be_made_fails_the_result, &writer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
