/* The marks in each format. JUnit and CSV may be shown to students, so neither has right answers.
 */
#include "lab/course/marks.h"
#include "lab/output/xml.h"
#include "lab/run/report_parts.h"

static bool is_right(const struct marks *marks, const struct marked_file *marked, size_t index)
{
    return earns_credit(marks->course.questions.items[index].question,
                        &marked->sheet.responses[index]);
}

static size_t credit_of(const struct marks *marks, const struct marked_file *marked)
{
    size_t credit = 0;
    for (size_t i = 0; i < marks->course.questions.count; i++)
        credit += is_right(marks, marked, i);
    return credit;
}

/* ---- Text, JSON and CSV ---- */

static void describe_file(struct row row, const struct marks *marks,
                          const struct marked_file *marked)
{
    COLUMN(row, "file", AS_TEXT(marked->file));
    COLUMN(row, "name", AS_TEXT(marked->sheet.name));
    COLUMN(row, "credit", AS_COUNT(credit_of(marks, marked)));
    COLUMN(row, "out_of", AS_COUNT(marks->course.questions.count), "of");
    COLUMN(row, "unreadable", AS_FLAG(marked->unreadable));
    COLUMN(row, "note", AS_TEXT(*marked->note.message ? marked->note.message : NULL));
}

static void describe_question(struct row row, const struct marks *marks, size_t index)
{
    const struct course_question *asked = &marks->course.questions.items[index];
    size_t answered = 0, right = 0;
    for (size_t i = 0; i < marks->files.count; i++) {
        answered += marks->files.items[i].sheet.responses[index].state == RESPONSE_GIVEN;
        right += is_right(marks, &marks->files.items[i], index);
    }
    COLUMN(row, "question", AS_TEXT(asked->key));
    COLUMN(row, "answered", AS_COUNT(answered));
    COLUMN(row, "right", AS_COUNT(right));
    COLUMN(row, "answer", AS_TEXT(answer_text(asked->question, asked->question->right).text));
}

/* A sign for each question, and a space between lessons. */
static struct hl_error signs_of(const struct marks *marks, const struct marked_file *marked)
{
    const struct course_question *asked = marks->course.questions.items;
    struct hl_error signs = {""};
    for (size_t i = 0; i < marks->course.questions.count; i++)
        error_append(&signs, "%s%c", i && asked[i].lesson != asked[i - 1].lesson ? " " : "",
                     is_right(marks, marked, i)                             ? '+'
                     : marked->sheet.responses[i].state == RESPONSE_MISSING ? '.'
                                                                            : 'x');
    return signs;
}

static hl_status print_text(const struct marks *marks, FILE *out)
{
    struct writer tables[2];
    struct rows files = begin_text(&tables[0], (struct view){"file|name|credit|out_of|signs"}, out);
    struct rows questions =
        begin_text(&tables[1], (struct view){"question|answered|right|answer", "\n"}, out);
    for (size_t i = 0; i < marks->files.count; i++) {
        struct row row = next_row(files);
        describe_file(row, marks, &marks->files.items[i]);
        COLUMN(row, "signs", AS_TEXT(signs_of(marks, &marks->files.items[i]).message),
               "+ right, x wrong, . no answer");
    }
    for (size_t i = 0; i < marks->course.questions.count; i++)
        describe_question(next_row(questions), marks, i);
    TRY(finish_all(tables, COUNT_OF(tables)));
    const char *gap = "\n";
    for (size_t i = 0; i < marks->files.count; i++) {
        const struct marked_file *marked = &marks->files.items[i];
        if (!*marked->note.message)
            continue;
        fputs(gap, out);
        print_wrapped(out, 0, "%s%s: %s.", marked->file, marked->unreadable ? " earns nothing" : "",
                      marked->note.message);
        gap = "";
    }
    return HL_OK;
}

static hl_status print_csv(const struct marks *marks, FILE *out)
{
    struct writer writer;
    struct rows rows = begin_csv(&writer, out);
    for (size_t i = 0; i < marks->files.count; i++) {
        struct row row = next_row(rows);
        describe_file(row, marks, &marks->files.items[i]);
        for (size_t j = 0; j < marks->course.questions.count; j++)
            COLUMN(row, marks->course.questions.items[j].key,
                   AS_COUNT(is_right(marks, &marks->files.items[i], j)));
    }
    return finish_writing(&writer);
}

static void describe_responses(struct row row, const struct marks *marks,
                               const struct marked_file *marked)
{
    for (size_t i = 0; i < marks->course.questions.count; i++) {
        const struct course_question *asked = &marks->course.questions.items[i];
        const struct response *response = &marked->sheet.responses[i];
        struct row each = nested_row(row, asked->key);
        COLUMN(each, "given", AS_TEXT(answer_text(asked->question, response->answer).text),
               .unknown = response->state != RESPONSE_GIVEN);
        COLUMN(each, "credit", AS_COUNT(is_right(marks, marked, i)));
    }
}

static hl_status print_as_json(const struct marks *marks, FILE *out)
{
    struct writer writer;
    struct row result = begin_json(&writer, out);
    add_members(result,
                json_result(marks->folder, marks->defaults->seed, &marks->defaults->settings));
    COLUMN(result, "lessons", AS_TEXT(marks->lessons));
    struct rows questions = nested_rows(result, "questions"), files = nested_rows(result, "files");
    for (size_t i = 0; i < marks->course.questions.count; i++)
        describe_question(next_row(questions), marks, i);
    for (size_t i = 0; i < marks->files.count; i++) {
        struct row row = next_row(files);
        describe_file(row, marks, &marks->files.items[i]);
        describe_responses(nested_row(row, "answers"), marks, &marks->files.items[i]);
    }
    return finish_writing(&writer);
}

/* ---- JUnit: a suite for each file, and a test case for each question ---- */

static void print_test_case(const struct marks *marks, const struct marked_file *marked,
                            size_t index, FILE *out)
{
    const struct course_question *asked = &marks->course.questions.items[index];
    const struct response *response = &marked->sheet.responses[index];
    print_xml(out, "    <testcase classname=\"", marked->file);
    print_xml(out, "\" name=\"", asked->key);
    if (is_right(marks, marked, index)) {
        fputs("\"/>\n", out);
        return;
    }
    struct shown why = formatted("there is no answer");
    if (marked->unreadable)
        why = formatted("%s", marked->note.message);
    else if (response->state == RESPONSE_SPOILT)
        why = formatted("the answer on line %zu cannot be marked", response->line);
    else if (response->state == RESPONSE_GIVEN)
        why = formatted("'%s' is wrong", answer_text(asked->question, response->answer).text);
    fprintf(out, "\">\n      <%s", marked->unreadable ? "error" : "failure");
    print_xml(out, " message=\"", why.text);
    fputs("\"/>\n    </testcase>\n", out);
}

static void print_junit(const struct marks *marks, FILE *out)
{
    size_t count = marks->course.questions.count;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"heaplab mark\">\n", out);
    for (size_t i = 0; i < marks->files.count; i++) {
        const struct marked_file *marked = &marks->files.items[i];
        size_t errors = marked->unreadable ? count : 0;
        print_xml(out, "  <testsuite name=\"", marked->file);
        fprintf(out, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", count,
                count - errors - credit_of(marks, marked), errors);
        print_xml(out, "    <properties><property name=\"name\" value=\"", marked->sheet.name);
        fputs("\"/></properties>\n", out);
        for (size_t j = 0; j < count; j++)
            print_test_case(marks, marked, j, out);
        print_xml(out, "    <system-out>", marked->note.message);
        fputs("</system-out>\n  </testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
}

hl_status print_marks(const struct marks *marks, enum format format, FILE *out)
{
    if (format == FORMAT_TEXT)
        return print_text(marks, out);
    if (format == FORMAT_CSV)
        return print_csv(marks, out);
    if (format == FORMAT_JSON)
        return print_as_json(marks, out);
    print_junit(marks, out);
    return HL_OK;
}
