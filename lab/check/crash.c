/* Notes where a child was when a fatal signal came. The signal then takes its course. */
#include "lab/check/attempt.h"

#include "profapi/loans.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>

enum { FRAMES = 32, HANDLER_STACK = 256 * KIB };

/* A signal handler is given no context. This is set only in a child, which has one attempt. */
static struct attempt *watched; /* NOLINT(*-avoid-non-const-global-variables) */

static bool is_the_systems(const char *path)
{
    static const char *const names[] = {"/libc.so", "/libstdc++", "/libgcc_s", "/libjemalloc",
                                        "linux-vdso"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strstr(path, names[i]))
            return true;
    return false;
}

/* The two innermost frames are the handler's and the signal's; the third is exact, and the rest
 * are return addresses, just past their calls. */
static void find_binary(struct crash_site *site, void *const frames[], int count)
{
    Dl_info self, info;
    if (!dladdr(&watched, &self))
        return;
    for (int i = 2; i < count; i++) {
        if (!dladdr(frames[i], &info) || info.dli_fbase == self.dli_fbase ||
            is_the_systems(info.dli_fname))
            continue;
        snprintf(site->binary, sizeof site->binary, "%s", info.dli_fname);
        site->offset = (uintptr_t)frames[i] - (uintptr_t)info.dli_fbase - (i > 2);
        return;
    }
}

/* Unwinding is not safe here, but the process is lost anyway, so what matters most comes first. */
static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    struct crash_site *site = &watched->crash;
    void *frames[FRAMES];
    if ((number == SIGSEGV || number == SIGBUS) && info->si_code > 0 &&
        info->si_code != SI_KERNEL) {
        site->known = true;
        site->address = (uintptr_t)info->si_addr;
        if (watched->conduct.loans)
            site->lent = loans_find(watched->conduct.loans, info->si_addr);
    }
    find_binary(site, frames, backtrace(frames, FRAMES));
    raise(number);
}

void crash_prepare(void)
{
    void *frame;
    backtrace(&frame, 1);
}

void crash_watch(struct attempt *attempt)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP};
    stack_t stack = {.ss_sp = memory_take(&system_allocator, HANDLER_STACK),
                     .ss_size = HANDLER_STACK};
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND)};
    watched = attempt;
    if (stack.ss_sp)
        sigaltstack(&stack, NULL);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
}
