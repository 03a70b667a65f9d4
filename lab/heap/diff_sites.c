/* A census knows every object but no site, and samples know the sites of a few. So a diff between
 * censuses is made a second time from the samples, and each type is given the site that grew most
 * there. Its figures stay the exact ones of the whole type. */
#include "lab/heap/diff.h"

#include <heaplab/strategies.h>

/* Both lists are short: one has a row for each type, and the other for each site with a sample. */
static void give_sites(diff_rows *rows, const diff_rows *by_growth)
{
    for (size_t i = 0; i < rows->count; i++) {
        struct diff_row *row = &rows->items[i];
        for (size_t j = 0; growth_of(row) > 0 && !row->site && j < by_growth->count; j++) {
            const struct diff_row *sampled = &by_growth->items[j];
            if (growth_of(sampled) > 0 && strcmp(sampled->type, row->type) == 0) {
                row->site = sampled->site;
                row->stack = sampled->stack;
            }
        }
    }
}

hl_status diff_add_sampled_sites(const struct experiment *experiment, struct diff *diff,
                                 struct hl_error *error)
{
    if (!has_samples_beside_censuses(experiment) || !diff->answerer.is_own)
        return HL_OK;
    const struct diff_question question = {hl_strategy_named("sampled"), diff->from.collections,
                                           diff->to.collections};
    if (!(diff->sampled = memory_zeroed(&system_allocator, sizeof *diff->sampled)))
        return error_from_status(error, HL_NO_MEMORY);
    TRY(diff_find(experiment, &question, diff->sampled, error));
    give_sites(&diff->groups, &diff->sampled->groups);
    give_sites(&diff->suspects, &diff->sampled->groups);
    diff->sites = true;
    return HL_OK;
}
