// The one place that has Assimp read a file.
#ifndef THUD_ASSIMP_IMPORT_H
#define THUD_ASSIMP_IMPORT_H

#include <assimp/cimport.h>
#include <assimp/scene.h>

#include "formats/source.h"

// Assimp sees these bytes as the only file there is. `format` is an extension, and `steps` are
// aiPostProcessSteps. Call it only from an IsolatedJob, and end with aiReleaseImport.
Status assimp_import(Bytes bytes, const char *format, unsigned steps, const struct aiScene **scene,
                     FileError *error);

#endif
