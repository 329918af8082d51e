/* A Kattis interactor: counts down from the test's number, and wants each number back. */
#include <stdio.h>

int main(int argc, char **argv) {
    int n, reply;
    FILE *test = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (!test || fscanf(test, "%d", &n) != 1) return 1;
    for (;; n--) {
        printf("%d\n", n);
        fflush(stdout);
        if (!n) return 42;
        if (scanf("%d", &reply) != 1 || reply != n) return 43;
    }
}
