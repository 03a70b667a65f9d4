/* How heaplab reports trouble. The library prints nothing and never exits: a call that can fail
 * returns a status, and one that reads text also fills a message. */
#ifndef HEAPLAB_STATUS_H
#define HEAPLAB_STATUS_H

#ifdef __cplusplus
#define HL_API extern "C" __attribute__((visibility("default")))
#else
#define HL_API extern __attribute__((visibility("default")))
#endif

/* Values are fixed for good; new ones are added at the end. */
typedef enum hl_status {
    HL_OK = 0,
    HL_NO_MEMORY,   /* the allocator refused */
    HL_HEAP_FULL,   /* no room in the managed heap, even after a full collection */
    HL_INVALID,     /* a bad argument, setting or input */
    HL_LIMIT,       /* past one of the limits in docs/reference/limits.md */
    HL_FORBIDDEN,   /* the runtime does not allow this call at this moment */
    HL_NOT_ENABLED, /* the call needs a flag or capability that was not asked for */
    HL_UNSUPPORTED, /* this runtime cannot do it at all */
    HL_NOT_FOUND,
    HL_UNHANDLED, /* no frame caught the exception */
    HL_CORRUPT,   /* a check found the heap broken */
    HL_IO,
    HL_UNMET /* an expectation did not hold */
} hl_status;

/* A sentence for a person. Every function that takes one also accepts NULL. */
struct hl_error {
    char message[2048];
};

/* A few lower-case words, such as "the heap is full". Never NULL. */
HL_API const char *hl_status_text(hl_status status);

/* The library's version, such as "0.2.0". */
HL_API const char *hl_version(void);

#endif
