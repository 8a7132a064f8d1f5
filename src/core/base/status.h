// How a core function reports failure. One that fails has changed nothing.
#ifndef THUD_BASE_STATUS_H
#define THUD_BASE_STATUS_H

typedef enum Status {
    STATUS_OK,
    STATUS_NO_MEMORY,
    STATUS_TOO_LARGE, // beyond a stated limit
    STATUS_BAD_INPUT,
} Status;

// Returns from the calling function if `call` fails.
#define TRY(call)                                                                                  \
    do {                                                                                           \
        Status tried_status = (call);                                                              \
        if (tried_status != STATUS_OK)                                                             \
            return tried_status;                                                                   \
    } while (0)

#endif
