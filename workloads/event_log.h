/* Two profilers, one on each surface, that note the callbacks they get while the log is open. They
 * ask for everything but the header tag, so the heap is the same with or without them. */
#ifndef WORKLOADS_EVENT_LOG_H
#define WORKLOADS_EVENT_LOG_H

#include "base/vec.h"
#include "profapi/hub.h"
#include "toyvm/host.h"

enum { MOST_LOGGED = 1000000 }; /* events, and ranges */

/* What does not apply is 0. */
struct logged {
    const char *name;
    enum surface surface;
    uint32_t count; /* of the roots, references, classes or ranges that it brought */
    uint32_t first_range, ranges;
    hl_address address;
    uint64_t serial; /* on JVMTI: the object's place in allocation order, which is its tag */
    hl_function_id method;
    uint64_t calls; /* 1, unless the log merges */
};

struct event_log {
    VEC(struct logged) events;
    VEC(struct hl_clr_moved_range) ranges; /* a surviving one goes to where it came from */
    const char *names[EVENT_COUNT + 1];    /* of the events that it can hold, and then NULL */
    bool open;
    uint64_t dropped;   /* for want of room */
    size_t merges_from; /* if not 0: once this many are logged, a repeat only adds to `calls` */
};

/* The log lasts as long as the VM. With `every_object`, all of them are sampled and tagged, and not
 * just one in every 512 KiB or so. */
hl_status event_log_attach(hl_vm *vm, const struct settings *settings, bool every_object,
                           struct event_log **log, struct hl_error *error);

/* Empties and opens it. */
void event_log_start(struct event_log *log);
void event_log_stop(struct event_log *log);
/* Goes on after a stop, and keeps what it has. */
void event_log_resume(struct event_log *log);

#endif
