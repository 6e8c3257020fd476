#include "cli/report/report.h"

#include "cli/report/page_text.h"
#include "cli/report/summary.h"
#include "cli/side_files.h"

/* The page has room for so many bytes of each detail, over all its files. */
static const struct {
    const char *name;
    size_t room;
} details[CLI_DETAIL_COUNT] = {
    [CLI_DETAIL_MISSES] = {"misses", 4 << 20},
    [CLI_DETAIL_CODE] = {"code", 32 << 20},
};

struct cli_report {
    cli *c;
    const char *const *outputs;
    cli_report_entry *entries;
    size_t used[CLI_DETAIL_COUNT];
    cli_fragment page;
};

cli_report *cli_new_report(cli *c, const char *const *outputs)
{
    if (!c->report)
        return NULL;
    ph_arena arena = ph_arena_create(&c->context);
    cli_report *report = PH_NEW(&arena, cli_report);
    report->c = c;
    report->outputs = outputs;
    report->entries = PH_NEW_ARRAY(&arena, cli_report_entry, c->operands.count);
    return report;
}

cli_report_entry *cli_entry_of(cli_report *report, uint32_t index)
{
    return report ? &report->entries[index] : NULL;
}

void cli_admit_entry(cli_report *report, uint32_t index)
{
    for (int detail = 0; detail < CLI_DETAIL_COUNT; detail++) {
        cli_fragment *fragment = &report->entries[index].details[detail];
        bool is_first = report->used[detail] == 0;
        if (!is_first && report->used[detail] + fragment->size > details[detail].room)
            cli_free_fragment(fragment);
        report->used[detail] += fragment->size;
    }
}

static void write_details(FILE *stream, const cli_report_entry *entry, uint32_t index)
{
    for (int detail = 0; detail < CLI_DETAIL_COUNT; detail++)
        if (entry->details[detail].text)
            (void)fprintf(stream, "<script type=\"application/json\" id=\"%s-%u\">%s</script>\n",
                          details[detail].name, index, entry->details[detail].text);
}

static void write_page(void *argument)
{
    cli_report *report = argument;
    cli *c = report->c;
    /* Only now that the outputs exist is every other name of theirs known. */
    cli_protect_outputs(&c->context, "--report", c->report, report->outputs, c->operands.count);
    for (uint32_t i = 0; i < c->operands.count; i++)
        if (report->entries[i].includes_page)
            ph_fail(&c->context, PH_NO_POSITION, "--report would replace a file that '%s' includes",
                    report->entries[i].input);
    bool is_whole = cli_open_fragment(&report->page);
    for (uint32_t i = 0; i < c->operands.count; i++)
        is_whole &= !report->entries[i].ran_out_of_memory;
    if (!is_whole)
        ph_fail_for_memory(&c->context);

    FILE *stream = report->page.stream;
    (void)fputs((const char *)cli_page_start, stream);
    (void)fputs("<script type=\"application/json\" id=\"summary\">", stream);
    cli_write_summary(stream, c, report->entries);
    (void)fputs("</script>\n", stream);
    for (uint32_t i = 0; i < c->operands.count; i++)
        write_details(stream, &report->entries[i], i);
    (void)fputs((const char *)cli_page_end, stream);
    if (!cli_close_fragment(&report->page))
        ph_fail_for_memory(&c->context);
    ph_write_file(&c->context, c->report, (ph_bytes){report->page.text, report->page.size});
}

bool cli_write_report(cli_report *report)
{
    cli *c = report->c;
    const char *outer = c->context.subject;
    c->context.subject = strcmp(c->report, "-") == 0 ? "<stdout>" : c->report;
    bool is_written = ph_try(&c->context, write_page, report);
    c->context.subject = outer;
    cli_free_fragment(&report->page);
    for (uint32_t i = 0; i < c->operands.count; i++)
        cli_free_entry(&report->entries[i]);
    return is_written;
}
