/* What the program itself says on standard error: remarks, in which control characters do nothing,
 * and on a terminal, one line that shows a long run is moving. */
#include "lab/command/output.h"

#include "base/clock.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

static const uint64_t NS_BETWEEN_UPDATES = 250000000;

/* The program has one terminal. Runs on other threads take its lock. */
static struct {
    uint64_t updated_at;
    bool showing;
} line;

void progress_clear(void)
{
    if (line.showing)
        fputs("\r\033[K", stderr);
    line.showing = false;
}

static void report(void *user, const char *label, uint64_t objects)
{
    (void)user;
    flockfile(stderr);
    uint64_t now = monotonic_ns();
    if (now - line.updated_at >= NS_BETWEEN_UPDATES) {
        progress_clear();
        print_harmless(stderr, label, strnlen(label, 50));
        fprintf(stderr, ": %s objects\r", human_count((double)objects).text);
        line.updated_at = now;
        line.showing = true;
    }
    funlockfile(stderr);
}

struct progress progress_on_terminal(void)
{
    line.updated_at = monotonic_ns();
    return (struct progress){.report = isatty(STDERR_FILENO) ? report : NULL};
}

void say_line(const char *text)
{
    fputs("heaplab: ", stderr);
    print_harmless(stderr, text, strlen(text));
    fputc('\n', stderr);
}
