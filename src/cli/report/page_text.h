/* The files of page/, which the build joins. The data go between these two strings. */
#ifndef PH_CLI_REPORT_PAGE_TEXT_H
#define PH_CLI_REPORT_PAGE_TEXT_H

extern const unsigned char cli_page_start[], cli_page_end[];

#endif
