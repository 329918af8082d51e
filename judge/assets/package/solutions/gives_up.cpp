// States one theory and leaves.
#include <iostream>

int main() {
    int cases, reply;
    std::cin >> cases;
    std::cout << "? 1 1 1" << std::endl;
    std::cin >> reply;
}
