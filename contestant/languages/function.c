/* The contest's interface: the judge supplies main and Theory. */
#include "cluedo.h"
#include "grader.h"

void Solve(void) {
    int theory[3] = {1, 1, 1};
    int wrong;
    while ((wrong = Theory(theory[0], theory[1], theory[2])) != 0) theory[wrong - 1]++;
}
