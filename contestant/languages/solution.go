// Holds a candidate for each part, and replaces the one that Jack names.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	in := bufio.NewReader(os.Stdin)
	var cases, reply int
	if _, err := fmt.Fscan(in, &cases); err != nil {
		return
	}
	for ; cases > 0; cases-- {
		theory := [3]int{1, 1, 1}
		for {
			// os.Stdout has no buffer, so there is nothing to flush.
			fmt.Println("?", theory[0], theory[1], theory[2])
			if _, err := fmt.Fscan(in, &reply); err != nil || reply < 0 {
				return
			}
			if reply == 0 {
				break
			}
			theory[reply-1]++
		}
	}
}
