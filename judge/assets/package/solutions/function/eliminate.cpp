// Replaces whichever value Jack names: at most 20 theories a case.
#include "cluedo.h"
#include "grader.h"

void Solve() {
    int value[] = {0, 1, 1, 1};
    while (int reply = Theory(value[1], value[2], value[3])) value[reply]++;
}
