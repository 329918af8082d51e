/* A solution for count.c: sends back each number until it reads 0. */
#include <stdio.h>

int main(void) {
    for (int n; scanf("%d", &n) == 1 && n; fflush(stdout)) printf("%d\n", n);
}
