#include "lab/explain/report_parts.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_LABELS = 8, LABEL_WIDTH = 28 };

uint64_t count_at(const json_t *object, const char *key)
{
    return (uint64_t)json_number_value(json_object_get(object, key));
}

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

bool is_at(const json_t *object, const char *key, const char *text)
{
    return strcmp(text_at(object, key), text) == 0;
}

bool flag_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

struct shown hex(uint64_t address)
{
    return formatted("0x%" PRIx64, address);
}

struct shown counted(uint64_t count, const char *noun)
{
    return formatted("%s %s%s", with_commas(count).text, noun, count == 1 ? "" : "s");
}

struct label label_of(const struct explanation *page, uint64_t id)
{
    FOR_EACH (object, page->result, "objects")
        if (count_at(object, "id") == id)
            return shortened(text_at(object, "label"), LABEL_WIDTH);
    FOR_EACH (strategy, page->result, "strategies")
        if (count_at(json_object_get(strategy, "next_sample"), "object") == id)
            return shortened(text_at(json_object_get(strategy, "next_sample"), "label"),
                             LABEL_WIDTH);
    return shortened(formatted("#%" PRIu64, id).text, LABEL_WIDTH);
}

struct hl_error labels_of(const struct explanation *page, const json_t *ids, uint64_t total)
{
    struct hl_error list = {""};
    size_t count = min_u64(json_array_size(ids), MOST_LABELS);
    for (size_t i = 0; i < count; i++)
        error_append(&list, "%s%s", i ? ", " : "",
                     label_of(page, (uint64_t)json_integer_value(json_array_get(ids, i))).text);
    if (count && total > count)
        error_append(&list, " and %s more", with_commas(total - count).text);
    return list;
}

struct table table_headed(const char *heading)
{
    struct table table = {0};
    table_cells(&table, heading);
    table_end_row(&table);
    return table;
}

bool has_room(const struct table *table)
{
    return table_rows(table) <= MOST_LINES;
}

void print_rows(struct explanation *page, struct table *table, const char *alignment,
                uint64_t total)
{
    size_t rows = max_u64(table_rows(table), 1) - 1, length;
    char *text = NULL;
    FILE *scratch = open_memstream(&text, &length);
    if (!scratch || table_print_text(table, alignment, scratch) != HL_OK)
        page->status = HL_NO_MEMORY;
    if (scratch)
        fclose(scratch);
    for (char *rest = text, *line; rows && (line = strsep(&rest, "\n")) && rest;)
        fprintf(page->out, "%*s%s\n", 2 * INDENT - 1, "", line);
    if (rows && total > rows)
        fprintf(page->out, "%*sand %s more\n", 2 * INDENT - 1, "", with_commas(total - rows).text);
    free(text);
}
