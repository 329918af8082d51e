<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="cluedo">
  <testsuite name="class/right.c" tests="1" failures="1" errors="0">
    <properties>
      <property name="verdict" value="QLE"/>
      <property name="score" value="0"/>
      <property name="max_score" value="100"/>
    </properties>
    <testcase classname="class/right.c" name="secret" time="0.002"><failure type="QLE" message="case 1 of 2: theory 6 is over the limit of 5">cluedo-judge run class/right.c --max-queries 5 --secret &#39;6,10,6:3,1&#39; --secret &#39;*&#39;</failure></testcase>
  </testsuite>
</testsuites>
