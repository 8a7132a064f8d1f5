// Keeps Assimp from harming the host. It has global state, and a damaged file can make it crash,
// hang or take all memory.
#ifndef THUD_ASSIMP_ISOLATE_H
#define THUD_ASSIMP_ISOLATE_H

#include "formats/source.h"

typedef Status IsolatedJob(Source *source, const void *context, ByteWriter *result);

// Runs one job at a time, in a child process with limits on its time and memory. Where there
// can be no child, as on Windows, it runs in this process. The job must not read side files.
Status run_isolated(IsolatedJob *job, Source *source, const void *context, ByteWriter *result);

#endif
