// States no theory. A host that passes this has lost its interactor.
#include "cluedo.h"
#include "grader.h"

void Solve() {}
