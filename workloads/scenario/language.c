#include "workloads/scenario/language.h"

const struct hl_setting scenario_steps_setting =
    HL_SETTING(COUNT, "scenario.steps", "a scenario stops after this many steps of Lua",
               .initial = 200000000, .min = 1);
const struct hl_setting scenario_memory_setting =
    HL_SETTING(BYTES, "scenario.memory", "the most memory that a scenario and its heap may take",
               .initial = 512 * MIB, .min = MIB);
const struct hl_setting scenario_lenient_setting =
    HL_SETTING(SWITCH, "scenario.lenient",
               "in a scenario, read a missing object or local as nil, and let slot numbers wrap",
               .initial = 0);

const char *const root_kind_words[] = {"none",      "strong",    "static", "pinned", "weak",
                                       "long weak", "dependent", "unseen", NULL};
const char *const collect_flag_words[] = {"compact", "compact large", "not forced", "sweep", NULL};

const struct source_kind scenario_file = {
    ".lua",
    "a scenario in Lua",
    (const struct hl_setting *const[]){&scenario_steps_setting, &scenario_memory_setting,
                                       &scenario_lenient_setting, NULL},
    scenario_play,
};
