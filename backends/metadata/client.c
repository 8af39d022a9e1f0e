/* Before each statement goes a query that only prints a mark, so the output can be cut into answers
 * whatever else the client prints: beeline's frames or tabs, headers, prompts and timings. */
#include "backends/metadata/client.h"

#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ast/base/file.h"
#include "ast/print.h"
#include "backends/session/pasted.h"

#define MARK "hqlc-mark-"
#define MARK_HEADER "hqlc_mark"
#define HIDDEN "(hidden)"

enum { SHOWN_LINES = 8 };

/* The length of what leads up to a secret at the text's start, or 0; and what ends the secret. */
static size_t secret_after(const char *text, const char **enders)
{
    static const char *const WORDS[] = {"password", "passwd",     "pwd",        "secret",
                                        "token",    "credential", "access.key", "account.key"};
    *enders = "@";
    if (!strncmp(text, "://", 3)) {
        size_t user = 3 + strcspn(text + 3, ":/@' \n");
        return text[user] == ':' && text[user + 1 + strcspn(text + user + 1, "/@;' \n")] == '@'
                   ? user + 1
                   : 0;
    }
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        size_t at = strlen(WORDS[i]);
        if (strncasecmp(text, WORDS[i], at) != 0)
            continue;
        while (isalnum((unsigned char)text[at]) || (text[at] && strchr("._-", text[at])))
            at++;
        bool is_property = !strncmp(text + at, "'='", 3);
        *enders = is_property ? "'" : ";&,'\" \n";
        return is_property ? at + 3 : text[at] == '=' ? at + 1 : 0;
    }
    return 0;
}

Str without_secrets(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (const char *at = str_copy(arena, text).data, *enders; at && *at;) {
        size_t lead = secret_after(at, &enders);
        buf_str(&out, (Str){at, lead + !lead});
        at += lead + !lead;
        if (lead && !strchr(enders, *at))
            buf_text(&out, HIDDEN);
        while (lead && !strchr(enders, *at))
            at += 1 + (at[0] == '\\' && at[1]);
    }
    return buf_view(&out);
}

/* Also hides the word after the command's -p, wherever the client repeats it. */
static Str shown_message(const Client *client, Str text)
{
    const char *option = strstr(client->command, " -p ");
    const char *start = option ? option + 4 + strspn(option + 4, " ") : "";
    bool is_quoted = *start == '\'' || *start == '"';
    Str password = {start + is_quoted,
                    strcspn(start + is_quoted, is_quoted ? (char[]){*start, 0} : " ")};
    Buf out = buf_new(client->arena);
    for (text = str_trim(without_secrets(client->arena, text)); text.length;) {
        if (password.length && str_take_prefix(&text, password)) {
            buf_text(&out, HIDDEN);
        } else {
            buf_char(&out, text.data[0]);
            text = str_slice(text, 1, text.length);
        }
    }
    Str message = buf_view(&out);
    size_t from = message.length;
    for (unsigned lines = 0; from && (message.data[from - 1] != '\n' || ++lines < SHOWN_LINES);)
        from--;
    return str_slice(message, from, message.length);
}

static int read_back(Arena *arena, int descriptor, Str *text)
{
    return lseek(descriptor, 0, SEEK_SET) < 0 ? errno
                                              : file_read_descriptor(arena, descriptor, text);
}

/* What the client prints stays in memory. Returns 0 or an errno value. */
static int run_client(Client *client, const char *script_path, Str *out, Str *err)
{
    int outputs[] = {memfd_create("out", MFD_CLOEXEC), memfd_create("err", MFD_CLOEXEC)};
    char *arguments[] = {"sh",
                         "-c",
                         (char *)str_format(client->arena, "%s -f \"$1\"", client->command).data,
                         "sh",
                         (char *)script_path,
                         NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, outputs[0], STDOUT_FILENO);
    error = error ? error : posix_spawn_file_actions_adddup2(&actions, outputs[1], STDERR_FILENO);
    pid_t child;
    error = error ? error : posix_spawn(&child, "/bin/sh", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (!error && waitpid(child, NULL, 0) < 0)
        error = errno;
    error = error ? error : read_back(client->arena, outputs[0], out);
    error = error ? error : read_back(client->arena, outputs[1], err);
    close(outputs[0]);
    close(outputs[1]);
    client->calls++;
    return error;
}

static Str script_for(Arena *arena, Questions questions, uint32_t first)
{
    Buf script = buf_new(arena);
    Str database = {0};
    for (uint32_t i = first; i <= questions.count; i++) {
        buf_format(&script, "SELECT '" MARK "%u' AS " MARK_HEADER ";\n", i);
        const Question *question = i < questions.count ? questions.items[i] : NULL;
        if (question && question->database.data && !str_equal(database, question->database)) {
            buf_text(&script, "USE ");
            ast_print_name(&script, database = question->database);
            buf_text(&script, ";\n");
        }
        if (question)
            buf_format(&script, "%.*s;\n", STR_ARG(question->statement));
    }
    return buf_view(&script);
}

static bool call(Client *client, Str script, Str *out, Str *err)
{
    const char *folder = getenv("TMPDIR");
    char *path = (char *)str_format(client->arena, "%s/hqlc-pull-XXXXXX",
                                    folder && *folder ? folder : "/tmp")
                     .data;
    int descriptor = mkstemp(path);
    int error = descriptor < 0 ? errno : file_replace(client->arena, path, script);
    error = error ? error : run_client(client, path, out, err);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(path);
    }
    if (error)
        client->trouble = str_format(client->arena, "cannot start the client: %s", strerror(error));
    return !error;
}

static StrVec cells_of(Arena *arena, Str line, char separator)
{
    StrVec cells = {0};
    for (size_t start = 0, i = 0; i <= line.length; i++) {
        if (i < line.length && line.data[i] != separator)
            continue;
        Str cell = str_trim(str_slice(line, start, i));
        vec_push(arena, &cells, str_equal(cell, STR("NULL")) ? STR("") : cell);
        start = i + 1;
    }
    return cells;
}

/* Gives the number of the last mark, or -1. */
static int64_t read_answers(Arena *arena, Questions questions, Str output)
{
    int64_t current = -1;
    bool has_headers = false, has_frames = false, awaits_header = false;
    while (output.length) {
        Str line = pasted_take_line(&output);
        has_frames |= pasted_is_rule(line);
        bool is_framed = has_frames && pasted_unframe(&line);
        Str content = str_trim(line);
        if (str_equal(content, STR(MARK_HEADER))) {
            has_headers = true;
        } else if (str_take_prefix(&content, STR(MARK))) {
            current = strtol(content.data, NULL, 10);
            awaits_header = has_headers;
        } else if (current < 0 || current >= questions.count || has_frames != is_framed ||
                   pasted_is_chatter(line)) {
            continue;
        } else if (awaits_header) {
            awaits_header = !content.length;
        } else {
            Question *question = questions.items[current];
            StrVec whole = {arena_copy(arena, &line, sizeof line), 1, 1};
            vec_push(arena, &question->rows,
                     question->is_text ? whole : cells_of(arena, line, is_framed ? '|' : '\t'));
        }
    }
    return current;
}

bool client_ask(Client *client, Questions questions)
{
    Arena *arena = client->arena;
    for (uint32_t first = 0; first < questions.count;) {
        Str out = {0}, err = {0};
        if (!call(client, script_for(arena, questions, first), &out, &err))
            return false;
        int64_t reached = read_answers(arena, questions, out);
        Str message = shown_message(client, str_trim(err).length ? err : out);
        if (reached < first) {
            client->trouble = str_format(arena, "the client answered no query%s%.*s",
                                         message.length ? ":\n" : "", STR_ARG(message));
            return false;
        }
        if (reached >= questions.count)
            break;
        questions.items[reached]->failure = message;
        questions.items[reached]->rows.count = 0;
        first = (uint32_t)reached + 1;
    }
    return true;
}
