#include "gc/heap.h"

static const char *const collector_names[] = {"sliding", "copying", NULL};
static const struct collector *const collectors[] = {&sliding_collector, &copying_collector};
static const char *const compactions[] = {"auto", "always", "never", "mixed", NULL};
static const char *const layouts[] = {"shuffled", "packed", "scattered", "segment", "vast", NULL};

static const struct hl_setting collector =
    HL_SETTING(CHOICE, "gc.collector",
               "slide survivors together as .NET does, or copy young ones as HotSpot does",
               .choices = collector_names);
static const struct hl_setting gen0 =
    HL_SETTING(BYTES, "gc.gen0",
               "bytes allocated between collections; under the copying collector, the size of eden",
               .initial = 4 * MIB, .min = KIB);
static const struct hl_setting gen1 =
    HL_SETTING(BYTES, "gc.gen1",
               "bytes promoted into gen1 before it is collected; under the copying collector, the "
               "size of the survivor space",
               .initial = 4 * MIB, .min = KIB);
static const struct hl_setting gen2 =
    HL_SETTING(BYTES, "gc.gen2",
               "bytes promoted before a full collection, or half of gen2's live bytes if more; "
               "under the copying collector, gen2's starting size",
               .initial = 12 * MIB, .min = KIB);
static const struct hl_setting loh =
    HL_SETTING(BYTES, "gc.loh",
               "bytes of large objects allocated before a full collection, or half of their live "
               "bytes if that is more",
               .initial = 16 * MIB, .min = KIB);
static const struct hl_setting doubling = HL_SETTING(
    BYTES, "gc.doubling",
    "gen0's size doubles after a collection in which this many of its bytes survived; 0 is never",
    .initial = MIB);
static const struct hl_setting tenuring = HL_SETTING(
    COUNT, "gc.tenuring",
    "under the copying collector, the most collections that an object stays in the survivor space",
    .initial = MOST_SURVIVALS, .max = MOST_SURVIVALS);
static const struct hl_setting limit =
    HL_SETTING(BYTES, "gc.limit",
               "the most memory that the heap may take; 0 is the machine's memory", .initial = 0);
/* The least holds the biggest small object with every profiler's tag. */
static const struct hl_setting region =
    HL_SETTING(BYTES, "gc.region", "the size of a region, a power of two", .initial = MIB,
               .min = 128 * KIB, .max = 256 * MIB);
static const struct hl_setting context =
    HL_SETTING(BYTES, "gc.context",
               "the size of an allocation context, which one thread takes at a time to allocate in",
               .initial = 8 * KIB, .min = 64, .max = 128 * KIB);
static const struct hl_setting compact =
    HL_SETTING(CHOICE, "gc.compact",
               "whether collections compact or sweep; auto sweeps if compacting gains little, and "
               "mixed chooses at random for each region",
               .choices = compactions);
static const struct hl_setting addresses =
    HL_SETTING(CHOICE, "gc.addresses",
               "how regions appear to profilers: shuffled within 256 GiB, packed, scattered over "
               "47 bits, joined into segments, or vast (over 4 GiB long)",
               .choices = layouts);
static const struct hl_setting every =
    HL_SETTING(COUNT, "gc.every", "also collect after every N allocations; 0 is off", .initial = 0);
static const struct hl_setting verify = HL_SETTING(
    SWITCH, "gc.verify", "run the heap verifier before and after every collection", .initial = 0);

static const struct hl_setting holdback =
    HL_SETTING(FRACTION, "gc.holdback",
               "under the sliding collector, the chance that a region's survivors keep their "
               "generation or are demoted",
               .initial = 0, .max = HL_FRACTION_ONE);
static const struct hl_setting heaps = HL_SETTING(
    COUNT, "gc.heaps", "how many gen0 regions are filled side by side, as under server GC",
    .initial = 1, .min = 1, .max = 64);
static const struct hl_setting barrier = HL_SETTING(
    SWITCH, "gc.barrier",
    "run the write barrier; turn it off to see a collection lose a live object", .initial = 1);
static const struct hl_setting sparse = HL_SETTING(
    SWITCH, "gc.sparse",
    "touch only the ends of objects over 128 KiB, so that they take almost no real memory",
    .initial = 0);

const struct hl_setting *const heap_settings[] = {
    &collector, &gen0,   &gen1,    &gen2,    &loh,       &doubling, &tenuring,
    &limit,     &region, &context, &compact, &addresses, &holdback, &heaps,
    &barrier,   &every,  &verify,  &sparse,  NULL};

bool heap_has_background(const struct settings *settings)
{
    return collectors[settings_get(settings, &collector)]->has_background;
}

hl_status heap_config_read(struct heap_config *config, const struct settings *settings,
                           uint64_t seed, struct hl_error *error)
{
    *config = (struct heap_config){
        .collector = collectors[settings_get(settings, &collector)],
        .seed = seed,
        .budget = {settings_get(settings, &gen0), settings_get(settings, &gen1),
                   settings_get(settings, &gen2), settings_get(settings, &loh)},
        .doubling = settings_get(settings, &doubling),
        .tenuring = (unsigned)settings_get(settings, &tenuring),
        .limit = settings_get(settings, &limit),
        .region_size = settings_get(settings, &region),
        .context_size = round_up(settings_get(settings, &context), 8),
        .every = settings_get(settings, &every),
        .compaction = (enum compaction)settings_get(settings, &compact),
        .addresses = (enum address_layout)settings_get(settings, &addresses),
        .verify = settings_get(settings, &verify),
        .holdback = settings_get(settings, &holdback),
        .heaps = settings_get(settings, &heaps),
        .barrier = settings_get(settings, &barrier),
        .sparse = settings_get(settings, &sparse),
    };
    struct setting_text region_size = setting_format(&region, config->region_size);
    if (config->region_size & (config->region_size - 1))
        return FAIL(error, HL_INVALID, "gc.region must be a power of two, not %s",
                    region_size.text);
    if (config->limit && config->limit < 2 * config->region_size)
        return FAIL(error, HL_INVALID,
                    "gc.limit must hold two regions of %s; raise it or lower gc.region",
                    region_size.text);
    return HL_OK;
}
