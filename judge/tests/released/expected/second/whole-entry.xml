<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="bare.kt" tests="1" failures="0" errors="0">
    <properties>
      <property name="verdict" value="AC"/>
      <property name="score" value="100"/>
      <property name="max_score" value="100"/>
      <property name="partial" value="only your own cases, not the whole suite"/>
    </properties>
    <testcase classname="bare.kt" name="second" time="0.008"></testcase>
  </testsuite>
</testsuites>
