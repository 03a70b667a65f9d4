/* A set of declared settings and their values. Each part of heaplab declares its own beside the
 * code that reads them. The set is a plain value: all zeros is an empty one, and it may be copied.
 */
#ifndef BASE_SETTINGS_H
#define BASE_SETTINGS_H

#include <heaplab/setting.h>
#include <heaplab/status.h>
#include <stdbool.h>
#include <stddef.h>

enum { SETTINGS_MAX = 192 };

struct setting_value {
    const struct hl_setting *setting;
    uint64_t value;
    bool assigned;
};

struct settings {
    size_t count;
    struct setting_value values[SETTINGS_MAX];
};

/* `list` is NULL-terminated and may be NULL. A key that is already declared is left as it is. */
hl_status settings_declare(struct settings *settings, const struct hl_setting *const *list);

/* Applies one "KEY=VALUE". An unknown key's message lists the known ones. */
hl_status settings_assign(struct settings *settings, const char *assignment,
                          struct hl_error *error);

/* The three steps of an assignment. */
hl_status settings_lookup(const struct settings *settings, const char *key,
                          const struct hl_setting **setting, struct hl_error *error);
hl_status setting_parse(const struct hl_setting *setting, const char *text, uint64_t *value,
                        struct hl_error *error);
void settings_set(struct settings *settings, const struct hl_setting *setting, uint64_t value);

/* Applies assignments separated by commas or white space. `text` may be NULL. */
hl_status settings_parse(struct settings *settings, const char *text, struct hl_error *error);

/* Puts back each value that was assigned in `given`, so that the user's choice wins over a preset's
 * or a scenario's. Both must declare the same settings in the same order. */
void settings_restore_assigned(struct settings *settings, const struct settings *given);

/* NULL if no such key is declared. */
const struct setting_value *settings_find(const struct settings *settings, const char *key);

/* The setting's initial value unless it was assigned. */
uint64_t settings_get(const struct settings *settings, const struct hl_setting *setting);

struct setting_text {
    char text[32];
};

/* The value as a user would write it; settings_assign reads it back unchanged. */
struct setting_text setting_format(const struct hl_setting *setting, uint64_t value);

#endif
