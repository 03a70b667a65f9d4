/* The strategy: loads the agent, and turns the surface's events into JVMTI's. */
#include "hosts/jvm/stand_in.h"
#include "hosts/jvm/state.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define STAND_IN "jvm-stand-in.so"

typedef jint JNICALL entry_point(JavaVM *vm, char *options, void *reserved);

/* What a nested event must put back. */
struct context {
    struct hl_env *env;
    struct java_thread *thread;
    enum scene scene;
};

static struct java_thread *thread_named(const char *name)
{
    struct own_object *object = new_object(class_signed(THREAD_CLASS));
    object->text = name;
    return new_thread(object);
}

static struct context enter_as(struct hl_env *env, struct java_thread *thread, enum scene scene)
{
    struct context outer = {host.env, host.thread, host.scene};
    host.env = env;
    follow_runtime();
    /* See reach_safepoint. In ObjectFree, the host decides what is allowed. */
    if (env && (hub_env_of(env)->moment == MOMENT_RUNNING || scene == IN_OBJECT_FREE))
        hub_env_of(env)->moment = MOMENT_IDLE;
    host.thread = thread;
    host.scene = scene;
    return outer;
}

static struct context enter(struct hl_env *env)
{
    if (!env->slot)
        env->slot = thread_named(NULL);
    return enter_as(env, env->slot, IN_THE_OPEN);
}

/* The hub has counted the host's events and calls. The agent's take their place. */
static void leave(struct context outer)
{
    struct hub_env *env = hub_env_of(host.env);
    struct hub_env *control = &env->profiler->hub->control->envs[env->profiler->index];
    if (host.scene == IN_THE_OPEN && host.phase == JVMTI_PHASE_LIVE) {
        run_agent_threads();
        host.paused_lately = false;
        if (!host.monitors_held)
            free_dead_tags();
        if (!host.ticking && (host.agent_has_threads || host.time_reads))
            subscribe();
    }
    env->callbacks = env->queries = 0;
    control->callbacks = host.callbacks;
    control->queries = host.calls;
    enter_as(outer.env, outer.thread, outer.scene);
}

/* A question leaves no trace in the costs, and may come after the JVM's death. */
static hl_status ask(struct hl_env *env, hl_jobject object, struct hl_tracked *found,
                     hl_tracked_visitor *visit, void *user)
{
    uint64_t callbacks = host.callbacks, calls = host.calls;
    jvmtiPhase phase = host.phase;
    struct context outer = enter_as(env, host.threads.items[MAIN_THREAD], IN_QUERY);
    struct callback_frame frame = begin_callback();
    struct hl_query query = {.jni = THIS_JNI, .object = new_local((struct target){object}, true)};
    hl_class_id type = 0;
    host.phase = JVMTI_PHASE_LIVE;
    if (found)
        host.surface->GetObjectClass(env, object, &type);
    hl_status status;
    RUN_AGENT(status = found ? foreign_find(env, &query, type, found)
                             : foreign_list(env, &query, visit, user));
    end_callback(frame);
    enter_as(outer.env, outer.thread, outer.scene);
    host.phase = phase;
    host.callbacks = callbacks;
    host.calls = calls;
    return status;
}

struct listing {
    hl_tracked_visitor *visit;
    void *user;
};

/* The visitor is heaplab's code, so no other thread may have the turn while it runs. */
static void visit_in_jvm(void *user, const struct hl_tracked *object)
{
    const struct listing *listing = user;
    ENTER_JVM;
    listing->visit(listing->user, object);
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    return ask(env, NULL, NULL, visit_in_jvm, &(struct listing){visit, user});
}

static hl_status find_handle(struct hl_env *env, hl_jobject object, struct hl_tracked *found)
{
    return ask(env, object, found, NULL, NULL);
}

static hl_status start_agent(const char *entry_name)
{
    entry_point *entry = __extension__(entry_point *) dlsym(host.binary->library, entry_name);
    const char *options = host.binary->options;
    struct callback_frame frame = begin_callback();
    char *copy = options ? (char *)keep_text(options, strlen(options)) : NULL;
    jint result;
    RUN_AGENT(result = entry(&host.vm, copy, NULL));
    end_callback(frame);
    if (result != JNI_OK) {
        struct hl_error reason;
        error_set(&reason, "%s returned %d", entry_name, (int)result);
        /* HotSpot runs on without an agent that declines to attach, so that is no fault. */
        bool declined = strcmp(entry_name, "Agent_OnAttach") == 0;
        return host.env->host->stop(host.env, declined ? HL_UNSUPPORTED : HL_INVALID,
                                    reason.message);
    }
    hub_env_of(host.env)->profiler->strategy.list = list;
    struct hl_env *env = host.env;
    RUN_AGENT(foreign_take_claims(env, &(struct hl_query){0}));
    return HL_OK;
}

/* An agent that can attach does so if the program will be running by then, or if it must. */
static bool attaches(struct hl_env *env)
{
    void *library = host.binary->library;
    return dlsym(library, "Agent_OnAttach") &&
           (hub_env_of(env)->profiler->hub->muted || !dlsym(library, "Agent_OnLoad"));
}

static void fill_tables(void)
{
    static void (*const fillers[])(jvmti_table *) = {
        fill_environments, fill_capabilities, fill_general, fill_classes,  fill_methods,
        fill_tags,         fill_walks,        fill_threads, fill_monitors, fill_blocks};
    fill_stubs();
    fill_invocation();
    for (size_t i = 0; i < COUNT_OF(fillers); i++)
        fillers[i](&host.tables[JVMTI_TABLE].jvmti);
    fill_references(&host.tables[JNI_TABLE].jni);
    fill_jni(&host.tables[JNI_TABLE].jni);
    fill_members(&host.tables[JNI_TABLE].jni);
}

/* It lies beside the program, as built, or where the agents are installed. */
static hl_status load_stand_in(struct hl_env *env)
{
    char program[PATH_MAX] = "", path[PATH_MAX + sizeof AGENTS_FROM_PROGRAM + sizeof STAND_IN];
    struct hl_error reason;
    const char *folder = dirname(realpath("/proc/self/exe", program));
    snprintf(path, sizeof path, "%s/" STAND_IN, folder);
    if (access(path, F_OK) != 0)
        snprintf(path, sizeof path, "%s/" AGENTS_FROM_PROGRAM "/" STAND_IN, folder);
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    host.stand_in = library ? dlsym(library, "heaplab_stand_in") : NULL;
    if (!host.stand_in) {
        error_set(&reason, "cannot load the stand-in for libjvm.so: %s", dlerror());
        return env->host->stop(env, HL_INVALID, reason.message);
    }
    host.stand_in->vm = &host.vm;
    return HL_OK;
}

static hl_status on_load(struct hl_env *env)
{
    /* The current thread between events, and never attached. Under ThreadSanitizer, the real
     * threads run their destructors then. */
    static struct java_thread outsider = {.belongs_to_agent = true};
    void (*entry)(void);
    host.binary = foreign_of(env);
    TRY(load_stand_in(env));
    TRY(foreign_load(env, "Agent_OnLoad", &entry));
    host.surface = env->jvmti;
    host.phase = JVMTI_PHASE_ONLOAD;
    host.until_dump = env->host->setting(env, &jvm_dump_setting);
    start_turns();
    fill_tables();
    take_over_imports();
    host.thread = &outsider;
    env->slot = thread_named("main");
    thread_named("Service Thread");
    host.stand_in->set_current_thread(env->slot);
    env->profiler = &host;
    hub_env_of(env)->profiler->strategy.list = NULL; /* until the agent has made a claim */

    struct context outer = enter(env);
    env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_TAG_OBJECTS |
                                         HL_JVMTI_CAN_GENERATE_OBJECT_FREE_EVENTS |
                                         HL_JVMTI_CAN_GENERATE_GARBAGE_COLLECTION_EVENTS |
                                         HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS);
    subscribe();
    host.attaches = attaches(env);
    hl_status status = host.attaches ? HL_OK : start_agent("Agent_OnLoad");
    leave(outer);
    return status;
}

static void pass_over(UNUSED void *user, struct java_class *type)
{
    type->announced = true;
}

/* HotSpot does this on a thread of its own. */
static void attach_agent(void)
{
    struct java_thread *listener = thread_named("Attach Listener");
    listener->object->is_daemon = true;
    listener->object->priority = JVMTI_THREAD_MAX_PRIORITY - 1;
    struct context outer = enter_as(host.env, listener, IN_THE_OPEN);
    void *outer_persona = begin_running_as_thread();
    host.stand_in->set_current_thread(listener);
    start_agent("Agent_OnAttach"); /* one that declines is stopped, and hears nothing more */
    end_running_as_thread(outer_persona);
    host.stand_in->set_current_thread(outer.thread);
    enter_as(outer.env, outer.thread, outer.scene);
}

static void on_vm_init(struct hl_env *env)
{
    struct context outer = enter_as(env, host.threads.items[MAIN_THREAD], IN_THE_OPEN);
    learn_classes(pass_over, NULL);
    host.phase = JVMTI_PHASE_START;
    post(JVMTI_EVENT_VM_START, NO_DETAILS);
    host.phase = JVMTI_PHASE_LIVE;
    post(JVMTI_EVENT_VM_INIT, NO_DETAILS);
    if (host.attaches)
        attach_agent();
    leave(outer);
}

static void on_vm_death(struct hl_env *env)
{
    struct context outer = enter_as(env, host.threads.items[MAIN_THREAD], IN_THE_OPEN);
    host.ending = true;
    free_dead_tags();
    run_agent_threads();
    host.in_vm_death = true;
    post(JVMTI_EVENT_VM_DEATH, NO_DETAILS);
    run_agent_threads();
    host.phase = JVMTI_PHASE_DEAD;
    leave(outer);
}

static void on_thread_start(struct hl_env *env)
{
    struct context outer = enter(env);
    post(JVMTI_EVENT_THREAD_START, NO_DETAILS);
    leave(outer);
}

static void on_thread_end(struct hl_env *env)
{
    struct context outer = enter(env);
    end_current_thread();
    env->slot = NULL;
    leave(outer);
}

/* An array's class gets no events. */
static void announce(struct java_class *type)
{
    if (!type || type->announced || type->signature[0] == '[')
        return;
    type->announced = true;
    post(JVMTI_EVENT_CLASS_LOAD, &(struct event_details){.type = type});
    post(JVMTI_EVENT_CLASS_PREPARE, &(struct event_details){.type = type});
}

static void on_class_prepare(struct hl_env *env, hl_class_id type)
{
    struct context outer = enter(env);
    announce(class_with_id(type));
    leave(outer);
}

/* A recording has no class events, so there a class is announced with its first sample. */
static void on_sample(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    struct context outer = enter(env);
    struct java_class *type = class_with_id(sample->type);
    announce(type);
    /* A thread that a pause woke may hold a lock that the callback needs. The watcher would find
     * that out, but slowly. */
    if (host.paused_lately && host.phase == JVMTI_PHASE_LIVE)
        run_agent_threads();
    note_chance_to_sweep();
    post(JVMTI_EVENT_SAMPLED_OBJECT_ALLOC,
         &(struct event_details){{sample->object}, type, (jlong)sample->bytes});
    leave(outer);
}

static void on_tick(struct hl_env *env)
{
    struct context outer = enter(env);
    host.clock++;
    if (host.until_dump && --host.until_dump == 0) {
        post(JVMTI_EVENT_DATA_DUMP_REQUEST, NO_DETAILS);
        subscribe();
    }
    leave(outer);
}

static void on_exhaustion(struct hl_env *env)
{
    struct context outer = enter(env);
    post(JVMTI_EVENT_RESOURCE_EXHAUSTED,
         &(struct event_details){.flags = JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR |
                                          JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP,
                                 .description = "Java heap space"});
    leave(outer);
}

static void on_pause_start(struct hl_env *env)
{
    struct context outer = enter_as(env, host.threads.items[SERVICE_THREAD], IN_PAUSE);
    post(JVMTI_EVENT_GARBAGE_COLLECTION_START, NO_DETAILS);
    leave(outer);
}

static void on_pause_finish(struct hl_env *env)
{
    struct context outer = enter_as(env, host.threads.items[SERVICE_THREAD], IN_PAUSE);
    enum moment moment = hub_env_of(env)->moment;
    hub_env_of(env)->moment = MOMENT_IDLE; /* the collection is over, so the host may look */
    clear_weak_cells();
    hub_env_of(env)->moment = moment;
    host.paused_lately = true;
    post(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, NO_DETAILS);
    leave(outer);
}

/* A real service thread would wait for a monitor that is held, or for a lock that the agent's
 * collecting thread holds. Here the event waits instead. */
static void on_object_free(struct hl_env *env, uint64_t tags)
{
    struct context outer = enter_as(env, host.threads.items[SERVICE_THREAD], IN_OBJECT_FREE);
    PUSH(&host.dead_tags, tags);
    if (!host.monitors_held && is_runtime_thread())
        free_dead_tags();
    leave(outer);
}

/* The host's tables go with the process, since the agent's threads may still point into them. */
static void destroy(struct hl_env *env)
{
    void (*unload)(JavaVM *) =
        __extension__(void (*)(JavaVM *)) dlsym(host.binary->library, "Agent_OnUnload");
    enter_as(env, host.threads.items[MAIN_THREAD], IN_THE_OPEN);
    bool ran_to_the_end = host.phase == JVMTI_PHASE_DEAD;
    host.phase = JVMTI_PHASE_DEAD;
    if (unload && ran_to_the_end)
        RUN_AGENT(unload(&host.vm));
    struct foreign *binary = host.binary;
    RUN_AGENT(foreign_unload(binary));
    if (host.stand_in->asked_for_async_trace)
        unimplemented("AsyncGetCallTrace");
    if (ran_to_the_end)
        report_leaked_blocks();
    close_references(ran_to_the_end);
}

hl_status jvm_host_open(struct foreign *binary, const char *path, const char *options,
                        struct hl_error *error)
{
    static const struct hl_jvmti_callbacks callbacks = {
        .size = sizeof callbacks,
        .OnLoad = on_load,
        .VMInit = on_vm_init,
        .VMDeath = on_vm_death,
        .ThreadStart = on_thread_start,
        .ThreadEnd = on_thread_end,
        .SampledObjectAlloc = on_sample,
        .GarbageCollectionStart = on_pause_start,
        .GarbageCollectionFinish = on_pause_finish,
        .ObjectFree = on_object_free,
        .ClassPrepare = on_class_prepare,
        .ResourceExhausted = on_exhaustion,
        .Tick = on_tick,
    };
    TRY(foreign_open(binary, path, options, error));
    binary->other_entry = "Agent_OnAttach";
    binary->strategy.settings = jvm_host_settings;
    binary->strategy.jvmti = &callbacks;
    binary->strategy.destroy = destroy;
    binary->strategy.list = list;
    binary->strategy.find_handle = find_handle;
    return HL_OK;
}
