/* What the readers and writers of every format ask of their file and their table. */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analyzer/types/zone.h"
#include "backends/storage/line_codec.h"

enum { SMALLEST_MAPPED_BYTES = 256 << 10 };

void file_fail(FileRead *read, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!read->error)
        read->error = str_vformat(read->arena, format, arguments).data;
    va_end(arguments);
}

void file_close(void *data)
{
    FileRead *read = data;
    if (read->descriptor >= 0)
        close(read->descriptor);
    read->descriptor = -1;
}

Str file_open(FileRead *read)
{
    char *head = arena_alloc_raw(read->arena, FILE_HEAD_BYTES);
    read->descriptor = open(read->path, O_RDONLY | O_CLOEXEC);
    if (read->descriptor >= 0)
        arena_defer(read->arena, file_close, read);
    int64_t length =
        read->descriptor < 0 ? -1 : disk_read_at(read->descriptor, head, FILE_HEAD_BYTES, 0);
    if (length < 0)
        file_fail(read, "%s", strerror(errno));
    return (Str){head, length < 0 ? 0 : (size_t)length};
}

static void unmap(void *data)
{
    const Str *content = data;
    munmap((void *)content->data, content->length + LINE_PADDING);
}

Str file_content(FileRead *read)
{
    Str *content = ARENA_NEW(read->arena, Str);
    size_t room = read->size + LINE_PADDING;
    if (read->size < SMALLEST_MAPPED_BYTES) {
        char *bytes = arena_alloc(read->arena, room);
        int64_t count = disk_read_at(read->descriptor, bytes, read->size, 0);
        if (count < 0)
            file_fail(read, "%s", strerror(errno));
        file_check(read, (uint64_t)count == read->size);
        return (Str){bytes, read->size};
    }
    /* The file goes over the start of empty pages, which leave it the padding. */
    void *start = mmap(NULL, room, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start != MAP_FAILED) {
        *content = (Str){start, read->size};
        arena_defer(read->arena, unmap, content);
        start = mmap(start, read->size, PROT_READ, MAP_PRIVATE | MAP_FIXED, read->descriptor, 0);
    }
    if (start == MAP_FAILED)
        file_fail(read, "%s", strerror(errno));
    return start == MAP_FAILED ? STR("") : *content;
}

bool file_can_expand(FileRead *read, Codec codec)
{
    const char *fault = codec_fault(read->arena, codec);
    if (fault)
        file_fail(read, "it is compressed, and %s", fault);
    return !read->error;
}

const Zone *file_zone(FileRead *read, Str name)
{
    const Ctx *cx = read->layout->cx;
    if (!name.length)
        return zone_of_session(read->arena, cx->settings, cx->version);
    if (str_equal(name, STR("UTC")) || str_equal(name, STR("GMT")) ||
        str_equal(name, STR("Etc/UTC")))
        return NULL;
    const Zone *zone = zone_find(read->arena, name);
    if (!zone)
        file_fail(read, "it was written in the time zone `%.*s`, which is unknown", STR_ARG(name));
    return zone;
}

Codec file_choose_codec(FileWrite *write, const CodecName *names, Str name)
{
    Codec codec = codec_named(names, str_trim(name));
    const char *fault = codec_fault(write->arena, codec);
    if (!fault)
        return codec;
    Buf text = buf_new(write->arena);
    buf_format(&text, "it is to be compressed with `%.*s`, and %s; there are", STR_ARG(name),
               fault);
    for (const CodecName *known = names; known->name; known++)
        if (known->codec < CODEC_LZO)
            buf_format(&text, known == names ? " %s" : ", %s", known->name);
    write->error = buf_view(&text).data;
    return CODEC_NONE;
}

Str file_option(const FileLayout *layout, SettingId id)
{
    Str own = serde_property(layout->table, layout->storage, setting_name(id));
    return own.data ? own : setting_text(layout->cx, id);
}

const Type *layout_row_type(Arena *arena, const FileLayout *layout)
{
    Field *fields = ARENA_ARRAY(arena, Field, layout->columns.count);
    for (uint32_t i = 0; i < layout->columns.count; i++)
        fields[i] = (Field){layout->columns.items[i].name, layout->columns.items[i].type};
    return type_complex(arena, TYPE_STRUCT, fields, layout->columns.count);
}
