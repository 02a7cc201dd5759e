/* Fills in the $variables of a rule's text. */
#ifndef OPARI_REWRITE_TEMPLATE_H
#define OPARI_REWRITE_TEMPLATE_H

#include "opari/rewrite/site.h"

/* The slot's lines that apply to the site, joined by the separator. Empty lines are dropped. */
char *template_expand(const Site *site, Slot slot, const char *separator);

/* One of a slot's lines, with line breaks between those of any definition in it. */
char *template_expand_line(const Site *site, const RuleLine *line);

bool template_knows(const RuleSet *rules, const char *name);

/* The first reference in a slot's text that has no meaning there, or NULL. */
const char *template_find_unknown(const RuleSet *rules, const char *text, Slot slot);

#endif
