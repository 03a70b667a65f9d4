#include "lab/course/answers.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 256 * 1024, LONGEST_NAME = 100, FAULTS_SHOWN = 5 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* ---- One answer ---- */

char *trimmed(char *text)
{
    text += strspn(text, " \t\r\n");
    for (char *end = strchr(text, '\0'); end > text && strchr(" \t\r\n", end[-1]);)
        *--end = '\0';
    return text;
}

struct hl_error describe_form(const struct question *question)
{
    struct hl_error form;
    struct answer all = {UINT32_MAX};
    if (question->kind == ASKS_FOR_ONE)
        error_set(&form, "one of: %s", answer_text(question, all).text);
    else if (question->kind == ASKS_FOR_SEVERAL)
        error_set(&form, "all that apply, with commas between, or " NO_CHOICE ": %s",
                  answer_text(question, all).text);
    else if (question->within > 0)
        error_set(&form, "a number, to within %g%% (write a fraction with a decimal point)",
                  100 * question->within);
    else
        error_set(&form, "a whole number");
    return form;
}

/* A comma is taken only between groups of three digits, so that 1,5 is not read as 15. */
static bool parse_number(char *text, double *number)
{
    char *end = text;
    for (const char *each = text; *each; each++) {
        if (*each != ',')
            *end++ = *each;
        else if (each == text || strspn(each + 1, "0123456789") != 3)
            return false;
    }
    *end = '\0';
    *number = strtod(text, &end);
    return end > text && !*end && isfinite(*number);
}

static bool parse_choices(const struct question *question, char *text, uint32_t *chosen)
{
    bool several = question->kind == ASKS_FOR_SEVERAL;
    if (several && strcasecmp(text, NO_CHOICE) == 0)
        return true;
    while (text) {
        const char *word = trimmed(strsep(&text, several ? "," : ""));
        int choice = find_choice(question, word);
        if (choice < 0 && (strcasecmp(word, "y") == 0 || strcasecmp(word, "n") == 0))
            choice = find_choice(question, strchr("yY", word[0]) ? "yes" : "no");
        if (choice < 0 && *word)
            return false;
        *chosen |= choice < 0 ? 0 : 1U << choice;
    }
    return *chosen != 0;
}

hl_status parse_answer(const struct question *question, char *text, struct answer *answer,
                       struct hl_error *error)
{
    *answer = (struct answer){0};
    text = trimmed(text);
    error_set(error, "'%.60s' is not understood: give %s", text, describe_form(question).message);
    bool understood = question->kind == ASKS_FOR_NUMBER
                          ? parse_number(text, &answer->number)
                          : parse_choices(question, text, &answer->chosen);
    return understood ? HL_OK : HL_INVALID;
}

bool earns_credit(const struct question *question, const struct response *response)
{
    struct answer given = response->answer, right = question->right;
    return response->state == RESPONSE_GIVEN && given.chosen == right.chosen &&
           fabs(given.number - right.number) <= question->within * fabs(right.number);
}

/* ---- The lines of a file ---- */

static void note_fault(struct answer_sheet *sheet, size_t line, const char *fault)
{
    if (sheet->fault_count++ < FAULTS_SHOWN)
        error_append(&sheet->faults, "%sline %zu: %.300s", sheet->fault_count > 1 ? "; " : "", line,
                     fault);
    else if (sheet->fault_count == FAULTS_SHOWN + 1)
        error_append(&sheet->faults, "; and more");
}

static void take_response(struct answer_sheet *sheet, struct response *response,
                          const struct question *question, char *text, size_t line)
{
    struct hl_error fault;
    struct answer answer;
    bool spoilt = parse_answer(question, text, &answer, &fault) != HL_OK;
    if (!spoilt && response->state == RESPONSE_MISSING) {
        *response = (struct response){RESPONSE_GIVEN, answer, line};
        return;
    }
    if (!spoilt && response->state == RESPONSE_GIVEN && answer.chosen == response->answer.chosen &&
        answer.number == response->answer.number)
        return;
    if (!spoilt)
        error_set(&fault, "line %zu has another answer to this question, so neither counts",
                  response->line);
    note_fault(sheet, line, fault.message);
    *response = (struct response){RESPONSE_SPOILT, .line = line};
}

static hl_status take_line(struct answer_sheet *sheet, const struct course *course, char *value,
                           size_t line)
{
    const char *key = trimmed(strsep(&value, ":"));
    if (*key == '#' || (!*key && !value))
        return HL_OK;
    value = value ? trimmed(value) : NULL;
    size_t index = course_find(course, key);
    if (value && strcasecmp(key, NAME_KEY) == 0) {
        free(sheet->name);
        sheet->name = strndup(value, LONGEST_NAME);
        return sheet->name ? HL_OK : HL_NO_MEMORY;
    }
    if (!value || !strchr(key, '/'))
        note_fault(sheet, line, "this is not 'lesson/question: answer'");
    else if (index == course->questions.count)
        sheet->first_unknown_line = sheet->unknown_answers++ ? sheet->first_unknown_line : line;
    else if (*value)
        take_response(sheet, &sheet->responses[index], course->questions.items[index].question,
                      value, line);
    return HL_OK;
}

static hl_status take_lines(struct answer_sheet *sheet, const struct course *course)
{
    char *copy = strdup(sheet->text);
    hl_status status = copy ? HL_OK : HL_NO_MEMORY;
    /* Mail and word processors put in no-break spaces. */
    for (char *space = copy; space && (space = strstr(space, "\xC2\xA0"));)
        memset(space, ' ', 2);
    size_t line = 0;
    for (char *rest = copy; status == HL_OK && *rest;) {
        char *start = rest, *stop = rest + strcspn(rest, "\r\n");
        rest = stop + (*stop != '\0') + (stop[0] == '\r' && stop[1] == '\n');
        *stop = '\0';
        status = take_line(sheet, course, start, ++line);
    }
    free(copy);
    return status;
}

/* ---- The bytes of a file ---- */

/* Opening does not wait, in case the path is a pipe. */
static hl_status read_bytes(const char *path, char bytes[LARGEST_FILE], size_t *length,
                            struct hl_error *error)
{
    struct stat info;
    ssize_t got = -1;
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool opened = file >= 0 && fstat(file, &info) == 0;
    if (opened && !S_ISREG(info.st_mode))
        error_set(error, "it is not an ordinary file");
    else if (opened && info.st_size > LARGEST_FILE)
        error_set(error, "it is larger than %d KiB, so it cannot be an answers file",
                  LARGEST_FILE / 1024);
    else if (!opened || (got = read(file, bytes, LARGEST_FILE)) < 0)
        error_set(error, "%s", strerror(errno));
    if (file >= 0)
        close(file);
    *length = (size_t)got;
    return got < 0 ? HL_IO : HL_OK;
}

/* Notepad and PowerShell can write UTF-16, and then say so with a byte-order mark. */
static bool convert_utf16(char *bytes, size_t length, char *text, size_t room, size_t *converted)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    char *end = text;
    bool whole = iconv(converter, &bytes, &length, &end, &room) != (size_t)-1;
    iconv_close(converter);
    *converted = (size_t)(end - text);
    return whole;
}

static hl_status read_text(const char *path, char **text, struct hl_error *error)
{
    struct {
        char bytes[LARGEST_FILE + 1], converted[2 * LARGEST_FILE];
    } *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return error_from_status(error, HL_NO_MEMORY);
    size_t length;
    char *start = buffer->bytes;
    hl_status status = read_bytes(path, start, &length, error);
    if (status == HL_OK && (!strncmp(start, "\xFF\xFE", 2) || !strncmp(start, "\xFE\xFF", 2))) {
        start = buffer->converted;
        if (!convert_utf16(buffer->bytes, length, start, sizeof buffer->converted, &length))
            status = FAIL(error, HL_INVALID, "its UTF-16 is damaged; save it as plain UTF-8 text");
    }
    if (status == HL_OK && (strlen(start) < length || !strncmp(start, "{\\rtf", 5)))
        status = FAIL(error, HL_INVALID,
                      "it is rich text, a document or an archive; save it as plain UTF-8 text");
    if (status == HL_OK && !(*text = strdup(start + (strncmp(start, BYTE_ORDER_MARK, 3) ? 0 : 3))))
        status = error_from_status(error, HL_NO_MEMORY);
    free(buffer);
    return status;
}

hl_status sheet_start(struct answer_sheet *sheet, const struct course *course)
{
    *sheet = (struct answer_sheet){.responses =
                                       calloc(course->questions.count, sizeof *sheet->responses)};
    return sheet->responses ? HL_OK : HL_NO_MEMORY;
}

hl_status sheet_read(struct answer_sheet *sheet, const struct course *course, const char *path,
                     struct hl_error *error)
{
    TRY(read_text(path, &sheet->text, error));
    return error_from_status(error, take_lines(sheet, course));
}

void sheet_free(struct answer_sheet *sheet)
{
    free(sheet->text);
    free(sheet->name);
    free(sheet->responses);
}
