// Hides the test's word. `? i` asks for a letter, and `! word` names it. It ends by closing its output.
#include <cassert>
#include <fstream>
#include <iostream>

int main(int, char **argv) {
    std::string word, mark, said;
    std::ifstream(argv[1]) >> word;
    std::cout << word.size() << std::endl;
    for (size_t queries = 0; std::cin >> mark >> said && mark == "?"; queries++) {
        size_t place = std::stoul(said);
        assert(queries < word.size() && place < word.size());
        std::cout << word[place] << std::endl;
    }
    return mark == "!" && said == word ? 0 : 3;
}
