#include "adapters/jvm/signature.h"

#include <stdint.h>
#include <string.h>

static const char *primitive_name(char letter)
{
    static const char letters[] = "ZBCSIJFDV";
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
