/* pair SOLUTION INTERACTOR TEST...: joins the two by bare pipes on one core, once for each test. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t start(char *program, char *argument, int input, int output) {
    pid_t child = vfork();
    if (!child) {
        dup2(input, 0);
        dup2(output, 1);
        execl(program, program, argument, NULL);
        _exit(1);
    }
    close(input);
    close(output);
    return child;
}

int main(int argc, char **argv) {
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET(sched_getcpu(), &core);
    if (argc < 4 || sched_setaffinity(0, sizeof core, &core)) return 1;
    for (int test = 3; test < argc; test++) {
        int to[2], from[2], status;
        if (pipe2(to, O_CLOEXEC) || pipe2(from, O_CLOEXEC)) return 1;
        pid_t solution = start(argv[1], NULL, to[0], from[1]);
        pid_t interactor = start(argv[2], argv[test], from[0], to[1]);
        if (waitpid(solution, &status, 0) < 0 || status) return 1;
        if (waitpid(interactor, &status, 0) < 0 || WEXITSTATUS(status) != 42) return 1;
    }
}
