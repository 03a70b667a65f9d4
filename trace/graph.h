/* The heap graph after a full collection, in the same terms for both surfaces. A walker is one more
 * profiler on the hub. It gives a sink every object, every reference that holds its target, and
 * every root, in no particular order. Weak references and weak handles are left out.
 *
 * An object's key is its address on the CLR surface, and a serial number on the JVMTI one. It means
 * nothing outside its own graph. */
#ifndef TRACE_GRAPH_H
#define TRACE_GRAPH_H

#include "trace/client.h"
#include "trace/recording.h"

/* The numbers of these two are part of the format. */
enum graph_item_kind {
    GRAPH_OBJECT,
    GRAPH_REFERENCE,
    GRAPH_DEPENDENCE, /* a dependent handle: the target lives as long as the object, its key */
    GRAPH_ROOT
};

enum graph_root {
    GRAPH_ROOT_OTHER,
    GRAPH_ROOT_STACK,
    GRAPH_ROOT_FINALIZER,
    GRAPH_ROOT_HANDLE,
    GRAPH_ROOT_PINNED,
    GRAPH_ROOT_FROZEN,
    GRAPH_ROOT_JNI_GLOBAL,
    GRAPH_ROOT_JNI_LOCAL,
    GRAPH_ROOT_SYSTEM_CLASS,
    GRAPH_ROOT_MONITOR,
    GRAPH_ROOT_THREAD,
    GRAPH_ROOT_STATIC,
    GRAPH_ROOT_KINDS
};

/* Such as "pinned handle". */
const char *graph_root_name(enum graph_root root);

struct graph_item {
    enum graph_item_kind kind;
    uint64_t key;
    hl_class_id type; /* of an object */
    uint64_t bytes;
    bool is_class;   /* the object stands for `type` itself, and holds its static fields */
    uint64_t target; /* of a reference or dependence */
    /* A Java class can be unloaded, so there a static is no root. It is a reference from its class,
     * and has GRAPH_ROOT_STATIC here all the same. */
    enum graph_root root;
    hl_function_id method; /* of a stack root, or 0 */
    /* The name of a reference's field, or NULL. That of a static has its class too. The text stays
     * where it is for as long as the walker does. */
    const char *field;
};

/* `env` is the walker's own. On JVMTI, objects and references come while that may call nothing. */
struct graph_sink {
    bool (*begin)(void *user); /* whether this graph is wanted; NULL wants all */
    void (*add)(void *user, struct hl_env *env, const struct graph_item *item);
    void (*end)(void *user, hl_status walked);
    void *user;
};

/* Set the sink, and leave the rest zero. It must stay where it is until the hub is destroyed. */
struct graph_walker {
    struct client client;
    struct graph_sink sink;
    struct hl_profiler *self;
    bool walking;
    hl_status status;
    uint64_t last_key;        /* on the JVMTI surface */
    VEC(const char *) fields; /* on the CLR surface: of the object being walked */
};

/* On the CLR surface, it then walks at every full collection. */
hl_status graph_walker_attach(struct graph_walker *walker, struct hub *hub, enum surface surface,
                              struct hl_error *error);

/* JVMTI has no walk inside a collection, so there this must be called after one. On the CLR surface
 * it does nothing. `thread` is the caller's own. */
void graph_walk_now(struct graph_walker *walker, struct hub_thread *thread);

/* `name` is an object's type or a root's method, and otherwise NULL. It, and the item's `field`, is
 * the same pointer for the same text, until graph_read returns. Keys are as the file has them, and
 * may match no object. */
typedef hl_status graph_visitor(void *user, const struct graph_item *item, const char *name);

/* Takes one graph out of a recording. `recording` is what recording_read gave for the path.
 * Messages do not name the file. */
hl_status graph_read(const char *path, const struct recording *recording,
                     const struct collection_mark *mark, graph_visitor *visit, void *user,
                     struct hl_error *error);

/* For graph.c. */
extern const struct hl_clr_callbacks graph_clr_callbacks;
extern const struct hl_jvmti_callbacks graph_jvmti_callbacks;

static inline bool graph_begin(struct graph_walker *walker)
{
    walker->status = HL_OK;
    return !walker->sink.begin || walker->sink.begin(walker->sink.user);
}

#endif
