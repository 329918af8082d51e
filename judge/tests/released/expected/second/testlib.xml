<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="small.sh" tests="4" failures="2" errors="0">
    <properties>
      <property name="verdict" value="PA"/>
      <property name="score" value="62.5"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="small.sh" name="seed-2" time="0.007"></testcase>
    <testcase classname="small.sh" name="seed-3" time="0.009"></testcase>
    <testcase classname="small.sh" name="seed-4" time="0.009"><failure type="PA" message="the interactor gave part of the points: points 1">points 1
cluedo-judge run small.sh --interactor own/testlib.sh --convention testlib --test-points 4 --seeds 4..4</failure></testcase>
    <testcase classname="small.sh" name="seed-5" time="0.008"><failure type="PA" message="the interactor gave part of the points: points 1"></failure></testcase>
  </testsuite>
</testsuites>
