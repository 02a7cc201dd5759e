#include "opari/rewrite/input_file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static void refuse(const char *path, const char *text, size_t length, const char *why,
                   Diagnostics *diagnostics)
{
    g_autoptr(Source) source = source_new(path, text, length);
    diagnose_error(diagnostics, source, length, "%s", why);
}

static const char *why_unreadable(const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return g_strerror(errno);
    if (S_ISDIR(status.st_mode))
        return "it is a folder";
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
        return "it is a device";
    return (size_t)status.st_size > SOURCE_SIZE_LIMIT ? "it is larger than 1 GiB" : NULL;
}

GString *input_file_read(const char *path, Diagnostics *diagnostics)
{
    g_autofree char *text = NULL;
    size_t length = 0;
    g_autoptr(GError) error = NULL;
    const char *why = why_unreadable(path);
    if (why || !g_file_get_contents(path, &text, &length, &error)) {
        g_autofree char *message =
            g_strconcat("cannot read the file: ", why ? why : error->message, NULL);
        refuse(path, "", 0, message, diagnostics);
        return NULL;
    }
    if (g_str_has_prefix(text, "\xFF\xFE") || g_str_has_prefix(text, "\xFE\xFF")) {
        refuse(path, "", 0, "the file is UTF-16, which compilers do not read; save it as UTF-8",
               diagnostics);
        return NULL;
    }
    if (strlen(text) < length) {
        refuse(path, text, strlen(text), "this is a binary file, not text: it has a NUL byte here",
               diagnostics);
        return NULL;
    }
    /* A GString's fields are public, and taking the buffer over saves a copy of a large text. */
    GString *string = g_string_new(NULL);
    g_free(string->str);
    *string = (GString){g_steal_pointer(&text), length, length + 1};
    return string;
}
