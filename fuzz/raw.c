#include "harness.h"

// The first three bytes are the options.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 3)
        fuzz_raw((RawLayout){data[0], data[1], data[2] % 3 * 8, data[2] & 0x80},
                 (Bytes){data + 3, size - 3});
    return 0;
}
