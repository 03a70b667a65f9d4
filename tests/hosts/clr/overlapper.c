/* Prints the callbacks and events of the first background collection, on one line. A star marks
 * those that come on another thread than its start did. MODE is "ranges", "basic" for no ranges, or
 * "decoy" for ranges with a MONITOR_GC that it soon drops. */
#include "stranger.h"

#include <pthread.h>

enum { GC_START = 1, GC_END = 2, SURVIVING_RANGES = 21, BACKGROUND = 1 };

static enum { BEFORE, DURING, AFTER } stage;
static char told[NAME_SIZE];
static pthread_t starter;
static const char *latest;

int newest_callback(void)
{
    return 11;
}

/* How many batches of ranges there are depends on the heap, so a repeat is left out. */
static HRESULT tell(const char *word)
{
    if (stage == AFTER || word == latest)
        return 0;
    latest = word;
    append(told, pthread_equal(starter, pthread_self()) ? " " : " *");
    append(told, word);
    return 0;
}

static HRESULT suspending(UNKNOWN *self, uint32_t reason)
{
    (void)self;
    if (stage == BEFORE) {
        strcpy(told, "told:");
        starter = pthread_self();
    }
    return tell(reason == 7 ? "suspend-for-prep" : "suspend");
}

static HRESULT resuming(void)
{
    return tell("resume");
}

static HRESULT started(UNKNOWN *self, int generations, const uint32_t collected[])
{
    (void)self, (void)generations;
    return tell(collected[2] ? "started-full" : "started-young");
}

static HRESULT finished(void)
{
    return tell("finished");
}

static HRESULT event(UNKNOWN *self, ID provider, uint32_t id, uint32_t version,
                     uint32_t metadata_size, const uint8_t *metadata, uint32_t size,
                     const uint8_t *payload)
{
    (void)self, (void)provider, (void)version, (void)metadata_size, (void)metadata;
    uint32_t fields[4] = {0};
    memcpy(fields, payload, size < sizeof fields ? size : sizeof fields);
    if (id == GC_START && fields[3] == BACKGROUND && stage == BEFORE) {
        stage = DURING;
        tell("background");
    } else if (id == SURVIVING_RANGES) {
        tell("ranges");
    } else if (id == GC_END && stage == DURING && pthread_equal(starter, pthread_self())) {
        stage = BEFORE; /* It was run as a blocking one after all, or had a young one in it. */
    } else if (id == GC_END && stage == DURING) {
        tell("end");
        puts(told);
        stage = AFTER;
    }
    return 0;
}

static HRESULT drop_decoy(void)
{
    return INFO(82, SUSPENDS, HIGH_BASIC_GC | HIGH_EVENT_PIPE);
}

HRESULT start(void)
{
    ON(42, suspending), ON(45, resuming), ON(73, started), ON(75, finished), ON(95, event);
    ON(14, drop_decoy);
    INFO(82, SUSPENDS | (mode_is("decoy") ? GC | MODULE_LOADS : 0),
         HIGH_BASIC_GC | HIGH_EVENT_PIPE);
    return listen_to(mode_is("basic") ? 0x1 : 0x400001, 4);
}
