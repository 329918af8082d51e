import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Holds a candidate for each part, and replaces the one that Jack names. */
public class Solution {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int cases = Integer.parseInt(in.readLine());
        for (int i = 0; i < cases; i++) {
            int[] theory = {1, 1, 1};
            while (true) {
                System.out.println("? " + theory[0] + " " + theory[1] + " " + theory[2]);
                System.out.flush();
                int reply = Integer.parseInt(in.readLine());
                if (reply < 0) return;
                if (reply == 0) break;
                theory[reply - 1]++;
            }
        }
    }
}
