/* Knows the truth about a toy run, and holds the collector and some profilers to it after every
 * collection. A fault in the collector or the VM ends the run, and no profiler is blamed for it. A
 * fault in the profiler is the judge's finding, and the run goes on. */
#ifndef REFEREE_REFEREE_H
#define REFEREE_REFEREE_H

#include "gc/gc.h"
#include "profapi/judge.h"
#include "referee/model.h"
#include "referee/player.h"

extern const struct hl_setting *const referee_settings[];

/* An object that a profiler's own strong handle keeps alive. */
struct held_object {
    const struct handle_table *table;
    size_t index;
    node_id node;
};

/* Memory in which the referee has found objects. */
struct known_region {
    hl_address shown;
    uint64_t size;
    const char *memory;
    uint8_t age;
};

/* What has been seen of the collection that is being checked, if it copies. */
struct tenuring {
    unsigned threshold;
    uint64_t bytes_by_age[MOST_SURVIVALS + 1]; /* in the survivor space */
    uint64_t least_early; /* the smallest extent that was tenured before the threshold */
};

struct judged_profiler {
    struct judge *judge;
    VEC(hl_id) ids; /* its names for the nodes. Those of the first profiler are in the nodes. */
    uint64_t unheard_objects;   /* those that came before it could hear */
    uint64_t heard_collections; /* how many it has been told the end of */
    struct judged_origin newborn_origin;
};

struct referee {
    struct player *player;
    hl_vm *vm;
    struct model model;
    bool checks_everything, has_frozen;

    struct judged_profiler judged[HUB_MAX_PROFILERS];
    size_t judged_count;
    uint64_t collections; /* the number of the one that it last heard of */

    /* For the profiler that referee_start was given. */
    bool judging; /* false if it gives no answers */
    struct judge judge;
    uint64_t wrong_at; /* the collections that had started when the judge found fault */

    /* As of the last check of everything: what the program can still reach or has yet to finalize,
     * and what is dead but lies in, or is held from, a generation that was not collected. */
    uint64_t reachable, uncollected;

    struct hl_error collector_fault; /* empty while there is none */

    /* Optional: hears of each collection as it starts, and again once it has been judged. */
    void (*onlooker)(void *user, bool finished);
    void (*background_onlooker)(void *user, enum background_moment moment);
    void *onlooker_user;

    const struct op *playing;
    node_id newborn; /* made by the operation that is playing, and not yet stored */
    /* If these are open, each holds its object's node, so that an object needs no payload to be
     * known by. The referee closes them. */
    struct spare_words node_words;
    node_list unscanned;
    VEC(struct held_object) held; /* as this collection marked */

    /* requests.c */
    bool request_open; /* an OP_COLLECT is playing, and its collection has not come yet */

    /* background.c */
    bool in_background;
    uint64_t background_due_by; /* the serial by which that collection must end */
    node_list marked_early;     /* before the pause that ends its marking */

    /* places.c */
    VEC(struct known_region) regions; /* by shown address */
    const char *recent_regions[256];  /* the memory of some of those, by its hash; or NULL */
    struct {
        bool heard; /* by some profiler */
        _Atomic uint64_t checksum;
    } ranges[2]; /* of this collection: in callbacks, and in events */
    uint64_t moves_checksum;
    struct {
        uint64_t ranges, survivors;
    } uninduced; /* in the blocking collections that nobody induced */

    struct tenuring tenuring;
};

/* Before the first operation. `profiler` may be NULL. The referee must not move afterwards. */
void referee_start(struct referee *referee, struct player *player, hl_profiler *profiler);

/* Judges one more profiler from now on, which must give answers and has just attached. The caller
 * keeps the judge where it is until the referee is destroyed. */
void referee_add_judge(struct referee *referee, struct judge *judge, hl_profiler *profiler);

/* Between operations: holds each profiler that gives ids to its whole list. */
void referee_check_lists(struct referee *referee);

/* Not HL_OK once the collector is found wrong, or the referee has run out of memory. */
hl_status referee_status(const struct referee *referee, struct hl_error *error);

/* The node that an object claims to be, or 0. Without `node_words` it needs 8 bytes of payload. */
node_id referee_node_of(const struct referee *referee, hl_ref object);

/* After hl_vm_shut_down, when the profiler has heard all that it ever will. */
hl_status referee_finish(struct referee *referee, struct hl_error *error);

/* Asks any profiler on this VM about one of the model's nodes. */
hl_status referee_ask(const struct referee *referee, hl_profiler *profiler, node_id id,
                      struct hl_tracked *found);
bool referee_is_tracked(const struct referee *referee, hl_profiler *profiler, node_id id);

/* Before the VM is destroyed. */
void referee_destroy(struct referee *referee);

#endif
