#include "lab/course/course.h"

#include "lab/command/output.h"
#include "lab/command/scenarios.h"
#include "workloads/scenario.h"

#include <stdlib.h>

size_t course_find(const struct course *course, const char *key)
{
    size_t index = 0;
    while (index < course->questions.count &&
           strcasecmp(course->questions.items[index].key, key) != 0)
        index++;
    return index;
}

static hl_status run_lesson(struct lesson *lesson, struct experiment experiment,
                            struct hl_error *error)
{
    TRY(source_find(lesson->path, &experiment.source, error));
    TRY(source_load(&experiment, false, error));
    size_t length;
    struct outcome outcome;
    struct run_request request = {.may_lose_objects = true,
                                  .transcript = open_memstream(&lesson->printed, &length),
                                  .questions = &lesson->questions};
    if (!request.transcript)
        return error_from_status(error, HL_NO_MEMORY);
    hl_status status = source_run(&experiment, &request, &outcome, error);
    progress_clear();
    if (fclose(request.transcript) != 0 && status == HL_OK)
        return error_from_status(error, HL_NO_MEMORY);
    /* A lesson whose expectation fails is bad input here. Exit status 1 would blame a student. */
    return status == HL_UNMET ? HL_INVALID : status;
}

/* Takes the questions of the last lesson. */
static hl_status add_questions(struct course *course, struct hl_error *error)
{
    size_t index = course->lessons.count - 1;
    const struct lesson *lesson = &course->lessons.items[index];
    const char *name = basename(lesson->path);
    int length = (int)(strlen(name) - strlen(scenario_file.name));
    if (strpbrk(name, ":\r\n") || strchr("# \t", name[0]) || !is_utf8(name))
        return FAIL(error, HL_INVALID,
                    "%s: a lesson's name goes into answers files, so it must be UTF-8, have no "
                    "colon, and not start with # or a space",
                    lesson->path);
    for (size_t i = 0; i < lesson->questions.all.count; i++) {
        struct course_question added = {NULL, index, &lesson->questions.all.items[i]};
        if (asprintf(&added.key, "%.*s/%s", length, name, added.question->id) < 0)
            return error_from_status(error, HL_NO_MEMORY);
        size_t first = course_find(course, added.key);
        if (!vec_push(&system_allocator, &course->questions, added)) {
            free(added.key);
            return error_from_status(error, HL_NO_MEMORY);
        }
        if (first + 1 < course->questions.count)
            return FAIL(error, HL_INVALID, "%s and %s both ask %s; rename one of them",
                        course->lessons.items[course->questions.items[first].lesson].path,
                        lesson->path, added.key);
    }
    return HL_OK;
}

static hl_status add_lesson(struct course *course, const struct command *command,
                            struct listed_file *file, struct hl_error *error)
{
    if (file->problem)
        return FAIL(error, HL_IO, "%s: %s", file->path, strerror(file->problem));
    if (!vec_push(&system_allocator, &course->lessons, (struct lesson){file->path}))
        return error_from_status(error, HL_NO_MEMORY);
    file->path = NULL;
    TRY(run_lesson(&course->lessons.items[course->lessons.count - 1], command->experiment, error));
    return add_questions(course, error);
}

hl_status course_load(struct course *course, const struct command *command, const char *path,
                      struct hl_error *error)
{
    file_list files = {0};
    hl_status status = list_files(command, path, scenario_file.name, "a lesson", &files, error);
    for (size_t i = 0; status == HL_OK && i < files.count; i++)
        status = add_lesson(course, command, &files.items[i], error);
    file_list_free(&files);
    if (status == HL_OK && course->questions.count == 0)
        return FAIL(error, HL_INVALID, "%s: there is no .lua lesson here that asks a question",
                    path);
    return status;
}

void course_free(struct course *course)
{
    for (size_t i = 0; i < course->lessons.count; i++) {
        free(course->lessons.items[i].path);
        free(course->lessons.items[i].printed);
        question_list_free(&course->lessons.items[i].questions);
    }
    for (size_t i = 0; i < course->questions.count; i++)
        free(course->questions.items[i].key);
    vec_free(&system_allocator, &course->lessons);
    vec_free(&system_allocator, &course->questions);
}
