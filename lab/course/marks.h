/* What `mark` found. Each question is worth one point, which is given whole or not at all. */
#ifndef LAB_COURSE_MARKS_H
#define LAB_COURSE_MARKS_H

#include "lab/course/answers.h"

struct marked_file {
    const char *file; /* its path inside the folder */
    struct answer_sheet sheet;
    bool unreadable;      /* it has no answer that could be marked */
    struct hl_error note; /* why not, or what else the teacher should see; may be empty */
};

struct marks {
    const char *folder, *lessons;
    const struct experiment *defaults; /* before each lesson's own settings and seed */
    struct course course;
    VEC(struct marked_file) files;
};

hl_status print_marks(const struct marks *marks, enum format format, FILE *out);

#endif
