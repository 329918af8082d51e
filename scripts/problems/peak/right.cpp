#include <iostream>

int main() {
    int length, first;
    std::cin >> length;
    std::cout << "? 1" << std::endl;
    std::cin >> first;
    std::cout << "! " << 1 + length - first << std::endl;
}
