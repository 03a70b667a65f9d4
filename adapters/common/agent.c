#include "adapters/common/agent.h"

#include "adapters/common/journal.h"
#include "base/error.h"
#include "profapi/answers.h"
#include "profilers/registry.h"
#include "trace/recorder.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_REFUSED = 2, PROGRAM_MAX = 1024 };
enum { RECYCLED_BYTES = 128 * MIB };

/* The start of this process's command line. */
static void read_program(char program[PROGRAM_MAX], char separator)
{
    int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, program, PROGRAM_MAX);
    if (file >= 0)
        close(file);
    for (ssize_t i = 0; i < length; i++)
        if (!program[i])
            program[i] = separator;
    program[length > 0 ? length - 1 : 0] = '\0';
}

static hl_status attach(struct agent *agent, const struct hl_strategy *strategy,
                        struct hl_profiler **profiler, struct hl_error *error)
{
    hl_status status = hub_attach(&agent->hub, strategy, &agent->options.settings,
                                  agent->options.seed, profiler, error);
    if (status != HL_OK)
        error_prefix(error, "%s cannot run on this runtime: ", strategy->name);
    return status;
}

static hl_status attach_recorder(struct agent *agent, const struct agent_runtime *runtime,
                                 struct hl_error *error)
{
    char program[PROGRAM_MAX];
    bool name_only = !settings_get(&agent->options.settings, &arguments_setting);
    read_program(program, name_only ? WORD_SEPARATOR : ' ');
    if (name_only)
        keep_program_name(program, WORD_SEPARATOR);
    struct recorder_options options = {
        .runtime = runtime->kind,
        .runtime_name = runtime->name,
        .program = name_only && runtime->program && *runtime->program ? runtime->program : program,
        .seed = agent->options.seed,
        .subject = agent->subject,
        .attached = agent->attached,
        .calls = agent->options.calls[0] ? agent->options.calls : NULL,
    };
    if (options.calls && runtime->kind == RECORDED_JVM)
        return FAIL(error, HL_UNSUPPORTED,
                    "--calls is for .NET and the toy; on Java, JVMTI's "
                    "method events would run all code in the interpreter");
    if (!agent->attached)
        TRY(destination_create(&agent->destination, &agent->file, error));
    options.file = agent->file;
    agent->file = -1;
    agent->snapshot_listener = control_listen(control_name_of_recording(options.file).text);
    return recorder_attach(&agent->hub, &options, &agent->recorder, error);
}

bool agent_accept(struct agent *agent, const char *invitation)
{
    agent->session = control_connect(invitation);
    agent->attached = agent->session >= 0;
    agent->file = agent->snapshot_listener = -1;
    agent->destination.settled = true; /* heaplab names the file */
    return agent->attached;
}

static hl_status read_options(struct agent *agent, const char *text, struct hl_error *error)
{
    struct control_message start;
    if (!agent->attached) {
        if (!getenv(PARENT_VARIABLE))
            journal_tell(JOURNAL_LOADED, "");
        return agent_options_read(&agent->options, text, error);
    }
    if (!control_receive(agent->session, &start, &agent->file) || agent->file < 0)
        return FAIL(error, HL_IO,
                    "heaplab could not pass the recording's file descriptor to the process");
    return agent_options_parse(&agent->options, start.text, error);
}

hl_status agent_start(struct agent *agent, const struct agent_runtime *runtime, const char *text,
                      struct hl_error *error)
{
    struct agent_options *options = &agent->options;
    agent->detach = runtime->detach;
    TRY(read_options(agent, text, error));
    const struct setting_value *tag_bytes =
        settings_find(&options->settings, tag_bytes_setting.key);
    if (tag_bytes->assigned && tag_bytes->value != TAG_IN_SPARE_WORD)
        return FAIL(error, HL_UNSUPPORTED,
                    "tag.bytes=8 cannot widen a real runtime's objects; set it when you run "
                    "`heaplab compare` on the recording");
    if (!agent->attached)
        TRY(destination_prepare(&agent->destination, options->output, error));
    bool is_service = agent->attached || settings_get(&options->settings, &census_period_setting);
    if (!options->strategy)
        TRY(strategy_lookup(is_service && runtime->service_strategy ? runtime->service_strategy
                                                                    : runtime->default_strategy,
                            &options->strategy, error));
    if (runtime->substitute && options->strategy == hl_strategy_named(runtime->substitute->name))
        options->strategy = runtime->substitute;
    recycler_init(&agent->recycler, &system_allocator, RECYCLED_BYTES);
    TRY(error_from_status(
        error, hub_init(&agent->hub, runtime->backend, runtime->self, &agent->recycler.allocator)));
    TRY(attach(agent, options->strategy, &agent->subject, error));
    /* Such a strategy takes no samples itself, but the recorder takes some for it. */
    if (options->strategy->answers & HL_ANSWERS_CENSUS)
        agent->subject->sample_interval =
            settings_find(&options->settings, "sample.interval")->value;
    if (settings_get(&options->settings, &verify_setting)) {
        verifier_init(&agent->verifier, agent->subject);
        if (options->strategy->answers & HL_ANSWERS_IDENTITY) /* or there is nothing to follow */
            TRY(attach(agent, runtime->ground_truth, &agent->ground_truth, error));
    }
    return attach_recorder(agent, runtime, error);
}

void agent_refuse(struct agent *agent, const char *reason)
{
    agent->finished = true;
    if (agent->attached) {
        control_send(agent->session, CONTROL_REFUSED, reason, -1);
        return;
    }
    destination_discard(&agent->destination);
    if (!destination_is_secondary(&agent->destination)) {
        journal_tell(JOURNAL_REFUSED, reason);
        _exit(EXIT_REFUSED);
    }
    for (unsigned i = 0; i < agent->hub.profiler_count; i++)
        profiler_stop(agent->hub.profilers[i], HL_INVALID, reason);
    struct hl_error warning;
    error_set(&warning, "process %d is not recorded: %s", getpid(), reason);
    journal_tell(JOURNAL_WARNING, warning.message);
}

void agent_program_started(struct agent *agent)
{
    destination_claim(&agent->destination);
}

bool agent_follows_calls_of(const struct agent *agent, const char *method)
{
    return !agent->options.calls[0] || in_namespaces(agent->options.calls, method);
}

void agent_note(struct agent *agent, const char *text)
{
    recorder_note(agent->recorder, text);
}

void agent_say(struct agent *agent, const char *text)
{
    if (agent->attached)
        control_send(agent->session, CONTROL_REMARK, text, -1);
    else
        dprintf(STDERR_FILENO, "heaplab: %s\n", text);
}

/* False if the checking ended early. */
static bool write_verification(struct agent *agent)
{
    struct verification totals;
    if (!settings_get(&agent->options.settings, &verify_setting))
        return true;
    bool whole = verifier_totals(&agent->verifier, &totals);
    recorder_verification(agent->recorder, &totals);
    return whole;
}

void agent_census(struct agent *agent, struct hub_thread *thread)
{
    write_verification(agent);
    agent->censuses++;
    recorder_census(agent->recorder, thread);
}

void agent_finish(struct agent *agent)
{
    if (atomic_exchange(&agent->finished, true))
        return;
    /* On a busy machine a signal to the group can end the program before the launcher has run. */
    if (agent->stop_requests.listening)
        journal_await_launcher();
    stop_requests_serve(agent, false);
    if (!write_verification(agent))
        agent_note(agent, "the verifier ran out of memory, and checked only the start of the run");
    struct hl_error error;
    /* If heaplab is there, it reads the reason from the file. */
    if (recorder_finish(agent->recorder, &error) != HL_OK && !journal_expected() &&
        !agent->attached)
        journal_tell(JOURNAL_WARNING, error.message);
    destination_keep_if_harmless(&agent->destination);
}

void agent_give_up(struct agent *agent, const char *reason)
{
    if (!agent->finished) {
        agent_note(agent, reason);
        agent->gave_up = true;
    }
    agent_finish(agent);
    for (unsigned i = 0; i < agent->hub.profiler_count; i++)
        profiler_stop(agent->hub.profilers[i], HL_INVALID, reason);
}

void agent_release(struct agent *agent)
{
    if (agent->verifier.judge.profiler)
        verifier_destroy(&agent->verifier);
    if (agent->hub.control)
        hub_destroy(&agent->hub);
    if (agent->recycler.source)
        recycler_destroy(&agent->recycler);
    malloc_trim(0); /* Without this the tables would stay resident. */
    const int files[] = {agent->file, agent->snapshot_listener, agent->session};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i] >= 0)
            close(files[i]);
}

hl_status agent_answer(struct agent *agent, struct hl_query *query)
{
    struct hl_profiler *subject = agent ? agent->subject : NULL;
    struct hl_tracked found;
    if (!subject || !follows_from_birth(subject->strategy.answers) || subject->host.share < 1)
        return HL_UNSUPPORTED;
    query->answers = subject->strategy.answers;
    if (query->question == HL_QUERY_LIST)
        return hl_profiler_list(subject, query->visit, query->user);
    if (query->question != HL_QUERY_FIND)
        return query->question == HL_QUERY_CLAIMS ? HL_OK : HL_UNSUPPORTED;
    hl_status status =
        profiler_find(subject, agent->hub.control, query->address, query->object, &found);
    if (status == HL_OK)
        query->visit(query->user, &found);
    return status == HL_NOT_FOUND ? HL_OK : status;
}
