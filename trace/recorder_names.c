/* The classes and methods that the file names. In a file, no class id is used twice: a class that
 * takes the id of an unloaded one is given another. */
#include "trace/recorder_state.h"

/* Above every address, and so every id of a runtime's. */
#define MADE_UP_ID (UINT64_C(1) << 62)

bool recorder_look_up(struct recorder *recorder, const struct map *table, uint64_t key,
                      uint64_t *number)
{
    pthread_mutex_lock(&recorder->lock);
    const uint64_t *found = map_find(table, key);
    *number = found ? *found : 0;
    pthread_mutex_unlock(&recorder->lock);
    return found != NULL;
}

bool recorder_enter(struct recorder *recorder, struct map *table, uint64_t key, uint64_t *number)
{
    const uint64_t *found = map_find(table, key);
    *number = found ? *found : table->count;
    if (!found && !map_put(recorder->allocator, table, key, *number))
        sink_halt(&recorder->sink, HALT_NO_MEMORY);
    return !found;
}

/* Needs the lock. */
static uint64_t id_in_file(const struct recorder *recorder, hl_class_id type, uint64_t number)
{
    return map_find(&recorder->unloaded, type) ? MADE_UP_ID | number : type;
}

static uint64_t write_name(struct recorder *recorder, struct map *table, enum record_kind kind,
                           uint64_t id, const char *name)
{
    uint64_t number;
    pthread_mutex_lock(&recorder->lock);
    if (recorder_enter(recorder, table, id, &number)) {
        sink_number(&recorder->sink, kind == RECORD_CLASS ? id_in_file(recorder, id, number) : id);
        sink_text(&recorder->sink, name);
        sink_record(&recorder->sink, kind);
    }
    recorder_unlock(recorder);
    return number;
}

typedef hl_status name_query(struct hl_env *env, uint64_t id, const char **name);

static uint64_t name_once(struct hl_env *env, struct map *table, enum record_kind kind, uint64_t id,
                          name_query *query)
{
    struct recorder *recorder = env->profiler;
    uint64_t number;
    if (recorder_look_up(recorder, table, id, &number))
        return number;
    const char *name;
    if (query(env, id, &name) != HL_OK)
        name = "(unknown)";
    return write_name(recorder, table, kind, id, name);
}

uint64_t recorder_name_class(struct hl_env *env, hl_class_id type)
{
    struct recorder *recorder = env->profiler;
    return name_once(env, &recorder->classes, RECORD_CLASS, type ? type : UNKNOWN_CLASS,
                     env->clr ? env->clr->GetClassName : env->jvmti->GetClassName);
}

uint64_t recorder_class_named(struct recorder *recorder, const char *name)
{
    return write_name(recorder, &recorder->classes, RECORD_CLASS,
                      hash_text(name, strlen(name)) | MADE_UP_ID << 1, name);
}

void recorder_name_function(struct hl_env *env, hl_function_id function)
{
    struct recorder *recorder = env->profiler;
    if (function)
        name_once(env, &recorder->functions, RECORD_FUNCTION, function,
                  env->clr ? env->clr->GetFunctionName : env->jvmti->GetMethodName);
}

hl_class_id recorder_class_in_file(struct hl_env *env, hl_class_id type)
{
    struct recorder *recorder = env->profiler;
    uint64_t number = recorder_name_class(env, type);
    pthread_mutex_lock(&recorder->lock);
    hl_class_id id = id_in_file(recorder, type, number);
    pthread_mutex_unlock(&recorder->lock);
    return id;
}

/* The entry moves to a key that nobody asks for, since classes are numbered by the table's count.
 */
void recorder_forget_class(struct hl_env *env, hl_class_id type)
{
    struct recorder *recorder = env->profiler;
    pthread_mutex_lock(&recorder->lock);
    const uint64_t *found = map_find(&recorder->classes, type);
    if (found) {
        uint64_t number = *found;
        map_remove(&recorder->classes, type);
        if (!map_put(recorder->allocator, &recorder->classes, MADE_UP_ID | number, number) ||
            !map_put(recorder->allocator, &recorder->unloaded, type, 1))
            sink_halt(&recorder->sink, HALT_NO_MEMORY);
        for (struct lane *lane = recorder->lanes; lane; lane = lane->next)
            for (size_t i = 0; i < COUNT_OF(lane->cache); i++)
                atomic_compare_exchange_strong(&lane->cache[i].type, &(hl_class_id){type}, 0);
    }
    recorder_unlock(recorder);
}
