/* Takes one heap graph out of a recording. */
#ifndef TRACE_GRAPH_READER_H
#define TRACE_GRAPH_READER_H

#include "trace/graph.h"
#include "trace/recording.h"

/* `name` is an object's type or a root's method, and otherwise NULL. It is the same pointer for the
 * same text, until graph_read returns. Keys are as the file has them, and may match no object. */
typedef hl_status graph_visitor(void *user, const struct graph_item *item, const char *name);

/* `recording` is what recording_read gave for the path. Messages do not name the file. */
hl_status graph_read(const char *path, const struct recording *recording,
                     const struct collection_mark *mark, graph_visitor *visit, void *user,
                     struct hl_error *error);

#endif
