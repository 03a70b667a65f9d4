/* `learn`: the lessons at a terminal. A prediction is in the answers file before its answer is
 * shown, and a question that the file has is not asked again. */
#include "base/text.h"
#include "lab/command/output.h"
#include "lab/course/answers.h"
#include "workloads/text_file.h"

#include <stdlib.h>
#include <unistd.h>

#define DEFAULT_FILE "answers.txt"

struct sitting {
    const char *path; /* of the answers file */
    struct course course;
    struct answer_sheet sheet;
    char *typed; /* the last line of input */
    size_t typed_room;
    bool input_ended;
};

/* NULL at the end of the input. */
static char *prompt(struct sitting *sitting, const char *words)
{
    fputs(words, stdout);
    fflush(stdout);
    sitting->input_ended = getline(&sitting->typed, &sitting->typed_room, stdin) < 0;
    if (sitting->input_ended || !isatty(STDIN_FILENO))
        putchar('\n');
    return sitting->input_ended ? NULL : trimmed(sitting->typed);
}

/* The whole file is written again, so that it is never left with half a line. */
static hl_status save_line(struct sitting *sitting, const char *key, const char *value,
                           struct hl_error *error)
{
    char *old = sitting->sheet.text, *longer;
    const char *newline = old && *old && !ends_with(old, "\n") ? "\n" : "";
    if (asprintf(&longer, "%s%s%s: %s\n", old ? old : "", newline, key, value) < 0)
        return error_from_status(error, HL_NO_MEMORY);
    free(old);
    sitting->sheet.text = longer;
    struct output output;
    TRY(output_open(&output, sitting->path, error));
    fputs(longer, output.stream);
    return output_close(&output, HL_OK, error);
}

static hl_status show_lesson(const struct lesson *lesson, struct hl_error *error)
{
    struct player failures = {0};
    struct text_file file;
    size_t length;
    putchar('\n');
    print_wrapped(stdout, 0, "==== %s", lesson->path);
    text_file_open(&file, &failures, lesson->path);
    for (char *line; (line = text_file_next(&file, &length));) {
        for (char *tab = line; (tab = strchr(tab, '\t'));)
            *tab = ' ';
        printf("%3" PRIu64 "%s", file.line, length ? "  " : "");
        print_harmless(stdout, line, length);
        putchar('\n');
    }
    text_file_close(&file);
    *error = failures.error;
    return failures.status;
}

/* Leaves the response missing if the input ends. */
static hl_status take_prediction(struct sitting *sitting, size_t index, struct hl_error *error)
{
    const struct course_question *asked = &sitting->course.questions.items[index];
    const struct question *question = asked->question;
    struct response *response = &sitting->sheet.responses[index];
    struct hl_error fault;
    putchar('\n');
    print_wrapped(stdout, 0, "Line %d: %s", question->asked_line, question->text);
    print_wrapped(stdout, 0, "Give %s.", describe_form(question).message);
    for (char *typed; (typed = prompt(sitting, "> "));) {
        if (parse_answer(question, typed, &response->answer, &fault) == HL_OK) {
            response->state = RESPONSE_GIVEN;
            return save_line(sitting, asked->key, answer_text(question, response->answer).text,
                             error);
        }
        print_wrapped(stdout, 0, "%s.", fault.message);
    }
    return HL_OK;
}

static void reveal(const struct sitting *sitting, size_t index)
{
    const struct question *question = sitting->course.questions.items[index].question;
    const struct response *response = &sitting->sheet.responses[index];
    print_wrapped(stdout, 0, "%s (line %d): you predicted %s; the run gives %s.",
                  earns_credit(question, response) ? "Right" : "Wrong", question->asked_line,
                  answer_text(question, response->answer).text,
                  answer_text(question, question->right).text);
}

/* The lesson's questions are those from `first` on. An answer is shown once every question that
 * comes before it in the text has its prediction. */
static hl_status take_lesson(struct sitting *sitting, const struct lesson *lesson, size_t first,
                             struct hl_error *error)
{
    const struct question *questions = lesson->questions.all.items;
    const struct response *responses = sitting->sheet.responses + first;
    size_t count = lesson->questions.all.count, next = 0, revealed = 0;
    while (next < count && responses[next].state == RESPONSE_GIVEN)
        next++;
    if (next == count)
        return HL_OK;
    TRY(show_lesson(lesson, error));
    for (; next < count; next++) {
        while (revealed < next && questions[revealed].answered_line < questions[next].asked_line)
            reveal(sitting, first + revealed++);
        if (responses[next].state == RESPONSE_MISSING)
            TRY(take_prediction(sitting, first + next, error));
        if (sitting->input_ended)
            return HL_OK;
    }
    while (revealed < count)
        reveal(sitting, first + revealed++);
    fputs(lesson->printed, stdout);
    print_wrapped(stdout, 0,
                  "To see why: heaplab explain %s (--gc 2 shows the second collection, and so on)",
                  lesson->path);
    return HL_OK;
}

/* A file with a fault may be no answers file at all, so nothing is added to it. */
static hl_status resume(struct sitting *sitting, struct hl_error *error)
{
    TRY(error_from_status(error, sheet_start(&sitting->sheet, &sitting->course)));
    if (access(sitting->path, F_OK) != 0)
        return output_check(sitting->path, error);
    hl_status status = sheet_read(&sitting->sheet, &sitting->course, sitting->path, error);
    if (status == HL_OK && sitting->sheet.fault_count)
        status = FAIL(error, HL_INVALID, "%s; fix that, or name another file with -o",
                      sitting->sheet.faults.message);
    if (status != HL_OK)
        error_prefix(error, "%s: ", sitting->path);
    return status;
}

static hl_status take_course(struct sitting *sitting, struct hl_error *error)
{
    const struct course *course = &sitting->course;
    const char *name = sitting->sheet.name ? NULL : prompt(sitting, "Your name: ");
    if (name)
        TRY(save_line(sitting, NAME_KEY, name, error));
    size_t first = 0, given = 0, right = 0;
    for (size_t i = 0; i < course->lessons.count && !sitting->input_ended; i++) {
        TRY(take_lesson(sitting, &course->lessons.items[i], first, error));
        first += course->lessons.items[i].questions.all.count;
    }
    for (size_t i = 0; i < course->questions.count; i++) {
        given += sitting->sheet.responses[i].state == RESPONSE_GIVEN;
        right += earns_credit(course->questions.items[i].question, &sitting->sheet.responses[i]);
    }
    putchar('\n');
    if (given == course->questions.count)
        print_wrapped(stdout, 0, "Your predictions are in %s, and %zu of the %zu are right.",
                      sitting->path, right, given);
    else
        print_wrapped(stdout, 0, "%s has %zu of the %zu predictions. Run this again to go on.",
                      sitting->path, given, course->questions.count);
    return HL_OK;
}

static hl_status run_learn(struct command *command, struct hl_error *error)
{
    if (command->operand_count != 1)
        return FAIL(error, HL_INVALID, "learn takes one lesson, or one folder of lessons");
    if (option_given(command, &output_option) && !command->output)
        return FAIL(error, HL_INVALID, "learn keeps its answers in a file, so -o cannot be -");
    struct sitting sitting = {command->output ? command->output : DEFAULT_FILE};
    hl_status status = course_load(&sitting.course, command, command->operands[0], error);
    if (status == HL_OK)
        status = resume(&sitting, error);
    if (status == HL_OK)
        status = take_course(&sitting, error);
    free(sitting.typed);
    sheet_free(&sitting.sheet);
    course_free(&sitting.course);
    return status;
}

const struct verb learn_verb = {
    .name = "learn",
    .operands = "LESSONS",
    .summary = "take the lessons; your predictions go in " DEFAULT_FILE " or -o FILE",
    .run = run_learn,
    .options = {&output_option},
};
