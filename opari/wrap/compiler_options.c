#include "opari/wrap/compiler_options.h"

#include <glib.h>
#include <string.h>

enum {
    SEARCH = OPTION_PREPROCESSOR | OPTION_PARSER,
    DEPEND = OPTION_DEPENDENCIES,
    LINK = OPTION_LINKER
};

static const CompilerOption options[] = {
    /* What the call makes. */
    {"-o", FORM_EITHER, OPTION_OUTPUT},
    {"--output", FORM_SEPARATE, OPTION_OUTPUT},
    {"--output=", FORM_JOINED, OPTION_OUTPUT},
    {"-x", FORM_EITHER, OPTION_LANGUAGE},
    {"--language", FORM_SEPARATE, OPTION_LANGUAGE},
    {"--language=", FORM_JOINED, OPTION_LANGUAGE},
    {"-c", FORM_FLAG, OPTION_NO_LINK},
    {"--compile", FORM_FLAG, OPTION_NO_LINK},
    {"-S", FORM_FLAG, OPTION_NO_LINK},
    {"--assemble", FORM_FLAG, OPTION_NO_LINK},
    {"-fsyntax-only", FORM_FLAG, OPTION_NO_LINK},
    {"-E", FORM_FLAG, OPTION_NO_CODE},
    {"--preprocess", FORM_FLAG, OPTION_NO_CODE},
    {"-M", FORM_FLAG, OPTION_NO_CODE},
    {"--dependencies", FORM_FLAG, OPTION_NO_CODE},
    {"-MM", FORM_FLAG, OPTION_NO_CODE},
    {"--user-dependencies", FORM_FLAG, OPTION_NO_CODE},
    {"-###", FORM_FLAG, OPTION_NO_CODE},
    {"--analyze", FORM_FLAG, OPTION_NO_CODE},
    {"-emit-ast", FORM_FLAG, OPTION_NO_CODE},
    {"--precompile", FORM_FLAG, OPTION_NO_CODE},
    {"--help", FORM_JOINED, OPTION_NO_CODE},
    {"--version", FORM_FLAG, OPTION_NO_CODE},
    {"-dumpfullversion", FORM_FLAG, OPTION_NO_CODE},
    {"-dumpmachine", FORM_FLAG, OPTION_NO_CODE},
    {"-dumpspecs", FORM_FLAG, OPTION_NO_CODE},
    {"-dumpversion", FORM_FLAG, OPTION_NO_CODE},
    {"-print-", FORM_JOINED, OPTION_NO_CODE},
    {"--print-", FORM_JOINED, OPTION_NO_CODE},
    {"-show", FORM_JOINED, OPTION_NO_CODE}, /* an MPI wrapper's */
    {"--showme", FORM_JOINED, OPTION_NO_CODE},

    /* Preprocessing. */
    {"-A", FORM_EITHER, OPTION_PREPROCESSOR},
    {"-D", FORM_EITHER, SEARCH},
    {"--define-macro", FORM_EITHER, SEARCH},
    {"-U", FORM_EITHER, SEARCH},
    {"--undefine-macro", FORM_EITHER, SEARCH},
    {"-F", FORM_EITHER, 0},
    {"-I", FORM_EITHER, SEARCH},
    {"--include", FORM_EITHER, SEARCH},
    {"--include-directory", FORM_EITHER, SEARCH},
    {"-cxx-isystem", FORM_EITHER, SEARCH},
    {"-idirafter", FORM_EITHER, SEARCH},
    {"-iframework", FORM_EITHER, SEARCH},
    {"-imacros", FORM_EITHER, SEARCH},
    {"--imacros", FORM_EITHER, SEARCH},
    {"-imultilib", FORM_EITHER, OPTION_PREPROCESSOR},
    {"-include", FORM_EITHER, SEARCH},
    {"-include-pch", FORM_SEPARATE, OPTION_PREPROCESSOR},
    {"-iprefix", FORM_EITHER, SEARCH},
    {"-iquote", FORM_EITHER, SEARCH},
    {"-isysroot", FORM_EITHER, OPTION_PARSER},
    {"-isystem", FORM_EITHER, SEARCH},
    {"-isystem-after", FORM_EITHER, SEARCH},
    {"-ivfsoverlay", FORM_EITHER, SEARCH},
    {"-iwithprefix", FORM_EITHER, SEARCH},
    {"-iwithprefixbefore", FORM_EITHER, SEARCH},
    {"-iwithsysroot", FORM_EITHER, SEARCH},
    {"-nostdinc", FORM_JOINED, SEARCH},
    {"-finput-charset=", FORM_JOINED, OPTION_PREPROCESSOR | OPTION_APPLIES_TWICE},
    {"-trigraphs", FORM_FLAG, SEARCH},
    {"-Wp,", FORM_JOINED, OPTION_PREPROCESSOR | OPTION_FORWARDS},
    {"-Xpreprocessor", FORM_SEPARATE, OPTION_PREPROCESSOR | OPTION_FORWARDS},
    {"-Xclang", FORM_SEPARATE, OPTION_FORWARDS},

    /* These change what -E prints, or are reported as unused by it. */
    {"-C", FORM_FLAG, OPTION_AFTER_CPP},
    {"-CC", FORM_FLAG, OPTION_AFTER_CPP},
    {"-P", FORM_FLAG, OPTION_AFTER_CPP},
    {"-dD", FORM_FLAG, OPTION_AFTER_CPP},
    {"-dI", FORM_FLAG, OPTION_AFTER_CPP},
    {"-dM", FORM_FLAG, OPTION_AFTER_CPP},
    {"-dN", FORM_FLAG, OPTION_AFTER_CPP},
    {"-dU", FORM_FLAG, OPTION_AFTER_CPP},
    {"-fdebug-cpp", FORM_FLAG, OPTION_AFTER_CPP},
    {"-fdirectives-only", FORM_FLAG, OPTION_AFTER_CPP | OPTION_PREPROCESSOR | OPTION_APPLIES_TWICE},
    {"-fpch-preprocess", FORM_FLAG, OPTION_AFTER_CPP},
    {"-frewrite-includes", FORM_FLAG, OPTION_AFTER_CPP | OPTION_PREPROCESSOR},
    {"-ftime-trace", FORM_JOINED, OPTION_AFTER_CPP},
    {"-Wa,", FORM_JOINED, OPTION_AFTER_CPP},
    {"-Xassembler", FORM_SEPARATE, OPTION_AFTER_CPP},
    {"-mllvm", FORM_SEPARATE, OPTION_AFTER_CPP},

    /* Dependency files, and other files that describe the source. */
    {"-MD", FORM_FLAG, DEPEND | OPTION_DEPENDENCY_ON},
    {"--write-dependencies", FORM_FLAG, DEPEND | OPTION_DEPENDENCY_ON},
    {"-MMD", FORM_FLAG, DEPEND | OPTION_DEPENDENCY_ON},
    {"--write-user-dependencies", FORM_FLAG, DEPEND | OPTION_DEPENDENCY_ON},
    {"-MF", FORM_EITHER, DEPEND | OPTION_DEPENDENCY_FILE},
    {"-MT", FORM_EITHER, DEPEND | OPTION_DEPENDENCY_TARGET},
    {"-MQ", FORM_EITHER, DEPEND | OPTION_DEPENDENCY_TARGET},
    {"-MG", FORM_FLAG, DEPEND},
    {"-MP", FORM_FLAG, DEPEND},
    {"-MV", FORM_FLAG, DEPEND},
    {"-fpch-deps", FORM_FLAG, DEPEND},
    {"-fdeps-", FORM_JOINED, DEPEND | OPTION_SOURCE_FILES},
    {"-MJ", FORM_EITHER, DEPEND | OPTION_SOURCE_FILES},
    {"-dependency-file", FORM_SEPARATE, DEPEND | OPTION_SOURCE_FILES},
    {"-serialize-diagnostics", FORM_SEPARATE, DEPEND | OPTION_SOURCE_FILES},
    {"--serialize-diagnostics", FORM_SEPARATE, DEPEND | OPTION_SOURCE_FILES},
    {"-save-temps", FORM_JOINED, OPTION_AFTER_CPP | OPTION_SOURCE_FILES},
    {"--save-temps", FORM_JOINED, OPTION_AFTER_CPP | OPTION_SOURCE_FILES},
    {"-aux-info", FORM_SEPARATE, OPTION_AFTER_CPP | OPTION_SOURCE_FILES},
    {"-dumpbase", FORM_SEPARATE, OPTION_AFTER_CPP | OPTION_SOURCE_FILES},
    {"-dumpbase-ext", FORM_SEPARATE, OPTION_AFTER_CPP},
    {"-dumpdir", FORM_SEPARATE, OPTION_AFTER_CPP | OPTION_SOURCE_FILES},

    /* Compiling. */
    {"-ansi", FORM_FLAG, OPTION_PARSER},
    {"-std=", FORM_JOINED, OPTION_PARSER},
    {"--std", FORM_EITHER, OPTION_PARSER},
    {"-fms-extensions", FORM_FLAG, OPTION_PARSER},
    {"-fopenmp", FORM_FLAG, OPTION_PARSER},
    {"--sysroot", FORM_EITHER, OPTION_PARSER},
    {"-fdebug-prefix-map=", FORM_JOINED, OPTION_PREFIX_MAP},
    {"-ffile-prefix-map=", FORM_JOINED, OPTION_PREFIX_MAP},
    {"-fmacro-prefix-map=", FORM_JOINED, OPTION_PREFIX_MAP},
    {"-fprofile-use", FORM_JOINED, OPTION_PROFILE_USE},
    {"-foffload=", FORM_JOINED, OPTION_GCC_OFFLOAD},
    {"-femulated-tls", FORM_FLAG, OPTION_EMULATED_TLS},
    {"-fopenmp-targets=", FORM_JOINED, OPTION_DEVICES | OPTION_AFTER_CPP},
    {"--offload-arch=", FORM_JOINED, OPTION_DEVICES | OPTION_AFTER_CPP},
    {"-Xopenmp-target", FORM_SEPARATE, OPTION_AFTER_CPP},
    {"-Xopenmp-target=", FORM_JOINED_AND_SEPARATE, OPTION_AFTER_CPP},
    {"-Xarch_", FORM_JOINED_AND_SEPARATE, 0},
    {"-B", FORM_EITHER, 0},
    {"-G", FORM_EITHER, 0},
    {"-Xanalyzer", FORM_SEPARATE, 0},
    {"-Xcuda-ptxas", FORM_SEPARATE, OPTION_AFTER_CPP},
    {"-arch", FORM_SEPARATE, 0},
    {"--config", FORM_SEPARATE, 0},
    {"-fdebug-compilation-dir", FORM_SEPARATE, 0},
    {"-fintrinsic-modules-path", FORM_SEPARATE, 0},
    {"-gcc-toolchain", FORM_SEPARATE, 0},
    {"--param", FORM_SEPARATE, 0},
    {"-resource-dir", FORM_SEPARATE, 0},
    {"-specs", FORM_SEPARATE, 0},
    {"--specs", FORM_SEPARATE, 0},
    {"-target", FORM_SEPARATE, 0},
    {"-undef", FORM_FLAG, 0},
    {"-wrapper", FORM_SEPARATE, 0},

    /* Fortran. */
    {"-cpp", FORM_FLAG, SEARCH | OPTION_APPLIES_TWICE},
    {"-nocpp", FORM_FLAG, OPTION_PARSER | OPTION_AFTER_CPP},
    {"-fpreprocessed", FORM_FLAG, OPTION_PARSER},
    {"-ffixed-", FORM_JOINED, OPTION_PARSER},
    {"-ffree-", FORM_JOINED, OPTION_PARSER},
    {"-fd-lines-as-", FORM_JOINED, OPTION_PARSER},
    {"-fimplicit-none", FORM_FLAG, OPTION_PARSER},
    {"-fno-implicit-none", FORM_FLAG, OPTION_PARSER},
    {"-fautomatic", FORM_FLAG, OPTION_PARSER},
    {"-fno-automatic", FORM_FLAG, OPTION_PARSER},
    {"-fmax-stack-var-size=", FORM_JOINED, OPTION_PARSER},
    {"-std=f95", FORM_FLAG, OPTION_PARSER | OPTION_SOURCE_FILES}, /* only the original obeys it */
    {"-J", FORM_EITHER, 0},

    /* Linking. */
    {"-L", FORM_EITHER, LINK},
    {"--library-directory", FORM_EITHER, LINK},
    {"-l", FORM_EITHER, LINK},
    {"-T", FORM_EITHER, LINK},
    {"-e", FORM_SEPARATE, LINK},
    {"-u", FORM_SEPARATE, LINK},
    {"-z", FORM_EITHER, LINK},
    {"-Wl,", FORM_JOINED, LINK},
    {"-Xlinker", FORM_SEPARATE, LINK},
    {"--for-linker", FORM_EITHER, LINK},
    {"-Xoffload-linker", FORM_JOINED_AND_SEPARATE, LINK},
    {"-fuse-ld=", FORM_JOINED, LINK},
    {"--ld-path=", FORM_JOINED, LINK},
    {"-no-pie", FORM_FLAG, LINK},
    {"-nodefaultlibs", FORM_FLAG, LINK},
    {"-nostartfiles", FORM_FLAG, LINK},
    {"-nostdlib", FORM_FLAG, LINK},
    {"-pie", FORM_FLAG, LINK},
    {"-r", FORM_FLAG, LINK | OPTION_RELOCATABLE},
    {"-Wl,-r", FORM_FLAG, LINK | OPTION_RELOCATABLE},
    {"-Wl,--relocatable", FORM_FLAG, LINK | OPTION_RELOCATABLE},
    {"-rdynamic", FORM_FLAG, LINK},
    {"-rpath", FORM_SEPARATE, LINK},
    {"-s", FORM_FLAG, LINK},
    {"-shared", FORM_JOINED, LINK},
    {"-static-lib", FORM_JOINED, LINK},
    {"-static-openmp", FORM_FLAG, LINK},
    {"-static", FORM_FLAG, OPTION_STATIC}, /* Clang defines a macro for it */
    {"--static", FORM_FLAG, OPTION_STATIC},
    {"-static-pie", FORM_FLAG, LINK | OPTION_STATIC},
};

static gboolean fits(const CompilerOption *option, const char *word)
{
    if (option->form == FORM_FLAG || option->form == FORM_SEPARATE)
        return g_str_equal(word, option->name);
    return g_str_has_prefix(word, option->name);
}

const CompilerOption *compiler_option_find(const char *word)
{
    const CompilerOption *best = NULL;
    for (const CompilerOption *option = options; option < options + G_N_ELEMENTS(options); option++)
        if (fits(option, word) && (!best || strlen(option->name) > strlen(best->name)))
            best = option;
    return best;
}
