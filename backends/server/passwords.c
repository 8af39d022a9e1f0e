/* Reads a password file, and checks logins against it. */
#include "backends/server/passwords.h"

#include <sys/stat.h>

#include "ast/base/file.h"

const char *passwords_read(Passwords *passwords, Arena *arena, const char *path)
{
    *passwords = (Passwords){.are_required = true};
    Str text;
    struct stat facts;
    int error = file_read(arena, path, &text);
    if (error)
        return strerror(error);
    if (stat(path, &facts) != 0 || facts.st_mode & (S_IROTH | S_IWOTH))
        return "every user can read or change it; run chmod 600 on it";
    if (memchr(text.data, '\0', text.length))
        return "it is not in UTF-8";
    str_take_prefix(&text, STR("\xEF\xBB\xBF"));
    for (unsigned number = 1; text.length; number++) {
        Str line = {text.data, strcspn(text.data, "\r\n")};
        text = str_slice(text, line.length, text.length);
        str_take_prefix(&text, STR("\r"));
        str_take_prefix(&text, STR("\n"));
        line = str_trim(line);
        if (!line.length || line.data[0] == '#')
            continue;
        size_t colon = strcspn(line.data, ":");
        if (!colon || colon + 1 >= line.length)
            return str_format(arena, "line %u is not user:password", number).data;
        Str user = str_trim(str_slice(line, 0, colon));
        if (map_get(&passwords->by_user, user))
            return str_format(arena, "line %u names a user again", number).data;
        map_put(arena, &passwords->by_user, user,
                str_copy(arena, str_trim(str_slice(line, colon + 1, line.length))).data);
    }
    return passwords->by_user.entries.count ? NULL : "it names no user";
}

bool passwords_accept(const Passwords *passwords, Str user, Str password)
{
    if (!passwords->are_required)
        return true;
    Str right = str_from(map_get(&passwords->by_user, user));
    if (!right.length)
        return false;
    /* The time taken must not tell how much of a guess is right. */
    volatile size_t difference = right.length ^ password.length;
    for (size_t i = 0; i < password.length; i++)
        difference |= (unsigned char)(password.data[i] ^ right.data[i % right.length]);
    return !difference;
}
