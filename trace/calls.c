#include "trace/calls.h"

#include "base/error.h"

/* Moves on to the next item, or to NULL. Returns the length of the one at `*start`, trimmed. */
static size_t take_item(const char **list, const char **start)
{
    *start = *list + strspn(*list, " ");
    size_t length = strcspn(*start, ",");
    *list = (*start)[length] ? *start + length + 1 : NULL;
    while (length > 0 && strchr(" .*", (*start)[length - 1]))
        length--;
    return length;
}

bool in_namespaces(const char *list, const char *name)
{
    for (const char *item; list;) {
        size_t length = take_item(&list, &item);
        if (length == 0 || (strncmp(name, item, length) == 0 && strchr(".<[", name[length])))
            return true;
    }
    return false;
}

hl_status namespaces_check(const char *list, struct hl_error *error)
{
    if (strlen(list) > MAX_NAMESPACES_BYTES)
        return FAIL(error, HL_LIMIT, "the namespaces take more than %d bytes",
                    MAX_NAMESPACES_BYTES);
    for (const char *item, *rest = list; rest;) {
        size_t length = take_item(&rest, &item);
        if (length == 0 ? *item != '*' : memchr(item, '*', length) || item[length] == '*')
            return FAIL(error, HL_INVALID,
                        "'%.100s' is not a list of namespaces, such as Shop or Shop.Cart,Billing; "
                        "'*' means all of them",
                        list);
    }
    return HL_OK;
}
