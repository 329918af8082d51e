<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="small.sh" tests="4" failures="1" errors="0">
    <properties>
      <property name="verdict" value="WA"/>
      <property name="score" value="40"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="small.sh" name="sample/1" time="0.009"></testcase>
    <testcase classname="small.sh" name="secret/high/1" time="0.004"><failure type="WA" message="the interactor rejected it: expected 14">expected 14
cluedo-judge run small.sh --problem package --only secret/high/1</failure></testcase>
    <testcase classname="small.sh" name="secret/low/1" time="0.007"></testcase>
    <testcase classname="small.sh" name="secret/low/2" time="0.009"></testcase>
  </testsuite>
</testsuites>
