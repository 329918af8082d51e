"""Joins a Solve with the grader, and plays the interactor against it.

With `signature_grader` alone, DMOJ would drop the interactor, and an empty Solve would pass.
"""

import re

from dmoj.graders.bridged import BridgedInteractiveGrader
from dmoj.graders.signature import SignatureGrader


class Grader(BridgedInteractiveGrader, SignatureGrader):  # type: ignore[misc]
    source: bytes

    def _generate_binary(self) -> object:
        # DMOJ copies one header, so this package's cluedo.h holds grader.h too.
        self.source = re.sub(rb'#\s*include\s*["<]grader\.h[">]', b'#include "cluedo.h"', self.source)
        return super()._generate_binary()
