/* The referee's verdict on a profiler, in a VM that was created with vm.referee=1. In any other VM
 * these functions give HL_NOT_ENABLED. Set a struct's `size` before you pass it. The texts belong
 * to the VM, and last until it is destroyed. */
#ifndef HEAPLAB_VERDICT_H
#define HEAPLAB_VERDICT_H

#include <heaplab/profiler.h>

enum hl_verdict {
    HL_VERDICT_UNCHECKED, /* it has given no answer to check, or it has stopped */
    HL_VERDICT_EXACT,     /* it follows every object, and every answer was right */
    HL_VERDICT_ESTIMATE,  /* it follows a sample, and every answer about that was right */
    HL_VERDICT_WRONG
};

struct hl_judgement {
    size_t size;
    enum hl_verdict verdict; /* on its answers alone */
    const char *reason;      /* why it is wrong or unchecked, and otherwise "" */
    uint64_t answers_checked;
    size_t misuses; /* how many hl_profiler_misuse can give */
};

/* The verdict so far. A profiler that gives ids is first asked for its whole list, so do not call
 * this from a callback. A death may be reported as late as VMDeath, so the verdict is final only
 * after hl_vm_shut_down. */
HL_API hl_status hl_profiler_verdict(hl_profiler *profiler, struct hl_judgement *judgement);

/* One way in which the profiler broke the rules of its surface. */
struct hl_misuse {
    size_t size;
    const char *kind; /* "forbidden-call", "stale-address", "bad-handle" or "misuse" */
    const char *call; /* such as "GetObjectSize2" */
    const char *text; /* what happened the first time */
    uint64_t times;
};

/* Gives one misuse. They are numbered from 0, in the order in which they were first seen.
 * HL_NOT_FOUND past the last. */
HL_API hl_status hl_profiler_misuse(const hl_profiler *profiler, size_t index,
                                    struct hl_misuse *misuse);

#endif
