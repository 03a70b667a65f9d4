#include "profilers/common/header_word.h"

#include "profilers/common/support.h"

#include <heaplab/clr.h>

hl_status header_word_find(struct hl_env *env, hl_address object, struct hl_tracked *found)
{
    TRY(env->clr->GetObjectTag(env, object, &found->id));
    if (found->id == 0)
        return HL_NOT_FOUND;
    found->weight = weight_of_followed(env);
    TRY(env->clr->GetClassFromObject(env, object, &found->type));
    return env->clr->GetObjectSize2(env, object, &found->bytes);
}

struct listing {
    struct hl_env *env;
    hl_tracked_visitor *visit;
    void *user;
    hl_status status;
};

static bool list_object(void *user, hl_address object)
{
    struct listing *listing = user;
    struct hl_tracked tracked = {.size = sizeof tracked};
    hl_status status = header_word_find(listing->env, object, &tracked);
    if (status == HL_OK)
        listing->visit(listing->user, &tracked);
    else if (status != HL_NOT_FOUND)
        listing->status = status;
    return listing->status == HL_OK;
}

hl_status header_word_list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct listing listing = {env, visit, user, HL_OK};
    TRY(env->clr->EnumerateGCHeapObjects(env, list_object, &listing));
    return listing.status;
}
