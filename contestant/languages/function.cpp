// The contest's interface: the judge supplies main and Theory.
#include "cluedo.h"
#include "grader.h"

void Solve() {
    int murderer = 1, location = 1, weapon = 1;
    while (int wrong = Theory(murderer, location, weapon)) {
        if (wrong == 1) ++murderer;
        if (wrong == 2) ++location;
        if (wrong == 3) ++weapon;
    }
}
