// Tries every theory in order: at most 360 a case.
#include <cstdio>

int main() {
    int cases;
    if (scanf("%d", &cases) != 1) return 0;
    while (cases--) {
        for (int tried = 0, reply = -1; reply != 0; tried++) {
            printf("? %d %d %d\n", tried / 60 + 1, tried / 6 % 10 + 1, tried % 6 + 1);
            fflush(stdout);
            if (scanf("%d", &reply) != 1 || reply < 0) return 0;
        }
    }
}
