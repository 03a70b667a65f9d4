/* What the reports of `live`, `diff` and `why` share. */
#include "lab/heap/report.h"

#include "lab/run/report_parts.h"

void describe_tally(struct row row, const struct tally *tally, const char *objects_heading)
{
    COLUMN(row, "objects", estimated(UNIT_COUNT, tally ? tally->objects : NAN), objects_heading);
    COLUMN(row, "bytes", estimated(UNIT_BYTES, tally ? tally->bytes : NAN));
}

void describe_interval(struct row row, struct hl_live interval, const char *remark)
{
    COLUMN(row, "bytes_low", estimated(UNIT_BYTES, interval.low));
    COLUMN(row, "bytes_high", estimated(UNIT_BYTES, interval.high));
    COLUMN(row, "interval", .heading = "95% interval",
           .shown = remark ? remark : byte_range(interval.low, interval.high).text);
}

json_t *stack_json(const struct symbols *symbols, uint32_t stack)
{
    uint64_t frames[MAX_STACK_DEPTH];
    json_t *names = json_array();
    for (uint32_t depth = stack_read(&symbols->stacks, stack, MAX_STACK_DEPTH, frames); depth > 0;)
        names = json_appended(names, json_string(symbol_name(symbols, frames[--depth])));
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

void print_rest(size_t count, size_t shown, FILE *out)
{
    if (count > shown)
        fprintf(out, "(and %s more, in --format json)\n", with_commas(count - shown).text);
}
