/* A strategy in a shared library, for `heaplab --plugin F.so`. It links to nothing of heaplab's:
 *
 *     static const struct hl_strategy mine = {.size = sizeof mine, .name = "mine", ...};
 *     HL_PLUGIN(mine);
 *
 * docs/guides/profilers.md shows how to build and check one. The strategy's name, and the keys and
 * choices of its settings, may have letters, digits, '_', '.' and '-'. */
#ifndef HEAPLAB_PLUGIN_H
#define HEAPLAB_PLUGIN_H

#include <heaplab/clr.h>
#include <heaplab/jvmti.h>

/* Changes only if an old plug-in could no longer run. Structs that grow do not change it. */
#define HL_PLUGIN_ABI 1

/* `abi` comes first in every version, and nothing else is read unless it matches. */
struct hl_plugin {
    uint32_t abi;
    uint32_t size;
    const struct hl_strategy *strategy;
};

/* The one symbol that a plug-in exports. */
HL_API const struct hl_plugin hl_plugin_entry;

#define HL_PLUGIN(strategy_) \
    const struct hl_plugin hl_plugin_entry = {HL_PLUGIN_ABI, sizeof(struct hl_plugin), &(strategy_)}

#endif
