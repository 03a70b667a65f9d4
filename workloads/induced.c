/* A storm of full collections that no line of the program asks for. A photo gallery uses a library
 * that reports each bitmap's native pixels as memory pressure, although it frees them at once.
 * There is a decoy too: a rare GC.Collect of its own. */
#include "workloads/source.h"

static const struct hl_setting photos_setting =
    HL_SETTING(COUNT, "induced.photos", "induced: how many photos are shown", .initial = 2000);
static const struct hl_setting pressure_setting =
    HL_SETTING(BYTES, "induced.pressure", "induced: the memory pressure added for each photo",
               .initial = 128 * KIB, .max = GIB);

enum type { ENTRY, BITMAP, STRING };
enum method { MAIN, LOAD, SHOW, CAPTION, TRIM, DECODE, DISPOSE, ADD_PRESSURE, COLLECT };
enum { CATALOGUE_ENTRIES = 5000, PHOTOS_IN_ALBUM = 500 };
#define CATALOGUE ROOT(0)

static void call_runtime(struct player *player, enum method method, const struct op *op)
{
    play_enter(player, 0, method, 0);
    play(player, op);
    play_leave(player, 0);
}

static void load_catalogue(struct player *player)
{
    play_enter(player, 0, LOAD, 1);
    player_name_slot(player, ENTRY, "next");
    play_static(player, CATALOGUE, "Gallery.Catalogue.entries", NOWHERE);
    for (int entry = 0; entry < CATALOGUE_ENTRIES; entry++) {
        play_new(player, 0, LOCAL(0), ENTRY, 96, 1);
        play_store(player, 0, LOCAL(0), 0, CATALOGUE);
        play_copy(player, 0, CATALOGUE, LOCAL(0));
    }
    play_leave(player, 0);
}

static void show_photo(struct player *player, struct random *random, uint64_t pressure)
{
    play_enter(player, 0, SHOW, 0);
    play_enter(player, 0, DECODE, 1);
    play_new(player, 0, LOCAL(0), BITMAP, 48, 0);
    call_runtime(player, ADD_PRESSURE, &(struct op){OP_ADD_PRESSURE, .bytes = pressure});
    play_leave(player, 0);

    play_enter(player, 0, CAPTION, 1);
    for (uint64_t left = random_between(random, 5, 40); left > 0; left--)
        play_new(player, 0, LOCAL(0), STRING, 22 + 2 * random_between(random, 1, 200), 0);
    play_leave(player, 0);

    call_runtime(player, DISPOSE, &(struct op){OP_REMOVE_PRESSURE, .bytes = pressure});
    play_leave(player, 0);
}

static void play_induced(struct player *player, const char *path)
{
    static const char *const types[] = {"Gallery.Entry", "Imaging.Bitmap", "System.String"};
    static const char *const methods[] = {
        [MAIN] = "Gallery.Program.Main",      [LOAD] = "Gallery.Catalogue.Load",
        [SHOW] = "Gallery.Viewer.Show",       [CAPTION] = "Gallery.Viewer.Caption",
        [TRIM] = "Gallery.Album.Close",       [DECODE] = "Imaging.Bitmap.Decode",
        [DISPOSE] = "Imaging.Bitmap.Dispose", [ADD_PRESSURE] = "System.GC.AddMemoryPressure",
        [COLLECT] = "System.GC.Collect"};
    (void)path;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        play_type(player, types[i]);
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        play_method(player, methods[i]);

    struct random random = random_stream(player->seed, "induced");
    uint64_t photos = settings_get(player->settings, &photos_setting);
    uint64_t pressure = settings_get(player->settings, &pressure_setting);
    play_enter(player, 0, MAIN, 0);
    load_catalogue(player);
    for (uint64_t number = 1; number <= photos && player_ok(player); number++) {
        show_photo(player, &random, pressure);
        if (number % PHOTOS_IN_ALBUM == 0) {
            play_enter(player, 0, TRIM, 0);
            call_runtime(player, COLLECT, &(struct op){OP_COLLECT, .subject = HL_GEN2});
            play_leave(player, 0);
        }
    }
    play_leave(player, 0);
}

const struct source_kind induced_workload = {
    "induced",
    "a library that adds memory pressure too often, and so causes full collections",
    (const struct hl_setting *const[]){&photos_setting, &pressure_setting, NULL},
    play_induced,
};
