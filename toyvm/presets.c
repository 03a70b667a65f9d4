/* Named bundles of settings. A preset's chances suit long runs; a single schedule's are high enough
 * to show in a program of a few dozen objects. */
#include "toyvm/host.h"
#include "toyvm/schedule.h"

#define DOTNET                                                                       \
    "gc.holdback=0.05 vm.pinned=0.0005 vm.frozen=0.001 vm.background=1 vm.unload=1 " \
    "vm.handover=0.0001 "

static const char *const preset_names[] = {"none",          "dotnet-regions", "dotnet-segments",
                                           "dotnet-server", "hotspot",        NULL};
static const char *const preset_values[] = {
    "",
    DOTNET "gc.region=4MiB gc.compact=mixed",
    DOTNET "gc.addresses=segment",
    DOTNET "gc.region=4MiB gc.compact=mixed gc.heaps=4 ranges.threads=4",
    "gc.collector=copying gc.doubling=0 gc.addresses=packed vm.frees=trickle "
    "vm.interrupt=0.0005 "
    "vm.handover=0.0001",
};

const struct hl_setting preset_setting = HL_SETTING(
    CHOICE, "vm.preset",
    "make the toy behave like this runtime; any setting that you give overrides the preset",
    .choices = preset_names);

void vm_settle_conflict(struct settings *settings, const struct settings *fixed)
{
    static const char *const keys[] = {"vm.background", "gc.collector"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct setting_value *own = settings_find(fixed, keys[i]);
        if (settings_find(settings, "vm.background")->value && !heap_has_background(settings) &&
            !own->assigned)
            settings->values[own - fixed->values] = *own;
    }
}

struct settings vm_settings_in_force(const struct settings *given)
{
    struct settings in_force = *given;
    settings_parse(&in_force, preset_values[settings_get(given, &preset_setting)], NULL);
    settings_restore_assigned(&in_force, given);
    vm_settle_conflict(&in_force, given);
    return in_force;
}

bool vm_wants_background(const struct settings *given)
{
    struct settings in_force = vm_settings_in_force(given);
    return settings_find(&in_force, "vm.background")->value;
}

#define CLR true, false
#define JVMTI false, true
#define BOTH true, true

const struct hard_schedule hard_schedules[] = {
    {"compacting", "gc.compact=always gc.addresses=packed",
     "ranges land on each other's sources, and addresses are used again", BOTH},
    {"sweeping", "gc.compact=never", "sweeps in place of compaction", BOTH},
    {"mixed", "gc.compact=mixed gc.heaps=3",
     "one collection sweeps some regions and compacts others", CLR},
    {"upward", "gc.compact=always gc.heaps=3",
     "several bounds for a generation, and ranges that move upward", CLR},
    {"copying", "gc.collector=copying gc.addresses=packed",
     "survivors that change their order, and stay young for many collections", BOTH},
    {"tenuring", "gc.collector=copying gc.gen1=1k gc.tenuring=2",
     "neighbours that are copied to different generations", BOTH},
    {"shuffled", "ranges.order=shuffled", "ranges out of order", CLR},
    {"reversed", "ranges.order=reversed gc.compact=always",
     "a range arrives before the one whose place it takes", CLR},
    {"batches", "ranges.batch=1 ranges.cut=0.5", "ranges cut up, and split across callbacks", CLR},
    {"threads", "ranges.threads=3 ranges.batch=2", "range callbacks from several threads", CLR},
    {"vast", "gc.addresses=vast", "ranges and bounds longer than 4 GiB", CLR},
    {"scattered", "gc.addresses=scattered gc.heaps=2", "regions all over the address space", CLR},
    {"holdback", "gc.holdback=0.5", "survivors that are not promoted, or are demoted", CLR},
    {"pinned", "vm.pinned=0.3", "a pinned heap", CLR},
    {"frozen", "vm.frozen=0.3", "frozen objects, which are in no bound and no range", CLR},
    {"background", "vm.background=1",
     "collections that overlap the program, with reused addresses and late ranges", CLR},
    {"stepped", "vm.background=1 vm.slices=manual",
     "background collections that stay in a phase until the program says so", CLR},
    {"nesting", "vm.background=1 gc.gen0=1k gc.gen1=1k gc.gen2=1k gc.context=64",
     "young collections that fall due as a background one starts, and while it runs", CLR},
    {"resurrection", "vm.resurrect=0.3", "unreachable objects that come back", BOTH},
    {"unloading", "vm.unload=1", "classes unloaded, and their ids used again", CLR},
    {"handover", "vm.handover=0.2", "threads that end mid-way", BOTH},
    {"attach", "vm.attach=5", "attaching to a heap that already has objects", BOTH},
    {"late-frees", "vm.frees=trickle", "ObjectFree long after, and during later collections",
     JVMTI},
    {"last-frees", "vm.frees=last", "every ObjectFree just before VMDeath", JVMTI},
    {"interrupted", "vm.interrupt=0.2", "a collection inside an allocation callback", JVMTI},
    {"dotnet-regions", "vm.preset=dotnet-regions", ".NET with regions", CLR},
    {"dotnet-segments", "vm.preset=dotnet-segments", ".NET with segments", CLR},
    {"dotnet-server", "vm.preset=dotnet-server", ".NET with server GC", CLR},
    {"hotspot", "vm.preset=hotspot", "HotSpot", JVMTI},
    {0},
};
