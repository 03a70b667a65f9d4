/* Keeps the first finding about the program, the collector or any profiler, and gives each
 * profiler's verdict. */
#include "profapi/answers.h"
#include "referee/embedded/embedded.h"

#include <heaplab/verdict.h>
#include <inttypes.h>

/* The text is already in `finding`. */
static void announce(struct embedded *embedded, hl_status status)
{
    embedded->status = status;
    if (embedded->on_finding)
        embedded->on_finding(embedded->user, embedded->finding.message);
}

void gather_misuse(struct embedded *embedded)
{
    for (const struct watched_profiler *each = embedded->profilers;
         each && embedded->status == HL_OK; each = each->next) {
        if (each->conduct.count > 0) {
            error_set(&embedded->finding, "the profiler %s misuses its surface: %s", each->name,
                      each->conduct.misuses[0].text);
            announce(embedded, HL_CORRUPT);
        }
    }
}

static void gather_wrong_answers(struct embedded *embedded)
{
    for (const struct watched_profiler *each = embedded->profilers;
         each && embedded->status == HL_OK; each = each->next) {
        if (each->judge.wrong) {
            error_set(&embedded->finding,
                      "the profiler %s is wrong, with %" PRIu64 " collections so far: %s",
                      each->name, embedded->referee.collections, each->judge.finding.message);
            announce(embedded, HL_CORRUPT);
        }
    }
}

static hl_status state_of_heap(const struct embedded *embedded, struct hl_error *error)
{
    const char *corruption = vm_corruption(embedded->referee.vm);
    if (*corruption)
        return FAIL(error, HL_CORRUPT, "%s", corruption);
    return referee_status(&embedded->referee, error);
}

hl_status gather_findings(struct embedded *embedded)
{
    hl_status status = state_of_heap(embedded, NULL);
    if (status != HL_OK && embedded->status == HL_OK)
        announce(embedded, state_of_heap(embedded, &embedded->finding));
    gather_misuse(embedded);
    gather_wrong_answers(embedded);
    return embedded->program_is_wrong ? HL_CORRUPT : status;
}

void report_mistake(struct embedded *embedded, const struct hl_error *mistake)
{
    gather_findings(embedded);
    embedded->program_is_wrong = true;
    if (embedded->status == HL_OK) {
        embedded->finding = *mistake;
        announce(embedded, HL_CORRUPT);
    }
}

static hl_status verify_heap(hl_vm *vm, struct hl_error *error)
{
    TRY(error_from_status(error, embedded_pause(vm)));
    hl_status status = heap_verify(vm->heap, error);
    embedded_resume(vm);
    return status;
}

hl_status embedded_verify(hl_vm *vm, struct hl_error *error)
{
    struct embedded *embedded = embedded_of(vm);
    if (embedded_may_collect(vm) == HL_OK) {
        struct hl_error fault;
        if (verify_heap(vm, &fault) != HL_OK)
            report_mistake(embedded, &fault);
        else if (!embedded->caller)
            referee_check_lists(&embedded->referee);
    }
    gather_findings(embedded);
    if (embedded->status != HL_OK)
        error_set(error, "%s", embedded->finding.message);
    return embedded->status;
}

hl_status embedded_attach(hl_vm *vm, const struct hl_strategy *strategy,
                          const struct settings *settings, hl_profiler **profiler,
                          struct hl_error *error)
{
    struct embedded *embedded = embedded_of(vm);
    struct watched_profiler *watched = memory_zeroed(&system_allocator, sizeof *watched);
    if (!watched)
        return error_from_status(error, HL_NO_MEMORY);
    hl_profiler *attached;
    vm->hub.next_conduct = &watched->conduct;
    hl_status status = vm_attach(vm, strategy, settings, &attached, error);
    vm->hub.next_conduct = NULL;
    if (status != HL_OK) {
        memory_free(&system_allocator, watched, sizeof *watched);
        return status;
    }
    watched->profiler = attached;
    snprintf(watched->name, sizeof watched->name, "%s", attached->strategy.name);
    struct watched_profiler **end = &embedded->profilers;
    while (*end)
        end = &(*end)->next;
    *end = watched;
    if (attached->strategy.list)
        referee_add_judge(&embedded->referee, &watched->judge, attached);
    if (profiler)
        *profiler = attached;
    return HL_OK;
}

/* NULL if the profiler's VM has no referee. */
static const struct watched_profiler *watching(const hl_profiler *profiler)
{
    const struct embedded *embedded = embedded_of(profiler->hub->runtime);
    const struct watched_profiler *each = embedded ? embedded->profilers : NULL;
    while (each && each->profiler != profiler)
        each = each->next;
    return each;
}

static const char *why_unchecked(const struct watched_profiler *watched)
{
    if (watched->profiler->stopped != HL_OK)
        return watched->profiler->stop_reason.message;
    if (!knows_the_heap(embedded_of(watched->profiler->hub->runtime)))
        return "the referee has stopped, and hl_verify says why";
    return watched->judge.checks ? "" : "it has given no answer that could be checked";
}

hl_status hl_profiler_verdict(hl_profiler *profiler, struct hl_judgement *judgement)
{
    const struct watched_profiler *watched = watching(profiler);
    hl_vm *vm = profiler->hub->runtime;
    if (!watched)
        return HL_NOT_ENABLED;
    if (judgement->size == 0)
        return HL_INVALID;
    if (vm_heap_is_busy(vm) || embedded_of(vm)->caller)
        return HL_FORBIDDEN;
    if (knows_the_heap(embedded_of(vm)))
        referee_check_lists(&embedded_of(vm)->referee);
    gather_findings(embedded_of(vm));
    struct hl_judgement whole = {judgement->size, HL_VERDICT_UNCHECKED, why_unchecked(watched),
                                 watched->judge.checks, watched->conduct.count};
    if (watched->judge.wrong) {
        whole.verdict = HL_VERDICT_WRONG;
        whole.reason = watched->judge.finding.message;
    } else if (!*whole.reason) {
        whole.verdict = profiler_is_exact(profiler) ? HL_VERDICT_EXACT : HL_VERDICT_ESTIMATE;
    }
    copy_sized(judgement, judgement->size, &whole, sizeof whole);
    return HL_OK;
}

hl_status hl_profiler_misuse(const hl_profiler *profiler, size_t index, struct hl_misuse *misuse)
{
    const struct watched_profiler *watched = watching(profiler);
    if (!watched)
        return HL_NOT_ENABLED;
    if (misuse->size == 0)
        return HL_INVALID;
    if (index >= watched->conduct.count)
        return HL_NOT_FOUND;
    const struct misuse *noted = &watched->conduct.misuses[index];
    struct hl_misuse whole = {misuse->size, misuse_name(noted->kind), noted->call, noted->text,
                              noted->times};
    copy_sized(misuse, misuse->size, &whole, sizeof whole);
    return HL_OK;
}
