/* What a solution must define. */
#ifndef CLUEDO_H
#define CLUEDO_H

#include "grader.h"

#ifdef __cplusplus
extern "C"
#endif
/* Called once for each case. Return after Theory has returned 0. */
void Solve(void);

#endif
