/* Records a program that leaks: every tenth request's session is put on a list and never taken off.
 *
 *     cc record.c -o record $(pkg-config --cflags --libs heaplab-record)
 *     ./record shop.hlt && heaplab why shop.hlt
 *
 * A second argument names another strategy to record with, such as `sampled`. */
#include <heaplab/heaplab.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 3, REQUESTS = 1000 };
enum { NEXT, BUFFER, SESSION_SLOTS };

struct shop {
    hl_vm *vm;
    hl_thread *thread;
    hl_type *session, *buffer;
    hl_method *handle_request;
    hl_handle sessions;
    struct hl_error error; /* filled by the calls that explain their failures */
};

static void must(const struct shop *shop, hl_status status)
{
    if (status == HL_OK)
        return;
    fprintf(stderr, "%s\n", shop->error.message[0] ? shop->error.message : hl_status_text(status));
    exit(EXIT_FAILURE);
}

/* The recording has the names of the types and methods, so reports speak of this program. */
static void define_program(struct shop *shop)
{
    struct hl_type_spec session = {sizeof session, "Session", .slots = SESSION_SLOTS};
    struct hl_type_spec buffer = {sizeof buffer, "Buffer", .payload = 1016};
    must(shop, hl_define_type(shop->vm, &session, &shop->session));
    must(shop, hl_define_type(shop->vm, &buffer, &shop->buffer));
    must(shop, hl_define_method(shop->vm, "Shop.HandleRequest", &shop->handle_request));
    must(shop, hl_static(shop->vm, "Shop.sessions", &shop->sessions));
}

static void handle_request(struct shop *shop, bool leaks)
{
    hl_ref *locals;
    must(shop, hl_enter(shop->thread, shop->handle_request, 2, &locals));
    must(shop, hl_new(shop->thread, shop->session, &locals[0]));
    must(shop, hl_new(shop->thread, shop->buffer, &locals[1]));
    hl_store(shop->thread, locals[0], BUFFER, locals[1]);
    if (leaks) {
        hl_store(shop->thread, locals[0], NEXT, hl_handle_get(shop->vm, shop->sessions));
        hl_handle_set(shop->vm, shop->sessions, locals[0]);
    }
    must(shop, hl_leave(shop->thread));
}

int main(int count, char **arguments)
{
    struct shop shop = {0};
    hl_recorder *recorder;
    struct hl_record_options options = {sizeof options,
                                        count == 3 ? hl_strategy_named(arguments[2]) : NULL};
    if (count != 2 && !options.strategy) {
        fputs("usage: record FILE.hlt [STRATEGY]\n", stderr);
        return EXIT_FAILURE;
    }
    must(&shop, hl_vm_create(NULL, &shop.vm, &shop.error));
    must(&shop, hl_record_start(shop.vm, arguments[1], &options, &recorder, &shop.error));
    must(&shop, hl_thread_start(shop.vm, &shop.thread));
    define_program(&shop);

    for (int round = 0; round < ROUNDS; round++) {
        for (int request = 0; request < REQUESTS; request++)
            handle_request(&shop, request % 10 == 0);
        /* `diff` compares full collections, and `why` reads the graph that each of them leaves. */
        must(&shop, hl_collect(shop.thread, HL_GEN2, 0));
    }

    must(&shop, hl_record_finish(recorder, &shop.error));
    hl_vm_destroy(shop.vm);
    return EXIT_SUCCESS;
}
