/* The heap as text: each region a line of objects and gaps, or for a large heap each generation a
 * bar. */
#include "lab/explain/report_parts.h"

enum { BAR_WIDTH = 40, MARGIN = 2 * INDENT - 1 };

struct pen {
    FILE *out;
    size_t column, start;
};

static void draw(struct pen *pen, const char *word)
{
    size_t length = strlen(word), width = text_width(word, length);
    if (pen->column > pen->start && pen->column + width > TEXT_WIDTH) {
        fprintf(pen->out, "\n%*s", (int)pen->start, "");
        pen->column = pen->start;
    }
    print_harmless(pen->out, word, length);
    pen->column += width;
}

static uint64_t address_of(const json_t *object, const char *when)
{
    return count_at(json_object_get(object, when), "address");
}

/* The first that lies in [from, end). */
static const json_t *next_object(const struct explanation *page, const char *when, uint64_t from,
                                 uint64_t end)
{
    const json_t *next = NULL;
    FOR_EACH (object, page->result, "objects") {
        if (address_of(object, when) >= from && address_of(object, when) < end) {
            next = object;
            end = address_of(object, when);
        }
    }
    return next;
}

static void draw_region(const struct explanation *page, const json_t *region, const char *when)
{
    uint64_t at = count_at(region, "start"), end = at + count_at(region, "used");
    struct pen pen = {page->out};
    pen.start = pen.column = (size_t)fprintf(page->out, "%*s%-6s %s  ", MARGIN, "",
                                             text_at(region, "generation"), hex(at).text);
    for (const json_t *object; (object = next_object(page, when, at, end));) {
        uint64_t gap = address_of(object, when) - at;
        if (gap)
            draw(&pen, formatted("..%s..", human_bytes((double)gap).text).text);
        const char *brackets = is_at(object, "fate", "died")     ? "()"
                               : is_at(object, "fate", "pinned") ? "<>"
                                                                 : "[]";
        struct label label = label_of(page, count_at(object, "id"));
        draw(&pen, formatted("%c%s%c", brackets[0], label.text, brackets[1]).text);
        at = address_of(object, when) + count_at(object, "extent");
    }
    fputc('\n', page->out);
}

static void add_bar(struct table *table, uint64_t kept, uint64_t all, uint64_t widest)
{
    char bar[BAR_WIDTH + 1] = "";
    double scale = BAR_WIDTH / (double)max_u64(widest, 1);
    memset(bar, '.', min_u64(BAR_WIDTH, (size_t)((double)all * scale + 0.999)));
    memset(bar, '#', min_u64(BAR_WIDTH, (size_t)((double)kept * scale + 0.999)));
    table_cell(table, "%s", bar);
}

static void draw_bars(struct explanation *page, bool after)
{
    uint64_t widest = 0;
    FOR_EACH (generation, page->result, "generations")
        widest = max_u64(widest, max_u64(count_at(generation, "bytes_before"),
                                         count_at(generation, "bytes_after")));
    struct table table =
        table_headed(after ? "generation|objects|bytes|# objects, . gaps"
                           : "generation|objects|bytes|# survives or is not collected, . is freed");
    FOR_EACH (generation, page->result, "generations") {
        uint64_t bytes = count_at(generation, after ? "bytes_after" : "bytes_before");
        uint64_t kept = after ? bytes - count_at(generation, "gap_bytes_after")
                        : flag_at(generation, "collected") ? count_at(generation, "survived_bytes")
                                                           : bytes;
        table_cell(&table, "%s", text_at(generation, "name"));
        table_cell(
            &table, "%s",
            with_commas(count_at(generation, after ? "objects_after" : "objects_before")).text);
        table_cell(&table, "%s", human_bytes((double)bytes).text);
        add_bar(&table, kept, bytes, widest);
    }
    print_rows(page, &table, "lrrl", 0);
}

void draw_heap(struct explanation *page, const char *when)
{
    if (!page->drawn) {
        draw_bars(page, strcmp(when, "after") == 0);
        return;
    }
    size_t drawn = 0;
    FOR_EACH (region, json_object_get(page->result, "regions"), when) {
        if (count_at(region, "objects")) {
            draw_region(page, region, when);
            drawn++;
        }
    }
    if (!drawn)
        fprintf(page->out, "%*sno objects\n", MARGIN, "");
}
