/* Walks a preprocessor's output, and follows its line markers to tell where each line came from. */
#ifndef OPARI_WRAP_LINES_H
#define OPARI_WRAP_LINES_H

#include <glib.h>
#include <stdbool.h>

/* A raw string literal does not end a line, so a line that starts with '#' is a directive. */
typedef struct {
    const char *start;
    const char *end; /* at the line break, or the end of the text */
    unsigned number;
    const char *file; /* within the last marker, after the opening quote */
    int file_length;
    bool in_system_header;
    unsigned next_number;
    const char *text_end;
} Line;

Line line_before(const GString *text);
bool line_advance(Line *line);

/* What follows the prefix, if the line starts with it. Otherwise NULL. */
const char *line_after(const Line *line, const char *prefix);

char *line_file_name(const Line *line);

#endif
