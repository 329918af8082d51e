// The interactor has already judged. This passes on what it wrote, by testlib's conventions.
#if defined __has_include
#if __has_include("testlib.h")
#include "testlib.h"
#define WITH_TESTLIB
#endif
#endif

#ifdef WITH_TESTLIB

int main(int argc, char **argv) {
    registerTestlibCmd(argc, argv);
    if (ouf.readToken() != "ok") quitf(_wa, "the interactor did not accept");
    while (!ouf.seekEof()) ouf.readToken();
    quitf(_ok, "every case was solved");
}

#else

#include <fstream>
#include <iostream>
#include <string>

int main(int argc, char **argv) {
    if (argc < 4) return std::cerr << "FAIL usage: checker INPUT OUTPUT ANSWER\n", 3;
    std::string word;
    std::ifstream(argv[2]) >> word;
    bool accepted = word == "ok";
    std::string message = accepted ? "every case was solved" : "the interactor did not accept";
    if (argc > 5)
        std::ofstream(argv[4]) << "<?xml version=\"1.0\"?><result outcome=\""
                               << (accepted ? "accepted" : "wrong-answer") << "\">" << message << "</result>\n";
    else if (argc > 4)
        std::ofstream(argv[4]) << message << "\n";
    std::cerr << (accepted ? "ok " : "wrong answer ") << message << "\n";
    return accepted ? 0 : 1;
}

#endif
