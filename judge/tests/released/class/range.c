void Solve() { Theory(7, 1, 1); }
