/* The heap between two lines of a scenario, and what the first of them did. The result has the
 * shape of a collection's, up to its roots and cards, so that one stepper draws both. */
#include "lab/explain/report_parts.h"
#include "lab/explain/scene.h"
#include "lab/explain/steps.h"
#include "workloads/scenario/language.h"

#include <inttypes.h>

enum { MOST_SENTENCES = 6, LABEL_WIDTH = 40 };

#define TELL(story, ...) \
    ((story)->sentences++ < MOST_SENTENCES ? error_append(&(story)->text, __VA_ARGS__) : (void)0)

static bool is_told(const struct scene *scene)
{
    return !scene->number && scene->trial.player.lines.run == scene->lines_run &&
           scene->story.sentences <= MOST_SENTENCES;
}

static struct label label_for(const struct subject *subject)
{
    json_t *label = json_label(subject->name, subject->type_name, subject->serial);
    struct label text = shortened(label ? json_string_value(label) : "", LABEL_WIDTH);
    json_decref(label);
    return text;
}

static struct label label_at(const struct scene *scene, const struct op *op, struct place place)
{
    hl_ref object = player_peek(&scene->trial.player, op->thread, place);
    for (size_t i = scene->subjects.count; object && i-- > 0;)
        if (subject_now(scene, &scene->subjects.items[i]) == object)
            return label_for(&scene->subjects.items[i]);
    return (struct label){""};
}

static void count_card(void *count, const struct span *card)
{
    (void)card;
    ++*(uint64_t *)count;
}

static uint64_t dirty_cards(const struct scene *scene)
{
    uint64_t count = 0;
    heap_each_card(vm_heap(scene->vm), count_card, &count);
    return count;
}

/* An object is named after its allocation, so its birth is told just before whatever comes next. */
static void tell_birth(struct scene *scene)
{
    if (!scene->story.birth_untold)
        return;
    const struct subject *newest = &scene->subjects.items[scene->subjects.count - 1];
    TELL(&scene->story, " It allocates %s (%s, %s) in %s.", label_for(newest).text,
         shortened(hl_type_name(newest->type), LABEL_WIDTH).text,
         human_bytes((double)newest->size).text,
         vm_generation_name(hl_generation_of(scene->vm, subject_now(scene, newest))));
    scene->story.birth_untold = false;
}

static void tell_root(struct scene *scene, const struct op *op, const char *root)
{
    struct label held = label_at(scene, op, op->from), was = label_at(scene, op, op->to);
    if (*held.text && (op->kind == OP_COPY || op->mode != ROOT_UNUSED))
        TELL(&scene->story, " A %s now holds %s.", root, held.text);
    else if (*was.text)
        TELL(&scene->story, " A %s lets go of %s.", op->kind == OP_COPY ? root : "root", was.text);
}

static void tell_store(struct scene *scene, const struct op *op)
{
    struct label target = label_at(scene, op, op->from);
    TELL(&scene->story, " Slot %" PRIu64 " of %s now refers to %s.", op->slots + UINT64_C(1),
         label_at(scene, op, op->to).text, *target.text ? target.text : "nothing");
}

void tell_operation(struct scene *scene, const struct op *op)
{
    struct line_story *story = &scene->story;
    if (!is_told(scene))
        return;
    tell_birth(scene);
    story->collections = vm_collections(scene->vm);
    story->cards = dirty_cards(scene);
    story->phase = vm_background_phase(scene->vm);
    if (op->kind == OP_TYPE)
        TELL(story, " It defines the class %s.", shortened(op->name, LABEL_WIDTH).text);
    else if (op->kind == OP_STORE)
        tell_store(scene, op);
    else if (op->kind == OP_COPY)
        tell_root(scene, op, op->to.kind == PLACE_LOCAL ? "local" : "root");
    else if (op->kind == OP_HOLD && op->subject != HOLD_UNSEEN)
        tell_root(scene, op, formatted("%s root", root_kind_words[op->mode]).text);
    else if (op->kind == OP_ENTER)
        TELL(story, " It enters a method, whose locals are roots.");
    else if (op->kind == OP_LEAVE || op->kind == OP_THROW || op->kind == OP_END_THREAD)
        TELL(story, " The locals of each method that it leaves are roots no longer.");
    else if (op->kind == OP_FINALIZE)
        TELL(story, " It runs the finalizers that are due.");
}

static void tell_background(struct scene *scene, const struct op *op)
{
    static const char *const news[] = {
        [BACKGROUND_IDLE] = "The background collection is over.",
        [BACKGROUND_MARKING] = "A background collection begins: what the roots hold turns grey.",
        [BACKGROUND_SWEEPING] = "The background collection now sweeps, beside the program.",
        [BACKGROUND_FINISHING] = "The background collection has swept every region."};
    enum background_phase phase = vm_background_phase(scene->vm);
    if (phase != scene->story.phase)
        TELL(&scene->story, " %s", news[phase]);
    else if (op->kind == OP_ADVANCE)
        TELL(&scene->story, " The background collection %s.",
             phase == BACKGROUND_MARKING
                 ? "scans on: a grey object turns black, and the white ones that it holds turn grey"
                 : "sweeps on");
}

void tell_effects(struct scene *scene, const struct op *op, hl_ref created)
{
    struct line_story *story = &scene->story;
    if (!is_told(scene))
        return;
    if (vm_collections(scene->vm) > story->collections)
        TELL(story, " Collection %s has run.", with_commas(vm_collections(scene->vm)).text);
    else if (op->kind == OP_STORE && dirty_cards(scene) > story->cards)
        TELL(story, " The write barrier marks its card as dirty.");
    tell_background(scene, op);
    story->birth_untold = created && !scene->out_of_memory;
}

static void add_story(struct scene *scene)
{
    struct line_story *story = &scene->story;
    const struct played_lines *lines = &scene->trial.player.lines;
    tell_birth(scene);
    if (story->sentences > MOST_SENTENCES)
        error_append(&story->text, " The rest of what it does is not listed.");
    if (*vm_corruption(scene->vm))
        error_append(&story->text, " The heap has lost an object, so no reference is drawn.");
    if (!story->text.message[0])
        error_set(&story->text, lines->run ? " This line leaves the heap as it is."
                                           : " No line has run yet, so the heap is empty.");
    json_object_set_new(scene->json, "steps", json_array());
    add_step(scene->json, lines->run ? formatted("Line %" PRIu32, lines->number).text : "Start",
             "line", NULL, story->text.message + 1);
}

json_t *json_line(const struct player *player)
{
    return player->lines.run && !player->ending
               ? json_pack("{s:o, s:o}", "number", json_count(player->lines.number), "run",
                           json_count(player->lines.run))
               : json_null();
}

static void describe_colors(struct scene *scene)
{
    static const char *const colors[] = {
        [COLOR_WHITE] = "white", [COLOR_GREY] = "grey", [COLOR_BLACK] = "black"};
    for (size_t i = 0; i < scene->subjects.count; i++) {
        const struct subject *subject = &scene->subjects.items[i];
        if (subject->shown)
            json_object_set_new(
                subject->json, "color",
                json_string(colors[vm_color_of(scene->vm, subject_now(scene, subject))]));
    }
}

void describe_line(struct scene *scene)
{
    const struct played_lines *lines = &scene->trial.player.lines;
    describe_heap_now(scene);
    if (vm_background_phase(scene->vm) == BACKGROUND_MARKING)
        describe_colors(scene);
    describe_roots_and_cards(scene);
    describe_roots_held(scene);
    ask_before(scene);
    add_story(scene);
    scene->json =
        json_merged(scene->json, json_pack("{s:{s:o, s:o, s:o, s:o}}", "line", "number",
                                           json_count(lines->number), "run", json_count(lines->run),
                                           "collections", json_count(vm_collections(scene->vm)),
                                           "objects", json_count(scene->subjects.count)));
}
