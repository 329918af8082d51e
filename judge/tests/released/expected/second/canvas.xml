<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="byronada (101)" tests="1" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
      <property name="partial" value="only part of the suite: 1 of its 17 tests"/>
    </properties>
    <testcase classname="byronada (101)" name="sample" time="0.007"></testcase>
  </testsuite>
  <testsuite name="turingalan (102)" tests="1" failures="1" errors="0">
    <properties>
      <property name="verdict" value="PE"/>
      <property name="score" value="0"/>
      <property name="max_score" value="100"/>
      <property name="partial" value="only part of the suite: 1 of its 17 tests"/>
    </properties>
    <testcase classname="turingalan (102)" name="sample" time="0.007"><failure type="PE" message="case 1 of 1: bad line `? 7 1 1`: the murderer must be in the range 1-6">cluedo-judge run canvas/turingalan_LATE_102_9002_cluedo-1.c --only sample</failure></testcase>
  </testsuite>
</testsuites>
