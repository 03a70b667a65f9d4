/* A thread's calls in a recording: the events of the CLR surface as they came, with names for ids.
 * They are not balanced; an exception leaves frames in its own way. */
#ifndef TRACE_CALLS_H
#define TRACE_CALLS_H

#include "trace/format.h"

#include <heaplab/status.h>

/* The numbers are part of the format. */
enum call_code {
    CALL_NEW_THREAD, /* the slot has passed to another thread; its time starts again from 0 */
    CALL_ENTER,
    CALL_LEAVE,
    CALL_CLASS_LOADED,
    CALL_JIT_STARTED,
    CALL_JIT_FINISHED,
    CALL_THROWN, /* names the exception's class */
    CALL_UNWIND_ENTER,
    CALL_UNWIND_LEAVE,
    CALL_CATCHER_ENTER
};

enum { CALL_CODE_BITS = 4, MAX_CALL_BYTES = 2 * MAX_NUMBER_BYTES, MAX_NAMESPACES_BYTES = 1000 };

struct call_event {
    enum call_code code;
    uint64_t name;    /* its number; 0 for none, or for a method outside the namespaces */
    uint64_t elapsed; /* since the thread's event before */
};

static inline uint8_t *put_call(uint8_t *at, struct call_event event)
{
    return put_number(put_number(at, event.name << CALL_CODE_BITS | event.code), event.elapsed);
}

static inline struct call_event take_call(struct cursor *cursor)
{
    uint64_t token = take_number(cursor);
    return (struct call_event){(enum call_code)(token % (1 << CALL_CODE_BITS)),
                               token >> CALL_CODE_BITS, take_number(cursor)};
}

#define EVERY_NAMESPACE "*"

/* `list` is namespaces, classes or methods, separated by commas. "Shop" and "Shop.*" both take in
 * Shop.Cart.Add, and neither Shopping.Bag. */
bool in_namespaces(const char *list, const char *name);
hl_status namespaces_check(const char *list, struct hl_error *error);

#endif
