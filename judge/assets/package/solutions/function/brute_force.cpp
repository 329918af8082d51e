// Tries every theory in order: at most 360 a case.
#include "cluedo.h"
#include "grader.h"

void Solve() {
    for (int tried = 0; Theory(tried / 60 + 1, tried / 6 % 10 + 1, tried % 6 + 1) != 0;) tried++;
}
