#include "lab/check/profile_file.h"

#include "lab/output/pprof.pb-c.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

/* A small pprof file can name a long stack many times, so its frames have a limit of their own. */
enum { MOST_MIB = 64, MOST_PARTS = 16000000, CHUNK = 64 * KIB, MOST_QUOTED = 200 };

const char *const measure_names[MEASURES] = {"allocated-bytes", "live-bytes", "samples",
                                             "live-samples"};

typedef VEC(char) contents;

void profile_file_blame(const struct profile_file *profile, uint64_t number, struct hl_error *error)
{
    if (profile->is_pprof)
        error_prefix(error, "in sample %" PRIu64 " of %.500s, ", number, profile->name);
    else
        error_prefix(error, "at %.500s:%" PRIu64 ", ", profile->name, number);
}

/* zlib passes on a file that is not gzipped as it is. The contents get a NUL after their end. */
static hl_status read_contents(gzFile file, contents *text, struct hl_error *error)
{
    for (int length = 1; length > 0; text->count += (size_t)(length > 0 ? length : 0)) {
        if (text->count > MOST_MIB * MIB)
            return FAIL(error, HL_INVALID, "it holds more than %d MiB", MOST_MIB);
        if (!vec_reserve(&system_allocator, text, text->count + CHUNK + 1))
            return HL_NO_MEMORY;
        length = gzread(file, text->items + text->count, CHUNK);
    }
    text->items[text->count] = '\0';
    int code;
    gzerror(file, &code);
    if (code == Z_BUF_ERROR)
        return FAIL(error, HL_INVALID, "its gzip stream is cut short, as if it was never closed");
    return code == Z_OK ? HL_OK : FAIL(error, HL_INVALID, "its gzip stream is damaged");
}

static hl_status add_part(struct profile_file *profile, uint32_t text, struct hl_error *error)
{
    if (profile->parts.count == MOST_PARTS)
        return FAIL(error, HL_INVALID, "the profile has more than %d frames", MOST_PARTS);
    return vec_push(&system_allocator, &profile->parts, text) ? HL_OK : HL_NO_MEMORY;
}

/* ---- Folded stacks ---- */

/* The profiler may have set a locale in this process, and the format has none. */
static bool parse_value(const char *word, double *value)
{
    char *end;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    *value = strtod_l(word, &end, plain);
    freelocale(plain);
    return *word >= '0' && *word <= '9' && !word[strspn(word, "0123456789.eE+-")] && !*end &&
           *value < 0x1p64;
}

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

/* Frames may hold spaces, so the value is what follows the last one. */
static hl_status read_line(struct profile_file *profile, char *line, uint64_t number,
                           struct hl_error *error)
{
    char *end = line + strlen(line);
    while (end > line && is_blank(end[-1]))
        *--end = '\0';
    if (!*line || *line == '#')
        return HL_OK;
    while (end > line && !is_blank(end[-1]))
        end--;
    struct profile_entry entry = {profile->parts.count, .number = number};
    if (!parse_value(end, &entry.value))
        return profile->among_other_text
                   ? HL_OK
                   : FAIL(error, HL_INVALID,
                          "a line of folded stacks ends with a space and a number that is not "
                          "negative, such as 1024 or 1024.5, but this one ends with \"%.*s\"",
                          MOST_QUOTED, end);
    if (entry.value == 0)
        return HL_OK;
    while (end > line && is_blank(end[-1]))
        end--;
    *end = '\0';
    for (char *frame; (frame = strsep(&line, ";"));) {
        uint32_t text;
        if (!*frame)
            continue;
        if (!names_intern(&system_allocator, &profile->texts, frame, strlen(frame), &text))
            return HL_NO_MEMORY;
        TRY(add_part(profile, text, error));
        entry.frames++;
    }
    return vec_push(&system_allocator, &profile->entries, entry) ? HL_OK : HL_NO_MEMORY;
}

/* On failure, `*number` is that of the line. */
static hl_status read_folded(struct profile_file *profile, char *text, uint64_t *number,
                             struct hl_error *error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    while (*text) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        *end = '\0';
        TRY(read_line(profile, line, ++*number, error));
    }
    return HL_OK;
}

/* ---- pprof ---- */

struct pprof_reader {
    struct profile_file *profile;
    const Pprof__Profile *message;
    VEC(uint32_t) texts;             /* for each of the message's strings */
    struct map locations, functions; /* id -> index */
    size_t measure;
};

static const char *string_at(const Pprof__Profile *message, int64_t index)
{
    return (uint64_t)index < message->n_strings ? message->strings[index] : "?";
}

/* 0 if it cannot be the one. Go and others write `alloc_space` beside `inuse_space`; where there is
 * only one measure in the right unit, its name does not matter. */
static int fitness(const char *name, const char *unit, enum profile_measure measure)
{
    if ((strcasestr(unit, "byte") == unit) != measures_bytes(measure))
        return 0;
    bool is_live = strcasestr(name, "use") || strcasestr(name, "live");
    bool is_allocated = !is_live && strcasestr(name, "alloc");
    return 2 + 4 * (!measures_bytes(measure) && strcasestr(name, "sample")) +
           (measures_live(measure) ? is_live - is_allocated : is_allocated - is_live);
}

static hl_status choose_measure(struct pprof_reader *reader, struct hl_error *error)
{
    const Pprof__Profile *message = reader->message;
    int best = 0, ties = 0;
    struct hl_error listed = {""};
    for (size_t i = 0; i < message->n_measures; i++) {
        const char *name = string_at(message, message->measures[i]->name);
        const char *unit = string_at(message, message->measures[i]->unit);
        int fit = fitness(name, unit, reader->profile->measure);
        ties = fit > best ? 0 : ties + (fit == best);
        if (fit > best) {
            best = fit;
            reader->measure = i;
        }
        error_append(&listed, "%s%.60s (%.60s)", i ? ", " : "", name, unit);
    }
    if (best && !ties)
        return HL_OK;
    return FAIL(error, HL_INVALID, "%s of its sample types could be %s; it has %.1000s",
                best ? "more than one" : "none", measure_names[reader->profile->measure],
                message->n_measures ? listed.message : "none");
}

static hl_status index_tables(struct pprof_reader *reader)
{
    const Pprof__Profile *message = reader->message;
    bool ok = vec_extend(&system_allocator, &reader->texts, message->n_strings);
    for (size_t i = 0; ok && i < message->n_strings; i++)
        ok = names_intern(&system_allocator, &reader->profile->texts, message->strings[i],
                          strlen(message->strings[i]), &reader->texts.items[i]);
    for (size_t i = 0; ok && i < message->n_locations; i++)
        ok = !message->locations[i]->id ||
             map_put(&system_allocator, &reader->locations, message->locations[i]->id, i);
    for (size_t i = 0; ok && i < message->n_functions; i++)
        ok = !message->functions[i]->id ||
             map_put(&system_allocator, &reader->functions, message->functions[i]->id, i);
    return ok ? HL_OK : HL_NO_MEMORY;
}

static hl_status add_string(struct pprof_reader *reader, int64_t index, struct hl_error *error)
{
    if ((uint64_t)index >= reader->texts.count)
        return FAIL(error, HL_INVALID, "there is no string %" PRId64, index);
    return add_part(reader->profile, reader->texts.items[index], error);
}

/* A location has a line for each inlined call, innermost first, and none if it has no symbol. */
static hl_status add_location(struct pprof_reader *reader, uint64_t id, struct hl_error *error)
{
    const uint64_t *index = id ? map_find(&reader->locations, id) : NULL;
    if (!index)
        return FAIL(error, HL_INVALID, "there is no location %" PRIu64, id);
    const Pprof__Location *location = reader->message->locations[*index];
    for (size_t i = location->n_lines; i-- > 0;) {
        uint64_t function = location->lines[i]->function;
        if (!function || !(index = map_find(&reader->functions, function)))
            return FAIL(error, HL_INVALID, "there is no function %" PRIu64, function);
        TRY(add_string(reader, reader->message->functions[*index]->name, error));
    }
    return HL_OK;
}

static hl_status add_sample(struct pprof_reader *reader, uint64_t number, struct hl_error *error)
{
    struct profile_file *profile = reader->profile;
    const Pprof__Sample *sample = reader->message->samples[number - 1];
    if (sample->n_values != reader->message->n_measures)
        return FAIL(error, HL_INVALID,
                    "the number of values is %zu, but the number of sample types is %zu",
                    sample->n_values, reader->message->n_measures);
    int64_t value = sample->values[reader->measure];
    if (value <= 0)
        return value ? FAIL(error, HL_INVALID, "the value is %" PRId64, value) : HL_OK;
    struct profile_entry entry = {profile->parts.count, .value = (double)value, .number = number};
    for (size_t i = sample->n_locations; i-- > 0;)
        TRY(add_location(reader, sample->locations[i], error));
    entry.frames = profile->parts.count - entry.first;
    for (size_t i = 0; i < sample->n_labels; i++)
        if (sample->labels[i]->text)
            TRY(add_string(reader, sample->labels[i]->text, error));
    entry.labels = profile->parts.count - entry.first - entry.frames;
    return vec_push(&system_allocator, &profile->entries, entry) ? HL_OK : HL_NO_MEMORY;
}

/* On failure, `*number` is that of the sample, or 0. */
static hl_status read_pprof(struct profile_file *profile, const contents *bytes, uint64_t *number,
                            struct hl_error *error)
{
    Pprof__Profile *message = pprof__profile__unpack(NULL, bytes->count, (uint8_t *)bytes->items);
    if (!message)
        return FAIL(error, HL_INVALID,
                    "it is neither a whole pprof profile nor folded stacks in UTF-8");
    struct pprof_reader reader = {profile, message};
    profile->is_pprof = true;
    hl_status status = choose_measure(&reader, error);
    if (status == HL_OK)
        status = index_tables(&reader);
    while (status == HL_OK && *number < message->n_samples)
        status = add_sample(&reader, ++*number, error);
    vec_free(&system_allocator, &reader.texts);
    map_free(&system_allocator, &reader.locations);
    map_free(&system_allocator, &reader.functions);
    pprof__profile__free_unpacked(message, NULL);
    return status;
}

/* Text has no NUL, and pprof always has one: the length of its first string. */
hl_status profile_file_read(struct profile_file *profile, int descriptor, struct hl_error *error)
{
    gzFile file = gzdopen(descriptor, "r");
    if (!file) {
        close(descriptor);
        return error_from_status(error, HL_NO_MEMORY);
    }
    contents text = {0};
    uint64_t number = 0;
    hl_status status = read_contents(file, &text, error);
    gzclose(file);
    if (status == HL_OK)
        status = strlen(text.items) < text.count ? read_pprof(profile, &text, &number, error)
                                                 : read_folded(profile, text.items, &number, error);
    vec_free(&system_allocator, &text);
    if (status != HL_INVALID)
        return error_from_status(error, status);
    if (number)
        profile_file_blame(profile, number, error);
    else
        error_prefix(error, "cannot read %.500s: ", profile->name);
    return status;
}

void profile_file_free(struct profile_file *profile)
{
    names_free(&system_allocator, &profile->texts);
    vec_free(&system_allocator, &profile->parts);
    vec_free(&system_allocator, &profile->entries);
}
