/*
 * opari-generate SEED: prints a random program of nested constructs and statement shapes. The
 * generator knows how often each line will run, so the program checks its own result and carries
 * an "expect" comment for each directive (see testsuite/e2e/cases.sh).
 */
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DEPTH = 6, MAX_TEAM_LEVELS = 2, MAX_RUNS = 3000, TOP_LEVEL_STATEMENTS = 14 };

/* Where a statement stands. */
typedef struct {
    long runs; /* over all threads */
    int depth, team_levels;
    int team_size;  /* nonzero only where the whole team comes by, as worksharing needs */
    bool exclusive; /* in a critical or ordered, where nothing may wait */
} Place;

static GRand *dice;
static long total;
static int names;

static int roll(int sides)
{
    return g_rand_int_range(dice, 0, sides);
}

static void statement(Place place);

static Place inside(Place place, long runs)
{
    place.runs = runs;
    place.depth++;
    place.team_size = 0;
    return place;
}

static void leaf(Place place)
{
    static const char *const forms[] = {"add(%d);\n", "add(({ int v = %d; v; }));\n",
                                        "add((int[]){0, %d}[1]); // }\n",
                                        "add(%d + (\"};\"[0] != '}') /* ; { */);\n"};
    int amount = 1 + roll(9);
    total += amount * place.runs;
    printf(forms[roll(G_N_ELEMENTS(forms))], amount);
}

static void standalone(Place place)
{
    static const char *const kinds[] = {"flush", "taskwait", "barrier"};
    const char *kind = kinds[roll(place.exclusive ? 1 : place.team_size ? 3 : 2)];
    printf("// expect: %s %ld\n#pragma omp %s\n", kind, place.runs, kind);
}

static void block(Place place)
{
    place.depth++;
    puts("{");
    for (int count = 1 + roll(3); count > 0; count--) {
        if (roll(4) == 0)
            standalone(place);
        statement(place);
    }
    puts("}");
}

static void user_region(Place place)
{
    int name = names++;
    place.depth++;
    printf("{\n// expect: user %ld\n#pragma pomp inst begin(r%d)\n", place.runs, name);
    statement(place);
    printf("#pragma pomp inst end(r%d)\n}\n", name);
}

/* An if always has its else, so that a later else cannot be taken for its own. */
static void branch(Place place)
{
    place.depth++;
    bool first = roll(2);
    puts(first ? "if (always)" : "if (!always)\nadd(-1);\nelse");
    statement(place);
    if (first)
        puts("else\nadd(-1);");
}

static void plain_loop(Place place)
{
    int name = names++, shape = roll(4);
    place.depth++;
    if (shape == 0) {
        printf("for (int i%d = 0; i%d < 2; i%d++)\n", name, name, name);
        place.runs *= 2;
    } else if (shape == 1) {
        puts("do");
    } else if (shape == 2) {
        puts("switch (always)\ncase 1:");
    } else {
        printf("label%d:\n", name);
    }
    statement(place);
    if (shape == 1)
        puts("while (!always);");
}

static void atomic(Place place)
{
    total += 2 * place.runs;
    printf("// expect: atomic %ld\n#pragma omp atomic\nsum\n+= 2;\n", place.runs);
}

static void critical(Place place)
{
    printf("// expect: critical %ld\n#pragma omp critical(c%d)\n", place.runs, names++);
    place.exclusive = true;
    statement(inside(place, place.runs));
}

static void task(Place place)
{
    const char *kind = roll(3) ? "task" : "taskgroup";
    printf("// expect: %s %ld\n#pragma omp %s%s\n", kind, place.runs, kind,
           !kind[4] && roll(3) == 0 ? " if (!always)" : "");
    statement(inside(place, place.runs));
}

static void shared_loop(Place place, long teams)
{
    int name = names++, trips = 1 + roll(4);
    printf("for (int i%d = 0; i%d < %d; i%d++)\n", name, name, trips, name);
    statement(inside(place, teams * trips));
}

static void sections(Place place, long teams)
{
    puts("{");
    for (int i = 0, count = 1 + roll(3); i < count; i++) {
        bool implied = i == 0 && roll(2);
        if (implied)
            puts("{");
        else
            printf("// expect: section %ld\n#pragma omp section\n", teams);
        statement(inside(place, teams));
        puts(implied ? "}" : "");
    }
    puts("}");
}

/* Outer is "parallel " for a combined directive, else "". */
static void team_construct(Place place, const char *outer, const char *clauses)
{
    static const char *const kinds[] = {"for", "sections", "master", "single"};
    static const char *const schedules[] = {"", " schedule(dynamic)", " schedule(static, 2)"};
    int kind = roll(*outer ? 3 : 4);
    long teams = place.runs / place.team_size;
    printf("// expect: %s %ld", kinds[kind], kind == 2 ? teams : place.runs);
    if (*outer)
        printf(", parallel %ld", place.runs);
    printf("\n#pragma omp %s%s%s%s%s\n", outer, kinds[kind], clauses,
           kind == 0 ? schedules[roll(3)] : "",
           !*outer && kind != 2 && roll(3) == 0 ? " nowait" : "");
    if (kind == 0)
        shared_loop(place, teams);
    else if (kind == 1)
        sections(place, teams);
    else
        statement(inside(place, teams));
}

static void worksharing(Place place)
{
    team_construct(place, "", "");
}

static void parallel(Place place)
{
    int size = 1 + roll(3);
    g_autofree char *clauses = g_strdup_printf(" num_threads(%d)", size);
    place = inside(place, place.runs * size);
    place.team_size = size;
    place.team_levels++;
    if (roll(3) == 0) {
        team_construct(place, "parallel ", clauses);
        return;
    }
    printf("// expect: parallel %ld\n#pragma omp parallel%s\n", place.runs, clauses);
    statement(place);
}

static void statement(Place place)
{
    void (*choices[16])(Place) = {leaf, atomic};
    int count = 2;
    if (place.depth < MAX_DEPTH && place.runs < MAX_RUNS) {
        choices[count++] = block;
        choices[count++] = block;
        choices[count++] = branch;
        choices[count++] = plain_loop;
        choices[count++] = user_region;
        choices[count++] = critical;
        if (!place.exclusive)
            choices[count++] = task;
        for (int i = 0; i < 2 && !place.exclusive && place.team_levels < MAX_TEAM_LEVELS; i++)
            choices[count++] = parallel;
        for (int i = 0; i < 5 && place.team_size; i++)
            choices[count++] = worksharing;
    }
    choices[roll(count)](place);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: opari-generate SEED\n", stderr);
        return 2;
    }
    dice = g_rand_new_with_seed((guint32)strtoul(argv[1], NULL, 10));
    puts("// flags: -w\n// env: OMP_MAX_ACTIVE_LEVELS=4\n"
         "static long sum;\nstatic volatile int always = 1;\n"
         "static void add(long amount) { __atomic_add_fetch(&sum, amount, __ATOMIC_RELAXED); }\n"
         "int main(void)\n{");
    for (int i = 0; i < TOP_LEVEL_STATEMENTS; i++)
        parallel((Place){.runs = 1});
    printf("return sum != %ld;\n}\n", total);
    g_rand_free(dice);
    return 0;
}
