/* A student's answers file: lines of "lesson/question: answer", and perhaps "name: ...". It is only
 * ever read as text. Nothing else in it counts, and one bad line costs no other line its credit.
 *
 * The lesson is its file's name without .lua, and the question is its id. Letter case, spaces,
 * empty lines and lines that start with # are ignored. "none" is the empty choice, y and n serve
 * for yes and no, and a number may have commas between thousands. The file is UTF-8, or UTF-16 with
 * a byte-order mark, with any line endings. */
#ifndef LAB_COURSE_ANSWERS_H
#define LAB_COURSE_ANSWERS_H

#include "lab/course/course.h"

#define NAME_KEY "name"

enum response_state {
    RESPONSE_MISSING,
    RESPONSE_GIVEN,
    RESPONSE_SPOILT /* it could not be understood, or there are two that differ */
};

struct response {
    enum response_state state;
    struct answer answer;
    size_t line;
};

struct answer_sheet {
    char *text;                 /* the whole file in UTF-8, without a byte-order mark */
    char *name;                 /* NULL if it gives none */
    struct response *responses; /* one for each question of the course */
    size_t unknown_answers;     /* to questions that the course does not have */
    size_t first_unknown_line;
    size_t fault_count;
    struct hl_error faults; /* the first few, as "line 3: ...; line 7: ..." */
};

/* Starts a sheet with no responses. Free it whatever the status. */
hl_status sheet_start(struct answer_sheet *sheet, const struct course *course);
/* Fails only if the file as a whole cannot be read. The message then leaves out the path. */
hl_status sheet_read(struct answer_sheet *sheet, const struct course *course, const char *path,
                     struct hl_error *error);
void sheet_free(struct answer_sheet *sheet);

/* Cuts the spaces off both ends, in place. */
char *trimmed(char *text);

/* `text` is overwritten. The message says how to write an answer to this question. */
hl_status parse_answer(const struct question *question, char *text, struct answer *answer,
                       struct hl_error *error);

/* Such as "one of: yes, no". */
struct hl_error describe_form(const struct question *question);

bool earns_credit(const struct question *question, const struct response *response);

#endif
