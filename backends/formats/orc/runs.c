/* ORC's runs of bytes, booleans and integers. Sums wrap, as the writers' differences did. */
#include "backends/formats/orc/orc.h"

const TypeKind ORC_KINDS[ORC_KIND_COUNT] = {
    TYPE_BOOLEAN,        TYPE_TINYINT, TYPE_SMALLINT, TYPE_INT,       TYPE_BIGINT,  TYPE_FLOAT,
    TYPE_DOUBLE,         TYPE_STRING,  TYPE_BINARY,   TYPE_TIMESTAMP, TYPE_ARRAY,   TYPE_MAP,
    TYPE_STRUCT,         TYPE_UNION,   TYPE_DECIMAL,  TYPE_DATE,      TYPE_VARCHAR, TYPE_CHAR,
    TYPE_TIMESTAMP_LOCAL};

const CodecName ORC_CODECS[ORC_CODEC_COUNT + 1] = {
    {"NONE", CODEC_NONE}, {"ZLIB", CODEC_DEFLATE}, {"SNAPPY", CODEC_SNAPPY}, {"LZO", CODEC_LZO},
    {"LZ4", CODEC_LZ4},   {"ZSTD", CODEC_ZSTD},    {"BROTLI", CODEC_BROTLI}};

enum { SHORTEST_REPEAT = 3, LONGEST_BYTE_REPEAT = 130, MOST_BYTE_LITERALS = 128 };
enum { RUN_REPEAT, RUN_DIRECT, RUN_PATCHED, RUN_DELTA };

static const uint8_t WIDTHS[32] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                                   17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64};

static unsigned width_code(unsigned bits)
{
    unsigned code = 0;
    while (code + 1 < COUNT_OF(WIDTHS) && WIDTHS[code] < bits)
        code++;
    return code;
}

uint8_t byte_runs_next(ByteRuns *runs)
{
    if (!runs->left) {
        uint8_t head = take_byte(&runs->in);
        runs->repeats = head < 0x80;
        runs->left = runs->repeats ? head + SHORTEST_REPEAT : 256 - head;
        runs->value = runs->repeats ? take_byte(&runs->in) : 0;
    }
    runs->left--;
    return runs->repeats ? runs->value : take_byte(&runs->in);
}

size_t byte_runs_read_falses(ByteRuns *runs, uint8_t *falses, size_t count)
{
    size_t trues = 0;
    for (size_t i = 0; i < count;) {
        if (!runs->bits_left && count - i >= 8) {
            /* The product puts each bit at the top of a byte of its own, the first bit lowest. */
            uint64_t ones = byte_runs_next(runs) * 0x8040201008040201 >> 7 & 0x0101010101010101;
            trues += ones * 0x0101010101010101 >> 56;
            ones ^= 0x0101010101010101;
            memcpy(falses + i, &ones, sizeof ones);
            i += 8;
            continue;
        }
        if (!runs->bits_left) {
            runs->bits = byte_runs_next(runs);
            runs->bits_left = 8;
        }
        falses[i] = !(runs->bits >> --runs->bits_left & 1);
        trues += !falses[i++];
    }
    return trues;
}

static size_t repeats_at(Str bytes, size_t at)
{
    size_t count = 1;
    while (count < LONGEST_BYTE_REPEAT && at + count < bytes.length &&
           bytes.data[at + count] == bytes.data[at])
        count++;
    return count;
}

void byte_runs_put(Buf *out, Str bytes)
{
    for (size_t at = 0, count; at < bytes.length; at += count) {
        count = repeats_at(bytes, at);
        bool repeats = count >= SHORTEST_REPEAT;
        while (!repeats && count < MOST_BYTE_LITERALS && at + count < bytes.length &&
               repeats_at(bytes, at + count) < SHORTEST_REPEAT)
            count++;
        buf_char(out, (char)(repeats ? count - SHORTEST_REPEAT : -count));
        buf_str(out, str_slice(bytes, at, at + (repeats ? 1 : count)));
    }
}

static inline void unpack(Input *in, unsigned width, bool is_signed, int64_t *numbers, size_t count)
{
    const char *bytes = take_bytes(in, (count * width + 7) / 8).data;
    if (in->failed) {
        memset(numbers, 0, count * sizeof *numbers);
        return;
    }
    for (size_t i = 0, bit = 0; i < count; i++, bit += width) {
        uint64_t word;
        memcpy(&word, bytes + bit / 8, sizeof word);
        word = be64toh(word) << bit % 8 >> (64 - width);
        numbers[i] = is_signed ? zigzag_decode(word) : (int64_t)word;
    }
}

static int64_t take_number(IntegerRuns *runs)
{
    return runs->is_signed ? take_zigzag(&runs->in) : (int64_t)take_varint(&runs->in);
}

/* In groups of eight, for speed: `numbers` always has room for the longest run. */
static size_t fill_steps(int64_t *numbers, size_t count, int64_t first, int64_t step)
{
    WordPair pair = {(uint64_t)first, (uint64_t)first + (uint64_t)step};
    for (size_t i = 0; i < count; i += 8)
#pragma GCC unroll 4
        for (size_t j = 0; j < 8; j += 2, pair += 2 * (uint64_t)step)
            *(WordPair *)(numbers + i + j) = pair;
    return count;
}

static size_t take_version_1(IntegerRuns *runs, int64_t *numbers)
{
    uint8_t head = take_byte(&runs->in);
    if (head < 0x80) {
        int step = take_byte(&runs->in);
        return fill_steps(numbers, head + SHORTEST_REPEAT, take_number(runs),
                          step > INT8_MAX ? step - 256 : step);
    }
    for (size_t i = 0; i < 256U - head; i++)
        numbers[i] = take_number(runs);
    return 256U - head;
}

/* Small offsets from a base; the high bits of the few large ones come after. */
static void take_patched(Input *in, unsigned width, int64_t *numbers, size_t count)
{
    unsigned sizes = take_byte(in), list = take_byte(in);
    unsigned base_size = (sizes >> 5) + 1, patch_width = WIDTHS[sizes & 31];
    uint64_t base = take_big_endian(in, base_size), sign = UINT64_C(1) << (8 * base_size - 1);
    base = base & sign ? -(base ^ sign) : base;
    int64_t patches[31];
    unpack(in, width, false, numbers, count);
    unpack(in, WIDTHS[width_code(patch_width + (list >> 5) + 1)], false, patches, list & 31);
    for (size_t i = 0, at = 0; i < (list & 31) && input_check(in, patch_width < 64 && width < 64);
         i++) {
        uint64_t entry = (uint64_t)patches[i];
        at += entry >> patch_width;
        if (input_check(in, at < count))
            numbers[at] |= (int64_t)((entry & ((UINT64_C(1) << patch_width) - 1)) << width);
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int64_t)((uint64_t)numbers[i] + base);
}

static size_t take_version_2(IntegerRuns *runs, int64_t *numbers)
{
    Input *in = &runs->in;
    unsigned head = take_byte(in), code = head >> 1 & 31;
    if (head >> 6 == RUN_REPEAT) {
        uint64_t bits = take_big_endian(in, (head >> 3) + 1);
        return fill_steps(numbers, (head & 7) + SHORTEST_REPEAT,
                          runs->is_signed ? zigzag_decode(bits) : (int64_t)bits, 0);
    }
    size_t count = ((head & 1) << 8 | take_byte(in)) + 1;
    if (head >> 6 == RUN_PATCHED) {
        take_patched(in, WIDTHS[code], numbers, count);
    } else if (head >> 6 == RUN_DIRECT && runs->is_signed) {
        unpack(in, WIDTHS[code], true, numbers, count);
    } else if (head >> 6 == RUN_DIRECT) {
        unpack(in, WIDTHS[code], false, numbers, count);
    } else {
        int64_t first = take_number(runs), step = take_zigzag(in);
        if (!code || count <= 2)
            return fill_steps(numbers, count, first, step);
        fill_steps(numbers, 2, first, step);
        unpack(in, WIDTHS[code], false, numbers + 2, count - 2);
        for (size_t i = 2; i < count; i++)
            numbers[i] = (int64_t)((uint64_t)numbers[i - 1] +
                                   (step < 0 ? -(uint64_t)numbers[i] : (uint64_t)numbers[i]));
    }
    return count;
}

void integer_runs_read(IntegerRuns *runs, int64_t *numbers, size_t count)
{
    size_t (*take_run)(IntegerRuns *, int64_t *) =
        runs->is_version_2 ? take_version_2 : take_version_1;
    for (size_t taken; count; numbers += taken, count -= taken) {
        if (runs->given == runs->count && count >= ORC_LONGEST_RUN) {
            taken = take_run(runs, numbers);
            continue;
        }
        if (runs->given == runs->count) {
            runs->count = (uint32_t)take_run(runs, runs->run);
            runs->given = 0;
        }
        taken = runs->count - runs->given < count ? runs->count - runs->given : count;
        memcpy(numbers, runs->run + runs->given, taken * sizeof *numbers);
        runs->given += (uint32_t)taken;
    }
}

/* Writing uses two kinds of run: equal steps, and packed numbers. */

static uint64_t stored_bits(int64_t number, bool is_signed)
{
    return is_signed ? zigzag_encode(number) : (uint64_t)number;
}

/* How many numbers from the first on are an equal step apart. */
static size_t equal_steps(const int64_t *numbers, size_t count)
{
    size_t length = 1;
    for (int64_t step, first_step = 0; length < count; length++, first_step = step)
        if (__builtin_sub_overflow(numbers[length], numbers[length - 1], &step) ||
            (length > 1 && step != first_step))
            break;
    return length;
}

static void put_packed(Buf *out, const int64_t *numbers, size_t count, bool is_signed)
{
    uint64_t all = 0;
    for (size_t i = 0; i < count; i++)
        all |= stored_bits(numbers[i], is_signed);
    unsigned code = width_code(bit_width(all)), width = WIDTHS[code], held = 0;
    put_big_endian(out, RUN_DIRECT << 14 | code << 9 | (count - 1), 2);
    UInt128 bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits = bits << width | stored_bits(numbers[i], is_signed);
        if ((held += width) >= 64)
            put_big_endian(out, (uint64_t)(bits >> (held -= 64)), 8);
    }
    if (held)
        put_big_endian(out, (uint64_t)(bits << -held % 8), (held + 7) / 8);
}

void integer_runs_put(Buf *out, const int64_t *numbers, size_t count, bool is_signed)
{
    enum { STEPS_WORTH_A_RUN = 6 };
    for (size_t length; count; numbers += length, count -= length) {
        size_t most = count < ORC_LONGEST_RUN ? count : ORC_LONGEST_RUN;
        length = equal_steps(numbers, most);
        if (length >= STEPS_WORTH_A_RUN) {
            put_big_endian(out, RUN_DELTA << 14 | (length - 1), 2);
            put_varint(out, stored_bits(numbers[0], is_signed));
            put_zigzag(out, numbers[1] - numbers[0]);
            continue;
        }
        for (length = 1; length < most; length++)
            if (equal_steps(numbers + length, most - length) >= STEPS_WORTH_A_RUN)
                break;
        put_packed(out, numbers, length, is_signed);
    }
}
