/* A plug-in that follows only its first object. It gives the present as that object's birth, which
 * is right until a collection. `ageless.in_list` makes the mistake in its list instead. */
#include <heaplab/plugin.h>

static const struct hl_setting in_list =
    HL_SETTING(SWITCH, "ageless.in_list", "where it is wrong", .initial = 0);

static hl_clr_handle handle;
static struct hl_tracked first = {.size = sizeof first, .id = 1, .weight = 1};
static uint64_t collections;

static void allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    if (handle)
        return;
    first.type = type;
    first.birth = collections;
    env->clr->GetObjectSize2(env, object, &first.bytes);
    env->clr->CreateHandle(env, object, HL_CLR_HANDLE_STRONG, &handle);
}

static void finished(struct hl_env *env)
{
    (void)env;
    collections++;
}

static struct hl_tracked answer(struct hl_env *env, bool is_listing)
{
    struct hl_tracked told = first;
    if (env->host->setting(env, &in_list) == is_listing)
        told.birth = collections;
    return told;
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct hl_tracked told = answer(env, true);
    if (handle)
        visit(user, &told);
    return HL_OK;
}

static hl_status find(struct hl_env *env, hl_address object, struct hl_tracked *found)
{
    hl_address address = 0;
    if (!handle || env->clr->GetObjectIDFromHandle(env, handle, &address) != HL_OK ||
        address != object)
        return HL_NOT_FOUND;
    *found = answer(env, false);
    return HL_OK;
}

static hl_status initialize(struct hl_env *env)
{
    return env->clr->SetEventMask2(env,
                                   HL_CLR_MONITOR_OBJECT_ALLOCATED | HL_CLR_ENABLE_OBJECT_ALLOCATED,
                                   HL_CLR_HIGH_BASIC_GC);
}

static const struct hl_clr_callbacks callbacks = {.size = sizeof callbacks,
                                                  .Initialize = initialize,
                                                  .ObjectAllocated = allocated,
                                                  .GarbageCollectionFinished = finished};

static const struct hl_strategy ageless = {
    .size = sizeof ageless,
    .name = "ageless",
    .answers = HL_ANSWERS_EXACT | HL_ANSWERS_BOUNDED | HL_ANSWERS_IDENTITY | HL_ANSWERS_AGES,
    .settings = (const struct hl_setting *const[]){&in_list, NULL},
    .clr = &callbacks,
    .list = list,
    .find_address = find,
};

HL_PLUGIN(ageless);
