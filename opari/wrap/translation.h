/* One translation unit of a call: its preprocessed text, and the file that is compiled in its
 * place. */
#ifndef OPARI_WRAP_TRANSLATION_H
#define OPARI_WRAP_TRANSLATION_H

#include "opari/wrap/offload.h"

typedef struct {
    const Invocation *invocation;
    const Argument *input;
    Preprocessed source;
    Offload offload;
    bool instrumented;
    char *stand_in;    /* the path of the file to compile instead of the input, or NULL */
    bool as_written;   /* the stand-in is yet to be preprocessed */
    GString *messages; /* the rewriter's, or what explains why_unmeasured */
    const char *why_unmeasured;
    char *missed_header; /* one with directives, which a stand-in as written does not reach */
    Words *blanking;     /* the options that hide POMP directives when the original is compiled */
    char *blanked;      /* or the path of a copy without them, for a compiler with no such option */
    bool blanked_whole; /* these replace the original by its preprocessed text */
} Translation;

/* Preprocesses and rewrites the input. */
Translation *translation_new(const Invocation *invocation, const Argument *input,
                             const RewriteOptions *options);
void translation_free(Translation *unit);

/* Gives a unit that is not instrumented its plain preprocessed text as a stand-in. */
void translation_stand_in_for_itself(Translation *unit);

void translation_give_up(Translation *unit, const char *why, const GString *details);

/* Whether the stand-in reaches Clang under the input's own name, by translation_add_remapping. */
bool translation_is_remapped(const Translation *unit);
void translation_add_remapping(Words *command, const char *file, const char *stand_in);

/* The kind of the unit's text, before or after it has been preprocessed. */
const SourceKind *translation_kind(const Translation *unit, InputRole role);

/* Describes a text of this unit to the rewriter, with no flags. */
RewriteInput translation_describe(const Translation *unit, const char *path, const GString *text,
                                  bool preprocessed);

/* The file's text, or NULL. */
GString *translation_read_file(const char *path);

#endif
