"""How long an interactor takes to probe."""

from pathlib import Path

from measure import medians, show

SOLUTION = """n = int(input())
for x in range(1, 50):
    print("?", x, flush=True)
    input()
print("!", n)
"""
INTERACTOR = """import sys
print(100)
for queries in range(LIMIT):
    mark, number = input().split()
    assert 1 <= int(number) <= 100
    if mark == "!":
        sys.exit(int(number) != 100)
    print(0)
sys.exit("too many queries")
"""


def probe() -> None:
    """An interactor in Python and a dialogue of 100 lines, on all cores"""
    Path("asks.py").write_text(SOLUTION)
    sound = INTERACTOR.replace("LIMIT", "60")
    spins = sound.replace("input().split()", "next(filter(None, iter(sys.stdin.readline, None))).split()")
    endless = INTERACTOR.replace("LIMIT", "10**18")
    interactors = {"sound": sound, "spins at the end of its input": spins, "has no limit": endless}
    commands = {}
    for number, (name, source) in enumerate(interactors.items()):
        Path(f"probed{number}.py").write_text(source)
        probing = f"cluedo-judge probe asks.py --interactor probed{number}.py"
        commands[name] = f"{probing}; [ $? = {int(number > 0)} ]"
    for name, seconds in medians(commands, rounds=3, warm_up=False).items():
        show(name, f"{seconds:.1f} s")
