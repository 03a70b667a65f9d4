/* A folder of lessons, each run once with its own settings and seed. Those runs are the only source
 * of right answers. */
#ifndef LAB_COURSE_COURSE_H
#define LAB_COURSE_COURSE_H

#include "lab/command/command.h"
#include "workloads/lesson.h"

struct lesson {
    char *path;
    char *printed; /* by its run */
    struct question_list questions;
};

struct course_question {
    char *key; /* the lesson's file name without its ending, a slash, and the question's id */
    size_t lesson;
    const struct question *question;
};

/* All zeros is an empty one. */
struct course {
    VEC(struct lesson) lessons;
    VEC(struct course_question) questions; /* lesson by lesson, in the order of asking */
};

/* `path` is a folder or one lesson. Fails if a lesson does, or if none asks a question. Free the
 * course whatever the status. */
hl_status course_load(struct course *course, const struct command *command, const char *path,
                      struct hl_error *error);
void course_free(struct course *course);

/* The index of the question, in either letter case, or the number of questions if there is none. */
size_t course_find(const struct course *course, const char *key);

#endif
