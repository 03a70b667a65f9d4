#include "hosts/common/foreign.h"

#include "base/error.h"
#include "base/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Its address marks a strategy as foreign. */
static const char summary[] = "a binary built for a real runtime";

void foreign_make_printable(char *text)
{
    for (; *text; text++)
        if (*text < ' ' || *text > '~')
            *text = '?';
}

hl_status foreign_open(struct foreign *binary, const char *path, const char *options,
                       struct hl_error *error)
{
    const char *slash = strrchr(path, '/');
    *binary = (struct foreign){
        .strategy = {.size = sizeof binary->strategy, .name = binary->name, .summary = summary},
        .options = options,
        .notes = &binary->own_notes,
    };
    if (!realpath(path, binary->path))
        return FAIL(error, HL_IO, "cannot open %.1000s: %s", path, strerror(errno));
    snprintf(binary->name, sizeof binary->name, "%s", slash ? slash + 1 : path);
    foreign_make_printable(binary->name);
    return HL_OK;
}

struct foreign *foreign_behind(const struct hl_strategy *strategy)
{
    if (!strategy || strategy->summary != summary)
        return NULL;
    return (void *)((char *)strategy->name - offsetof(struct foreign, name));
}

hl_status foreign_load(struct hl_env *env, const char *entry_name, void (**entry)(void))
{
    struct foreign *binary = foreign_of(env);
    struct hl_error reason;
    if (binary->library)
        return env->host->stop(env, HL_INVALID, "a profiler binary can run only once in a process");
    binary->conduct = conduct_of(env);
    /* Lazily, as the runtimes do: a function that is never called need not exist. */
    binary->library = dlopen(binary->path, RTLD_LAZY | RTLD_LOCAL);
    if (!binary->library) {
        error_set(&reason, "cannot load %s", dlerror());
        advise_preloading(&reason, reason.message);
        return env->host->stop(env, HL_INVALID, reason.message);
    }
    *entry = __extension__(void (*)(void)) dlsym(binary->library, entry_name);
    if (!*entry && !(binary->other_entry && dlsym(binary->library, binary->other_entry))) {
        error_set(&reason, "%.1000s does not export %s", binary->path, entry_name);
        return env->host->stop(env, HL_INVALID, reason.message);
    }
    binary->query =
        __extension__(__typeof__(binary->query)) dlsym(binary->library, "heaplab_query");
    foreign_memory_watch(binary->library, &hub_env_of(env)->profiler->own,
                         &binary->notes->memory_unknown);
    return HL_OK;
}

static hl_status ask(const struct foreign *binary, struct hl_query *query,
                     enum hl_question question)
{
    query->size = sizeof *query;
    query->question = question;
    bool counted = foreign_memory_count(false);
    hl_status status = binary->query(query);
    foreign_memory_count(counted);
    return status;
}

void foreign_take_claims(struct hl_env *env, struct hl_query *query)
{
    struct foreign *binary = foreign_of(env);
    struct hl_strategy *attached = &hub_env_of(env)->profiler->strategy;
    uint32_t claims = 0;
    if (binary->query && ask(binary, query, HL_QUERY_CLAIMS) == HL_OK)
        claims = query->answers & (HL_ANSWERS_EXACT | HL_ANSWERS_ESTIMATE | HL_ANSWERS_BOUNDED);
    binary->notes->answers = attached->answers = claims ? claims | HL_ANSWERS_IDENTITY : 0;
    if (!claims)
        attached->list = NULL;
}

struct relay {
    const struct map *types;
    hl_tracked_visitor *visit;
    void *user;
};

static void relay_object(void *user, const struct hl_tracked *object)
{
    const struct relay *relay = user;
    const uint64_t *type = object->id ? map_find(relay->types, object->id) : NULL;
    relay->visit(relay->user, &(struct hl_tracked){.size = sizeof *object,
                                                   .id = object->id,
                                                   .type = type ? *type : 0,
                                                   .bytes = object->bytes,
                                                   .weight = object->weight});
}

hl_status foreign_list(struct hl_env *env, struct hl_query *query, hl_tracked_visitor *visit,
                       void *user)
{
    const struct foreign *binary = foreign_of(env);
    struct relay relay = {&binary->types, visit, user};
    query->visit = relay_object;
    query->user = &relay;
    return ask(binary, query, HL_QUERY_LIST);
}

static void keep_object(void *user, const struct hl_tracked *object)
{
    *(struct hl_tracked *)user = (struct hl_tracked){
        .size = sizeof *object, .id = object->id, .bytes = object->bytes, .weight = object->weight};
}

hl_status foreign_find(struct hl_env *env, struct hl_query *query, hl_class_id type,
                       struct hl_tracked *found)
{
    struct foreign *binary = foreign_of(env);
    struct hl_tracked answer = {0};
    query->visit = keep_object;
    query->user = &answer;
    TRY(ask(binary, query, HL_QUERY_FIND));
    if (!answer.size)
        return HL_NOT_FOUND;
    *found = answer;
    found->type = type;
    return !answer.id || map_put(&system_allocator, &binary->types, answer.id, type) ? HL_OK
                                                                                     : HL_NO_MEMORY;
}

void foreign_unload(struct foreign *binary)
{
    loaded_run_destructors(binary->library);
    foreign_memory_forget();
    map_free(&system_allocator, &binary->types);
}
