void Solve() {
    int v[] = {0, 1, 1, 1}, r;
    while ((r = Theory(v[1], v[2], v[3]))) v[r]++, v[3] = r == 2 ? 1 : v[3];
}
