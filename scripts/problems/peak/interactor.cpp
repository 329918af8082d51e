// Hides a row of numbers that rises and then falls. `? i` asks for one, and `! i` names the peak.
#include "testlib.h"

int main(int argc, char **argv) {
    registerInteraction(argc, argv);
    int length = inf.readInt(), peak = inf.readInt();
    std::cout << length << std::endl;
    for (int queries = 1; ouf.readToken("[?!]", "mark") == "?"; queries++) {
        if (queries > 20) quitf(_wa, "more than 20 queries");
        std::cout << length - std::abs(ouf.readInt(1, length, "place") - peak) << std::endl;
    }
    if (ouf.readInt(1, length, "peak") != peak) quitf(_wa, "the peak is at %d", peak);
    quitf(_ok, "found");
}
