<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="small.sh" tests="4" failures="2" errors="0">
    <properties>
      <property name="verdict" value="WA"/>
      <property name="score" value="50"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="small.sh" name="seed-2" time="0.009"></testcase>
    <testcase classname="small.sh" name="seed-3" time="0.007"></testcase>
    <testcase classname="small.sh" name="seed-4" time="0.009"><failure type="WA" message="the checker rejected it: wrong answer zero">points 1
wrong answer zero
cluedo-judge run small.sh --interactor own/testlib.sh --convention testlib --checker own/checker.sh --test-points 4 --seeds 4..4</failure></testcase>
    <testcase classname="small.sh" name="seed-5" time="0.008"><failure type="WA" message="the checker rejected it: wrong answer zero"></failure></testcase>
  </testsuite>
</testsuites>
