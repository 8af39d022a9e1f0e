/* The lines that end a run. */
#include "backends/lint/output.h"

enum { NAMED_TABLES = 3 };

static void write_count(Buf *out, const char *before, size_t count, const char *one,
                        const char *many)
{
    buf_format(out, "%s%zu %s", before, count, count == 1 ? one : many);
}

static void write_undefined_tables(Buf *out, const LintResult *result)
{
    Map names = {0};
    VEC_FOREACH (file, result->files)
        VEC_FOREACH (name, (*file)->undefined_tables)
            map_put(out->arena, &names, *name, name);
    if (!names.entries.count)
        return;
    write_count(out, "Not checked: the columns of ", names.entries.count,
                "table that no file defines", "tables that no file defines");
    for (uint32_t i = 0; i < names.entries.count && i < NAMED_TABLES; i++) {
        buf_text(out, i ? ", " : " (");
        terminal_write(out, names.entries.items[i].key, false);
    }
    buf_format(out, "%s).\n  Add the DDL to the repository, or pass it with -i FILE.\n",
               names.entries.count > NAMED_TABLES ? ", ..." : "");
}

void lint_write_summary(Buf *out, const LintResult *result, bool fixes_were_written)
{
    size_t statements = 0, fixes = 0, fixable = 0, by_severity[SEVERITY_ERROR + 1] = {0},
           by_rule[LINT_RULE_COUNT] = {0};
    VEC_FOREACH (file, result->files) {
        statements += (*file)->statements;
        fixes += (*file)->fixes;
    }
    VEC_FOREACH (finding, result->findings) {
        by_severity[finding->finding.severity]++;
        by_rule[finding->rule]++;
        fixable += finding->fix_text && finding->finding.severity != SEVERITY_NOTE;
    }
    write_count(out, "Checked ", statements, "statement", "statements");
    write_count(out, " in ", result->files.count, "file", "files");
    write_count(out, ": ", by_severity[SEVERITY_ERROR], "error", "errors");
    write_count(out, ", ", by_severity[SEVERITY_WARNING], "warning", "warnings");
    if (by_severity[SEVERITY_NOTE])
        write_count(out, ", ", by_severity[SEVERITY_NOTE], "note", "notes");
    if (result->known)
        buf_format(out, "; %u more in the baseline", result->known);
    if (fixes)
        buf_format(out, "; %zu %s", fixes, fixes_were_written ? "fixed" : "to fix");
    else if (fixable)
        buf_format(out, "; --fix mends %zu", fixable);
    buf_text(out, ".\n");

    write_undefined_tables(out, result);
    if (by_rule[LINT_ID_other_dialect])
        write_count(out, "Not checked: ", by_rule[LINT_ID_other_dialect],
                    "file for another engine.\n", "files for other engines.\n");
    if (by_rule[LINT_ID_version_dependent])
        write_count(out, "", by_rule[LINT_ID_version_dependent],
                    "note depends on the version of Hive.\n",
                    "notes depend on the version of Hive.\n");
    if (by_rule[LINT_ID_version_dependent])
        buf_text(out,
                 "  State it with --hive-version, or with `hive-version` in " CONFIG_NAME ".\n");
}
