#include "grammar/fortran_declarations.h"

#include "fortran_parser.h"
#include "grammar/fortran_reader.h"
#include "grammar/fortran_text.h"

static int kind_in(FortranContext context, const char *text)
{
    g_autoptr(GString) shape = fortran_shape(text);
    return fortran_scan(shape, context);
}

static bool is_plain_declaration(int kind, const char *text)
{
    if (kind == F_PREAMBLE)
        return !fortran_after(text, "entry");
    if (kind == F_DECLARATION)
        return g_ascii_strcasecmp(text, "save") != 0;
    return kind == F_INCLUDE || kind == F_TYPE || kind == F_END_TYPE || kind == F_INTERFACE;
}

bool fortran_only_declares(const FortranLines *lines)
{
    FortranContext context = CONTEXT_BODY;
    unsigned interfaces = 0;
    for (guint i = 0; i < lines->statements->len; i++) {
        const char *text = fortran_text(lines, i);
        int kind = kind_in(context, text);
        if (interfaces == 0 && !is_plain_declaration(kind, text))
            return false;
        if (kind == F_TYPE || kind == F_END_TYPE)
            context = kind == F_TYPE ? CONTEXT_TYPE : CONTEXT_BODY;
        interfaces += kind == F_INTERFACE;
        interfaces -= interfaces > 0 && kind_in(CONTEXT_CONTAINED, text) == F_END_INTERFACE;
    }
    return interfaces == 0 && context == CONTEXT_BODY;
}

static bool has_implicit(const FortranLines *lines, bool none)
{
    for (guint i = 0; i < lines->statements->len; i++) {
        const char *rules = fortran_after(fortran_text(lines, i), "implicit");
        if (rules && (fortran_after(rules, "none") != NULL) == none)
            return true;
    }
    return false;
}

bool fortran_forbids_implicit_types(const FortranLines *lines)
{
    return has_implicit(lines, true);
}

bool fortran_gives_implicit_types(const FortranLines *lines)
{
    return has_implicit(lines, false);
}
