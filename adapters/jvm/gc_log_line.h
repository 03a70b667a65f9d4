/* Reads the lines of HotSpot's GC log, which is the only place where every collector gives a
 * collection's kind, cause and sizes, and the time that threads waited for memory. A line that is
 * not understood is passed over. */
#ifndef ADAPTERS_JVM_GC_LOG_LINE_H
#define ADAPTERS_JVM_GC_LOG_LINE_H

#include "adapters/common/agent.h"

/* The arguments of the diagnostic command VM.log that give the lines which are read here. */
#define GC_LOG_SELECTION "what=gc,gc+start,gc+phases,gc+stats decorators=timenanos"

enum { GC_LOG_LINE_BYTES = 512 };

/* What one line leaves for the next. All zeros is a new one. */
struct gc_log_parser {
    char trigger[GC_LOG_LINE_BYTES];     /* Shenandoah gives the cause on a line of its own. */
    char cycle_cause[GC_LOG_LINE_BYTES]; /* G1 gives it for the pause that starts a cycle. */
    uint64_t latest_id;                  /* plus 1 */
    uint64_t promoting_id;               /* plus 1: the latest in which ZGC made every object old */
};

struct gc_log_line {
    enum { GC_LOG_NOTHING, GC_LOG_STEP, GC_LOG_STALL } kind;
    uint64_t time_ns; /* on the monotonic clock */
    struct gc_step step;
    uint64_t stall_ns; /* The stall ended at `time_ns`. */
};

/* `text` has no newline, and is cut into pieces. The step's texts last until the next call. */
struct gc_log_line gc_log_parse(struct gc_log_parser *parser, char *text);

#endif
