/* Matches name by name with fnmatch, going back only to the latest `**`. */
#include "backends/repository/glob.h"

#include <fnmatch.h>
#include <limits.h>

static Str take_name(Str *path)
{
    const char *slash = memchr(path->data, '/', path->length);
    Str name = str_slice(*path, 0, slash ? (size_t)(slash - path->data) : path->length);
    *path = str_slice(*path, name.length + (slash != NULL), path->length);
    return name;
}

static bool name_matches(Str pattern, Str name)
{
    char pattern_text[PATH_MAX], name_text[NAME_MAX + 1];
    if (pattern.length >= sizeof pattern_text || name.length >= sizeof name_text)
        return false;
    *(char *)mempcpy(pattern_text, pattern.data, pattern.length) = '\0';
    *(char *)mempcpy(name_text, name.data, name.length) = '\0';
    return fnmatch(pattern_text, name_text, 0) == 0;
}

static bool names_match(Str pattern, Str path)
{
    Str retry_pattern = {0}, retry_path = {0};
    while (path.length) {
        Str wanted = take_name(&pattern);
        if (str_equal(wanted, STR("**"))) {
            if (!pattern.length)
                return true;
            retry_pattern = pattern;
            retry_path = path;
        } else if (!name_matches(wanted, take_name(&path))) {
            if (!retry_pattern.data)
                return false;
            take_name(&retry_path);
            pattern = retry_pattern;
            path = retry_path;
        }
    }
    return !pattern.length;
}

bool glob_matches(Str pattern, Str path, bool is_folder)
{
    if (str_ends_with(pattern, STR("/"))) {
        if (!is_folder)
            return false;
        pattern.length--;
    }
    if (!memchr(pattern.data, '/', pattern.length)) {
        const char *slash = memrchr(path.data, '/', path.length);
        return name_matches(
            pattern, slash ? str_slice(path, (size_t)(slash + 1 - path.data), path.length) : path);
    }
    size_t start = str_starts_with(pattern, STR("./")) ? 2 : pattern.data[0] == '/';
    return names_match(str_slice(pattern, start, pattern.length), path);
}

bool glob_covers(Str pattern, Str file)
{
    for (size_t end = 0; end < file.length; end++)
        if (file.data[end] == '/' && glob_matches(pattern, str_slice(file, 0, end), true))
            return true;
    return glob_matches(pattern, file, false);
}
