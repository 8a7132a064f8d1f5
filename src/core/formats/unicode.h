// The little that the readers need of UTF-8 and UTF-16.
#ifndef THUD_FORMATS_UNICODE_H
#define THUD_FORMATS_UNICODE_H

#include "formats/bytes.h"

enum { UTF8_MAX_SIZE = 4 };

// Returns the size of the character.
static inline size_t utf8_encode(uint32_t code, uint8_t *to) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    size_t trailing = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    to[0] = (uint8_t)(leads[trailing] | code >> 6 * trailing);
    for (size_t i = 1; i <= trailing; i++)
        to[i] = (uint8_t)(0x80 | (code >> 6 * (trailing - i) & 0x3F));
    return trailing + 1;
}

// At most `size` bytes from the start of `text`, without part of a character at their end.
static inline Bytes utf8_shorten(Bytes text, size_t size) {
    if (size >= text.size)
        return text;
    while (size > 0 && (text.data[size] & 0xC0) == 0x80)
        size--;
    return (Bytes){text.data, size};
}

static inline uint32_t utf16_join_surrogates(uint32_t lead, uint32_t trail) {
    return 0x10000 + ((lead & 0x3FF) << 10 | (trail & 0x3FF));
}

#endif
