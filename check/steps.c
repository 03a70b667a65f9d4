/* The program's side of a story: each operation in words.
 *
 * A scenario follows each object with a root that no profiler sees, allocates into that, and copies
 * from it. Such a root is called by its object's name, and the others are numbered as they appear.
 */
#include "check/narrator.h"

#include <inttypes.h>

static uint64_t *watched_by(const struct narrator *narrator, struct place place)
{
    return place.kind == PLACE_ROOT ? map_find(&narrator->watches, place.index + UINT64_C(1))
                                    : NULL;
}

static struct figure place_name(struct narrator *narrator, struct place place)
{
    static const char *const kinds[] = {"null", "local", "root", "the value of root"};
    const uint64_t *serial = watched_by(narrator, place);
    uint64_t number = place.index + UINT64_C(1);
    struct map *roots = &narrator->roots;
    struct figure name;
    if (!serial && place.kind >= PLACE_ROOT && narrator->watches.count &&
        (map_find(roots, number) || map_put(&system_allocator, roots, number, roots->count + 1)))
        number = *map_find(roots, number);
    snprintf(name.text, sizeof name.text, place.kind ? "%s %" PRIu64 : "%s",
             serial ? "object" : kinds[place.kind], serial ? *serial : number);
    return name;
}

static struct shown describe_hold(struct narrator *narrator, const struct op *op, const char *to,
                                  const char *from)
{
    static const char *const kinds[] = {"",
                                        "strong handle",
                                        "static",
                                        "pinning handle",
                                        "weak handle",
                                        "long weak handle",
                                        "dependent handle"};
    if (op->mode == ROOT_UNUSED)
        return formatted("drop %s", to);
    if (op->mode == ROOT_PINNED && op->from.kind == PLACE_ROOT && op->from.index == op->to.index)
        return formatted("pin %s", to);
    if (op->mode == ROOT_DEPENDENT)
        return formatted("%s = a %s to %s, with the value %s", to, kinds[op->mode], from,
                         place_name(narrator, op->value).text);
    return op->mode < COUNT_OF(kinds) ? formatted("%s = a %s to %s", to, kinds[op->mode], from)
                                      : (struct shown){""};
}

static struct shown describe(struct narrator *narrator, const struct op *op)
{
    const struct player *player = &narrator->session->player;
    struct figure from = place_name(narrator, op->from), to = place_name(narrator, op->to);
    switch (op->kind) {
    case OP_NEW: {
        const char *type = op->subject < player->types.count
                               ? hl_type_name(player->types.items[op->subject].type)
                               : "?";
        struct shown made = formatted("new %.60s of %s bytes", type, with_commas(op->bytes).text);
        return op->to.kind && !watched_by(narrator, op->to)
                   ? formatted("%s = %s", to.text, made.text)
                   : made;
    }
    case OP_COPY:
        return formatted("%s = %s", to.text, from.text);
    case OP_LOAD:
        return formatted("%s = slot %" PRIu32 " of %s", to.text, op->slots + 1, from.text);
    case OP_STORE:
        return formatted("slot %" PRIu32 " of %s = %s", op->slots + 1, to.text, from.text);
    case OP_HOLD:
        return describe_hold(narrator, op, to.text, from.text);
    case OP_ENTER:
        return formatted("call %.60s", op->subject < player->methods.count
                                           ? hl_method_name(player->methods.items[op->subject])
                                           : "?");
    case OP_THROW:
        return formatted("throw %s", from.text);
    case OP_COLLECT:
        return formatted("collect %s%s%s%s%s", heap_name(op->subject),
                         op->mode & HL_COLLECT_SWEEP ? ", sweeping" : "",
                         op->mode & HL_COLLECT_COMPACT ? ", compacting" : "",
                         op->mode & HL_COLLECT_COMPACT_LARGE ? ", moving large objects" : "",
                         op->mode & HL_COLLECT_NOT_FORCED ? ", not forced" : "");
    case OP_ADVANCE:
        return op->slots == ADVANCE_PHASE || op->slots == ADVANCE_ALL
                   ? formatted("advance the background collection to %s",
                               op->slots == ADVANCE_ALL ? "its end" : "its next phase")
                   : formatted("advance the background collection by %" PRIu32 " step%s", op->slots,
                               op->slots == 1 ? "" : "s");
    default:
        return formatted("%s", op->kind == OP_LEAVE        ? "return"
                               : op->kind == OP_CATCH      ? "set up a catch"
                               : op->kind == OP_END_THREAD ? "end the thread"
                               : op->kind == OP_FINALIZE   ? "run finalizers"
                                                           : "change when collections are due");
    }
}

/* The heading of an allocation takes in the copy that follows it, as the script has them. */
static bool join_with_allocation(struct narrator *narrator, const struct op *op)
{
    struct story *story = &narrator->session->attempt->story;
    const uint64_t *serial = watched_by(narrator, op->from);
    if (op->kind != OP_COPY || !serial || *serial != narrator->just_born ||
        narrator->telling.brief || story->told > STORY_LINES)
        return false;
    for (size_t i = story->told; i-- > 0;) {
        if (!story->lines[i].heading)
            continue;
        struct hl_error text;
        error_set(&text, "%s = %s", place_name(narrator, op->to).text, story->lines[i].text);
        snprintf(story->lines[i].text, sizeof story->lines[i].text, "%.*s",
                 (int)sizeof story->lines[i].text - 1, text.message);
        return true;
    }
    return false;
}

/* Returns whether the operation needs no line of its own. */
static bool follow_scenario(struct narrator *narrator, const struct op *op)
{
    uint64_t *serial = watched_by(narrator, op->to);
    bool joined = join_with_allocation(narrator, op);
    narrator->just_born = 0;
    if (op->kind == OP_NEW && serial)
        narrator->just_born = *serial = narrator->session->player.objects_allocated + 1;
    if (op->kind != OP_HOLD || op->mode != ROOT_WEAK_LONG || op->subject != HOLD_UNSEEN)
        return joined;
    map_put(&system_allocator, &narrator->watches, op->to.index + UINT64_C(1), 0);
    return true;
}

void narrate_operation(struct narrator *narrator, const struct op *op)
{
    if (is_definition(op) || follow_scenario(narrator, op))
        return;
    struct hl_error text;
    error_set(&text, "%s%s", narrator->session->player.ending ? "as every run ends: " : "",
              describe(narrator, op).text);
    if (op->thread)
        error_append(&text, ", on thread %" PRIu32, op->thread + 1);
    narrate_heading(narrator, narrator->session->player.ending ? 0 : ++narrator->steps,
                    text.message);
}
