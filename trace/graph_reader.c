#include "trace/graph.h"

#include "trace/reader.h"

/* 0 stands for no field. A name may come long after its graph, so the whole file's are used. */
static bool take_field(const struct recording *recording, uint64_t number, struct graph_item *item)
{
    if (number > recording->fields.count)
        return false;
    const char *name = number ? recording->fields.items[number - 1] : "";
    item->field = *name ? name : NULL;
    return item->field || item->root != GRAPH_ROOT_STATIC;
}

/* Replaces the item before it. */
static bool take_item(const struct recording *recording, const struct reader *reader,
                      struct cursor *run, struct graph_item *item, const char **name)
{
    uint64_t kinds = take_number(run), key = item->key + unfold(take_number(run));
    uint64_t value = take_number(run);
    *item = (struct graph_item){(enum graph_item_kind)(kinds & 3), key};
    *name = NULL;
    if (item->kind == GRAPH_OBJECT) {
        item->bytes = take_number(run);
        item->is_class = kinds >> 2 & 1;
        if (value >= reader->classes.entries.count || item->bytes >= MAX_OBJECT_BYTES)
            return false;
        item->type = reader->classes.entries.items[value].id;
        *name = reader->classes.entries.items[value].name;
    } else if (item->kind == GRAPH_ROOT) {
        item->root =
            kinds >> 2 < GRAPH_ROOT_KINDS ? (enum graph_root)(kinds >> 2) : GRAPH_ROOT_OTHER;
        if (item->root == GRAPH_ROOT_STATIC)
            return take_field(recording, value, item) && !run->overrun;
        item->method = value;
        *name = name_table_find(&reader->functions, value);
    } else {
        item->target = key + unfold(value);
        item->root = kinds >> 2 & 1 ? GRAPH_ROOT_STATIC : GRAPH_ROOT_OTHER;
        if (!take_field(recording, kinds >> 3, item))
            return false;
    }
    return !run->overrun;
}

static hl_status read_run(const struct recording *recording, const struct reader *reader,
                          struct cursor run, graph_visitor *visit, void *user,
                          struct hl_error *error)
{
    for (struct graph_item item = {0}; run.at < run.end;) {
        const char *name;
        if (!take_item(recording, reader, &run, &item, &name))
            return FAIL(error, HL_INVALID, "its heap graph is malformed");
        TRY(error_from_status(error, visit(user, &item, name)));
    }
    return HL_OK;
}

hl_status graph_read(const char *path, const struct recording *recording,
                     const struct collection_mark *mark, graph_visitor *visit, void *user,
                     struct hl_error *error)
{
    struct reader reader;
    struct record record;
    hl_status status = reader_open(&reader, path, recording->allocator, error);
    while (status == HL_OK && reader.records < mark->graph_end) {
        status = reader_next(&reader, &record, error);
        if (status == HL_OK && record.kind == RECORD_GRAPH && reader.records > mark->graph_start)
            status = read_run(recording, &reader, record.graph_run, visit, user, error);
    }
    reader_close(&reader);
    return status;
}
