/* A slow leak among plenty of garbage: each page subscribes to a static event, and some never
 * unsubscribe. Beside it is a decoy, a history that is just as old but stops growing. */
#include "workloads/source.h"

static const struct hl_setting pages_setting = HL_SETTING(
    COUNT, "leak.pages", "leak: how many pages are opened and closed", .initial = 200000);
static const struct hl_setting share_setting =
    HL_SETTING(FRACTION, "leak.share", "leak: the share of pages that stay subscribed, and so leak",
               .initial = HL_FRACTION_ONE / 10);

enum type { PAGE, HANDLER, BUFFER, STRING, VISIT, VISITS };
enum method { OPEN, SUBSCRIBE, DRAW, REMEMBER };
enum { HISTORY_SIZE = 4096 };
#define SUBSCRIBERS ROOT(0)
#define HISTORY ROOT(1)
#define OPEN_PAGE ROOT(2)

static void open_page(struct player *player, struct random *random)
{
    play_enter(player, 0, OPEN, 1);
    play_new(player, 0, OPEN_PAGE, PAGE, 64, 1);
    play_new(player, 0, LOCAL(0), BUFFER, random_between(random, 200, 1000), 0);
    play_store(player, 0, OPEN_PAGE, 0, LOCAL(0));
    play_leave(player, 0);

    play_enter(player, 0, SUBSCRIBE, 1);
    play_new(player, 0, LOCAL(0), HANDLER, 40, 2);
    play_store(player, 0, LOCAL(0), 0, SUBSCRIBERS);
    play_store(player, 0, LOCAL(0), 1, OPEN_PAGE);
    play_copy(player, 0, SUBSCRIBERS, LOCAL(0));
    play_leave(player, 0);
}

static void use_page(struct player *player, struct random *random, uint64_t number)
{
    play_enter(player, 0, DRAW, 1);
    for (uint64_t left = random_between(random, 2, 10); left > 0; left--)
        play_new(player, 0, LOCAL(0), STRING, 22 + 2 * random_between(random, 1, 60), 0);
    play_leave(player, 0);

    play_enter(player, 0, REMEMBER, 1);
    play_new(player, 0, LOCAL(0), VISIT, 256, 0);
    play_store(player, 0, HISTORY, (uint32_t)(number % HISTORY_SIZE), LOCAL(0));
    play_leave(player, 0);
}

static void play_leak(struct player *player, const char *path)
{
    static const char *const types[] = {"App.Page",      "App.EventHandler", "System.Byte[]",
                                        "System.String", "App.Visit",        "App.Visit[]"};
    static const char *const methods[] = {"App.OpenPage", "App.Events.Subscribe", "App.Page.Draw",
                                          "App.History.Add"};
    (void)path;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        play_type(player, types[i]);
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        play_method(player, methods[i]);

    player_name_slot(player, PAGE, "buffer");
    player_name_slot(player, HANDLER, "next");
    player_name_slot(player, HANDLER, "target");
    play_static(player, SUBSCRIBERS, "App.Events.subscribers", NOWHERE);
    play_static(player, HISTORY, "App.History.visits", NOWHERE);
    play_new(player, 0, HISTORY, VISITS, VM_HEADER_SIZE + VM_SLOT_SIZE * HISTORY_SIZE,
             HISTORY_SIZE);

    struct random random = random_stream(player->seed, "leak");
    uint64_t pages = settings_get(player->settings, &pages_setting);
    uint64_t share = settings_get(player->settings, &share_setting);
    player->leaking_site = share > 0 ? OPEN + 1 : 0;
    for (uint64_t number = 0; number < pages && player_ok(player); number++) {
        open_page(player, &random);
        use_page(player, &random, number);
        if (random_below(&random, HL_FRACTION_ONE) >= share)
            play_load(player, 0, SUBSCRIBERS, SUBSCRIBERS, 0);
    }
    play_copy(player, 0, OPEN_PAGE, NOWHERE);
}

const struct source_kind leak_workload = {
    "leak",
    "event handlers that are never removed, among garbage and a bounded history",
    (const struct hl_setting *const[]){&pages_setting, &share_setting, NULL},
    play_leak,
};
