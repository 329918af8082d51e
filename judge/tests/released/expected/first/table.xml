<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="class/right.c" tests="4" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="class/right.c" name="first-1" time="0.013"></testcase>
    <testcase classname="class/right.c" name="first-2" time="0.014"></testcase>
    <testcase classname="class/right.c" name="first-3" time="0.015"></testcase>
    <testcase classname="class/right.c" name="first-4" time="0.013"></testcase>
  </testsuite>
</testsuites>
