/* One JSON array out of records that several threads make. */
#include "cmd/json_array.h"

#include "cmd/options.h"

void json_array_item(Buf *out, const json_t *record)
{
    buf_text(out, ",\n");
    json_append(out, record, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
}

/* Only the writer knows which item comes first: it turns that one's comma into the bracket. */
void json_array_write(bool *begun, Str out, Str err)
{
    if (out.length && !*begun) {
        cli_write(NULL, STR("["), STR(""));
        out = str_slice(out, 1, out.length);
        *begun = true;
    }
    cli_write(NULL, out, err);
}

void json_array_end(bool begun)
{
    cli_write(NULL, begun ? STR("\n]\n") : STR("[]\n"), STR(""));
}
