/* What a client sends to `serve`, bare or in frames. */
#include "backends/server/wire.h"

#include <sys/socket.h>
#include <unistd.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* A call's version, empty name and number, so that most inputs get as far as its body. */
    static const char HEAD[] = "\0\0\xff\xff\x80\1\0\1\0\0\0\0\0\0\0\1";
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        abort();
    Wire wire = {.socket = ends[0], .is_framed = fuzz_choice(data, size, 2)};
    size_t skipped = wire.is_framed ? 0 : 4;
    Str body = fuzz_text(data, size);
    send(ends[1], HEAD + skipped, sizeof HEAD - 1 - skipped, MSG_DONTWAIT);
    send(ends[1], body.data, body.length, MSG_DONTWAIT);
    close(ends[1]);
    Arena arena;
    arena_init(&arena, NULL);
    for (Message message; wire_read(&wire, &arena, UINT16_MAX, &message);)
        arena_reset(&arena);
    arena_release(&arena);
    close(ends[0]);
    return 0;
}
