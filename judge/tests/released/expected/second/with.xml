<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="class/right.c" tests="1" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
      <property name="partial" value="only part of the suite: 1 of its 17 tests"/>
    </properties>
    <testcase classname="class/right.c" name="sample" time="0.004"></testcase>
  </testsuite>
</testsuites>
