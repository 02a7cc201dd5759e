/* Runs a file's test functions under CUnit: end the file with UNIT_MAIN(UNIT_TEST(a), ...). */
#ifndef OPARI_TESTSUITE_UNIT_H
#define OPARI_TESTSUITE_UNIT_H

#include <CUnit/CUnit.h>

int unit_run(const char *suite, CU_TestInfo *tests);

#define UNIT_TEST(function) ((CU_TestInfo){#function, function})
#define UNIT_MAIN(...)                                                                             \
    int main(void)                                                                                 \
    {                                                                                              \
        return unit_run(__FILE__, (CU_TestInfo[]){__VA_ARGS__, CU_TEST_INFO_NULL});                \
    }

#endif
