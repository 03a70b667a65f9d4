/* The JVMTI agent's state. HotSpot lets one environment have allocation samples, so the agent's own
 * takes every event and hands it on. Each profiler has a further environment, for its tags and its
 * ObjectFree events alone.
 *
 * A pause wants no lock that is held across a call into the JVM.
 *
 * The agent works around six traps in HotSpot, each explained where it is handled:
 *
 * - a collection that is forced at VMDeath never ends under ZGC (the last census, below);
 * - an ObjectFree flush can deadlock (marker.h);
 * - a heap walk receives other environments' pending ObjectFree events (tags.h);
 * - a heap walk allocates, and announces those objects on the walking thread (events.c);
 * - JDK 17 works out an object's size in 32 bits (events.c and walks.c);
 * - generational ZGC corrupts an object that it promotes while it is half made (events.c). */
#ifndef ADAPTERS_JVM_JVM_H
#define ADAPTERS_JVM_JVM_H

#include "adapters/common/agent.h"
#include "adapters/jvm/gc_log.h"
#include "adapters/jvm/marker.h"
#include "base/names.h"
#include "profapi/hub.h"

#include <time.h>

/* The longest that the program waits for another thread of the agent. */
enum { PATIENCE_S = 30 };

/* Why a collection was asked for. */
enum cause { CAUSE_START_UP, CAUSE_PROFILER, CAUSE_PROGRAM, CAUSE_CENSUS, CAUSE_COUNT };

struct jvm {
    struct agent agent;
    JavaVM *vm;
    jvmtiEnv *jvmti; /* its tags are class ids */
    pid_t process;   /* A child that was forked has this state too. */
    unsigned reference_bytes;
    struct gc_log gc_log;

    /* events.c */
    pthread_key_t hub_thread;
    atomic_bool live;               /* from VMInit to VMDeath */
    pthread_rwlock_t events;        /* read by every event; written for good at VMDeath */
    pthread_rwlock_t births;        /* read by every sample; written while a census is read */
    _Atomic pthread_t holder;       /* the thread that has locked `births` for writing, or 0 */
    _Atomic uint64_t hold_until_ns; /* samples wait until then; 0 if they need not */
    _Atomic uint64_t delayed;       /* how many times a thread has begun to wait so */
    _Atomic uint64_t interval;      /* the shortest that a profiler wants */
    _Atomic unsigned asking[CAUSE_COUNT]; /* how many threads are waiting for a collection */
    atomic_bool sampled_any, closed;
    bool in_pause, borrowed_samples, has_hub_thread_key;
    atomic_bool awaits_older_objects; /* see older_objects.c */
    jclass cloneable;

    /* names.c */
    pthread_mutex_t names_lock; /* never held across a call into the JVM */
    struct names names;
    struct map method_names;

    /* census.c */
    atomic_bool exiting, ran_out_of_memory;
    pthread_mutex_t census_lock; /* guards the next four */
    struct marker marker;
    bool noted_skip, tried_last, said_cost;

    /* ground_truth.c */
    _Atomic uint64_t births_since_check, survivors;
    bool noted_lost_tags;

    /* tags.c */
    pthread_mutex_t walk_lock;

    /* hooks.c */
    jobject platform_loader;
    jobject shutdown_tasks; /* the array in which the agent has put a task of its own, or NULL */
    jmethodID runtime_gc, halt;
    void(JNICALL *real_runtime_gc)(JNIEnv *jni, jobject runtime);
    void(JNICALL *real_halt)(JNIEnv *jni, jclass shutdown, jint status);
};

/* session.c */
/* A JNI native method is given nothing of ours, so there has to be a global. Only a callback that
 * an attached agent never gets may use it directly. */
extern struct jvm *_Atomic loaded_jvm;

/* Declares `jvm`, which is NULL if there is no session, and is not freed before the block ends. */
#define IN_SESSION(jvm) struct jvm *jvm __attribute__((cleanup(session_leave))) = session_enter()
struct jvm *session_enter(void);
void session_leave(struct jvm **entered);

/* As agent_runtime.detach. */
void session_detach(void *user);

#define UNUSED __attribute__((unused))
#define CALL(env, Function, ...) ((*(env))->Function((env), __VA_ARGS__))

static inline hl_status status_of(jvmtiError error)
{
    switch (error) {
    case JVMTI_ERROR_NONE:
        return HL_OK;
    case JVMTI_ERROR_OUT_OF_MEMORY:
        return HL_NO_MEMORY;
    case JVMTI_ERROR_NOT_AVAILABLE:
        return HL_UNSUPPORTED;
    case JVMTI_ERROR_MUST_POSSESS_CAPABILITY:
        return HL_NOT_ENABLED;
    case JVMTI_ERROR_WRONG_PHASE:
    case JVMTI_ERROR_UNATTACHED_THREAD:
        return HL_FORBIDDEN;
    default:
        return HL_INVALID;
    }
}

static inline hl_status notify(jvmtiEnv *jvmti, bool enable, jvmtiEvent event)
{
    return status_of(
        CALL(jvmti, SetEventNotificationMode, enable ? JVMTI_ENABLE : JVMTI_DISABLE, event, NULL));
}

static inline hl_status current_jni(const struct jvm *jvm, JNIEnv **jni)
{
    return CALL(jvm->vm, GetEnv, (void **)jni, JNI_VERSION_1_8) == JNI_OK ? HL_OK : HL_FORBIDDEN;
}

/* Room for the local references that the work on one class or object takes. */
enum { LOCAL_REFERENCES = 1024 };

static inline hl_status push_frame(JNIEnv *jni, jint capacity)
{
    if (CALL(jni, PushLocalFrame, capacity) == JNI_OK)
        return HL_OK;
    (*jni)->ExceptionClear(jni);
    return HL_NO_MEMORY;
}

/* -Xcheck:jni warns of more local references than were asked for. After JVMTI has filled a frame,
 * this asks for those that it has now, and so many more. */
static inline void expect_local_references(JNIEnv *jni)
{
    if (CALL(jni, EnsureLocalCapacity, LOCAL_REFERENCES) != JNI_OK)
        (*jni)->ExceptionClear(jni);
}

/* For a thread that the JVM does not know. It must detach again: the JVM delays its exit for an
 * attached thread in native code. */
static inline bool attach_own_thread(const struct jvm *jvm, JNIEnv **jni)
{
    JavaVMAttachArgs arguments = {.version = JNI_VERSION_1_8, .name = "heaplab census"};
    return CALL(jvm->vm, AttachCurrentThreadAsDaemon, (void **)jni, &arguments) == JNI_OK;
}

static inline struct timespec seconds_from_now(int seconds)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    time.tv_sec += seconds;
    return time;
}

/* entry.c: the two halves of a start. `jvm` is all zeros, but for what agent_accept has set. */
hl_status entry_prepare(struct jvm *jvm, JavaVM *vm, const char *options, struct hl_error *error);
/* Needs a JVM that has been initialised. False if the timer could not start. */
bool entry_go_live(struct jvm *jvm, JNIEnv *jni);

/* backend.c */
/* The JVMTI surface's functions, answered by HotSpot. */
extern const struct hub_backend jvm_backend;

/* hooks.c */
/* An attached agent hooks only the start of the exit, since it could not undo the others. */
void hooks_install(struct jvm *jvm, JNIEnv *jni);
void hooks_remove(struct jvm *jvm, JNIEnv *jni);

void JNICALL on_class_prepare(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass type);
void JNICALL on_native_method_bind(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method,
                                   void *address, void **new_address);

/* names.c */
hl_status class_id_of(struct jvm *jvm, jclass type, hl_class_id *id);
hl_status class_id_named(struct jvm *jvm, const char *name, hl_class_id *id);

/* Names last as long as the session. */
hl_status class_name_of(struct hl_env *env, hl_class_id id, const char **name);
/* Such as "java.lang.String.concat". */
hl_status method_name_of(struct hl_env *env, hl_function_id method, const char **name);

/* Whether the collector covers free space with objects of this class. */
bool is_filler(const char *class_name);

/* `owner` is NULL, or the class whose name is to come first. */
hl_status field_name_of(struct jvm *jvm, jclass owner, const char *field, const char **name);

/* older_objects.c. Samples must be held. */
hl_status older_objects_announce(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread);
/* Whether a sample of HotSpot's own is to be dropped, because the draw has it or is yet to come. */
bool older_objects_include(struct jvm *jvm, jobject object);

/* census_tags.c. `env` is the strategy's own. */
extern const struct hl_strategy census_tags_strategy;
void census_tags_say_cost(struct hl_env *env);
/* The strategy can be asked only between these two. */
void census_tags_take(struct hl_env *env);
void census_tags_forget(struct hl_env *env);

/* census_truth.c. One comes before census_tags_take, and one after. */
void census_truth_prepare(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread);
void census_truth_check(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread);

/* histogram.c */
hl_status histogram_count(struct hl_env *env, class_count_visitor *visit, void *user);

/* walks.c */
hl_status walk_heap(struct hl_env *env, hl_jvmti_heap_visitor *visit, void *user);
hl_status walk_references(struct hl_env *env, hl_jobject from, hl_jvmti_reference_visitor *visit,
                          void *user);

/* ground_truth.c */
extern const struct hl_strategy jvm_ground_truth;

/* Whether so much has been born since the last check that another is due. */
bool ground_truth_is_due(const struct jvm *jvm);

/* Gives each entry a global reference to its object, or NULL if that is gone. */
void ground_truth_hold(struct verifier *verifier, JNIEnv *jni);

/* Flushes ObjectFree, judges the strategy, and counts the objects that were never announced.
 * Samples must be held, and the flush safe. */
void ground_truth_check(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread);

/* events.c */
hl_status events_init(struct jvm *jvm);
void events_open(struct jvm *jvm, JNIEnv *jni);
/* Raises VMDeath, after which no profiler hears anything. False if that has happened already. */
bool events_stop(struct jvm *jvm);
/* The same, and ends the recording. */
void events_close(struct jvm *jvm);
/* Turns HotSpot's events off, when no callback can reach the session any more. */
void events_release(struct jvm *jvm, JNIEnv *jni);

/* Brackets anything that reaches a profiler. NULL, with nothing to leave, outside the live phase.
 */
struct hub_thread *events_enter(struct jvm *jvm);
void events_leave(struct jvm *jvm);

/* Asks HotSpot for the union of what the profilers want. */
void events_subscribe(struct hl_profiler *changed);

/* Makes threads wait at their next sample, but for ten seconds at most: the wait is for a
 * collection, which a JVM that is exiting may never finish. It needs the census lock. */
void samples_delay(struct jvm *jvm, bool delay);
void wait_while_delayed(struct jvm *jvm);

/* Gives the threads that are busy allocating a moment to reach that wait. */
void samples_let_threads_arrive(const struct jvm *jvm);

/* Waits until no thread is inside a sample, and keeps it so. False if one stays there, as under a
 * debugger. */
bool samples_hold(struct jvm *jvm);
void samples_release(struct jvm *jvm);

/* Delivers every profiler's pending ObjectFree events. Safe only once marker_await has said so. */
void flush_object_frees(struct jvm *jvm, bool keep_enabled);

hl_status force_collection(struct jvm *jvm, enum cause cause);

void raise_sample(struct jvm *jvm, jobject object, jclass type);

void JNICALL on_sampled_object_alloc(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jobject object,
                                     jclass type, jlong size);
void JNICALL on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread);
void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread);
void JNICALL on_pause_start(jvmtiEnv *jvmti);
void JNICALL on_pause_finish(jvmtiEnv *jvmti);
void JNICALL on_object_free(jvmtiEnv *jvmti, jlong tag);

/* census.c */
/* From a thread that the JVM does not know. `user` is the struct jvm. */
void census_on_timer(void *user);

/* The program's own full collection is a census for free. This makes the real call. */
void JNICALL census_with_runtime_gc(JNIEnv *jni, jobject runtime);

/* Takes a census if the verifier has enough new objects to check. From a sample, before it is
 * raised. */
void census_if_check_is_due(struct jvm *jvm, JNIEnv *jni);

/* Takes a census at the program's first OutOfMemoryError for the heap, before it is thrown. */
void JNICALL on_resource_exhausted(jvmtiEnv *jvmti, JNIEnv *jni, jint flags, const void *reserved,
                                   const char *description);

/* Takes the last census, and ends the recording with it. VMDeath would be too late: a concurrent
 * collector's threads have stopped by then, and a forced collection would never end. */
void census_at_exit(struct jvm *jvm, JNIEnv *jni);

/* Ends the recording, and sees that ObjectFree is off, even if there was no last census. */
void census_before_detach(struct jvm *jvm, JNIEnv *jni);

/* log_outputs.c */
/* Gives what the command printed, or NULL if it could not be run. */
jstring run_diagnostic_command(jvmtiEnv *jvmti, JNIEnv *jni, const char *text);

/* The JVM opens the file anew. `selection` holds the command's arguments `what` and `decorators`.
 */
bool log_output_add(jvmtiEnv *jvmti, JNIEnv *jni, int file, const char *selection);
/* `file` is still the descriptor that was added. */
void log_output_remove(jvmtiEnv *jvmti, JNIEnv *jni, int file);

/* HotSpot logs an error whenever it tells an agent of an OutOfMemoryError. This keeps that line out
 * of the program's stdout and stderr, unless the user asked for JVMTI's messages there. */
void log_outputs_mute_jvmti(jvmtiEnv *jvmti, JNIEnv *jni);

/* program.c */
enum { PROGRAM_NAME_BYTES = 256 };

/* Gives "java" and the main class, module, jar or source file, from the JVM's system properties
 * sun.java.command and java.class.path. The launcher has by then read its options and argument
 * files, which a command line alone does not tell apart. Empty if no launcher started the JVM. */
void name_java_program(const char *command, const char *class_path, char name[PROGRAM_NAME_BYTES]);

#endif
