/* `ask` and `answer`. A question is put before the lines that decide it, and its answer is a value
 * that the script reads from the heap afterwards. Whatever is accepted here can be written on one
 * line of an answers file, and read back. */
#include "base/text.h"
#include "workloads/scenario/script.h"

#include <math.h>
#include <stdlib.h>

enum { ID = 1, TEXT, OPTIONS };

/* Every whole number up to this is exact in a double, and prints in full. */
static const double largest_answer = 1e15;

static void copy_text(lua_State *lua, int index, const char *what, char *to, size_t longest)
{
    const char *text = check_name(lua, index);
    size_t length = strlen(text);
    if (length == 0 || length > longest)
        script_error(lua, "%s must have from 1 to %zu bytes", what, longest);
    for (size_t i = 0; i < length; i++)
        if (control_at(text + i, length - i).bytes)
            script_error(lua, "%s must be one line, with no control characters", what);
    memcpy(to, text, length + 1);
}

static void add_choice(lua_State *lua, struct question *question)
{
    if (question->choice_count == MOST_CHOICES)
        script_error(lua, "a question may have at most %d choices", MOST_CHOICES);
    char *choice = question->choices[question->choice_count];
    push_text(lua, lua_gettop(lua));
    copy_text(lua, -1, "a choice", choice, LONGEST_WORD);
    if (strchr(choice, ',') || choice[0] == ' ' || ends_with(choice, " ") ||
        strcasecmp(choice, NO_CHOICE) == 0)
        script_error(lua,
                     "'%s' cannot be a choice: it must have no comma and no space at either end, "
                     "and must not be '" NO_CHOICE "'",
                     choice);
    if (find_choice(question, choice) >= 0)
        script_error(lua, "'%s' is a choice twice", choice);
    question->choice_count++;
}

/* Pushes a copy of the choices, which `answer` may give to a function. */
static void read_options(lua_State *lua, struct question *question)
{
    lua_newtable(lua);
    int copy = lua_gettop(lua);
    if (lua_isnil(lua, OPTIONS))
        return;
    luaL_checktype(lua, OPTIONS, LUA_TTABLE);
    while (lua_rawgeti(lua, OPTIONS, question->choice_count + 1) != LUA_TNIL) {
        add_choice(lua, question);
        lua_settop(lua, copy + 1);
        lua_rawseti(lua, copy, question->choice_count);
    }
    bool has_margin = lua_getfield(lua, OPTIONS, "within") != LUA_TNIL;
    question->within = lua_tonumber(lua, -1);
    if (has_margin && (question->choice_count || !(question->within > 0 && question->within < 1)))
        script_error(lua, "within is for a question with no choices, and is a share between 0 and "
                          "1, such as 0.1");
    if (push_keys(lua, OPTIONS) != question->choice_count + has_margin)
        script_error(lua, "a question's table holds its choices, none of them nil, or `within`");
    lua_settop(lua, copy);
}

/* ask(id, text [, options]) */
static int ask(lua_State *lua)
{
    static const char id_letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    struct question_list *list = script_begin(lua)->questions;
    struct question question = {.asked_line = script_line(lua)};
    lua_settop(lua, OPTIONS);
    copy_text(lua, ID, "a question's id", question.id, LONGEST_WORD);
    if (question.id[strspn(question.id, id_letters)])
        script_error(lua, "a question's id comes before its text, and has only letters, digits, - "
                          "and _");
    copy_text(lua, TEXT, "a question", question.text, LONGEST_QUESTION);
    push_hidden(lua, QUESTION_CHOICES);
    read_options(lua, &question);
    if (find_question(list, question.id))
        script_error(lua, "'%s' has been asked already", question.id);
    if (list->all.count == MOST_QUESTIONS)
        script_error(lua, "a lesson may ask at most %d questions", MOST_QUESTIONS);
    lua_setfield(lua, -2, question.id);
    if (!vec_push(&system_allocator, &list->all, question))
        script_stop(lua, HL_NO_MEMORY, "out of memory");
    return 0;
}

enum { VALUE = 2 };

static uint32_t choices_that_pass(lua_State *lua, const struct question *question)
{
    uint32_t chosen = 0;
    push_hidden(lua, QUESTION_CHOICES);
    lua_getfield(lua, -1, question->id);
    for (unsigned i = 0; i < question->choice_count; i++) {
        lua_pushvalue(lua, VALUE);
        lua_rawgeti(lua, -2, i + 1);
        lua_call(lua, 1, 1);
        chosen |= (uint32_t)lua_toboolean(lua, -1) << i;
        lua_pop(lua, 1);
    }
    return chosen;
}

/* A fraction is rounded to six digits, so that the answer that is shown is the one that is marked.
 */
static double number_to_ask_for(lua_State *lua, const struct question *question)
{
    double number = lua_tonumber(lua, VALUE);
    if (number == floor(number))
        return number;
    if (question->within == 0)
        script_error(lua, "the answer is not a whole number, so the question needs a margin, such "
                          "as { within = 0.1 }");
    char digits[32];
    snprintf(digits, sizeof digits, "%.6g", number);
    return strtod(digits, NULL);
}

static void take_answer(lua_State *lua, struct question *question)
{
    if (question->choice_count && lua_isfunction(lua, VALUE)) {
        question->kind = ASKS_FOR_SEVERAL;
        question->right.chosen = choices_that_pass(lua, question);
    } else if (question->choice_count) {
        const char *text = push_text(lua, VALUE);
        int choice = find_choice(question, text);
        if (choice < 0)
            script_error(lua, "the answer, '%.200s', is not one of the choices", text);
        question->right.chosen = 1U << choice;
    } else if (lua_isboolean(lua, VALUE) && question->within == 0) {
        strcpy(question->choices[question->choice_count++], "yes");
        strcpy(question->choices[question->choice_count++], "no");
        question->right.chosen = lua_toboolean(lua, VALUE) ? 1 : 2;
    } else if (lua_type(lua, VALUE) == LUA_TNUMBER &&
               fabs(lua_tonumber(lua, VALUE)) < largest_answer) {
        question->kind = ASKS_FOR_NUMBER;
        question->right.number = number_to_ask_for(lua, question);
    } else {
        script_error(lua, "the answer must be %sa number below 10^15, not '%.200s'",
                     question->within == 0 ? "true, false or " : "", push_text(lua, VALUE));
    }
}

/* answer(id, value). It works on a copy, since a function that it calls may make the list grow. */
static int answer(lua_State *lua)
{
    const struct question_list *list = script_begin(lua)->questions;
    const char *id = check_name(lua, ID);
    lua_settop(lua, VALUE);
    if (!find_question(list, id))
        script_error(lua, "'%.200s' has not been asked; ask() must come first", id);
    struct question question = *find_question(list, id);
    if (question.answered_line)
        script_error(lua, "'%s' was answered on line %d", id, question.answered_line);
    take_answer(lua, &question);
    question.answered_line = script_line(lua);
    *find_question(list, id) = question;
    return 0;
}

void require_answers(const struct script *script)
{
    for (size_t i = 0; i < script->questions->all.count; i++) {
        const struct question *question = &script->questions->all.items[i];
        if (!question->answered_line)
            player_fail(script->player, HL_INVALID,
                        "%s:%d: '%s' is asked, but the script ends without its answer()",
                        script->path, question->asked_line, question->id);
    }
}

void open_lesson(lua_State *lua)
{
    lua_register(lua, "ask", ask);
    lua_register(lua, "answer", answer);
}
