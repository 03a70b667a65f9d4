/* The shapes that the host's answers take: result codes, refusals, strings and lent arrays. */
#include "hosts/clr/state.h"
#include "profapi/loans.h"

#include <inttypes.h>

enum { POISON = 0xDD };

hresult hresult_of(hl_status status)
{
    switch (status) {
    case HL_OK:
        return S_OK;
    case HL_NO_MEMORY:
        return E_OUTOFMEMORY;
    case HL_INVALID:
        return E_INVALIDARG;
    case HL_FORBIDDEN:
        return CORPROF_E_UNSUPPORTED_CALL_SEQUENCE;
    case HL_NOT_ENABLED:
        return CORPROF_E_INCONSISTENT_WITH_FLAGS;
    default:
        return E_FAIL;
    }
}

bool carry_on(struct hl_env *env, hl_status status, const struct hl_error *reason)
{
    if (status != HL_OK)
        env->host->stop(env, status, reason ? reason->message : NULL);
    return status == HL_OK;
}

/* Profilers pass on the zeros that the runtime gives them, and .NET refuses those politely. Any
 * other id it would take for a pointer. */
hresult unknown_id(struct call call, const char *kind, uint64_t id)
{
    if (id)
        conduct_note(conduct_of(call.env), MISUSE_OTHER, call.name,
                     "%s was called with 0x%" PRIx64 ", which is not a current %s", call.name, id,
                     kind);
    return reject(call, E_INVALIDARG);
}

hresult unavailable(struct hl_env *env, const char *slot)
{
    foreign_note_unimplemented(foreign_of(env), slot);
    return CORPROF_E_NOT_YET_AVAILABLE;
}

hresult reply(struct call call, hl_status status)
{
    if (status == HL_UNSUPPORTED)
        return unavailable(call.env, call.name);
    return status == HL_OK ? S_OK : reject(call, hresult_of(status));
}

hresult offer_interface(struct com *object, const struct guid known[], size_t count,
                        const struct guid *iid, struct com **out)
{
    static const struct guid unknown = IID_UNKNOWN;
    if (!iid || !out)
        return E_INVALIDARG;
    return com_offer(object, &unknown, 1, iid, out) == S_OK
               ? S_OK
               : com_offer(object, known, count, iid, out);
}

hresult give_utf16(const char *text, uint32_t capacity, uint32_t *length, char16_t buffer[])
{
    char16_t units[LONGEST_NAME];
    char *from = (char *)text, *to = (char *)units;
    size_t from_left = strlen(text), to_left = sizeof units - sizeof *units;
    iconv(clr_host.to_utf16, &from, &from_left, &to, &to_left);
    size_t needed = (size_t)(to - (char *)units) / sizeof *units + 1;
    GIVE(length, (uint32_t)needed);
    if (!buffer || capacity == 0)
        return S_OK;
    size_t fitting = min_u64(needed, capacity) - 1;
    memcpy(buffer, units, fitting * sizeof *units);
    buffer[fitting] = 0;
    return needed <= capacity ? S_OK : E_INSUFFICIENT_BUFFER;
}

struct lent lend(struct hl_env *env, const char *what, void *array, size_t size)
{
    return (struct lent){array, loan_lend(env, what, array, size), size};
}

void take_back(struct hl_env *env, struct lent lent)
{
    loan_recall(env, lent.copy, lent.size);
    if (lent.size)
        memset(lent.array, POISON, lent.size);
}

bool text_is(const char16_t *units, const char *text)
{
    char16_t wanted[LONGEST_NAME];
    give_utf16(text, COUNT_OF(wanted), NULL, wanted);
    size_t at = 0;
    while (wanted[at] && units[at] == wanted[at])
        at++;
    return units[at] == wanted[at];
}
