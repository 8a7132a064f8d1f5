#ifndef THUD_ASSIMP_SCREEN_H
#define THUD_ASSIMP_SCREEN_H

#include "formats/source.h"

// Refuses a file that is not of the format, which Assimp might take for another, and one that is
// cut short in a way that Assimp would not notice. If the text needs mending before Assimp can read
// it, the source's bytes become a mended copy, in `storage`.
Status screen_file(Source *source, const char *format, ByteWriter *storage);

#endif
