/* What hl_record_start refuses, and what becomes of the file that was there. It links the two
 * libraries as an embedder does. test_embedded.py reads what is recorded. */
#include "tests/support/support.h"

#include <fcntl.h>
#include <glob.h>
#include <heaplab/heaplab.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    char folder[32];
    hl_vm *vm;
    hl_thread *thread;
    hl_type *type;
    hl_recorder *recorder;
    struct hl_error error;
} world;

static void create_vm(const char *settings)
{
    hl_vm_destroy(world.vm);
    assert_ok(hl_vm_create(&(struct hl_vm_config){sizeof(struct hl_vm_config), settings}, &world.vm,
                           NULL));
    assert_ok(hl_thread_start(world.vm, &world.thread));
    assert_ok(hl_define_type(world.vm, &(struct hl_type_spec){sizeof(struct hl_type_spec), "Node"},
                             &world.type));
}

static int enter_folder(void **state)
{
    (void)state;
    strcpy(world.folder, "/tmp/heaplab-record-XXXXXX");
    create_vm(NULL);
    return mkdtemp(world.folder) ? chdir(world.folder) : -1;
}

/* Removes them too, if asked. */
static size_t count_files(bool removing)
{
    glob_t files = {0};
    glob("*", 0, NULL, &files);
    size_t count = files.gl_pathc;
    for (size_t i = 0; removing && i < count; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    return count;
}

static int leave_folder(void **state)
{
    (void)state;
    hl_vm_destroy(world.vm);
    world.vm = NULL;
    count_files(true);
    return rmdir(world.folder);
}

static hl_status start(const char *path)
{
    return hl_record_start(world.vm, path, NULL, &world.recorder, &world.error);
}

static hl_status finish(void)
{
    return hl_record_finish(world.recorder, &world.error);
}

static void allocate(void)
{
    hl_ref object;
    assert_ok(hl_new(world.thread, world.type, &object));
}

static void write_three_bytes(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    assert_int_equal(write(file, "old", 3), 3);
    assert_int_equal(fchmod(file, 0640), 0);
    close(file);
}

static struct stat info_of(const char *path)
{
    struct stat info;
    assert_int_equal(stat(path, &info), 0);
    return info;
}

TEST(a_file_is_replaced_only_by_a_whole_recording)
{
    write_three_bytes("a.hlt");
    assert_ok(start("a.hlt"));
    allocate();
    create_vm(NULL);
    assert_int_equal(info_of("a.hlt").st_size, 3);
    assert_ok(start("a.hlt"));
    allocate();
    assert_int_equal(info_of("a.hlt").st_size, 3);
    assert_ok(finish());
    assert_true(info_of("a.hlt").st_size > 100);
    assert_int_equal(info_of("a.hlt").st_mode & ACCESSPERMS, 0640);
    assert_int_equal(count_files(false), 1);
}

TEST(a_new_file_is_private_and_the_program_goes_on)
{
    assert_ok(start("a.hlt"));
    assert_ok(finish());
    struct stat finished = info_of("a.hlt");
    assert_int_equal(finished.st_mode & ACCESSPERMS, 0600);
    allocate();
    assert_ok(hl_collect(world.thread, HL_GEN2, 0));
    assert_status(finish(), HL_INVALID);
    create_vm(NULL);
    assert_int_equal(info_of("a.hlt").st_size, finished.st_size);
}

TEST(it_refuses_other_files_and_a_late_start)
{
    write_three_bytes("notes.txt");
    assert_status(start("notes.txt"), HL_IO);
    assert_contains(world.error.message, "notes.txt: it exists and is not a recording");
    assert_status(start("nowhere/a.hlt"), HL_IO);
    assert_status(start(NULL), HL_INVALID);
    allocate();
    assert_status(start("a.hlt"), HL_FORBIDDEN);
    assert_contains(world.error.message, "before the first allocation");
    create_vm("vm.attach=5");
    assert_status(start("a.hlt"), HL_INVALID);
    assert_int_equal(count_files(false), 1);
}

static void assert_kept_beside_the_old_file(hl_status status, const char *reason)
{
    char name[32];
    snprintf(name, sizeof name, "a.%d.hlt", getpid());
    assert_int_not_equal(status, HL_OK);
    assert_contains(world.error.message, reason);
    assert_contains(world.error.message, name);
    assert_true(info_of(name).st_size > 100);
    assert_int_equal(info_of("a.hlt").st_size, 3);
}

TEST(a_file_that_is_being_recorded_to_is_spared)
{
    write_three_bytes("a.hlt");
    int other = open("a.hlt", O_RDONLY);
    assert_int_equal(flock(other, LOCK_EX), 0);
    assert_ok(start("a.hlt"));
    assert_kept_beside_the_old_file(finish(), "still being recorded");
    close(other);
}

TEST(finishing_after_shutdown_loses_nothing)
{
    write_three_bytes("a.hlt");
    assert_ok(start("a.hlt"));
    hl_vm_shut_down(world.vm);
    assert_kept_beside_the_old_file(finish(), "the last collection could not be made");
}

TEST(a_failed_write_is_reported_at_the_end)
{
    struct rlimit usual;
    write_three_bytes("a.hlt");
    assert_ok(start("a.hlt"));
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, usual.rlim_max});
    hl_status status = finish();
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_kept_beside_the_old_file(status, "the recorder stopped");
}

static void take_site(void *site, const struct hl_tracked *object)
{
    *(hl_function_id *)site = object->site;
}

TEST(a_site_leads_back_to_its_method_on_both_surfaces)
{
    const char *const surfaces[] = {"sample.interval=0 profiler.surface=clr",
                                    "sample.interval=0 profiler.surface=jvmti"};
    for (size_t i = 0; i < COUNT_OF(surfaces); i++) {
        hl_profiler *profiler;
        hl_method *outer, *inner;
        hl_ref *locals;
        hl_function_id site = 0;
        create_vm(NULL);
        assert_ok(
            hl_vm_attach(world.vm, hl_strategy_named("sampled"), surfaces[i], &profiler, NULL));
        assert_ok(hl_define_method(world.vm, "inner", &inner));
        assert_ok(hl_define_method(world.vm, "outer", &outer));
        assert_ok(hl_enter(world.thread, outer, 0, &locals));
        assert_ok(hl_enter(world.thread, inner, 0, &locals));
        allocate();
        assert_ok(hl_profiler_list(profiler, take_site, &site));
        assert_ptr_equal(hl_method_of_site(world.vm, site), inner);
        assert_null(hl_method_of_site(world.vm, 0));
        assert_null(hl_method_of_site(world.vm, 3));
    }
}

#define IN_A_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, leave_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(a_file_is_replaced_only_by_a_whole_recording),
        IN_A_FOLDER(a_new_file_is_private_and_the_program_goes_on),
        IN_A_FOLDER(it_refuses_other_files_and_a_late_start),
        IN_A_FOLDER(a_file_that_is_being_recorded_to_is_spared),
        IN_A_FOLDER(finishing_after_shutdown_loses_nothing),
        IN_A_FOLDER(a_failed_write_is_reported_at_the_end),
        IN_A_FOLDER(a_site_leads_back_to_its_method_on_both_surfaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
