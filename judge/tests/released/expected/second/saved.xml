<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="class/forgetful.c" tests="1" failures="1" errors="0">
    <properties>
      <property name="verdict" value="QLE"/>
      <property name="score" value="50"/>
      <property name="max_score" value="100"/>
      <property name="partial" value="only your own cases, not the whole suite"/>
    </properties>
    <testcase classname="class/forgetful.c" name="second" time="0.007"><failure type="QLE" message="case 1 of 1: 48 theories, over the limit of 20; theory 7 tries weapon 1, the Lead pipe, which theory 1 ruled out">cluedo-judge run class/forgetful.c --tests second.in</failure></testcase>
  </testsuite>
</testsuites>
