/* Saves the case in which a check failed, and words the command that runs it again. */
#include "lab/check/check.h"

#include "hosts/common/foreign.h"
#include "lab/command/output.h"
#include "lab/command/scenarios.h"
#include "workloads/scenario.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* As a POSIX shell reads it back. */
static void print_quoted(FILE *out, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\'", out);
        fputc(*word, out);
    }
    fputc('\'', out);
}

/* Relative if it lies under this folder, which keeps the command short. */
static void print_path(FILE *out, const char *before, const char *path)
{
    char here[PATH_MAX];
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    if (length > 1 && strncmp(path, here, length) == 0 && path[length] == '/')
        path += length + 1;
    fprintf(out, "%s%s", before, *path == '-' ? "./" : "");
    print_quoted(out, path);
}

static void print_profiler(FILE *out, const struct command *command,
                           const struct hl_strategy *strategy)
{
    const struct foreign *binary = foreign_behind(strategy);
    if (binary) {
        print_path(out, strategy->jvmti ? " --agentpath " : " --clr-profiler ", binary->path);
        if (binary->options) {
            fputs(strategy->jvmti ? "=" : " --clr-guid ", out);
            print_quoted(out, binary->options);
        }
        return;
    }
    for (size_t i = 0; i < command->plugin_count; i++) {
        if (strategy == &command->plugins[i].strategy) {
            print_path(out, " --plugin ", command->plugins[i].path);
            return;
        }
    }
    fprintf(out, " --strategy %s", strategy->name);
}

static void print_settings(FILE *out, const struct command *command,
                           const struct settings *settings)
{
    for (size_t i = 0; option_given(command, &set_option) && i < settings->count; i++) {
        const struct setting_value *each = &settings->values[i];
        if (each->assigned)
            fprintf(out, " --set %s=%s", each->setting->key,
                    setting_format(each->setting, each->value).text);
    }
}

/* A scenario holds its own settings and seed, but the command line may have changed them. */
static void print_source(FILE *out, const struct command *command,
                         const struct experiment *experiment)
{
    print_path(out, " ", experiment->source.name);
    if (option_given(command, &seed_option))
        fprintf(out, " --seed %" PRIu64, experiment->seed);
    print_settings(out, command, &experiment->settings);
}

/* Every check of a profile starts with the traps, which take only the command line's settings. */
static void print_profile_options(FILE *out, const struct command *command,
                                  const struct check_options *options,
                                  const struct failure *failure)
{
    const struct profile_request *profile = &options->profile;
    fputs(" --profile ", out);
    print_quoted(out, profile->name);
    fprintf(out, " --profile-of %s", measure_names[profile->measure]);
    if (failure->in_traps && option_given(command, &seed_option))
        fprintf(out, " --seed %" PRIu64, profile->seed);
    if (failure->in_traps && options->effort > 1)
        fprintf(out, " --effort %" PRIu64, options->effort);
    if (!failure->source)
        print_settings(out, command, &profile->settings);
}

/* Another finding may come first in the same case, unless it is set aside as it was. */
static void print_options(FILE *out, const struct checkup *checkup, const struct failure *failure)
{
    const struct check_options *options = checkup->options;
    if (options->conduct_only)
        fputs(" --conduct-only", out);
    if (options->keeps_going && checkup->failure->next)
        fputs(" --keep-going", out);
    for (size_t i = 0; i < options->aside.waived_count; i++)
        fprintf(out, " --waive %s", options->aside.waived[i]);
    if (failure->run.hung)
        fprintf(out, " --time-limit %" PRIu64 "ms", options->limit_ms);
}

static hl_status word_command(const struct command *command, const struct checkup *checkup,
                              struct failure *failure)
{
    size_t length;
    FILE *out = open_memstream(&failure->command, &length);
    if (!out)
        return HL_NO_MEMORY;
    const char *preloaded = getenv("LD_PRELOAD"); /* such as a sanitizer */
    if (preloaded && *preloaded) {
        fputs("LD_PRELOAD=", out);
        print_quoted(out, preloaded);
        fputc(' ', out);
    }
    print_quoted(out, program_invocation_name);
    fputs(" check", out);
    print_profiler(out, command, checkup->strategy);
    print_options(out, checkup, failure);
    if (checkup->options->profile.name)
        print_profile_options(out, command, checkup->options, failure);
    if (failure->file)
        print_path(out, " ", failure->file);
    else if (failure->source)
        print_source(out, command, failure->origin);
    return fclose(out) == 0 ? HL_OK : HL_NO_MEMORY;
}

static hl_status compose(const struct failure *failure, char **text, size_t *length)
{
    const struct check_case *test = &failure->test;
    struct hl_error comment;
    error_set(&comment, SAVED_CASE_SIGNATURE " (%s):\n%s", failure->run.attempt.finding.name,
              failure->run.attempt.finding.text.message);
    FILE *out = open_memstream(text, length);
    if (!out)
        return HL_NO_MEMORY;
    hl_status status = scenario_write(out, comment.message, &test->settings, test->seed,
                                      test->ops.items, test->ops.count);
    return fclose(out) == 0 ? status : HL_NO_MEMORY;
}

/* The name holds a hash of the text, so it never replaces the case of another failure. */
static hl_status write_case(const struct command *command, const char *folder, const char *profiler,
                            struct failure *failure, const char *text, size_t length)
{
    struct hl_error *error = &failure->unsaved;
    struct output output;
    if (folder && mkdir(folder, 0777) != 0 && errno != EEXIST)
        return FAIL(error, HL_IO, "cannot make %.1000s: %s", folder, strerror(errno));
    if (asprintf(&failure->file, "%s%s%.100s-%08" PRIx32 ".lua", folder ? folder : "",
                 folder && !ends_with(folder, "/") ? "/" : "", profiler,
                 (uint32_t)hash_text(text, length)) < 0) {
        failure->file = NULL;
        return error_from_status(error, HL_NO_MEMORY);
    }
    TRY(command_spare_inputs(command, failure->file, error));
    TRY(output_open(&output, failure->file, error));
    fwrite(text, 1, length, output.stream);
    return output_close(&output, HL_OK, error);
}

hl_status make_repeatable(const struct command *command, const char *folder,
                          const struct checkup *checkup, struct failure *failure)
{
    char *text = NULL;
    size_t length = 0;
    if (failure->source || failure->in_traps)
        return word_command(command, checkup, failure);
    hl_status status = error_from_status(&failure->unsaved, compose(failure, &text, &length));
    if (status == HL_OK)
        status = write_case(command, folder, checkup->strategy->name, failure, text, length);
    free(text);
    if (status == HL_OK)
        return word_command(command, checkup, failure);
    free(failure->file);
    failure->file = NULL;
    return HL_OK;
}
