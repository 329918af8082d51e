/* What the tests' contestants are made of. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1 << 20)

static void say(const char *text) {
    fputs(text, stdout);
    fflush(stdout);
}

static int hear(void) {
    int number;
    if (scanf("%d", &number) != 1 || number < 0) exit(0);
    return number;
}

static int ask(int m, int l, int w) {
    printf("? %d %d %d\n", m, l, w);
    fflush(stdout);
    return hear();
}

/* Solves a case from the candidates v[1], v[2] and v[3]. */
static void eliminate(int *v) {
    for (int reply; (reply = ask(v[1], v[2], v[3]));) v[reply]++;
}

static void solve_case(void) { eliminate((int[]){0, 1, 1, 1}); }

static void solve(void) {
    for (int cases = hear(); cases--;) solve_case();
}

/* The alarm ends these even if the judge fails to. */
static void spin(void) {
    alarm(120);
    for (volatile int i;;) i = 0;
}

static void doze(void) {
    alarm(120);
    for (;;) pause();
}

static void compute(int ms) {
    for (clock_t end = clock() + ms * 1000L; clock() < end;) {}
}

static char *touch(size_t bytes) {
    char *memory = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memset(memory, 1, bytes);
}
