/* A web server. Threads take turns, chosen from the seed, and each turn is one stage of a request,
 * so their allocations interleave. Most objects die with their request; the cache keeps some, and
 * replaces them at random, so old objects die singly. */
#include "workloads/source.h"

static const struct hl_setting requests_setting =
    HL_SETTING(COUNT, "server.requests", "server: how many requests to serve", .initial = 20000);
static const struct hl_setting threads_setting =
    HL_SETTING(COUNT, "server.threads", "server: how many threads serve requests", .initial = 8,
               .min = 1, .max = VM_MAX_THREADS);
static const struct hl_setting cache_setting =
    HL_SETTING(COUNT, "server.cache", "server: how many entries the cache holds", .initial = 20000,
               .min = 1, .max = 1000000000);

enum type { REQUEST, HEADER, STRING, BYTES, ENTRY, ENTRIES, ROW, RESPONSE, TRACE, TIMEOUT, SOCKET };
static const char *const type_names[] = {
    "Server.Request",      "Server.Header",          "System.String", "System.Byte[]",
    "Server.CacheEntry",   "Server.CacheEntry[]",    "Server.Row",    "Server.Response",
    "Server.TraceContext", "System.TimeoutException"};

static const struct {
    enum type type;
    const char *name;
} slot_names[] = {{REQUEST, "headers"},  {REQUEST, "socket"}, {REQUEST, "entry"},
                  {REQUEST, "response"}, {HEADER, "value"},   {HEADER, "next"},
                  {ENTRY, "rows"},       {ROW, "text"},       {ROW, "next"},
                  {RESPONSE, "body"},    {TIMEOUT, "message"}};

enum method { HANDLE, ACCEPT, PARSE, LOOKUP, RENDER, START };
static const char *const method_names[] = {"Server.Handle",       "Server.Accept",
                                           "Server.ParseHeaders", "Server.Cache.Lookup",
                                           "Server.Render",       "Server.Start"};

enum stage { ACCEPTING, PARSING, LOOKING_UP, RENDERING, STAGES };
enum local { CURRENT, PART, FOUND, ERROR, LOCALS };
enum request_slot {
    REQUEST_HEADERS,
    REQUEST_SOCKET,
    REQUEST_ENTRY,
    REQUEST_RESPONSE,
    REQUEST_SLOTS
};

/* Root 0 is the cache, and each thread has these after it. */
enum thread_root { ITS_REQUEST, ITS_PINNED_BUFFER, ITS_TRACE, THREAD_ROOTS };
#define CACHE ROOT(0)

struct server {
    struct player *player;
    struct random random;
    uint32_t cache_size;
    uint32_t thread; /* the one whose turn it is */
};

static struct place own(const struct server *server, enum thread_root root)
{
    return ROOT(1 + server->thread * THREAD_ROOTS + root);
}

static void make(struct server *server, struct place to, enum type type, uint32_t slots,
                 uint64_t payload)
{
    play_new(server->player, server->thread, to, type,
             VM_HEADER_SIZE + VM_SLOT_SIZE * (uint64_t)slots + payload, slots);
}

static void make_string(struct server *server, struct place to, uint64_t longest)
{
    make(server, to, STRING, 0, 14 + 2 * random_between(&server->random, 1, longest));
}

static void attach(struct server *server, struct place object, uint32_t slot, struct place part)
{
    play_store(server->player, server->thread, object, slot, part);
}

/* Pushes a node with a string onto the list that hangs from the owner's slot. */
static void prepend(struct server *server, struct place owner, uint32_t slot, enum type type,
                    uint64_t longest)
{
    make(server, LOCAL(CURRENT), type, 2, 8);
    make_string(server, LOCAL(PART), longest);
    attach(server, LOCAL(CURRENT), 0, LOCAL(PART));
    play_load(server->player, server->thread, LOCAL(PART), owner, slot);
    attach(server, LOCAL(CURRENT), 1, LOCAL(PART));
    attach(server, owner, slot, LOCAL(CURRENT));
}

static void accept_request(struct server *server)
{
    struct place request = own(server, ITS_REQUEST);
    make(server, request, REQUEST, REQUEST_SLOTS, 24);
    make(server, LOCAL(PART), BYTES, 0, 8 + (UINT64_C(256) << random_below(&server->random, 4)));
    play_hold(server->player, server->thread, own(server, ITS_PINNED_BUFFER), ROOT_PINNED,
              LOCAL(PART));
    if (random_one_in(&server->random, 20)) {
        make(server, LOCAL(PART), SOCKET, 0, 24);
        attach(server, request, REQUEST_SOCKET, LOCAL(PART));
    }
    make(server, LOCAL(PART), TRACE, 0, 40);
    play(server->player, &(struct op){OP_HOLD, server->thread, own(server, ITS_TRACE), request,
                                      LOCAL(PART), .mode = ROOT_DEPENDENT});
}

static void parse_headers(struct server *server)
{
    for (uint64_t left = random_between(&server->random, 3, 9); left > 0; left--)
        prepend(server, own(server, ITS_REQUEST), REQUEST_HEADERS, HEADER, 40);
    play_hold(server->player, server->thread, own(server, ITS_PINNED_BUFFER), ROOT_UNUSED, NOWHERE);
}

static void look_up(struct server *server)
{
    uint32_t key = (uint32_t)random_below(&server->random, server->cache_size);
    struct place entry = LOCAL(FOUND);
    play_load(server->player, server->thread, entry, CACHE, key);
    if (!player_peek(server->player, server->thread, entry) || random_one_in(&server->random, 3)) {
        make(server, entry, ENTRY, 1, 16);
        for (uint64_t rows = random_between(&server->random, 1, 6); rows > 0; rows--)
            prepend(server, entry, 0, ROW, 60);
        attach(server, CACHE, key, entry);
    }
    attach(server, own(server, ITS_REQUEST), REQUEST_ENTRY, entry);
}

/* Returns false if it threw, which has already left the method. */
static bool render(struct server *server)
{
    for (uint64_t left = random_between(&server->random, 4, 16); left > 0; left--)
        make_string(server, LOCAL(PART), 80);
    if (random_one_in(&server->random, 100)) {
        make(server, LOCAL(ERROR), TIMEOUT, 1, 96);
        attach(server, LOCAL(ERROR), 0, LOCAL(PART));
        play(server->player, &(struct op){OP_THROW, server->thread, .from = LOCAL(ERROR)});
        return false;
    }
    bool download = random_one_in(&server->random, 400);
    make(server, LOCAL(CURRENT), RESPONSE, 1, 16);
    make(server, LOCAL(PART), BYTES, 0,
         download ? random_between(&server->random, 100000, 400000)
                  : random_between(&server->random, 100, 900));
    attach(server, LOCAL(CURRENT), 0, LOCAL(PART));
    attach(server, own(server, ITS_REQUEST), REQUEST_RESPONSE, LOCAL(CURRENT));
    return true;
}

static void take_turn(struct server *server, enum stage stage)
{
    struct player *player = server->player;
    bool returned = true;
    if (stage == ACCEPTING) {
        play_enter(player, server->thread, HANDLE, LOCALS);
        play(player, &(struct op){OP_CATCH, server->thread, LOCAL(ERROR), .subject = TIMEOUT + 1});
    }
    play_enter(player, server->thread, ACCEPT + stage, LOCALS);
    if (stage == ACCEPTING)
        accept_request(server);
    else if (stage == PARSING)
        parse_headers(server);
    else if (stage == LOOKING_UP)
        look_up(server);
    else
        returned = render(server);
    if (returned)
        play_leave(player, server->thread);
    if (stage == RENDERING) {
        play_copy(player, server->thread, own(server, ITS_REQUEST), NOWHERE);
        play_leave(player, server->thread);
    }
}

static void start(struct server *server)
{
    struct player *player = server->player;
    for (size_t i = 0; i < COUNT_OF(type_names); i++)
        play_type(player, type_names[i]);
    play_finalized_type(player, "Server.SocketHandle", FINALIZED, NOWHERE);
    for (size_t i = 0; i < COUNT_OF(slot_names); i++)
        player_name_slot(player, slot_names[i].type, slot_names[i].name);
    for (size_t i = 0; i < COUNT_OF(method_names); i++)
        play_method(player, method_names[i]);
    play_enter(player, 0, START, LOCALS);
    make(server, LOCAL(CURRENT), ENTRIES, server->cache_size, 8);
    play_static(player, CACHE, "Server.Cache.entries", LOCAL(CURRENT));
    play_leave(player, 0);
}

static void play_server(struct player *player, const char *path)
{
    (void)path;
    struct server server = {player, random_stream(player->seed, "server"),
                            (uint32_t)settings_get(player->settings, &cache_setting), 0};
    uint64_t waiting = settings_get(player->settings, &requests_setting), in_flight = 0;
    uint64_t threads = settings_get(player->settings, &threads_setting);
    uint8_t stages[VM_MAX_THREADS] = {0};
    start(&server);
    while ((waiting > 0 || in_flight > 0) && player_ok(player)) {
        server.thread = (uint32_t)random_below(&server.random, threads);
        enum stage stage = stages[server.thread];
        if (stage == ACCEPTING && waiting == 0)
            continue;
        take_turn(&server, stage);
        stages[server.thread] = (uint8_t)((stage + 1) % STAGES);
        in_flight += stage == ACCEPTING;
        in_flight -= stage == RENDERING;
        if (stage == ACCEPTING && --waiting % 500 == 0)
            play(player, &(struct op){OP_FINALIZE, server.thread});
    }
}

const struct source_kind server_workload = {
    "server",
    "threads serving requests, with a cache, pins and large buffers (the default)",
    (const struct hl_setting *const[]){&requests_setting, &threads_setting, &cache_setting, NULL},
    play_server,
};
