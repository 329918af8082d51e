// Prints Jack's side of every longest game.
#include <algorithm>
#include <cstdio>

int main() {
    char game[] = "1111122222222233333", lines[40];
    std::fill_n(lines, 40, '\n');
    lines[38] = '0';
    setvbuf(stdout, nullptr, _IOFBF, 1 << 16);
    puts("23279256");
    do {
        for (int turn = 0; turn < 19; turn++) lines[2 * turn] = game[turn];
        fwrite(lines, 1, sizeof lines, stdout);
    } while (std::next_permutation(game, game + 19));
}
