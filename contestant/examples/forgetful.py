"""A solution with a bug, for trying the judge's explanations."""

for _ in range(int(input())):
    murderer = location = weapon = 1
    while True:
        print("?", murderer, location, weapon, flush=True)
        reply = int(input())
        if reply < 0:
            raise SystemExit
        if reply == 0:
            break
        if reply == 1:
            murderer += 1
        elif reply == 2:
            location += 1
            weapon = 1  # The bug: this forgets which weapons were ruled out.
        else:
            weapon += 1
