#include "adapters/clr/com_server.h"

#include "base/error.h"

static hresult query_callbacks(struct com *self, const struct guid *iid, struct com **out)
{
    static const struct guid known[] = {IIDS_PROFILER_CALLBACK};
    return com_offer(self, known, COUNT_OF(known), iid, out);
}

static hresult query_factory(struct com *self, const struct guid *iid, struct com **out)
{
    static const struct guid known = IID_CLASS_FACTORY;
    return com_offer(self, &known, 1, iid, out);
}

static hresult create_instance(struct com *self, struct com *outer, const struct guid *iid,
                               struct com **out)
{
    (void)outer;
    struct com_server *server = (void *)((char *)self - offsetof(struct com_server, factory));
    return query_callbacks(&server->callbacks, iid, out);
}

/* Fits any slot: under System V, the caller clears up the arguments. */
static hresult ignore(void)
{
    return S_OK;
}

static hresult use_cached_code(struct com *self, hl_function_id function, com_bool *use_cached)
{
    (void)self;
    (void)function;
    *use_cached = true;
    return S_OK;
}

static hresult allow_inlining(struct com *self, hl_function_id caller, hl_function_id callee,
                              com_bool *should_inline)
{
    (void)caller;
    return use_cached_code(self, callee, should_inline);
}

static hresult load_as_main_profiler(struct com *self, com_bool *notification_only)
{
    (void)self;
    *notification_only = false;
    return S_OK;
}

static com_method *const factory_table[] = {
    COM_ENTRY(QueryInterface, query_factory), COM_ENTRY(AddRef, com_one_reference),
    COM_ENTRY(Release, com_one_reference),    COM_ENTRY(CreateInstance, create_instance),
    [SLOT_LockServer] = (com_method *)ignore,
};

static com_method *const defaults[COM_CALLBACK_SLOTS] = {
    COM_ENTRY(QueryInterface, query_callbacks),
    COM_ENTRY(AddRef, com_one_reference),
    COM_ENTRY(Release, com_one_reference),
    COM_ENTRY(JITCachedFunctionSearchStarted, use_cached_code),
    COM_ENTRY(JITInlining, allow_inlining),
    COM_ENTRY(LoadAsNotificationOnly, load_as_main_profiler),
};

hresult com_serve(struct com_server *server, com_method *const callbacks[COM_CALLBACK_SLOTS],
                  const struct guid *iid, struct com **out)
{
    for (size_t slot = 0; !server->callbacks.table && slot < COM_CALLBACK_SLOTS; slot++) {
        com_method *chosen = callbacks[slot] ? callbacks[slot] : defaults[slot];
        server->table[slot] = chosen ? chosen : (com_method *)ignore;
    }
    server->callbacks.table = server->table;
    server->factory.table = factory_table;
    return query_factory(&server->factory, iid, out);
}

struct com *com_profiler_info(struct com *unknown)
{
    static const struct guid iid = IID_PROFILER_INFO_14;
    struct com *info = NULL;
    return com_failed(COM_CALL(QueryInterface, unknown, &iid, &info)) ? NULL : info;
}
