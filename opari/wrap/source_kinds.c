#include "opari/wrap/source_kinds.h"

#include <glib.h>
#include <string.h>

static const SourceKind kinds[] = {
    {"c", INPUT_SOURCE, LANGUAGE_C, " .c "},
    {"c++", INPUT_SOURCE, LANGUAGE_CXX, " .cpp .cc .cp .cxx .c++ .C .CPP "},
    {"cpp-output", INPUT_PREPROCESSED, LANGUAGE_C, " .i "},
    {"c++-cpp-output", INPUT_PREPROCESSED, LANGUAGE_CXX, " .ii "},
    {"c-header", INPUT_HEADER, .suffixes = " .h "},
    {"c++-header", INPUT_HEADER, .suffixes = " .hpp .hh .H .hp .hxx .HPP .h++ .tcc "},
    {"f95", INPUT_SOURCE, LANGUAGE_FORTRAN, " .f90 .f95 .f03 .f08 "},
    {"f95-cpp-input", INPUT_SOURCE, LANGUAGE_FORTRAN, " .F90 .F95 .F03 .F08 "},
    {"f77", INPUT_SOURCE, LANGUAGE_FORTRAN, " .f .for .ftn "},
    {"f77-cpp-input", INPUT_SOURCE, LANGUAGE_FORTRAN, " .F .FOR .FTN .fpp .FPP "},
    {"", INPUT_FOREIGN, .suffixes = " .s .S .sx .m .mm .M .cu .hip .cl .ll .cppm "},
    {"", INPUT_BINARY, .suffixes = " .o .a .so .lo .obj .bc "},
};
static const SourceKind *const kinds_end = kinds + G_N_ELEMENTS(kinds);

static const char *suffix_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : path + strlen(path);
}

static const SourceKind *find_by_suffix(const char *path)
{
    g_autofree char *wanted = g_strconcat(" ", suffix_of(path), " ", NULL);
    for (const SourceKind *kind = kinds; kind < kinds_end; kind++)
        if (strstr(kind->suffixes, wanted))
            return kind;
    return NULL;
}

const SourceKind *source_kind_for(Language language, InputRole role)
{
    const SourceKind *kind = kinds;
    while (kind->role != role || (role < INPUT_HEADER && kind->language != language))
        kind++;
    return kind;
}

const SourceKind *source_kind_find(const char *path, const char *x_name)
{
    if (!x_name) {
        const SourceKind *kind = find_by_suffix(path);
        return kind ? kind : source_kind_for(LANGUAGE_C, INPUT_BINARY);
    }
    for (const SourceKind *kind = kinds; kind < kinds_end; kind++)
        if (g_str_equal(kind->name, x_name))
            return kind;
    return source_kind_for(LANGUAGE_C, INPUT_FOREIGN);
}

bool source_kind_is_evident(const char *path)
{
    return find_by_suffix(path) || strstr(path, ".so.");
}

char *source_kind_file_name(const SourceKind *kind, const char *path, const char *infix)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *usual = kind->suffixes + 1;
    g_autofree char *suffix = g_strdup_printf("%s%.*s", infix, (int)strcspn(usual, " "), usual);
    return source_with_suffix(name, suffix);
}

char *source_with_suffix(const char *path, const char *suffix)
{
    return g_strdup_printf("%.*s%s", (int)(suffix_of(path) - path), path, suffix);
}
