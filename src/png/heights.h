// A PNG image as heights. Its numbers are taken as they are: no gamma or colour profile applies.
#ifndef THUD_PNG_HEIGHTS_H
#define THUD_PNG_HEIGHTS_H

#include "formats/source.h"

typedef struct PngSize {
    uint32_t columns, rows;
} PngSize;

// Reads the header, and refuses a size that is beyond the limits or that the file cannot hold.
Status png_heights_measure(Allocator *allocator, Bytes file, PngSize *size, FileError *error);

// Writes 16-bit little-endian samples: the grey, or the mean of red, green and blue.
Status png_heights_read(Allocator *allocator, Bytes file, uint8_t *samples, FileError *error);

#endif
