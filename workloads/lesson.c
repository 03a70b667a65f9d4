#include "workloads/lesson.h"

#include <stdio.h>
#include <strings.h>

void question_list_free(struct question_list *list)
{
    vec_free(&system_allocator, &list->all);
}

struct question *find_question(const struct question_list *list, const char *id)
{
    for (size_t i = 0; i < list->all.count; i++)
        if (strcasecmp(list->all.items[i].id, id) == 0)
            return &list->all.items[i];
    return NULL;
}

int find_choice(const struct question *question, const char *text)
{
    for (unsigned i = 0; i < question->choice_count; i++)
        if (strcasecmp(question->choices[i], text) == 0)
            return (int)i;
    return -1;
}

/* Takes over the array, and gives NULL if either is NULL. */
static json_t *appended(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *choices_json(const struct question *question, uint32_t chosen)
{
    json_t *names = json_array();
    for (unsigned i = 0; i < question->choice_count; i++)
        if (chosen >> i & 1)
            names = appended(names, json_string(question->choices[i]));
    return names;
}

static json_t *question_json(const struct question *question)
{
    static const char *const kinds[] = {"one", "several", "number"};
    double number = question->right.number;
    json_t *answer = question->kind != ASKS_FOR_NUMBER
                         ? choices_json(question, question->right.chosen)
                     : number == (double)(json_int_t)number ? json_integer((json_int_t)number)
                                                            : json_real(number);
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:f, s:i, s:i}", "id", question->id, "text",
                     question->text, "kind", kinds[question->kind], "choices",
                     choices_json(question, UINT32_MAX), "answer", answer, "within",
                     question->within, "asked_line", question->asked_line, "answered_line",
                     question->answered_line);
}

json_t *questions_json(const struct question_list *list)
{
    json_t *answered = json_array();
    for (size_t i = 0; i < list->all.count; i++)
        if (list->all.items[i].answered_line)
            answered = appended(answered, question_json(&list->all.items[i]));
    return answered;
}

struct answer_text answer_text(const struct question *question, struct answer answer)
{
    struct answer_text written = {NO_CHOICE};
    size_t length = 0;
    if (question->kind == ASKS_FOR_NUMBER)
        snprintf(written.text, sizeof written.text, "%.15g", answer.number);
    for (unsigned i = 0; i < question->choice_count; i++)
        if (answer.chosen >> i & 1)
            length += (size_t)snprintf(written.text + length, sizeof written.text - length, "%s%s",
                                       length ? ", " : "", question->choices[i]);
    return written;
}
