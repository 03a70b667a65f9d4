/* The questions that a lesson asks, with the answers that its run gave. A scenario makes them with
 * `ask` and `answer`, which docs/reference/scenarios.md describes. */
#ifndef WORKLOADS_LESSON_H
#define WORKLOADS_LESSON_H

#include "base/vec.h"

#include <jansson.h>
#include <stdint.h>

enum { MOST_QUESTIONS = 100, MOST_CHOICES = 16, LONGEST_WORD = 60, LONGEST_QUESTION = 600 };

/* What a student writes for the empty set of choices. */
#define NO_CHOICE "none"

/* A question that has yes or no for its answer has those two choices. */
enum question_kind { ASKS_FOR_ONE, ASKS_FOR_SEVERAL, ASKS_FOR_NUMBER };

struct answer {
    uint32_t chosen; /* bit i stands for choice i */
    double number;
};

struct question {
    char id[LONGEST_WORD + 1], text[LONGEST_QUESTION + 1];
    char choices[MOST_CHOICES][LONGEST_WORD + 1];
    unsigned choice_count;
    double within; /* a number may miss the answer by this share of it */
    int asked_line;

    /* These are set once the run has given the answer. Until then the line is 0. */
    int answered_line;
    enum question_kind kind;
    struct answer right;
};

/* In the order of asking. All zeros is an empty list. */
struct question_list {
    VEC(struct question) all;
};

void question_list_free(struct question_list *list);

/* Ids and choices are matched in either letter case. These give NULL and -1 if nothing matches. */
struct question *find_question(const struct question_list *list, const char *id);
int find_choice(const struct question *question, const char *text);

/* Leaves out a question whose answer the run did not reach. NULL if memory runs out. */
json_t *questions_json(const struct question_list *list);

struct answer_text {
    char text[MOST_CHOICES * (LONGEST_WORD + 2)];
};

/* As it is written in an answers file, such as "a, c". */
struct answer_text answer_text(const struct question *question, struct answer answer);

#endif
