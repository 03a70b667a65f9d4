/* Writes an embedded program's recording, for `heaplab live`, `diff`, `why`, `gcstats`, `compare`
 * and `explain`. These two functions are in a library of their own, since they need zstd: link
 * `heaplab-record`, which must be of the same release as `heaplab`. */
#ifndef HEAPLAB_RECORD_H
#define HEAPLAB_RECORD_H

#include <heaplab/vm.h>

/* Owned by the VM that it records. */
typedef struct hl_recorder hl_recorder;

/* Zero in any field but `size` gives the default. */
struct hl_record_options {
    size_t size; /* sizeof (struct hl_record_options) */
    /* This strategy is attached to the VM, and the file holds the events that it subscribes to. The
     * default is side-table, which takes every object. A sampler makes a smaller file. */
    const struct hl_strategy *strategy;
    const char *settings; /* the strategy's, as for hl_vm_attach */
    const char *program; /* what reports call the program; by default, the name it was started by */
    bool without_stacks; /* leave out each allocation's call stack, which gives its site */
    bool without_graph;  /* leave out the heap graph at each full collection, which `why` reads */
    bool timed; /* keep the times of pauses. Without them, the same run gives the same bytes */
};

/* Call before the first allocation. `options` may be NULL. HL_IO if `path` cannot be written, or is
 * a file that is neither empty nor a recording. A failure to write later never stops the program:
 * hl_record_finish reports it. */
HL_API hl_status hl_record_start(hl_vm *vm, const char *path,
                                 const struct hl_record_options *options, hl_recorder **recorder,
                                 struct hl_error *error);

/* Makes a full collection, so that the recording ends with what is alive, and then moves the
 * recording to `path`. So call it while the program still holds its objects, and before
 * hl_vm_shut_down. The program may go on afterwards, unrecorded.
 *
 * Until then `path` is left as it was, and hl_vm_destroy discards a recording that was not
 * finished. A new file can be read only by its owner, and one that replaces another keeps that
 * one's permissions. If the recording is incomplete, or another process is recording to `path`, it
 * is kept under another name, which the message gives. */
HL_API hl_status hl_record_finish(hl_recorder *recorder, struct hl_error *error);

#endif
