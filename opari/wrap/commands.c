#include "opari/wrap/commands.h"

#include "opari/wrap/fortran.h"
#include "opari/wrap/response_file.h"
#include "opari/wrap/scratch.h"

#include <string.h>
#include <unistd.h>

/* GCC hands its options on in one variable, and Linux limits one of those to 128 KiB. */
enum { LONGEST_COMMAND = 100 * 1024 };

static char *const gcc_macro_warnings[] = {
    "-Wno-address",    "-Wno-duplicated-branches",  "-Wno-implicit-fallthrough",
    "-Wno-logical-op", "-Wno-tautological-compare", NULL};

static char *const clang_macro_warnings[] = {
    "-Wno-unknown-warning-option", "-Wno-constant-logical-operand",
    "-Wno-extra-semi-stmt",        "-Wno-gnu-line-marker",
    "-Wno-parentheses-equality",   "-Wno-self-assign",
    "-Wno-tautological-compare",   "-Wno-unreachable-code",
    "-Wno-unused-value",           NULL};

static const Translation *find_unit(Translation *const *units, const Argument *input)
{
    for (Translation *const *unit = units; *unit; unit++)
        if ((*unit)->input->word == input->word)
            return *unit;
    return NULL;
}

static const char *original_of(const Argument *input, const Translation *unit)
{
    return unit && unit->blanked ? unit->blanked : input->word;
}

Words *commands_original(const Invocation *invocation, Translation *const *units, unsigned without)
{
    for (Translation *const *unit = units; *unit; unit++)
        if ((*unit)->blanked_whole)
            without |= OPTION_DEPENDENCIES | OPTION_APPLIES_TWICE;
    Words *command = preprocess_start_command(invocation);
    for (Translation *const *unit = units; *unit; unit++)
        if ((*unit)->blanked)
            fortran_add_copy_options(command, (*unit)->input, (*unit)->blanked);
    for (const Argument *argument = invocation->arguments; argument->word; argument++) {
        if (argument->kind)
            words_add(command, original_of(argument, find_unit(units, argument)), NULL);
        else if (!(argument->traits & without))
            invocation_add_argument(command, argument);
    }
    for (Translation *const *unit = units; *unit; unit++) {
        words_add_all(command, words_vector((*unit)->blanking));
        /* The profile that guides GCC is the instrumented code's, and cannot fit the original. */
        if (invocation->traits & OPTION_PROFILE_USE && (*unit)->instrumented &&
            (*unit)->source.family == FAMILY_GCC)
            words_add(command, "-Wno-coverage-mismatch", "-Wno-missing-profile", NULL);
    }
    return command;
}

static bool reads_any_source(const Invocation *invocation, Translation *const *units)
{
    for (const Argument *argument = invocation->arguments; argument->word; argument++) {
        if (!argument->kind || argument->kind->role == INPUT_BINARY)
            continue;
        const Translation *unit = find_unit(units, argument);
        if (!unit || !unit->stand_in || unit->as_written)
            return true;
    }
    return false;
}

/* Every unit's language is spelled out: after an -x, g++ no longer takes a .c file for C++. */
static void add_input(Words *command, const Argument *input, const Translation *unit,
                      const char **x_name)
{
    bool replaced = unit && unit->stand_in && !translation_is_remapped(unit);
    const char *wanted = input->x_name ? input->x_name : "none";
    InputRole role = replaced && !unit->as_written ? INPUT_PREPROCESSED : input->kind->role;
    if (unit && unit->source.family != FAMILY_UNKNOWN)
        wanted = translation_kind(unit, role)->name;
    if (!g_str_equal(wanted, *x_name))
        words_add(command, "-x", wanted, NULL);
    *x_name = wanted;
    words_add(command, replaced ? unit->stand_in : original_of(input, unit), NULL);
}

/* GCC reads a stand-in as written from its own folder, and is told to act as if in the source's. */
static void add_source_folder(Words *command, const Translation *unit)
{
    if (fortran_is_input(unit->input) && (unit->stand_in || unit->blanked))
        fortran_add_copy_options(command, unit->input,
                                 unit->stand_in ? unit->stand_in : unit->blanked);
    if (!unit->stand_in || !unit->as_written || translation_is_remapped(unit))
        return;
    const char *source = unit->input->word;
    g_autofree char *folder = g_path_get_dirname(source);
    g_autofree char *map = g_strconcat("-ffile-prefix-map=", unit->stand_in, "=", source, NULL);
    words_add(command, "-iquote", folder, map, NULL);
}

static void add_options_for_unit(Words *command, const Translation *unit)
{
    if (!unit->instrumented)
        words_add_all(command, words_vector(unit->blanking));
    if (!unit->stand_in)
        return;
    if (fortran_is_input(unit->input)) {
        fortran_allow_c_binding(command, unit->invocation);
        return;
    }
    if (translation_is_remapped(unit))
        translation_add_remapping(command, unit->input->word, unit->stand_in);
    /* The preprocessor has judged both already, and now all macros and many options are unused. */
    words_add(command, "-Wno-unused-macros", NULL);
    if (unit->source.family == FAMILY_CLANG)
        words_add(command, "-Qunused-arguments", NULL);
}

static bool has_fortran_stand_in(Translation *const *units)
{
    for (Translation *const *unit = units; *unit; unit++)
        if ((*unit)->stand_in && fortran_is_input((*unit)->input))
            return true;
    return false;
}

/* Options are shared by all inputs, so some can be dropped or added only if none is a source. */
static void replace_sources(const Invocation *invocation, Translation *const *units)
{
    if (!(invocation->traits & (OPTION_APPLIES_TWICE | OPTION_DEVICES)) &&
        !has_fortran_stand_in(units))
        return;
    for (Translation *const *unit = units; *unit; unit++)
        translation_stand_in_for_itself(*unit);
}

Words *commands_instrumented(const Invocation *invocation, Translation *const *units,
                             unsigned without)
{
    replace_sources(invocation, units);
    bool reads_source = reads_any_source(invocation, units);
    /* Fortran still needs -I, for modules and INCLUDE lines. */
    unsigned done = fortran_is_compiled(invocation) ? OPTION_APPLIES_TWICE : OPTION_PREPROCESSOR;
    without |= OPTION_DEPENDENCIES | OPTION_LANGUAGE | (reads_source ? 0 : done);
    Words *command =
        reads_source ? preprocess_start_command(invocation) : invocation_start_command(invocation);
    for (Translation *const *unit = units; *unit && reads_source; unit++)
        add_source_folder(command, *unit);
    const char *x_name = "none";
    for (const Argument *argument = invocation->arguments; argument->word; argument++) {
        if (argument->kind)
            add_input(command, argument, find_unit(units, argument), &x_name);
        else if (!(argument->traits & without))
            invocation_add_argument(command, argument);
    }
    for (Translation *const *unit = units; *unit; unit++)
        add_options_for_unit(command, *unit);
    if (!reads_source && has_fortran_stand_in(units))
        words_add(command, FORTRAN_NAMED_COPIES, NULL);
    return command;
}

void commands_hush_macro_warnings(Words *command, CompilerFamily family)
{
    words_add_all(command, family == FAMILY_CLANG ? clang_macro_warnings : gcc_macro_warnings);
}

static unsigned first_argument(const Invocation *invocation)
{
    return g_strv_length(words_vector(invocation->compiler));
}

void commands_keep_colours(Words *command, const Invocation *invocation)
{
    const char *terminal = g_getenv("TERM");
    if (isatty(STDERR_FILENO) && terminal && !g_str_equal(terminal, "dumb"))
        g_ptr_array_insert(command, (int)first_argument(invocation),
                           g_strdup("-fdiagnostics-color=always"));
}

void commands_shorten(Words *command, const Invocation *invocation)
{
    unsigned first = first_argument(invocation);
    g_autoptr(GString) text = response_file_text(words_vector(command) + first);
    if (text->len <= LONGEST_COMMAND)
        return;
    g_autofree char *path = scratch_write("arguments", text);
    g_autofree char *reference = g_strconcat("@", path, NULL);
    g_ptr_array_remove_range(command, first, command->len - 1 - first);
    words_add(command, reference, NULL);
}
