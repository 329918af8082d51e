// Holds a candidate for each part, and replaces the one that Jack names.
fun readNumber(): Int = readLine()?.toInt() ?: -1

fun main() {
    repeat(readNumber()) {
        val theory: IntArray = intArrayOf(1, 1, 1)
        while (true) {
            // println flushes.
            println("? " + theory.joinToString(" "))
            val reply: Int = readNumber()
            if (reply < 0) return
            if (reply == 0) break
            theory[reply - 1]++
        }
    }
}
