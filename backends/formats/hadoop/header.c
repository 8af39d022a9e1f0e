/*   "SEQ" 6, key class, value class, is compressed, in blocks, [codec class], properties, marker
 *   "RCF" 1, is compressed, [codec class], properties, marker */
#include "backends/formats/hadoop/header.h"

#include "analyzer/catalog/setting_table.h"
#include "backends/storage/byte_stream.h"

#define COLUMN_COUNT_KEY "hive.io.rcfile.column.number"
#define ROW_TYPE_KEY "hqlc.row.type.1"
#define MARKER_ESCAPE "\xFF\xFF\xFF\xFF"

enum { SEQUENCE_VERSION = 6, RC_VERSION = 1 };

HadoopHeader hadoop_take_header(Blocks *blocks)
{
    Input *in = &blocks->in;
    HadoopHeader header = {0};
    bool is_sequence = str_equal(take_bytes(in, 3), STR(SEQUENCE_MAGIC));
    unsigned version = take_byte(in);
    if (!in->failed && version != (is_sequence ? SEQUENCE_VERSION : RC_VERSION))
        file_fail(blocks->read, "it is in version %u of its format, which hqlc cannot read",
                  version);
    if (is_sequence) {
        take_hadoop_text(in);
        header.value_class = take_hadoop_text(in);
    }
    bool is_compressed = take_byte(in);
    header.has_compressed_blocks = is_sequence && take_byte(in);
    blocks->codec = is_compressed ? codec_of_class(take_hadoop_text(in)) : CODEC_NONE;
    for (uint64_t count = take_big_endian(in, 4); count && !in->failed; count--) {
        Str key = take_hadoop_text(in), value = take_hadoop_text(in);
        int64_t number;
        if (str_equal(key, STR(ROW_TYPE_KEY)))
            header.row_type = value;
        if (str_equal(key, STR(COLUMN_COUNT_KEY)) && setting_parse_long(value, &number))
            header.column_count = (uint32_t)number;
    }
    blocks_end_header(blocks);
    return header;
}

bool hadoop_next_record(Blocks *blocks)
{
    Input *in = &blocks->in;
    while (input_left(in) >= strlen(MARKER_ESCAPE) &&
           !memcmp(in->at, MARKER_ESCAPE, strlen(MARKER_ESCAPE))) {
        take_bytes(in, strlen(MARKER_ESCAPE));
        blocks_take_marker(blocks);
    }
    return blocks_go_on(blocks);
}

Str hadoop_put_header(FileWrite *write, HadoopHeader header, Codec codec)
{
    Buf *out = write->out;
    bool is_sequence = header.value_class.data;
    buf_text(out, is_sequence ? SEQUENCE_MAGIC : RC_MAGIC);
    buf_char(out, is_sequence ? SEQUENCE_VERSION : RC_VERSION);
    if (is_sequence) {
        put_hadoop_text(out, STR("org.apache.hadoop.io.BytesWritable"));
        put_hadoop_text(out, header.value_class);
    }
    buf_char(out, (char)(codec != CODEC_NONE));
    if (is_sequence)
        buf_char(out, (char)header.has_compressed_blocks);
    if (codec != CODEC_NONE)
        put_hadoop_text(out, codec_class(out->arena, codec));
    put_big_endian(out, is_sequence ? 0 : 2, 4);
    if (!is_sequence) {
        put_hadoop_text(out, STR(COLUMN_COUNT_KEY));
        put_hadoop_text(out, str_format(write->arena, "%u", header.column_count));
        put_hadoop_text(out, STR(ROW_TYPE_KEY));
        put_hadoop_text(out, header.row_type);
    }
    return put_new_marker(write);
}

void hadoop_put_marker(Buf *out, Str marker)
{
    buf_text(out, MARKER_ESCAPE);
    buf_str(out, marker);
}
