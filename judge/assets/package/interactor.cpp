// Jack, for Cluedo (IOI 2010). Standard C++11 with no dependencies.
//
// One definition above this text chooses what it is:
//   CLUEDO_KATTIS, CLUEDO_TESTLIB, CLUEDO_CMS   an interactor with that host's conventions
//   CLUEDO_VALIDATOR n                          an input validator that exits with n if all is well
// With CLUEDO_POLYGON as well, it starts and ends through testlib.h, where there is one: Polygon's
// converters change the conventions by swapping that header.
//
// It gives the same replies as cluedo-judge, draw for draw. No message shows a secret.
#if defined CLUEDO_POLYGON && defined __has_include
#if __has_include("testlib.h")
#include "testlib.h"
#define WITH_TESTLIB
#endif
#endif

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

using std::string;
using std::to_string;

const int COUNT[3] = {6, 10, 6};

struct Case {
    int secret[3];  // All 0 for the adaptive Jack.
    std::vector<int> script;
};

struct Test {
    string jack = "random";
    uint64_t seed = 0;
    long long limit = 360;
    std::vector<Case> cases;
};

// The values are testlib's exit codes.
enum Outcome { ACCEPTED, WRONG, MALFORMED, OUR_FAULT };

struct Ruling {
    Outcome outcome;
    string message;
};

bool read_case(const string &line, Case &read) {
    std::istringstream in(line);
    string word;
    if (line[0] == '*') {
        in.get();
    } else {
        for (int part = 0; part < 3; part++)
            if (!(in >> read.secret[part]) || read.secret[part] < 1 || read.secret[part] > COUNT[part]) return false;
    }
    if (in >> word && word != ":") return false;
    while (in >> word) {
        if (word.size() != 1 || word[0] < '0' || word[0] > '3') return false;
        read.script.push_back(word[0] - '0');
    }
    return true;
}

// Reads a test as cluedo-judge writes it.
bool read_test(std::istream &file, Test &test) {
    for (string line, word; getline(file, line);) {
        std::istringstream in(line);
        if (!(in >> word) || word[0] == '#') continue;
        bool good = test.cases.empty();
        if (word == "jack") {
            good = good && in >> test.jack && (test.jack == "first" || test.jack == "last" || test.jack == "random");
        } else if (word == "seed") {
            good = good && line.find('-') == string::npos && in >> test.seed;
        } else if (word == "limit") {
            good = good && in >> test.limit && test.limit > 0;
        } else {
            test.cases.push_back(Case());
            if (read_case(line, test.cases.back())) continue;
            return false;
        }
        if (!good || in >> word) return false;
    }
    return !test.cases.empty();
}

#ifdef WITH_TESTLIB
string read_input() {
    string text;
    while (!inf.eof()) text += inf.readLine() + "\n";
    return text;
}
#endif

#ifdef CLUEDO_VALIDATOR

// A test is valid if it is within the task's limits and printing it gives the same bytes back.
#ifdef WITH_TESTLIB
int main(int argc, char **argv) {
    registerValidation(argc, argv);
    string text = read_input();
    inf.readEof();
#else
int main() {
    string text(std::istreambuf_iterator<char>(std::cin), {});
#endif
    std::istringstream in(text);
    Test test;
    bool good = read_test(in, test) && test.cases.size() <= 100 && (test.limit == 20 || test.limit == 360);
    string clean = "jack " + test.jack + "\nseed " + to_string(test.seed) + "\nlimit " + to_string(test.limit) + "\n";
    for (const Case &each : test.cases) {
        const int *secret = each.secret;
        clean += secret[0] ? to_string(secret[0]) + " " + to_string(secret[1]) + " " + to_string(secret[2]) : "*";
        if (!each.script.empty()) clean += " :";
        for (int reply : each.script) clean += " " + to_string(reply);
        clean += "\n";
    }
    if (good && text == clean) return CLUEDO_VALIDATOR;
    std::cerr << "expected the lines jack, seed and limit (20 or 360), then 1 to 100 cases, with single spaces\n";
    return 43;
}

#else

class Jack {
    static const uint64_t GAMMA = 0x9e3779b97f4a7c15ULL;
    const Test &test;
    const Case &dealt;
    uint64_t state;
    size_t asked = 0;
    int weight[3] = {1, 1, 1}, candidates[3] = {COUNT[0], COUNT[1], COUNT[2]};
    bool ruled_out[3][11] = {};

    uint64_t next() {  // SplitMix64
        uint64_t z = state += GAMMA;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ULL;
        z = (z ^ z >> 27) * 0x94d049bb133111ebULL;
        return z ^ z >> 31;
    }
    int below(int bound) { return int((next() >> 32) * bound >> 32); }
    bool adaptive() const { return dealt.secret[0] == 0; }
    bool may_name(const int *theory, int part) const {
        return adaptive() ? ruled_out[part][theory[part]] || candidates[part] > 1 : theory[part] != dealt.secret[part];
    }

    // The part to name, or -1.
    int choose(const int *theory) {
        int scripted = asked < dealt.script.size() ? dealt.script[asked] - 1 : -1;
        asked++;
        if (scripted >= 0 && may_name(theory, scripted)) return scripted;
        std::vector<int> tickets;
        for (int part = 0; part < 3; part++) {
            if (adaptive() && ruled_out[part][theory[part]]) return part;
            if (may_name(theory, part)) tickets.insert(tickets.end(), weight[part], part);
        }
        int size = int(tickets.size());
        int drawn = adaptive() || test.jack == "random" ? below(size) : test.jack == "first" ? 0 : size - 1;
        return size ? tickets[drawn] : -1;
    }

public:
    Jack(const Test &whole, size_t index) : test(whole), dealt(whole.cases[index]), state(whole.seed + GAMMA * index) {
        state = next();
        for (int part = 0; part < 3 && adaptive(); part++) weight[part] = 1 << 2 * below(3);
    }

    int reply(const int *theory) {
        int part = choose(theory);
        if (part >= 0 && !ruled_out[part][theory[part]]) {
            ruled_out[part][theory[part]] = true;
            candidates[part]--;
        }
        return part + 1;
    }
};

class Contestant {
    FILE *from, *to;
    bool started = false;
    size_t blank_bytes = 0;

    // The next line that is not blank; empty at the end of the output.
    string read_line() {
        for (int c = 0; c != EOF;) {
            string line;
            while ((c = getc(from)) != EOF && c != '\n') {
                line += char(c);
                if (line.size() - (c == '\r') > 1024) throw Ruling{MALFORMED, "a line is longer than 1024 bytes"};
            }
            size_t bytes = line.size() + (c == '\n');
            if (!started && line.compare(0, 3, "\xef\xbb\xbf") == 0) line.erase(0, 3);
            started = true;
            line.erase(line.find_last_not_of(" \t\r") + 1);
            if (!line.empty()) return line;
            if ((blank_bytes += bytes) > 1 << 20) throw Ruling{MALFORMED, "more than 1 MiB of blank lines"};
        }
        return "";
    }

public:
    Contestant(FILE *its_output, FILE *its_input) : from(its_output), to(its_input) {}

    // A failed write is no verdict: only what the contestant says is judged.
    void say(long long number) {
        if (!to) return;
        fputs((to_string(number) + "\n").c_str(), to);
        fflush(to);
    }

    void close_input() {
        fclose(to);
        to = nullptr;
    }

    // Returns '?', '+', or 0 at the end of the output.
    char read_theory(int *theory) {
        const string line = read_line();
        if (line.empty()) return 0;
        size_t at = line.find_first_not_of(" \t");
        char mark = line[at++];
        bool good = mark == '?' || mark == '+';
        for (int part = 0; part < 3 && good; part++) {
            at = line.find_first_not_of(" \t", at);
            for (theory[part] = 0; at < line.size() && line[at] >= '0' && line[at] <= '9' && theory[part] <= 10; at++)
                theory[part] = theory[part] * 10 + (line[at] - '0');
            good = theory[part] >= 1 && theory[part] <= COUNT[part];
        }
        if (good && at == line.size()) return mark;
        throw Ruling{MALFORMED, "expected ? m l w, with m in 1-6, l in 1-10 and w in 1-6"};
    }
};

Ruling play(const Test &test, Contestant jill) {
    size_t solved = 0;
    long long theories = 0;
    int theory[3];
    auto count = [&] {
        if (++theories > test.limit) throw Ruling{WRONG, "more than " + to_string(test.limit) + " theories in a case"};
    };
    // Steps over the + lines that may follow a solved case.
    auto next_question = [&](bool after_zero) {
        char mark;
        while ((mark = jill.read_theory(theory)) == '+') {
            if (!after_zero) throw Ruling{MALFORMED, "a + line must come straight after a solved case"};
            count();
        }
        return mark == '?';
    };
    auto rejection = [&](Outcome outcome, const string &cause) {
        return Ruling{outcome, cause + " (" + to_string(solved) + " of " + to_string(test.cases.size()) + " cases solved)"};
    };
    try {
        jill.say(test.cases.size());
        for (; solved < test.cases.size(); solved++) {
            Jack jack(test, solved);
            for (int reply = -1; reply != 0;) {
                if (!next_question(reply < 0 && solved > 0)) return rejection(WRONG, "the output ended early");
                if (reply < 0) theories = 0;
                count();
                jill.say(reply = jack.reply(theory));
            }
        }
        jill.close_input();
        if (next_question(true)) throw Ruling{MALFORMED, "trailing output after the last case"};
        return {ACCEPTED, "every case was solved"};
    } catch (const Ruling &foul) {
        jill.say(-1);
        return rejection(foul.outcome, foul.message);
    }
}

const Ruling BAD_CALL = {OUR_FAULT, "wrong arguments, or a test file that cannot be read"};

int main(int argc, char **argv) {
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
    Test test;
#if defined WITH_TESTLIB
    const TResult RESULT[] = {_ok, _wa, _pe, _fail};
    registerInteraction(argc, argv);
    std::istringstream file(read_input());
    Ruling ruling = read_test(file, test) ? play(test, Contestant(stdin, stdout)) : BAD_CALL;
    tout << (ruling.outcome == ACCEPTED ? "ok" : "rejected") << std::endl;
    quitf(RESULT[ruling.outcome], "%s", ruling.message.c_str());
#elif defined CLUEDO_KATTIS
    if (argc < 4) return std::cerr << "usage: interactor INPUT ANSWER FEEDBACK_DIR\n", OUR_FAULT;
    std::ifstream file(argv[1]);
    Ruling ruling = read_test(file, test) ? play(test, Contestant(stdin, stdout)) : BAD_CALL;
    std::ofstream(string(argv[3]) + "/judgemessage.txt") << ruling.message << "\n";
    if (ruling.outcome == OUR_FAULT) return OUR_FAULT;
    std::ofstream(string(argv[3]) + "/teammessage.txt") << ruling.message << "\n";
    return ruling.outcome == ACCEPTED ? 42 : 43;
#elif defined CLUEDO_TESTLIB
    const char *const PREFIX[] = {"ok ", "wrong answer ", "wrong output format ", "FAIL "};
    const char *const OUTCOME[] = {"accepted", "wrong-answer", "presentation-error", "fail"};
    std::ifstream file(argc < 3 ? "" : argv[1]);
    Ruling ruling = read_test(file, test) ? play(test, Contestant(stdin, stdout)) : BAD_CALL;
    string line = PREFIX[ruling.outcome] + ruling.message + "\n";
    if (argc > 2 && string(argv[2]) != "/dev/stdin") std::ofstream(argv[2]) << line;
    if (argc > 5)
        std::ofstream(argv[4]) << "<?xml version=\"1.0\"?><result outcome=\"" << OUTCOME[ruling.outcome] << "\">"
                               << ruling.message << "</result>\n";
    else if (argc > 4)
        std::ofstream(argv[4]) << ruling.message << "\n";
    std::cerr << line;
    return ruling.outcome;
#elif defined CLUEDO_CMS
    // The sandbox opens the contestant's input first, so the other order would deadlock.
    FILE *to = argc > 2 && read_test(std::cin, test) ? fopen(argv[2], "w") : nullptr;
    FILE *from = to ? fopen(argv[1], "r") : nullptr;
    Ruling ruling = from ? play(test, Contestant(from, to)) : BAD_CALL;
    std::cerr << ruling.message << "\n";
    if (ruling.outcome == OUR_FAULT) return OUR_FAULT;
    std::cout << (ruling.outcome == ACCEPTED ? "1.0" : "0.0") << "\n";
#else
#error "define CLUEDO_KATTIS, CLUEDO_TESTLIB, CLUEDO_CMS or CLUEDO_VALIDATOR"
#endif
}

#endif
