/* What `jvmti-tag` is inside a real JVM. On the toy it tags each object at its birth. HotSpot makes
 * that slow, and never announces some objects. So here a census walks the heap and gives a tag to
 * each object that lacks one. The tag is the object's id, and the program pays no callback.
 *
 * The list that a census makes is kept only while the census is being written. */
#include "adapters/jvm/jvm.h"

#include "base/error.h"
#include "base/text.h"

/* JDK 17 shows the unused end of an allocation buffer as an int[], whose tag passes to the next
 * object that is allocated there. So above its id a tag has a hash of the type and size, which
 * stays below the tags that tags.h reserves. */
enum { ID_BITS = 40, SHAPE_BITS = 22, WORD_BYTES = 8 };
#define ID_MASK ((UINT64_C(1) << ID_BITS) - 1)

struct listed_object {
    hl_id id;
    uint32_t type, words; /* The largest array has 2^31 words and a header. */
};

struct census_tags {
    const struct hl_allocator *memory;
    hl_id last_id;
    VEC(struct listed_object) objects;
    hl_status status;
};

static bool tag_object(void *user, hl_class_id type, uint64_t bytes, uint64_t *tag)
{
    struct census_tags *self = user;
    uint64_t shape = mix64(type << ID_BITS ^ bytes) >> (64 - SHAPE_BITS);
    if (!*tag || *tag >> ID_BITS != shape)
        *tag = shape << ID_BITS | ++self->last_id;
    struct listed_object listed = {*tag & ID_MASK, (uint32_t)type, (uint32_t)(bytes / WORD_BYTES)};
    if (!vec_push(self->memory, &self->objects, listed))
        self->status = HL_NO_MEMORY;
    return self->status == HL_OK;
}

void census_tags_take(struct hl_env *env)
{
    struct census_tags *self = env->profiler;
    hl_status status = walk_heap(env, tag_object, self);
    if (status != HL_OK || self->status != HL_OK)
        env->host->stop(env, status != HL_OK ? status : self->status, NULL);
}

void census_tags_forget(struct hl_env *env)
{
    struct census_tags *self = env->profiler;
    vec_free(self->memory, &self->objects);
}

static void add_class(void *total, UNUSED hl_class_id type, uint64_t objects, UNUSED uint64_t bytes)
{
    *(uint64_t *)total += objects;
}

/* The cost of one tag. The first two are rounded up from the first census of
 * `./dev bench census-java-tags`, which has 10 million objects on G1. The last is from G1's mean
 * pause with and without tags on 5 million. docs/internals/performance.md has the figures. */
enum { BYTES_FOR_A_TAG = 80, NS_FOR_A_TAG = 500, NS_IN_EACH_PAUSE = 5 };

void census_tags_say_cost(struct hl_env *env)
{
    struct jvm *jvm = hub_runtime_of(env);
    uint64_t objects = 0;
    bool counted = jvm->agent.attached && histogram_count(env, add_class, &objects) == HL_OK;
    objects = counted ? objects : 1000000;
    struct hl_error text;
    error_set(&text,
              "jvmti-tag tags every object at a census. For %s objects, expect about %s of memory "
              "outside the heap, a pause of %s at each census, and %s more in every later "
              "collection. The default, sampled, has none of these costs",
              counted ? with_commas(objects).text : "each million",
              human_bytes((double)(objects * BYTES_FOR_A_TAG)).text,
              human_time(objects * NS_FOR_A_TAG).text, human_time(objects * NS_IN_EACH_PAUSE).text);
    agent_say(&jvm->agent, text.message);
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    const struct census_tags *self = env->profiler;
    for (size_t i = 0; i < self->objects.count; i++) {
        struct listed_object each = self->objects.items[i];
        visit(user, &(struct hl_tracked){sizeof(struct hl_tracked), each.id, each.type,
                                         (uint64_t)each.words * WORD_BYTES, .weight = 1});
    }
    return HL_OK;
}

static hl_status find(struct hl_env *env, hl_jobject object, struct hl_tracked *found)
{
    uint64_t tag;
    TRY(env->jvmti->GetTag(env, object, &tag));
    found->id = tag & ID_MASK;
    return tag ? HL_OK : HL_NOT_FOUND;
}

/* It takes no samples itself. The recorder takes them for a strategy that could. */
static hl_status on_load(struct hl_env *env)
{
    struct census_tags *self = env->profiler = memory_zeroed(env->host->memory, sizeof *self);
    if (!self)
        return HL_NO_MEMORY;
    self->memory = env->host->memory;
    return env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_TAG_OBJECTS |
                                                HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS);
}

static void destroy(struct hl_env *env)
{
    census_tags_forget(env);
    memory_free(env->host->memory, env->profiler, sizeof(struct census_tags));
}

static const struct hl_jvmti_callbacks callbacks = {.size = sizeof callbacks, .OnLoad = on_load};

const struct hl_strategy census_tags_strategy = {
    .size = sizeof census_tags_strategy,
    .name = "jvmti-tag",
    .answers = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY | HL_ANSWERS_CENSUS,
    .jvmti = &callbacks,
    .destroy = destroy,
    .list = list,
    .find_handle = find,
};
