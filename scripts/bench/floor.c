/* The least that any judge could do: starts a contestant 20 times and answers 100 cases of 20
   theories over blocking pipes, on one core, with no parsing and no limits. */
#define _GNU_SOURCE
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    if (argc < 2 || sched_setaffinity(0, sizeof core, &core)) return 1;
    for (int test = 0; test < 20; test++) {
        int to[2], from[2], status;
        if (pipe(to) || pipe(from)) return 1;
        if (!vfork()) {
            dup2(to[0], 0);
            dup2(from[1], 1);
            execv(argv[1], argv + 1);
            _exit(1);
        }
        close(to[0]);
        close(from[1]);
        if (write(to[1], "100\n", 4) != 4) return 1;
        for (int turn = 0; turn < 100 * 20; turn++) {
            char theory[64], reply[] = {"11111222222222333330"[turn % 20], '\n'};
            if (read(from[0], theory, sizeof theory) <= 0 || write(to[1], reply, 2) != 2) return 1;
        }
        close(to[1]);
        close(from[0]);
        if (wait(&status) < 0 || status) return 1;
    }
}
