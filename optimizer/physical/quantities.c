/* Row counts and sizes, as people read them. */
#include "optimizer/physical/physical.h"

/* Three significant digits at most, and the index of the unit. */
static unsigned print_scaled(Buf *out, double number)
{
    enum { LARGEST_UNIT = 6 };
    unsigned unit = 0;
    for (; number >= 999.5 && unit < LARGEST_UNIT; unit++)
        number /= 1000;
    int64_t tenths = (int64_t)((number < 1e15 ? number : 1e15) * 10 + 0.5);
    if (!unit || tenths >= 1000) {
        buf_int(out, (tenths + 4) / 10);
        return unit;
    }
    buf_int(out, tenths / 10);
    buf_char(out, '.');
    buf_int(out, tenths % 10);
    return unit;
}

void print_count(Buf *out, double count)
{
    static const char *const UNITS[] = {"", "K", "M", "G", "T", "P", "E"};
    buf_text(out, UNITS[print_scaled(out, count)]);
}

void print_bytes(Buf *out, double bytes)
{
    static const char *const UNITS[] = {" B", " KB", " MB", " GB", " TB", " PB", " EB"};
    buf_text(out, UNITS[print_scaled(out, bytes)]);
}
