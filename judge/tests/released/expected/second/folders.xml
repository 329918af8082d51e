<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="ada" tests="1" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
      <property name="partial" value="only part of the suite: 1 of its 17 tests"/>
    </properties>
    <testcase classname="ada" name="sample" time="0.007"></testcase>
  </testsuite>
  <testsuite name="alan.c" tests="1" failures="1" errors="0">
    <properties>
      <property name="verdict" value="RE"/>
      <property name="score" value="0"/>
      <property name="max_score" value="100"/>
      <property name="partial" value="only part of the suite: 1 of its 17 tests"/>
    </properties>
    <testcase classname="alan.c" name="sample" time="0.005"><failure type="RE" message="case 1 of 1: the program exited with code 3">cluedo-judge run folders/alan.c --only sample</failure></testcase>
  </testsuite>
</testsuites>
