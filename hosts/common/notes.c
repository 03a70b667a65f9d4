/* What a host takes down about its binary during a run. The notes may lie in memory that a parent
 * process reads after a crash, so each list is a whole text at every moment. */
#include "hosts/common/foreign.h"

#include "base/error.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

/* Guards the lists. A process has one binary. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const char separator[] = ", ";

static size_t item_length(const char *item)
{
    const char *end = strstr(item, separator);
    return end ? (size_t)(end - item) : strlen(item);
}

const char *foreign_next_item(const char **list, size_t *length)
{
    const char *item = *list;
    *length = item_length(item);
    *list += *length + (item[*length] ? strlen(separator) : 0);
    return *item ? item : NULL;
}

static bool is_listed(const char *list, const char *item, size_t length)
{
    size_t its_length;
    for (const char *each; (each = foreign_next_item(&list, &its_length));)
        if (its_length == length && memcmp(each, item, length) == 0)
            return true;
    return false;
}

static void add_items(struct hl_error *list, const char *items)
{
    size_t length;
    pthread_mutex_lock(&lock);
    for (const char *item; (item = foreign_next_item(&items, &length));)
        if (!is_listed(list->message, item, length))
            error_append(list, "%s%.*s", list->message[0] ? separator : "", (int)length, item);
    pthread_mutex_unlock(&lock);
}

void foreign_note_unimplemented(struct foreign *binary, const char *gap)
{
    struct hl_error item;
    error_set(&item, "%.200s", gap);
    foreign_make_printable(item.message);
    add_items(&binary->notes->unimplemented, item.message);
}

void foreign_note_refused(struct foreign *binary, const char *call, uint32_t code)
{
    struct hl_error item;
    if (binary->strategy.clr)
        error_set(&item, "%s (error 0x%08" PRIX32 ")", call, code);
    else
        error_set(&item, "%s (error %" PRId32 ")", call, (int32_t)code);
    add_items(&binary->notes->refused, item.message);
}

void foreign_note_unrepeatable(struct foreign *binary, const char *cause)
{
    add_items(&binary->notes->unrepeatable, cause);
}

void foreign_notes_merge(struct foreign_notes *sum, const struct foreign_notes *notes)
{
    add_items(&sum->unimplemented, notes->unimplemented.message);
    add_items(&sum->refused, notes->refused.message);
    add_items(&sum->unrepeatable, notes->unrepeatable.message);
}
