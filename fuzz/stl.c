#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_model(FORMAT_STL, (Bytes){data, size});
    return 0;
}
