/* A complete plug-in: it tags the objects that a JVM samples, and weighs each by the inverse of its
 * chance. A tag is the object's id, and the id is its record's place in one array.
 *
 * Callbacks run on several threads at once, so a lock guards the array. It is never held across a
 * call into the runtime, which may stop there for a collection. */
#include <heaplab/plugin.h>
#include <math.h>
#include <pthread.h>

static const struct hl_setting interval_setting =
    HL_SETTING(BYTES, "tagged.interval", "tagged: mean bytes between samples", .initial = 262144,
               .max = INT32_MAX);

struct tagged {
    pthread_mutex_t lock;
    struct hl_tracked *records; /* a dead object's has the id 0 */
    size_t count, capacity;
};

/* Memory comes from the host, so that it is counted. */
static void *resize(struct hl_env *env, void *block, size_t old_size, size_t new_size)
{
    return env->host->memory->resize(env->host->memory->user, block, old_size, new_size);
}

static bool make_room(struct hl_env *env, struct tagged *self)
{
    if (self->count < self->capacity)
        return true;
    size_t each = sizeof *self->records, capacity = 2 * self->capacity + 16;
    struct hl_tracked *records = resize(env, self->records, self->capacity * each, capacity * each);
    if (!records)
        return false;
    self->records = records;
    self->capacity = capacity;
    return true;
}

static void sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    struct tagged *self = env->profiler;
    double chance =
        sample->interval ? -expm1(-(double)sample->bytes / (double)sample->interval) : 1;
    pthread_mutex_lock(&self->lock);
    hl_id id = make_room(env, self) ? ++self->count : 0;
    if (id)
        self->records[id - 1] = (struct hl_tracked){.size = sizeof(struct hl_tracked),
                                                    .id = id,
                                                    .type = sample->type,
                                                    .bytes = sample->bytes,
                                                    .weight = 1 / chance};
    pthread_mutex_unlock(&self->lock);
    env->touched++;
    hl_status status = id ? env->jvmti->SetTag(env, sample->object, id) : HL_NO_MEMORY;
    if (status != HL_OK)
        env->host->stop(env, status, "it could not keep a sample");
}

static void freed(struct hl_env *env, uint64_t tag)
{
    struct tagged *self = env->profiler;
    pthread_mutex_lock(&self->lock);
    self->records[tag - 1].id = 0;
    pthread_mutex_unlock(&self->lock);
    env->touched++;
    env->host->died(env, &tag, 1);
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct tagged *self = env->profiler;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->count; i++)
        if (self->records[i].id)
            visit(user, &self->records[i]);
    pthread_mutex_unlock(&self->lock);
    return HL_OK;
}

static hl_status find(struct hl_env *env, hl_jobject object, struct hl_tracked *found)
{
    struct tagged *self = env->profiler;
    uint64_t tag;
    hl_status status = env->jvmti->GetTag(env, object, &tag);
    if (status != HL_OK || tag == 0)
        return status == HL_OK ? HL_NOT_FOUND : status;
    pthread_mutex_lock(&self->lock);
    struct hl_tracked record = self->records[tag - 1];
    pthread_mutex_unlock(&self->lock);
    /* Field by field: the caller's struct may be of another release, and so of another size. */
    found->id = record.id;
    found->type = record.type;
    found->bytes = record.bytes;
    found->weight = record.weight;
    return HL_OK;
}

static hl_status on_load(struct hl_env *env)
{
    const struct hl_jvmti_functions *jvmti = env->jvmti;
    struct tagged *self = env->profiler = resize(env, NULL, 0, sizeof *self);
    if (!self)
        return HL_NO_MEMORY;
    *self = (struct tagged){.lock = PTHREAD_MUTEX_INITIALIZER};
    hl_status status = jvmti->AddCapabilities(
        env, HL_JVMTI_CAN_TAG_OBJECTS | HL_JVMTI_CAN_GENERATE_OBJECT_FREE_EVENTS |
                 HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS);
    if (status == HL_OK)
        status = jvmti->SetHeapSamplingInterval(
            env, (int32_t)env->host->setting(env, &interval_setting));
    if (status == HL_OK)
        status = jvmti->SetEventNotificationMode(env, true, HL_JVMTI_SAMPLED_OBJECT_ALLOC);
    if (status == HL_OK)
        status = jvmti->SetEventNotificationMode(env, true, HL_JVMTI_OBJECT_FREE);
    return status;
}

static void destroy(struct hl_env *env)
{
    struct tagged *self = env->profiler;
    if (self->records)
        resize(env, self->records, self->capacity * sizeof *self->records, 0);
    resize(env, self, sizeof *self, 0);
}

static const struct hl_jvmti_callbacks callbacks = {
    .size = sizeof callbacks,
    .OnLoad = on_load,
    .SampledObjectAlloc = sampled,
    .ObjectFree = freed,
};

static const struct hl_setting *const settings[] = {&interval_setting, NULL};

static const struct hl_strategy tagged = {
    .size = sizeof tagged,
    .name = "tagged",
    .summary = "an example: tags the JVM's samples",
    .answers = HL_ANSWERS_ESTIMATE | HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS,
    .settings = settings,
    .jvmti = &callbacks,
    .destroy = destroy,
    .list = list,
    .find_handle = find,
};

HL_PLUGIN(tagged);
