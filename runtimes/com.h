/* CoreCLR's profiling ABI on 64-bit Linux, as declared in corprof.idl and cor.h: interface ids,
 * slot numbers and signatures. It serves either side of the interface.
 *
 * An interface pointer points at a word that holds the address of a table of functions, and is
 * passed to each as its first argument. Each interface extends the one before it, so the newest
 * pointer serves for all. */
#ifndef RUNTIMES_COM_H
#define RUNTIMES_COM_H

#include <heaplab/clr.h>
#include <string.h>
#include <uchar.h>

typedef uint32_t hresult;
typedef int32_t com_bool;
typedef void com_method(void);

struct com {
    com_method *const *table;
};

struct guid {
    uint32_t a;
    uint16_t b, c;
    uint8_t d[8];
};

#define S_OK 0U
#define S_FALSE 1U
#define CLDB_S_TRUNCATION 0x00131106U
#define E_NOTIMPL 0x80004001U
#define E_NOINTERFACE 0x80004002U
#define E_FAIL 0x80004005U
#define E_OUTOFMEMORY 0x8007000EU
#define E_INVALIDARG 0x80070057U
#define E_INSUFFICIENT_BUFFER 0x8007007AU
#define COR_E_OVERFLOW 0x80131516U
#define COR_E_TYPELOAD 0x80131522U
#define CLDB_E_INDEX_NOTFOUND 0x80131124U
#define CLDB_E_RECORD_NOTFOUND 0x80131130U
#define CORPROF_E_DATAINCOMPLETE 0x80131351U
#define CORPROF_E_NOT_MANAGED_THREAD 0x80131355U
#define CORPROF_E_CALL_ONLY_FROM_INIT 0x80131356U
#define CORPROF_E_NOT_YET_AVAILABLE 0x8013135BU
#define CORPROF_E_TYPE_IS_PARAMETERIZED 0x8013135CU
#define CORPROF_E_STACKSNAPSHOT_UNMANAGED_CTX 0x8013135FU
#define CORPROF_E_STACKSNAPSHOT_UNSAFE 0x80131360U
#define CORPROF_E_STACKSNAPSHOT_ABORTED 0x80131361U
#define CORPROF_E_UNSUPPORTED_CALL_SEQUENCE 0x80131363U
#define CORPROF_E_CLASSID_IS_ARRAY 0x80131365U
#define CORPROF_E_CLASSID_IS_COMPOSITE 0x80131366U
#define CORPROF_E_PROFILER_ALREADY_ACTIVE 0x8013136AU
#define CORPROF_E_UNSUPPORTED_FOR_ATTACHING_PROFILER 0x8013136FU
#define CORPROF_E_RUNTIME_UNINITIALIZED 0x80131371U
#define CORPROF_E_INCONSISTENT_WITH_FLAGS 0x80131374U
#define CORPROF_E_PROFILER_CANCEL_ACTIVATION 0x80131375U
#define CORPROF_E_CONCURRENT_GC_NOT_PROFILABLE 0x80131376U
#define CORPROF_E_SUSPENSION_IN_PROGRESS 0x80131388U
#define CORPROF_E_NOT_GC_OBJECT 0x80131389U

static inline bool com_failed(hresult result)
{
    return result >> 31;
}

/* QueryInterface, for an object that does not count references. */
static inline hresult com_offer(struct com *object, const struct guid known[], size_t count,
                                const struct guid *iid, struct com **out)
{
    *out = NULL;
    for (size_t i = 0; i < count; i++)
        if (memcmp(iid, &known[i], sizeof *iid) == 0)
            *out = object;
    return *out ? S_OK : E_NOINTERFACE;
}

/* AddRef and Release, for such an object. */
static inline hresult com_one_reference(struct com *self)
{
    (void)self;
    return 1;
}

/* The flags in <heaplab/clr.h> have the runtime's values. These are not on that surface. */
#define COR_PRF_MONITOR_MODULE_LOADS 0x4U
#define COR_PRF_MONITOR_ASSEMBLY_LOADS 0x8U
#define COR_PRF_MONITOR_APPDOMAIN_LOADS 0x10U
#define COR_PRF_ENABLE_FUNCTION_ARGS 0x2000000U
#define COR_PRF_ENABLE_FUNCTION_RETVAL 0x4000000U
#define COR_PRF_ENABLE_FRAME_INFO 0x8000000U
#define COR_PRF_HIGH_MONITOR_PINNEDOBJECT_ALLOCATED 0x100U

/* GetModuleInfo2 gives these. */
#define COR_PRF_MODULE_DYNAMIC 0x4U
#define COR_PRF_MODULE_COLLECTIBLE 0x8U

/* clang-format off */
#define IID_UNKNOWN \
    {0x00000000, 0x0000, 0x0000, {0xC0, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x46}}
#define IID_CLASS_FACTORY \
    {0x00000001, 0x0000, 0x0000, {0xC0, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x46}}
#define IID_PROFILER_INFO_14 \
    {0xF460E352, 0xD76D, 0x4FE9, {0x83, 0x5F, 0xF6, 0xAF, 0x9D, 0x6E, 0x86, 0x2D}}
#define IID_METADATA_IMPORT \
    {0x7DAC8207, 0xD3AE, 0x4C75, {0x9B, 0x67, 0x92, 0x80, 0x1A, 0x49, 0x7D, 0x44}}
#define IID_METADATA_IMPORT_2 \
    {0xFCE5EFA0, 0x8BBA, 0x4F8E, {0xA0, 0x36, 0x8F, 0x20, 0x22, 0xB0, 0x84, 0x66}}
#define IID_METADATA_EMIT \
    {0xBA3FEE4C, 0xECB9, 0x4E41, {0x83, 0xB7, 0x18, 0x3F, 0xA4, 0x1C, 0xD8, 0x59}}
#define IID_METADATA_EMIT_2 \
    {0xF5DD9950, 0xF693, 0x42E6, {0x83, 0x0E, 0x7B, 0x83, 0x3E, 0x81, 0x46, 0xA9}}
#define IID_METADATA_ASSEMBLY_IMPORT \
    {0xEE62470B, 0xE94B, 0x424E, {0x9B, 0x7C, 0x2F, 0x00, 0xC9, 0x24, 0x9F, 0x93}}
#define IID_METADATA_ASSEMBLY_EMIT \
    {0x211EF15B, 0x5317, 0x4438, {0xB1, 0x96, 0xDE, 0xC8, 0x7B, 0x88, 0x76, 0x93}}
#define IID_METADATA_TABLES \
    {0xD8F579AB, 0x402D, 0x4B8E, {0x82, 0xD9, 0x5D, 0x63, 0xB1, 0x06, 0x5C, 0x68}}
#define IID_METADATA_TABLES_2 \
    {0xBADB5F70, 0x58DA, 0x43A9, {0xA1, 0xC6, 0xD7, 0x48, 0x19, 0xF1, 0x9B, 0x15}}
/* ICorProfilerInfo, then its versions 2 to 15. */
#define IIDS_PROFILER_INFO \
    {0x28B5557D, 0x3F3F, 0x48B4, {0x90, 0xB2, 0x5F, 0x9E, 0xEA, 0x2F, 0x6C, 0x48}}, \
    {0xCC0935CD, 0xA518, 0x487D, {0xB0, 0xBB, 0xA9, 0x32, 0x14, 0xE6, 0x54, 0x78}}, \
    {0xB555ED4F, 0x452A, 0x4E54, {0x8B, 0x39, 0xB5, 0x36, 0x0B, 0xAD, 0x32, 0xA0}}, \
    {0x0D8FDCAA, 0x6257, 0x47BF, {0xB1, 0xBF, 0x94, 0xDA, 0xC8, 0x84, 0x66, 0xEE}}, \
    {0x07602928, 0xCE38, 0x4B83, {0x81, 0xE7, 0x74, 0xAD, 0xAF, 0x78, 0x12, 0x14}}, \
    {0xF30A070D, 0xBFFB, 0x46A7, {0xB1, 0xD8, 0x87, 0x81, 0xEF, 0x7B, 0x69, 0x8A}}, \
    {0x9AEECC0D, 0x63E0, 0x4187, {0x8C, 0x00, 0xE3, 0x12, 0xF5, 0x03, 0xF6, 0x63}}, \
    {0xC5AC80A6, 0x782E, 0x4716, {0x80, 0x44, 0x39, 0x59, 0x8C, 0x60, 0xCF, 0xBF}}, \
    {0x008170DB, 0xF8CC, 0x4796, {0x9A, 0x51, 0xDC, 0x8A, 0xA0, 0xB4, 0x70, 0x12}}, \
    {0x2F1B5152, 0xC869, 0x40C9, {0xAA, 0x5F, 0x3A, 0xBE, 0x02, 0x6B, 0xD7, 0x20}}, \
    {0x06398876, 0x8987, 0x4154, {0xB6, 0x21, 0x40, 0xA0, 0x0D, 0x6E, 0x4D, 0x04}}, \
    {0x27B24CCD, 0x1CB1, 0x47C5, {0x96, 0xEE, 0x98, 0x19, 0x0D, 0xC3, 0x09, 0x59}}, \
    {0x6E6C7EE2, 0x0701, 0x4EC2, {0x9D, 0x29, 0x2E, 0x87, 0x33, 0xB6, 0x69, 0x34}}, \
    IID_PROFILER_INFO_14, \
    {0xB446462D, 0xBD22, 0x41DD, {0x87, 0x2D, 0xDC, 0x71, 0x4C, 0x49, 0xEB, 0x56}}
/* ICorProfilerCallback, then its versions 2 to 11. */
#define IIDS_PROFILER_CALLBACK \
    {0x176FBED1, 0xA55C, 0x4796, {0x98, 0xCA, 0xA9, 0xDA, 0x0E, 0xF8, 0x83, 0xE7}}, \
    {0x8A8CC829, 0xCCF2, 0x49FE, {0xBB, 0xAE, 0x0F, 0x02, 0x22, 0x28, 0x07, 0x1A}}, \
    {0x4FD2ED52, 0x7731, 0x4B8D, {0x94, 0x69, 0x03, 0xD2, 0xCC, 0x30, 0x86, 0xC5}}, \
    {0x7B63B2E3, 0x107D, 0x4D48, {0xB2, 0xF6, 0xF6, 0x1E, 0x22, 0x94, 0x70, 0xD2}}, \
    {0x8DFBA405, 0x8C9F, 0x45F8, {0xBF, 0xFA, 0x83, 0xB1, 0x4C, 0xEF, 0x78, 0xB5}}, \
    {0xFC13DF4B, 0x4448, 0x4F4F, {0x95, 0x0C, 0xBA, 0x8D, 0x19, 0xD0, 0x0C, 0x36}}, \
    {0xF76A2DBA, 0x1D52, 0x4539, {0x86, 0x6C, 0x2A, 0xA5, 0x18, 0xF9, 0xEF, 0xC3}}, \
    {0x5BED9B15, 0xC079, 0x4D47, {0xBF, 0xE2, 0x21, 0x5A, 0x14, 0x0C, 0x07, 0xE0}}, \
    {0x27583EC3, 0xC8F5, 0x482F, {0x80, 0x52, 0x19, 0x4B, 0x8C, 0xE4, 0x70, 0x5A}}, \
    {0xCEC5B60E, 0xC69C, 0x495F, {0x87, 0xF6, 0x84, 0xD2, 0x8E, 0xE1, 0x6F, 0xFB}}, \
    {0x42350846, 0xAAED, 0x47F7, {0xB1, 0x28, 0xFD, 0x0C, 0x98, 0x88, 0x1C, 0xDE}}
/* clang-format on */

struct com_clause {
    uint32_t kind;
    uint64_t code, frame, shadow_stack;
};

struct com_provider_config {
    const char16_t *name;
    uint64_t keywords;
    uint32_t level;
    const char16_t *filter;
};

enum { COM_EVENT_ARRAY = 19 }; /* the one type of parameter that has an element type */
struct com_event_parameter {
    uint32_t type, element_type;
    const char16_t *name;
};

struct com_event_data {
    const void *data;
    uint32_t size, reserved;
};

struct com_field_offset {
    uint32_t token, offset;
};

struct com_frozen_range {
    hl_address start;
    uint64_t length, reserved;
};

/* The start of a frame's registers, as DoStackSnapshot gives them with this flag. */
#define COR_PRF_SNAPSHOT_REGISTER_CONTEXT 0x1U
struct com_context {
    uint8_t others[0x98];
    uint64_t stack_pointer, frame_pointer;
    uint8_t more[0x50];
    uint64_t instruction_pointer;
};
enum { COM_CONTEXT_BYTES = 3232 }; /* the whole of it */

/* S_OK and true continue. */
typedef hresult com_frame_visitor(hl_function_id function, uint64_t ip, uint64_t frame,
                                  uint32_t context_size, const uint8_t *context, void *user);
typedef com_bool com_object_visitor(hl_address object, void *user);
typedef com_bool com_reference_visitor(hl_address object, hl_address *reference, void *user);

/* Called when a session that names the provider starts or stops. */
typedef void com_provider_callback(const uint8_t *source, uint32_t enabled, uint8_t level,
                                   uint64_t any_keywords, uint64_t all_keywords, void *filter,
                                   void *user);

/* A mapper's result is what the hooks receive. */
typedef uint64_t com_function_mapper(hl_function_id function, void *user, com_bool *hook);
typedef uint64_t com_old_function_mapper(hl_function_id function, com_bool *hook);
typedef void com_hook(uint64_t mapped, uint64_t frame);

/* Declares SLOT_Name and the function type Name_method. */
#define COM_METHOD(slot, Name, ...) \
    enum { SLOT_##Name = (slot) };  \
    typedef hresult Name##_method(__VA_ARGS__)

/* COM_CALL(ForceGC, info). The interface pointer is evaluated twice. */
#define COM_CALL(Name, ...) \
    ((Name##_method *)COM_SELF(__VA_ARGS__, 0)->table[SLOT_##Name])(__VA_ARGS__)
#define COM_SELF(self, ...) (self)

/* One entry of a table's initialiser. It compiles only if the function has the slot's type. */
#define COM_ENTRY(Name, function) \
    [SLOT_##Name] = (com_method *)_Generic((function), Name##_method * : (function))

/* IUnknown */
COM_METHOD(0, QueryInterface, struct com *, const struct guid *iid, struct com **out);
COM_METHOD(1, AddRef, struct com *);
COM_METHOD(2, Release, struct com *);

/* IClassFactory */
COM_METHOD(3, CreateInstance, struct com *, struct com *outer, const struct guid *iid,
           struct com **out);
COM_METHOD(4, LockServer, struct com *, com_bool lock);

/* ICorProfilerCallback11 */
enum { COM_CALLBACK_SLOTS = 98 };
COM_METHOD(3, Initialize, struct com *, struct com *info);
COM_METHOD(4, Shutdown, struct com *);
COM_METHOD(5, AppDomainCreationStarted, struct com *, uint64_t domain);
COM_METHOD(6, AppDomainCreationFinished, struct com *, uint64_t domain, hresult result);
COM_METHOD(9, AssemblyLoadStarted, struct com *, uint64_t assembly);
COM_METHOD(10, AssemblyLoadFinished, struct com *, uint64_t assembly, hresult result);
COM_METHOD(13, ModuleLoadStarted, struct com *, uint64_t module);
COM_METHOD(14, ModuleLoadFinished, struct com *, uint64_t module, hresult result);
COM_METHOD(15, ModuleUnloadStarted, struct com *, uint64_t module);
COM_METHOD(16, ModuleUnloadFinished, struct com *, uint64_t module, hresult result);
COM_METHOD(17, ModuleAttachedToAssembly, struct com *, uint64_t module, uint64_t assembly);
COM_METHOD(18, ClassLoadStarted, struct com *, hl_class_id type);
COM_METHOD(19, ClassLoadFinished, struct com *, hl_class_id type, hresult result);
COM_METHOD(20, ClassUnloadStarted, struct com *, hl_class_id type);
COM_METHOD(21, ClassUnloadFinished, struct com *, hl_class_id type, hresult result);
COM_METHOD(23, JITCompilationStarted, struct com *, hl_function_id function, com_bool may_block);
COM_METHOD(24, JITCompilationFinished, struct com *, hl_function_id function, hresult result,
           com_bool may_block);
COM_METHOD(25, JITCachedFunctionSearchStarted, struct com *, hl_function_id function,
           com_bool *use_cached);
COM_METHOD(28, JITInlining, struct com *, hl_function_id caller, hl_function_id callee,
           com_bool *should_inline);
COM_METHOD(29, ThreadCreated, struct com *, uint64_t thread);
COM_METHOD(30, ThreadDestroyed, struct com *, uint64_t thread);
COM_METHOD(31, ThreadAssignedToOSThread, struct com *, uint64_t thread, uint32_t os_thread);
COM_METHOD(42, RuntimeSuspendStarted, struct com *, uint32_t reason);
COM_METHOD(43, RuntimeSuspendFinished, struct com *);
COM_METHOD(45, RuntimeResumeStarted, struct com *);
COM_METHOD(46, RuntimeResumeFinished, struct com *);
COM_METHOD(49, MovedReferences, struct com *, uint32_t count, const hl_address old_starts[],
           const hl_address new_starts[], const uint32_t lengths[]);
COM_METHOD(50, ObjectAllocated, struct com *, hl_address object, hl_class_id type);
COM_METHOD(51, ObjectsAllocatedByClass, struct com *, uint32_t count, const hl_class_id types[],
           const uint32_t objects[]);
COM_METHOD(52, ObjectReferences, struct com *, hl_address object, hl_class_id type, uint32_t count,
           const hl_address references[]);
COM_METHOD(53, RootReferences, struct com *, uint32_t count, const hl_address objects[]);
COM_METHOD(54, ExceptionThrown, struct com *, hl_address exception);
COM_METHOD(62, ExceptionUnwindFunctionEnter, struct com *, hl_function_id function);
COM_METHOD(63, ExceptionUnwindFunctionLeave, struct com *);
COM_METHOD(64, ExceptionUnwindFinallyEnter, struct com *, hl_function_id function);
COM_METHOD(65, ExceptionUnwindFinallyLeave, struct com *);
COM_METHOD(66, ExceptionCatcherEnter, struct com *, hl_function_id function, hl_address exception);
COM_METHOD(67, ExceptionCatcherLeave, struct com *);
COM_METHOD(73, GarbageCollectionStarted, struct com *, int32_t generations,
           const com_bool collected[], uint32_t reason);
COM_METHOD(74, SurvivingReferences, struct com *, uint32_t count, const hl_address starts[],
           const uint32_t lengths[]);
COM_METHOD(75, GarbageCollectionFinished, struct com *);
COM_METHOD(76, FinalizeableObjectQueued, struct com *, uint32_t flags, hl_address object);
COM_METHOD(77, RootReferences2, struct com *, uint32_t count, const hl_address objects[],
           const uint32_t kinds[], const uint32_t flags[], const uint64_t root_ids[]);
COM_METHOD(80, InitializeForAttach, struct com *, struct com *info, const void *data,
           uint32_t size);
COM_METHOD(81, ProfilerAttachComplete, struct com *);
COM_METHOD(87, MovedReferences2, struct com *, uint32_t count, const hl_address old_starts[],
           const hl_address new_starts[], const uint64_t lengths[]);
COM_METHOD(88, SurvivingReferences2, struct com *, uint32_t count, const hl_address starts[],
           const uint64_t lengths[]);
COM_METHOD(89, ConditionalWeakTableElementReferences, struct com *, uint32_t count,
           const hl_address keys[], const hl_address values[], const uint64_t root_ids[]);
COM_METHOD(95, EventPipeEventDelivered, struct com *, uint64_t provider, uint32_t id,
           uint32_t version, uint32_t metadata_size, const uint8_t *metadata, uint32_t size,
           const uint8_t *payload, const struct guid *activity, const struct guid *related_activity,
           uint64_t thread, uint32_t frame_count, const uint64_t frames[]);
COM_METHOD(96, EventPipeProviderCreated, struct com *, uint64_t provider);
COM_METHOD(97, LoadAsNotificationOnly, struct com *, com_bool *notification_only);

/* ICorProfilerInfo15 */
COM_METHOD(3, GetClassFromObject, struct com *, hl_address object, hl_class_id *type);
COM_METHOD(4, GetClassFromToken, struct com *, uint64_t module, uint32_t token, hl_class_id *type);
COM_METHOD(6, GetEventMask, struct com *, uint32_t *low);
COM_METHOD(7, GetFunctionFromIP, struct com *, uint64_t ip, hl_function_id *function);
COM_METHOD(8, GetFunctionFromToken, struct com *, uint64_t module, uint32_t token,
           hl_function_id *function);
COM_METHOD(10, GetObjectSize, struct com *, hl_address object, uint32_t *bytes);
COM_METHOD(11, IsArrayClass, struct com *, hl_class_id type, uint32_t *element_kind,
           hl_class_id *element, uint32_t *rank);
COM_METHOD(12, GetThreadInfo, struct com *, uint64_t thread, uint32_t *os_thread);
COM_METHOD(13, GetCurrentThreadID, struct com *, uint64_t *thread);
COM_METHOD(14, GetClassIDInfo, struct com *, hl_class_id type, uint64_t *module, uint32_t *token);
COM_METHOD(15, GetFunctionInfo, struct com *, hl_function_id function, hl_class_id *type,
           uint64_t *module, uint32_t *token);
COM_METHOD(16, SetEventMask, struct com *, uint32_t low);
COM_METHOD(18, SetFunctionIDMapper, struct com *, com_old_function_mapper *mapper);
COM_METHOD(19, GetTokenAndMetaDataFromFunction, struct com *, hl_function_id function,
           const struct guid *iid, struct com **out, uint32_t *token);
COM_METHOD(20, GetModuleInfo, struct com *, uint64_t module, uint64_t *base, uint32_t capacity,
           uint32_t *length, char16_t name[], uint64_t *assembly);
COM_METHOD(21, GetModuleMetaData, struct com *, uint64_t module, uint32_t flags,
           const struct guid *iid, struct com **out);
COM_METHOD(25, GetAppDomainInfo, struct com *, uint64_t domain, uint32_t capacity, uint32_t *length,
           char16_t name[], uint64_t *process);
COM_METHOD(26, GetAssemblyInfo, struct com *, uint64_t assembly, uint32_t capacity,
           uint32_t *length, char16_t name[], uint64_t *domain, uint64_t *module);
COM_METHOD(28, ForceGC, struct com *);
COM_METHOD(36, DoStackSnapshot, struct com *, uint64_t thread, com_frame_visitor *visit,
           uint32_t flags, void *user, const uint8_t *context, uint32_t context_size);
COM_METHOD(38, GetFunctionInfo2, struct com *, hl_function_id function, uint64_t frame,
           hl_class_id *type, uint64_t *module, uint32_t *token, uint32_t capacity, uint32_t *count,
           hl_class_id arguments[]);
COM_METHOD(39, GetStringLayout, struct com *, uint32_t *buffer_length_offset,
           uint32_t *length_offset, uint32_t *buffer_offset);
COM_METHOD(40, GetClassLayout, struct com *, hl_class_id type, void *fields, uint32_t capacity,
           uint32_t *count, uint32_t *bytes);
COM_METHOD(41, GetClassIDInfo2, struct com *, hl_class_id type, uint64_t *module, uint32_t *token,
           hl_class_id *parent, uint32_t capacity, uint32_t *count, hl_class_id arguments[]);
COM_METHOD(43, GetClassFromTokenAndTypeArgs, struct com *, uint64_t module, uint32_t token,
           uint32_t count, const hl_class_id arguments[], hl_class_id *type);
COM_METHOD(45, EnumModuleFrozenObjects, struct com *, uint64_t module, struct com **out);
COM_METHOD(46, GetArrayObjectInfo, struct com *, hl_address object, uint32_t rank, uint32_t sizes[],
           int32_t lower_bounds[], uint64_t *data);
COM_METHOD(47, GetBoxClassLayout, struct com *, hl_class_id type, uint32_t *offset);
COM_METHOD(48, GetThreadAppDomain, struct com *, uint64_t thread, uint64_t *domain);
COM_METHOD(50, GetAppDomainStaticAddress, struct com *, hl_class_id type, uint32_t field,
           uint64_t domain, uint64_t *address);
COM_METHOD(54, GetGenerationBounds, struct com *, uint32_t capacity, uint32_t *count,
           struct hl_clr_bound bounds[]);
COM_METHOD(55, GetObjectGeneration, struct com *, hl_address object, struct hl_clr_bound *bound);
COM_METHOD(56, GetNotifiedExceptionClauseInfo, struct com *, struct com_clause *clause);
COM_METHOD(58, RequestProfilerDetach, struct com *, uint32_t expected_ms);
COM_METHOD(59, SetFunctionIDMapper2, struct com *, com_function_mapper *mapper, void *user);
COM_METHOD(60, GetStringLayout2, struct com *, uint32_t *length_offset, uint32_t *buffer_offset);
COM_METHOD(61, SetEnterLeaveFunctionHooks3, struct com *, com_method *enter, com_method *leave,
           com_method *tail_call);
COM_METHOD(62, SetEnterLeaveFunctionHooks3WithInfo, struct com *, com_hook *enter, com_hook *leave,
           com_hook *tail_call);
COM_METHOD(66, EnumModules, struct com *, struct com **out);
COM_METHOD(67, GetRuntimeInformation, struct com *, uint16_t *instance, uint32_t *kind,
           uint16_t *major, uint16_t *minor, uint16_t *build, uint16_t *revision, uint32_t capacity,
           uint32_t *length, char16_t version[]);
COM_METHOD(70, GetModuleInfo2, struct com *, uint64_t module, uint64_t *base, uint32_t capacity,
           uint32_t *length, char16_t name[], uint64_t *assembly, uint32_t *flags);
COM_METHOD(71, EnumThreads, struct com *, struct com **out);
COM_METHOD(72, InitializeCurrentThread, struct com *);
COM_METHOD(80, GetObjectSize2, struct com *, hl_address object, uint64_t *bytes);
COM_METHOD(81, GetEventMask2, struct com *, uint32_t *low, uint32_t *high);
COM_METHOD(82, SetEventMask2, struct com *, uint32_t low, uint32_t high);
COM_METHOD(87, IsFunctionDynamic, struct com *, hl_function_id function, com_bool *dynamic);
COM_METHOD(88, GetFunctionFromIP3, struct com *, uint64_t ip, hl_function_id *function,
           uint64_t *rejit);
COM_METHOD(89, GetDynamicFunctionInfo, struct com *, hl_function_id function, uint64_t *module,
           const uint8_t **signature, uint32_t *signature_size, uint32_t capacity, uint32_t *length,
           char16_t name[]);
COM_METHOD(90, GetNativeCodeStartAddresses, struct com *, hl_function_id function, uint64_t rejit,
           uint32_t capacity, uint32_t *count, uint64_t starts[]);
COM_METHOD(93, EnumerateObjectReferences, struct com *, hl_address object,
           com_reference_visitor *visit, void *user);
COM_METHOD(94, IsFrozenObject, struct com *, hl_address object, com_bool *frozen);
COM_METHOD(95, GetLOHObjectSizeThreshold, struct com *, uint32_t *bytes);
COM_METHOD(97, SuspendRuntime, struct com *);
COM_METHOD(98, ResumeRuntime, struct com *);
COM_METHOD(101, EventPipeStartSession, struct com *, uint32_t count,
           const struct com_provider_config providers[], com_bool rundown, uint64_t *session);
COM_METHOD(102, EventPipeAddProviderToSession, struct com *, uint64_t session,
           struct com_provider_config provider);
COM_METHOD(103, EventPipeStopSession, struct com *, uint64_t session);
COM_METHOD(104, EventPipeCreateProvider, struct com *, const char16_t *name, uint64_t *provider);
COM_METHOD(105, EventPipeGetProviderInfo, struct com *, uint64_t provider, uint32_t capacity,
           uint32_t *length, char16_t name[]);
COM_METHOD(106, EventPipeDefineEvent, struct com *, uint64_t provider, const char16_t *name,
           uint32_t id, uint64_t keywords, uint32_t version, uint32_t level, uint8_t opcode,
           com_bool needs_stack, uint32_t count, const struct com_event_parameter parameters[],
           uint64_t *event);
COM_METHOD(107, EventPipeWriteEvent, struct com *, uint64_t event, uint32_t count,
           const struct com_event_data fields[], const struct guid *activity,
           const struct guid *related_activity);
COM_METHOD(108, CreateHandle, struct com *, hl_address object, uint32_t type,
           hl_clr_handle *handle);
COM_METHOD(109, DestroyHandle, struct com *, hl_clr_handle handle);
COM_METHOD(110, GetObjectIDFromHandle, struct com *, hl_clr_handle handle, hl_address *object);
COM_METHOD(111, EnumerateNonGCObjects, struct com *, struct com **out);
COM_METHOD(112, GetNonGCHeapBounds, struct com *, uint32_t capacity, uint32_t *count,
           struct com_frozen_range ranges[]);
COM_METHOD(113, EventPipeCreateProvider2, struct com *, const char16_t *name,
           com_provider_callback *changed, uint64_t *provider);
COM_METHOD(114, EnumerateGCHeapObjects, struct com *, com_object_visitor *visit, void *user);

/* IMetaDataImport2 */
COM_METHOD(3, CloseEnum, struct com *, void *enumeration); /* Its result means nothing. */
COM_METHOD(9, FindTypeDefByName, struct com *, const char16_t *name, uint32_t enclosing,
           uint32_t *type);
COM_METHOD(10, GetScopeProps, struct com *, char16_t name[], uint32_t capacity, uint32_t *length,
           struct guid *version);
COM_METHOD(12, GetTypeDefProps, struct com *, uint32_t type, char16_t name[], uint32_t capacity,
           uint32_t *length, uint32_t *flags, uint32_t *base);
COM_METHOD(14, GetTypeRefProps, struct com *, uint32_t reference, uint32_t *scope, char16_t name[],
           uint32_t capacity, uint32_t *length);
COM_METHOD(30, GetMethodProps, struct com *, uint32_t method, uint32_t *type, char16_t name[],
           uint32_t capacity, uint32_t *length, uint32_t *attributes, const uint8_t **signature,
           uint32_t *signature_size, uint32_t *rva, uint32_t *flags);
COM_METHOD(57, GetFieldProps, struct com *, uint32_t field, uint32_t *type, char16_t name[],
           uint32_t capacity, uint32_t *length, uint32_t *attributes, const uint8_t **signature,
           uint32_t *signature_size, uint32_t *constant_type, const void **constant,
           uint32_t *constant_length);
COM_METHOD(62, GetNestedClassProps, struct com *, uint32_t type, uint32_t *enclosing);
COM_METHOD(65, EnumGenericParams, struct com *, void **enumeration, uint32_t owner,
           uint32_t parameters[], uint32_t capacity, uint32_t *count);

/* ICorProfilerObjectEnum, and the enumerators of modules and threads */
COM_METHOD(3, Skip, struct com *, uint32_t count);
COM_METHOD(4, Reset, struct com *);
COM_METHOD(5, Clone, struct com *, struct com **out);
COM_METHOD(6, GetCount, struct com *, uint32_t *count);
COM_METHOD(7, Next, struct com *, uint32_t wanted, uint64_t ids[], uint32_t *count);

/* The runtime's own EventPipe provider. */
#define COM_RUNTIME_PROVIDER u"Microsoft-Windows-DotNETRuntime"
enum { COM_LEVEL_INFORMATIONAL = 4, COM_LEVEL_VERBOSE = 5, COM_SAMPLE_INTERVAL = 102400 };

enum runtime_event {
    GC_START = 1,
    GC_END = 2,
    GC_HEAP_STATS = 4,
    ALLOCATION_TICK = 10,
    GC_BULK_ROOT_EDGE = 16,
    GC_BULK_DEPENDENT_EDGE = 17,
    GC_BULK_SURVIVING_OBJECT_RANGES = 21,
    GC_BULK_MOVED_OBJECT_RANGES = 22,
    GC_TRIGGERED = 35,
    GC_PER_HEAP_HISTORY = 204,
    GC_GLOBAL_HEAP_HISTORY = 205, /* after a collection's last range, and before it finishes */
    ALLOCATION_SAMPLED = 303
};

/* What the launcher puts in CORECLR_PROFILER, and what a host offers if it is told no other. */
#define CLR_PROFILER_GUID "{6C1B7A52-3E0D-4F86-9A41-68656170AB01}"
/* clang-format off */
#define CLR_PROFILER_CLASS \
    {0x6C1B7A52, 0x3E0D, 0x4F86, {0x9A, 0x41, 0x68, 0x65, 0x61, 0x70, 0xAB, 0x01}}
/* clang-format on */

/* The one symbol that a profiler library exports. */
HL_API hresult DllGetClassObject(const struct guid *class_id, const struct guid *iid,
                                 struct com **out);

#endif
