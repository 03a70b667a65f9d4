/* Plays a lifetimes file: each object is held by a root of its own until its row says it dies.
 *
 * Such a file dates a death to the real collection that found it. A toy collection in between would
 * see nearly everything alive, so one that falls due waits for the next pending death. */
#include "base/clock.h"
#include "workloads/lifetimes_reader.h"
#include "workloads/source.h"

static const struct hl_setting wait_setting = HL_SETTING(
    SWITCH, "lifetimes.wait", "a collection that falls due waits for the next death", .initial = 1);

enum { ROWS_AT_A_TIME = 2048 };

struct replay {
    struct player *player;
    struct lifetimes_reader reader;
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
    const uint64_t *first = map_find(&replay->dying_at, when);
    uint32_t next = first ? (uint32_t)*first : 0;
    if (vec_extend(&system_allocator, &replay->next_dying, (size_t)root + 1) &&
        map_put(&system_allocator, &replay->dying_at, when, root + 1))
        replay->next_dying.items[root] = next;
    else
        player_fail(replay->player, HL_NO_MEMORY, "out of memory");
}

static void drop_the_dead(struct replay *replay, uint64_t now)
{
    const uint64_t *first = map_find(&replay->dying_at, now);
    if (!first)
        return;
    for (uint32_t root = (uint32_t)*first; root; root = replay->next_dying.items[root - 1])
        player_return_root(replay->player, ROOT(root - 1));
    map_remove(&replay->dying_at, now);
    postpone(replay, false);
}

static void play_row(struct replay *replay, const struct lifetime *row)
{
    struct player *player = replay->player;
    if (row->type == player->types.count)
        play_type(player, replay->reader.types.texts.items[row->type]);
    postpone(replay, replay->dying_at.count > 0);
    struct place root = player_take_root(player);
    play_new(player, 0, root, row->type, row->size, 0);
    if (row->dies_at)
        schedule_death(replay, root.index, row->dies_at);
    drop_the_dead(replay, player->objects_allocated);
    if (!player_ok(player))
        text_file_blame(&replay->reader.file, row->line);
}

static void play_lifetimes(struct player *player, const char *path, bool compressed)
{
    struct replay replay = {.player = player,
                            .waits = settings_get(player->settings, &wait_setting)};
    if (!replay.waits)
        player->warning = "with lifetimes.wait=0, collections can come before deaths are dated, so "
                          "survival is overstated";
    lifetimes_open(&replay.reader, player, path, compressed);

    /* Rows are read in batches so that reading can be timed apart. */
    struct lifetime rows[ROWS_AT_A_TIME];
    for (size_t count = ROWS_AT_A_TIME; count == ROWS_AT_A_TIME && player_ok(player);) {
        uint64_t started = thread_cpu_ns();
        for (count = 0; count < ROWS_AT_A_TIME && lifetimes_next(&replay.reader, &rows[count]);)
            count++;
        player->reading_ns += thread_cpu_ns() - started;
        for (size_t i = 0; i < count && player_ok(player); i++)
            play_row(&replay, &rows[i]);
    }
    if (replay.waits && replay.dying_at.count > 0)
        player->warning = "some deaths are dated past the last row, and collections waited for "
                          "them; leave those dates empty, or set lifetimes.wait=0";
    lifetimes_close(&replay.reader);
    map_free(&system_allocator, &replay.dying_at);
    vec_free(&system_allocator, &replay.next_dying);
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
    ".csv", "a lifetimes file: type,size,dies_at for every object", settings, play_plain};
const struct source_kind compressed_lifetimes_file = {".csv.zst", "the same, compressed with zstd",
                                                      settings, play_compressed};
