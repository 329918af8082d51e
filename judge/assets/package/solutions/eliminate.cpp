// Replaces whichever value Jack names: at most 20 theories a case.
#include <cstdio>

int main() {
    int cases;
    if (scanf("%d", &cases) != 1) return 0;
    while (cases--) {
        for (int value[] = {0, 1, 1, 1}, reply = -1; reply != 0; value[reply]++) {
            printf("? %d %d %d\n", value[1], value[2], value[3]);
            fflush(stdout);
            if (scanf("%d", &reply) != 1 || reply < 0) return 0;
        }
    }
}
