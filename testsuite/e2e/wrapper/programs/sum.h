#ifndef SUM_H
#define SUM_H

#ifdef __cplusplus
extern "C" {
#endif

int sum_below(int limit);

#ifdef __cplusplus
}
#endif

#endif
