/* Tables, text and short file names. */
#include "opari/table/places.h"
#include "opari/table/table.h"
#include "testsuite/unit/unit.h"

#include <math.h>

static void expect_text(char *actual, const char *wanted)
{
    CU_ASSERT_STRING_EQUAL(actual, wanted);
    if (!g_str_equal(actual, wanted))
        printf("got '%s'\nnot '%s'\n", actual, wanted);
    g_free(actual);
}

static char *printed(const char *name, Cell number, Format format)
{
    static const Column columns[] = {{"name", "Name", LAYOUT_CUT_END},
                                     {"time", "Time", LAYOUT_RIGHT},
                                     {"id", NULL, LAYOUT_RIGHT},
                                     {NULL, "Visits", LAYOUT_RIGHT}};
    g_autoptr(Table) table = table_new(columns, G_N_ELEMENTS(columns));
    table_add(table, (Cell[]){TEXT_CELL(name), number, INTEGER_CELL(7), COUNT_CELL(12345)});
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    table_print(table, format, "rows", stream);
    fclose(stream);
    return text;
}

static void each_format_has_its_own_columns(void)
{
    expect_text(printed("a", SECONDS_CELL(0.25), FORMAT_TEXT),
                "Name    Time  Visits\na     250 ms  12,345\n");
    expect_text(printed("a", SECONDS_CELL(0.25), FORMAT_CSV), "name,time,id\na,0.250000000,7\n");
    expect_text(printed("a", SECONDS_CELL(NAN), FORMAT_JSON),
                "{\n  \"rows\": [\n    {\n      \"name\": \"a\",\n      \"time\": null,\n"
                "      \"id\": 7\n    }\n  ]\n}\n");
}

static void csv_cells_stay_text(void)
{
    static const char *const cases[][2] = {{"=1+1", "'=1+1"},
                                           {" @x", "' @x"},
                                           {"-2", "'-2"},
                                           {"+a,\"b\"", "\"'+a,\"\"b\"\"\""},
                                           {"a;=b", "\"a;=b\""},
                                           {"\t=1", "\\x09=1"},
                                           {"a\r\nb", "a\\x0d\\x0ab"},
                                           {"", ""}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_autofree char *wanted = g_strdup_printf("name,time,id\n%s,-2,7\n", cases[index][1]);
        expect_text(printed(cases[index][0], REAL_CELL(-2), FORMAT_CSV), wanted);
    }
}

static void wide_text_is_cut_to_fit(void)
{
    g_autoptr(GString) name = g_string_new(NULL);
    while (name->len < 600)
        g_string_append(name, "漢字x");
    g_autofree char *text = printed(name->str, SECONDS_CELL(1), FORMAT_TEXT);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    CU_ASSERT(g_utf8_validate(text, -1, NULL));
    CU_ASSERT_EQUAL(text_width(lines[0]), TEXT_WIDTH);
    CU_ASSERT_EQUAL(text_width(lines[1]), TEXT_WIDTH);
    expect_text(text_cut_start("abcdefgh", 6), "...fgh");
    expect_text(text_cut_end("abcdefgh", 6), "abc...");
}

static void names_cannot_drive_a_terminal(void)
{
    expect_text(text_printable("\033[2J \xc2\x9b é"), "\\x1b[2J \\x9b é");
    expect_text(text_printable("caf\xe9"), "caf\xef\xbf\xbd");
}

static void numbers_keep_three_digits(void)
{
    expect_text(text_seconds(0), "0");
    expect_text(text_seconds(0.9996), "1.00 s");
    expect_text(text_seconds(0.09996), "100 ms");
    expect_text(text_seconds(-12.34e-6), "-12.3 us");
    expect_text(text_seconds(4321), "4321 s");
    expect_text(text_count(-123456), "-123,456");
    expect_text(text_count(1000), "1,000");
}

static void files_are_as_short_as_tells_them_apart(void)
{
    static const char *const files[] = {"/p/left/util.c", "/p/right/util.c", "/p/left/main.c",
                                        "/p/left/main.c", "util.c"};
    g_autoptr(Places) places = places_new();
    for (size_t index = 0; index < G_N_ELEMENTS(files); index++)
        places_add(places, files[index]);
    expect_text(places_describe(places, files[0], 3), "left/util.c:3");
    expect_text(places_describe(places, files[2], 4), "main.c:4");
    expect_text(places_describe(places, files[4], 0), "util.c");
    expect_text(places_describe(places, "", 0), "");
}

UNIT_MAIN(UNIT_TEST(each_format_has_its_own_columns), UNIT_TEST(csv_cells_stay_text),
          UNIT_TEST(wide_text_is_cut_to_fit), UNIT_TEST(names_cannot_drive_a_terminal),
          UNIT_TEST(numbers_keep_three_digits), UNIT_TEST(files_are_as_short_as_tells_them_apart))
