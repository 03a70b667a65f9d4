#include "lab/check/profile_watch.h"

#include "hosts/common/foreign.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_FILES_NAMED = 4 };

static bool is_older(const struct profile_terms *terms, const struct stat *file)
{
    const struct stat *older = &terms->older;
    return file->st_dev == older->st_dev && file->st_ino == older->st_ino &&
           file->st_size == older->st_size && file->st_ctim.tv_sec == older->st_ctim.tv_sec &&
           file->st_ctim.tv_nsec == older->st_ctim.tv_nsec;
}

hl_status profile_watch_start(struct profile_watch *watch, const struct profile_terms *terms,
                              struct hl_error *error)
{
    char path[PATH_MAX];
    struct stat file;
    *watch = (struct profile_watch){terms};
    if (is_standard_output(terms->name)) {
        watch->output = memfd_create("profile", MFD_CLOEXEC);
        return watch->output >= 0 && dup2(watch->output, STDOUT_FILENO) >= 0
                   ? HL_OK
                   : FAIL(error, HL_IO, "cannot make a file for the profile: %s", strerror(errno));
    }
    if (!realpath(terms->name, path) || stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return HL_OK;
    watch->has_older = is_older(terms, &file);
    return watch->has_older || unlink(path) == 0
               ? HL_OK
               : FAIL(error, HL_IO, "cannot remove the last run's %.1000s: %s", path,
                      strerror(errno));
}

static bool is_set(const struct check_session *session, const char *key)
{
    return settings_find(&session->test->settings, key)->value;
}

/* A host takes every allocation for its own ends too, so it counts those that it passes on. */
static uint64_t allocation_callbacks(const struct check_session *session)
{
    const struct foreign *binary = foreign_behind(&session->profiler->strategy);
    if (!binary)
        return session->attempt->conduct.events[EVENT_ObjectAllocated];
    const struct callback_counts *callbacks = &binary->notes->callbacks;
    for (size_t i = 0; i < callbacks->count; i++)
        if (strcmp(callbacks->items[i].name, event_name(EVENT_ObjectAllocated)) == 0)
            return callbacks->items[i].times;
    return 0;
}

/* A profiler that attached late cannot know the whole truth, and one that was asked for a dump may
 * have written two profiles. */
void profile_watch_stop(struct profile_watch *watch, const struct check_session *session)
{
    const struct profile_terms *terms = watch->terms;
    watch->is_judged = terms->standard.rule != RULE_NONE && !is_set(session, "vm.attach") &&
                       !is_set(session, "jvm.dump_at") &&
                       (terms->traps || session->profiler->surface == terms->surface);
    watch->run = (struct profile_run){
        terms->traps,
        .heard_every_object = allocation_callbacks(session) >= session->player.objects_allocated,
        .holds_objects = session->referee.held.count > 0,
    };
    profile_truth_finish(&watch->truth, &session->referee.model);
}

static void append_other_files(struct hl_error *text)
{
    glob_t files = {0};
    glob("*", GLOB_MARK, NULL, &files);
    for (size_t i = 0; i < min_u64(files.gl_pathc, MOST_FILES_NAMED); i++)
        error_append(text, "%s%.100s", i ? ", " : "; its working folder has ", files.gl_pathv[i]);
    globfree(&files);
}

/* HL_NOT_FOUND, with the reason, if this run wrote nothing. */
static hl_status read_profile(const struct profile_watch *watch, struct profile_file *profile,
                              struct hl_error *error)
{
    const char *name = profile->name;
    struct stat file;
    if (watch->has_older && stat(name, &file) == 0 && is_older(watch->terms, &file))
        return FAIL(error, HL_NOT_FOUND,
                    "the profiler did not write %.500s: that file is from before this check", name);
    int descriptor = profile->among_other_text ? watch->output : open(name, O_RDONLY | O_NONBLOCK);
    if (descriptor < 0 && errno == ENOENT) {
        error_set(error, "the profiler had not written %.500s when it was unloaded", name);
        append_other_files(error);
        return HL_NOT_FOUND;
    }
    if (descriptor < 0 || fstat(descriptor, &file) != 0)
        return FAIL(error, HL_INVALID, "cannot read %.500s: %s", name, strerror(errno));
    if (!S_ISREG(file.st_mode))
        return FAIL(error, HL_INVALID, "cannot read %.500s: it is not a plain file", name);
    if (file.st_size == 0)
        return FAIL(error, HL_NOT_FOUND, "the profiler left %.500s empty", name);
    lseek(descriptor, 0, SEEK_SET);
    return profile_file_read(profile, descriptor, error);
}

/* A run may leave a profiler nothing to write. So the lack of a profile is judged as an empty one,
 * and is the finding if that would have any. */
struct finding profile_watch_judge(struct profile_watch *watch, struct profile_result *result)
{
    const struct profile_terms *terms = watch->terms;
    bool is_output = is_standard_output(terms->name);
    struct profile_file profile = {is_output ? "standard output" : terms->name, terms->measure,
                                   is_output};
    struct finding finding = {FOUND_NOTHING};
    struct hl_error error;
    if (!watch->is_judged)
        return finding;
    fflush(NULL);
    hl_status status = read_profile(watch, &profile, &error);
    result->replaced_older = watch->has_older && status != HL_NOT_FOUND;
    if (result->replaced_older)
        return finding;
    result->was_judged = true;
    result->reading.standard = terms->standard;
    if (status == HL_INVALID)
        return (struct finding){FOUND_WRONG_ANSWER, profile_fault_name(PROFILE_UNREADABLE),
                                .text = error};
    if (status == HL_NO_MEMORY || watch->truth.out_of_memory ||
        profile_judge(&watch->truth, &profile, &watch->run, &result->reading, &finding) != HL_OK)
        return (struct finding){FOUND_TROUBLE, "no-finish",
                                .text = {"memory ran out while the profile was judged"}};
    if (status == HL_NOT_FOUND && finding.kind)
        return (struct finding){FOUND_WRONG_ANSWER, profile_fault_name(PROFILE_MISSING),
                                .text = error};
    return finding;
}
