/* Operations as a scenario, one statement for each. The script's own way of following objects is
 * seen by no profiler, so it adds no event. A thread starts when it is first named, even by an
 * operation that does nothing, and so that much is always written. */
#include "base/names.h"
#include "base/text.h"
#include "referee/case.h"
#include "workloads/scenario/language.h"

#include <ctype.h>
#include <inttypes.h>

enum { NO_THREAD = VM_MAX_THREADS, LONGEST_VARIABLE = 40, LINE_WIDTH = 88 };

struct writer {
    FILE *out;
    struct names variables;
    VEC(const char *) classes, methods; /* each one's variable */
    uint32_t thread;
};

static void write_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == 0x7F)
            fprintf(out, "\\%03d", *at);
        else
            fprintf(out, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    }
    fputc('"', out);
}

/* The name's last part, with a capital, which no keyword or function of ours has. NULL when memory
 * runs out. */
static const char *new_variable(struct writer *writer, const char *name)
{
    char text[LONGEST_VARIABLE + 24] = "X";
    name = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
    size_t length = !isalpha((unsigned char)*name), known = writer->variables.texts.count;
    for (; *name && length < LONGEST_VARIABLE; name++)
        if (isalnum((unsigned char)*name))
            text[length++] = *name;
    text[0] = (char)toupper((unsigned char)text[0]);
    uint32_t index;
    bool noted = names_intern(&system_allocator, &writer->variables, text, length, &index);
    if (noted && index != known) {
        snprintf(text + length, sizeof text - length, "_%zu", known + 1);
        noted = names_intern(&system_allocator, &writer->variables, text, strlen(text), &index);
    }
    return noted ? writer->variables.texts.items[index] : NULL;
}

static hl_status write_definition(struct writer *writer, const struct op *op)
{
    const char *variable = new_variable(writer, op->name);
    if (!variable)
        return HL_NO_MEMORY;
    bool is_class = op->kind == OP_TYPE, has_options = is_class && op->mode != NOT_FINALIZED;
    fprintf(writer->out, "%s = %s%s", variable, is_class ? "class" : "method",
            has_options ? "(" : " ");
    write_string(writer->out, op->name);
    if (has_options && op->mode == RESURRECTED && op->to.kind == PLACE_ROOT)
        fprintf(writer->out, ", { resurrect = %" PRIu64 " })", op->to.index + UINT64_C(1));
    else if (has_options)
        fputs(", { finalizer = true })", writer->out);
    fputc('\n', writer->out);
    bool noted = is_class ? vec_push(&system_allocator, &writer->classes, variable)
                          : vec_push(&system_allocator, &writer->methods, variable);
    return noted ? HL_OK : HL_NO_MEMORY;
}

static struct figure place_text(struct place place)
{
    struct figure phrase = {"nil"};
    if (place.kind != PLACE_NULL)
        snprintf(phrase.text, sizeof phrase.text, "%s%" PRIu64 "%s",
                 place.kind == PLACE_LOCAL  ? "locals["
                 : place.kind == PLACE_ROOT ? "root["
                                            : "value_of(",
                 place.index + UINT64_C(1), place.kind == PLACE_VALUE ? ")" : "]");
    return phrase;
}

static bool is_writable(struct place place)
{
    return place.kind == PLACE_LOCAL || place.kind == PLACE_ROOT;
}

static const char *class_variable(const struct writer *writer, uint32_t number)
{
    return number < writer->classes.count ? writer->classes.items[number] : NULL;
}

static hl_status write_new(const struct writer *writer, const struct op *op)
{
    const char *class = class_variable(writer, op->subject);
    if (!class)
        return HL_INVALID;
    if (is_writable(op->to))
        fprintf(writer->out, "%s = ", place_text(op->to).text);
    fprintf(writer->out, "%s { size = %" PRIu64, class, op->bytes);
    if (op->slots)
        fprintf(writer->out, ", slots = %" PRIu32, op->slots);
    if (op->mode)
        fprintf(writer->out, ", heap = \"%s\"", op->mode == HL_POH ? "pinned" : "frozen");
    fputs(" }\n", writer->out);
    return HL_OK;
}

static void write_assignment(FILE *out, const struct op *op)
{
    struct figure to = place_text(op->to), from = place_text(op->from);
    uint64_t slot = op->slots + UINT64_C(1);
    if (op->kind == OP_STORE && op->to.kind != PLACE_NULL)
        fprintf(out, "%s[%" PRIu64 "] = %s\n", to.text, slot, from.text);
    else if (op->kind == OP_LOAD && is_writable(op->to) && op->from.kind != PLACE_NULL)
        fprintf(out, "%s = %s[%" PRIu64 "]\n", to.text, from.text, slot);
    else if (is_writable(op->to))
        fprintf(out, "%s = %s\n", to.text, from.text);
}

static hl_status write_hold(FILE *out, const struct op *op)
{
    if (op->to.kind != PLACE_ROOT || op->mode > ROOT_DEPENDENT)
        return HL_INVALID;
    bool unseen = op->mode == ROOT_WEAK_LONG && op->subject == HOLD_UNSEEN;
    fprintf(out, "hold(%" PRIu64 ", \"%s\"", op->to.index + UINT64_C(1),
            root_kind_words[unseen ? ROOT_UNSEEN : op->mode]);
    if (op->mode != ROOT_UNUSED)
        fprintf(out, ", %s", place_text(op->from).text);
    if (op->mode == ROOT_DEPENDENT)
        fprintf(out, ", %s", place_text(op->value).text);
    fputs(")\n", out);
    return HL_OK;
}

static hl_status write_catch(const struct writer *writer, const struct op *op)
{
    const char *class = op->subject ? class_variable(writer, op->subject - 1) : "";
    if (class && op->to.kind == PLACE_LOCAL)
        fprintf(writer->out, "catch(%" PRIu64 "%s%s)\n", op->to.index + UINT64_C(1),
                *class ? ", " : "", class);
    return class ? HL_OK : HL_INVALID;
}

static void write_collect(FILE *out, const struct op *op)
{
    fprintf(out, "collect(%" PRIu64, min_u64(op->subject, HL_GEN2));
    for (unsigned bit = 0; collect_flag_words[bit]; bit++)
        if (op->mode >> bit & 1)
            fprintf(out, ", \"%s\"", collect_flag_words[bit]);
    fputs(")\n", out);
}

static hl_status write_statement(struct writer *writer, const struct op *op)
{
    FILE *out = writer->out;
    switch (op->kind) {
    case OP_TYPE:
    case OP_METHOD:
        return write_definition(writer, op);
    case OP_NEW:
        return write_new(writer, op);
    case OP_COPY:
    case OP_LOAD:
    case OP_STORE:
        write_assignment(out, op);
        break;
    case OP_HOLD:
        return write_hold(out, op);
    case OP_ENTER:
        if (op->subject >= writer->methods.count)
            return HL_INVALID;
        fprintf(out, "enter(%s, %" PRIu32 ")\n", writer->methods.items[op->subject], op->slots);
        break;
    case OP_LEAVE:
        fputs("leave()\n", out);
        break;
    case OP_CATCH:
        return write_catch(writer, op);
    case OP_THROW:
        fprintf(out, "throw(%s)\n", place_text(op->from).text);
        break;
    case OP_END_THREAD:
        fputs("end_thread()\n", out);
        writer->thread = NO_THREAD;
        break;
    case OP_COLLECT:
        write_collect(out, op);
        break;
    case OP_FINALIZE:
        fputs("finalize()\n", out);
        break;
    case OP_ADD_PRESSURE:
    case OP_REMOVE_PRESSURE:
        fprintf(out, "pressure(%s%" PRIu64 ")\n", op->kind == OP_ADD_PRESSURE ? "" : "-",
                op->bytes);
        break;
    case OP_POSTPONE:
        fprintf(out, "postpone(%s)\n", op->mode ? "true" : "false");
        break;
    case OP_ADVANCE:
        if (op->slots == ADVANCE_PHASE)
            fputs("advance \"phase\"\n", out);
        else
            fprintf(out, "advance(%" PRIu32 ")\n", op->slots);
        break;
    }
    return HL_OK;
}

/* Whether it could meet a null, a missing local or a slot past the end. */
static bool needs_lenience(const struct op *op)
{
    return op->kind == OP_LOAD || op->kind == OP_STORE || op->kind == OP_LEAVE ||
           op->kind == OP_ADVANCE || op->kind == OP_THROW || op->to.kind == PLACE_LOCAL ||
           op->from.kind == PLACE_LOCAL || op->value.kind == PLACE_LOCAL;
}

static void write_comment(FILE *out, const char *comment)
{
    while (comment && *comment) {
        size_t length = strcspn(comment, "\r\n");
        fputs(length ? "-- " : "--", out);
        print_harmless(out, comment, length);
        fputc('\n', out);
        comment += length + (comment[length] != '\0');
    }
}

static void write_settings(FILE *out, const struct settings *settings, bool lenient)
{
    int column = 0;
    for (size_t i = 0; i < settings->count; i++) {
        const struct setting_value *each = &settings->values[i];
        if (!each->assigned || each->setting == &scenario_lenient_setting)
            continue;
        struct setting_text value = setting_format(each->setting, each->value);
        if (column &&
            (size_t)column + strlen(each->setting->key) + strlen(value.text) > LINE_WIDTH) {
            fputs("\"\n", out);
            column = 0;
        }
        column +=
            fprintf(out, "%s%s=%s", column ? " " : "settings \"", each->setting->key, value.text);
    }
    if (column)
        fputs("\"\n", out);
    if (lenient)
        fprintf(out, "settings \"%s=1\" -- %s\n", scenario_lenient_setting.key,
                scenario_lenient_setting.help);
}

static hl_status write_statements(struct writer *writer, const struct op *ops, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || is_definition(&ops[i]) != is_definition(&ops[i - 1]))
            fputc('\n', writer->out);
        if (ops[i].thread != writer->thread)
            fprintf(writer->out, "thread(%" PRIu64 ")\n", ops[i].thread + UINT64_C(1));
        writer->thread = ops[i].thread;
        TRY(write_statement(writer, &ops[i]));
    }
    return ferror(writer->out) ? HL_IO : HL_OK;
}

hl_status scenario_write(FILE *out, const char *comment, const struct settings *settings,
                         uint64_t seed, const struct op *ops, size_t count)
{
    bool lenient = false;
    for (size_t i = 0; i < count; i++)
        lenient |= needs_lenience(&ops[i]);
    write_comment(out, comment);
    write_settings(out, settings, lenient);
    fprintf(out, "seed(%" PRIu64 ")\n", seed);

    struct writer writer = {.out = out, .thread = count && is_definition(ops) ? 0 : NO_THREAD};
    hl_status status = write_statements(&writer, ops, count);
    names_free(&system_allocator, &writer.variables);
    vec_free(&system_allocator, &writer.classes);
    vec_free(&system_allocator, &writer.methods);
    return status;
}
