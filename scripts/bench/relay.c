/* A Kattis interactor in two passes: sends the test's number, and in the next pass what came back. */
#include <stdio.h>

int main(int argc, char **argv) {
    int n, reply, is_second = 0;
    char next[4096];
    FILE *test = argc > 3 ? fopen(argv[1], "r") : NULL;
    if (!test || fscanf(test, "%d %d", &n, &is_second) < 1) return 1;
    printf("%d\n0\n", n);
    fflush(stdout);
    if (scanf("%d", &reply) != 1 || reply != n || scanf(" %*c") != EOF) return 43;
    if (is_second) return 42;
    snprintf(next, sizeof next, "%s/nextpass.in", argv[3]);
    FILE *input = fopen(next, "w");
    return input && fprintf(input, "%d 1\n", reply) > 0 ? 42 : 1;
}
