#include "lab/heap/amounts.h"

#include "lab/output/rows.h"
#include "lab/run/recording_report.h"

json_t *stack_json(const struct glossary *glossary, uint32_t stack)
{
    uint64_t frames[MAX_STACK_DEPTH];
    json_t *names = json_array();
    for (uint32_t depth = stack_read(&glossary->stacks, stack, MAX_STACK_DEPTH, frames); depth > 0;)
        names = json_appended(names, json_string(glossary_name(glossary, frames[--depth])));
    return names;
}

struct hl_error describe_stop(struct landmark stop)
{
    static const char *const kinds[] = {[LANDMARK_NONE] = "",
                                        [LANDMARK_FULL_COLLECTION] = " (full)",
                                        [LANDMARK_CENSUS] = " (a census)"};
    struct hl_error text;
    if (is_start(stop))
        error_set(&text, "the start");
    else
        error_set(&text, "collection %s%s", with_commas(stop.collections).text,
                  stop.out_of_memory ? " (a census at the first OutOfMemoryError)"
                                     : kinds[stop.kind]);
    if (stop.shutdown != NOT_STOPPING)
        error_append(&text, ", %s the program was told to stop",
                     stop.shutdown == BEFORE_STOP_REQUEST ? "before" : "once");
    return text;
}

static json_t *point_json(struct landmark stop)
{
    if (stop.out_of_memory)
        return json_merged(landmark_json(stop), json_pack("{s:b}", "out_of_memory", true));
    if (stop.kind != LANDMARK_NONE)
        return landmark_json(stop);
    return json_pack("{s:s, s:o}", "kind", is_start(stop) ? "start" : "collection", "collection",
                     json_count(stop.collections));
}

json_t *stop_json(struct landmark stop)
{
    if (stop.shutdown == NOT_STOPPING)
        return point_json(stop);
    return json_merged(point_json(stop), json_pack("{s:b}", "before_stop_signal",
                                                   stop.shutdown == BEFORE_STOP_REQUEST));
}

hl_status print_rows_as_csv(json_t *list, json_t *model, FILE *out)
{
    struct rows rows;
    rows_begin_csv(&rows, model, out);
    rows.out_of_memory |= !list;
    for (size_t i = 0; i < json_array_size(list); i++)
        rows_add(&rows, json_incref(json_array_get(list, i)));
    json_decref(list);
    return rows_end(&rows);
}

void print_rest(size_t count, size_t shown, FILE *out)
{
    if (count > shown)
        fprintf(out, "(and %s more, in --format json)\n", with_commas(count - shown).text);
}
