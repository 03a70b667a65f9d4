/* The lines that matter look like these, after their time stamps:
 *
 *     GC(7) Pause Young (Mixed) (G1 Evacuation Pause)
 *     GC(7) Pause Young (Mixed) (G1 Evacuation Pause) 14M->12M(37M) 2.444ms
 *     GC(1) Y: Pause Mark End 0.023ms
 *     GC(1) Major Collection (Warmup) 8M(12%)->20M(31%) 0.009s
 *     Trigger: Free (6159K) is below minimum threshold (6553K)
 *     Allocation Stall (main) 10.894ms
 *           2 of    26 ms (  8.6%): main */
#include "adapters/jvm/gc_log_line.h"

#include <stdio.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define MILLISECOND_NS UINT64_C(1000000)

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool skip(char **text, const char *prefix)
{
    bool found = starts_with(*text, prefix);
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool take_count(char **text, uint64_t *count)
{
    if (!strspn(*text, DIGITS))
        return false;
    *count = strtoull(*text, text, 10);
    return true;
}

/* Cuts the last word off the text if it is a time, and gives it if it is in milliseconds. The JVM
 * writes the decimal mark of the program's locale. */
static uint64_t cut_duration(char *text)
{
    char *space = strrchr(text, ' '), *at = space ? space + 1 : text;
    uint64_t whole, thousandths;
    if (!space || !take_count(&at, &whole) || !(skip(&at, ".") || skip(&at, ",")) ||
        !take_count(&at, &thousandths))
        return 0;
    *space = '\0';
    return strcmp(at, "ms") == 0 ? whole * MILLISECOND_NS + thousandths * 1000 : 0;
}

/* Cuts the last word off the text if it gives the heap's size before and after. */
static bool cut_sizes(char *text, struct gc_step *step)
{
    char *space = strrchr(text, ' '), *after = space ? strstr(space, "->") : NULL;
    if (!after)
        return false;
    char *before = space + 1;
    uint64_t before_mib, after_mib;
    if (!take_count(&before, &before_mib) || *before != 'M' || !skip(&after, "->") ||
        !take_count(&after, &after_mib) || *after != 'M')
        return false;
    step->before_bytes = before_mib * MIB;
    step->after_bytes = after_mib * MIB;
    *space = '\0';
    return true;
}

/* Cuts the last parenthesis off the text and gives its contents, which may have parentheses of
 * their own, as "System.gc()" does. Gives "" if the text does not end with one. */
static const char *cut_parenthesis(char *text)
{
    size_t length = strlen(text);
    char *open = length ? text + length - 1 : text;
    if (*open != ')')
        return "";
    for (int depth = 0; open > text; open--) {
        depth += (*open == ')') - (*open == '(');
        if (depth == 0) {
            text[length - 1] = open[-1] = '\0';
            return open + 1;
        }
    }
    return "";
}

/* A request names its cause in parentheses. A heuristic has figures there, which are left out so
 * that equal causes read the same. */
static void keep_trigger(struct gc_log_parser *parser, char *text)
{
    if (strstr(text, "GC request (")) {
        snprintf(parser->trigger, sizeof parser->trigger, "%s", cut_parenthesis(text));
        return;
    }
    size_t kept = 0;
    for (int depth = 0; *text && kept + 1 < sizeof parser->trigger; text++) {
        depth += starts_with(text, " (");
        if (depth == 0)
            parser->trigger[kept++] = *text;
        depth -= depth > 0 && *text == ')';
    }
    parser->trigger[kept] = '\0';
}

/* This is right for a collection's first line, and a reader takes it from no other. */
static void describe(struct gc_log_parser *parser, char *text, struct gc_step *step)
{
    bool is_cycle = starts_with(text, "Concurrent ");
    step->concurrent = !starts_with(text, "Pause ");
    if (strstr(text, "(Mixed)"))
        step->generation = HL_CLR_GEN1;
    else
        step->generation =
            strstr(text, "Young") || strstr(text, "Minor") ? HL_CLR_GEN0 : HL_CLR_GEN2;
    step->name = text;
    if (parser->trigger[0]) {
        step->cause = parser->trigger;
        step->name = is_cycle ? "Concurrent Cycle" : text;
    } else {
        step->cause = is_cycle ? parser->cycle_cause : cut_parenthesis(text);
    }
    if (!is_cycle && strstr(text, "(Concurrent Start)"))
        snprintf(parser->cycle_cause, sizeof parser->cycle_cause, "%s", step->cause);
}

/* For a line that has sizes. */
static enum garbage_found garbage_found_by(const struct gc_log_parser *parser, const char *text,
                                           uint64_t id)
{
    if (starts_with(text, "Major Collection") || starts_with(text, "Minor Collection"))
        return parser->promoting_id == id + 1 ? GARBAGE_ALL : GARBAGE_NONE;
    return starts_with(text, "Pause Full") || starts_with(text, "Garbage Collection")
               ? GARBAGE_ALL
               : GARBAGE_SOME;
}

static bool parse_step(struct gc_log_parser *parser, char *text, struct gc_step *step)
{
    if (!take_count(&text, &step->id) || !skip(&text, ") "))
        return false;
    if (text[0] && starts_with(text + 1, ": ")) /* the generation, on ZGC */
        text += strlen("Y: ");
    bool is_pause = starts_with(text, "Pause ");
    if (starts_with(text, "Young Generation (Promote All)"))
        parser->promoting_id = step->id + 1;
    if (!is_pause && !starts_with(text, "Concurrent ") &&
        !starts_with(text, "Garbage Collection") && !starts_with(text, "Major Collection") &&
        !starts_with(text, "Minor Collection"))
        return false;
    uint64_t duration = cut_duration(text);
    step->pause_ns = is_pause ? duration : 0;
    step->sized = cut_sizes(text, step);
    step->garbage = step->sized ? garbage_found_by(parser, text, step->id) : GARBAGE_NONE;
    step->name = step->cause = "";
    if (duration || step->sized)
        return true;
    if (parser->latest_id == step->id + 1)
        return false;
    parser->latest_id = step->id + 1;
    describe(parser, text, step);
    return true;
}

/* Shenandoah slows threads down in many short waits, and after a cycle gives each thread's sum. */
static uint64_t pacing_of(char *text)
{
    uint64_t milliseconds;
    text += strspn(text, " ");
    if (!take_count(&text, &milliseconds) || !starts_with(text, " of ") || !strstr(text, " ms (") ||
        strstr(text, "): <total>") || strstr(text, "): <average"))
        return 0;
    return milliseconds * MILLISECOND_NS;
}

struct gc_log_line gc_log_parse(struct gc_log_parser *parser, char *text)
{
    struct gc_log_line line = {GC_LOG_NOTHING};
    if (!skip(&text, "[") || !take_count(&text, &line.time_ns) || !(text = strstr(text, "] ")))
        return line;
    text += strlen("] ");
    char *colon = strstr(text, ": ");
    if (skip(&text, "GC("))
        line.kind = parse_step(parser, text, &line.step) ? GC_LOG_STEP : GC_LOG_NOTHING;
    else if (colon && starts_with(text, "Trigger"))
        keep_trigger(parser, colon + strlen(": "));
    else if (starts_with(text, "Allocation Stall (") || starts_with(text, "Relocation Stall ("))
        line.stall_ns = cut_duration(text);
    else
        line.stall_ns = pacing_of(text);
    if (line.stall_ns)
        line.kind = GC_LOG_STALL;
    return line;
}
