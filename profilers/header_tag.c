/* A counter in each object's tag word. The tag moves with the object, so identity needs no table.
 * Deaths do: a tag says nothing when it vanishes. So the profiler keeps one bit per id that it
 * believes alive, and after every collection, the heap walk shows which of them are still there.
 *
 * A thread takes ids a page at a time, so allocation takes no lock. A page is freed when all of its
 * objects are dead. Pages are added in id order and stay in it. */
#include "base/sort.h"
#include "base/vec.h"
#include "profilers/common/header_word.h"
#include "profilers/common/support.h"

#include <heaplab/clr.h>
#include <pthread.h>

enum { PAGE_WORDS = 16, PAGE_IDS = PAGE_WORDS * 64 };

struct page {
    hl_id first;
    uint32_t issued; /* a thread's slot points here until this reaches PAGE_IDS */
    uint64_t alive[PAGE_WORDS];
    uint64_t seen[PAGE_WORDS]; /* by the current walk */
};

struct page_entry {
    hl_id first;
    struct page *page;
};

struct header_tag {
    pthread_mutex_t lock; /* guards the next two between collections */
    VEC(struct page_entry) pages;
    hl_id next_id;
    struct page *last_seen; /* neighbours in the heap tend to have neighbouring ids */
    bool walking;
};

static struct page *add_page(struct hl_env *env)
{
    struct header_tag *self = env->profiler;
    struct page *page = memory_zeroed(env->host->memory, sizeof *page);
    if (!page)
        return NULL;
    pthread_mutex_lock(&self->lock);
    page->first = self->next_id;
    bool added =
        vec_push(env->host->memory, &self->pages, ((struct page_entry){page->first, page}));
    self->next_id += PAGE_IDS;
    pthread_mutex_unlock(&self->lock);
    if (added)
        return page;
    memory_free(env->host->memory, page, sizeof *page);
    return NULL;
}

static void object_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    (void)type;
    if (!follows(env))
        return;
    struct page *page = env->slot ? env->slot : add_page(env);
    if (!page) {
        out_of_memory(env);
        return;
    }
    uint32_t index = page->issued++;
    page->alive[index / 64] |= UINT64_C(1) << index % 64;
    env->slot = page->issued < PAGE_IDS ? page : NULL;
    env->touched++;
    require(env, env->clr->SetObjectTag(env, object, page->first + index), "tag an object");
}

static void collection_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS],
                               bool induced)
{
    (void)collected;
    (void)induced;
    struct header_tag *self = env->profiler;
    self->walking = true;
}

static struct page *page_of(struct header_tag *self, hl_id id)
{
    if (self->last_seen && id - self->last_seen->first < PAGE_IDS)
        return self->last_seen;
    size_t before = vec_count_up_to(&self->pages, id);
    if (before == 0 || id - self->pages.items[before - 1].first >= PAGE_IDS)
        return NULL;
    return self->last_seen = self->pages.items[before - 1].page;
}

static bool object_references(struct hl_env *env, hl_address object, hl_class_id type,
                              uint32_t count, const hl_address references[])
{
    (void)type;
    (void)count;
    (void)references;
    uint64_t id;
    if (require(env, env->clr->GetObjectTag(env, object, &id), "read a tag") != HL_OK)
        return false;
    struct page *page = id ? page_of(env->profiler, id) : NULL;
    if (page) {
        page->seen[(id - page->first) / 64] |= UINT64_C(1) << (id - page->first) % 64;
        env->touched++;
    }
    return true;
}

/* Returns whether the page is still needed. */
static bool bury_unseen(struct page *page, struct obituary *obituary)
{
    uint64_t survivors = 0;
    for (size_t word = 0; word < PAGE_WORDS; word++) {
        for (uint64_t dead = page->alive[word] & ~page->seen[word]; dead; dead &= dead - 1)
            obituary_add(obituary, page->first + word * 64 + (uint64_t)__builtin_ctzll(dead));
        survivors |= page->alive[word] &= page->seen[word];
        page->seen[word] = 0;
    }
    return survivors || page->issued < PAGE_IDS;
}

static void collection_finished(struct hl_env *env)
{
    struct header_tag *self = env->profiler;
    if (!self->walking)
        return;
    struct obituary obituary = {.env = env};
    size_t kept = 0;
    for (size_t i = 0; i < self->pages.count; i++) {
        struct page_entry entry = self->pages.items[i];
        if (bury_unseen(entry.page, &obituary))
            self->pages.items[kept++] = entry;
        else
            memory_free(env->host->memory, entry.page, sizeof *entry.page);
    }
    obituary_publish(&obituary);
    env->touched += self->pages.count * PAGE_WORDS;
    self->pages.count = kept;
    self->last_seen = NULL;
    self->walking = false;
}

static hl_status initialize(struct hl_env *env)
{
    struct header_tag *self = env->profiler = memory_zeroed(env->host->memory, sizeof *self);
    if (!self)
        return out_of_memory(env);
    pthread_mutex_init(&self->lock, NULL);
    self->next_id = 1;
    uint32_t events =
        HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED | HL_CLR_MONITOR_GC;
    return require(
        env, env->clr->SetEventMask2(env, events, HL_CLR_HIGH_OBJECT_TAG),
        "get an event for every allocation, a tag word in each object and the heap walk");
}

static void destroy(struct hl_env *env)
{
    struct header_tag *self = env->profiler;
    for (size_t i = 0; i < self->pages.count; i++)
        memory_free(env->host->memory, self->pages.items[i].page, sizeof(struct page));
    vec_free(env->host->memory, &self->pages);
    pthread_mutex_destroy(&self->lock);
    memory_free(env->host->memory, self, sizeof *self);
}

static const struct hl_clr_callbacks callbacks = {
    .size = sizeof callbacks,
    .Initialize = initialize,
    .ObjectAllocated = object_allocated,
    .GarbageCollectionStarted = collection_started,
    .ObjectReferences = object_references,
    .GarbageCollectionFinished = collection_finished,
};

const struct hl_strategy header_tag_strategy = {
    .size = sizeof header_tag_strategy,
    .name = "header-tag",
    .summary = "an id in a tag word in every object; deaths from the heap walk",
    .answers = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS | HL_ANSWERS_SHARE,
    .clr = &callbacks,
    .destroy = destroy,
    .list = header_word_list,
    .find_address = header_word_find,
    .flags = HL_NEEDS_HEADER_TAG,
};
