/* `mark`: every file in a folder, against the teacher's own lessons. A file that cannot be read
 * earns nothing, and the others are marked all the same. */
#include "lab/command/output.h"
#include "lab/command/scenarios.h"
#include "lab/course/marks.h"

static const struct verb_option lessons_option = {
    "--lessons", "DIR", "your own copy of the lessons, as a folder or one file (required)",
    .input = "a lesson"};

static hl_status read_file(struct marked_file *marked, const struct course *course,
                           const struct listed_file *listed)
{
    struct answer_sheet *sheet = &marked->sheet;
    struct hl_error *note = &marked->note;
    if (listed->problem)
        return FAIL(note, HL_IO, "%s", strerror(listed->problem));
    TRY(sheet_read(sheet, course, listed->path, note));
    size_t given = 0;
    for (size_t i = 0; i < course->questions.count; i++)
        given += sheet->responses[i].state == RESPONSE_GIVEN;
    error_set(note, "%s", given ? "" : *sheet->text ? "it answers no question" : "it is empty");
    if (sheet->fault_count)
        error_append(note, "%s%s", *note->message ? "; " : "", sheet->faults.message);
    if (sheet->unknown_answers)
        error_append(note, "%sthese lessons do not ask the question on line %zu",
                     *note->message ? "; " : "", sheet->first_unknown_line);
    if (sheet->unknown_answers > 1)
        error_append(note, ", or %zu more", sheet->unknown_answers - 1);
    return given ? HL_OK : HL_INVALID;
}

static hl_status mark_files(struct marks *marks, const file_list *list)
{
    if (!vec_extend(&system_allocator, &marks->files, list->count))
        return HL_NO_MEMORY;
    for (size_t i = 0; i < list->count; i++) {
        struct marked_file *marked = &marks->files.items[i];
        const char *path = list->items[i].path, *inside = path + strlen(marks->folder);
        marked->file = *inside ? inside + strspn(inside, "/") : path;
        TRY(sheet_start(&marked->sheet, &marks->course));
        hl_status status = read_file(marked, &marks->course, &list->items[i]);
        if (status == HL_NO_MEMORY)
            return status;
        marked->unreadable = status != HL_OK;
    }
    return HL_OK;
}

static hl_status mark_and_print(struct command *command, struct marks *marks, file_list *list,
                                struct hl_error *error)
{
    TRY(list_files(command, marks->folder, "", "among the answers", list, error));
    if (list->count == 0)
        return FAIL(error, HL_INVALID, "%s: there is no file in this folder", marks->folder);
    if (!marks->lessons)
        return FAIL(error, HL_INVALID, "mark needs your own copy of the lessons: --lessons DIR");
    TRY(course_load(&marks->course, command, marks->lessons, error));
    TRY(error_from_status(error, mark_files(marks, list)));
    for (size_t i = 0; i < marks->files.count; i++) {
        const struct marked_file *marked = &marks->files.items[i];
        if (marked->unreadable)
            command->exit_code = EXIT_TROUBLE;
        if (marked->unreadable && (command->output || command->format != FORMAT_TEXT))
            say("%s earns nothing: %s", list->items[i].path, marked->note.message);
    }
    struct output output;
    TRY(output_open(&output, command->output, error));
    return output_finish(&output, print_marks(marks, command->format, output.stream), error);
}

static hl_status run_mark(struct command *command, struct hl_error *error)
{
    if (command->operand_count != 1)
        return FAIL(error, HL_INVALID, "mark takes one folder of answers files, or one file");
    if (command->format == FORMAT_JSON && !is_utf8(command->operands[0]))
        return FAIL(error, HL_INVALID, "%s: the path is not UTF-8, so it cannot go into JSON",
                    command->operands[0]);
    struct marks marks = {command->operands[0], option_text(command, &lessons_option),
                          &command->experiment};
    file_list list = {0};
    hl_status status = mark_and_print(command, &marks, &list, error);
    for (size_t i = 0; i < marks.files.count; i++)
        sheet_free(&marks.files.items[i].sheet);
    vec_free(&system_allocator, &marks.files);
    course_free(&marks.course);
    file_list_free(&list);
    return status;
}

const struct verb mark_verb = {
    .name = "mark",
    .operands = "DIR",
    .summary = "mark a folder of students' answers files against your lessons",
    .run = run_mark,
    .options = {&lessons_option, &format_option, &output_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_JUNIT},
};
