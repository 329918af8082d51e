<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="double.sh" tests="2" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="double.sh" name="seed-1" time="0.008"></testcase>
    <testcase classname="double.sh" name="seed-2" time="0.005"></testcase>
  </testsuite>
</testsuites>
