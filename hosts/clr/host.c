/* Loads, starts and ends a profiler, by the same calls and in the same order as CoreCLR. */
#include "hosts/clr/host.h"

#include "hosts/clr/slots.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

enum { OLDEST_VERSION = 2, FIRST_VERSION_WITH_NOTIFICATION = 11 };

struct clr_host clr_host;

static const struct guid callback_iids[] = {IIDS_PROFILER_CALLBACK};

static bool parse_guid(const char *text, struct guid *guid)
{
    static const char shape[] = "00000000-0000-0000-0000-000000000000";
    size_t braces = text[0] == '{';
    if (strlen(text) != strlen(shape) + 2 * braces || (braces && text[sizeof shape] != '}'))
        return false;
    text += braces;
    for (size_t i = 0; shape[i]; i++)
        if (!strchr(shape[i] == '-' ? "-" : "0123456789abcdefABCDEF", text[i]))
            return false;
    uint8_t *last = guid->d;
    return sscanf(text, "%8" SCNx32 "-%4hx-%4hx-%2hhx%2hhx-%2hhx%2hhx%2hhx%2hhx%2hhx%2hhx",
                  &guid->a, &guid->b, &guid->c, last, last + 1, last + 2, last + 3, last + 4,
                  last + 5, last + 6, last + 7) == 11;
}

/* The newest version that it answers to stands for all below it. */
static hl_status learn_version(struct com *instance, struct hl_error *error)
{
    const struct guid *oldest = &callback_iids[OLDEST_VERSION - 1];
    if (com_failed(COM_CALL(QueryInterface, instance, oldest, &clr_host.callbacks)) ||
        !clr_host.callbacks)
        return FAIL(error, HL_INVALID,
                    "it does not implement ICorProfilerCallback2, which .NET needs");
    COM_CALL(Release, instance);
    for (clr_host.version = COUNT_OF(callback_iids); clr_host.version > OLDEST_VERSION;
         clr_host.version--)
        if (!com_failed(COM_CALL(QueryInterface, clr_host.callbacks,
                                 &callback_iids[clr_host.version - 1],
                                 &clr_host.newest_callbacks)) &&
            clr_host.newest_callbacks)
            break;
    return HL_OK;
}

static hl_status create_instance(struct hl_env *env, com_method *entry, struct hl_error *error)
{
    static const struct guid factory_iid = IID_CLASS_FACTORY;
    const char *given = foreign_of(env)->options;
    struct guid class_id;
    parse_guid(given ? given : CLR_PROFILER_GUID, &class_id);
    struct com *factory = NULL, *instance = NULL;
    hresult result = ((__typeof__(DllGetClassObject) *)entry)(&class_id, &factory_iid, &factory);
    if (com_failed(result) || !factory)
        return FAIL(error, HL_INVALID,
                    "its DllGetClassObject refused %s%s (error 0x%08X); set --clr-guid to the "
                    "value that you use for CORECLR_PROFILER",
                    given ? "the class id " : "a made-up class id", given ? given : "", result);
    result = COM_CALL(CreateInstance, factory, NULL, &callback_iids[OLDEST_VERSION - 1], &instance);
    COM_CALL(Release, factory);
    if (com_failed(result) || !instance)
        return FAIL(error, HL_INVALID,
                    "its class factory did not create an ICorProfilerCallback2 (error 0x%08X)",
                    result);
    return learn_version(instance, error);
}

static hl_status prepare(struct hl_env *env, struct hl_error *error)
{
    TRY(map_fixed(ZONES_START, ZONES * ZONE_BYTES, PROT_READ, error));
    clr_host.started_late = profiler_of(env)->hub->muted;
    clr_host.to_utf16 = iconv_open("UTF-16LE", "UTF-8");
    if ((intptr_t)clr_host.to_utf16 == -1) {
        clr_host.to_utf16 = NULL;
        return FAIL(error, HL_UNSUPPORTED, "the C library cannot convert names to UTF-16");
    }
    return error_from_status(error,
                             catalog_init(&clr_host.catalog) ? resubscribe(env) : HL_NO_MEMORY);
}

static hl_status start(struct hl_env *env, struct hl_error *error)
{
    com_method *entry;
    TRY(prepare(env, error));
    TRY(error_from_status(error, foreign_load(env, "DllGetClassObject", &entry)));
    TRY(create_instance(env, entry, error));
    if (clr_host.version >= FIRST_VERSION_WITH_NOTIFICATION)
        TELL(LoadAsNotificationOnly, &(com_bool){false});
    TRY(attach_if_able(env, error));
    hresult result = clr_host.attached ? S_OK : TELL(Initialize, profiler_info());
    if (com_failed(result))
        return FAIL(error, HL_INVALID, "its Initialize failed (error 0x%08X)", result);
    if (!clr_host.attached) {
        start_runtime(env);
        return HL_OK;
    }
    clr_host.phase = PHASE_RUNNING;
    return error_from_status(error, resubscribe(env));
}

static hl_status start_in_host(struct hl_env *env)
{
    IN_HOST(EVENT_COUNT, false);
    struct hl_error error;
    hl_status status = start(env, &error);
    carry_on(env, status, &error);
    return status;
}

hl_status on_Initialize(struct hl_env *env)
{
    env->profiler = &clr_host;
    persona_start();
    TRY(start_in_host(env));
    host_take_claims(env);
    return HL_OK;
}

void on_Shutdown(struct hl_env *env)
{
    IN_CALLBACK(Shutdown);
    pipe_close(env);
    clr_host.phase = PHASE_SHUTDOWN;
    TELL_BARE(Shutdown);
    gate_close();
}

/* Its destructors may still give handles back. */
static void unload(struct hl_env *env)
{
    IN_HOST(EVENT_COUNT, true);
    gate_step_out("its destructors", PREEMPTIVE_CALLBACK);
    foreign_unload(foreign_of(env));
    gate_step_in(S_OK);
}

static void destroy(struct hl_env *env)
{
    gate_close();
    if (foreign_of(env)->library)
        unload(env);
    report_leaked_handles(env);
    if (clr_host.to_utf16)
        iconv_close(clr_host.to_utf16);
    catalog_free(&clr_host.catalog);
    mirror_free(&clr_host.mirror);
    vec_free(&system_allocator, &clr_host.sessions);
    vec_free(&system_allocator, &clr_host.listed_providers);
    providers_free();
    vec_free(&system_allocator, &clr_host.threads);
    vec_free(&system_allocator, &clr_host.condemned);
    vec_free(&system_allocator, &clr_host.ranges);
    vec_free(&system_allocator, &clr_host.scratch);
    map_free(&system_allocator, &clr_host.threads_by_source);
    map_free(&system_allocator, &clr_host.handles);
    map_free(&system_allocator, &clr_host.true_sizes);
}

#define CALLBACK_ENTRY(Name) .Name = on_##Name,
static const struct hl_clr_callbacks callbacks = {.size = sizeof callbacks,
                                                  HOST_CALLBACKS(CALLBACK_ENTRY)};

hl_status clr_host_open(struct foreign *binary, const char *path, const char *guid,
                        struct hl_error *error)
{
    if (guid && !parse_guid(guid, &(struct guid){0}))
        return FAIL(error, HL_INVALID, "'%.200s' is not a class id; one looks like %s", guid,
                    CLR_PROFILER_GUID);
    TRY(foreign_open(binary, path, guid, error));
    binary->strategy.clr = &callbacks;
    binary->strategy.destroy = destroy;
    binary->strategy.find_address = host_find_address;
    binary->strategy.list = host_list;
    binary->strategy.flags |= HL_HANDLES_LATE_RANGES; /* .NET asks no binary whether it does */
    return HL_OK;
}
