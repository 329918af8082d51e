<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="small.sh" tests="2" failures="1" errors="0">
    <properties>
      <property name="verdict" value="WA"/>
      <property name="score" value="0"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="small.sh" name="a" time="0.006"></testcase>
    <testcase classname="small.sh" name="b" time="0.01"><failure type="WA" message="the interactor rejected it: expected 18">expected 18
cluedo-judge run small.sh --interactor own/plain.sh --tests own/tests/b.in</failure></testcase>
  </testsuite>
</testsuites>
