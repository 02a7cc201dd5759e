/* Gives meaning to the rows of a rule file, and names the place of any fault in them. */
#include "opari/rewrite/rules.h"

#include "grammar/rule_file.h"
#include "opari/rewrite/input_file.h"
#include "opari/rewrite/template.h"

#include <string.h>

extern const char embedded_openmp_rules[], embedded_pomp_rules[];

/* A word's place in each list is its value, or its bit. */
static const char *const slot_words[] = {
    "before", "clauses", "first",   "last", "after", "replace", "kind",    "name",
    "flags",  "group",   "outside", "skip", "text",  "declare", "closing", NULL};
static const char *const fact_words[] = {"preprocessed",
                                         "c++",
                                         "combined",
                                         "standalone",
                                         "device",
                                         "restricted",
                                         "cancellable",
                                         "starts_region",
                                         "explicit_barrier",
                                         "merged_barrier",
                                         "moved_barrier",
                                         "kept_barrier",
                                         "binds_team",
                                         "iterations",
                                         "moves",
                                         "guarded",
                                         "exposed",
                                         "blocks",
                                         NULL};
static const char *const directive_words[] = {
    "block",     "loop",  "standalone",  "declarative", "optional", "separator",
    "routine",   "named", "worksharing", "outlined",    "device",   "sealed",
    "composite", "whole", "scheduling",  "pomp",        NULL};
static const char *const clause_words[] = {"argument",  "list",    "list-first", "value",
                                           "condition", "each",    "private",    "shares",
                                           "seals",     "notable", NULL};
static const char *const language_words[] = {"c", "c++", "fortran", NULL};
static const char *const row_words[] = {"language",  "directive", "clause", "define",
                                        "construct", "spelling",  NULL};
enum { ROW_LANGUAGE, ROW_DIRECTIVE, ROW_CLAUSE, ROW_DEFINE, ROW_CONSTRUCT, ROW_SPELLING };

/* Rules that the rewriter applies of its own accord, with no directive of that name. */
static const char *const special_constructs[] = {"file",  "procedure",  "whole",
                                                 "hoist", "suspension", NULL};

typedef struct {
    RuleSet *rules;
    const Source *source;
    Diagnostics *diagnostics;
} Loader;

static int find_word(const Loader *loader, Span word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (source_equals(loader->source, word, words[i]))
            return i;
    return -1;
}

static int expect_word(const Loader *loader, Span word, const char *const *words)
{
    int index = find_word(loader, word, words);
    if (index < 0) {
        g_autofree char *choices = g_strjoinv(", ", (char **)words);
        diagnose_error(loader->diagnostics, loader->source, word.start, "expected one of: %s",
                       choices);
    }
    return index;
}

static unsigned read_bits(const Loader *loader, const GArray *column, const char *const *words)
{
    unsigned bits = 0;
    for (guint i = 0; i < column->len; i++) {
        int index = expect_word(loader, g_array_index(column, Span, i), words);
        bits |= index < 0 ? 0 : 1U << index;
    }
    return bits;
}

static GStrv read_words(const Loader *loader, const GArray *column)
{
    GStrv words = g_new0(char *, column->len + 1);
    for (guint i = 0; i < column->len; i++)
        words[i] = source_copy(loader->source, g_array_index(column, Span, i));
    return words;
}

static void read_terms(const Loader *loader, const RuleFileRow *row, bool are_directives)
{
    const Vocabulary *vocabulary = loader->rules->vocabulary;
    unsigned traits =
        read_bits(loader, row->columns[1], are_directives ? directive_words : clause_words);
    if (are_directives && __builtin_popcount(traits & DIRECTIVE_ASSOCIATIONS) != 1)
        diagnose_error(loader->diagnostics, loader->source, row->keyword.start,
                       "a directive is exactly one of: block, loop, standalone, declarative, "
                       "optional, separator, routine");
    g_auto(GStrv) names = read_words(loader, row->columns[0]);
    g_auto(GStrv) related = read_words(loader, row->columns[2]);
    for (char **name = names; *name; name++)
        vocabulary_add(are_directives ? vocabulary->directives : vocabulary->clauses, *name, traits,
                       related);
}

static void read_spelling(const Loader *loader, const RuleFileRow *row)
{
    g_auto(GStrv) words = read_words(loader, row->columns[0]);
    if (g_strv_length(words) != 2 ||
        !vocabulary_respell(loader->rules->vocabulary, words[0], words[1]))
        diagnose_error(loader->diagnostics, loader->source, row->keyword.start,
                       "a 'spelling' row has a directive's name, and then another word for it");
}

static Condition read_condition(const Loader *loader, Span word)
{
    Condition condition = {.negated = loader->source->text[word.start] == '!'};
    word.start += condition.negated;
    int fact = find_word(loader, word, fact_words);
    if (fact >= 0) {
        condition.fact = 1U << fact;
        return condition;
    }
    condition.clause = source_copy(loader->source, word);
    if (!g_hash_table_contains(loader->rules->vocabulary->clauses, condition.clause))
        diagnose_error(loader->diagnostics, loader->source, word.start,
                       "'%s' is neither a fact nor a clause", condition.clause);
    return condition;
}

static void condition_clear(gpointer condition)
{
    g_free(((Condition *)condition)->clause);
}

static void line_free(gpointer data)
{
    RuleLine *line = data;
    g_array_unref(line->conditions);
    g_free(line->text);
    g_free(line);
}

static RuleLine *read_line(const Loader *loader, const RuleFileLine *written, Slot slot)
{
    RuleLine *line = g_new(RuleLine, 1);
    line->text = source_copy(loader->source, written->text);
    line->conditions = g_array_new(FALSE, FALSE, sizeof(Condition));
    g_array_set_clear_func(line->conditions, condition_clear);
    for (guint i = 0; i < written->conditions->len; i++) {
        Condition condition = read_condition(loader, g_array_index(written->conditions, Span, i));
        g_array_append_val(line->conditions, condition);
    }
    const char *unknown = template_find_unknown(loader->rules, line->text, slot);
    if (unknown)
        diagnose_error(loader->diagnostics, loader->source,
                       written->text.start + (size_t)(unknown - line->text),
                       "no such variable or definition is known here; write $$ for a dollar sign");
    return line;
}

static void rule_free(gpointer data)
{
    Rule *rule = data;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        g_ptr_array_unref(rule->slots[slot]);
    g_free(rule);
}

static Rule *read_rule(const Loader *loader, const RuleFileRow *row, bool is_definition)
{
    Rule *rule = g_new(Rule, 1);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        rule->slots[slot] = g_ptr_array_new_with_free_func(line_free);
    g_ptr_array_add(loader->rules->rules, rule);
    for (guint i = 0; i < row->lines->len; i++) {
        const RuleFileLine *line = row->lines->pdata[i];
        int slot = expect_word(loader, line->slot, slot_words);
        if (slot >= 0 && (slot == SLOT_TEXT) != is_definition)
            diagnose_error(loader->diagnostics, loader->source, line->slot.start,
                           "a definition has only 'text' lines, and a construct has none");
        else if (slot >= 0)
            g_ptr_array_add(rule->slots[slot], read_line(loader, line, (Slot)slot));
    }
    return rule;
}

static bool names_construct(const RuleSet *rules, const char *name)
{
    size_t suffix = g_str_has_suffix(name, "_body") ? strlen("_body") : 0;
    g_autofree char *directive = g_strndup(name, strlen(name) - suffix);
    return g_strv_contains(special_constructs, name) ||
           g_hash_table_contains(rules->vocabulary->directives, directive);
}

/* A definition can use only earlier ones and is never replaced, so none can contain itself. */
static void add_rule(const Loader *loader, const RuleFileRow *row, bool is_definition)
{
    RuleSet *rules = loader->rules;
    Rule *rule = read_rule(loader, row, is_definition);
    for (guint i = 0; i < row->columns[0]->len; i++) {
        Span word = g_array_index(row->columns[0], Span, i);
        char *name = source_copy(loader->source, word);
        if (is_definition && template_knows(rules, name))
            diagnose_error(loader->diagnostics, loader->source, word.start,
                           "'$%s' already has a meaning", name);
        else if (!is_definition && !names_construct(rules, name))
            diagnose_error(loader->diagnostics, loader->source, word.start,
                           "'%s' is not a directive; a 'directive' row above can declare it", name);
        g_hash_table_replace(is_definition ? rules->definitions : rules->constructs, name, rule);
    }
}

static void check_row_shape(const Loader *loader, const RuleFileRow *row, int kind)
{
    bool has_columns = kind == ROW_DIRECTIVE || kind == ROW_CLAUSE;
    bool has_lines = kind == ROW_DEFINE || kind == ROW_CONSTRUCT;
    const char *fault = NULL;
    if (row->columns[0]->len == 0)
        fault = "needs a name";
    else if (!has_columns && row->columns[1]->len + row->columns[2]->len > 0)
        fault = "has only one column";
    else if (!has_lines && row->lines->len > 0)
        fault = "has no indented lines";
    if (fault)
        diagnose_error(loader->diagnostics, loader->source, row->keyword.start, "a '%s' row %s",
                       row_words[kind], fault);
}

bool rule_set_read(RuleSet *rules, Language language, const Source *source,
                   Diagnostics *diagnostics)
{
    g_autoptr(GPtrArray) rows = rule_file_parse(source, diagnostics);
    Loader loader = {rules, source, diagnostics};
    bool applies = true;
    for (guint i = 0; rows && i < rows->len; i++) {
        const RuleFileRow *row = rows->pdata[i];
        int kind = expect_word(&loader, row->keyword, row_words);
        if (kind >= 0)
            check_row_shape(&loader, row, kind);
        if (kind == ROW_LANGUAGE)
            applies = read_bits(&loader, row->columns[0], language_words) & (1U << language);
        else if (applies && (kind == ROW_DIRECTIVE || kind == ROW_CLAUSE))
            read_terms(&loader, row, kind == ROW_DIRECTIVE);
        else if (applies && kind == ROW_SPELLING)
            read_spelling(&loader, row);
        else if (applies && kind >= 0)
            add_rule(&loader, row, kind == ROW_DEFINE);
    }
    return diagnostics->errors == 0;
}

RuleSet *rule_set_new(void)
{
    RuleSet *rules = g_new(RuleSet, 1);
    *rules = (RuleSet){
        .vocabulary = vocabulary_new(),
        .constructs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .rules = g_ptr_array_new_with_free_func(rule_free),
    };
    return rules;
}

static bool read_text(RuleSet *rules, Language language, const char *path, const char *text,
                      Diagnostics *diagnostics)
{
    g_autoptr(Source) source = source_new(path, text, strlen(text));
    return rule_set_read(rules, language, source, diagnostics);
}

RuleSet *rule_set_load(Language language, const char *file, Diagnostics *diagnostics)
{
    g_autoptr(RuleSet) rules = rule_set_new();
    g_autoptr(GString) text = file ? input_file_read(file, diagnostics) : NULL;
    bool loaded = (text || !file) &&
                  read_text(rules, language, "openmp.rules", embedded_openmp_rules, diagnostics) &&
                  read_text(rules, language, file ? file : "pomp.rules",
                            text ? text->str : embedded_pomp_rules, diagnostics);
    return loaded ? g_steal_pointer(&rules) : NULL;
}

void rule_set_free(RuleSet *rules)
{
    vocabulary_free(rules->vocabulary);
    g_hash_table_unref(rules->constructs);
    g_hash_table_unref(rules->definitions);
    g_ptr_array_unref(rules->rules);
    g_free(rules);
}

const Rule *rule_set_find(const RuleSet *rules, const char *construct)
{
    return g_hash_table_lookup(rules->constructs, construct);
}

bool rule_in_group(const Rule *rule, const char *group)
{
    for (guint i = 0; i < rule->slots[SLOT_GROUP]->len; i++) {
        const RuleLine *line = rule->slots[SLOT_GROUP]->pdata[i];
        g_auto(GStrv) groups = g_strsplit_set(line->text, " \t", -1);
        if (g_strv_contains((const char *const *)groups, group))
            return true;
    }
    return false;
}
