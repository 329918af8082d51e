/* What the tests' interactors are made of. CONVENTION is the first letter of theirs. */
static char **args;

static void begin(char **argv) {
    args = argv;
    if (CONVENTION == 'c') freopen(argv[2], "w", stdout), freopen(argv[1], "r", stdin);
}

/* `code` is testlib's: 0 accepts, 1 is a wrong answer, and 2 a bad line. */
static void rule(int code, const char *message) {
    fprintf(stderr, "%s\n", message);
    if (CONVENTION == 'c') fprintf(fopen("stdout", "w"), "%d\n", !code), exit(0);
    exit(CONVENTION == 'k' ? 42 + !!code : code);
}

/* One case of Cluedo, whose secret is 2 3 4. */
static void play(void) {
    char line[99], more;
    say("1\n");
    for (int m, l, w, theories = 0, reply = 1; reply;) {
        if (!fgets(line, sizeof line, stdin)) rule(1, "unsolved");
        if (sscanf(line, "? %d %d %d", &m, &l, &w) != 3 || m > 6) rule(2, "bad line");
        if (++theories > 20) rule(1, "too many");
        printf("%d\n", reply = m != 2 ? 1 : l != 3 ? 2 : w != 4 ? 3 : 0), say("");
    }
    fclose(stdout);
    if (scanf(" %c", &more) == 1) rule(2, "trailing");
    rule(0, "solved");
}
