"""The wait from an edit to the verdict."""

from pathlib import Path

from measure import COLD, compare, cpu_seconds, medians, shell, show, with_baseline

BITS = "#include <bits/stdc++.h>\n"


def edited(name: str) -> str:
    return f"echo // $(date +%N) >> {name} && cluedo-judge run {name}"


def build() -> None:
    """Solutions that include bits/stdc++.h, on the whole suite; then Go, and a cached build"""
    stdio = BITS + Path("solution.cpp").read_text()
    Path("stdio.cpp").write_text(stdio)
    Path("solve.cpp").write_text(BITS + Path("function.cpp").read_text())
    commands = {
        "g++ -O2 alone": "g++ -O2 -o alone stdio.cpp",
        "g++ -O2 -std=gnu++20 alone": "g++ -O2 -std=gnu++20 -o alone stdio.cpp",
        **with_baseline("run, cold cache", f"{COLD} cluedo-judge run stdio.cpp"),
        **with_baseline("run after an edit, stdio", edited("stdio.cpp")),
        **with_baseline("run after an edit, function", edited("solve.cpp")),
    }
    for command in with_baseline("the first build", edited("stdio.cpp")).values():
        shell(command)
    compare(commands, rounds=11)

    Path("forty").mkdir()
    for number in range(40):
        Path(f"forty/{number}.cpp").write_text(f"{stdio}// {number}\n")
    compare(
        with_baseline("grade 40, cold cache", f"{COLD} cluedo-judge grade forty"), rounds=1, warm_up=False
    )

    for which in ["first", "second", "third"]:
        seconds = cpu_seconds(f"{edited('solution.go')} --only sample")
        show(f"the {which} Go submission", f"{seconds:.1f} s of CPU")

    shell("g++ -O2 -o built solution.cpp")
    commands = {name: f"cluedo-judge run {name} --only sample" for name in ["built", "solution.cpp"]}
    for name, seconds in medians(commands, rounds=51).items():
        show(f"the sample, {name}", f"{1000 * seconds:.1f} ms")
