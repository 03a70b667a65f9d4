/* One enumerator serves for objects, modules and threads: all three are lists of ids. */
#include "hosts/clr/state.h"

struct enumerator {
    struct com com;
    _Atomic uint32_t references;
    uint32_t count, next;
    uint64_t ids[];
};

static struct enumerator *enumerator_of(struct com *self)
{
    return (struct enumerator *)self;
}

static size_t bytes_for(size_t count)
{
    return sizeof(struct enumerator) + count * sizeof(uint64_t);
}

static hresult add_reference(struct com *self)
{
    return ++enumerator_of(self)->references;
}

static hresult query(struct com *self, const struct guid *iid, struct com **out)
{
    hresult result = offer_interface(self, NULL, 0, iid, out);
    if (result == S_OK)
        add_reference(self);
    return result;
}

static hresult release(struct com *self)
{
    uint32_t left = --enumerator_of(self)->references;
    if (left == 0)
        memory_free(&system_allocator, self, bytes_for(enumerator_of(self)->count));
    return left;
}

static hresult skip(struct com *self, uint32_t count)
{
    struct enumerator *list = enumerator_of(self);
    uint32_t skipped = (uint32_t)min_u64(count, list->count - list->next);
    list->next += skipped;
    return skipped == count ? S_OK : S_FALSE;
}

static hresult reset(struct com *self)
{
    enumerator_of(self)->next = 0;
    return S_OK;
}

static hresult clone_list(struct com *self, struct com **out)
{
    return give_enumerator(enumerator_of(self)->ids, enumerator_of(self)->count, out);
}

static hresult get_count(struct com *self, uint32_t *count)
{
    GIVE(count, enumerator_of(self)->count - enumerator_of(self)->next);
    return count ? S_OK : E_INVALIDARG;
}

static hresult next(struct com *self, uint32_t wanted, uint64_t ids[], uint32_t *count)
{
    const struct enumerator *list = enumerator_of(self);
    if ((wanted > 0 && !ids) || (wanted > 1 && !count))
        return E_INVALIDARG;
    uint32_t first = list->next;
    hresult result = skip(self, wanted);
    for (uint32_t i = first; i < list->next; i++)
        *ids++ = list->ids[i];
    GIVE(count, list->next - first);
    return result;
}

static com_method *const table[] = {
    COM_ENTRY(QueryInterface, query), COM_ENTRY(AddRef, add_reference),
    COM_ENTRY(Release, release),      COM_ENTRY(Skip, skip),
    COM_ENTRY(Reset, reset),          COM_ENTRY(Clone, clone_list),
    COM_ENTRY(GetCount, get_count),   COM_ENTRY(Next, next),
};

hresult give_enumerator(const uint64_t ids[], size_t count, struct com **out)
{
    if (!out)
        return E_INVALIDARG;
    struct enumerator *list = memory_zeroed(&system_allocator, bytes_for(count));
    if (!list)
        return E_OUTOFMEMORY;
    list->com.table = table;
    list->references = 1;
    list->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        list->ids[i] = ids[i];
    *out = &list->com;
    return S_OK;
}
