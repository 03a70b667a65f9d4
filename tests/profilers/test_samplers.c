/* Samplers on a runtime that does what the toy cannot: it frees objects while the program runs. */
#include "profapi/answers.h"
#include "profapi/clr_events.h"
#include "profilers/registry.h"
#include "tests/support/support.h"

enum { ADDRESS = 0x10000, SAMPLES = 200 };

/* Each object takes the address of the one before, which has been swept. A handle is its object's
 * place in this array. */
static char objects[SAMPLES];
static size_t latest;

static hl_status create_handle(struct hl_env *env, hl_address object, enum hl_clr_handle_type type,
                               hl_clr_handle *handle)
{
    (void)env;
    (void)object;
    (void)type;
    *handle = (hl_clr_handle)&objects[latest];
    return HL_OK;
}

static hl_status read_handle(struct hl_env *env, hl_clr_handle handle, hl_address *object)
{
    (void)env;
    *object = handle == (hl_clr_handle)&objects[latest] ? ADDRESS : 0;
    return HL_OK;
}

static hl_status destroy_handle(struct hl_env *env, hl_clr_handle handle)
{
    (void)env;
    (void)handle;
    return HL_OK;
}

/* `thinning` is how many times as often as it asked for the runtime takes samples. */
static void offer_at_one_address(const char *strategy, uint64_t thinning)
{
    static const struct hl_clr_info info = {sizeof info, .CreateHandle = create_handle,
                                            .DestroyHandle = destroy_handle,
                                            .GetObjectIDFromHandle = read_handle};
    static const struct hub_backend backend = {.clr = &info};
    struct settings settings = {0};
    struct hub hub;
    struct hl_profiler *profiler;
    assert_ok(strategies_declare_settings(&settings));
    assert_ok(settings_parse(&settings, "sample.queue=4", NULL));
    assert_ok(hub_init(&hub, &backend, NULL, &system_allocator));
    assert_ok(hub_attach(&hub, hl_strategy_named(strategy), &settings, 1, &profiler, NULL));

    hl_id newest = 0;
    unsigned turned_down = 0;
    for (latest = 0; latest < SAMPLES; latest++) {
        struct hl_clr_sample sample = {sizeof sample, ADDRESS, 1, 100,
                                       profiler->sample_interval / thinning};
        struct hl_tracked found;
        clr_allocation_sampled(hub.control, EVERY_PROFILER, &sample);
        if (profiler_find(profiler, hub.control, ADDRESS, NULL, &found) == HL_OK) {
            assert_true(found.id > newest);
            newest = found.id;
        } else {
            turned_down++;
        }
    }
    assert_in_range(turned_down, SAMPLES / 2, SAMPLES - 4);
    hub_destroy(&hub);
}

TEST(a_refused_sample_does_not_inherit_the_id_at_its_address)
{
    offer_at_one_address("priority", 1);
}

TEST(nor_does_one_that_is_thinned_out)
{
    offer_at_one_address("sampled", 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refused_sample_does_not_inherit_the_id_at_its_address),
        cmocka_unit_test(nor_does_one_that_is_thinned_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
