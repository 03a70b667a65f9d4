/* What `record` says once the program has ended. All of it comes from the journal and the files,
 * and goes to stderr, since stdout is the program's. */
#ifndef LAB_RECORD_RECORD_OUTCOME_H
#define LAB_RECORD_RECORD_OUTCOME_H

#include <stdbool.h>
#include <stdint.h>

struct record_outcome {
    bool loaded, refused, recorded;
    bool wrong;      /* in any process */
    uint64_t agreed; /* in all of them */
};

void record_outcome_report(int journal, struct record_outcome *outcome);

#endif
