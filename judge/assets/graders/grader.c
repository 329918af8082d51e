/* Turns Solve and Theory into the wire protocol. Valid as C and as C++:
 *
 *     g++ -O2 -I. -include cluedo.h solution.cpp grader.c
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <fcntl.h>
#include <unistd.h>

#include "cluedo.h"

static int wire_in, wire_out;
static char input[1 << 16], output[1 << 16];
static long input_at, input_end, output_end;
static int solved;
static long long secret[3];

static void flush_wire(void) {
    for (long sent = 0; sent < output_end;) {
        long n = write(wire_out, output + sent, output_end - sent);
        if (n < 0 && errno != EINTR) _exit(0);
        if (n > 0) sent += n;
    }
    output_end = 0;
}

/* Runs before the solution's own constructors. From here on, what the solution prints goes to
   stderr, and it has nothing to read. */
__attribute__((constructor(101))) static void take_wire(void) {
    wire_in = dup(0);
    wire_out = dup(1);
    dup2(open("/dev/null", O_RDONLY), 0);
    dup2(2, 1);
    atexit(flush_wire);
}

/* Flushes only when about to wait, so replies that were sent ahead cost no system call. */
static inline char next_byte(void) {
    while (input_at == input_end) {
        flush_wire();
        long n = read(wire_in, input, sizeof input);
        if (n == 0 || (n < 0 && errno != EINTR)) exit(0);
        input_at = 0;
        input_end = n < 0 ? 0 : n;
    }
    return input[input_at++];
}

static inline int next_number(void) {
    int number = 0;
    for (char c = next_byte(); c != '\n'; c = next_byte()) {
        if (c == '-') exit(0); /* The judge has ended the test. */
        if (c >= '0' && c <= '9') number = number * 10 + (c - '0');
    }
    return number;
}

static inline char *put_number(char *at, long long number) {
    *at++ = ' ';
    if (number < 0 || number > 10) return at + snprintf(at, 21, "%lld", number);
    if (number == 10) *at++ = '1';
    *at++ = number == 10 ? '0' : (char)('0' + number);
    return at;
}

static int state(long long m, long long l, long long w) {
    if (output_end > (long)sizeof output - 80) flush_wire();
    char *at = output + output_end;
    *at++ = solved ? '+' : '?';
    at = put_number(put_number(put_number(at, m), l), w);
    *at++ = '\n';
    output_end = at - output;
    /* The contest's grader answered and counted calls after the 0, and solutions rely on it. */
    if (solved) return m != secret[0] ? 1 : l != secret[1] ? 2 : w != secret[2] ? 3 : 0;

    int reply = next_number();
    if (reply == 0) {
        solved = 1;
        secret[0] = m, secret[1] = l, secret[2] = w;
    }
    return reply;
}

#ifdef __cplusplus
extern "C" {
#endif

/* Weak, so that a solution which defines its own Theory links, and the judge can tell it so. */
__attribute__((weak)) int Theory(int m, int l, int w) { return state(m, l, w); }

/* With `-Wl,--wrap=main`, a main left over in the solution is never called. */
#ifdef CLUEDO_WRAP_MAIN
#define main __wrap_main
int main(void);
#endif

#ifdef __cplusplus
}

/* What a solution's own declaration means after `#define int long long`. */
__attribute__((weak)) long long Theory(long long m, long long l, long long w) { return state(m, l, w); }
__attribute__((weak)) long Theory(long m, long l, long w) { return state(m, l, w); }
#endif

int main(void) {
    for (int cases = next_number(); cases > 0; cases--) {
        solved = 0;
        Solve();
        if (!solved) break;
    }
    return 0;
}
