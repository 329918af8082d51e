"""A competitor's loop: many short tests, and the wait from a save to a verdict."""

import signal
import statistics
import subprocess
import time
from pathlib import Path

from measure import compare, shell, show, with_baseline

BITS = "#include <bits/stdc++.h>\n"
# Like AtCoder's library, which has about 2,000 lines of templates in 20 headers.
HEADERS, TEMPLATES_IN_EACH = 20, 8
TEMPLATE = """template <class S, S (*op)(S, S)> struct tree{name} {{
    explicit tree{name}(int n) : size(n), sums(2 * n) {{}}
    void set(int p, S x) {{
        assert(0 <= p && p < size);
        for (sums[p += size] = x; p >>= 1;) sums[p] = op(sums[2 * p], sums[2 * p + 1]);
    }}
    std::vector<S> sorted() const {{
        std::vector<S> all(sums.begin() + size, sums.end());
        std::sort(all.begin(), all.end());
        return all;
    }}
    int size;
    std::vector<S> sums;
}};
"""
# Some of its functions are no templates, and make the compiler instantiate the standard library's.
FUNCTION = """inline std::vector<int> order{name}(const std::vector<int> &s) {{
    std::vector<int> places(s.size());
    std::iota(places.begin(), places.end(), 0);
    std::sort(places.begin(), places.end(), [&](int a, int b) {{ return s[a] < s[b]; }});
    return places;
}}
"""


def stress() -> None:
    """Tests of one exchange, with both programs in C, one at a time"""
    shell("for name in echo count pair; do gcc -O2 -o $name bench/$name.c; done")
    Path("ones").mkdir()
    for number in range(1000):
        Path(f"ones/{number}.in").write_text(f"1 {number}\n")
    ours = "cluedo-judge run echo --interactor count --convention kattis --tests ones --jobs 1"
    commands = {
        "bare pipes": "./pair ./echo ./count ones/*.in",
        **with_baseline("1,000 tests", ours),
        "the same, with all on one core": f"taskset -c 0 {ours}",
    }
    compare(commands, rounds=7)
    # oj takes only exit code 0 for an acceptance.
    shell("sed 's/return 42/return 0/' bench/count.c | gcc -O2 -x c -o plain -")
    oj = 'for test in ones/?.in; do "$OJ" test-reactive -c ./echo "./plain $test" | grep -q AC || exit; done'
    show("10 tests, in a loop over oj test-reactive", f"{shell(oj):.3f} s")


def watch() -> None:
    """From saving a wrong solution with bits/stdc++.h to its verdict, under --watch"""
    Path("library/shelf").mkdir(parents=True)
    for header in range(HEADERS):
        text = "".join(TEMPLATE.format(name=f"{header}_{n}") for n in range(TEMPLATES_IN_EACH))
        text += FUNCTION.format(name=header) if header < 5 else ""
        Path(f"library/shelf/{header}.h").write_text(text)
    Path("library/shelf/all").write_text("".join(f"#include <shelf/{n}.h>\n" for n in range(HEADERS)))
    wrong = Path("solution.cpp").read_text().replace("int main() {", 'int main() { std::puts("? 0 0 0");')
    for start, options in [(BITS, []), (BITS + "#include <shelf/all>\n", ["-I", "library"])]:
        ours, alone = wait_after_saves(start + wrong, options)
        show(" ".join(["g++ -O2", *options]), f"{alone:.3f} s")
        show(" ".join(["--watch", *options]), f"{ours:.3f} s, {ours / alone:.2f}x")


def wait_after_saves(source: str, options: list[str]) -> tuple[float, float]:
    """The medians of the judge's waits and of the compiler's alone, which take turns."""
    file, ours, alone = Path("watched.cpp"), [], []
    file.write_text(source)
    command = ["cluedo-judge", "run", "--watch", str(file), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as judge:
        assert judge.stdout
        scores = (line for line in judge.stdout if line.startswith("Score"))
        next(scores)
        for edit in range(14):
            alone.append(shell(" ".join(["g++ -O2 -o alone", str(file), *options])))
            start = time.perf_counter()
            file.write_text(f"{source}// {edit} {start}\n")
            assert " PE" in next(scores)
            ours.append(time.perf_counter() - start)
        judge.send_signal(signal.SIGINT)
    # The header is precompiled during the first rounds.
    return statistics.median(ours[3:]), statistics.median(alone[3:])
