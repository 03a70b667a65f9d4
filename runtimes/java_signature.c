#include "runtimes/java_signature.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static const char letters[] = "ZBCSIJFDV";

static const char *primitive_name(char letter)
{
    static const char *const names[] = {"boolean", "byte",  "char",   "short", "int",
                                        "long",    "float", "double", "void"};
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? names[found - letters] : NULL;
}

size_t java_name_capacity(const char *text)
{
    return 2 * strlen(text) + sizeof "boolean";
}

/* The ten bits that a surrogate carries, or -1 if none of this kind starts here. */
static int surrogate_at(const char *text, uint8_t kind)
{
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] != 0xED || (bytes[1] & 0xF0) != kind || !bytes[2])
        return -1;
    return (bytes[1] & 0x0F) << 6 | (bytes[2] & 0x3F);
}

void java_member_name(const char *text, char *name)
{
    while (*text) {
        int high = surrogate_at(text, 0xA0), low = high < 0 ? -1 : surrogate_at(text + 3, 0xB0);
        if (low < 0) {
            *name++ = *text++;
            continue;
        }
        int code = 0x10000 + (high << 10 | low);
        *name++ = (char)(0xF0 | code >> 18);
        for (int shift = 12; shift >= 0; shift -= 6)
            *name++ = (char)(0x80 | (code >> shift & 0x3F));
        text += 6;
    }
    *name = '\0';
}

void java_type_name(const char *signature, char *name)
{
    size_t dimensions = strspn(signature, "[");
    const char *element = signature + dimensions, *primitive = primitive_name(*element);
    java_member_name(primitive ? primitive : element + (*element == 'L'), name);
    /* A hidden class has a dot before its suffix, where Java shows a slash. */
    for (; *name && *name != ';'; name++)
        if (*name == '/' || *name == '.')
            *name = *name == '/' ? '.' : '/';
    for (; dimensions > 0; dimensions--) {
        *name++ = '[';
        *name++ = ']';
    }
    *name = '\0';
}

static char *put_surrogate(char *out, int kind, int bits)
{
    *out++ = (char)0xED;
    *out++ = (char)(kind | bits >> 6);
    *out++ = (char)(0x80 | (bits & 0x3F));
    return out;
}

char *java_modified_utf8(const char *text, size_t length, char *out)
{
    for (size_t i = 0; i < length; i++) {
        int code = (uint8_t)text[i];
        if (code < 0xF0 || length - i < 4) {
            *out++ = text[i];
            continue;
        }
        code &= 0x07;
        for (int more = 0; more < 3; more++)
            code = code << 6 | (text[++i] & 0x3F);
        code = (code - 0x10000) & 0xFFFFF;
        out = put_surrogate(put_surrogate(out, 0xA0, code >> 10), 0xB0, code & 0x3FF);
    }
    return out;
}

/* 0 unless the text names a primitive type. */
static char primitive_letter(const char *text, size_t length)
{
    const char *letter = letters;
    while (*letter && (strlen(primitive_name(*letter)) != length ||
                       strncmp(primitive_name(*letter), text, length) != 0))
        letter++;
    return *letter;
}

void java_type_signature(const char *name, char *signature)
{
    size_t length = strlen(name);
    char *out = signature;
    bool spelled = name[0] == '[' || (name[0] == 'L' && name[length - 1] == ';');
    for (; !spelled && length > 2 && strncmp(name + length - 2, "[]", 2) == 0; length -= 2)
        *out++ = '[';
    if (out > signature && (*out = primitive_letter(name, length))) {
        out[1] = '\0';
        return;
    }
    if (!spelled)
        *out++ = 'L';
    memcpy(java_modified_utf8(name, length, out), spelled ? "\0" : ";", 2);
    /* The slash before a hidden class's suffix is the JVM's dot. */
    for (; *out; out++)
        if ((*out == '.' || *out == '/') && strncmp(out + 1, "0x", 2) == 0)
            *out = '.';
        else if (*out == '.')
            *out = '/';
}
