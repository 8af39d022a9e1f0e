/* Runs .test files, whose format tests/README.md describes. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ast/base/buffer.h"
#include "ast/base/file.h"

typedef struct {
    Arena *arena;
    const char *path, *folder;
    StrVec lines;
    uint32_t at;
    Buf updated;
    unsigned passed, failed;
} CaseFile;

static StrVec split_lines(Arena *arena, Str text)
{
    StrVec lines = {0};
    for (size_t start = 0, at = 0; at < text.length; at++) {
        if (text.data[at] == '\n' || at + 1 == text.length) {
            vec_push(arena, &lines, str_slice(text, start, at + 1));
            start = at + 1;
        }
    }
    return lines;
}

static bool line_starts(const CaseFile *file, uint32_t index, const char *prefix)
{
    return index < file->lines.count && str_starts_with(file->lines.items[index], str_from(prefix));
}

static bool at_next_case(const CaseFile *file)
{
    uint32_t index = file->at;
    while (line_starts(file, index, "# "))
        index++;
    return file->at == file->lines.count || line_starts(file, index, "$ ");
}

static bool at_separator(const CaseFile *file)
{
    return line_starts(file, file->at, "----\n") || line_starts(file, file->at, "---- snapshot\n");
}

static Str take_line(CaseFile *file)
{
    Str line = file->lines.items[file->at++];
    buf_str(&file->updated, line);
    return line;
}

static Str without_final_newlines(Str text)
{
    while (str_ends_with(text, STR("\n")))
        text.length--;
    return text;
}

static Str take_part(CaseFile *file, bool ends_at_separator)
{
    Buf part = buf_new(file->arena);
    while (!at_next_case(file) && !(ends_at_separator && at_separator(file)))
        buf_str(&part, take_line(file));
    return without_final_newlines(buf_view(&part));
}

static void write_file(const char *path, Str content)
{
    FILE *stream = fopen(path, "w");
    if (!stream || fwrite(content.data, 1, content.length, stream) != content.length ||
        fclose(stream) != 0) {
        perror(path);
        exit(2);
    }
}

static const char *in_folder(const CaseFile *file, const char *name)
{
    return str_format(file->arena, "%s/%s", file->folder, name).data;
}

static Str run_command(const CaseFile *file, Str command, Str input)
{
    write_file(in_folder(file, "input"), str_format(file->arena, "%.*s\n", STR_ARG(input)));
    Str script = str_format(file->arena, "cd %s/work && { %.*s\n} <../input >../output 2>&1",
                            file->folder, STR_ARG(command));
    int status = system(script.data);
    Str output = STR("");
    file_read(file->arena, in_folder(file, "output"), &output);
    Buf actual = buf_new(file->arena);
    buf_str(&actual, without_final_newlines(output));
    if (status != 0)
        buf_format(&actual, "%s[exit %d]", actual.length ? "\n" : "",
                   WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    return buf_view(&actual);
}

static void show_difference(const CaseFile *file, Str expected, Str actual)
{
    write_file(in_folder(file, "expected"), str_format(file->arena, "%.*s\n", STR_ARG(expected)));
    write_file(in_folder(file, "actual"), str_format(file->arena, "%.*s\n", STR_ARG(actual)));
    fflush(stdout);
    if (system(str_format(file->arena, "cd %s && diff -au expected actual", file->folder).data) < 0)
        perror("diff");
}

static void run_case(CaseFile *file)
{
    uint32_t line = file->at + 1;
    Str command = take_line(file);
    command = without_final_newlines(str_slice(command, 2, command.length));
    Str input = take_part(file, true);
    bool is_snapshot = at_separator(file) && str_ends_with(take_line(file), STR("snapshot\n"));
    size_t expected_start = file->updated.length;
    Str expected = take_part(file, false);
    Str actual = run_command(file, command, input);

    if (str_equal(expected, actual)) {
        file->passed++;
    } else if (is_snapshot && getenv("HQLC_UPDATE")) {
        file->updated.length = expected_start;
        buf_str(&file->updated, actual);
        buf_text(&file->updated, file->at < file->lines.count ? "\n\n" : "\n");
        file->passed++;
    } else {
        printf("%s:%u: $ %.*s\n", file->path, line, STR_ARG(command));
        show_difference(file, expected, actual);
        file->failed++;
    }
}

static void run_file(CaseFile *file)
{
    char folder[] = "/tmp/hqlc-case-XXXXXX";
    Str text;
    file->folder = mkdtemp(folder);
    if (!file->folder || file_read(file->arena, file->path, &text) != 0 ||
        system(str_format(file->arena, "mkdir %s/work", folder).data) != 0) {
        perror(file->path);
        exit(2);
    }
    file->lines = split_lines(file->arena, text);
    while (file->at < file->lines.count) {
        if (line_starts(file, file->at, "$ "))
            run_case(file);
        else
            take_line(file);
    }
    if (!str_equal(text, buf_view(&file->updated)))
        write_file(file->path, buf_view(&file->updated));
    if (system(str_format(file->arena, "rm -rf %s", folder).data) != 0)
        perror(folder);
}

int main(int argc, char **argv)
{
    Arena arena;
    arena_init(&arena, NULL);
    setenv("PATH", str_format(&arena, "%s:%s", HQLC_BINARY_DIR, getenv("PATH")).data, true);
    setenv("ROOT", HQLC_SOURCE_DIR, true);
    setenv("TZ", "UTC", true);
    setenv("LC_ALL", "C.UTF-8", true);
    unsigned passed = 0, failed = 0;
    for (int i = 1; i < argc; i++) {
        CaseFile file = {.arena = &arena, .path = argv[i], .updated = buf_new(&arena)};
        run_file(&file);
        passed += file.passed;
        failed += file.failed;
    }
    arena_release(&arena);
    printf("%u passed, %u failed\n", passed, failed);
    return failed || !passed;
}
