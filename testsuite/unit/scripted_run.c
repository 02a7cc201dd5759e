#include "testsuite/unit/scripted_run.h"

#include "opari/base/installation.h"

#include <stdio.h>
#include <stdlib.h>

static char *top_folder;

static void remove_top_folder(void)
{
    char *command[] = {"rm", "-rf", top_folder, NULL};
    g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL);
}

static char *new_folder_name(void)
{
    static unsigned count;
    if (!top_folder) {
        top_folder = g_dir_make_tmp("opari-test-XXXXXX", NULL);
        atexit(remove_top_folder);
    }
    return g_strdup_printf("%s/%u", top_folder, ++count);
}

Run *scripted_run(const char *script)
{
    g_autofree char *folder = new_folder_name();
    g_autofree char *file = g_strconcat(folder, ".script", NULL);
    g_autofree char *setting = g_strconcat("POMP_DIR=", folder, NULL);
    char *environment[] = {setting, "POMP_MODE=trace", "POMP_QUIET=1", NULL};
    g_autofree char *player = installation_path("../bin/opari-play");
    char *command[] = {player, file, NULL};
    g_autoptr(GError) error = NULL;
    Run *run = NULL;
    if (g_file_set_contents_full(file, script, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error) &&
        g_spawn_sync(NULL, command, environment, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, NULL,
                     &error))
        run = run_open(folder, &error);
    if (!run) {
        fprintf(stderr, "the script gave no run: %s\n", error->message);
        exit(EXIT_FAILURE);
    }
    return run;
}
