#include "opari/wrap/dependencies.h"

static bool writes_to_a_stream(const Invocation *invocation)
{
    const Argument *file = invocation_last(invocation, OPTION_DEPENDENCY_FILE);
    return file && (g_str_equal(file->value, "-") || g_str_has_prefix(file->value, "/dev/"));
}

bool dependencies_need_original(const Invocation *invocation)
{
    if (invocation->traits & OPTION_SOURCE_FILES || writes_to_a_stream(invocation))
        return true;
    return invocation->traits & OPTION_DEPENDENCIES && invocation_links(invocation);
}

void dependencies_add_options(Words *command, const Invocation *invocation)
{
    if (dependencies_need_original(invocation))
        return;
    for (const Argument *argument = invocation->arguments; argument->word; argument++)
        if (argument->traits & OPTION_DEPENDENCIES)
            invocation_add_argument(command, argument);

    /* With no -o, both names come from the source, under -E as under -c. */
    if (!invocation->output || !(invocation->traits & OPTION_DEPENDENCY_ON))
        return;
    if (!(invocation->traits & OPTION_DEPENDENCY_FILE)) {
        g_autofree char *file = source_with_suffix(invocation->output, ".d");
        words_add(command, "-MF", file, NULL);
    }
    if (!(invocation->traits & OPTION_DEPENDENCY_TARGET))
        words_add(command, "-MQ", invocation->output, NULL);
}
