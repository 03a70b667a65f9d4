#include "tests/fuzz/readers.h"

#include "lab/check/profile_judge.h"
#include "lab/cli/verbs.h"
#include "lab/compare/sweep.h"
#include "lab/course/marks.h"

#include <fcntl.h>
#include <stdlib.h>

enum { MAX_WORDS = 128, MAX_TEXT = 4096 };

/* A few bytes can ask for many gigabytes, and rightly get them. */
#define SMALL_TOY " --set gc.limit=16m --set gc.region=128k --set gc.gen0=1k --set vm.stack=64"
#define SMALL_REPLAY " --set replay.objects=200000"

/* In `command`, the word FILE stands for the path. */
static int run_on_file(const char *command, const char *path)
{
    char line[2 * MAX_TEXT], name[MAX_TEXT], *words[MAX_WORDS + 1];
    snprintf(line, sizeof line, "heaplab %s", command);
    snprintf(name, sizeof name, "%s", path);
    int count = 0;
    for (char *rest = line, *word; count < MAX_WORDS && (word = strsep(&rest, " "));)
        words[count++] = strcmp(word, "FILE") == 0 ? name : word;
    words[count] = NULL;
    return run_command_line(count, words);
}

static bool reads_back(const struct setting_value *given)
{
    uint64_t again;
    const char *written = setting_format(given->setting, given->value).text;
    return setting_parse(given->setting, written, &again, NULL) == HL_OK && again == given->value;
}

static void try_as_axis(const struct settings *settings, const char *text)
{
    static struct grid grid;
    char copy[MAX_TEXT];
    snprintf(copy, sizeof copy, "%s", text);
    grid.count = 0;
    grid_add_axis(&grid, settings, copy, NULL);
}

/* Settings that parse are used for a short run. Those that size the workload come last, and win. */
static int run_with_settings(const char *command, const char *path)
{
    char text[MAX_TEXT] = "", line[2 * MAX_TEXT];
    FILE *file = fopen(path, "rb");
    if (!file)
        return -1;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);

    struct settings settings = {0};
    if (experiment_declare_settings(&settings) != HL_OK)
        return -1;
    try_as_axis(&settings, text);
    if (settings_parse(&settings, text, NULL) != HL_OK)
        return 2;
    size_t length = (size_t)snprintf(line, sizeof line, "%s", command);
    for (size_t i = 0; i < settings.count && length < MAX_TEXT; i++) {
        const struct setting_value *each = &settings.values[i];
        if (!reads_back(each))
            return -1;
        if (each->assigned)
            length += (size_t)snprintf(line + length, sizeof line - length, " --set %s=%s",
                                       each->setting->key,
                                       setting_format(each->setting, each->value).text);
    }
    snprintf(line + length, sizeof line - length,
             " --set random.steps=200 --set gc.limit=32m --set gc.barrier=1");
    return run_on_file(line, path);
}

/* One object of each trap, all from Main;Make. They were sampled, and none is alive. */
static void make_truth(struct profile_truth *truth)
{
    static const char *const types[] = {"Node", "Item", "Item[]", "byte[]", "A", "B", "C", "D"};
    struct model_frame frames[] = {{.method = 0}, {.method = 1}};
    struct model_thread thread = {.frames = {frames, COUNT_OF(frames)}};
    struct model model = {.threads = {&thread, 1}};
    profile_truth_play(truth, &model, &(struct op){OP_METHOD, .name = "Program.Main"});
    profile_truth_play(truth, &model, &(struct op){OP_METHOD, .name = "Shop.Factory.Make"});
    for (uint32_t type = 0; type < COUNT_OF(types); type++) {
        struct hl_clr_sample sample = {.interval = 1024};
        struct event_argument argument = {.array = &sample};
        profile_truth_play(truth, &model, &(struct op){OP_TYPE, .name = types[type]});
        profile_truth_hear(truth, &(struct event_call){EVENT_AllocationSampled, &argument});
        profile_truth_play(truth, &model, &(struct op){OP_NEW, .subject = type, .bytes = 1024});
    }
}

/* `check` reads only what a profiler has just written, so this calls its reader and its judge. The
 * command is a measure, and a dash after it stands for standard output. */
static int judge_profile(const char *command, const char *path)
{
    struct profile_file file = {path, .among_other_text = ends_with(command, " -")};
    while (strncmp(command, measure_names[file.measure], strlen(measure_names[file.measure])) != 0)
        file.measure++;
    struct profile_truth truth = {0};
    struct profile_run run = {&(struct trap_program){1024, ALL_TRAPS, 1}};
    struct profile_reading reading = {{RULE_FIRST}};
    struct finding finding = {FOUND_NOTHING};
    make_truth(&truth);
    hl_status status = profile_file_read(&file, open(path, O_RDONLY), &finding.text);
    if (status == HL_OK)
        status = profile_judge(&truth, &file, &run, &reading, &finding);
    profile_file_free(&file);
    profile_truth_free(&truth);
    if (status != HL_OK)
        return status == HL_INVALID ? 2 : -1;
    return reading.is_sound == (finding.kind == FOUND_NOTHING) ? 0 : -1;
}

/* The course is made here, so that this needs no Lua. The command is a format. */
static int mark_answers(const char *command, const char *path)
{
    static const struct question questions[] = {
        {.choices = {"yes", "no"}, .choice_count = 2, .right.chosen = 1},
        {.choices = {"a", "b c"}, .choice_count = 2, .kind = ASKS_FOR_SEVERAL},
        {.within = 0.1, .kind = ASKS_FOR_NUMBER, .right.number = 2000}};
    struct course_question asked[] = {{"q/one", 0, &questions[0]},
                                      {"q/several", 0, &questions[1]},
                                      {"q/number", 0, &questions[2]}};
    struct marked_file file = {path};
    struct marks marks = {.course.questions = {asked, COUNT_OF(asked)}, .files = {&file, 1}};
    if (sheet_start(&file.sheet, &marks.course) != HL_OK)
        return -1;
    file.unreadable = sheet_read(&file.sheet, &marks.course, path, &file.note) != HL_OK;
    error_append(&file.note, "%s", file.sheet.faults.message);
    enum format format = strcmp(command, "junit") == 0 ? FORMAT_JUNIT
                         : strcmp(command, "csv") == 0 ? FORMAT_CSV
                                                       : FORMAT_TEXT;
    hl_status printed = print_marks(&marks, format, stdout);
    sheet_free(&file.sheet);
    return printed != HL_OK ? -1 : file.unreadable ? 2 : 0;
}

static const char *const answers_commands[] = {"text", "csv", "junit", NULL};

static const char *const profile_commands[] = {
    "allocated-bytes", "allocated-bytes -", "live-bytes", "samples", "live-samples", NULL,
};

static const char *const toy_commands[] = {
    "compare FILE -j 1 --strategy side-table --format json" SMALL_TOY,
    "compare FILE -j 1 --strategy jvmti-tag" SMALL_TOY,
    "live FILE --format csv" SMALL_TOY,
    "export FILE" SMALL_TOY,
    NULL,
};

static const char *const recording_commands[] = {
    "compare FILE -j 1 --strategy side-table,header-tag --format json" SMALL_REPLAY,
    "compare FILE -j 1 --strategy sampled,priority,old-object,jvmti-tag" SMALL_REPLAY,
    "compare FILE -j 1 --strategy side-hash,side-sorted,weak-handle,snapshot" SMALL_REPLAY,
    "live FILE --format json" SMALL_REPLAY,
    "live FILE --by age" SMALL_REPLAY,
    "live FILE --format pprof" SMALL_REPLAY,
    "diff FILE" SMALL_REPLAY,
    "why FILE --type Page" SMALL_REPLAY,
    "explain FILE" SMALL_REPLAY,
    "explain FILE --gc 3 --format json" SMALL_REPLAY,
    "gcstats FILE" SMALL_REPLAY,
    "gcstats FILE --format json" SMALL_REPLAY,
    "calls FILE --view trace" SMALL_REPLAY,
    "calls FILE --view counts" SMALL_REPLAY,
    "export FILE --set export.objects=200000" SMALL_REPLAY,
    NULL,
};

static const char *const settings_commands[] = {
    "compare random-graph -j 1 --strategy side-table,header-tag,weak-handle",
    "compare random-graph -j 1 --strategy sampled,priority,old-object --format json",
    "compare random-graph -j 1 --strategy jvmti-tag,snapshot,side-sorted,side-hash --format csv",
    NULL,
};

const struct reader_under_test readers_under_test[] = {
    {"recording", ".hlt", recording_commands, run_on_file, .can_lie = true},
    {"lifetimes", ".csv", toy_commands, run_on_file},
    {"garcosim", ".trace", toy_commands, run_on_file},
    {"settings", ".txt", settings_commands, run_with_settings},
    {"profile", ".prof", profile_commands, judge_profile},
    {"answers", ".answers", answers_commands, mark_answers},
    {0},
};
