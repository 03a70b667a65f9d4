/* Asks questions whose answers should be the same from HotSpot and from the host, at the first
 * shop.Shop$Order that the program makes. */
#include "tests/hosts/jvm/agent.h"

#define SHOW(expression) SAY("%s = %ld", #expression, (long)(expression))
#define SHOW_CALL(env, Function, ...) \
    SAY("%s(%s) = %ld", #Function, #__VA_ARGS__, (long)CALL(env, Function, __VA_ARGS__))

static JavaVM *java;
static jvmtiEnv *second;
static jrawMonitorID monitor;
static bool asked, paused, answered;

static void show_text(jvmtiEnv *jvmti, char *text)
{
    SAY("text %s", text ? text : "(none)");
    SHOW_CALL(jvmti, Deallocate, (unsigned char *)text);
}

static void ask_about_tags(jvmtiEnv *jvmti, JNIEnv *jni, jobject object, jclass type)
{
    jlong tag, *tags;
    jint count;
    jobject *objects;
    SHOW_CALL(jvmti, SetTag, NULL, 1);
    SHOW_CALL(jvmti, GetTag, object, NULL);
    SHOW_CALL(jvmti, SetTag, object, -5);
    SHOW_CALL(second, SetTag, object, 6);
    SHOW_CALL(jvmti, SetTag, type, 7);
    SHOW((*jvmti)->ForceGarbageCollection(jvmti));
    SHOW((CALL(jvmti, GetTag, object, &tag), tag));
    SHOW((CALL(second, GetTag, object, &tag), tag));
    SHOW((CALL(second, GetTag, type, &tag), tag));
    SHOW((CALL(jvmti, GetTag, CALL(jni, GetObjectClass, object), &tag), tag));
    SHOW_CALL(jvmti, GetObjectsWithTags, 2, (jlong[]){-5, 6}, &count, &objects, &tags);
    SHOW(count == 1 && tags[0] == -5 && CALL(jni, IsSameObject, objects[0], object));
    SHOW_CALL(jvmti, SetTag, object, 0);
    SHOW((CALL(jvmti, GetTag, object, &tag), tag));
    SHOW((CALL(second, GetTag, object, &tag), tag));
}

static jint JNICALL show_object(jlong class_tag, jlong size, jlong *tag, jint length, void *user)
{
    SAY("object %ld %ld %ld %d %s", (long)class_tag, (long)size, (long)*tag, length, (char *)user);
    *tag = 8;
    return 0;
}

static void ask_about_the_heap(jvmtiEnv *jvmti, jclass type)
{
    const jvmtiHeapCallbacks callbacks = {.heap_iteration_callback = show_object};
    SHOW_CALL(jvmti, IterateThroughHeap, JVMTI_HEAP_FILTER_CLASS_UNTAGGED, NULL, &callbacks, "a");
    SHOW_CALL(jvmti, IterateThroughHeap, 0, type, &callbacks, "b");
    SHOW_CALL(jvmti, IterateThroughHeap, JVMTI_HEAP_FILTER_TAGGED, type, &callbacks, "c");
    SHOW_CALL(jvmti, IterateThroughHeap, 0, type, NULL, NULL);
}

static void ask_about_references(JNIEnv *jni, jobject object, jclass type)
{
    jobject global = CALL(jni, NewGlobalRef, object), weak = CALL(jni, NewWeakGlobalRef, object);
    SHOW_CALL(jni, GetObjectRefType, object);
    SHOW_CALL(jni, GetObjectRefType, global);
    SHOW_CALL(jni, GetObjectRefType, weak);
    SHOW_CALL(jni, IsSameObject, weak, global);
    SHOW_CALL(jni, IsSameObject, weak, NULL);
    SHOW_CALL(jni, IsSameObject, object, type);
    SHOW_CALL(jni, NewGlobalRef, NULL);
    SHOW_CALL(jni, PushLocalFrame, 4);
    jobject kept = CALL(jni, PopLocalFrame, CALL(jni, NewLocalRef, weak));
    SHOW_CALL(jni, IsSameObject, kept, object);
    SHOW_CALL(jni, IsInstanceOf, kept, CALL(jni, FindClass, "shop/Shop$Order"));
    SHOW_CALL(jni, IsAssignableFrom, CALL(jni, FindClass, "java/lang/Object"), type);
    CALL(jni, DeleteGlobalRef, global);
    CALL(jni, DeleteWeakGlobalRef, weak);
    SHOW_CALL(jni, FindClass, "java.lang.Object");
    SHOW((*jni)->ExceptionCheck(jni) && (*jni)->ExceptionOccurred(jni));
    (*jni)->ExceptionClear(jni);
    SHOW((*jni)->ExceptionCheck(jni));
}

static void ask_about_names(jvmtiEnv *jvmti, jobject object, jclass type)
{
    char *name, *generic;
    jint count;
    jlong size;
    jclass holder;
    jvmtiFrameInfo frames[4];
    jvmtiLineNumberEntry *lines;
    SHOW((CALL(jvmti, GetObjectSize, object, &size), size));
    SHOW_CALL(jvmti, GetClassSignature, object, &name, NULL);
    SHOW_CALL(jvmti, GetClassSignature, type, &name, &generic);
    show_text(jvmti, name);
    show_text(jvmti, generic);
    SHOW_CALL(second, GetSourceFileName, type, &name);
    SHOW_CALL(jvmti, GetSourceFileName, type, &name);
    show_text(jvmti, name);
    SHOW_CALL(jvmti, GetStackTrace, NULL, 5, 4, frames, &count);
    SHOW_CALL(jvmti, GetStackTrace, NULL, -1, 4, frames, &count);
    SHOW(count);
    SHOW_CALL(jvmti, GetMethodName, NULL, &name, NULL, NULL);
    SHOW_CALL(jvmti, GetMethodName, frames[0].method, &name, NULL, NULL);
    show_text(jvmti, name);
    SHOW_CALL(jvmti, GetMethodDeclaringClass, frames[0].method, &holder);
    SHOW_CALL(jvmti, GetClassSignature, holder, &name, NULL);
    show_text(jvmti, name);
    SHOW_CALL(jvmti, GetLineNumberTable, frames[0].method, &count, &lines);
}

static void JNICALL work(jvmtiEnv *jvmti, UNUSED JNIEnv *jni, void *argument)
{
    jvmtiThreadInfo info;
    jint depth;
    CALL(jvmti, RawMonitorEnter, monitor);
    SHOW_CALL(jvmti, GetThreadInfo, NULL, &info);
    SAY("%s %s %d", (char *)argument, info.name, info.is_daemon);
    SHOW((CALL(jvmti, GetFrameCount, NULL, &depth), depth));
    answered = true;
    CALL(jvmti, RawMonitorNotify, monitor);
    CALL(jvmti, RawMonitorExit, monitor);
}

static void ask_about_threads(jvmtiEnv *jvmti, JNIEnv *jni, jobject object)
{
    SHOW_CALL(jvmti, RawMonitorExit, monitor);
    SHOW_CALL(jvmti, RawMonitorNotify, monitor);
    SHOW_CALL(jvmti, RawMonitorEnter, NULL);
    SHOW_CALL(jvmti, RawMonitorEnter, monitor);
    SHOW_CALL(jvmti, RawMonitorEnter, monitor);
    SHOW_CALL(jvmti, RawMonitorWait, monitor, 1);
    SHOW_CALL(jvmti, RunAgentThread, object, work, NULL, JVMTI_THREAD_NORM_PRIORITY);
    SHOW_CALL(jvmti, RunAgentThread, new_thread(jni, "no"), work, NULL, 11);
    SHOW_CALL(jvmti, RunAgentThread, new_thread(jni, "helper"), work, "hello", 5);
    while (!answered)
        CALL(jvmti, RawMonitorWait, monitor, 0);
    SHOW_CALL(jvmti, RawMonitorExit, monitor);
    SHOW_CALL(jvmti, RawMonitorExit, monitor);
    SHOW_CALL(jvmti, RawMonitorExit, monitor);
}

static void JNICALL on_sample(jvmtiEnv *jvmti, JNIEnv *jni, UNUSED jthread thread, jobject object,
                              jclass type, UNUSED jlong size)
{
    char *signature = NULL;
    CALL(jvmti, GetClassSignature, type, &signature, NULL);
    bool is_order = signature && strcmp(signature, "Lshop/Shop$Order;") == 0;
    CALL(jvmti, Deallocate, (unsigned char *)signature);
    if (!is_order || asked)
        return;
    asked = true;
    ask_about_tags(jvmti, jni, object, type);
    ask_about_the_heap(jvmti, type);
    ask_about_references(jni, object, type);
    ask_about_names(jvmti, object, type);
    ask_about_threads(jvmti, jni, object);
}

static void JNICALL on_pause(UNUSED jvmtiEnv *jvmti)
{
    JNIEnv *jni;
    if (!paused)
        SHOW_CALL(java, GetEnv, (void **)&jni, JNI_VERSION_1_8);
    paused = true;
}

static void JNICALL on_init(jvmtiEnv *jvmti, UNUSED JNIEnv *jni, jthread thread)
{
    jvmtiThreadInfo info;
    SHOW_CALL(jvmti, GetThreadInfo, thread, &info);
    show_text(jvmti, info.name);
    SHOW((*jvmti)->ForceGarbageCollection(jvmti));
}

JNIEXPORT void JNICALL Agent_OnUnload(UNUSED JavaVM *vm)
{
    jvmtiPhase phase;
    SHOW((CALL(second, GetPhase, &phase), phase));
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, UNUSED void *reserved)
{
    const jvmtiCapabilities sampling = {.can_generate_sampled_object_alloc_events = 1};
    jvmtiCapabilities wanted = sampling, potential;
    jint count;
    jclass *classes;
    char *name;
    unsigned char *block;
    java = vm;
    wanted.can_tag_objects = wanted.can_generate_garbage_collection_events = 1;
    wanted.can_get_line_numbers = wanted.can_get_source_file_name = 1;
    jvmtiEnv *jvmti = join(vm, wanted,
                           (jvmtiEventCallbacks){.VMInit = on_init,
                                                 .SampledObjectAlloc = on_sample,
                                                 .GarbageCollectionFinish = on_pause});
    second = join(vm, (jvmtiCapabilities){.can_tag_objects = 1}, (jvmtiEventCallbacks){0});
    SAY("options %s", options);
    SHOW_CALL(second, AddCapabilities, &sampling);
    SHOW_CALL(second, GetPotentialCapabilities, &potential);
    SHOW(potential.can_generate_sampled_object_alloc_events);
    SHOW_CALL(second, RelinquishCapabilities, &sampling);
    SHOW_CALL(second, SetHeapSamplingInterval, 1);
    SHOW_CALL(jvmti, SetHeapSamplingInterval, -1);
    SHOW_CALL(jvmti, SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_OBJECT_FREE, NULL);
    SHOW_CALL(jvmti, SetEventNotificationMode, JVMTI_ENABLE, (jvmtiEvent)7, NULL);
    SHOW_CALL(jvmti, GetLoadedClasses, &count, &classes);
    SHOW_CALL(jvmti, Allocate, -1, &block);
    SHOW_CALL(jvmti, Allocate, 0, &block);
    SHOW(block);
    SHOW_CALL(jvmti, GetErrorName, JVMTI_ERROR_WRONG_PHASE, &name);
    show_text(jvmti, name);
    SHOW_CALL(jvmti, CreateRawMonitor, "conformance", &monitor);
    return JNI_OK;
}
