// A class histogram, written for HotSpot with nothing but the JDK's header. For each class whose
// signature holds the agent's option, it prints the objects and bytes that were allocated, that are
// in the heap, and that are reachable: at VMDeath, and at each DataDumpRequest.
#include <jvmti.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <string>

namespace
{

struct Count {
    long objects = 0, bytes = 0;
};

void add(Count &count, jlong size)
{
    count.objects++;
    count.bytes += size;
}

struct Row {
    Count allocated, in_heap, reachable;
};

std::string wanted;
std::mutex lock;
std::map<std::string, Row> rows;
jlong walks;

Row *row_for(jvmtiEnv *jvmti, jclass type)
{
    char *text = nullptr;
    if (jvmti->GetClassSignature(type, &text, nullptr) != JVMTI_ERROR_NONE)
        return nullptr;
    const std::string signature = text;
    jvmti->Deallocate(reinterpret_cast<unsigned char *>(text));
    const std::lock_guard<std::mutex> guard(lock);
    return signature.find(wanted) == std::string::npos ? nullptr : &rows[signature];
}

// A class's tag points at its row.
Row &row_tagged(jlong class_tag)
{
    return *reinterpret_cast<Row *>(class_tag); // NOLINT(performance-no-int-to-ptr)
}

jint JNICALL count_object(jlong class_tag, jlong size, jlong *, jint, void *)
{
    add(row_tagged(class_tag).in_heap, size);
    return 0;
}

// An object's tag is the number of the last walk that reached it.
jint JNICALL count_reference(jvmtiHeapReferenceKind, const jvmtiHeapReferenceInfo *,
                             jlong class_tag, jlong, jlong size, jlong *tag, jlong *, jint, void *)
{
    if (*tag != walks)
        add(row_tagged(class_tag).reachable, size);
    *tag = walks;
    return JVMTI_VISIT_OBJECTS;
}

void JNICALL print(jvmtiEnv *jvmti)
{
    jint count = 0;
    jclass *classes = nullptr;
    jvmti->GetLoadedClasses(&count, &classes);
    for (jint i = 0; i < count; i++) {
        if (Row *row = row_for(jvmti, classes[i])) {
            row->in_heap = row->reachable = Count();
            jvmti->SetTag(classes[i], reinterpret_cast<jlong>(row));
        }
    }
    jvmti->Deallocate(reinterpret_cast<unsigned char *>(classes));

    jvmtiHeapCallbacks callbacks = {};
    callbacks.heap_iteration_callback = count_object;
    callbacks.heap_reference_callback = count_reference;
    walks++;
    jvmti->IterateThroughHeap(JVMTI_HEAP_FILTER_CLASS_UNTAGGED, nullptr, &callbacks, nullptr);
    jvmti->FollowReferences(JVMTI_HEAP_FILTER_CLASS_UNTAGGED, nullptr, nullptr, &callbacks,
                            nullptr);
    const std::lock_guard<std::mutex> guard(lock);
    for (const auto &[signature, row] : rows)
        if (row.allocated.objects)
            std::printf("> %s %ld %ld %ld %ld %ld %ld\n", signature.c_str(), row.allocated.objects,
                        row.allocated.bytes, row.in_heap.objects, row.in_heap.bytes,
                        row.reachable.objects, row.reachable.bytes);
    std::fflush(stdout);
}

void JNICALL on_sample(jvmtiEnv *jvmti, JNIEnv *, jthread, jobject, jclass type, jlong size)
{
    if (Row *row = row_for(jvmti, type)) {
        const std::lock_guard<std::mutex> guard(lock);
        add(row->allocated, size);
    }
}

// JDK 17 announces nothing from the allocation buffers that it has already handed out.
void JNICALL on_init(jvmtiEnv *jvmti, JNIEnv *, jthread)
{
    jvmti->ForceGarbageCollection();
}

void JNICALL on_death(jvmtiEnv *jvmti, JNIEnv *)
{
    print(jvmti);
}

} // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *)
{
    jvmtiEnv *jvmti = nullptr;
    jvmtiCapabilities capabilities = {};
    jvmtiEventCallbacks callbacks = {};
    wanted = options ? options : "";
    capabilities.can_tag_objects = capabilities.can_generate_sampled_object_alloc_events = 1;
    callbacks.VMInit = on_init;
    callbacks.VMDeath = on_death;
    callbacks.SampledObjectAlloc = on_sample;
    callbacks.DataDumpRequest = print;
    if (vm->GetEnv(reinterpret_cast<void **>(&jvmti), JVMTI_VERSION_1_0) ||
        jvmti->AddCapabilities(&capabilities) || jvmti->SetHeapSamplingInterval(0) ||
        jvmti->SetEventCallbacks(&callbacks, sizeof callbacks))
        return JNI_ERR;
    for (const jvmtiEvent event : {JVMTI_EVENT_VM_INIT, JVMTI_EVENT_VM_DEATH,
                                   JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, JVMTI_EVENT_DATA_DUMP_REQUEST})
        if (jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr))
            return JNI_ERR;
    return JNI_OK;
}
