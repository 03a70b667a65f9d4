/* What to look at first, from a source's collections. docs/reference/results.md gives the
 * thresholds. */
#include "lab/pauses/report.h"

#include "base/text.h"

static const double NOTABLE_SHARE = 0.2;   /* of the pause, for a cause to be named */
static const double HARMLESS_SHARE = 0.01; /* of the run */
static const uint64_t LONG_PAUSE_NS = 200000000;
static const double NOTABLE_FRAGMENTATION = 0.3;
static const uint64_t NOTABLE_BYTES = 16 * MIB;
enum { STORM_COLLECTIONS = 10, LONGEST_NAME = 300 };

/* Each of the program's collections has one. */
enum cause { CAUSE_INDUCED, CAUSE_YOUNG, CAUSE_LARGE, CAUSE_FULL, CAUSE_UNKNOWN, CAUSES };

static enum cause cause_of(const struct gc_event *event)
{
    if (is_induced(event))
        return CAUSE_INDUCED;
    if (event->generation == GENERATION_UNKNOWN)
        return CAUSE_UNKNOWN;
    if (event->generation < HL_CLR_GEN2)
        return CAUSE_YOUNG;
    return event->reason && strcmp(event->reason, "AllocLarge") == 0 ? CAUSE_LARGE : CAUSE_FULL;
}

/* Keeps the order of weight; of equals, the earlier stays first. */
static struct hl_error *add_finding(struct gc_advice *advice, const char *topic, double weight)
{
    size_t place = advice->count++;
    for (; place > 0 && advice->findings[place - 1].weight < weight; place--)
        advice->findings[place] = advice->findings[place - 1];
    advice->findings[place] = (struct gc_finding){topic, weight};
    return &advice->findings[place].text;
}

static int clipped(struct frame_name frame)
{
    int length = frame.length < LONGEST_NAME ? frame.length : LONGEST_NAME;
    while ((frame.text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

/* One method may be reached by many stacks, in some of which the JIT has inlined the `api`. */
static uint64_t asked_by(const struct gcstats *stats, struct frame_name culprit,
                         struct frame_name *api)
{
    uint64_t count = 0;
    for (size_t i = 0; i < stats->callers.count; i++) {
        const struct gc_caller *caller = &stats->callers.items[i];
        struct frame_name called, other = culprit_of(gc_stack(stats, caller->stack), &called);
        if (other.length != culprit.length || caller->asker != stats->callers.items->asker ||
            memcmp(other.text, culprit.text, (size_t)other.length) != 0)
            continue;
        count += caller->count;
        *api = api->length ? *api : called;
    }
    return count;
}

static const char *remedy_for(enum asker asker, struct frame_name api)
{
    if (memmem(api.text, (size_t)api.length, "MemoryPressure", strlen("MemoryPressure")))
        return "Removing pressure does not undo adding it, so report only memory that waits for a "
               "finalizer, or reuse the native buffers.";
    if (asker == ASKED_NOT_FORCED && !api.length)
        return "They were not forced, so that method adds memory pressure, or calls GC.Collect "
               "without blocking.";
    return "Remove the call, or make it less often.";
}

static void name_culprit(const struct gcstats *stats, struct hl_error *text)
{
    const struct gc_caller *costliest = stats->callers.items;
    struct frame_name api, culprit = culprit_of(gc_stack(stats, costliest->stack), &api);
    if (!culprit.length) {
        error_append(text, stats->history.knows_stacks
                               ? "No method was running when the costliest of them were requested."
                               : "This recording's format has no stacks to say who asked; record "
                                 "the program again to get them.");
        return;
    }
    error_append(text, "Look at %.*s, which caused %s of them", clipped(culprit), culprit.text,
                 with_commas(asked_by(stats, culprit, &api)).text);
    if (api.length)
        error_append(text, " by calling %.*s", clipped(api), api.text);
    error_append(text, ". %s", remedy_for(costliest->asker, api));
    if (!api.length && stats->history.on_dotnet)
        error_append(text, " The JIT has inlined that call, perhaps along with the method that "
                           "makes it; record with DOTNET_JitNoInline=1 to see every frame.");
}

static void explain(const struct gcstats *stats, enum cause cause, struct hl_error *text)
{
    static const char *const remedies[] = {
        [CAUSE_YOUNG] = "For these, a heap snapshot would not help: it shows objects that stay, "
                        "and young collections come from objects that are soon dropped. Look at "
                        "who allocates, with `record --stacks`.",
        [CAUSE_LARGE] = "Pool or split the arrays of 85,000 bytes and more; `record --stacks` "
                        "shows who allocates them.",
        [CAUSE_FULL] = "Their cost follows what stays alive, so a heap snapshot will help: see "
                       "`heaplab live`, and `heaplab diff` if the heap grows.",
        [CAUSE_UNKNOWN] =
            "JVMTI does not give their cause or generation. On a JVM, -Xlog:gc does."};
    if (cause == CAUSE_INDUCED)
        name_culprit(stats, text);
    else
        error_append(text, "%s", remedies[cause]);
}

static void find_causes(const struct gcstats *stats, struct gc_advice *advice)
{
    static const struct {
        const char *topic, *subject;
    } causes[] = {
        [CAUSE_INDUCED] = {"induced", "Induced collections"},
        [CAUSE_YOUNG] = {"young", "Young collections"},
        [CAUSE_LARGE] = {"large-objects", "Full collections for large objects"},
        [CAUSE_FULL] = {"full", "Full collections"},
        [CAUSE_UNKNOWN] = {"unknown", "Pauses that the program did not ask for"},
    };
    uint64_t counts[CAUSES] = {0}, pauses[CAUSES] = {0};
    for (size_t i = 0; i < stats->history.events.count; i++) {
        const struct gc_event *event = &stats->history.events.items[i];
        if (event->asker != ASKED_BY_HEAPLAB) {
            counts[cause_of(event)]++;
            pauses[cause_of(event)] += gc_pause(stats, event);
        }
    }
    for (enum cause cause = 0; cause < CAUSES; cause++) {
        double share = stats->all.pause ? ratio_of(pauses[cause], stats->all.pause)
                                        : ratio_of(counts[cause], stats->all.count);
        if (share < NOTABLE_SHARE && (cause != CAUSE_INDUCED || counts[cause] < STORM_COLLECTIONS))
            continue;
        struct hl_error *text = add_finding(advice, causes[cause].topic, share);
        error_set(text, "%s (%s of %s) %s %.0f%% of the %s. ", causes[cause].subject,
                  with_commas(counts[cause]).text, with_commas(stats->all.count).text,
                  share > 0.5 ? "dominate, with" : "make up", 100 * share,
                  !stats->all.pause                        ? "count"
                  : stats->history.measure == MEASURE_TIME ? "pause time"
                                                           : "pause work");
        explain(stats, cause, text);
    }
}

static void find_fragmentation(const struct gcstats *stats, struct gc_advice *advice)
{
    for (size_t i = stats->history.events.count; i-- > 0;) {
        const struct gc_event *event = &stats->history.events.items[i];
        if (event->asker == ASKED_BY_HEAPLAB || !event->stats.has_history)
            continue;
        uint64_t gaps = all_generations(event->stats.free_bytes);
        double share = ratio_of(gaps, all_generations(event->stats.generation_bytes));
        if (share >= NOTABLE_FRAGMENTATION && gaps >= NOTABLE_BYTES)
            error_set(add_finding(advice, "fragmentation", 0),
                      "After the last collection, %.0f%% of the heap (%s) was gaps, %s of them "
                      "among large objects, and %s objects were pinned. Pool large arrays, and "
                      "unpin objects sooner.",
                      100 * share, human_bytes((double)gaps).text,
                      human_bytes((double)event->stats.free_bytes[HL_CLR_LOH]).text,
                      with_commas(event->stats.pinned_objects).text);
        return;
    }
}

/* Returns whether they matter. They are then named first, unless the pauses take longer. */
static bool find_stalls(const struct gcstats *stats, struct gc_advice *advice)
{
    const struct gc_delays *stalls = &stats->history.delays[DELAY_STALL];
    double share = ratio_of(stalls->total_ns, stats->span);
    if (share < HARMLESS_SHARE && stalls->longest_ns < LONG_PAUSE_NS)
        return false;
    error_set(
        add_finding(advice, "stalls", ratio_of(stalls->total_ns, max_u64(stats->all.pause, 1))),
        "Allocation stalls (%s) take %.0f%% of the run: threads waited for memory, because the "
        "collector freed it more slowly than they allocated. Give the heap more room with "
        "-Xmx, keep less alive (see `heaplab live`), or allocate less.",
        with_commas(stalls->count).text, 100 * share);
    return true;
}

void gc_advise(const struct gcstats *stats, struct gc_advice *advice)
{
    advice->count = 0;
    if (stats->all.count == 0) {
        error_set(add_finding(advice, "none", 1),
                  "The program caused no collection, so the collector did not pause it.");
        return;
    }
    find_causes(stats, advice);
    find_fragmentation(stats, advice);
    if (!find_stalls(stats, advice) && stats->history.measure == MEASURE_TIME &&
        stats->all.longest_pause < LONG_PAUSE_NS &&
        ratio_of(stats->all.pause + stats->history.delays[DELAY_STALL].total_ns, stats->span) <
            HARMLESS_SHARE)
        error_set(add_finding(advice, "harmless", 2),
                  "Pauses take under 1%% of the run, and the longest is %s. If the program is "
                  "slow, look elsewhere first.",
                  human_time(stats->all.longest_pause).text);
}
