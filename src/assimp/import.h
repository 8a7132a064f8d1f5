// The one place that has Assimp read a file.
#ifndef THUD_ASSIMP_IMPORT_H
#define THUD_ASSIMP_IMPORT_H

#include <assimp/cimport.h>
#include <assimp/scene.h>

#include "formats/source.h"

typedef struct ImportOptions {
    const char *format; // an extension
    unsigned steps;     // aiPostProcessSteps
    bool names_by_id;   // for the nodes of a Collada file
} ImportOptions;

// Assimp sees the source's bytes as the only file there is. Call it only from an IsolatedJob, and
// end with aiReleaseImport.
Status assimp_import(Source *source, const ImportOptions *options, const struct aiScene **scene);

#endif
