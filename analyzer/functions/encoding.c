/* Numbers and bytes written another way: bases, character codes, base 64, character sets, gzip. */
#include <iconv.h>
#include <nettle/base64.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#include "analyzer/functions/family.h"
#include "analyzer/types/number_text.h"
#include "ast/base/scanner.h"
#include "ast/base/utf8.h"

KERNEL(first_byte)
{
    return value_integer(args[0].string.length ? (signed char)args[0].string.data[0] : 0);
}

KERNEL(character_of)
{
    bool real = site->call->params[0]->kind == TYPE_DOUBLE;
    int64_t code = real ? integer_from_real(TYPE_INT, args[0].real) : args[0].integer;
    Buf out = result_buffer(site);
    if (!(real ? args[0].real < 0 : code < 0) && (int16_t)code >= 0)
        utf8_append(&out, code & 0xFF);
    return buffer_value(&out);
}

static const char digit_names[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

static Value in_base(const CallSite *site, uint64_t number, uint64_t base, bool minus)
{
    char text[65], *end = text + sizeof text, *at = end;
    do
        *--at = digit_names[number % base];
    while (number /= base);
    if (minus)
        *--at = '-';
    return value_string(str_copy(site->eval->arena, (Str){at, (size_t)(end - at)}));
}

KERNEL(in_binary)
{
    return in_base(site, (uint64_t)args[0].integer, 2, false);
}

KERNEL(in_hexadecimal)
{
    if (site->call->params[0]->storage == STORAGE_INTEGER)
        return in_base(site, (uint64_t)args[0].integer, 16, false);
    Buf out = result_buffer(site);
    for (size_t i = 0; i < args[0].string.length; i++) {
        buf_char(&out, digit_names[(unsigned char)args[0].string.data[i] >> 4]);
        buf_char(&out, digit_names[args[0].string.data[i] & 15]);
    }
    return buffer_value(&out);
}

KERNEL(from_hexadecimal)
{
    Str text = args[0].string;
    Buf out = result_buffer(site);
    for (size_t i = !(text.length % 2); i < text.length; i += 2) {
        char first = i ? text.data[i - 1] : '0';
        int high = first == '-' || first == '+' ? 0 : digit_value(first),
            low = digit_value(text.data[i]);
        if (high > 15 || low > 15)
            return NULL_VALUE;
        buf_char(&out, (char)(first == '-' ? -low : high << 4 | low));
    }
    return buffer_value(&out);
}

/* As in MySQL: unsigned unless the new base is negative, and all ones on overflow. */
KERNEL(change_base)
{
    int64_t from = args[1].integer, to = args[2].integer;
    Scanner s = scanner_on(args[0].string);
    if (from < 2 || from > 36 || labs(to) < 2 || labs(to) > 36 || scan_done(&s))
        return NULL_VALUE;
    bool negative = scan_char(&s, '-');
    uint64_t number = 0;
    for (; digit_value(scan_peek(&s)) < from; s.at++)
        if (__builtin_mul_overflow(number, from, &number) ||
            __builtin_add_overflow(number, digit_value(*s.at), &number))
            number = UINT64_MAX;
    bool top_bit = number >> 63;
    if (to > 0)
        return in_base(site,
                       !negative ? number
                       : top_bit ? UINT64_MAX
                                 : -number,
                       (uint64_t)to, false);
    return in_base(site, top_bit ? -number : number, (uint64_t)-to, negative || top_bit);
}

KERNEL(to_base64)
{
    Str bytes = args[0].string;
    size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.length);
    char *text = arena_alloc_raw(site->eval->arena, length);
    if (length)
        base64_encode_raw(text, bytes.length, (const uint8_t *)bytes.data);
    return value_string((Str){text, length});
}

/* Takes both alphabets, skips anything else, and stops at the padding. */
KERNEL(from_base64)
{
    Str text = args[0].string;
    Buf out = result_buffer(site);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    for (size_t i = 0; i < text.length && text.data[i] != '='; i++) {
        char c = text.data[i];
        uint8_t byte;
        if (base64_decode_single(&decoder, &byte, c == '-' ? '+' : c == '_' ? '/' : c) == 1)
            buf_char(&out, (char)byte);
    }
    return buffer_value(&out);
}

enum { ENCODE = 1, DECODE };

static bool has_byte_order_mark(Str bytes)
{
    return str_starts_with(bytes, STR("\xFE\xFF")) || str_starts_with(bytes, STR("\xFF\xFE"));
}

static bool converter_failed(iconv_t converter)
{
    return (intptr_t)converter == -1;
}

static iconv_t open_converter(Arena *arena, Str charset, int direction)
{
    /* The C library gives a slash a meaning of its own, and takes no name for the locale's. */
    const char *name = charset.length && !memchr(charset.data, '/', charset.length)
                           ? str_copy(arena, charset).data
                           : "?";
    return direction == ENCODE ? iconv_open(name, "UTF-8") : iconv_open("UTF-8", name);
}

KERNEL(recode)
{
    Str input = args[0].string, charset = args[1].string;
    bool encodes = site->call->variant == ENCODE;
    Buf out = result_buffer(site);
    size_t room = 4 * input.length + 8;
    buf_reserve(&out, room + 2);
    /* Java's UTF-16 is big-endian unless it is marked, and is written with a mark. */
    if (str_equal_nocase(charset, STR("UTF-16")) && (encodes || !has_byte_order_mark(input))) {
        charset = STR("UTF-16BE");
        buf_text(&out, encodes && input.length ? "\xFE\xFF" : "");
    }
    iconv_t converter = open_converter(site->eval->arena, charset, site->call->variant);
    if (converter_failed(converter))
        return eval_fail(site->eval, "there is no character set `%.*s`", STR_ARG(charset));
    char *from = (char *)input.data, *to = out.data + out.length;
    bool valid = iconv(converter, &from, &input.length, &to, &room) != (size_t)-1;
    iconv_close(converter);
    out.length = (size_t)(to - out.data);
    return valid ? buffer_value(&out)
                 : eval_fail(site->eval, "a value is not valid in the character set `%.*s`",
                             STR_ARG(args[1].string));
}

static bool charset_rule(Resolver *r)
{
    const Value *charset = arg_value(r, 1);
    if (!charset)
        return true;
    iconv_t converter = open_converter(r->cx->arena, charset->string, r->call->variant);
    if (converter_failed(converter))
        return refuse(r, DIAG_CALL_REFUSED, 1, "there is no character set `%.*s`",
                      STR_ARG(charset->string));
    iconv_close(converter);
    return true;
}

static void *allocate_for_zlib(void *arena, uInt count, uInt size)
{
    Buf *space = arena;
    size_t bytes = arena_footprint((size_t)count * size);
    if (bytes > space->capacity - space->length)
        return NULL;
    space->length += bytes;
    return space->data + space->length - bytes;
}

static void free_nothing(void *arena UNUSED, void *memory UNUSED)
{
}

KERNEL(deserialize)
{
    enum { CHUNK = 1 << 12, INFLATE_SPACE = 1 << 16, GZIP_WINDOW = 15 + 16 };
    Str format = args[1].string;
    if (str_equal(format, STR("json-0.2")))
        return args[0];
    if (!str_equal(format, STR("gzip")) && !str_equal(format, STR("gzip(json-2.0)")))
        return eval_fail(site->eval, "`deserialize` knows no format `%.*s`", STR_ARG(format));
    Str packed = from_base64(site, args).string;
    /* zlib works in memory set aside beforehand, so that running out of it later leaks nothing. */
    Buf space = result_buffer(site), out = result_buffer(site);
    buf_reserve(&space, INFLATE_SPACE);
    z_stream stream = {.next_in = (const Bytef *)packed.data,
                       .avail_in = (uInt)packed.length,
                       .zalloc = allocate_for_zlib,
                       .zfree = free_nothing,
                       .opaque = &space};
    int status = inflateInit2(&stream, GZIP_WINDOW);
    while (status == Z_OK && check_result_size(site, out.length)) {
        stream.next_out = (Bytef *)buf_reserve(&out, CHUNK);
        stream.avail_out = CHUNK;
        status = inflate(&stream, Z_NO_FLUSH);
        out.length += CHUNK - stream.avail_out;
    }
    return status == Z_STREAM_END
               ? buffer_value(&out)
               : eval_fail(site->eval, "a value of `deserialize` is not gzip in base 64");
}

static const Function functions[] = {
    SCALAR("ascii", HIVE_ALL, STRICT, "int(string)", first_byte,
           "ascii(text): the code of its first byte, or 0"),
    SCALAR("chr", HIVE_ALL, STRICT, "string(bigint) string(double)", character_of,
           "chr(n): the character whose code is n modulo 256"),
    SCALAR("bin", HIVE_ALL, STRICT, "string(bigint)", in_binary, "bin(n): n in base 2"),
    SCALAR("hex", HIVE_ALL, STRICT, "string(string) string(binary) string(int) string(bigint)",
           in_hexadecimal, "hex(x): a number in base 16, or two such digits for each byte"),
    SCALAR("unhex", HIVE_ALL, STRICT, "binary(string)", from_hexadecimal,
           "unhex(text): the bytes that pairs of hexadecimal digits stand for"),
    SCALAR("conv", HIVE_ALL, STRICT, "string(string,int,int)", change_base,
           "conv(number, from, to): a number rewritten from one base in another"),
    SCALAR("base64", HIVE_ALL, STRICT, "string(binary)", to_base64,
           "base64(bytes): the bytes in base 64"),
    SCALAR("unbase64", HIVE_ALL, STRICT, "binary(string)", from_base64,
           "unbase64(text): the bytes that base 64 stands for"),
    SCALAR("encode", HIVE_ALL, STRICT, "binary <- text text", recode,
           "encode(text, charset): its bytes in a character set", .rule = charset_rule,
           .variant = ENCODE),
    SCALAR("decode", HIVE_ALL, STRICT, "string <- binary|null text", recode,
           "decode(bytes, charset): the text of bytes in a character set", .rule = charset_rule,
           .variant = DECODE),
    SCALAR("deserialize", HIVE_4, STRICT | PLAIN_COUNT, "string <- text text", deserialize,
           "deserialize(text, format): a metastore message, unpacked"),
};
DEFINE_FAMILY(encoding, functions);
