/* Turns Solve and Theory into the wire protocol. Valid as C and as C++:
 *
 *     g++ -O2 -I. -include cluedo.h solution.cpp grader.c
 *
 * A solution may have its own `read` or `open`, which would replace the C library's for the whole
 * program. So on Linux this file calls the kernel directly, and uses no name that a solution could.
 */
#include <errno.h>
#include <stddef.h>

#if defined __linux__ && (defined __x86_64__ || defined __aarch64__)
#include <sys/syscall.h>

static long call(long number, long a, long b, long c) {
#ifdef __x86_64__
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
    return number;
#else
    __asm__ volatile("mov x8, %1; mov x0, %2; mov x1, %3; mov x2, %4; svc 0; mov %0, x0"
                     : "=r"(number) : "r"(number), "r"(a), "r"(b), "r"(c) : "x0", "x1", "x2", "x8", "memory");
    return number;
#endif
}

/* A failure is the negative of its errno. */
#define READ(file, bytes, count) call(SYS_read, file, (long)(bytes), count)
#define WRITE(file, bytes, count) call(SYS_write, file, (long)(bytes), count)
#define DUP(file) call(SYS_dup, file, 0, 0)
#define CLOSE(file) call(SYS_close, file, 0, 0)
#define OPEN_NULL() call(SYS_openat, -100, (long)"/dev/null", 0)
#define EXIT() (flush_prints ? flush_prints(NULL) : 0, call(SYS_exit_group, 0, 0, 0))
/* glibc's reserved name for fflush. */
extern int flush_prints(void *) __asm__("_IO_fflush") __attribute__((weak));
#else
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static long checked(long result) { return result < 0 ? -errno : result; }
#define READ(file, bytes, count) checked(read(file, bytes, count))
#define WRITE(file, bytes, count) checked(write(file, bytes, count))
#define DUP dup
#define CLOSE close
#define OPEN_NULL() open("/dev/null", O_RDONLY)
#define EXIT() exit(0)
#endif

#include "cluedo.h"

static long wire_in, wire_out;
static char input[1 << 16], output[1 << 16];
static long input_at, input_end, output_end;
static int solved;
static long long secret[3];

__attribute__((destructor)) static void flush_wire(void) {
    long length = output_end;
    output_end = 0;
    for (long sent = 0; sent < length;) {
        long n = WRITE(wire_out, output + sent, length - sent);
        if (n < 0 && n != -EINTR) EXIT();
        if (n > 0) sent += n;
    }
}

/* Runs before the solution's own constructors. From here on, what the solution prints goes to
   stderr, and it has nothing to read. A new descriptor always takes the lowest free number. */
__attribute__((constructor(101))) static void take_wire(void) {
    wire_in = DUP(0);
    wire_out = DUP(1);
    CLOSE(0);
    if (OPEN_NULL() != 0) DUP(2);
    CLOSE(1);
    DUP(2);
}

/* Flushes only when about to wait, so replies that were sent ahead cost no system call. */
static inline char next_byte(void) {
    while (input_at == input_end) {
        flush_wire();
        long n = READ(wire_in, input, sizeof input);
        if (n == 0 || (n < 0 && n != -EINTR)) EXIT();
        input_at = 0;
        input_end = n < 0 ? 0 : n;
    }
    return input[input_at++];
}

static inline int next_number(void) {
    int number = 0;
    for (char c = next_byte(); c != '\n'; c = next_byte()) {
        if (c == '-') flush_wire(), EXIT(); /* The judge has ended the test. */
        if (c >= '0' && c <= '9') number = number * 10 + (c - '0');
    }
    return number;
}

static char *put_digits(char *at, unsigned long long number) {
    if (number > 9) at = put_digits(at, number / 10);
    *at = (char)('0' + number % 10);
    return at + 1;
}

static inline char *put_number(char *at, long long number) {
    *at++ = ' ';
    if (number < 0) return *at = '-', put_digits(at + 1, 0ULL - number);
    if (number > 10) return put_digits(at, number);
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
