<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="bare.jill" tests="1" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="bare.jill" name="stored" time="0.011"></testcase>
  </testsuite>
</testsuites>
