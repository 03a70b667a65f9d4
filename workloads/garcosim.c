/* Plays a GarCoSim trace. A trace names objects by id, so each has a weak root that finds it, and
 * ids whose objects are gone are forgotten in bulk. Memory follows the heap, whatever the ids are.
 */
#include "base/map.h"
#include "workloads/source.h"
#include "workloads/text_file.h"

enum { MIN_IDS_BEFORE_PURGE = 1024 };

/* A new object waits here until it is added to its thread's roots. */
#define NEWEST LOCAL(0)

struct trace {
    struct player *player;
    struct text_file file;
    uint32_t method;
    /* Keys are the trace's numbers + 1. */
    struct map threads, types, objects, static_classes, static_fields;
    struct map statics; /* a class and a field -> root */
    struct map held;    /* a thread and an object's weak root -> count << 32 | strong root */
    size_t purge_at;

    /* The line being played. */
    char operation;
    uint64_t attribute[128];
    bool given[128];
};

#define FAIL_HERE(trace, ...) text_file_fail(&(trace)->file, (trace)->file.line, __VA_ARGS__)

static void remember(struct trace *trace, struct map *map, uint64_t key, uint64_t value)
{
    if (!map_put(&system_allocator, map, key, value))
        player_fail(trace->player, HL_NO_MEMORY, "out of memory");
}

/* Numbers the distinct values of an attribute from 0. */
static uint64_t ordinal(struct trace *trace, struct map *seen, uint64_t value)
{
    const uint64_t *known = map_find(seen, value + 1);
    uint64_t number = known ? *known : seen->count;
    if (!known)
        remember(trace, seen, value + 1, number);
    return number;
}

static bool parse_attributes(struct trace *trace, char *rest)
{
    memset(trace->given, 0, sizeof trace->given);
    for (char *word, *position; (word = strtok_r(rest, " \t", &position)); rest = NULL) {
        size_t letter = (unsigned char)word[0];
        const char *end = letter < COUNT_OF(trace->given)
                              ? parse_digits(word + 1, &trace->attribute[letter])
                              : NULL;
        if (!strchr("TOSNCPF#", word[0]))
            continue;
        if (!end || *end)
            FAIL_HERE(trace, "'%.40s' is not a letter and a whole number below 2^63", word);
        else if (trace->given[letter])
            FAIL_HERE(trace, "attribute %c is given twice", word[0]);
        trace->given[letter] = true;
    }
    return player_ok(trace->player);
}

static bool has(struct trace *trace, const char *letters)
{
    for (; *letters; letters++)
        if (!trace->given[(size_t)*letters])
            FAIL_HERE(trace, "'%c' needs attribute %c", trace->operation, *letters);
    return player_ok(trace->player);
}

static struct place object_in(struct trace *trace, char letter, bool may_be_null)
{
    uint64_t id = trace->attribute[(size_t)letter];
    const uint64_t *root = map_find(&trace->objects, id + 1);
    if (root && player_peek(trace->player, 0, ROOT(*root)))
        return ROOT(*root);
    if (id != 0 || !may_be_null)
        FAIL_HERE(trace,
                  "unknown object %" PRIu64
                  ": it was never allocated, or was unreachable and has been collected",
                  id);
    return NOWHERE;
}

static void forget_collected(struct trace *trace)
{
    struct map alive = {0};
    for (size_t i = 0; i < trace->objects.capacity; i++) {
        struct map_entry entry = trace->objects.entries[i];
        if (entry.key && player_peek(trace->player, 0, ROOT(entry.value)))
            remember(trace, &alive, entry.key, entry.value);
        else if (entry.key)
            player_return_root(trace->player, ROOT(entry.value));
    }
    map_free(&system_allocator, &trace->objects);
    trace->objects = alive;
    trace->purge_at = 2 * alive.count + MIN_IDS_BEFORE_PURGE;
}

static uint32_t type_of_line(struct trace *trace)
{
    /* No class number is as high as the one that stands for a missing class. */
    uint64_t type = ordinal(trace, &trace->types,
                            trace->given['C'] ? trace->attribute['C'] : UINT64_C(1) << 63);
    if (type == trace->player->types.count) {
        char name[32] = "object";
        if (trace->given['C'])
            snprintf(name, sizeof name, "C%" PRIu64, trace->attribute['C']);
        play_type(trace->player, name);
    }
    return (uint32_t)type;
}

static void allocate(struct trace *trace, uint32_t thread)
{
    uint64_t id = trace->attribute['O'];
    if (trace->objects.count >= trace->purge_at)
        forget_collected(trace);
    const uint64_t *known = map_find(&trace->objects, id + 1);
    if (id == 0 || (known && player_peek(trace->player, 0, ROOT(*known))))
        FAIL_HERE(trace, "object %" PRIu64 " %s", id,
                  id ? "was already allocated" : "stands for null, and cannot be allocated");
    if (!text_file_check_shape(&trace->file, trace->attribute['S'], trace->attribute['N']))
        return;
    struct place finder = known ? ROOT(*known) : player_take_root(trace->player);
    play_new(trace->player, thread, NEWEST, type_of_line(trace), trace->attribute['S'],
             (uint32_t)trace->attribute['N']);
    if (!player_ok(trace->player))
        text_file_blame(trace->player, trace->file.path, trace->file.line);
    play_hold(trace->player, thread, finder, ROOT_WEAK, NEWEST);
    remember(trace, &trace->objects, id + 1, finder.index);
}

static void change_roots(struct trace *trace, uint32_t thread)
{
    static const uint64_t ONCE = UINT64_C(1) << 32;
    struct player *player = trace->player;
    struct place object = object_in(trace, 'O', false);
    uint64_t key = (thread + UINT64_C(1)) << 32 | object.index;
    uint64_t *held = map_find(&trace->held, key);
    if (trace->operation == '+' && held) {
        *held += ONCE;
    } else if (trace->operation == '+') {
        struct place root = player_take_root(player);
        play_copy(player, thread, root, object);
        remember(trace, &trace->held, key, ONCE | root.index);
        if (player_peek(player, thread, NEWEST) == player_peek(player, thread, object))
            play_copy(player, thread, NEWEST, NOWHERE);
    } else if (!held) {
        FAIL_HERE(trace, "object %" PRIu64 " is not among the roots of thread %" PRIu64,
                  trace->attribute['O'], trace->attribute['T']);
    } else if ((*held -= ONCE) < ONCE) {
        player_return_root(player, ROOT(*held));
        map_remove(&trace->held, key);
    }
}

static void store_in_object(struct trace *trace, uint32_t thread)
{
    struct place parent = object_in(trace, 'P', false);
    struct place child = object_in(trace, 'O', true);
    if (!player_ok(trace->player))
        return;
    uint32_t slots = hl_slot_count(trace->player->vm, player_peek(trace->player, 0, parent));
    if (trace->attribute['#'] >= slots)
        FAIL_HERE(trace, "object %" PRIu64 " has %" PRIu32 " slots, so there is no slot #%" PRIu64,
                  trace->attribute['P'], slots, trace->attribute['#']);
    play_store(trace->player, thread, parent, (uint32_t)trace->attribute['#'], child);
}

static void store_in_static(struct trace *trace, uint32_t thread)
{
    uint64_t key = (ordinal(trace, &trace->static_classes, trace->attribute['C']) + 1) << 32;
    key |= ordinal(trace, &trace->static_fields, trace->attribute['F']);
    const uint64_t *known = map_find(&trace->statics, key);
    struct place root = known ? ROOT(*known) : player_take_root(trace->player);
    play_hold(trace->player, thread, root, ROOT_STATIC, object_in(trace, 'O', true));
    remember(trace, &trace->statics, key, root.index);
}

static uint32_t thread_of_line(struct trace *trace)
{
    size_t known = trace->threads.count;
    uint32_t thread = (uint32_t)ordinal(trace, &trace->threads, trace->attribute['T']);
    if (thread >= VM_MAX_THREADS)
        FAIL_HERE(trace, "the trace has more than %d threads", VM_MAX_THREADS);
    if (thread == known)
        play_enter(trace->player, thread, trace->method, 1);
    return thread;
}

static void play_line(struct trace *trace, char *line)
{
    static const struct {
        char operation;
        const char *needs;
        void (*play)(struct trace *trace, uint32_t thread);
    } operations[] = {
        {'a', "TOSN", allocate},        {'+', "TO", change_roots},      {'-', "TO", change_roots},
        {'w', "TP#O", store_in_object}, {'c', "TCFO", store_in_static},
    };
    line[strcspn(line, "%")] = '\0';
    line += strspn(line, " \t");
    size_t length = strcspn(line, " \t");
    trace->operation = line[0];
    if (length == 0 || (length == 1 && strchr("rsx", line[0])))
        return;
    for (size_t i = 0; length == 1 && i < COUNT_OF(operations); i++) {
        if (operations[i].operation == line[0]) {
            if (parse_attributes(trace, line + 1) && has(trace, operations[i].needs))
                operations[i].play(trace, thread_of_line(trace));
            return;
        }
    }
    FAIL_HERE(trace, "unknown operation '%.*s'; the operations are a, +, -, w, c, r, s and x",
              (int)min_u64(length, 40), line);
}

static void play_trace(struct player *player, const char *path)
{
    struct trace trace = {.player = player, .purge_at = MIN_IDS_BEFORE_PURGE};
    trace.method = play_method(player, "Trace.Thread");
    text_file_open(&trace.file, player, path);
    size_t length;
    for (char *line; (line = text_file_next(&trace.file, &length));)
        play_line(&trace, line);
    for (uint32_t thread = 0; thread < trace.threads.count; thread++)
        play_leave(player, thread);

    text_file_close(&trace.file);
    struct map *maps[] = {
        &trace.threads,       &trace.types,   &trace.objects, &trace.static_classes,
        &trace.static_fields, &trace.statics, &trace.held};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(&system_allocator, maps[i]);
}

const struct source_kind garcosim_file = {
    ".trace", "a GarCoSim trace: allocations, roots and stores", NULL, play_trace};
