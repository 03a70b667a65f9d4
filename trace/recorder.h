/* Writes a recording (docs/reference/formats.md). The recorder is one more profiler on the hub, and
 * gets everything through the surface. It follows a subject, the strategy being recorded, and
 * captures enough to replay it:
 *
 * - on the CLR surface, collections with their reasons (KEYWORD_GC) and bounds; every allocation
 *   and the ranges, if the subject hears of either; otherwise samples, if the subject takes them,
 *   followed by weak handles. It takes ranges from the source that the subject uses. On real .NET
 *   a subject with HL_ANSWERS_CENSUS is there to avoid the cost of allocation callbacks, so the
 *   file gets its list at each census instead, with samples for sites, and cannot replay it;
 * - on the JVMTI surface, pauses, and samples followed by tags and ObjectFree.
 *
 * It asks for a class's name when it first meets the class, and holds no lock then. If a write
 * fails or memory runs out, it stops, the file says where and why, and the program carries on.
 *
 * Every function but attach may be called from any thread, and at once. */
#ifndef TRACE_RECORDER_H
#define TRACE_RECORDER_H

#include "profapi/hub.h"
#include "trace/recording.h"

struct recorder;

/* Read from the subject's settings. */
extern const struct hl_setting record_stacks_setting, record_graph_setting;

struct recorder_options {
    int file; /* empty and open for writing, without O_APPEND; closed by the recorder, always */
    enum recorded_runtime runtime;
    const char *runtime_name; /* for people, such as ".NET 10.0.12"; may be NULL */
    const char *program;      /* the command line or toy source, for people; may be NULL */
    uint64_t seed;
    struct hl_profiler *subject; /* already attached; its name and settings go in the header */
    const char *calls;           /* the namespaces whose calls are kept (calls.h); may be NULL */
    bool timed;                  /* keep times even on the toy */
    bool attached;               /* the program was running already */
};

/* Call straight after attaching the subject. The recorder lasts until hub_destroy. */
hl_status recorder_attach(struct hub *hub, const struct recorder_options *options,
                          struct recorder **attached, struct hl_error *error);

/* The recorder's own profiler, for a backend that treats profilers apart. */
struct hl_profiler *recorder_profiler(struct recorder *recorder);

bool recorder_takes_graphs(const struct recorder *recorder);

/* For a backend that `writes_graphs` (graph.h), on one thread at a time. A graph follows its
 * collection's finish. A field may be given by a stand-in, which may be empty, and be named at any
 * later time; the name then holds in every graph. */
struct graph_item;
void recorder_add_to_graph(struct recorder *recorder, struct hub_thread *thread,
                           const struct graph_item *item);
void recorder_end_graph(struct recorder *recorder, hl_status walked);
void recorder_name_field(struct recorder *recorder, const char *stand_in, const char *name);

/* The next four reach the file before they return. */

/* A sentence for the user, such as "background GC was turned off". */
void recorder_note(struct recorder *recorder, const char *text);

/* Asks the subject what is alive, and writes its answer by type, with its costs. Call it after a
 * full collection whose deaths have all been delivered, ObjectFree included, at a moment when the
 * subject may be asked (see hl_strategy). `thread` is the caller's own. If the subject has stopped,
 * its reason is written instead. On a JVM, this also counts the heap by class, and takes
 * the heap graph. */
void recorder_census(struct recorder *recorder, struct hub_thread *thread);

/* The program was sent a signal that asks it to stop, at this time by the monotonic clock. */
void recorder_stop_requested(struct recorder *recorder, uint64_t when_ns);

/* The verifier's totals so far. A reader keeps the last. */
void recorder_verification(struct recorder *recorder, const struct verification *verification);

/* JVMTI does not say why it paused. An agent that knows calls this just before it raises
 * GarbageCollectionFinish. `full` means that all garbage, of every age, has been found. */
void recorder_pause_cause(struct recorder *recorder, const char *cause, bool full, bool induced);

/* Nor does it say who asked. An agent calls these around System.gc(), on the thread that called it.
 */
void recorder_program_asks(struct recorder *recorder, struct hub_thread *thread);
void recorder_program_resumes(struct recorder *recorder, struct hub_thread *thread);

/* From here on, a JVM's collections are those of its GC log, and not its pauses. Times are on the
 * monotonic clock. These three never call into the runtime. */
void recorder_gc_log_opened(struct recorder *recorder);
void recorder_gc_step(struct recorder *recorder, uint64_t at_ns, const struct gc_step *step);
/* For any runtime. A delay must not be part of a pause that the recording has anyway. */
void recorder_delay(struct recorder *recorder, enum delay_kind kind, uint64_t start_ns,
                    uint64_t end_ns);

/* Says that the next census is of a heap that has just run out. */
void recorder_out_of_memory(struct recorder *recorder);

/* Writes out whatever is buffered. For a timer: it bounds what `kill -9` loses in a quiet program.
 * Cheap when there is nothing to write. */
void recorder_flush(struct recorder *recorder);

/* Ends and closes the file; later events and calls are ignored, so other threads may still be
 * running. hub_destroy calls it too. Fails, with the reason, if the recorder had to stop early. */
hl_status recorder_finish(struct recorder *recorder, struct hl_error *error);

/* program_name.c */
/* A separator that, unlike a space, does not occur inside the words of a command line. */
enum { WORD_SEPARATOR = '\x1f' };

/* Cuts a command line down to the name of its executable and of the assembly, jar or main class
 * that this runs: "dotnet Shop.dll", or "java shop.jar". If `separator` is a space, part of an
 * option's value could pass for a main class, so none is kept. */
void keep_program_name(char *command_line, char separator);

#endif
