/* Finding a split's blocks by their markers. */
#include "backends/formats/blocks.h"

#include <stdlib.h>

#include "ast/base/limits.h"
#include "backends/storage/line_codec.h"

Blocks blocks_open(FileRead *read)
{
    Str content = file_content(read);
    return (Blocks){read, content, .in = input_of(content), .arena = arena_inside(read->arena)};
}

void blocks_end_header(Blocks *blocks)
{
    Input *in = &blocks->in;
    uint64_t from = blocks_offset(blocks);
    blocks->marker = take_bytes(in, MARKER_BYTES);
    if (!file_check(blocks->read, !in->failed) || !file_can_expand(blocks->read, blocks->codec))
        return;
    from = from > blocks->read->start ? from : blocks->read->start;
    const uint8_t *found = memmem(blocks->content.data + from, blocks->content.length - from,
                                  blocks->marker.data, MARKER_BYTES);
    in->at = found ? found : in->end;
    if (found)
        blocks_take_marker(blocks);
}

void blocks_take_marker(Blocks *blocks)
{
    Input *in = &blocks->in;
    bool is_own = file_owns(blocks->read, blocks_offset(blocks));
    input_check(in, str_equal(take_bytes(in, MARKER_BYTES), blocks->marker));
    if (!is_own)
        in->at = in->end;
}

bool blocks_go_on(Blocks *blocks)
{
    return file_check(blocks->read, !blocks->in.failed) && input_left(&blocks->in);
}

Input blocks_expand(Blocks *blocks, Str stored)
{
    if (blocks->codec == CODEC_NONE || blocks->in.failed)
        return input_of(stored);
    Buf out = buf_new(blocks->arena);
    input_check(&blocks->in, codec_expand(blocks->codec, stored, LIMIT_BLOCK_BYTES, &out));
    memset(buf_reserve(&out, LINE_PADDING), 0, LINE_PADDING);
    return input_of((Str){out.data, out.length});
}

Str put_new_marker(FileWrite *write)
{
    char *marker = arena_alloc_raw(write->arena, MARKER_BYTES);
    arc4random_buf(marker, MARKER_BYTES);
    buf_str(write->out, (Str){marker, MARKER_BYTES});
    return (Str){marker, MARKER_BYTES};
}

Str compressed(FileWrite *write, Arena *arena, Codec codec, Str bytes)
{
    Buf out = buf_new(arena);
    if (codec != CODEC_NONE && !codec_compress(codec, bytes, &out))
        write->error = "its rows are too large to compress";
    return codec == CODEC_NONE ? bytes : buf_view(&out);
}
