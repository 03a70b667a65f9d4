/* The parts of a check's text that hl_check and the command have in common. */
#ifndef CHECK_WORDING_H
#define CHECK_WORDING_H

#include "base/text.h"
#include "check/evidence.h"

/* Such as "1 run" or "1,200 runs". */
struct shown count_with_noun(uint64_t count, const char *noun);

/* Gives the clause a capital and a full stop. Prints nothing for an empty one. */
void print_sentence(FILE *out, const char *clause);
void print_labelled(FILE *out, const char *label, const char *text);

/* Such as "tagged: FAILED", with no end of line. */
void print_verdict(const char *profiler, enum check_verdict verdict, FILE *out);

/* The story, if it has one, and the finding. Unless the failure `repeats`, this says so. */
void print_finding(const struct attempt *attempt, bool repeats, FILE *out);

/* How far the case was shrunk from `steps_at_first`, if at all, and its settings. */
void print_case(const struct check_case *test, size_t steps_at_first, FILE *out);

void print_runs(const struct evidence *evidence, FILE *out);
void print_answers(const struct evidence *evidence, enum check_verdict verdict, FILE *out);
void print_events(const struct evidence *evidence, FILE *out);

/* For a strategy that claims no answers. */
void print_way_to_answer(FILE *out);

#endif
