#include "opari/base/installation.h"

#include "opari/base/command.h"

#include <stdlib.h>

char *installation_path(const char *part)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *program = g_file_read_link("/proc/self/exe", &error);
    if (!program)
        exit(command_fail("cannot tell where Opari is installed: %s", error->message));
    g_autofree char *bin = g_path_get_dirname(program);
    g_autofree char *prefix = g_path_get_dirname(bin);
    return g_build_filename(prefix, part, NULL);
}
