/* Reads files with plain system calls. */
#include "ast/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ast/base/buffer.h"
#include "ast/base/limits.h"

int file_read_descriptor(Arena *arena, int descriptor, Str *content)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if (status.st_size > LIMIT_SOURCE_BYTES)
        return EFBIG;
    Buf buf = buf_new(arena);
    buf_reserve(&buf, (size_t)status.st_size + 1);
    while (buf.length <= LIMIT_SOURCE_BYTES) {
        char *end = buf_reserve(&buf, 1);
        ssize_t count = read(descriptor, end, buf.capacity - buf.length - 1);
        if (count == 0) {
            *content = buf_view(&buf);
            return 0;
        }
        if (count > 0)
            buf.length += (size_t)count;
        else if (errno != EINTR)
            return errno;
    }
    return EFBIG;
}

int file_read(Arena *arena, const char *path, Str *content)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int error = file_read_descriptor(arena, descriptor, content);
    close(descriptor);
    return error;
}

int file_replace(Arena *arena, const char *path, Str content)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && access(path, W_OK) != 0)
        return errno;
    const char *draft = str_format(arena, "%s.%ld.tmp", path, (long)getpid()).data;
    FILE *stream = fopen(draft, "wxe");
    if (!stream)
        return errno;
    bool is_written = (!exists || fchmod(fileno(stream), old.st_mode & ALLPERMS) == 0) &&
                      fwrite(content.data, 1, content.length, stream) == content.length &&
                      fflush(stream) == 0 && fsync(fileno(stream)) == 0;
    int error = is_written ? 0 : errno;
    if (fclose(stream) != 0 && !error)
        error = errno;
    if (!error && rename(draft, path) != 0)
        error = errno;
    if (error)
        unlink(draft);
    return error;
}
