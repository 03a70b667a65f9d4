/* What `record` says once the program has ended. All of it comes from the journal and the files,
 * and goes to stderr, since stdout is the program's. */
#include "lab/record/launch.h"

#include "adapters/common/journal.h"
#include "base/text.h"
#include "lab/command/output.h"
#include "trace/recording.h"

#include <math.h>

static void report_census(const struct recording *recording)
{
    const struct census *census = &recording->census;
    if (recording->header.answers && recording->before_stop &&
        recording->before_stop != census->collections) {
        say("a signal stopped the program before a census could be taken; `heaplab live` shows the "
            "heap after collection %s, the last before it",
            with_commas(recording->before_stop).text);
        return;
    }
    if (!recording->censuses || !census->answered)
        return;
    struct hl_live live = census->live;
    histogram_total(&census->histogram, &live);
    bool estimated = recording->header.answers & HL_ANSWERS_ESTIMATE &&
                     recording->header.sample_interval && !census->histogram.count;
    say("alive at the last census: %s%s in %s objects; `heaplab live` lists them by type",
        estimated ? "about " : "", human_bytes(live.bytes).text,
        with_commas((uint64_t)llround(live.objects)).text);
}

static void report_verification(const struct verification *verification,
                                struct record_outcome *outcome)
{
    outcome->agreed += verification->agreed;
    outcome->wrong |= verification->wrong;
    if (verification->wrong)
        say("verify: %s checks agreed, and then one disagreed: %s",
            with_commas(verification->agreed).text, verification->finding);
    else if (verification->agreed)
        say("verify: %s checks agreed and none disagreed; %s objects were never announced by the "
            "runtime",
            with_commas(verification->agreed).text, with_commas(verification->unannounced).text);
}

static void report_contents(const char *path, const struct recording *recording)
{
    const struct recording_header *header = &recording->header;
    bool every = header->captured & CAPTURED_ALLOCATIONS;
    say("wrote %s (%s)", path, human_bytes((double)recording->file_bytes).text);
    say("%s on %s; %s: %s, %s: %s, censuses: %s", header->strategy, header->runtime_name,
        every ? "allocations" : "samples",
        with_commas(every ? recording->allocations : recording->samples).text,
        header->runtime == RECORDED_JVM && !recording->has_gc_log ? "pauses" : "collections",
        with_commas(finished_collections(recording)).text, with_commas(recording->censuses).text);
    report_census(recording);
    if (recording->out_of_memory)
        say("the heap ran out; `live`, `diff` and `why` show the heap at the first "
            "OutOfMemoryError");
    for (size_t i = 0; i < recording->notes.count; i++)
        say("note: %s", recording->notes.items[i]);
    if (*recording->stop_reason)
        say("warning: %s stopped early: %s", header->strategy, recording->stop_reason);
    if (*recording->warning.message)
        say("warning: %s", recording->warning.message);
}

void record_outcome_report_file(const char *path, struct record_outcome *outcome)
{
    struct recording recording;
    struct hl_error error;
    outcome->recorded = true;
    if (recording_read(path, &system_allocator, &recording, &error) != HL_OK) {
        say("warning: %s", error.message);
    } else {
        report_contents(path, &recording);
        if (recording.verified)
            report_verification(&recording.verification, outcome);
    }
    recording_free(&recording);
}

void record_outcome_report(int journal, struct record_outcome *outcome)
{
    struct journal_entry entry;
    bool claimed = journal_has(journal, JOURNAL_CLAIMED);
    *outcome = (struct record_outcome){0};
    for (size_t i = 0; journal_read(journal, i, &entry); i++) {
        switch (entry.kind) {
        case JOURNAL_LOADED:
            outcome->loaded = true;
            break;
        case JOURNAL_IDLE:
            if (!claimed)
                record_outcome_report_file(entry.text, outcome);
            break;
        case JOURNAL_CLAIMED:
        case JOURNAL_ELSEWHERE:
            record_outcome_report_file(entry.text, outcome);
            break;
        case JOURNAL_REFUSED:
            outcome->refused = true;
            say("%s", entry.text);
            break;
        case JOURNAL_WARNING:
            say("warning: %s", entry.text);
            break;
        default:
            break;
        }
    }
}
