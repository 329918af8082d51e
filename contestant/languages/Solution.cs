// Holds a candidate for each part, and replaces the one that Jack names.
using System;

class Solution {
    static void Main() {
        int cases = int.Parse(Console.ReadLine());
        for (int i = 0; i < cases; i++) {
            int[] theory = {1, 1, 1};
            while (true) {
                // Console flushes after each write.
                Console.WriteLine("? " + string.Join(" ", theory));
                int reply = int.Parse(Console.ReadLine());
                if (reply < 0) return;
                if (reply == 0) break;
                theory[reply - 1]++;
            }
        }
    }
}
