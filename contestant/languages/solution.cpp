// Holds a candidate for each part, and replaces the one that Jack names.
#include <array>
#include <iostream>

int main() {
    int cases = 0;
    std::cin >> cases;
    while (cases--) {
        std::array theory{1, 1, 1};
        while (true) {
            std::cout << "? " << theory[0] << ' ' << theory[1] << ' ' << theory[2] << std::endl;
            int reply;
            if (!(std::cin >> reply) || reply < 0) return 0;
            if (reply == 0) break;
            ++theory[reply - 1];
        }
    }
}
