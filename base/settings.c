#include "base/settings.h"

#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { ASSIGNMENT_MAX = 255 };

void settings_restore_assigned(struct settings *settings, const struct settings *given)
{
    for (size_t i = 0; i < given->count; i++)
        if (given->values[i].assigned)
            settings->values[i] = given->values[i];
}

const struct setting_value *settings_find(const struct settings *settings, const char *key)
{
    for (size_t i = 0; i < settings->count; i++)
        if (strcmp(settings->values[i].setting->key, key) == 0)
            return &settings->values[i];
    return NULL;
}

hl_status settings_declare(struct settings *settings, const struct hl_setting *const *list)
{
    for (; list && *list; list++) {
        if (settings_find(settings, (*list)->key))
            continue;
        if (settings->count == SETTINGS_MAX)
            return HL_LIMIT;
        settings->values[settings->count++] =
            (struct setting_value){*list, (*list)->initial, false};
    }
    return HL_OK;
}

uint64_t settings_get(const struct settings *settings, const struct hl_setting *setting)
{
    const struct setting_value *found = settings_find(settings, setting->key);
    return found ? found->value : setting->initial;
}

/* The multiplier that a suffix stands for, or 0 if it means nothing for this kind. */
static uint64_t unit_of(enum hl_setting_kind kind, const char *suffix)
{
    if (kind == HL_SETTING_FRACTION)
        return *suffix ? 0 : HL_FRACTION_ONE;
    bool bytes = kind == HL_SETTING_BYTES;
    if (!*suffix || (bytes && strcasecmp(suffix, "b") == 0))
        return 1;
    const char *tail = suffix + 1;
    if (*tail && !(bytes && (strcasecmp(tail, "b") == 0 || strcasecmp(tail, "ib") == 0)))
        return 0;
    uint64_t unit = 1;
    for (const char *prefix = "kmgt"; *prefix; prefix++) {
        unit *= bytes ? 1024 : 1000;
        if (strncasecmp(suffix, prefix, 1) == 0)
            return unit;
    }
    return 0;
}

/* A decimal with a suffix. It must come to a whole number that JSON can hold. */
static bool parse_number(enum hl_setting_kind kind, const char *text, uint64_t *value)
{
    uint64_t digits = 0, divisor = 1;
    int length = 0;
    for (bool after_point = false;; text++) {
        if (*text == '.' && !after_point) {
            after_point = true;
        } else if (*text >= '0' && *text <= '9' && length < 19) {
            digits = digits * 10 + (uint64_t)(*text - '0');
            divisor *= after_point ? 10 : 1;
            length++;
        } else {
            break;
        }
    }
    /* JSON writes a small fraction as 1e-06, and a result's settings must read back. */
    if (strncmp(text, "e-", 2) == 0 && length > 0) {
        char *rest;
        unsigned long places = strtoul(text + 2, &rest, 10);
        for (text = rest; places > 0; places--)
            if (__builtin_mul_overflow(divisor, 10, &divisor))
                return false;
    }
    uint64_t unit = unit_of(kind, text), scaled;
    if (length == 0 || unit == 0 || __builtin_mul_overflow(digits, unit, &scaled) ||
        scaled % divisor)
        return false;
    *value = scaled / divisor;
    return *value <= INT64_MAX;
}

static bool parse_word(const char *const *words, const char *text, uint64_t *index)
{
    for (*index = 0; words[*index]; ++*index)
        if (strcasecmp(words[*index], text) == 0)
            return true;
    return false;
}

static bool parse_value(const struct hl_setting *setting, const char *text, uint64_t *value)
{
    static const char *const switches[] = {"0", "1", "off", "on", "false", "true", NULL};
    switch (setting->kind) {
    case HL_SETTING_SWITCH:
        if (!parse_word(switches, text, value))
            return false;
        *value %= 2;
        return true;
    case HL_SETTING_CHOICE:
        return parse_word(setting->choices, text, value);
    case HL_SETTING_FRACTION:
        return parse_number(setting->kind, text, value) && *value >= setting->min &&
               *value <= HL_FRACTION_ONE;
    default:
        return parse_number(setting->kind, text, value) && *value >= setting->min &&
               (setting->max == 0 || *value <= setting->max);
    }
}

static void describe_valid_values(const struct hl_setting *setting, struct hl_error *error)
{
    static const char *const kinds[] = {
        [HL_SETTING_COUNT] = "a whole number",
        [HL_SETTING_BYTES] = "a whole number of bytes, such as 4096, 64k or 4MiB",
        [HL_SETTING_SWITCH] = "0 or 1",
        [HL_SETTING_CHOICE] = "one of",
        [HL_SETTING_FRACTION] = "a fraction from 0 to 1, with at most nine decimals",
    };
    error_append(error, "%s", kinds[setting->kind]);
    for (size_t i = 0; setting->kind == HL_SETTING_CHOICE && setting->choices[i]; i++)
        error_append(error, "%s %s", i ? "," : "", setting->choices[i]);
    if (setting->min)
        error_append(error, ", at least %s", setting_format(setting, setting->min).text);
    if (setting->max)
        error_append(error, ", at most %s", setting_format(setting, setting->max).text);
}

hl_status setting_parse(const struct hl_setting *setting, const char *text, uint64_t *value,
                        struct hl_error *error)
{
    if (parse_value(setting, text, value))
        return HL_OK;
    error_set(error, "%s cannot be '%.200s'; it takes ", setting->key, text);
    describe_valid_values(setting, error);
    return HL_INVALID;
}

hl_status settings_lookup(const struct settings *settings, const char *key,
                          const struct hl_setting **setting, struct hl_error *error)
{
    const struct setting_value *found = settings_find(settings, key);
    if (found) {
        *setting = found->setting;
        return HL_OK;
    }
    error_set(error, "unknown setting '%.200s'; the settings are", key);
    for (size_t i = 0; i < settings->count; i++)
        error_append(error, "%s %s", i ? "," : "", settings->values[i].setting->key);
    return HL_INVALID;
}

void settings_set(struct settings *settings, const struct hl_setting *setting, uint64_t value)
{
    for (size_t i = 0; i < settings->count; i++)
        if (settings->values[i].setting == setting)
            settings->values[i] = (struct setting_value){setting, value, true};
}

static hl_status assign(struct settings *settings, const char *text, size_t length,
                        struct hl_error *error)
{
    char key[ASSIGNMENT_MAX + 1];
    if (length > ASSIGNMENT_MAX)
        return FAIL(error, HL_LIMIT, "a setting is longer than %d bytes", ASSIGNMENT_MAX);
    memcpy(key, text, length);
    key[length] = '\0';
    char *value_text = strchr(key, '=');
    if (!value_text)
        return FAIL(error, HL_INVALID, "'%s' is not of the form KEY=VALUE", key);
    *value_text++ = '\0';

    const struct hl_setting *setting;
    uint64_t value;
    TRY(settings_lookup(settings, key, &setting, error));
    TRY(setting_parse(setting, value_text, &value, error));
    settings_set(settings, setting, value);
    return HL_OK;
}

hl_status settings_assign(struct settings *settings, const char *assignment, struct hl_error *error)
{
    return assign(settings, assignment, strlen(assignment), error);
}

hl_status settings_parse(struct settings *settings, const char *text, struct hl_error *error)
{
    static const char separators[] = ", \t\r\n";
    while (text && *(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        TRY(assign(settings, text, length, error));
        text += length;
    }
    return HL_OK;
}

struct setting_text setting_format(const struct hl_setting *setting, uint64_t value)
{
    static const char *const units[] = {"", "KiB", "MiB", "GiB", "TiB"};
    struct setting_text out;
    if (setting->kind == HL_SETTING_CHOICE) {
        snprintf(out.text, sizeof out.text, "%s", setting->choices[value]);
    } else if (setting->kind == HL_SETTING_FRACTION && value % HL_FRACTION_ONE) {
        int decimals = 9;
        for (; value % 10 == 0; decimals--)
            value /= 10;
        snprintf(out.text, sizeof out.text, "0.%0*" PRIu64, decimals, value);
    } else {
        size_t unit = 0;
        if (setting->kind == HL_SETTING_FRACTION)
            value /= HL_FRACTION_ONE;
        while (setting->kind == HL_SETTING_BYTES && value && value % 1024 == 0 &&
               unit + 1 < COUNT_OF(units)) {
            value /= 1024;
            unit++;
        }
        snprintf(out.text, sizeof out.text, "%" PRIu64 "%s", value, units[unit]);
    }
    return out;
}
