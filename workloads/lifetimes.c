/* Plays a lifetimes file: each object is held by a root of its own until its row says it dies.
 *
 * Such a file dates a death to the real collection that found it. A toy collection in between would
 * see nearly everything alive, so one that falls due waits for the next pending death. */
#include "base/bulk.h"
#include "base/clock.h"
#include "workloads/lifetimes_reader.h"
#include "workloads/source.h"

static const struct hl_setting wait_setting =
    HL_SETTING(SWITCH, "lifetimes.wait",
               "in a lifetimes file, put off a collection that is due until the next death, so "
               "that survival is not overstated",
               .initial = 1);

enum { ROWS_AT_A_TIME = 2048, MOST_ROWS_KEPT = 1 << 24 };

/* A whole file, parsed once for all runs. A file with over MOST_ROWS_KEPT rows, or with a number
 * that needs more than 32 bits, is streamed for each run instead, with the same results. A row here
 * takes half the room of a struct lifetime. */
struct kept_row {
    uint32_t type, size, dies_at, line;
};

struct kept_file {
    struct names types;
    VEC(struct kept_row) rows;
};

struct replay {
    struct player *player;
    const char *path;
    const struct names *types;
    bool waits, postponing;
    struct map dying_at;      /* allocation count -> the first root to drop then, + 1 */
    VEC(uint32_t) next_dying; /* by root: the next root to drop at the same time, + 1 */
};

static void postpone(struct replay *replay, bool postponing)
{
    if (replay->waits && replay->postponing != postponing)
        play(replay->player, &(struct op){OP_POSTPONE, .mode = postponing});
    replay->postponing = postponing;
}

static void schedule_death(struct replay *replay, uint32_t root, uint64_t when)
{
    uint64_t *first = map_find(&replay->dying_at, when);
    if (!vec_extend(&system_allocator, &replay->next_dying, (size_t)root + 1) ||
        (!first && !map_put(&system_allocator, &replay->dying_at, when, root + 1))) {
        player_fail(replay->player, HL_NO_MEMORY, "out of memory");
        return;
    }
    replay->next_dying.items[root] = first ? (uint32_t)*first : 0;
    if (first)
        *first = root + 1;
}

static void drop_the_dead(struct replay *replay, uint64_t now)
{
    const uint64_t *first = map_find(&replay->dying_at, now);
    if (!first)
        return;
    ASSERT(replay->next_dying.items, "a death is scheduled for no root");
    for (uint32_t root = (uint32_t)*first; root; root = replay->next_dying.items[root - 1])
        player_return_root(replay->player, ROOT(root - 1));
    map_remove(&replay->dying_at, now);
    postpone(replay, false);
}

static void play_row(struct replay *replay, const struct lifetime *row)
{
    struct player *player = replay->player;
    if (row->type == player->types.count)
        play_type(player, replay->types->texts.items[row->type]);
    postpone(replay, replay->dying_at.count > 0);
    struct place root = player_take_root(player);
    play_new(player, 0, root, row->type, row->size, 0);
    if (row->dies_at)
        schedule_death(replay, root.index, row->dies_at);
    drop_the_dead(replay, player->objects_allocated);
    if (!player_ok(player))
        text_file_blame(player, replay->path, row->line);
}

static void play_kept(struct replay *replay, const struct kept_file *kept)
{
    replay->types = &kept->types;
    for (size_t i = 0; i < kept->rows.count && player_ok(replay->player); i++) {
        struct kept_row row = kept->rows.items[i];
        play_row(replay, &(struct lifetime){row.type, row.size, row.dies_at, row.line});
    }
}

/* Rows are read in batches so that reading can be timed apart. */
static void play_streamed(struct replay *replay, bool compressed)
{
    struct player *player = replay->player;
    struct lifetimes_reader reader;
    lifetimes_open(&reader, player, replay->path, compressed);
    replay->types = &reader.types;
    struct lifetime rows[ROWS_AT_A_TIME];
    for (size_t count = ROWS_AT_A_TIME; count == ROWS_AT_A_TIME && player_ok(player);) {
        uint64_t started = thread_cpu_ns();
        for (count = 0; count < ROWS_AT_A_TIME && lifetimes_next(&reader, &rows[count]);)
            count++;
        player->reading_ns += thread_cpu_ns() - started;
        for (size_t i = 0; i < count && player_ok(player); i++)
            play_row(replay, &rows[i]);
    }
    replay->types = NULL;
    lifetimes_close(&reader);
}

static void play_lifetimes(struct player *player, const char *path, bool compressed)
{
    struct replay replay = {player, path, .waits = settings_get(player->settings, &wait_setting)};
    if (vm_keep_allocation_order(player->vm))
        player->warning = "a lifetimes file has no references, so its objects are copied in "
                          "allocation order, and its ranges are longer than a real program's";
    if (!replay.waits)
        player->warning = "with lifetimes.wait=0, a collection can come before the deaths that the "
                          "file dates to a later one, so "
                          "survival is overstated";
    if (player->kept)
        play_kept(&replay, player->kept);
    else
        play_streamed(&replay, compressed);
    if (replay.waits && replay.dying_at.count > 0)
        player->warning = "some deaths are dated past the last row, and collections waited for "
                          "them; leave those dates empty, or set lifetimes.wait=0";
    map_free(&system_allocator, &replay.dying_at);
    vec_free(&system_allocator, &replay.next_dying);
}

static void forget(void *kept)
{
    struct kept_file *file = kept;
    names_free(&system_allocator, &file->types);
    vec_free(&bulk_allocator, &file->rows);
    memory_free(&system_allocator, file, sizeof *file);
}

static bool keep_row(struct kept_file *kept, const struct lifetime *row)
{
    struct kept_row narrow = {row->type, (uint32_t)row->size, (uint32_t)row->dies_at,
                              (uint32_t)row->line};
    return (row->size | row->dies_at | row->line) <= UINT32_MAX &&
           kept->rows.count < MOST_ROWS_KEPT && vec_push(&bulk_allocator, &kept->rows, narrow);
}

/* A file that is too big is not kept. Nor is one with a fault, which a run then meets in its turn
 * and reports. */
static struct kept_file *keep(const char *path, bool compressed)
{
    struct kept_file *kept = memory_zeroed(&system_allocator, sizeof *kept);
    if (!kept)
        return NULL;
    struct player failures = {0};
    struct lifetimes_reader reader;
    bool fits = true;
    lifetimes_open(&reader, &failures, path, compressed);
    for (struct lifetime row; fits && lifetimes_next(&reader, &row);)
        fits = keep_row(kept, &row);
    kept->types = reader.types;
    reader.types = (struct names){0};
    lifetimes_close(&reader);
    if (fits && player_ok(&failures))
        return kept;
    forget(kept);
    return NULL;
}

static void *keep_plain(const char *path)
{
    return keep(path, false);
}

static void *keep_compressed(const char *path)
{
    return keep(path, true);
}

static void play_plain(struct player *player, const char *path)
{
    play_lifetimes(player, path, false);
}

static void play_compressed(struct player *player, const char *path)
{
    play_lifetimes(player, path, true);
}

static const struct hl_setting *const settings[] = {&wait_setting, NULL};

const struct source_kind lifetimes_file = {
    ".csv",     "a lifetimes file: type,size,dies_at for every object",
    settings,   play_plain,
    keep_plain, forget};
const struct source_kind compressed_lifetimes_file = {
    ".csv.zst", "the same, compressed with zstd", settings, play_compressed, keep_compressed,
    forget};
