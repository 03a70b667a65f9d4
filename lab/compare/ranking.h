/* Who wins a comparison. Strategies are ranked from its JSON result, so that a saved result is
 * ranked just as a fresh one is. */
#ifndef LAB_COMPARE_RANKING_H
#define LAB_COMPARE_RANKING_H

#include "lab/output/columns.h"
#include "lab/run/result.h"

/* What a strategy can answer, from the most to the least. Each group is a contest of its own. */
enum group { GROUP_DEATHS, GROUP_IDENTITY, GROUP_COUNTS, GROUP_ESTIMATES, GROUP_NONE };

extern const struct group_names {
    const char *key;     /* in JSON and CSV */
    const char *label;   /* in a table */
    const char *members; /* in a sentence */
} group_names[GROUP_NONE + 1];

enum group group_of(const struct hl_strategy *strategy);

/* Each is measured from outside the strategy. */
enum cost { COST_MEMORY, COST_CPU, COST_CYCLES, COSTS };

extern const struct cost_names {
    const char *key;      /* under `winners` */
    const char *subject;  /* at the start of a sentence */
    const char *title;    /* of a table or a plot */
    const char *the_best; /* at the start of a conclusion */
    enum unit unit;
} cost_names[COSTS];

/* Repeated counts of cycles agree to within this share. */
#define CYCLES_SPREAD 0.001

/* One strategy of a result. Its texts belong to the JSON. */
struct entrant {
    const json_t *json;
    const char *name;
    enum group group;
    enum verdict verdict;
    bool foreign, stopped, has_totals;
    bool enters;         /* it could run, and is of a kind that can be ranked */
    bool missed_lookups; /* it keeps identity, but had no id for some objects, which is quicker */
    struct measured {
        double value, low, high; /* NaN where unknown */
        bool of_other_job;
    } costs[COSTS];
};

struct entrant entrant_of(const json_t *strategy);

/* Such as "7.46 MiB" or "1.20x". */
struct figure cost_figure(enum cost cost, double value);

struct standings {
    size_t count;
    struct entrant entrants[MAX_COMPARED];
};

/* `point` is a comparison, or one point of a sweep. */
void read_standings(const json_t *point, struct standings *standings);

/* Bit i stands for entrant i. */
typedef uint32_t entrant_set;

static inline bool is_one(entrant_set set)
{
    return __builtin_popcount(set) == 1;
}

/* Whether the group has two entrants or more. */
bool is_contested(const struct standings *standings, enum group group);
bool was_measured(const struct standings *standings, enum cost cost);

/* Why a strategy that was right is not ranked, as the end of a sentence about it; or NULL. */
const char *why_unranked(const struct standings *standings, const struct entrant *entrant);

/* The best, with all whose interval reaches into its own, so more than one is a tie. Nobody wins
 * unless a rival was right too, or ran into `profiler.limit` and so lost on memory. */
entrant_set winners(const struct standings *standings, enum group group, enum cost cost);

/* Appends "a", "a and b" or "a, b and c". */
void append_names(struct hl_error *text, const struct standings *standings, entrant_set set);

/* The names of the winners of the groups before `end`, for each cost that was measured. */
json_t *winners_json(const struct standings *standings, enum group end);
/* Why the entrant is not ranked, by each measured cost in which it is not. */
json_t *unranked_json(const struct standings *standings, const struct entrant *entrant);
/* A sentence for each cost. */
json_t *conclusion_json(const struct standings *standings);

#endif
