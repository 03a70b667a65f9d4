/* Samplers on a runtime that does what the toy cannot: it frees objects while the program runs. */
#include "profapi/answers.h"
#include "profapi/clr_events.h"
#include "profilers/registry.h"
#include "tests/support/support.h"

static hl_status create_handle(struct hl_env *env, hl_address object, enum hl_clr_handle_type type,
                               hl_clr_handle *handle)
{
    (void)object;
    (void)type;
    *handle = (hl_clr_handle)env;
    return HL_OK;
}

static hl_status destroy_handle(struct hl_env *env, hl_clr_handle handle)
{
    (void)env;
    (void)handle;
    return HL_OK;
}

TEST(a_refused_sample_does_not_inherit_the_id_at_its_address)
{
    enum { ADDRESS = 0x10000, SAMPLES = 200 };
    static const struct hl_clr_info info = {sizeof info, .CreateHandle = create_handle,
                                            .DestroyHandle = destroy_handle};
    static const struct hub_backend backend = {.clr = &info};
    struct settings settings = {0};
    struct hub hub;
    struct hl_profiler *profiler;
    assert_ok(strategies_declare_settings(&settings));
    assert_ok(settings_parse(&settings, "sample.queue=4", NULL));
    assert_ok(hub_init(&hub, &backend, NULL, &system_allocator));
    assert_ok(hub_attach(&hub, hl_strategy_named("priority"), &settings, 1, &profiler, NULL));

    hl_id newest = 0;
    unsigned turned_down = 0;
    for (unsigned i = 0; i < SAMPLES; i++) {
        struct hl_clr_sample sample = {sizeof sample, ADDRESS, 1, 100, profiler->sample_interval};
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refused_sample_does_not_inherit_the_id_at_its_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
