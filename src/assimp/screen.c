#include "assimp/screen.h"

enum { FBX_HEADER_SIZE = 23, FBX_FIRST_WIDE_VERSION = 7500, X_HEADER_SIZE = 16 };

static bool holds_word(Bytes bytes, const char *word) {
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i] == (uint8_t)word[0] &&
            bytes_start_with((Bytes){bytes.data + i, bytes.size - i}, word))
            return true;
    return false;
}

static Status cut_short(Source *source) {
    return file_fail(&source->error, "the file is cut short, or damaged");
}

// Text FBX and .x files have no end mark, but each block that opens must close.
static Status check_braces(Source *source, const char *comment_marks) {
    size_t depth = 0;
    bool is_quoted = false, is_comment = false;
    for (size_t i = 0; i < source->bytes.size; i++) {
        uint8_t c = source->bytes.data[i];
        if (c == '\n' || c == '\r')
            is_quoted = is_comment = false;
        else if (c == '"')
            is_quoted = !is_quoted;
        else if (is_quoted || is_comment)
            continue;
        else if (c == '{')
            depth++;
        else if (c == '}')
            depth -= depth > 0;
        else
            is_comment = c != 0 && strchr(comment_marks, c);
    }
    return depth == 0 ? STATUS_OK : cut_short(source);
}

// Each record begins with where it ends, and one that says 0 is the last.
static Status check_fbx_records(Source *source) {
    Bytes file = source->bytes;
    if (file.size < FBX_HEADER_SIZE + 4)
        return cut_short(source);
    bool is_wide = load_u32(file.data + FBX_HEADER_SIZE) >= FBX_FIRST_WIDE_VERSION;
    for (uint64_t at = FBX_HEADER_SIZE + 4, end; at <= file.size - 8; at = end) {
        end = is_wide ? load_u64(file.data + at) : load_u32(file.data + at);
        if (end == 0)
            return STATUS_OK;
        if (end <= at)
            break;
    }
    return cut_short(source);
}

static Status screen_fbx(Source *source) {
    if (bytes_start_with(source->bytes, "Kaydara FBX Binary"))
        return check_fbx_records(source);
    if (!holds_word(source->bytes, "FBXHeaderExtension"))
        return file_fail(&source->error, "not an FBX file: it has no FBX header");
    TRY(check_braces(source, ";"));
    return holds_word(source->bytes, "Connections:") ? STATUS_OK : cut_short(source);
}

static Status screen_x(Source *source) {
    Bytes file = source->bytes;
    if (!bytes_start_with(file, "xof "))
        return file_fail(&source->error, "not a DirectX file: it does not begin with 'xof '");
    if (file.size <= X_HEADER_SIZE)
        return cut_short(source);
    if (memcmp(file.data + 8, "txt ", 4) == 0)
        return check_braces(source, "#/");
    return STATUS_OK;
}

static Status screen_collada(Source *source) {
    if (!holds_word(source->bytes, "<COLLADA"))
        return file_fail(&source->error, "not a Collada file: it has no COLLADA element");
    return holds_word(source->bytes, "</COLLADA") ? STATUS_OK : cut_short(source);
}

Status screen_file(Source *source, const char *format) {
    if (strcmp(format, "fbx") == 0)
        return screen_fbx(source);
    return strcmp(format, "x") == 0 ? screen_x(source) : screen_collada(source);
}
