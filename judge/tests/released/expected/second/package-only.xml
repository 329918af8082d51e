<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="double.sh" tests="2" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="40"/>
      <property name="max_score" value="40"/>
      <property name="partial" value="only part of the suite: 2 of its 5 tests"/>
    </properties>
    <testcase classname="double.sh" name="secret/low/1" time="0.006"></testcase>
    <testcase classname="double.sh" name="secret/low/2" time="0.005"></testcase>
  </testsuite>
</testsuites>
